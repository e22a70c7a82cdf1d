use std::sync::Arc;

use emberlay_particles::{Event, Simulation};
use glam::{Affine2, Vec2};

use super::{
    EffectAsset, EffectSettings, EffectStyle, FrameTime, Placement, parameters::DrivenSurfaces, placement::Spaces,
};
use crate::{Color, line::Line};

/// One playing copy of an [`EffectAsset`].
///
/// In each frame, call [`place`](Self::place), [`update`](Self::update) and [`paint`](Self::paint), or
/// [`show`](Self::show) for all three. Players share nothing that changes, so any number can be updated in parallel.
///
/// A host with many effects keeps them in an [`EffectPool`](super::EffectPool), which drives their players.
#[derive(Clone, Debug)]
pub struct EffectPlayer {
    pub(super) asset: EffectAsset,
    pub(super) simulation: Simulation,
    pub(super) driven_surfaces: Option<Arc<DrivenSurfaces>>,
    pub(super) style: EffectStyle,
    pub(super) spaces: Spaces,
    /// The spaces that the simulation last took.
    applied: Option<Spaces>,
    pub(super) world_from_effect: Affine2,
    line: NodeLine,
    /// Whether the effect was stopped before it ever played, and so has nothing to finish.
    pub(super) unplayed: bool,
    /// Seconds until the effect plays.
    wait: Option<f32>,
    /// The time at which the effect stops emitting, even within a frame.
    pub(super) stop_time: Option<f64>,
    pub(super) time_scale: f32,
    unscaled_time: bool,
    pub(super) may_sleep: bool,
    /// Whether any paint since the last update has found the effect in view, if there has been one.
    pub(super) in_view: Option<bool>,
    events: Vec<Event>,
}

/// The line that particles are born on, in the node's coordinates.
#[derive(Clone, Debug, Default)]
struct NodeLine {
    points: Vec<Vec2>,
    revision: u64,
}

/// The most seconds that [`EffectPlayer::skip`] goes by.
const MAX_SKIP_SECONDS: f32 = 86_400.0;
/// The same for an effect that cannot sleep, and so takes every step.
const MAX_AWAKE_SKIP_SECONDS: f32 = 60.0;

impl EffectPlayer {
    /// Starts to play, with a seed that no other player has. See [`with_seed`](Self::with_seed) for a repeatable run.
    pub fn new(asset: &EffectAsset) -> Self {
        Self {
            asset: asset.clone(),
            simulation: Simulation::new(asset.program(), crate::unique_id()),
            driven_surfaces: None,
            style: EffectStyle::default(),
            spaces: Spaces::new(asset.effect().pixels_per_unit),
            applied: None,
            world_from_effect: Affine2::IDENTITY,
            line: NodeLine::default(),
            unplayed: false,
            wait: None,
            stop_time: None,
            time_scale: 1.0,
            unscaled_time: false,
            may_sleep: true,
            in_view: None,
            events: Vec::new(),
        }
    }

