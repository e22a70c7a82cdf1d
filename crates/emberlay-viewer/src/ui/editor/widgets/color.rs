//! Colours: a swatch, and the picker that it opens.

use egui::{
    Color32, Mesh, Painter, Rect, Stroke, StrokeKind, Ui,
    color_picker::{Alpha, color_picker_hsva_2d},
    ecolor::Hsva,
    lerp, pos2, vec2,
};
use emberlay::{Color, describe::Allowed};

use super::{Hints, columns, number, picture_button, popup, text};
use crate::{state::appearance::CHECKER_GREYS, ui::theme};

/// The width of a picker, in points.
pub const PICKER_WIDTH: f32 = 270.0;
/// Brighter than this, a file's numbers would be taken for bytes.
const BRIGHTNESS: Allowed = Allowed::between(1.0, 32.0);

pub fn color(ui: &mut Ui, color: &mut Color, hints: &mut Hints) {
    let button = picture_button(ui, &hints.name);
    paint_ramp(ui.painter(), button.rect, |_| *color);
    popup(&button, |ui| picker(ui, color, hints));
}

pub fn picker(ui: &mut Ui, color: &mut Color, hints: &mut Hints) {
    ui.set_width(PICKER_WIDTH);
    let old_brightness = color.r.max(color.g).max(color.b).max(1.0);
    let scaled = |color: Color, factor: f32| color * Color::new(factor, factor, factor, 1.0);
    let old_bytes = scaled(*color, old_brightness.recip()).to_rgba8();
    let (mut bytes, mut brightness) = (old_bytes, old_brightness);

    // A grey has no hue, so the picker's own is kept for as long as it gives the same colour.
    let id = ui.id().with("hue");
    let kept = ui.data(|data| data.get_temp::<Hsva>(id)).filter(|kept| kept.to_srgba_unmultiplied() == bytes);
    let mut hsva =
        kept.unwrap_or(Hsva { a: f32::from(bytes[3]) / 255.0, ..Hsva::from_srgb([bytes[0], bytes[1], bytes[2]]) });
    ui.scope(|ui| {
        ui.spacing_mut().slider_width = PICKER_WIDTH;
        ui.spacing_mut().interact_size = vec2(40.0, 16.0);
        if color_picker_hsva_2d(ui, &mut hsva, Alpha::OnlyBlend) {
            bytes = hsva.to_srgba_unmultiplied();
        }
    });
    ui.data_mut(|data| data.insert_temp(id, hsva));

    columns(ui, 3, |ui, column| match column {
        0 => {
            let mut hex = Color::from_rgba8(bytes).to_hex().unwrap_or_default();
            text::line(ui, &mut hex, &format!("{} hex", hints.name));
            match format!("#{}", hex.trim().trim_start_matches('#')).parse::<Color>() {
                Ok(typed) => bytes = typed.to_rgba8(),
                Err(error) => hints.refusal = Some(format!("{error}.")),
            }
        }
        1 => _ = ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.weak("Brightness")),
        _ => number::field_within(ui, &mut brightness, "brightness", BRIGHTNESS, hints),
    });
    if (bytes, brightness) != (old_bytes, old_brightness) {
        *color = scaled(Color::from_rgba8(bytes), brightness);
    }
}

/// Fills a box with the colours from 0 to 1, over a checkerboard.
pub fn paint_ramp(painter: &Painter, rect: Rect, color_at: impl Fn(f32) -> Color) {
    const STEPS: u32 = 96;
    let mut mesh = Mesh::default();
    let side = rect.height() / 2.0;
    for column in 0..(rect.width() / side).ceil() as usize {
        for row in 0..2 {
            let square = Rect::from_min_size(rect.min + side * vec2(column as f32, row as f32), vec2(side, side));
            mesh.add_colored_rect(square.intersect(rect), Color32::from_gray(CHECKER_GREYS[(column + row) % 2]));
        }
    }
    for step in 0..=STEPS {
        let share = step as f32 / STEPS as f32;
        let (x, next) = (lerp(rect.x_range(), share), mesh.vertices.len() as u32);
        [rect.top(), rect.bottom()].into_iter().for_each(|y| mesh.colored_vertex(pos2(x, y), shown(color_at(share))));
        if step > 0 {
            mesh.add_triangle(next - 2, next - 1, next);
            mesh.add_triangle(next - 1, next, next + 1);
        }
    }
    painter.add(mesh);
    painter.rect_stroke(rect.expand(1.0), 4, Stroke::new(2.0, theme::CONTROL), StrokeKind::Inside);
}

pub fn shown(color: Color) -> Color32 {
    let [r, g, b, a] = color.to_rgba8();
    Color32::from_rgba_unmultiplied(r, g, b, a)
}
