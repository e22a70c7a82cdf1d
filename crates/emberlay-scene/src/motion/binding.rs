//! Makes players, and joins them to the tree as it changes.

use emberlay::{
    AssetPath,
    describe::{Describe, FieldPath, InvalidValue},
    effect::NodeKey,
    motion::{Action, Cast, MotionPlayer, NodeTree, Property},
};
use emberlay_base::AssetKind;
use rustc_hash::FxHashMap;

use super::{Driver, NodeMotion, properties};
use crate::{
    NodeId,
    content::{Assets, BuildError, check_clip, from_outermost},
    tree::Tree,
};

impl NodeTree for Tree {
    fn children(&self, node: NodeKey) -> Vec<NodeKey> {
        self[node.into()].children.iter().map(|&child| child.into()).collect()
    }

    fn name(&self, node: NodeKey) -> &str {
        &self[node.into()].desc.name
    }

    fn is_closed(&self, node: NodeKey) -> bool {
        self[node.into()].is_nested_root()
    }
}

/// The tree as one player sees it.
struct Members<'a> {
    tree: &'a mut Tree,
    assets: &'a mut Assets,
    owner: NodeId,
    /// The first file that did not load.
    failed: Option<BuildError>,
}

impl NodeTree for Members<'_> {
    fn children(&self, node: NodeKey) -> Vec<NodeKey> {
        self.tree.children(node)
    }

    fn name(&self, node: NodeKey) -> &str {
        self.tree.name(node)
    }

    fn is_closed(&self, node: NodeKey) -> bool {
        self.tree.is_closed(node)
    }
}

impl Cast for Members<'_> {
    fn description(&mut self, node: NodeKey, property: &mut FieldPath) -> Result<&dyn Describe, InvalidValue> {
        let node = &mut self.tree[node.into()];
        properties::prepare(node, property)?;
        Ok(&*node.desc)
    }

    fn load(&mut self, _: NodeKey, kind: AssetKind, path: &mut AssetPath) -> Result<(), InvalidValue> {
        let written = path.clone();
        if let Some(file) = self.tree.nested_file(self.owner) {
            *path = from_outermost(file, path);
        }
        self.assets.allow(self.tree.budget.room());
        let loaded = self.assets.load_for_key(kind, path).map_err(|error| match error {
            BuildError::File { field, cause, .. } => BuildError::File { field, written, cause },
            other => other,
        });
        self.tree.budget.files = self.assets.file_bytes();
        self.failed = self.failed.take().or(loaded.err());
        Ok(())
    }

    fn check_text(&mut self, node: NodeKey, property: &Property, text: &str) -> Result<(), InvalidValue> {
        let is_clip = (property.field(0), property.field(1)) == ("model", "animation") && !text.is_empty();
        let model = self.tree[node.into()].content.model.as_ref().filter(|_| is_clip);
        model.map_or(Ok(()), |model| check_clip(model.instance.model(), text))
    }

    fn check_cue(&mut self, node: NodeKey, action: &Action) -> Result<(), InvalidValue> {
        let id = node.into();
        let refuse = |problem: &str| Err(InvalidValue::at("", problem));
        let (Action::Trigger(name) | Action::Timeline(name)) = action else {
            return if self.tree[id].effects.is_empty() { refuse("has no effect") } else { Ok(()) };
        };
        let targets = self.tree.cued_motions(id).filter(|&target| target != self.owner);
        let checked = targets.filter_map(|target| self.tree[target].motion.as_ref()).map(|motion| match action {
            Action::Trigger(_) => motion.player.asset().check_trigger(name),
            _ => motion.player.asset().check_timeline(name),
        });
        match checked.reduce(Result::or) {
            Some(Ok(())) => Ok(()),
            Some(Err(unknown)) => refuse(&format!("has a motion in which {unknown}")),
            None if id == self.owner => refuse("is the cue's own: write a transition instead"),
            None => refuse("has no motion"),
        }
    }
}

impl Tree {
    /// The nodes whose players a cue for a node reaches.
    pub(super) fn cued_motions(&self, id: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        [id].into_iter().chain(self.nested_root(id))
    }

    /// Gives a node the player that it describes, once all below it is there. One that it had plays on.
    pub fn attach_motion(&mut self, id: NodeId, assets: &mut Assets) -> Result<(), BuildError> {
        let described = self[id].desc.whole_motion();
        if described.is_none() && self[id].motion.is_none() {
            return Ok(());
        }
        self.release_motions(id);
        let asset = described.map(|motion| assets.motion(&motion)).transpose();
        let Some(asset) = asset.map_err(|fault| BuildError::Value(fault.within("motion")))? else {
            self.motions.awake.retain(|awake| awake.node != id);
            self[id].motion = None;
            return Ok(());
        };
        let now = self.motions.now;
        self.wake(id, now);
        let node = &mut self[id];
        let mut player = MotionPlayer::new(&asset);
        match &mut node.motion {
            Some(motion) if *motion.player.asset() == asset => {}
            Some(motion) => {
                player.play_on_from(&motion.player);
                motion.player = player;
            }
            None => {
                // Keyframes go by the node's age, and a motion from when it is given.
                player.restart_at(now, if node.desc.motion.is_some() { node.start.max(now) } else { node.start });
                node.motion = Some(NodeMotion { player, is_bound: false, is_awake: false }.into());
            }
        }
        self.bind_released(assets, |tree, inner| tree.ancestry(inner).skip(1).any(|outer| outer == id));
        self.bind(id, assets).map_err(|error| error.within("motion"))?;
        self.budget.check(0)
    }

