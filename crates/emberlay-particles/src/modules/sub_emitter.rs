//! Particles that set off other emitters. The pass that links two emitters is in `simulate/sub_emitters.rs`.

use emberlay_base::describe::Describe;
use serde::{Deserialize, Serialize};

use super::{
    interface::{Compiler, Module},
    reach::EmitterReach,
};
use crate::step::{AttributeKind, Needs};

/// Another emitter of the effect that particles set off. That emitter then emits nothing by itself.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct SubEmitter {
    /// The name of the emitter that is set off.
    pub emitter: String,
    /// What sets that emitter off.
    pub on: Trigger,
    /// The chance that a trigger sets it off.
    #[describe(default = 1.0, range = 0..=1)]
    pub probability: f32,
    /// What the new particles take from their parent.
    pub inherit: Inherit,
}

impl SubEmitter {
    /// Sets off the emitter of this name.
    pub fn when(trigger: Trigger, emitter: impl Into<String>) -> Self {
        Self::new().on(trigger).emitter(emitter)
    }
}

/// What sets off a sub-emitter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Trigger {
    /// The sub-emitter's bursts fire where a particle dies or arrives.
    #[default]
    Death,
    /// The sub-emitter plays on each particle, from that particle's birth to its death.
    Birth,
    /// The sub-emitter's bursts fire where a particle bounces.
    Collision,
}

/// What a sub-emitter's particles take from their parent.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Inherit {
    /// A child's colour is multiplied by its parent's.
    pub color: bool,
    /// A child's size is multiplied by its parent's.
    pub size: bool,
    /// The parent's rotation is added to a child's.
    pub rotation: bool,
    /// A child's lifetime is multiplied by its parent's remaining lifetime, or by the whole one at the parent's death.
    pub lifetime: bool,
    /// The sub-emitter's loop is as long as the parent's life.
    pub duration: bool,
    /// The children's shape is rotated as from the z axis of the parent's emitter to the parent's velocity.
    pub direction: bool,
}

/// The compiled form of [`SubEmitter`].
#[derive(Clone, Debug)]
pub struct CompiledSubEmitter {
    /// The index of the emitter that is set off.
    pub child: usize,
    pub on: Trigger,
    pub probability: f32,
    pub inherit: Inherit,
}

/// All the sub-emitters of one emitter.
#[derive(Clone, Debug)]
pub struct CompiledSubEmitters {
    pub list: Vec<CompiledSubEmitter>,
    /// If any plays from a particle's birth.
    pub playback: Option<PlaybackRows>,
}

/// What a particle keeps for the sub-emitters that play on it.
#[derive(Clone, Copy, Debug)]
pub struct PlaybackRows {
    /// How long they have played.
    pub clock: usize,
    /// Two rows for each of them: the fraction of a particle that carries over, and how many it has emitted.
    pub counters: usize,
}

impl PlaybackRows {
    /// The rows of one sub-emitter's counters.
    pub const COUNTERS: usize = 2;
}

impl Module for CompiledSubEmitters {
    type Description = Vec<SubEmitter>;

    fn compile(subs: &Vec<SubEmitter>, compiler: &mut Compiler) -> Option<Self> {
        let compile = |sub: &SubEmitter| {
            let child = (compiler.emitter_named)(&sub.emitter)?;
            Some(CompiledSubEmitter { child, on: sub.on, probability: sub.probability, inherit: sub.inherit.clone() })
        };
        let list: Vec<_> = subs.iter().filter_map(compile).collect();
        let rows = &mut compiler.rows;
        rows.roll_rate =
            rows.add_if(list.iter().any(|sub| sub.inherit.rotation), "roll rate", 1, AttributeKind::Written);
        let playing = list.iter().filter(|sub| sub.on == Trigger::Birth).count();
        let playback = (playing > 0).then(|| PlaybackRows {
            clock: rows.add("sub-emitter clock", 1, AttributeKind::Zeroed),
            counters: rows.add("sub-emitter counters", PlaybackRows::COUNTERS * playing, AttributeKind::Zeroed),
        });
        (!list.is_empty()).then_some(Self { list, playback })
    }

    fn needs(&self, needs: &mut Needs) {
        needs.reads_events = true;
        needs.reads_path |= self.playback.is_some();
        needs.reads_contacts |= self.list.iter().any(|sub| sub.on == Trigger::Collision);
    }

    fn reach(&self, _: &Vec<SubEmitter>, _: &mut EmitterReach) {
        // Each child has its own, which the reach of the effect adds to that of its parents.
    }
}
