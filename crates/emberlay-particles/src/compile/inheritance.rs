//! Bounds on start values that sub-emitters inherit.

use super::emitter::CompiledEmitter;
use crate::modules::{EmitterReach, Inherit};

/// For each emitter, a bound on a start value, with what its parents multiply it by.
///
/// `own` gives the bound without them, and `order` lists parents first.
pub fn with_inherited(
    emitters: &[CompiledEmitter],
    order: &[usize],
    inherits: impl Fn(&Inherit) -> bool,
    own: impl Fn(&EmitterReach) -> f32,
) -> Vec<f32> {
    let mut factors = vec![1.0_f32; emitters.len()];
    for &parent in order {
        let emitter = &emitters[parent];
        for sub in emitter.sub_emitters().iter().filter(|sub| inherits(&sub.inherit)) {
            factors[sub.child] = factors[sub.child].max(factors[parent] * own(&emitter.reach));
        }
    }
    emitters.iter().zip(factors).map(|(emitter, factor)| own(&emitter.reach) * factor).collect()
}