    fn bind(&mut self, id: NodeId, assets: &mut Assets) -> Result<(), BuildError> {
        self.wake(id, self.motions.now);
        let bound = self.with_player(id, |tree, player| {
            let mut members = Members { tree, assets, owner: id, failed: None };
            let bound = player.bind(&mut members, id.into()).map_err(BuildError::Value);
            let result = members.failed.map_or(bound, Err);
            for (index, (node, _)) in player.properties().enumerate() {
                tree[node.into()].drivers.push(Driver { owner: id, index });
            }
            result
        });
        self[id].motion.iter_mut().for_each(|motion| motion.is_bound = true);
        self.count(id);
        bound.unwrap_or(Ok(()))
    }

    /// Puts all that the players at and above a node drive back at rest, before the node or its place changes.
    pub fn release_motions(&mut self, id: NodeId) {
        let is_bound = |&owner: &NodeId| self[owner].motion.as_ref().is_some_and(|motion| motion.is_bound);
        let owners: Vec<_> = self.ancestry(id).filter(is_bound).collect();
        for &owner in owners.iter().rev() {
            self.with_player(owner, |tree, player| {
                for (node, _) in player.properties() {
                    tree[node.into()].drivers.retain(|driver| driver.owner != owner);
                }
                player.release(|change| tree.write(change));
            });
            self[owner].motion.iter_mut().for_each(|motion| motion.is_bound = false);
            self.motions.unbound.push(owner);
        }
    }

    /// Binds the players that were released again.
    pub fn bind_motions(&mut self, assets: &mut Assets) {
        self.bind_released(assets, |_, _| true);
    }

    /// The same for some of them, from the inside out.
    fn bind_released(&mut self, assets: &mut Assets, chosen: impl Fn(&Self, NodeId) -> bool) {
        let released = std::mem::take(&mut self.motions.unbound).into_iter().filter(|&id| self.nodes.contains_key(id));
        let (mut unbound, others): (Vec<_>, _) = released.partition(|&id| chosen(self, id));
        self.motions.unbound = others;
        unbound.sort_by_cached_key(|&id| std::cmp::Reverse(self.ancestry(id).count()));
        for id in unbound {
            if self[id].motion.as_ref().is_some_and(|motion| !motion.is_bound)
                && let Err(fault) = self.bind(id, assets)
            {
                self.motions.warn_once(fault);
            }
        }
    }

    pub(super) fn driven(&self, Driver { owner, index }: Driver) -> Option<(&Property, &dyn Describe)> {
        self[owner].motion.as_ref()?.player.rest(index)
    }

    /// The value of a node's property where no track drives it.
    pub fn value_at_rest(&self, id: NodeId, property: &Property) -> Option<&dyn Describe> {
        let mut driven = self[id].drivers.iter().filter_map(|&driver| self.driven(driver));
        driven.find(|(own, _)| own.overlaps(property)).map(|(_, rest)| rest).or_else(|| property.get(&*self[id].desc))
    }

    /// Whether a track drives some property of a node that `chosen` accepts.
    pub fn is_driven(&self, id: NodeId, chosen: impl Fn(&Property) -> bool) -> bool {
        self[id].drivers.iter().any(|&driver| self.driven(driver).is_some_and(|(property, _)| chosen(property)))
    }

    /// Has the players take the values that the `chosen` properties of a node have just been given as those at rest.
    ///
    /// A player that is at work is out of its node, and is left out with all that are inside it.
    pub fn set_rest(&mut self, id: NodeId, chosen: impl Fn(&Property) -> bool) {
        for place in (0..self[id].drivers.len()).rev() {
            let driver = self[id].drivers[place];
            let Some((property, _)) = self.driven(driver) else { break };
            if chosen(property) {
                self.wake(driver.owner, self.motions.now);
                self.with_player(driver.owner, |tree, player| player.set_rest(driver.index, &*tree[id].desc));
            }
        }
    }

    /// Has every player start again with the scene's time.
    pub fn restart_motions(&mut self) {
        self.motions.now = 0.0;
        self.motions.events.clear();
        self.restart_clips();
        for id in self.nodes_with_motions() {
            let start = self[id].start;
            self.wake(id, 0.0).into_iter().for_each(|player| player.restart_at(0.0, start));
        }
    }

    /// Has the players go on from those of an earlier load of the same file, found by their nodes' names.
    pub fn play_motions_on(&mut self, earlier: &Self) {
        let mut by_name: FxHashMap<_, Vec<&MotionPlayer>> = FxHashMap::default();
        for id in earlier.nodes_with_motions().into_iter().rev() {
            by_name
                .entry(earlier.motion_name(id))
                .or_default()
                .extend(earlier[id].motion.as_ref().map(|motion| &motion.player));
        }
        let now = earlier.motions.now;
        for id in self.nodes_with_motions() {
            let old = by_name.get_mut(&self.motion_name(id)).and_then(Vec::pop);
            let Some(player) = self.player_mut(id) else { continue };
            old.into_iter().for_each(|old| player.play_on_from(old));
            player.skip(now - player.time());
        }
        self.motions.now = now;
        self.restart_clips();
    }

    /// A nested scene's root has its holder's full name, so the two are told apart.
    fn motion_name(&self, id: NodeId) -> (String, bool) {
        (self.full_name(id).into_owned(), self[id].is_nested_root())
    }

    fn nodes_with_motions(&self) -> Vec<NodeId> {
        self.subtree(self.root).map(|(id, _)| id).filter(|&id| self[id].motion.is_some()).collect()
    }
}
