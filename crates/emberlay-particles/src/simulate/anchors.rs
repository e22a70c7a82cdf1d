//! Particles that keep their place on the node's border or line while it changes.
//!
//! A ribbon would otherwise run to and fro between those born on the old outline and those born on the new.

use super::state::EmitterState;
use crate::{
    compile::CompiledEmitter,
    pool::row,
    space::{Outline, Space},
};

impl EmitterState {
    /// Moves each particle, with its trail, as far as its birthplace has moved.
    pub fn follow_outline(&mut self, emitter: &CompiledEmitter, before: &Outline, after: &Outline) {
        let Some(anchor) = emitter.rows.anchor else { return };
        let trail_row =
            emitter.rows.trail.filter(|_| emitter.modules.trail.as_ref().is_some_and(|it| it.space == Space::Local));
        for slot in 0..self.pool.len() {
            if !self.pool.is_alive(slot) {
                continue;
            }
            let id = self.pool.bits(slot, row::ID);
            let along = self.pool.get(slot, anchor);
            let [from, to] = [before, after].map(|outline| emitter.shape.on_outline(id, along, outline));
            self.pool.set_vector(slot, row::POSITION, self.pool.vector(slot, row::POSITION) - from + to);
            if let (Some(trails), Some(row)) = (&mut self.trails, trail_row) {
                trails.shift(self.pool.bits(slot, row), emitter.spaces.node_from_emitter.matrix3 * (to - from));
            }
        }
    }
}
