//! Bounds on start values that sub-emitters inherit.

use super::emitter::CompiledEmitter;
use crate::modules::{EmitterReach, Inherit};

/// Fills `bounds` with each emitter's bound on a start value, with what its parents multiply it by.
///
/// `own` gives the bound without them, and `order` lists parents first.
pub fn with_inherited(
    emitters: &[CompiledEmitter],
    order: &[usize],
    inherits: impl Fn(&Inherit) -> bool,
    own: impl Fn(&EmitterReach) -> f32,
    bounds: &mut Vec<f32>,
) {
    let factors = bounds;
    factors.clear();
    factors.resize(emitters.len(), 1.0);
    for &parent in order {
        let emitter = &emitters[parent];
        for sub in emitter.sub_emitters().iter().filter(|sub| inherits(&sub.inherit)) {
            factors[sub.child] = factors[sub.child].max(factors[parent] * own(&emitter.reach));
        }
    }
    factors.iter_mut().zip(emitters).for_each(|(factor, emitter)| *factor *= own(&emitter.reach));
}
