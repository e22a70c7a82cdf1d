//! The bar that plays, steps and scrubs.

use egui::{
    Align, Align2, CursorIcon, DragValue, FontId, Key, Layout, RichText, Sense, Stroke, Ui, lerp, pos2, remap_clamp,
    vec2,
};
use emberlay_scene::Scene;

use crate::{
    state::playback::Playback,
    ui::{controls, theme},
};

/// The seconds that may lie between the ruler's labels, and the least points that do.
const LABEL_STEPS: [f64; 8] = [0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0];
const MAX_LABEL_STEP: f64 = 60.0;
const LABEL_SPACING: f32 = 56.0;

pub fn show(ui: &mut Ui, playback: &mut Playback, scene: &mut Scene) {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 30.0), Layout::left_to_right(Align::Center), |ui| {
        let button = |ui: &mut Ui, symbol, tip, key| {
            controls::symbol(ui, symbol, tip).clicked() | controls::pressed(ui.ctx(), key)
        };
        ui.spacing_mut().item_spacing.x = 4.0;
        if button(ui, "⟲", "Play from the beginning (R)", Key::R) {
            playback.restart(scene);
        }
        if button(ui, "⏮", "A frame back (Left)", Key::ArrowLeft) {
            playback.step_back(scene);
        }
        controls::play_button(ui, &mut playback.playing);
        if button(ui, "⏭", "A frame on (Right)", Key::ArrowRight) {
            playback.step_forward(scene);
        }
        ui.spacing_mut().item_spacing.x = 8.0;
        let time = RichText::new(format!("{:6.2} s", playback.playhead(scene))).monospace().size(13.0);
        ui.label(time.color(theme::BRIGHT));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let mut seed = playback.seed();
            if button(ui, "🔀", "The next seed (N)", Key::N) {
                seed = seed.wrapping_add(1);
            }
            ui.add(DragValue::new(&mut seed).speed(0.1).prefix("Seed ")).on_hover_text("As `render --seed` takes it");
            if seed != playback.seed() {
                playback.set_seed(scene, seed);
            }
            let speeds = [(0.1, "0.1×"), (0.25, "¼×"), (0.5, "½×"), (1.0, "1×"), (2.0, "2×")];
            let speeds = speeds.map(|(speed, name)| (speed, name, "Speed"));
            playback.speed = controls::segments(ui, playback.speed, &speeds).unwrap_or(playback.speed);
            scrubber(ui, playback, scene);
        });
    });
}

fn scrubber(ui: &mut Ui, playback: &mut Playback, scene: &mut Scene) {
    let response = ui.allocate_response(ui.available_size(), Sense::click_and_drag());
    let rect = response.rect.shrink2(vec2(12.0, 0.0));
    let end = playback.end(scene);
    let pointer = response.interact_pointer_pos();
    playback.is_scrubbing = pointer.is_some();
    if let Some(pointer) = pointer.filter(|_| rect.is_positive()) {
        playback.seek(scene, f64::from(remap_clamp(pointer.x, rect.x_range(), 0.0..=1.0)) * end);
    }
    let painter = ui.painter();
    let y = rect.top() + 10.0;
    let at = |time: f64| pos2(lerp(rect.x_range(), (time / end).min(1.0) as f32), y);
    let fits = |step: &f64| at(*step).x - rect.left() > LABEL_SPACING;
    let step = LABEL_STEPS.into_iter().find(fits).unwrap_or(MAX_LABEL_STEP);
    // The last label stays when rounding leaves the end just short of it.
    const ROUNDING: f64 = 1e-6;
    for time in (0..=(end / step + ROUNDING) as u32).map(|index| f64::from(index) * step) {
        let name = ((time * 100.0).round() / 100.0).to_string();
        painter.text(at(time) + vec2(0.0, 9.0), Align2::CENTER_TOP, name, FontId::proportional(10.0), theme::MUTED);
    }
    let head = at(playback.playhead(scene));
    painter.line_segment([at(0.0), at(end)], Stroke::new(4.0, theme::RAISED));
    painter.line_segment([at(0.0), head], Stroke::new(4.0, theme::EMBER));
    for marker in playback.markers().iter().take_while(|marker| marker.time <= end) {
        painter.vline(at(marker.time).x, y - 6.0..=y + 6.0, Stroke::new(2.0, theme::GOOD));
    }
    for (time, _) in playback.script().orders() {
        painter.circle_filled(at(*time), 4.0, theme::CLIP);
    }
    painter.circle_filled(head, if response.hovered() { 7.5 } else { 6.0 }, theme::BRIGHT);
    response.on_hover_cursor(CursorIcon::ResizeHorizontal);
}
