//! Particles that keep their place on the node's border or line while it changes.
//!
//! A ribbon would otherwise run to and fro between those born on the old outline and those born on the new.

use super::{Outline, System};
use crate::{Space, compile::Plan, pool::row};

impl System {
    /// Moves each particle, with its trail, as far as its birthplace has moved.
    pub fn follow_outline(&mut self, plan: &Plan, before: &Outline, after: &Outline) {
        let Some(anchor) = plan.rows.anchor else { return };
        let trail_row =
            plan.rows.trail.filter(|_| plan.streak.as_ref().is_some_and(|it| it.space(plan) == Space::Local));
        for slot in 0..self.pool.len() {
            if !self.pool.is_alive(slot) {
                continue;
            }
            let (id, along) = (self.pool.bits(slot, row::ID), self.pool.get(slot, anchor));
            let [from, to] = [before, after].map(|outline| plan.start.source.on_outline(id, along, outline));
            self.pool.set_vector(slot, row::POSITION, self.pool.vector(slot, row::POSITION) - from + to);
            if let (Some(trails), Some(row)) = (&mut self.trails, trail_row) {
                trails.shift(self.pool.bits(slot, row), plan.spaces.node_from_emitter.matrix3 * (to - from));
            }
        }
    }
}
