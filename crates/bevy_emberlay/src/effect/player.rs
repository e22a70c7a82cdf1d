use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use emberlay::effect::{EffectPlayer, Payload};

use super::{UiEffect, runs::Runs, shared::SharedKey};

/// The playing state of a [`UiEffect`], and its controls.
///
/// Controls act after this frame's layout, so a node that is moved and told to emit does so in its new place. Those
/// given while the asset is loading wait for it.
#[derive(Component, Default, Debug, Reflect)]
#[reflect(Component, Default)]
pub struct UiEffectPlayer {
    #[reflect(ignore)]
    pub(crate) playing: Playing,
    #[reflect(ignore)]
    pub(super) controls: Vec<Control>,
    /// Whether any of it may show in this frame.
    #[reflect(ignore)]
    pub(crate) in_view: bool,
    #[reflect(ignore)]
    pub(super) insertion: Option<Insertion>,
}

/// A [`UiEffect`] has been inserted, and its run has yet to start.
#[derive(Debug)]
pub(super) struct Insertion {
    pub payload: Option<Payload>,
}

/// Change detection cannot tell an insertion from an edit, and only an insertion plays the effect again.
pub(super) fn note_insertion(mut world: DeferredWorld, context: HookContext) {
    let payload = world.get_mut::<UiEffect>(context.entity).and_then(|mut effect| effect.payload.take());
    if let Some(mut state) = world.get_mut::<UiEffectPlayer>(context.entity) {
        state.insertion = Some(Insertion { payload });
    }
}

/// A player that is left on the entity must not hold on to particles and payloads.
pub(super) fn end_runs(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut state) = world.get_mut::<UiEffectPlayer>(context.entity) {
        state.playing = Playing::Loading;
        state.insertion = None;
    }
}

#[derive(Debug, Default)]
pub(crate) enum Playing {
    #[default]
    Loading,
    Failed {
        reported: bool,
    },
    Own(Box<Runs>),
    Shared {
        key: SharedKey,
        finished: bool,
    },
}

#[derive(Debug)]
pub(super) enum Control {
    Play,
    PlayAfter(f32),
    Pause,
    Stop,
    StopAndClear,
    Restart,
    Seek(f32),
    Emit(u32),
    EmitFrom(String, u32),
    Teleport,
}

impl Control {
    pub fn apply(self, runs: &mut Runs) {
        let Runs { earlier, latest } = runs;
        let player = &mut latest.player;
        match self {
            Self::Play => {
                player.play();
                earlier.iter_mut().filter(|run| run.player.is_paused()).for_each(|run| run.player.play());
            }
            Self::PlayAfter(seconds) => player.play_after(seconds),
            Self::Pause => runs.players_mut().for_each(EffectPlayer::pause),
            Self::Stop => runs.players_mut().for_each(EffectPlayer::stop),
            Self::StopAndClear => runs.players_mut().for_each(EffectPlayer::stop_and_clear),
            Self::Restart => {
                earlier.clear();
                player.restart();
            }
            Self::Seek(seconds) => {
                earlier.clear();
                player.seek(seconds);
            }
            Self::Emit(count) => player.emit(count),
            Self::EmitFrom(emitter, count) => {
                if !player.emit_named(&emitter, count) {
                    warn_once!("the effect has no emitter named {emitter:?}");
                }
            }
            // It has chosen how the player was placed.
            Self::Teleport => {}
        }
    }
}

impl UiEffectPlayer {
    /// Goes on after a pause. After a stop, or once it has finished, it emits from the start again.
    pub fn play(&mut self) {
        self.controls.push(Control::Play);
    }

    /// Stops emitting, and plays from the start after this many seconds.
    pub fn play_after(&mut self, seconds: f32) {
        self.controls.push(Control::PlayAfter(seconds));
    }

    /// Holds everything still until [`play`](Self::play).
    pub fn pause(&mut self) {
        self.controls.push(Control::Pause);
    }

    /// Emits no more, and lets what is alive run out.
    pub fn stop(&mut self) {
        self.controls.push(Control::Stop);
    }

    /// Emits no more, and removes what is alive.
    pub fn stop_and_clear(&mut self) {
        self.controls.push(Control::StopAndClear);
    }

    /// Removes what is alive and plays from the start.
    pub fn restart(&mut self) {
        self.controls.push(Control::Restart);
    }

    /// Restarts it and runs to this many seconds, with no events.
    pub fn seek(&mut self, seconds: f32) {
        self.controls.push(Control::Seek(seconds));
    }

    /// Emits `count` particles from each emitter that is no sub-emitter, even while it is stopped.
    pub fn emit(&mut self, count: u32) {
        self.controls.push(Control::Emit(count));
    }

    /// Emits `count` particles from each emitter of this name.
    pub fn emit_named(&mut self, emitter: impl Into<String>, count: u32) {
        self.controls.push(Control::EmitFrom(emitter.into(), count));
    }

    /// Makes the node's move in this frame a jump: nothing is emitted or inherited along the way.
    pub fn teleport(&mut self) {
        self.controls.push(Control::Teleport);
    }

    /// The core's player of the latest run, for its time, state and particles.
    ///
    /// There is none until the asset has loaded, or when shared.
    pub fn get(&self) -> Option<&EffectPlayer> {
        self.runs().map(|runs| &runs.latest.player)
    }

    /// How many particles of its own are alive.
    pub fn particle_count(&self) -> usize {
        self.players().map(EffectPlayer::particle_count).sum()
    }

    /// Whether nothing is alive and nothing more will be emitted, or its asset has failed to load.
    pub fn is_finished(&self) -> bool {
        match &self.playing {
            _ if self.insertion.is_some() => false,
            Playing::Loading => false,
            Playing::Failed { .. } => true,
            Playing::Own(runs) => runs.is_finished(),
            Playing::Shared { finished, .. } => *finished,
        }
    }

    pub(crate) fn players(&self) -> impl Iterator<Item = &EffectPlayer> {
        self.runs().into_iter().flat_map(Runs::iter).map(|run| &run.player)
    }

    fn runs(&self) -> Option<&Runs> {
        if let Playing::Own(runs) = &self.playing { Some(runs) } else { None }
    }
}
