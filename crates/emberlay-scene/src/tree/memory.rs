//! Keeps the budget told of what nodes hold, and frees what those out of view do not need.

use emberlay::effect::EffectPool;

use super::{Node, NodeId, Tree};
use crate::{
    budget::{Budget, LINK_LEVEL},
    layout::WORKING_BYTES,
};

impl Node {
    /// Counts the triangles of the node's line and model, and the glyphs of its text, which may just have changed.
    pub fn count_made(&mut self, budget: &mut Budget) {
        let line = self.content.line.as_ref().map_or(0, |line| line.bytes());
        let model = self.content.model.as_ref().map_or(0, |model| model.instance.bytes());
        let text = self.content.text.as_ref().zip(self.desc.text.as_ref()).map_or(0, |(text, desc)| text.bytes(desc));
        budget.hold(&mut self.made_bytes, line + model + text);
    }
}

impl Tree {
    /// Counts a node's description and content, which are new or have changed.
    pub fn count(&mut self, id: NodeId) {
        let links = self[id].links.len() * self.ancestry(id).count() * LINK_LEVEL;
        let working = if self.is_in_flow(id) { WORKING_BYTES } else { 0 };
        let node = &mut self.nodes[id];
        let player = node.motion.as_ref().map_or(0, |motion| motion.player.bytes());
        let bytes = node.desc.bytes() + node.content.bytes(&node.desc) + player + links + working;
        self.budget.nodes = self.budget.nodes - std::mem::replace(&mut node.bytes, bytes) + bytes;
        node.count_made(&mut self.budget);
    }

    /// Frees the particles, triangles and glyphs of what the last painting passed over, once enough of them have piled up.
    pub fn trim_memory(&mut self) {
        if !self.budget.needs_trim() {
            return;
        }
        let last = self.paintings;
        for node in self.nodes.values_mut().filter(|node| node.made_bytes > 0 && node.painted_in != last) {
            node.content.line.iter_mut().for_each(|line| line.shrink());
            node.content.model.iter_mut().for_each(|model| model.instance.shrink());
            node.content.text.iter_mut().for_each(|text| text.shrink());
            node.count_made(&mut self.budget);
        }
        self.effects.within(&mut self.budget, EffectPool::shrink);
        self.budget.mark_trimmed();
    }
}
