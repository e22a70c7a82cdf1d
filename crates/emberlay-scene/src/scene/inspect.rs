//! Looking at the tree.

use std::fmt;

use emberlay::{
    Clip, DrawList, HitId, Rect,
    describe::{FieldPath, PathStep},
    look::LookView,
};
use glam::{Affine2, DAffine2, DVec2, Vec2};
use slotmap::KeyData;

use super::Scene;
use crate::{NodeId, desc::NodeDesc, tree::Node};

impl Scene {
    /// The node that fills the output and holds all others.
    pub fn root(&self) -> NodeId {
        self.tree.root
    }

    /// A node, unless it has been removed.
    pub fn node(&self, id: NodeId) -> Option<NodeRef<'_>> {
        Some(NodeRef { scene: self, node: self.tree.nodes.get(id)?, id })
    }

    /// Every node, in tree order from the root.
    pub fn nodes(&self) -> impl Iterator<Item = NodeRef<'_>> {
        self.tree.subtree(self.tree.root).filter_map(|(id, _)| self.node(id))
    }

    /// The first node of this name, in tree order. One in a nested scene is named `"holder/inner"`.
    pub fn find(&self, name: &str) -> Option<NodeId> {
        let is_named = |node: &NodeRef| name.ends_with(&node.desc().name) && self.tree.full_name(node.id) == name;
        self.nodes().find(is_named).map(|node| node.id)
    }

    /// The nodes that were built from the one at a [path](NodeRef::description_path): one for each copy.
    pub fn described_at(&self, path: &FieldPath) -> Vec<NodeId> {
        let mut found = vec![self.tree.root];
        let mut in_mask = false;
        for step in path.steps() {
            match step {
                PathStep::Index(index) => {
                    let is_it = |node: &Node| {
                        node.in_mask == in_mask && node.entry.is_some_and(|entry| entry.index as usize == *index)
                    };
                    let children = found.iter().flat_map(|&id| &self.tree[id].children);
                    found = children.copied().filter(|&child| is_it(&self.tree[child])).collect();
                }
                PathStep::Field(name) | PathStep::Key(name) => in_mask = name == "drawn",
            }
        }
        found
    }

    /// The nodes at a point of the output, topmost first, in a list that the scene has painted.
    ///
    /// A node counts where its clips and masks, times the alpha of an image or a line, reach `threshold`.
    pub fn nodes_at(&self, list: &DrawList, point: Vec2, threshold: f32) -> impl Iterator<Item = NodeId> {
        // Any number decodes to some key, so a host's own ids are told by not encoding back.
        let key = |hit: HitId| Some(KeyData::from_ffi(hit.0)).filter(|key| key.as_ffi() == hit.0);
        list.hits_at(point, threshold).filter_map(key).map(NodeId::from).filter(|&id| self.tree.nodes.contains_key(id))
    }
}

/// A node of a scene. Its measures are those of the last [update](Scene::update), painting or [layout](Scene::lay_out).
#[derive(Clone, Copy)]
pub struct NodeRef<'a> {
    scene: &'a Scene,
    node: &'a Node,
    id: NodeId,
}

impl<'a> NodeRef<'a> {
    /// The node's handle.
    pub fn id(self) -> NodeId {
        self.id
    }

