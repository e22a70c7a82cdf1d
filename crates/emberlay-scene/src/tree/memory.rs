//! Keeps the budget told of what nodes hold, and frees what those out of view do not need.

use super::{Node, NodeId, Tree};
use crate::budget::Budget;

impl Node {
    /// Counts the triangles of its line and its model, which have just been made or changed.
    pub fn count_triangles(&mut self, budget: &mut Budget) {
        let line = self.content.line.as_ref().map_or(0, |line| line.bytes());
        let model = self.content.model.as_ref().map_or(0, |model| model.bytes());
        budget.hold(&mut self.triangle_bytes, line + model);
    }
}

impl Tree {
    /// Counts a node's description and content, which are new or have changed.
    pub fn count(&mut self, id: NodeId) {
        let node = &mut self.nodes[id];
        let bytes = node.desc.bytes() + node.content.bytes(&node.desc);
        self.budget.nodes = self.budget.nodes - std::mem::replace(&mut node.bytes, bytes) + bytes;
        node.count_triangles(&mut self.budget);
    }

    /// Frees the particles and triangles of what the last painting passed over, once enough of them have piled up.
    pub fn tidy(&mut self, now: crate::effects::Clock) {
        if !self.budget.is_untidy() {
            return;
        }
        let last = self.effects.paintings;
        for node in self.nodes.values_mut().filter(|node| node.triangle_bytes > 0 && node.painted_in != last) {
            node.content.line.iter_mut().for_each(|line| line.shrink());
            node.content.model.iter_mut().for_each(|model| model.shrink());
            node.count_triangles(&mut self.budget);
        }
        self.effects.shrink_parked(now, &mut self.budget);
        self.budget.tidied();
    }
}
