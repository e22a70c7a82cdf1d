//! Lets a scene go on from an earlier load of its file, whose nodes may differ.

use std::mem;

use rustc_hash::FxHashMap;

use super::Scene;
use crate::{NodeId, desc::NodeDesc, tree::Tree};

impl Scene {
    /// Like [`play_on_from`](Self::play_on_from), for any nodes. Effects are matched by names, and the others start now.
    ///
    /// The earlier scene is left with no effects.
    pub fn take_over_from(&mut self, earlier: &mut Self) {
        let twins = twins(&self.tree, &earlier.tree);
        self.time_scale = earlier.time_scale;
        self.take_over(earlier, |id| twins.get(&id).copied());
    }

    /// `twin` gives the earlier node whose effects a node takes. The earlier scene is left with none.
    pub(super) fn take_over(&mut self, earlier: &mut Self, twin: impl Fn(NodeId) -> Option<NodeId>) {
        let (tree, old_tree) = (&mut self.tree, &mut earlier.tree);
        tree.effects.take_from(&mut tree.budget, &mut old_tree.effects, &mut old_tree.budget);
        tree.play_motions_on(old_tree);
        self.time = earlier.time;

        let blank = NodeDesc::default();
        let with_effects: Vec<_> = tree.subtree(tree.root).filter(|&(id, _)| !tree[id].effects.is_empty()).collect();
        for (id, _) in with_effects {
            let twin = twin(id).map(|twin| &mut old_tree[twin]);
            let (effects, before) =
                twin.map_or((Vec::new(), &blank), |twin| (mem::take(&mut twin.effects), &twin.desc));
            effects.iter().for_each(|effect| tree.effects.pool.set_node(effect.id, id.into()));
            tree[id].effects = effects;
            tree.attach_effects(id, before);
            tree.resized.push(id);
        }
        let left_over = old_tree.nodes.values_mut().flat_map(|node| mem::take(&mut node.effects));
        tree.effects.within(&mut tree.budget, |pool| left_over.for_each(|effect| pool.remove(effect.id)));
        tree.effects.events.clear();
    }
}

/// For each node, the one of the earlier tree that it stands for: the same in order among those of its full name.
///
/// A node with no name counts as part of the nearest named one above it.
fn twins(tree: &Tree, earlier: &Tree) -> FxHashMap<NodeId, NodeId> {
    let known: FxHashMap<_, _> = identities(earlier).collect();
    identities(tree).filter_map(|(identity, id)| Some((id, *known.get(&identity)?))).collect()
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity {
    name: String,
    has_own_name: bool,
    /// How many nodes that are alike in both come before it.
    place: usize,
}

/// Of the nodes that have something to hand over, so that adding any other changes none.
fn identities(tree: &Tree) -> impl Iterator<Item = (Identity, NodeId)> {
    let mut counts = FxHashMap::default();
    tree.subtree(tree.root).filter(|&(id, _)| !tree[id].effects.is_empty()).map(move |(id, _)| {
        let named = tree.ancestry(id).find(|&id| !tree[id].desc.name.is_empty());
        let name = named.map(|id| tree.full_name(id).into_owned()).unwrap_or_default();
        let first = Identity { name, has_own_name: named == Some(id), place: 0 };
        let place = *counts.entry(first.clone()).and_modify(|count| *count += 1).or_insert(0);
        (Identity { place, ..first }, id)
    })
}
