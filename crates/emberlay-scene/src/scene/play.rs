//! The scene's effects, from code.

use emberlay::effect::{EffectPlayer, EffectStyle};

use super::Scene;
use crate::{NodeEvent, NodeId, effects::Clock};

impl Scene {
    /// Goes back to time 0, with the tree as it is now. Every effect starts again.
    pub fn restart(&mut self) {
        self.clock = Clock::default();
        self.tree.effects.restart(&mut self.tree.budget);
        self.tree.budget.begin_painting();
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

    /// The players of a node's effect and of its model's effects. One that is out of view may lag behind.
    pub fn players(&self, id: NodeId) -> impl Iterator<Item = &EffectPlayer> {
        let attached = self.tree.nodes.get(id).into_iter().flat_map(|node| &node.effects);
        attached.filter_map(|effect| self.tree.effects.player(effect))
    }

    /// The first of a node's [`players`](Self::players), to play, stop or emit. Nodes that share it all follow.
    ///
    /// The scene places it and gives it its style: change tint and material with [`edit`](Self::edit).
    pub fn player_mut(&mut self, id: NodeId) -> Option<&mut EffectPlayer> {
        if self.tree.is_restructured() {
            self.lay_out();
        }
        self.tree.effects.player_mut(self.tree.nodes.get(id)?.effects.first()?, self.clock)
    }

    /// How the first of a node's effects looks on this node alone. It lasts until the node is [edited](Self::edit).
    ///
    /// The tint and the dissolve amount stay those of the node's description and keyframes.
    pub fn style_mut(&mut self, id: NodeId) -> Option<&mut EffectStyle> {
        Some(&mut self.tree.nodes.get_mut(id)?.effects.first_mut()?.style)
    }

    /// How many emitters it simulates. A shared effect counts once for each variant.
    pub fn emitter_count(&self) -> usize {
        self.tree.effects.emitter_count()
    }

    /// How many particles are alive in the effects that are awake.
    pub fn particle_count(&self) -> usize {
        self.tree.effects.all_players().filter(|player| !player.is_asleep()).map(EffectPlayer::particle_count).sum()
    }
}
