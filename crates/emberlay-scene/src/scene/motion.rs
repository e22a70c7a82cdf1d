//! The scene's timelines and properties, from code.

use emberlay::{
    describe::FieldPath,
    motion::{KeyValue, MotionPlayer, Property, UnknownName, find_nodes},
};

use super::{Scene, TreeError};
use crate::{AnimationEnded, NodeId, NodeMotionEvent, content::BuildError};

impl Scene {
    /// Gives a trigger to each motion that has it. `"card 2/flip"` gives it to those at and below the nodes of a name.
    ///
    /// Only that second form reaches into a scene that a node holds.
    pub fn trigger(&mut self, name: &str) -> Result<(), UnknownName> {
        self.tell("trigger", name, MotionPlayer::trigger)
    }

    /// Plays the timelines of a name from their starts. They are found as for a [`trigger`](Self::trigger).
    pub fn play(&mut self, name: &str) -> Result<(), UnknownName> {
        self.cross_fade(name, 0.0)
    }

    /// The same, where the timelines take over in the course of some seconds.
    pub fn cross_fade(&mut self, name: &str, seconds: f32) -> Result<(), UnknownName> {
        self.tell("timeline", name, |player, name| player.cross_fade(name, seconds))
    }

    /// Sets the flags of a name, which are found as for a [`trigger`](Self::trigger).
    pub fn set_flag(&mut self, name: &str, flag: bool) -> Result<(), UnknownName> {
        self.tell("flag", name, |player, name| player.set_flag(name, flag))
    }

    /// The same for the motions' `values`.
    pub fn set_value(&mut self, name: &str, value: f32) -> Result<(), UnknownName> {
        self.tell("value", name, |player, name| player.set_value(name, value))
    }

    /// Gives every flag and value the setting that its motion starts with, which a [`restart`](Self::restart) does not.
    pub fn reset_flags_and_values(&mut self) {
        let with_motion: Vec<_> =
            self.tree.nodes.iter().filter(|(_, node)| node.motion.is_some()).map(|(id, _)| id).collect();
        for id in with_motion {
            self.tree.player_mut(id).into_iter().for_each(MotionPlayer::reset_flags_and_values);
        }
    }

    /// What the timelines did in the last update.
    pub fn motion_events(&self) -> &[NodeMotionEvent] {
        &self.tree.motions.events
    }

    /// The clips of models that came to their ends in the last update.
    pub fn ended_animations(&self) -> &[AnimationEnded] {
        &self.tree.motions.clips.events
    }

    /// Whether any timeline or keyframe will move or report something, unless code steps in.
    pub fn has_playing_timelines(&self) -> bool {
        !self.tree.awake_players().all(MotionPlayer::is_at_rest)
    }

    /// The player of a node's `motion`. That of the scene's own is the [root](Self::root)'s.
    pub fn motion(&self, id: NodeId) -> Option<&MotionPlayer> {
        Some(&self.tree.nodes.get(id)?.motion.as_ref()?.player)
    }

    /// The nodes that a name means in a track: one `*` stands for any text, and `"card/title"` looks within `"card"`.
    pub fn find_all(&self, name: &str) -> Result<Vec<NodeId>, UnknownName> {
        Ok(find_nodes(&self.tree, self.tree.root.into(), name)?.into_iter().map(NodeId::from).collect())
    }

    /// Sets a property, by its path as in a track, on [each node of a name](Self::find_all).
    ///
    /// It is the node's value at rest: a track on the property still drives it. The same value again changes nothing.
    pub fn set(&mut self, name: &str, property: &str, value: impl Into<KeyValue>) -> Result<(), TreeError> {
        let (path, value) = (FieldPath::from(property), value.into());
        for id in self.find_all(name)? {
            let refuse = |fault| BuildError::Value(fault).in_code(&self.assets.file);
            let mut path = path.clone();
            self.tree[id].prepare_parameter(&mut path).map_err(refuse)?;
            let property = Property::find(&*self.tree[id].desc, &path).map_err(refuse)?;
            let old = self.tree.value_at_rest(id, &property).expect("the property was found");
            let new = property.with_key(old, &value).map_err(|fault| refuse(fault.within(path.clone())))?;
            if !new.equals(old) {
                self.edit(id, |desc| _ = property.get_mut(desc).map(|own| own.assign(&*new)))?;
            }
        }
        Ok(())
    }

    /// Tells each player that a name reaches. It is an error if none of them knows the name.
    fn tell(
        &mut self,
        kind: &'static str,
        name: &str,
        mut tell: impl FnMut(&mut MotionPlayer, &str) -> Result<(), UnknownName>,
    ) -> Result<(), UnknownName> {
        self.tree.bind_motions(&mut self.assets);
        let mut tell_below = |scene: &mut Self, nodes: Vec<NodeId>, name: &str| {
            let mut result = Err(UnknownName::new(kind, name, []));
            for id in scene.motions_below(nodes) {
                let Some(told) = scene.tree.player_mut(id).map(|player| tell(player, name)) else { continue };
                if told.is_ok() || result.as_ref().is_err_and(|unknown| unknown.nearest.is_none()) {
                    result = told;
                }
            }
            result
        };
        // The name itself may have a slash in it.
        tell_below(self, vec![self.tree.root], name).or_else(|unknown| {
            let (nodes, name) = name.rsplit_once('/').ok_or(unknown)?;
            let mut nodes = self.find_all(nodes)?;
            nodes.extend(nodes.clone().into_iter().filter_map(|holder| self.tree.nested_root(holder)));
            tell_below(self, nodes, name)
        })
    }

    /// The nodes with players at and below some nodes, but for those in nested scenes whose roots are not among `starts`.
    fn motions_below(&self, starts: Vec<NodeId>) -> Vec<NodeId> {
        let mut waiting: Vec<_> = starts.iter().flat_map(|&start| &self.tree[start].children).copied().collect();
        let mut found = starts;
        while let Some(id) = waiting.pop() {
            if !self.tree[id].is_nested_root() {
                found.push(id);
                waiting.extend(&self.tree[id].children);
            }
        }
        found.retain(|&id| self.tree[id].motion.is_some());
        found.sort_unstable();
        found.dedup();
        found
    }
}
