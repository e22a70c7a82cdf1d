//! The component that holds a playing motion, and its controls.

use bevy::{
    ecs::{entity::EntityHashMap, lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use emberlay::motion::{MotionPlayer, UnknownName};

use super::{UiMotion, pose::Target};

/// The controls of a [`UiMotion`], and its state as of the last frame.
///
/// Controls act before this frame's layout, and wait for an asset that is loading. A name that the motion lacks is
/// logged once.
#[derive(Component, Default, Debug, Reflect)]
#[reflect(Component, Default)]
pub struct UiMotionPlayer {
    /// `None` until the asset has loaded.
    #[reflect(ignore)]
    pub(super) core: Option<MotionPlayer>,
    #[reflect(ignore)]
    pub(super) targets: EntityHashMap<Target>,
    #[reflect(ignore)]
    pub(super) calls: Vec<MotionCall>,
    /// The mistakes in calls that have been logged.
    #[reflect(ignore)]
    pub(super) mistakes: Vec<UnknownName>,
    /// Whether tracks or cues name entities, which may come and go.
    #[reflect(ignore)]
    pub(super) names_nodes: bool,
    /// Whether the tracks must be bound again: children or names have changed, or an effect has yet to load.
    #[reflect(ignore)]
    pub(super) is_stale: bool,
    /// Whether the faults of a new asset have yet to be logged.
    #[reflect(ignore)]
    pub(super) owes_report: bool,
    /// Whether any target's pose differs from its rest.
    #[reflect(ignore)]
    pub(super) is_posed: bool,
    /// Whether all is to be taken to have jumped in this frame, as when the motion starts.
    #[reflect(ignore)]
    pub(super) has_jumped: bool,
    /// The core player's time before this frame.
    #[reflect(ignore)]
    pub(super) frame_start: f64,
    #[reflect(ignore)]
    pub(super) progress: Progress,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Progress {
    #[default]
    Playing,
    /// A timeline has ended, or the asset has failed. The motion has finished once it is at rest too.
    Ending,
    Finished,
}

/// A call of one of [`UiMotionPlayer`]'s controls, which waits for the motion's turn.
#[derive(Clone, Debug)]
pub(crate) enum MotionCall {
    Trigger(String),
    Play { timeline: String, fade: f32 },
    Flag(String, bool),
    Value(String, f32),
    Seek(f32),
    Restart,
}

impl MotionCall {
    pub(super) fn make(&self, player: &mut MotionPlayer) -> Result<(), UnknownName> {
        match self {
            Self::Trigger(trigger) => player.trigger(trigger)?,
            Self::Play { timeline, fade } => player.cross_fade(timeline, *fade)?,
            Self::Flag(flag, on) => player.set_flag(flag, *on)?,
            Self::Value(name, value) => player.set_value(name, *value)?,
            Self::Seek(seconds) => player.seek((*seconds).into()),
            Self::Restart => player.restart(),
        }
        Ok(())
    }
}

pub(super) fn start_afresh(mut world: DeferredWorld, context: HookContext) {
    let calls = world.get::<UiMotion>(context.entity).map(|motion| motion.calls.clone()).unwrap_or_default();
    if let Some(mut player) = world.get_mut::<UiMotionPlayer>(context.entity) {
        *player = UiMotionPlayer { calls, ..default() };
    }
}

/// The player stays on an entity that loses its [`UiMotion`].
pub(super) fn let_go(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut player) = world.get_mut::<UiMotionPlayer>(context.entity) {
        *player = default();
    }
}

impl UiMotionPlayer {
    /// Takes the transitions that wait for this trigger.
    pub fn trigger(&mut self, trigger: &str) {
        self.calls.push(MotionCall::Trigger(trigger.into()));
    }

    /// Plays a timeline from its start, in place of the one on its layer.
    pub fn play(&mut self, timeline: &str) {
        self.cross_fade(timeline, 0.0);
    }

    /// The same, where the timeline takes over in the course of some seconds.
    pub fn cross_fade(&mut self, timeline: &str, seconds: f32) {
        self.calls.push(MotionCall::Play { timeline: timeline.into(), fade: seconds });
    }

    /// Sets a flag that transitions depend on.
    pub fn set_flag(&mut self, flag: &str, on: bool) {
        self.calls.push(MotionCall::Flag(flag.into(), on));
    }

    /// Sets a number that transitions depend on.
    pub fn set_value(&mut self, name: &str, value: f32) {
        self.calls.push(MotionCall::Value(name.into(), value));
    }

    /// Shows what playing from the start for this many seconds would, with no events and no cues.
    pub fn seek(&mut self, seconds: f32) {
        self.calls.push(MotionCall::Seek(seconds));
    }

    /// Plays from the start. Flags and values stay.
    pub fn restart(&mut self) {
        self.calls.push(MotionCall::Restart);
    }

    /// Whether the asset has loaded, and nothing will move until code does something.
    pub fn is_at_rest(&self) -> bool {
        self.calls.is_empty() && self.core.as_ref().is_some_and(MotionPlayer::is_at_rest)
    }

    /// The core's player, for its time and the timelines that play. There is none until the asset has loaded.
    pub fn player(&self) -> Option<&MotionPlayer> {
        self.core.as_ref()
    }
}
