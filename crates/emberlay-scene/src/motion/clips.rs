//! The clips of the scene's models. A track may change them in the middle of a frame, which is then split there.

use emberlay::motion::{MotionPlayer, Property};

use crate::{NodeId, tree::Tree};

/// A clip of a node's model that does not loop has come to its end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationEnded {
    /// The node.
    pub node: NodeId,
    /// The clip's name.
    pub animation: String,
}

#[derive(Default)]
pub(crate) struct Clips {
    /// The nodes whose models have clips, in order of id.
    nodes: Vec<NodeId>,
    /// Those of them whose descriptions have changed since they were last played.
    changed: Vec<NodeId>,
    pub events: Vec<AnimationEnded>,
    /// Memory for the times within a frame at which a player changes a node's clip.
    changes: Vec<(f64, NodeId)>,
}

/// Whether the property says what a model plays.
pub(super) fn chooses_clip(property: &Property) -> bool {
    property.field(0) == "model" && matches!(property.field(1), "animation" | "looping" | "fade" | "speed")
}

impl Tree {
    /// Says that a node has been given a model, or that the description of its model has changed.
    pub fn note_model(&mut self, id: NodeId) {
        if self[id].content.model.as_ref().is_some_and(|model| model.has_clips()) {
            let Clips { nodes, changed, .. } = &mut self.motions.clips;
            nodes.binary_search(&id).err().into_iter().for_each(|place| nodes.insert(place, id));
            changed.extend((changed.last() != Some(&id)).then_some(id));
        }
    }

    /// Whether a clip that plays once has yet to end.
    pub fn has_clips_to_end(&self) -> bool {
        let nodes = self.motions.clips.nodes.iter().filter_map(|&id| self.nodes.get(id));
        let mut models = nodes.filter_map(|node| node.content.model.as_ref().zip(node.desc.model.as_ref()));
        models.any(|(model, desc)| !desc.looping && model.is_moving())
    }

    /// Before the players advance: has what code has changed since the last frame count from this one's start.
    pub(super) fn begin_clips(&mut self) {
        let Self { nodes, motions, .. } = self;
        motions.clips.events.clear();
        motions.clips.nodes.retain(|&id| nodes.get(id).is_some_and(|node| node.content.model.is_some()));
        if !motions.clips.nodes.is_empty() {
            self.apply_motions();
        }
    }

    /// Plays the models up to each side of the jumps that a player has just made in their clips.
    pub(super) fn follow_clip_jumps(&mut self, owner: NodeId, player: &mut MotionPlayer) {
        if self.motions.clips.nodes.is_empty() {
            return;
        }
        let mut changes = std::mem::take(&mut self.motions.clips.changes);
        player.jumps(|jump| {
            let id = jump.node.into();
            // An outer player has the last word, and has passed these times already.
            let is_overruled = || {
                let mut outer = self[id].drivers.iter().rev().take_while(|driver| driver.owner != owner);
                outer.any(|&driver| self.driven(driver).is_some_and(|(property, _)| property.overlaps(jump.property)))
            };
            if chooses_clip(jump.property) && !is_overruled() {
                changes.extend([(jump.times.start, id), (jump.times.end, id)]);
            }
        });
        changes.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        changes.dedup();
        for (time, id) in changes.drain(..) {
            // A jump at the frame's end has its far side in the next frame, but already shows.
            let time = time.clamp(self.motions.frame_start, self.motions.now);
            player.apply_at(time, |change| self.drive(change));
            self.play_clips(id, time);
        }
        self.motions.clips.changes = changes;
    }

    /// After the players have advanced: plays every model up to the present.
    pub(super) fn finish_clips(&mut self) {
        let clips = &mut self.motions.clips;
        if !clips.nodes.is_empty() {
            clips.changed.clone_from(&clips.nodes);
            self.apply_motions();
        }
    }

    /// Has the models whose descriptions have changed take their clips. The players' present values must be in the nodes.
    pub(super) fn take_changed_clips(&mut self) {
        while let Some(id) = self.motions.clips.changed.pop() {
            self.play_clips(id, self.motions.now);
        }
    }

    pub(super) fn restart_clips(&mut self) {
        let Self { nodes, motions, .. } = self;
        motions.clips.events.clear();
        motions.clips.changed.clone_from(&motions.clips.nodes);
        for &id in &motions.clips.nodes {
            nodes
                .get_mut(id)
                .into_iter()
                .flat_map(|node| &mut node.content.model)
                .for_each(|model| model.restart(None));
        }
    }

    fn play_clips(&mut self, id: NodeId, time: f64) {
        let Some(node) = self.nodes.get_mut(id) else { return };
        let Some((model, desc)) = node.content.model.as_mut().zip(node.desc.model.as_ref()) else { return };
        let had_clip = model.instance.playback.is_some();
        let ended = model.play_to(time, desc, node.start);
        self.motions.clips.events.extend(ended.map(|name| AnimationEnded { node: id, animation: name.into() }));
        if model.instance.playback.is_some() != had_clip {
            self.resized.push(id);
            self.invalidate_reach(id);
        }
    }
}
