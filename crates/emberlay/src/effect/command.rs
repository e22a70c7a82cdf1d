//! What a host can tell an effect to do.

use super::Payload;

/// An order to an effect in an [`EffectPool`](super::EffectPool).
///
/// Commands act in order at the start of the next update, so a node that is moved and told to emit does so in its new
/// place. Commands for an effect whose asset is loading wait for the asset.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum EffectCommand {
    /// Goes on after a pause. An effect that has been stopped, or has finished, emits from the start again.
    Play,
    /// Stops emitting, and plays from the start after this many seconds.
    PlayAfter(f32),
    /// Starts one more run, while earlier runs play on. In that run, an effect that loops emits for one second.
    Burst,
    /// Holds every run still until [`Play`](Self::Play).
    Pause,
    /// Emits no more, and lets the live particles run out.
    Stop,
    /// Emits no more, and removes the live particles.
    StopAndClear,
    /// Removes the live particles and plays from the start.
    Restart,
    /// Restarts, and runs to this many seconds with no events.
    Seek(f32),
    /// Emits this many particles from each emitter that is no sub-emitter, even while the effect is stopped.
    Emit(u32),
    /// Emits particles from each emitter of one name. A name that no emitter has logs a warning.
    EmitNamed {
        /// The emitters' name.
        emitter: String,
        /// How many particles each emits.
        count: u32,
    },
    /// Makes the node's move in this frame a jump: nothing is emitted or inherited along the way.
    Teleport,
    /// Has the latest run carry an amount to its target, a share with each particle.
    Carry(Payload),
}
