//! How long an effect's particles can last, bounded from its description alone. `order` lists parents first.

use super::emitter::CompiledEmitter;

/// Turns the longest life of each emitter's particles into the most seconds from a birth until nothing is left of the
/// particle, its trail or its descendants.
pub fn total_lifetimes(emitters: &[CompiledEmitter], order: &[usize], totals: &mut [f32]) {
    for &index in order.iter().rev() {
        let emitter = &emitters[index];
        let reach = &emitter.reach;
        let life = if emitter.simulation_speed > 0.0 { totals[index] / emitter.simulation_speed } else { 0.0 };
        let trail = life * reach.trail_lifetime * if reach.trail_lifetime_by_size { reach.start_size } else { 1.0 };
        totals[index] = life + emitter.sub_emitters().iter().map(|sub| totals[sub.child]).fold(trail, f32::max);
    }
}
