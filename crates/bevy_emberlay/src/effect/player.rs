use bevy::prelude::*;
use emberlay::effect::EffectPlayer;

use super::shared::SharedKey;

/// The playing state of a [`UiEffect`](super::UiEffect), and its controls.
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
}

#[derive(Debug, Default)]
pub(crate) enum Playing {
    #[default]
    Loading,
    Failed {
        reported: bool,
    },
    Own(Box<EffectPlayer>),
    Shared(SharedKey),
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
    pub fn apply(self, player: &mut EffectPlayer) {
        match self {
            Self::Play => player.play(),
            Self::PlayAfter(seconds) => player.play_after(seconds),
            Self::Pause => player.pause(),
            Self::Stop => player.stop(),
            Self::StopAndClear => player.stop_and_clear(),
            Self::Restart => player.restart(),
            Self::Seek(seconds) => player.seek(seconds),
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

    /// The core's player, for its time, state and particles. There is none until the asset has loaded, or when shared.
    pub fn get(&self) -> Option<&EffectPlayer> {
        if let Playing::Own(player) = &self.playing { Some(player) } else { None }
    }

    /// How many particles of its own are alive.
    pub fn particle_count(&self) -> usize {
        self.get().map_or(0, EffectPlayer::particle_count)
    }

    /// Whether nothing is alive and nothing more will be emitted, or its asset has failed to load.
    pub fn is_finished(&self) -> bool {
        matches!(self.playing, Playing::Failed { .. }) || self.get().is_some_and(EffectPlayer::is_finished)
    }
}
