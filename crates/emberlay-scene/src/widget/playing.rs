//! A widget's time, painting and sleep.

use emberlay::{Painter, Rect, effect::FrameTime, particles::Simulation};

use super::{SceneEvent, SceneWidget};
use crate::Scene;

/// How many updates may pass with no painting before a widget sleeps. A host may skip a frame now and then.
const MAX_UNPAINTED_UPDATES: u32 = 2;
/// A longer wait of a widget at rest is no slow frame, but a time in which the host drew nothing. In seconds.
const MAX_FRAME_AT_REST: f64 = 1.0 / 20.0;
/// The most seconds that a sleeping widget makes up for in one update, which bounds how long that takes.
const MAX_CATCH_UP: f64 = 60.0;

pub(super) struct Playing {
    /// How many updates there have been since the widget was last painted in view.
    unseen_updates: u32,
    is_asleep: bool,
    /// Whether code has changed something since the last update.
    has_changed: bool,
    /// Whether time was changing something when the last frame ended.
    was_moving: bool,
    /// The host's clock at the last [`SceneWidget::update_to`].
    host_time: Option<f64>,
    /// As of the last frame in which the widget was awake.
    reach: Rect,
    /// The target's pixels for each logical one, in the last painting.
    pub pixel_ratio: f32,
}

impl Default for Playing {
    fn default() -> Self {
        Self {
            unseen_updates: 0,
            is_asleep: false,
            has_changed: false,
            was_moving: false,
            host_time: None,
            reach: Rect::NOTHING,
            pixel_ratio: 1.0,
        }
    }
}

impl Playing {
    pub fn note_change(&mut self) {
        self.has_changed = true;
    }
}

impl SceneWidget {
    /// Moves on by one frame, of which at most a third of a second counts.
    ///
    /// The time is seconds, or a [`FrameTime`] that also has those for effects on `unscaled_time`.
    pub fn update(&mut self, time: impl Into<FrameTime>) {
        self.events.clear();
        self.begin_frame();
        self.advance(time.into());
        self.end_frame();
    }

    /// Moves on to a time of the host's clock, in seconds, for a host that draws on demand.
    ///
    /// The first call takes no time, and nor does a second pass of one frame or a pause in which the widget was at
    /// rest. A widget that was asleep makes up for up to a minute, and one that was awake for a third of a second.
    pub fn update_to(&mut self, host_seconds: f64) {
        self.events.clear();
        if self.scene.is_none() || !host_seconds.is_finite() {
            return;
        }
        let passed = self.playing.host_time.replace(host_seconds).map_or(0.0, |last| (host_seconds - last).max(0.0));
        if passed > 0.0 {
            self.begin_frame();
        }
        let seconds = match passed {
            passed if passed <= MAX_FRAME_AT_REST => passed,
            _ if !self.playing.was_moving => 0.0,
            passed if self.playing.is_asleep => passed.min(MAX_CATCH_UP),
            passed => passed.min(Simulation::MAX_FRAME.into()),
        };
        let frames = (seconds / f64::from(Simulation::MAX_FRAME)).ceil().max(1.0);
        for _ in 0..frames as u32 {
            self.advance(((seconds / frames) as f32).into());
        }
        self.end_frame();
    }

    fn begin_frame(&mut self) {
        let playing = &mut self.playing;
        if self.scene.is_some() {
            playing.is_asleep |= playing.unseen_updates > MAX_UNPAINTED_UPDATES;
            playing.unseen_updates = playing.unseen_updates.saturating_add(1);
        }
    }

    fn advance(&mut self, time: FrameTime) {
        let Some(scene) = &mut self.scene else { return };
        if self.playing.is_asleep {
            scene.update_asleep(time);
        } else {
            scene.update_by(time);
        }
        self.events.extend(SceneEvent::all_of(scene));
    }

    fn end_frame(&mut self) {
        let Some(scene) = &mut self.scene else { return };
        if !self.playing.is_asleep {
            self.playing.reach = scene.measure_reach();
        }
        self.playing.has_changed = false;
        self.note_movement();
    }

    /// Only a host that draws on demand needs this.
    fn note_movement(&mut self) {
        self.playing.was_moving = self.playing.host_time.is_some() && self.scene.as_ref().is_some_and(Scene::is_moving);
    }

    /// What happened in the last update.
    pub fn events(&self) -> &[SceneEvent] {
        &self.events
    }

    /// Paints the scene with the box's top left at the painter's origin, without its `background`.
    ///
    /// The scene is under the painter's transform, clips, masks and looks, runs by its own clock, and adds no hit areas.
    /// A widget that is out of view paints nothing. It then sleeps, as it does if it is not painted for a few updates.
    pub fn paint(&mut self, painter: &mut Painter) {
        let rect = self.rect();
        let Some(scene) = &mut self.scene else { return };
        let playing = &mut self.playing;
        if playing.has_changed && !playing.is_asleep {
            scene.lay_out();
            playing.reach = scene.measure_reach();
        }
        let reach = playing.reach.union(rect);
        let is_in_view = if reach.is_finite() { painter.is_visible(reach) } else { !painter.visible_rect().is_empty() };
        if !is_in_view {
            playing.is_asleep = true;
            return;
        }
        if std::mem::take(&mut playing.is_asleep) {
            scene.wake();
        }
        playing.unseen_updates = 0;
        let pixel_ratio = painter.target_from_local().matrix2.x_axis.length();
        playing.pixel_ratio = if pixel_ratio.is_normal() { pixel_ratio } else { 1.0 };
        scene.paint_embedded(painter, self.id);
        self.note_movement();
    }

    /// The box and all that the scene draws beyond it, as of the last update in which it was awake.
    ///
    /// While an effect in world space or with a target plays, that is [`Rect::EVERYTHING`].
    pub fn reach(&self) -> Rect {
        self.playing.reach.union(self.rect())
    }

    /// Whether the widget needs another frame: something that shows is moving, or an event is to come.
    pub fn is_moving(&self) -> bool {
        let Playing { has_changed, is_asleep, .. } = self.playing;
        let moves = |scene: &Scene| if is_asleep { scene.has_events_to_come() } else { scene.is_moving() };
        self.scene.as_ref().is_some_and(|scene| has_changed || moves(scene))
    }

    /// Whether the widget is out of view, so that it is not laid out, posed or painted. Its clock and events run on.
    pub fn is_asleep(&self) -> bool {
        self.playing.is_asleep
    }

    /// The seconds that the scene has played.
    pub fn time(&self) -> f64 {
        self.scene.as_ref().map_or(0.0, Scene::time)
    }
}
