//! The scene's effects, from code.

use emberlay::{
    Rect,
    effect::{EffectCommand, EffectPlayer, EffectStyle},
};
use emberlay_assets::Error;

use super::Scene;
use crate::{NodeEvent, NodeId, content::BuildError};

impl Scene {
    /// Goes back to time 0, with the tree as it is now. Every timeline and effect starts again.
    pub fn restart(&mut self) {
        self.time = 0.0;
        self.tree.restart_motions();
        self.tree.budget.begin_painting();
        self.tree.effects.restart(&mut self.tree.budget);
        self.tree.budget.forget_shortage();
        self.lay_out();
    }

    /// Chooses other random numbers for every effect, and [restarts](Self::restart). The first seed is 0.
    pub fn set_seed(&mut self, seed: u64) {
        self.tree.effects.seed = seed;
        self.restart();
    }

    /// What happened in the last update.
    pub fn events(&self) -> &[NodeEvent] {
        &self.tree.effects.events
    }

    /// Gives a command to a node's effect and to its model's effects. The command acts at the start of the next update.
    ///
    /// Most commands take a node [out of sharing](emberlay::effect::EffectPool::command).
    pub fn command(&mut self, id: NodeId, command: EffectCommand) {
        for effect in self.tree.nodes.get(id).into_iter().flat_map(|node| &node.effects) {
            self.tree.effects.pool.command(effect.id, command.clone());
        }
    }

    /// Has every effect play on with what the [loader](Self::loader_mut) gives for its path now.
    ///
    /// Call this after `Loader::insert_effect` with an edited effect, or after `Loader::clear` when files have changed.
    /// After an error, every effect is as it was.
    pub fn reload_effects(&mut self) -> Result<(), Error> {
        let (tree, assets) = (&mut self.tree, &mut self.assets);
        assets.allow(tree.budget.room());
        let nodes = tree.nodes.iter().filter(|(_, node)| !node.effects.is_empty());
        let loaded: Result<Vec<_>, BuildError> =
            nodes.map(|(id, node)| Ok((id, assets.effects(&node.desc)?))).collect();
        tree.budget.files = assets.file_bytes();
        // The copies that were compiled take the place of those that the nodes are counted for.
        assets.take_made_bytes();
        for (id, effects) in loaded.map_err(|error| error.in_code(&assets.file))? {
            for (effect, asset) in tree.nodes[id].effects.iter().zip(&effects) {
                tree.effects.pool.set_source(effect.id, asset.clone());
            }
            tree[id].content.effects = effects;
            tree.count(id);
            tree.resized.push(id);
        }
        Ok(())
    }

    /// Takes its time, its states and its playing effects from an earlier load of the same file.
    ///
    /// The effects play on as this scene describes them. That needs the same nodes in the same order, with effects that
    /// would play on through an [`edit`](Self::edit). Otherwise nothing changes, and the result is `false`.
    pub fn play_on_from(&mut self, earlier: &mut Self) -> bool {
        let (tree, old_tree) = (&self.tree, &earlier.tree);
        let ids: Vec<_> = tree.subtree(tree.root).map(|(id, _)| id).collect();
        let is_same_tree = tree.subtree(tree.root).eq(old_tree.subtree(old_tree.root));
        if !(is_same_tree && ids.iter().all(|&id| tree[id].has_effects_of(&old_tree[id]))) {
            return false;
        }
        self.take_over(earlier, Some);
        true
    }

    /// The players of a node's effect and of its model's effects. One that is out of view may lag behind.
    pub fn players(&self, id: NodeId) -> impl Iterator<Item = &EffectPlayer> {
        let attached = self.tree.nodes.get(id).into_iter().flat_map(|node| &node.effects);
        attached.filter_map(|effect| self.tree.effects.pool.players(effect.id).last())
    }

    /// The first of a node's [`players`](Self::players), to play, stop or emit.
    ///
    /// Like a [`command`](Self::command), this takes the node out of sharing.
    /// The scene places it and gives it its style: change colour, tint and material with [`edit`](Self::edit).
    pub fn player_mut(&mut self, id: NodeId) -> Option<&mut EffectPlayer> {
        if self.tree.is_restructured() {
            self.lay_out();
        }
        self.tree.effects.pool.players_mut(self.tree.nodes.get(id)?.effects.first()?.id).last()
    }

    /// The box around what a node's effects show now, in the node's coordinates. Asking wakes them.
    pub fn particle_bounds(&mut self, id: NodeId) -> Rect {
        if self.tree.is_restructured() {
            self.lay_out();
        }
        let effects = self.tree.nodes.get(id).into_iter().flat_map(|node| &node.effects);
        effects.map(|effect| self.tree.effects.pool.bounds(effect.id)).fold(Rect::NOTHING, Rect::union)
    }

    /// How the first of a node's effects looks on this node alone. It lasts until the node is [edited](Self::edit).
    ///
    /// The colour, the tint and the dissolve amount stay those of the node's description and keyframes.
    pub fn style_mut(&mut self, id: NodeId) -> Option<&mut EffectStyle> {
        self.tree.effects.pool.style_mut(self.tree.nodes.get(id)?.effects.first()?.id)
    }

    /// How many emitters it simulates. A shared effect counts once for each variant that a node shows.
    pub fn emitter_count(&self) -> usize {
        self.tree.effects.pool.emitter_count()
    }

    /// How many particles are alive in the effects that are awake.
    pub fn particle_count(&self) -> usize {
        self.tree
            .effects
            .pool
            .all_players()
            .filter(|player| !player.is_asleep())
            .map(EffectPlayer::particle_count)
            .sum()
    }
}
