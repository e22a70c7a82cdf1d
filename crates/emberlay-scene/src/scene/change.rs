//! Changes to the tree from code. Each shows in the next painting.

use std::slice;

use emberlay::{
    describe::{Describe, PathStep},
    motion::{Property, UnknownName},
};
use glam::{DVec2, Vec2};

use super::Scene;
use crate::{
    NodeId,
    budget::filters_bytes,
    build::{Builder, Inherited},
    content::BuildError,
    decimal::decimals,
    desc::{Animation, Look, MAX_DEPTH, NodeDesc, ShapeOutline, Wipe},
};

/// Why a change was refused. The scene is then as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TreeError {
    /// The node has been removed.
    #[error("the node has been removed")]
    Removed,
    /// A node cannot be put inside itself, and so the root cannot be moved.
    #[error("a node cannot be put inside itself")]
    InsideItself,
    /// Nodes would nest deeper than [`MAX_DEPTH`].
    #[error("nodes would be nested more than {MAX_DEPTH} deep")]
    TooDeep,
    /// No node has the name.
    #[error(transparent)]
    Name(#[from] UnknownName),
    /// The description is not valid, is past a limit, or names a file that did not load.
    #[error(transparent)]
    Description(#[from] emberlay_assets::Error),
}

impl Scene {
    /// Adds a node and all below it in front of `parent`'s children. With a `repeat`, it returns the first copy.
    ///
    /// The node's timelines and effects start now. A name that the node refers to may belong to a node that is added later.
    pub fn add(&mut self, parent: NodeId, mut desc: NodeDesc) -> Result<NodeId, TreeError> {
        let index = self.tree.nodes.get(parent).ok_or(TreeError::Removed)?.children.len();
        let inherited = Inherited::child_of(parent, self.time);
        let added = desc.validate().map_err(BuildError::Value).and_then(|()| {
            Builder::new(&mut self.tree, &mut self.assets).add("", slice::from_mut(&mut desc), inherited)?;
            let first = self.tree[parent].children.get(index).copied();
            first.ok_or_else(|| BuildError::value("repeat", "must make at least one copy"))
        });
        Ok(added.map_err(|error| error.in_code(&self.assets.file))?)
    }

    /// Removes a node and all below it, and says whether it was there. The root stays.
    pub fn remove(&mut self, id: NodeId) -> bool {
        let removes = self.tree.nodes.contains_key(id) && id != self.tree.root;
        if removes {
            self.tree.remove(id);
        }
        removes
    }

    /// Makes a node the child of `parent` at `index`, or its last if it has fewer. Its effects play on.
    pub fn reparent(&mut self, id: NodeId, parent: NodeId, index: usize) -> Result<(), TreeError> {
        let tree = &mut self.tree;
        if !(tree.nodes.contains_key(id) && tree.nodes.contains_key(parent)) {
            return Err(TreeError::Removed);
        }
        if tree.ancestry(parent).any(|ancestor| ancestor == id) {
            return Err(TreeError::InsideItself);
        }
        let above = tree.ancestry(parent).count();
        if tree.subtree(id).any(|(_, below)| above + below > MAX_DEPTH) {
            return Err(TreeError::TooDeep);
        }
        tree.detach(id);
        tree[id].in_mask = false;
        tree.attach(id, parent, index);
        Ok(())
    }

    /// Changes anything in a node's description. Only the parts that differ are loaded again.
    ///
    /// An effect plays on through the edit, unless its `path`, `preset`, `seed`, `autoplay`, `delay` or `replay` changes.
    ///
    /// The description is the node's at rest. It has no `children` and no `repeat`, and must stay so: use [`add`](Self::add).
    pub fn edit(&mut self, id: NodeId, change: impl FnOnce(&mut NodeDesc)) -> Result<(), TreeError> {
        self.tree.nodes.get(id).ok_or(TreeError::Removed)?;
        let mut desc = self.at_rest(id).clone();
        change(&mut desc);
        let edited = self.describe(id, desc.into()).and_then(|before| {
            let is_same_motion = before.motion == self.tree[id].desc.motion;
            match self.tree.attach_motion(id, &mut self.assets) {
                // A motion that has lost a node since it was given plays on without, as it did before the edit.
                Err(error) if !is_same_motion => {
                    self.at_rest(id);
                    self.describe(id, before)?;
                    _ = self.tree.attach_motion(id, &mut self.assets);
                    Err(error)
                }
                _ => Ok(()),
            }
        });
        Ok(edited.map_err(|error| error.in_code(&self.assets.file))?)
    }

    /// Takes a node out of the hands of all tracks until the scene is next laid out.
    fn at_rest(&mut self, id: NodeId) -> &NodeDesc {
        self.tree.release_motions(id);
        self.tree.refresh_content(&mut self.assets);
        &self.tree[id].desc
    }

    /// Removes a track from a node's keyframes.
    fn end_keyframes<T>(&mut self, id: NodeId, track: impl Fn(&mut Animation) -> &mut Option<T>) {
        if self.tree[id].desc.animate.as_mut().is_some_and(|tracks| track(tracks).take().is_some()) {
            // The node's motion is the one that it had, whatever faults that has.
            _ = self.tree.attach_motion(id, &mut self.assets);
        }
    }

    /// Gives a node another description, and returns the one before.
    fn describe(&mut self, id: NodeId, mut desc: Box<NodeDesc>) -> Result<Box<NodeDesc>, BuildError> {
        if !desc.children.is_empty() || desc.repeat.is_some() {
            return Err(BuildError::value("children", "and repeat cannot be edited: add nodes instead"));
        }
        desc.validate().map_err(BuildError::Value)?;
        self.tree.budget.check(desc.bytes().saturating_sub(self.tree[id].desc.bytes()))?;

        let holds_other = desc.scene != self.tree[id].desc.scene;
        let other = desc.scene.as_deref().filter(|_| holds_other);
        let nested = other
            .map(|scene| Builder::new(&mut self.tree, &mut self.assets).add_other_nested(id, scene, self.time))
            .transpose()?;
        self.load_content(id, &mut desc).inspect_err(|_| nested.into_iter().for_each(|root| self.tree.remove(root)))?;
        let tree = &mut self.tree;
        if holds_other {
            tree.keep_nested(id, nested);
        }
        // It may leave its parent's flow or join it, so both its old and its new surroundings are laid out.
        tree.changed(id);
        let before = tree[id].describe(desc);
        tree.attach_effects(id, &before);
        tree.count(id);
        tree.changed(id);
        Ok(before)
    }

    /// Loads what a node needs for another description, its drawn mask too. After an error nothing has changed.
    fn load_content(&mut self, id: NodeId, desc: &mut NodeDesc) -> Result<(), BuildError> {
        let Self { tree, assets, .. } = self;
        let before = tree[id].children.len();
        let redrawn = desc.drawn_mask() != tree[id].desc.drawn_mask();
        if let Some(mask) = desc.mask.as_mut().filter(|_| redrawn) {
            Builder::new(tree, assets).add(
                "mask.drawn",
                &mut mask.drawn,
                Inherited::child_of(id, self.time).in_mask(),
            )?;
        }
        let node = &mut tree.nodes[id];
        let loaded = node.content.update(&node.desc, desc, assets, &mut tree.budget);
        if redrawn {
            let (old, new) = node.children.split_at(before);
            for child in Vec::from(if loaded.is_ok() { old } else { new }) {
                if tree[child].in_mask {
                    tree.remove(child);
                }
            }
        }
        loaded
    }

    /// Takes a node and all below it out of the layout and the picture, or brings it back.
    pub fn set_hidden(&mut self, id: NodeId, hidden: bool) {
        let Some(node) = self.tree.nodes.get_mut(id) else { return };
        if std::mem::replace(&mut node.desc.hidden, hidden) != hidden {
            self.tree.changed(id);
        }
        self.tree.set_rest(id, |property| property.field(0) == "hidden");
    }

    /// Leaves a node and all below it out of the picture and of hit tests, or brings it back. The layout stays as it is.
    pub fn set_muted(&mut self, id: NodeId, is_muted: bool) {
        self.tree.nodes.get_mut(id).into_iter().for_each(|node| node.is_muted = is_muted);
    }

    /// Sets a node's `pos`, and ends any keyframes for that. Unlike [`edit`](Self::edit), it lays nothing out.
    pub fn set_pos(&mut self, id: NodeId, pos: Vec2) {
        if self.tree.nodes.contains_key(id) && pos.validate().is_ok() {
            self.end_keyframes(id, |tracks| &mut tracks.pos);
            let node = &mut self.tree[id];
            node.desc.pos = pos;
            node.pose.pos = decimals(pos);
            self.tree.set_rest(id, |property| property.field(0) == "pos");
            self.tree.invalidate_reach(id);
        }
    }

    /// Sets the fields of a node that a [`Look`] has. Unlike [`edit`](Self::edit), it lays nothing out, so it suits each
    /// frame of an animation. Keyframes for `tilt` go on.
    pub fn set_look(&mut self, id: NodeId, look: &Look) -> Result<(), TreeError> {
        self.tree.nodes.get(id).ok_or(TreeError::Removed)?;
        Ok(self.change_look(id, look).map_err(|error| error.in_code(&self.assets.file))?)
    }

    fn change_look(&mut self, id: NodeId, look: &Look) -> Result<(), BuildError> {
        look.validate().map_err(BuildError::Value)?;
        let Self { tree, assets, .. } = self;
        // Other filters may come to lie where a track points.
        if tree.is_driven(id, |property| ["filters", "backdrop"].contains(&property.field(0))) {
            tree.release_motions(id);
        }
        let node = &mut tree.nodes[id];
        let before = filters_bytes(node.look());
        tree.budget.check(filters_bytes(look.view()).saturating_sub(before))?;
        assets.allow(tree.budget.room());
        let loaded = assets.load_filters(look.view());
        tree.budget.files = assets.file_bytes();
        loaded?;
        node.desc.set_look(look);
        tree.set_rest(id, |property| {
            ["tilt", "perspective", "hide_back", "face", "blend"].contains(&property.field(0))
        });
        tree.count(id);
        tree.invalidate_reach(id);
        Ok(())
    }

    /// Replaces the wipe at an index of a node's `mask.shapes`, and ends any keyframes for its amount. It lays nothing out.
    pub fn set_wipe(&mut self, id: NodeId, shape: usize, wipe: Wipe) -> Result<(), TreeError> {
        let node = self.tree.nodes.get(id).ok_or(TreeError::Removed)?;
        let refuse = |error: BuildError| error.within(&format!("mask.shapes[{shape}]")).in_code(&self.assets.file);
        wipe.validate().map_err(|invalid| refuse(BuildError::Value(invalid.within("shape"))))?;
        let own = node.desc.mask.as_ref().and_then(|mask| mask.shapes.get(shape));
        if !own.is_some_and(|own| matches!(own.shape, ShapeOutline::Wipe(_))) {
            return Err(refuse(BuildError::value("", "is no wipe")).into());
        }
        self.end_keyframes(id, |tracks| &mut tracks.wipe);
        self.tree[id].desc.mask.iter_mut().for_each(|mask| mask.shapes[shape].shape = ShapeOutline::Wipe(wipe));
        self.tree.set_rest(id, |property| is_in_shape(property, shape));
        Ok(())
    }

    /// Sets a node's `scroll`, and ends any keyframes for that. It may go beyond the children.
    pub fn set_scroll(&mut self, id: NodeId, scroll: Vec2) {
        if scroll.validate().is_ok() {
            self.scroll_to(id, decimals(scroll));
        }
    }

    fn scroll_to(&mut self, id: NodeId, scroll: DVec2) {
        if self.tree.nodes.contains_key(id) {
            self.end_keyframes(id, |tracks| &mut tracks.scroll);
            let node = &mut self.tree[id];
            let was_scroll_view = node.is_scroll_view();
            node.desc.scroll = Some(scroll.as_vec2());
            node.pose.scroll = scroll;
            self.tree.set_rest(id, |property| property.field(0) == "scroll");
            if was_scroll_view { self.tree.invalidate_reach(id) } else { self.tree.changed(id) }
        }
    }

    /// Scrolls as a wheel or a drag over node `id` does: the nearest scroll view around it that can move that way.
    ///
    /// `delta` is in output pixels, and a positive one moves the children up and left. It returns the view that moved.
    pub fn scroll_by(&mut self, id: NodeId, delta: Vec2) -> Option<NodeId> {
        self.lay_out();
        let tree = &self.tree;
        let delta = (delta / self.viewport().scale).as_dvec2();
        tree.nodes.get(id)?;
        let (view, scroll) = tree.ancestry(id).filter(|&id| tree[id].is_scroll_view()).find_map(|view| {
            let now = tree[view].pose.scroll;
            let step = tree.scene_from(view).inverse().transform_vector2(delta);
            let next = (now + step).max(now.min(DVec2::ZERO)).min(now.max(tree.scroll_range(view)));
            // A list that scrolls across must not take a wheel that goes mostly down.
            let axis = step.abs().max_position();
            (step.is_finite() && next[axis] != now[axis]).then_some((view, next))
        })?;
        self.scroll_to(view, scroll);
        Some(view)
    }
}

/// Whether a property is part of the outline at an index of `mask.shapes`.
fn is_in_shape(property: &Property, index: usize) -> bool {
    [0, 1, 3].map(|depth| property.field(depth)) == ["mask", "shapes", "shape"]
        && property.path().steps()[2] == PathStep::Index(index)
}
