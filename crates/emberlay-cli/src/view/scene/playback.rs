//! Time: playing, stepping and scrubbing, and the bar that does so.

use std::time::{Duration, Instant};

use eframe::egui::{
    Align, Align2, Context, CursorIcon, DragValue, FontId, Key, Layout, RichText, Sense, Stroke, Ui, lerp, pos2,
    remap_clamp, vec2,
};
use emberlay_scene::Scene;

use crate::view::{controls, source::LONGEST_START, theme};

const FRAME: f64 = 1.0 / 60.0;
/// The length of the timeline for a scene that states none, and the most for one that does, in seconds.
const DEFAULT_SECONDS: f32 = 5.0;
const LONGEST: f32 = 120.0;
/// How long the window may be held up to reach a moment. The rest of the way is gone in later frames.
const SEEK_BUDGET: Duration = Duration::from_millis(150);

pub struct Playback {
    playing: bool,
    speed: f32,
    seed: u32,
    /// The moment that the scene has yet to reach.
    goal: Option<f64>,
    is_scrubbing: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self { playing: true, speed: 1.0, seed: 0, goal: None, is_scrubbing: false }
    }
}

/// A scene runs on for ever. The playhead goes from 0 to `end` once, and then from `start` to `end` again and again.
struct Timeline {
    start: f64,
    end: f64,
}

impl Timeline {
    fn of(scene: &Scene) -> Self {
        let start = f64::from(scene.start_time().min(LONGEST_START));
        let seconds = scene.duration().unwrap_or(DEFAULT_SECONDS).clamp(0.1, LONGEST);
        Self { start, end: start + f64::from(seconds) }
    }

    fn playhead(&self, time: f64) -> f64 {
        if time <= self.end + FRAME / 2.0 { time } else { self.start + (time - self.start) % (self.end - self.start) }
    }
}

impl Playback {
    /// Starts a scene where the version before it was, or else at its own start.
    pub fn begin(&mut self, scene: &mut Scene, before: Option<&Scene>) {
        scene.set_seed(self.seed.into());
        self.goal = Some(before.map_or(Timeline::of(scene).start, |before| self.playhead(before)));
    }

    fn playhead(&self, scene: &Scene) -> f64 {
        self.goal.unwrap_or_else(|| Timeline::of(scene).playhead(scene.time()))
    }

    /// Goes to a whole frame, always by the same steps, so that a moment looks the same each time.
    pub fn seek(&mut self, scene: &mut Scene, time: f64) {
        let (frames, played) = ((time / FRAME).round().max(0.0), scene.time() / FRAME);
        if played > frames + 1e-3 || (played - played.round()).abs() > 1e-3 {
            scene.restart();
        }
        self.goal = Some(frames * FRAME);
    }

    pub fn advance(&mut self, ctx: &Context, scene: &mut Scene) {
        if let Some(goal) = self.goal {
            let start = Instant::now();
            let has_arrived = |scene: &Scene| scene.time() > goal - FRAME / 2.0;
            while !has_arrived(scene) && start.elapsed() < SEEK_BUDGET {
                scene.update(FRAME as f32);
            }
            self.goal.take_if(|_| has_arrived(scene));
            ctx.request_repaint();
        } else if self.playing && !self.is_scrubbing {
            if ctx.current_pass_index() == 0 {
                scene.update(ctx.input(|input| input.stable_dt) * self.speed);
            }
            ctx.request_repaint();
        }
    }

    pub fn controls(&mut self, ui: &mut Ui, scene: &mut Scene) {
        ui.allocate_ui_with_layout(vec2(ui.available_width(), 30.0), Layout::left_to_right(Align::Center), |ui| {
            let button = |ui: &mut Ui, symbol, tip, key| {
                controls::symbol(ui, symbol, tip).clicked() | controls::pressed(ui.ctx(), key)
            };
            ui.spacing_mut().item_spacing.x = 4.0;
            if button(ui, "⟲", "Play from the beginning (R)", Key::R) {
                self.seek(scene, 0.0);
                self.playing = true;
            }
            if button(ui, "⏮", "A frame back (Left)", Key::ArrowLeft) {
                self.seek(scene, self.playhead(scene) - FRAME);
                self.playing = false;
            }
            controls::play_button(ui, &mut self.playing);
            if button(ui, "⏭", "A frame on (Right)", Key::ArrowRight) {
                scene.update(FRAME as f32);
                self.playing = false;
            }
            ui.spacing_mut().item_spacing.x = 8.0;
            let time = RichText::new(format!("{:6.2} s", self.playhead(scene))).monospace().size(13.0);
            ui.label(time.color(theme::BRIGHT));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let seed = self.seed;
                if button(ui, "🔀", "The next seed (N)", Key::N) {
                    self.seed = seed.wrapping_add(1);
                }
                ui.add(DragValue::new(&mut self.seed).speed(0.1).prefix("Seed "))
                    .on_hover_text("As `render --seed` takes it");
                if self.seed != seed {
                    self.goal = Some(self.playhead(scene));
                    scene.set_seed(self.seed.into());
                }
                let speeds = [(0.1, "0.1×"), (0.25, "¼×"), (0.5, "½×"), (1.0, "1×"), (2.0, "2×")];
                let speeds = speeds.map(|(speed, name)| (speed, name, "Speed"));
                self.speed = controls::segments(ui, self.speed, &speeds).unwrap_or(self.speed);
                self.scrubber(ui, scene);
            });
        });
    }

    fn scrubber(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let response = ui.allocate_response(ui.available_size(), Sense::click_and_drag());
        let (rect, end) = (response.rect.shrink2(vec2(12.0, 0.0)), Timeline::of(scene).end);
        let pointer = response.interact_pointer_pos();
        self.is_scrubbing = pointer.is_some();
        if let Some(pointer) = pointer.filter(|_| rect.is_positive()) {
            self.seek(scene, f64::from(remap_clamp(pointer.x, rect.x_range(), 0.0..=1.0)) * end);
        }
        let (painter, y) = (ui.painter(), rect.top() + 10.0);
        let at = |time: f64| pos2(lerp(rect.x_range(), (time / end).min(1.0) as f32), y);
        let fits = |step: &f64| at(*step).x - rect.left() > 56.0;
        let step = [0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0].into_iter().find(fits).unwrap_or(60.0);
        for time in (0..=(end / step + 1e-6) as u32).map(|index| f64::from(index) * step) {
            let name = ((time * 100.0).round() / 100.0).to_string();
            painter.text(at(time) + vec2(0.0, 9.0), Align2::CENTER_TOP, name, FontId::proportional(10.0), theme::MUTED);
        }
        let head = at(self.playhead(scene));
        painter.line_segment([at(0.0), at(end)], Stroke::new(4.0, theme::RAISED));
        painter.line_segment([at(0.0), head], Stroke::new(4.0, theme::EMBER));
        painter.circle_filled(head, if response.hovered() { 7.5 } else { 6.0 }, theme::BRIGHT);
        response.on_hover_cursor(CursorIcon::ResizeHorizontal);
    }
}
