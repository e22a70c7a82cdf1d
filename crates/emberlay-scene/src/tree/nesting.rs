//! Scenes inside the tree: how they fit their holders, and what their nodes are called from outside.
//!
//! A holder's first child is the nested scene's root, which has no name. The root closes the names below it: from
//! outside they are written `"holder/inner"`.

use std::borrow::Cow;

use emberlay::{AssetPath, Scaling};
use glam::{DAffine2, DVec2, Vec2};

use super::{Node, NodeId, Tree};
use crate::desc::SceneDesc;

/// What the root of a nested scene knows of that scene.
pub(crate) struct NestedRoot {
    /// The file, as the outermost one would name it. A ready scene has none.
    file: Option<AssetPath>,
    design_size: Vec2,
    scaling: Scaling,
    /// The holder's logical pixels for each of the nested scene's.
    scale: f64,
}

impl NestedRoot {
    pub fn new(file: Option<AssetPath>, desc: &SceneDesc) -> Self {
        Self { file, design_size: desc.size, scaling: desc.scaling, scale: 1.0 }
    }

    /// Fits the scene to its holder's box, and gives that box in the scene's own pixels.
    pub fn fit(&mut self, holder: DVec2) -> DVec2 {
        self.scale = self.scaling.factor(holder.as_vec2(), self.design_size).into();
        // In a box with no area nothing shows, and the layout may as well be the design's.
        if self.scale > 0.0 { holder / self.scale } else { self.design_size.as_dvec2() }
    }
}

impl Node {
    pub fn is_nested_root(&self) -> bool {
        self.nested_root.is_some()
    }

    /// From the node's own coordinates to those in which it is placed, as if it were not tilted.
    pub fn transform(&self) -> DAffine2 {
        match &self.nested_root {
            Some(root) => DAffine2::from_scale(DVec2::splat(root.scale)) * self.posed_transform(),
            None => self.posed_transform(),
        }
    }
}

impl Tree {
    /// The root of the scene that a node holds.
    pub fn nested_root(&self, holder: NodeId) -> Option<NodeId> {
        self[holder].children.iter().copied().find(|&child| self[child].is_nested_root())
    }

    /// Makes the scene whose root is among a holder's children the one that it holds, or none, and removes the one before.
    pub fn keep_nested(&mut self, holder: NodeId, root: Option<NodeId>) {
        if let Some(old) = self.nested_root(holder).filter(|&old| Some(old) != root) {
            self.remove(old);
        }
        self[holder].nested_size = root.and_then(|root| Some(self[root].nested_root.as_ref()?.design_size));
        let children = &mut self[holder].children;
        if let Some(place) = children.iter().position(|&child| Some(child) == root) {
            children[..=place].rotate_right(1);
        }
    }

    /// The file that a node was written in, unless that is the outermost one.
    pub fn nested_file(&self, id: NodeId) -> Option<&AssetPath> {
        self[self.ancestry_in_scene(id).last()?].nested_root.as_ref()?.file.as_ref()
    }

    /// The node, its parent, and so on up to the root of the scene that the node was written in.
    pub fn ancestry_in_scene(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| self[id].parent.filter(|_| !self[id].is_nested_root()))
    }

    /// The node, and then the holder of each scene that it is in, from the innermost.
    fn with_holders(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let above = self.ancestry(id).filter(|&id| self[id].is_nested_root()).filter_map(|root| self[root].parent);
        (!self[id].is_nested_root()).then_some(id).into_iter().chain(above)
    }

    /// Each name that a node has, from its own scene outward, with the node that stands for it in that scene.
    pub fn names(&self, id: NodeId) -> impl Iterator<Item = (Cow<'_, str>, NodeId)> {
        self.with_holders(id).scan(None, |inner: &mut Option<Cow<str>>, id| {
            let own = &self[id].desc.name;
            let name = inner.take().map_or(Cow::Borrowed(&**own), |inner| format!("{own}/{inner}").into());
            Some((inner.insert(name).clone(), id))
        })
    }

    /// What the outermost scene calls a node. A nested scene's root goes by the name of its holder.
    pub fn full_name(&self, id: NodeId) -> Cow<'_, str> {
        self.names(id).last().map(|(name, _)| name).unwrap_or_default()
    }

    /// What the scene with this root calls the named nodes in it, those of nested scenes too.
    pub fn names_in(&self, root: NodeId) -> impl Iterator<Item = (Cow<'_, str>, NodeId)> {
        let holder = self[root].parent;
        self.subtree(root).filter(|&(id, _)| !self[id].desc.name.is_empty()).filter_map(move |(id, _)| {
            let (name, _) = self.names(id).take_while(|&(_, outer)| Some(outer) != holder).last()?;
            Some((name, id))
        })
    }
}