    /// Plays with this seed. The same seed and the same frames give the same particles on any machine.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.simulation.set_seed(seed);
        if !self.unplayed {
            self.simulation.restart();
        }
        self
    }

    /// See [`set_scale`](Self::set_scale).
    pub fn with_scale(mut self, scale: f32) -> Self {
        self.set_scale(scale);
        self
    }

    /// See [`set_color`](Self::set_color).
    pub fn with_color(mut self, color: Color) -> Self {
        self.set_color(color);
        self
    }

    /// See [`set_tint`](Self::set_tint).
    pub fn with_tint(mut self, tint: Color) -> Self {
        self.set_tint(tint);
        self
    }

    /// Shows nothing and costs nothing until told to [`play`](Self::play) or [`emit`](Self::emit).
    pub fn stopped(mut self) -> Self {
        self.stop_and_clear();
        self.unplayed = true;
        self
    }

    /// What the player plays.
    pub fn asset(&self) -> &EffectAsset {
        &self.asset
    }

    /// Plays on with an edited or reloaded asset. The clock runs on, and live particles stay where their emitter does.
    ///
    /// A player that has the old asset's `pixels_per_unit` as its scale takes the new one's.
    pub fn set_asset(&mut self, asset: &EffectAsset) {
        if self.asset.is_same(asset) {
            return;
        }
        let before = std::mem::replace(&mut self.asset, asset.clone());
        // A simulation keeps a target only while its program has an attraction.
        self.simulation.set_target(None);
        self.simulation.set_program(asset.program());
        self.driven_surfaces = None;
        self.update_surfaces();
        if let Some(applied) = self.applied {
            applied.apply(Some(&applied), &mut self.simulation);
        }
        if self.spaces.scale == before.effect().pixels_per_unit {
            self.set_scale(asset.effect().pixels_per_unit);
        }
    }

    /// Takes those of the settings that act on a single player.
    pub(super) fn take_settings(&mut self, settings: &EffectSettings) {
        self.take_factors(settings);
        self.set_unscaled_time(settings.unscaled_time);
        self.set_may_sleep(settings.may_sleep);
    }

    /// Takes the scale, the rate and the time scale.
    pub(super) fn take_factors(&mut self, settings: &EffectSettings) {
        self.set_scale(settings.scale.unwrap_or(self.asset.effect().pixels_per_unit));
        self.set_rate(settings.rate);
        self.set_time_scale(settings.time_scale);
    }

    /// Takes the place, the line and the style of another player on the same node.
    pub(super) fn follow(&mut self, other: &Self) {
        self.line.clone_from(&other.line);
        self.style.clone_from(&other.style);
        if other.applied.is_some() {
            self.place(other.spaces.placement);
        }
    }

    /// Moves a player that was shared to where one node showed it, so that its particles stay there on screen.
    pub(super) fn leave_shared_world(&mut self, node: Placement) {
        if let Some(shown) = self.spaces.placement.shown_on(node) {
            self.place(shown);
        }
    }

    /// The simulation, to look at its particles.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// Says where the node is. The effect stays there until the next call.
    pub fn place(&mut self, placement: impl Into<Placement>) {
        self.spaces.placement = placement.into();
        self.apply_spaces();
    }

    /// Where the node is, if the player has been placed.
    pub(super) fn placement(&self) -> Option<Placement> {
        self.applied.map(|spaces| spaces.placement)
    }

    /// Like [`place`](Self::place), but a jump: nothing is emitted or inherited along the way, and no trail crosses it.
    pub fn teleport(&mut self, placement: impl Into<Placement>) {
        self.place(placement);
        self.forget_move();
    }

    /// Makes the move since the last update a jump.
    pub(super) fn forget_move(&mut self) {
        self.simulation.teleport(self.world_from_effect);
        self.simulation.cut_strips();
    }

    /// Gives [`NodePart::Line`](super::NodePart::Line) the visible range of a line in the node's coordinates.
    pub fn set_line(&mut self, line: &Line) {
        if self.line.revision != line.revision() {
            self.line.revision = line.revision();
            line.visible_points(&mut self.line.points);
            self.apply_line();
        }
    }

    /// Has particles born at the node's centre, as before any line was given.
    pub(super) fn clear_line(&mut self) {
        if std::mem::take(&mut self.line).revision != 0 {
            self.apply_line();
        }
    }

    fn apply_spaces(&mut self) {
        if self.applied != Some(self.spaces) {
            self.spaces.follow_node(self.applied.as_ref());
            let before = self.applied.replace(self.spaces);
            let world_from_effect = self.spaces.apply(before.as_ref(), &mut self.simulation);
            self.world_from_effect = world_from_effect.unwrap_or(self.world_from_effect);
            let frame = |spaces: Spaces| (spaces.placement.shape.rect, spaces.scale);
            if self.line.revision != 0 && before.map(frame) != Some(frame(self.spaces)) {
                self.apply_line();
            }
        }
    }

    fn apply_line(&mut self) {
        let effect_from_node = self.spaces.node_from_effect(self.spaces.placement.shape.rect).inverse();
        self.simulation.set_line(self.line.points.iter().map(|&point| effect_from_node.transform_point2(point)), false);
    }

    /// Moves on by one frame, of at most a third of a second.
    pub fn update(&mut self, time: impl Into<FrameTime>) {
        self.events.clear();
        if self.in_view.take() == Some(false) {
            self.sleep();
        }
        self.advance(self.own_seconds(time.into()).min(Simulation::MAX_FRAME));
    }

    /// Puts the effect to sleep, if it may, and lets any number of frames go by at once: up to a day, or else a minute.
    ///
    /// A host need not update a player while [`can_skip`](Self::can_skip) holds, and hands over the missed time here.
    pub fn skip(&mut self, time: impl Into<FrameTime>) {
        self.events.clear();
        self.sleep();
        let is_cheap = self.is_asleep() || self.duration().is_some_and(|seconds| seconds <= MAX_AWAKE_SKIP_SECONDS);
        let longest = if is_cheap { MAX_SKIP_SECONDS } else { MAX_AWAKE_SKIP_SECONDS };
        let seconds = self.own_seconds(time.into()).min(longest / self.time_scale.max(1.0));
        let frames = (seconds * self.time_scale / Simulation::MAX_FRAME).ceil();
        for _ in 0..frames as u32 {
            self.advance(seconds / frames);
            if !self.is_moving() {
                break;
            }
        }
    }

    /// Whether the effect sleeps when out of view and has no event to come, and so can go without updates.
    pub fn can_skip(&self) -> bool {
        let is_endless = self.duration().is_none() && self.simulation.is_emitting();
        self.is_finished() || (is_endless && self.may_sleep && self.simulation.reach().is_some())
    }

    /// Like [`EffectAsset::duration`], with the parameters that have been set.
    pub(super) fn duration(&self) -> Option<f32> {
        self.simulation.program().duration()
    }

    fn own_seconds(&self, time: FrameTime) -> f32 {
        if self.unscaled_time { time.unscaled } else { time.scaled }
    }

    fn advance(&mut self, mut seconds: f32) {
        if let Some(wait) = self.wait.filter(|_| !self.simulation.is_paused()) {
            let left = wait - seconds * self.time_scale;
            self.wait = Some(left);
            if left < 0.0 {
                let after = -left / self.time_scale;
                self.step(seconds - after);
                self.play();
                seconds = after;
            }
        }
        if let Some(stop_time) = self.stop_time.filter(|_| self.is_emitting() && self.is_moving()) {
            let left = (stop_time - self.time()).max(0.0) as f32 / self.time_scale;
            if left <= seconds {
                self.step(left);
                self.stop();
                seconds -= left;
            }
        }
        self.step(seconds);
    }

    fn step(&mut self, seconds: f32) {
        if !self.unplayed {
            self.simulation.advance(seconds);
            let is_reported = |event: &&Event| **event != Event::Finished || self.wait.is_none();
            self.events.extend(self.simulation.events().iter().filter(is_reported));
        }
    }

    /// What happened in the last update.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Goes on after a pause. An effect that has been stopped, or has finished, emits from the start again.
    pub fn play(&mut self) {
        if self.simulation.is_paused() && self.wait.is_some() {
            // Stopping ends the pause, and the wait goes on.
            self.simulation.stop();
        } else if self.unplayed {
            self.restart();
        } else {
            self.wait = None;
            self.simulation.play();
        }
    }

    /// Stops emitting, and plays from the start after this many of the effect's own seconds.
    pub fn play_after(&mut self, seconds: f32) {
        self.stop();
        self.wait = Some(seconds.max(0.0));
    }

    /// Holds everything still until [`play`](Self::play).
    pub fn pause(&mut self) {
        self.simulation.pause();
    }

    /// Emits no more, and lets what is alive run out.
    pub fn stop(&mut self) {
        self.wait = None;
        self.simulation.stop();
    }

    /// Emits no more, and removes what is alive.
    pub fn stop_and_clear(&mut self) {
        self.stop();
        self.simulation.clear();
    }

    /// Removes what is alive and plays from the start, with the same particles as the first time.
    pub fn restart(&mut self) {
        self.unplayed = false;
        self.wait = None;
        self.simulation.restart();
    }

    /// Restarts, and runs to this many seconds, in frames of a sixtieth. No events fire, and a pause stays.
    pub fn seek(&mut self, seconds: f32) {
        self.unplayed = false;
        self.wait = None;
        self.simulation.seek(seconds);
    }

    /// Emits `count` particles now from each emitter that is no sub-emitter, even while the effect is stopped.
    pub fn emit(&mut self, count: u32) {
        self.unplayed = false;
        self.simulation.emit(count);
    }

    /// Emits `count` particles now from each emitter of this name. Returns whether there is one.
    pub fn emit_named(&mut self, emitter: &str, count: u32) -> bool {
        let mut found = false;
        for (index, _) in self.asset.effect().emitters.iter().enumerate().filter(|(_, known)| known.name == emitter) {
            self.simulation.emit_from(index, count);
            self.unplayed = false;
            found = true;
        }
        found
    }

    /// Sets the logical pixels in one effect unit, which start as the effect's `pixels_per_unit`. Must be above 0.
    pub fn set_scale(&mut self, scale: f32) {
        if scale.is_normal() && scale > 0.0 && scale != self.spaces.scale {
            self.spaces.scale = scale;
            if self.applied.is_some() {
                self.apply_spaces();
            }
        }
    }

    /// The logical pixels in one effect unit.
    pub fn scale(&self) -> f32 {
        self.spaces.scale
    }

    /// Recolours the effect, live particles and textures too. `None` gives it back its own colours.
    ///
    /// Its hues become shades of `color`, while white cores and grey smoke stay. An effect that is all white or grey is
    /// multiplied by `color`. The alpha multiplies the opacity. A change costs nothing, so it may come in each frame.
    pub fn set_color(&mut self, color: impl Into<Option<Color>>) {
        self.style.color = color.into();
    }

    /// Multiplies the effect's colour, that of live particles too.
    pub fn set_tint(&mut self, tint: Color) {
        self.style.tint = tint;
    }

    /// How this copy differs in looks from others.
    pub fn style(&self) -> &EffectStyle {
        &self.style
    }

    /// How this copy differs in looks from others, to change that.
    pub fn style_mut(&mut self) -> &mut EffectStyle {
        &mut self.style
    }

    /// Loses the births that would make more than this many particles, for a host that is short of memory.
    pub fn set_max_particles(&mut self, count: usize) {
        self.simulation.set_max_particles(count);
    }

    /// Multiplies every rate and burst.
    pub fn set_rate(&mut self, factor: f32) {
        self.simulation.set_rate(factor);
    }

    /// Gives later births other random numbers. Follow this with [`restart`](Self::restart) for a repeatable run.
    pub fn set_seed(&mut self, seed: u64) {
        self.simulation.set_seed(seed);
    }

    /// Multiplies the time that passes, by 0 to 100. At 0 nothing changes at all.
    pub fn set_time_scale(&mut self, scale: f32) {
        self.time_scale = if scale > 0.0 { scale.min(Simulation::MAX_TIME_SCALE) } else { 0.0 };
        self.simulation.set_time_scale(self.time_scale);
    }

    /// Makes the effect go by the real seconds of a [`FrameTime`], and so run on while the game is paused.
    pub fn set_unscaled_time(&mut self, unscaled: bool) {
        self.unscaled_time = unscaled;
    }

    /// Sets whether the effect sleeps while out of view, as by default.
    pub fn set_may_sleep(&mut self, may_sleep: bool) {
        self.may_sleep = may_sleep;
        if !may_sleep {
            self.simulation.set_asleep(false);
        }
    }

    /// Puts the effect to sleep, if it may, until it is painted in view. Painting out of view does the same.
    ///
    /// The clock runs on and events fire on time. In the frame of its return, the effect looks as it would have.
    pub fn sleep(&mut self) {
        if self.may_sleep {
            self.simulation.set_asleep(true);
        }
    }

    /// Frees all that a sleeping effect will not need on waking. Sleep alone leaves some kilobytes.
    pub fn shrink(&mut self) {
        self.simulation.shrink();
    }

    /// Whether the effect sleeps.
    pub fn is_asleep(&self) -> bool {
        self.simulation.is_asleep()
    }

    /// Whether the effect is paused.
    pub fn is_paused(&self) -> bool {
        self.simulation.is_paused()
    }

    /// Whether the effect may still emit by itself.
    pub fn is_emitting(&self) -> bool {
        self.simulation.is_emitting()
    }

    /// Whether nothing is alive and nothing more will be emitted. A finished effect costs nothing.
    pub fn is_finished(&self) -> bool {
        (self.unplayed || self.simulation.is_finished()) && self.wait.is_none()
    }

    /// Whether the passing of time changes anything.
    pub(super) fn is_moving(&self) -> bool {
        self.time_scale > 0.0 && !self.is_paused() && !self.is_finished()
    }

    /// Seconds played since the start.
    pub fn time(&self) -> f64 {
        self.simulation.time()
    }

    /// How many particles are alive.
    pub fn particle_count(&self) -> usize {
        self.simulation.particle_count()
    }
}
