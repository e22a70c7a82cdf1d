//! The bar that plays, steps and scrubs.

use egui::{
    Align, Align2, CursorIcon, DragValue, FontId, Key, Layout, Painter, Rangef, Response, RichText, Sense, Stroke, Ui,
    lerp, pos2, remap_clamp, vec2,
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

/// Where times lie across a ruler, from 0.
#[derive(Clone, Copy)]
pub struct TimeAxis {
    pub across: Rangef,
    pub seconds: f64,
}

impl TimeAxis {
    pub fn x_of(self, time: f64) -> f32 {
        lerp(self.across, (time / self.seconds).min(1.0) as f32)
    }

    pub fn time_at(self, x: f32) -> f64 {
        if self.across.span() > 0.0 { f64::from(remap_clamp(x, self.across, 0.0..=1.0)) * self.seconds } else { 0.0 }
    }
}

pub fn show(ui: &mut Ui, playback: &mut Playback, scene: &mut Scene) {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 30.0), Layout::left_to_right(Align::Center), |ui| {
        buttons(ui, playback, scene);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            settings(ui, playback, scene);
            scrubber(ui, playback, scene);
        });
    });
}

fn button(ui: &mut Ui, symbol: &str, tip: &str, key: Key) -> bool {
    controls::symbol(ui, symbol, tip).clicked() | controls::pressed(ui.ctx(), key)
}

/// The buttons that play and step, and the time.
pub fn buttons(ui: &mut Ui, playback: &mut Playback, scene: &mut Scene) {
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
}

/// The seed and the speed, from right to left.
pub fn settings(ui: &mut Ui, playback: &mut Playback, scene: &mut Scene) {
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
}

fn scrubber(ui: &mut Ui, playback: &mut Playback, scene: &mut Scene) {
    let response = ui.allocate_response(ui.available_size(), Sense::click_and_drag());
    let axis = TimeAxis { across: response.rect.x_range().shrink(12.0), seconds: playback.end(scene) };
    let pointer = response.interact_pointer_pos();
    playback.is_scrubbing = pointer.is_some();
    pointer.into_iter().for_each(|pointer| playback.seek(scene, axis.time_at(pointer.x)));
    paint_ruler(ui.painter(), axis, &response, playback, scene);
}

/// The times, the playhead, the markers that have passed and the artist's presses.
pub fn paint_ruler(painter: &Painter, axis: TimeAxis, response: &Response, playback: &Playback, scene: &Scene) {
    let (end, y) = (axis.seconds, response.rect.top() + 10.0);
    let at = |time: f64| pos2(axis.x_of(time), y);
    let fits = |step: &f64| at(*step).x - axis.across.min > LABEL_SPACING;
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
    response.clone().on_hover_cursor(CursorIcon::ResizeHorizontal);
}
