//! Textures and other files: a path with a thumbnail, and a picker of those that are at hand.

use egui::{Button, Response, ScrollArea, Sense, Ui, vec2};
use egui_emberlay::{Canvas, prelude::*};
use emberlay::{AssetKind, AssetPath, Image, Rect};

use super::{GAP, Hints, LINE, popup, sized, text};
use crate::ui::{controls, theme};

const CELL: f32 = 52.0;
const COLUMNS: usize = 6;
const PICKER_HEIGHT: f32 = 290.0;

/// The files that a field can name.
pub trait Library {
    /// Those of a kind beside the document, and then the built-in ones.
    fn paths(&mut self, kind: AssetKind) -> Vec<AssetPath>;
    /// `None` until the image has loaded, and if it does not.
    fn image(&mut self, path: &AssetPath) -> Option<Image>;
    /// Asks for the system's dialog, to choose a file for the field.
    fn browse(&mut self, kind: AssetKind);
    /// Says that a file which is dropped now is meant for the field.
    fn aim_drop(&mut self);
}

pub fn asset(ui: &mut Ui, path: &mut AssetPath, hints: &mut Hints) {
    let kind = hints.asset.unwrap_or(AssetKind::Image);
    let rest = ui.available_width() - LINE - GAP;
    let line = ui.horizontal_top(|ui| {
        let button =
            controls::named(ui.allocate_response(vec2(LINE, LINE), Sense::click()), &format!("{} picker", hints.name));
        thumbnail(ui, &button, is_image(kind).then(|| hints.library.image(path)).flatten());
        popup(&button, |ui| picker(ui, path, kind, hints.library));
        let mut written = path.to_string();
        sized(ui, rest, |ui| text::line(ui, &mut written, &hints.name));
        if written != path.as_str() {
            *path = written.into();
        }
    });
    if line.response.contains_pointer() {
        hints.library.aim_drop();
    }
}

fn is_image(kind: AssetKind) -> bool {
    matches!(kind, AssetKind::Image | AssetKind::ShapeImage)
}

fn picker(ui: &mut Ui, path: &mut AssetPath, kind: AssetKind, library: &mut dyn Library) {
    ui.set_width(COLUMNS as f32 * (CELL + GAP) + 8.0);
    if ui.add(Button::new("Browse…").min_size(vec2(ui.available_width(), LINE))).clicked() {
        library.browse(kind);
        ui.close();
    }
    let paths = library.paths(kind);
    let (columns, height) = if is_image(kind) { (COLUMNS, CELL) } else { (1, LINE) };
    let area =
        ScrollArea::vertical().max_height(PICKER_HEIGHT).min_scrolled_height(PICKER_HEIGHT).auto_shrink([false, true]);
    area.show_rows(ui, height, paths.len().div_ceil(columns), |ui, rows| {
        for row in paths.chunks(columns).skip(rows.start).take(rows.len()) {
            ui.horizontal(|ui| {
                for other in row {
                    let button = match is_image(kind) {
                        true => controls::named(ui.allocate_response(vec2(CELL, CELL), Sense::click()), other.as_str()),
                        false => ui.add(Button::selectable(other == path, other.as_str()).truncate()),
                    };
                    if is_image(kind) {
                        thumbnail(ui, &button, library.image(other));
                    }
                    if other == path {
                        ui.painter().rect_stroke(button.rect, 4, (2.0, theme::EMBER), egui::StrokeKind::Inside);
                    }
                    if button.on_hover_text(other.as_str()).clicked() {
                        *path = other.clone();
                    }
                }
            });
        }
    });
}

fn thumbnail(ui: &Ui, button: &Response, image: Option<Image>) {
    ui.painter().rect_filled(button.rect, 4, if button.hovered() { theme::RAISED } else { theme::CONTROL });
    let Some(image) = image else {
        ui.painter().text(
            button.rect.center(),
            egui::Align2::CENTER_CENTER,
            "…",
            egui::FontId::default(),
            theme::MUTED,
        );
        return;
    };
    let paint = move |painter: &mut emberlay::Painter, cell: Rect| {
        let size = image.size().as_vec2();
        let room = cell.size() - 4.0;
        painter.fill(Rect::from_center_size(cell.center(), size * (room / size).min_element()), &image);
    };
    Canvas::new(paint).over(ui, button);
}