    /// The node's description, without `children` and `repeat`, and with the values that tracks give it now.
    pub fn desc(self) -> &'a NodeDesc {
        &self.node.desc
    }

    /// The parent. The root has none.
    pub fn parent(self) -> Option<Self> {
        self.scene.node(self.node.parent?)
    }

    /// The children, back to front. The nodes of a drawn mask are among them.
    pub fn children(self) -> impl Iterator<Item = NodeRef<'a>> {
        self.node.children.iter().filter_map(|&child| self.scene.node(child))
    }

    /// Where the scene's description has the node, as in `children[2].children[0]`.
    ///
    /// A node of a nested scene has no place there, and nor has one that code has added.
    pub fn description_path(self) -> Option<FieldPath> {
        let Some(parent) = self.parent() else { return Some(FieldPath::default()) };
        let list = if self.node.in_mask { "mask.drawn" } else { "children" };
        Some(parent.description_path()?.join(list).join(self.node.entry?.index as usize))
    }

    /// Whether the node is part of its parent's drawn mask.
    pub fn is_in_mask(self) -> bool {
        self.node.in_mask
    }

    /// Whether neither the node nor an ancestor is hidden.
    pub fn is_shown(self) -> bool {
        !self.scene.tree.is_hidden(self.id)
    }

    /// The node's opacity now, times that of each ancestor.
    pub fn opacity(self) -> f32 {
        self.ancestry().map(|node| node.node.desc.opacity).product()
    }

    /// The size of the node's box, in its own logical pixels.
    pub fn size(self) -> Vec2 {
        self.node.size.as_vec2()
    }

    /// Whether the node or an ancestor is on a side of a tilted node that is not seen.
    pub fn is_turned_away(self) -> bool {
        self.scene.tree.sight(self.id).is_turned_away
    }

    /// The node's look now.
    pub fn look(self) -> LookView<'a> {
        self.node.look()
    }

    /// From the node's own coordinates, which start at its top left, to output pixels, as if nothing were tilted.
    pub fn target_from_local(self) -> Affine2 {
        let target_from_scene = DAffine2::from_scale(DVec2::splat(self.scene.viewport().scale.into()));
        (target_from_scene * self.scene.tree.scene_from(self.id)).as_affine2()
    }

    /// Where the corners of a part of the node are seen, in output pixels and clockwise from its top left.
    ///
    /// There are none if a tilt brings one of them behind the eye.
    pub fn corners_of(self, Rect { min, max }: Rect) -> Option<[Vec2; 4]> {
        let sight = self.scene.tree.sight(self.id);
        let scale = self.scene.viewport().scale;
        let [a, b, c, d] = [min, min.with_x(max.x), max, min.with_y(max.y)].map(|corner| sight.point(corner));
        Some([a?, b?, c?, d?].map(|corner| corner * scale))
    }

    /// The upright rectangle around where a part of the node is seen, in output pixels.
    pub fn bounds_of(self, part: Rect) -> Rect {
        match self.corners_of(part) {
            Some(corners) if part.is_finite() => Rect::from_points(corners),
            _ if part.is_empty() => Rect::NOTHING,
            _ => Rect::EVERYTHING,
        }
    }

    /// The same for the node's box.
    pub fn bounds(self) -> Rect {
        self.bounds_of(self.node.rect())
    }

    /// How far the children are scrolled now.
    pub fn scroll(self) -> Vec2 {
        self.node.pose.scroll.as_vec2()
    }

    /// The scroll at which the last of the children come into view.
    pub fn scroll_range(self) -> Vec2 {
        self.scene.tree.scroll_range(self.id).as_vec2()
    }

    /// The node's own clip, if it has one.
    pub fn clip(self) -> Option<NodeClip<'a>> {
        let desc = self.desc().clip.as_ref()?;
        let frame = desc.node.as_deref().and_then(|name| self.linked(name)).unwrap_or(self);
        Some(NodeClip { frame, clip: desc.in_box(frame.node.rect()) })
    }

    /// The nodes whose clip or mask covers this node, from itself outward.
    pub fn clip_chain(self) -> impl Iterator<Item = NodeRef<'a>> {
        let mut escaped = false;
        self.ancestry().filter(move |node| {
            let desc = node.desc();
            // Nothing escapes what covers a flattened group.
            let covers = !escaped || desc.isolate || node.look().flattens();
            escaped = !covers || desc.unmasked;
            covers && (desc.clip.is_some() || desc.mask.is_some())
        })
    }

    /// The node that a name in this node's description means, such as that of its `clip.node`.
    pub fn linked(self, name: &str) -> Option<Self> {
        self.scene.node(self.node.link(Some(name))?)
    }

    fn ancestry(self) -> impl Iterator<Item = NodeRef<'a>> {
        std::iter::successors(Some(self), |node| node.parent())
    }
}

/// What a node cuts itself and its subtree to.
#[derive(Clone, Copy, Debug)]
pub struct NodeClip<'a> {
    /// The node whose box the clip is taken from: the node itself, or the one that its `clip.node` names.
    pub frame: NodeRef<'a>,
    /// In the coordinates of `frame`.
    pub clip: Clip,
}

impl fmt::Debug for NodeRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("NodeRef").field("id", &self.id).field("name", &self.desc().name).finish_non_exhaustive()
    }
}
