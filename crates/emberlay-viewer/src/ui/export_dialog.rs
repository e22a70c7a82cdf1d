//! The dialog that saves the view, and the card with the progress and the outcome.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::Result;
use egui::{
    Align, Align2, Area, Context, DragValue, Id, Key, Label, Layout, Modal, ProgressBar, Rect, RichText, TextEdit, Ui,
    vec2,
};
use emberlay_headless::output::DEFAULT_SECONDS;
use emberlay_scene::Scene;
use glam::{UVec2, Vec2};

use crate::{
    state::{appearance::Appearance, playback::Playback, screen::Screen},
    system::{
        export::{self, Export, ExportRequest, Format},
        source::name_of,
    },
    ui::{controls, theme},
};

/// The most pixels on a side of a saved picture: the largest texture under wgpu's default limits.
const MAX_SIDE: f32 = 8192.0;
/// How long the outcome stays in view, in seconds.
const NOTICE_SECONDS: f64 = 6.0;

pub struct ExportDialog {
    /// The file's path without its extension, as it is typed.
    name: String,
    format: Format,
    seconds: Option<f32>,
    is_open: bool,
    export: Option<Export>,
    notice: Option<Notice>,
}

struct Notice {
    outcome: Result<PathBuf>,
    /// When the notice of a success goes, on egui's clock. That of a failure stays until it is dismissed.
    until: f64,
}

impl ExportDialog {
    pub fn new(name: String) -> Self {
        Self { name, format: Format::Png, seconds: None, is_open: false, export: None, notice: None }
    }

    pub fn open(&mut self) {
        self.is_open = true;
    }

    /// Whether a save is moving the scene on by itself.
    pub fn is_recording(&self) -> bool {
        self.export.as_ref().is_some_and(Export::is_recording)
    }

    pub fn is_busy(&self) -> bool {
        self.export.is_some()
    }

    /// Goes on with the save that is under way.
    pub fn advance(&mut self, ctx: &Context, playback: &mut Playback, scene: &mut Scene) {
        if let Some(outcome) = self.export.as_mut().and_then(|export| export.advance(playback, scene)) {
            self.export = None;
            self.notice = Some(Notice { outcome, until: ctx.input(|input| input.time) + NOTICE_SECONDS });
        }
    }

    /// Shows the dialog, the progress or the outcome. `window` is the stage's size in pixels.
    pub fn show(&mut self, ui: &Ui, area: Rect, scene: &Scene, appearance: Appearance, screen: Screen, window: Vec2) {
        let ctx = ui.ctx();
        if self.is_open {
            let dialog = Modal::new(Id::new("save")).frame(theme::card().inner_margin(20));
            let dialog = dialog.show(ctx, |ui| self.dialog(ui, scene, appearance, screen, window));
            self.is_open &= !dialog.should_close();
        }
        if let Some(Notice { outcome: Ok(_), until }) = self.notice {
            match Duration::try_from_secs_f64(until - ctx.input(|input| input.time)) {
                Ok(left) => ctx.request_repaint_after(left),
                Err(_) => self.notice = None,
            }
        }
        if self.is_busy() || self.notice.is_some() {
            let card = Area::new(Id::new("saving"))
                .pivot(Align2::CENTER_BOTTOM)
                .fixed_pos(area.center_bottom() - vec2(0.0, 46.0));
            card.show(ctx, |ui| theme::card().show(ui, |ui| ui.horizontal(|ui| self.progress(ui))));
        }
    }

    fn progress(&mut self, ui: &mut Ui) {
        match self.notice.as_ref().map(|notice| &notice.outcome) {
            Some(Ok(path)) => {
                ui.colored_label(theme::GOOD, "Saved");
                ui.add(Label::new(path.to_string_lossy()).selectable(true));
            }
            Some(Err(error)) => {
                ui.colored_label(theme::ERROR, format!("Not saved: {error:#}"));
                if ui.button("OK").clicked() {
                    self.notice = None;
                }
            }
            None => {
                let share = self.export.as_ref().map_or(1.0, Export::progress);
                ui.label("Saving");
                ui.add(ProgressBar::new(share).desired_width(200.0).desired_height(6.0).fill(theme::EMBER));
                if self.is_recording() && ui.button("Cancel").clicked() {
                    self.export = None;
                }
            }
        }
    }

    fn dialog(&mut self, ui: &mut Ui, scene: &Scene, appearance: Appearance, screen: Screen, window: Vec2) {
        ui.set_width(theme::dialog_width(ui.ctx(), 400.0));
        ui.spacing_mut().item_spacing.y = 12.0;
        ui.label(RichText::new("Save this view").heading().color(theme::BRIGHT));
        let size = self.size(scene, screen, window);
        let seconds = self.seconds.get_or_insert(scene.duration().unwrap_or(DEFAULT_SECONDS));
        ui.horizontal(|ui| {
            let formats =
                [(Format::Png, "PNG", "This moment"), (Format::Gif, "GIF", "An animation from this moment on")];
            self.format = controls::segments(ui, self.format, &formats).unwrap_or(self.format);
            if self.format == Format::Gif {
                ui.add(DragValue::new(seconds).range(0.1..=60.0).speed(0.05).max_decimals(2).suffix(" s"));
            }
            ui.weak(format!("{} × {} pixels", size.x, size.y));
        });
        let seconds = (self.format == Format::Gif).then_some(*seconds);
        let field = ui.add(TextEdit::singleline(&mut self.name).margin(vec2(8.0, 6.0)).desired_width(f32::INFINITY));
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter)) && field.lost_focus();
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let path = self.path();
        ui.label(RichText::new(export::absolute(&path).to_string_lossy()).small().weak());
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), theme::BAR_HEIGHT),
            Layout::right_to_left(Align::Center),
            |ui| {
                // Enter alone never replaces a file.
                let exists = export::would_replace(&path);
                let has_name = !self.name.trim().is_empty();
                let save = ui.add_enabled(has_name, controls::primary(if exists { "Replace" } else { "Save" }));
                if save.clicked() || (is_entered && has_name && !exists) {
                    let request = ExportRequest { path: path.clone(), seconds, size, appearance };
                    self.export = Some(Export::start(ui.ctx(), scene, request));
                    self.notice = None;
                    self.is_open = false;
                }
                self.is_open &= !ui.button("Cancel").clicked();
                if exists {
                    controls::one_line(
                        ui,
                        RichText::new(format!("{} is there already", name_of(&path))).color(theme::WARNING),
                    );
                }
            },
        );
    }

    /// An extension that is typed chooses the format.
    fn path(&mut self) -> PathBuf {
        let name = Path::new(self.name.trim());
        match name.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => self.format = Format::Png,
            Some("gif") => self.format = Format::Gif,
            _ => return name.with_added_extension(if self.format == Format::Gif { "gif" } else { "png" }),
        }
        name.into()
    }

    /// A picture has the screen's own pixels, and an animation its device-independent ones.
    fn size(&self, scene: &Scene, screen: Screen, window: Vec2) -> UVec2 {
        let size = match screen.size_and_ratio(scene) {
            Some((size, pixel_ratio)) if self.format == Format::Png => size * pixel_ratio,
            Some((size, _)) => size,
            None => window,
        };
        (size * (MAX_SIDE / size.max_element()).min(1.0)).round().as_uvec2().max(UVec2::ONE)
    }
}
