//! Carries an edit of a scene's description into the scene as it plays.

use std::collections::BTreeMap;

use emberlay::describe::Describe;

use super::Scene;
use crate::{
    NodeId,
    budget::copies,
    decimal::decimals,
    desc::{NodeDesc, SceneDesc, Variation},
};

/// One of the two descriptions, at some list of nodes.
#[derive(Clone)]
struct Version<'a> {
    nodes: &'a [NodeDesc],
    /// The changes that the repeats around the list make, from the outermost.
    variations: Vec<&'a BTreeMap<String, Variation>>,
}

/// What one node's description was built as, and would be built as now.
struct NodeEdit {
    id: NodeId,
    old: NodeDesc,
    new: NodeDesc,
}

impl Scene {
    /// Has a scene that was built from `old` show `new`, and play on. Only the nodes that differ are loaded again.
    ///
    /// The result is `false` if `new` has other nodes or fonts, or does not load. The scene may then be changed in part: build
    /// `new`, and have that [take over](Self::take_over_from). Only a build finds a name that no node has.
    pub fn adjust(&mut self, old: &SceneDesc, new: &SceneDesc) -> bool {
        let head: SceneDesc = without_nodes(new);
        let mut edits = Vec::new();
        let [old_nodes, new_nodes] = [old, new].map(|desc| Version { nodes: &desc.children, variations: Vec::new() });
        let fits = old.fonts == new.fonts && head.validate().is_ok();
        if !fits || self.find_edits(self.tree.root, &old_nodes, &new_nodes, None, &mut edits).is_none() {
            return false;
        }
        if head != self.desc {
            edits.push(NodeEdit { id: self.tree.root, old: self.desc.root(), new: head.root() });
            self.desc = head;
            self.tree.invalidate_layout(self.tree.root);
        }
        // Fields that the edit has left alone keep what code has set, such as a list's scroll.
        edits.iter().all(|NodeEdit { id, old, new }| self.edit(*id, |desc| assign_changes(desc, old, new)).is_ok())
    }

    /// Lists children before their parents, whose motions may name them.
    fn find_edits(
        &self,
        parent: NodeId,
        old: &Version,
        new: &Version,
        number: Option<u32>,
        edits: &mut Vec<NodeEdit>,
    ) -> Option<()> {
        let is_varied_alike = old.variations == new.variations;
        if old.nodes.len() != new.nodes.len() {
            return None;
        }
        let mut differs = Vec::new();
        for (before, after) in old.nodes.iter().zip(new.nodes) {
            differs.push(!is_varied_alike || before != after);
            let has_moved = || before != after && old.nodes.contains(after);
            if differs.last() == Some(&true) && (has_moved() || !has_same_copies(before, after)) {
                return None;
            }
        }
        for &id in self.tree[parent].children.iter().filter(|&&child| !self.tree[child].in_mask) {
            let Some(entry) = self.tree[id].entry.filter(|entry| differs.get(entry.index as usize) == Some(&true))
            else {
                continue;
            };
            let (index, copy) = (entry.index as usize, entry.copy as usize);
            let number = if new.nodes[index].repeat.is_some() { Some(entry.copy + 1) } else { number };
            let [(old_node, old_inside), (new_node, new_inside)] =
                [old, new].map(|version| version.build(index, copy, number));
            // Only the builder takes a copy's changes into a drawn mask or a nested scene.
            let holds_nodes = |node: &NodeDesc| node.scene.is_some() || !node.drawn_mask().is_empty();
            let holds_others = old_inside.variations != new_inside.variations
                || (&old_node.scene, old_node.drawn_mask()) != (&new_node.scene, new_node.drawn_mask());
            if number.is_some() && holds_others && (holds_nodes(&old_node) || holds_nodes(&new_node)) {
                return None;
            }
            self.find_edits(id, &old_inside, &new_inside, number, edits)?;
            if old_node != new_node {
                edits.push(NodeEdit { id, old: old_node, new: new_node });
            }
        }
        Some(())
    }
}

impl Version<'_> {
    /// The description that the builder gives one copy of a node, and the version at the node's children.
    fn build(&self, index: usize, copy: usize, number: Option<u32>) -> (NodeDesc, Self) {
        let desc = &self.nodes[index];
        let mut inside = Self { nodes: &desc.children, variations: self.variations.clone() };
        let each = desc.repeat.as_ref().map_or(&[][..], |repeat| &repeat.each);
        inside.variations.extend(each.get(copy % each.len().max(1)));
        let mut node: NodeDesc = without_nodes(desc);
        node.become_copy(inside.variations.iter().copied(), number);
        if let Some(repeat) = &desc.repeat {
            node.pos = (decimals(node.pos) + decimals(repeat.step) * copy as f64).as_vec2();
            node.rotation += repeat.turn * copy as f32;
        }
        (node, inside)
    }
}

fn has_same_copies(old: &NodeDesc, new: &NodeDesc) -> bool {
    let [old, new] = [old, new].map(|node| node.repeat.as_ref().map(|repeat| (copies(repeat), repeat.stagger)));
    old == new
}

/// A copy without `children` and `repeat`. Cloning and then clearing those would copy a whole subtree.
fn without_nodes<T: Describe + Default>(desc: &T) -> T {
    let mut own = T::default();
    let fields = (desc as &dyn Describe).struct_schema().map_or(&[][..], |schema| schema.fields);
    for (index, _) in fields.iter().enumerate().filter(|(_, field)| !matches!(field.name, "children" | "repeat")) {
        own.part_mut(index).zip(desc.part(index)).map(|(own, part)| own.assign(part));
    }
    own
}

fn assign_changes(desc: &mut NodeDesc, old: &dyn Describe, new: &dyn Describe) {
    for (index, (_, new)) in old.parts().zip(new.parts()).enumerate().filter(|(_, (old, new))| !old.equals(*new)) {
        desc.part_mut(index).map(|own| own.assign(new));
    }
}
