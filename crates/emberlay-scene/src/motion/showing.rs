//! Nodes that start again when they are shown.

use emberlay::{effect::EffectCommand, motion::Property};

use crate::{NodeId, tree::Tree};

fn is_hidden(property: &Property) -> bool {
    property.field(0) == "hidden"
}

impl Tree {
    /// Says that a node may have been hidden or shown.
    pub fn note_showing(&mut self, id: NodeId) {
        if self[id].desc.restart_on_show {
            self.motions.switched.push(id);
            self.motions.has_restarts = true;
        }
    }

    /// Starts again all that is in the nodes which have been shown. The effects have played up to the time `since`.
    pub fn restart_shown(&mut self, since: f64) {
        while let Some(id) = self.motions.switched.pop() {
            let Some(node) = self.nodes.get_mut(id) else { continue };
            if std::mem::replace(&mut node.was_hidden, node.desc.hidden) && !node.desc.hidden {
                self.restart_subtree(id, self.time_shown(id).clamp(since, self.motions.now), since);
            }
        }
    }

    /// When in the last frame a track has shown a node, or else the present time.
    fn time_shown(&self, id: NodeId) -> f64 {
        let mut last = None;
        for motion in self.ancestry(id).filter_map(|owner| self[owner].motion.as_ref()).filter(|it| it.is_awake) {
            motion.player.jumps(|jump| {
                if jump.node == id.into() && is_hidden(jump.property) {
                    last = Some(jump.times.end.max(last.unwrap_or(f64::MIN)));
                }
            });
        }
        last.unwrap_or(self.motions.now)
    }

    fn restart_subtree(&mut self, id: NodeId, time: f64, since: f64) {
        // A motion that shows its own node would else start again for ever.
        let shows_itself = self[id]
            .drivers
            .iter()
            .any(|&driver| driver.owner == id && self.driven(driver).is_some_and(|it| is_hidden(it.0)));
        let subtree: Vec<_> = self.subtree(id).map(|(inner, _)| inner).collect();
        for &inner in &subtree {
            let node = &self.nodes[inner];
            for (effect, desc) in node.effects.iter().zip(node.desc.effects()) {
                let mut order = |command| self.effects.pool.command_after(effect.id, (time - since) as f32, command);
                order(EffectCommand::StopAndClear);
                desc.autoplay.then(|| order(EffectCommand::PlayAfter(desc.delay)));
            }
            self[inner].content.model.iter_mut().for_each(|model| model.restart(Some(time)));
            self.note_model(inner);
            if inner != id || !shows_itself {
                self.player_mut(inner).into_iter().for_each(|player| player.restart_at(time, time));
            }
        }
        for inner in subtree.into_iter().filter(|&inner| inner != id || !shows_itself) {
            self.with_player(inner, |tree, player| tree.advance_player(inner, player));
        }
        self.apply_motions();
    }
}
