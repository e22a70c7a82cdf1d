//! What a host can tell an effect to do.

use super::Payload;

/// An order to an effect in an [`EffectPool`](super::EffectPool).
///
/// Commands act in order at the start of the next update, so a node that is moved and told to emit does so in its new
/// place. Commands for an effect whose asset is loading wait for the asset.
///
/// A command that does not speak of all runs acts on the *main* run: the latest that is no [burst](Self::Burst).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum EffectCommand {
    /// Goes on after a pause. An effect that has been stopped, or has finished, emits from the start again.
    Play,
    /// Stops emitting, and plays from the start after this many seconds.
    PlayAfter(f32),
    /// Starts one more run beside the main one. In that run, an effect that loops emits for one second.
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
    /// Has a run carry an amount to its target, a share with each particle: a burst that has just been ordered, or else
    /// the main run.
    Carry(Payload),
}
