//! The component that controls an effect, and the resource that plays all effects.

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use emberlay::effect::{EffectCommand, EffectId, EffectPlayer, EffectPool, Payload};

use super::UiEffect;
use crate::UiEffectAsset;

/// Plays every [`UiEffect`].
#[derive(Resource, Default, Debug)]
pub struct UiEffectPool(pub(crate) EffectPool);

impl UiEffectPool {
    /// The core's players behind a node, for their time, state and particles: one for each run.
    ///
    /// The last is the one that controls act on. There are none until the asset has loaded.
    pub fn players(&self, node: &UiEffectPlayer) -> impl Iterator<Item = &EffectPlayer> {
        node.effect().into_iter().flat_map(|effect| self.0.players(effect))
    }
}

/// The controls of a [`UiEffect`], and its state as of the last frame.
///
/// Controls act after this frame's layout, so a node that is moved and told to emit does so in its new place. Those
/// given while the asset is loading wait for it.
#[derive(Component, Default, Debug, Reflect)]
#[reflect(Component, Default)]
#[component(on_discard = remove_from_pool)]
pub struct UiEffectPlayer {
    #[reflect(ignore)]
    pub(super) binding: Option<Binding>,
    #[reflect(ignore)]
    pub(super) commands: Vec<EffectCommand>,
    /// A timeline's commands, each with its time in this frame, in the game's seconds.
    #[reflect(ignore)]
    pub(crate) cues: Vec<(f32, EffectCommand)>,
    #[reflect(ignore)]
    pub(super) insertion: Option<Insertion>,
    /// Whether any of the effect may show in this frame.
    #[reflect(ignore)]
    pub(crate) in_view: bool,
    #[reflect(ignore)]
    pub(super) is_finished: bool,
    #[reflect(ignore)]
    pub(super) particle_count: usize,
}

/// A node's effect in the pool.
#[derive(Clone, Copy, Debug)]
pub(super) struct Binding {
    pub effect: EffectId,
    pub asset: AssetId<UiEffectAsset>,
}

/// A [`UiEffect`] has been inserted, and the pool has yet to hear of that.
#[derive(Debug)]
pub(super) struct Insertion {
    pub payload: Option<Payload>,
}

/// Change detection cannot tell an insertion from an edit, and only an insertion plays the effect again.
pub(super) fn note_insertion(mut world: DeferredWorld, context: HookContext) {
    let payload = world.get_mut::<UiEffect>(context.entity).and_then(|mut effect| effect.payload.take());
    if let Some(mut player) = world.get_mut::<UiEffectPlayer>(context.entity) {
        player.insertion = Some(Insertion { payload });
        player.is_finished = false;
    }
}

/// Runs when either component goes, since the other may stay on the entity.
pub(super) fn remove_from_pool(mut world: DeferredWorld, context: HookContext) {
    let player = world.get_mut::<UiEffectPlayer>(context.entity).map(|mut player| std::mem::take(&mut *player));
    let effect = player.and_then(|player| player.effect());
    if let Some((effect, mut pool)) = effect.zip(world.get_resource_mut::<UiEffectPool>()) {
        pool.0.remove(effect);
    }
}

impl UiEffectPlayer {
    /// Gives any command. The methods below are short for this.
    pub fn command(&mut self, command: EffectCommand) {
        self.commands.push(command);
    }

    /// Goes on after a pause. An effect that has been stopped, or has finished, emits from the start again.
    pub fn play(&mut self) {
        self.command(EffectCommand::Play);
    }

    /// Stops emitting, and plays from the start after this many seconds.
    pub fn play_after(&mut self, seconds: f32) {
        self.command(EffectCommand::PlayAfter(seconds));
    }

    /// Starts one more run beside the one that controls act on. In that run, an effect that loops emits for one second.
    pub fn burst(&mut self) {
        self.command(EffectCommand::Burst);
    }

    /// Holds everything still until [`play`](Self::play).
    pub fn pause(&mut self) {
        self.command(EffectCommand::Pause);
    }

    /// Emits no more, and lets the live particles run out.
    pub fn stop(&mut self) {
        self.command(EffectCommand::Stop);
    }

    /// Emits no more, and removes the live particles.
    pub fn stop_and_clear(&mut self) {
        self.command(EffectCommand::StopAndClear);
    }

    /// Removes the live particles and plays from the start.
    pub fn restart(&mut self) {
        self.command(EffectCommand::Restart);
    }

    /// Restarts, and runs to this many seconds with no events.
    pub fn seek(&mut self, seconds: f32) {
        self.command(EffectCommand::Seek(seconds));
    }

    /// Emits `count` particles from each emitter that is no sub-emitter, even while the effect is stopped.
    pub fn emit(&mut self, count: u32) {
        self.command(EffectCommand::Emit(count));
    }

    /// Emits `count` particles from each emitter of this name.
    pub fn emit_named(&mut self, emitter: impl Into<String>, count: u32) {
        self.command(EffectCommand::EmitNamed { emitter: emitter.into(), count });
    }

    /// Makes the node's move in this frame a jump: nothing is emitted or inherited along the way.
    pub fn teleport(&mut self) {
        self.command(EffectCommand::Teleport);
    }

    /// How many live particles the node shows.
    pub fn particle_count(&self) -> usize {
        self.particle_count
    }

    /// Whether nothing is alive and nothing more will be emitted, or the asset has failed to load.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub(crate) fn effect(&self) -> Option<EffectId> {
        Some(self.binding?.effect)
    }
}
