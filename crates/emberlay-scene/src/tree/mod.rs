//! The nodes and how they hang together.
//!
//! Changes only mark what is out of date. Layout, names and reaches catch up before the next update or painting, so a
//! frame in which nothing changed does not visit the nodes that are out of view.

mod follow;
mod memory;
mod nesting;
mod pose;
mod reach;
mod sight;

use std::ops::{Index, IndexMut};

use emberlay::{Rect, effect::NodeKey};
use glam::{DAffine2, DVec2, Vec2};
use rustc_hash::FxHashMap;
use slotmap::{Key, KeyData, SlotMap};

pub(crate) use self::{nesting::NestedRoot, reach::transform_outward};
use self::{pose::Pose, reach::Reach};
use crate::{
    budget::Budget,
    content::Content,
    desc::NodeDesc,
    effects::{Effects, NodeEffect},
    motion::{Driver, Motions, NodeMotion, StaleParts},
};

slotmap::new_key_type! {
    /// Names a node of one [`Scene`](crate::Scene). Once the node is removed it names nothing, and does no harm.
    pub struct NodeId;
}

impl From<NodeId> for NodeKey {
    fn from(id: NodeId) -> Self {
        Self(id.data().as_ffi())
    }
}

impl From<NodeKey> for NodeId {
    fn from(key: NodeKey) -> Self {
        KeyData::from_ffi(key.0).into()
    }
}

/// A place in a description's list of nodes.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub index: u32,
    /// Which copy of a repeated node, from 0.
    pub copy: u32,
}

pub(crate) struct Node {
    /// Without its children and its repeat, and with the values that tracks give it now.
    pub desc: Box<NodeDesc>,
    pub content: Box<Content>,
    /// One for each of [`NodeDesc::effects`].
    pub effects: Vec<NodeEffect>,
    pub motion: Option<Box<NodeMotion>>,
    /// The players' holds on the node's properties, from the innermost player.
    pub drivers: Vec<Driver>,
    pub stale: StaleParts,
    pub parent: Option<NodeId>,
    /// The nodes of a drawn mask are among them.
    pub children: Vec<NodeId>,
    /// Whether the node is part of its parent's drawn mask.
    pub in_mask: bool,
    /// Which entry of its parent's description the node was built from. One that code has added has none.
    pub entry: Option<Entry>,
    /// Whether the node is left out of the picture, but not of the layout.
    pub is_muted: bool,
    /// The design size of the scene that the node holds.
    pub nested_size: Option<Vec2>,
    /// Is there if the node is the root of a scene that its parent holds.
    pub nested_root: Option<Box<NestedRoot>>,
    /// The scene's time at which the node's timelines and effects start.
    pub start: f64,
    /// Where the layout puts the node's top left, in the parent's content.
    pub corner: DVec2,
    pub size: DVec2,
    pub needs_layout: bool,
    /// Whether a node with `restart_on_show` was hidden when that was last looked at.
    pub was_hidden: bool,
    pub pose: Pose,
    /// What the budget counts for the description and content, and for the triangles and glyphs made from them.
    pub bytes: usize,
    made_bytes: usize,
    /// The last painting that has reached the node.
    pub painted_in: u64,
    /// The nodes that the names in the description mean.
    links: Vec<(String, Option<NodeId>)>,
    /// Of the node and its subtree, in the parent's content. If this is unknown, so is that of each ancestor.
    reach: Option<Reach>,
    children_reach: Option<Reach>,
}

impl Node {
    pub fn new(desc: Box<NodeDesc>, content: Box<Content>, start: f64) -> Self {
        let mut node = Self {
            pose: Pose::of(&desc),
            desc,
            content,
            effects: Vec::new(),
            motion: None,
            drivers: Vec::new(),
            stale: StaleParts::default(),
            parent: None,
            children: Vec::new(),
            in_mask: false,
            entry: None,
            is_muted: false,
            nested_size: None,
            nested_root: None,
            start,
            corner: DVec2::ZERO,
            size: DVec2::ZERO,
            needs_layout: false,
            was_hidden: false,
            bytes: 0,
            made_bytes: 0,
            painted_in: 0,
            links: Vec::new(),
            reach: None,
            children_reach: None,
        };
        node.list_links();
        node
    }

    /// Gives the node another description, whose content is loaded already. Returns the one before.
    pub fn describe(&mut self, desc: Box<NodeDesc>) -> Box<NodeDesc> {
        let scroll = (desc.scroll == self.desc.scroll).then_some(self.pose.scroll);
        let pos = (desc.pos == self.desc.pos).then_some(self.pose.pos);
        self.pose = Pose::of(&desc);
        self.pose.pos = pos.unwrap_or(self.pose.pos);
        self.pose.scroll = scroll.unwrap_or(self.pose.scroll);
        let before = std::mem::replace(&mut self.desc, desc);
        self.list_links();
        before
    }

    fn list_links(&mut self) {
        self.links.clear();
        self.desc.for_each_reference(|_, name| self.links.push((name.clone(), None)));
    }

    /// The node that a name in the description means, if there is one.
    pub fn link(&self, name: Option<&str>) -> Option<NodeId> {
        self.links.iter().find(|link| Some(&*link.0) == name)?.1
    }

    pub fn rect(&self) -> Rect {
        Rect::from_size(self.size.as_vec2())
    }

    pub fn is_scroll_view(&self) -> bool {
        self.desc.scroll.is_some()
    }
}

pub(crate) struct Tree {
    pub nodes: SlotMap<NodeId, Node>,
    pub root: NodeId,
    pub budget: Budget,
    /// Where layout must start again.
    pub layout_roots: Vec<NodeId>,
    pub effects: Effects,
    pub motions: Motions,
    /// How many times the tree has been walked with a painter.
    pub paintings: u64,
    /// The nodes whose effects may reach elsewhere than before.
    pub resized: Vec<NodeId>,
    /// Whether names and `followers` are out of date.
    restructured: bool,
    /// The nodes with links, in tree order.
    followers: Vec<NodeId>,
}

impl Tree {
    pub fn new(root: Node) -> Self {
        let mut nodes = SlotMap::with_key();
        let root = nodes.insert(root);
        Self {
            nodes,
            root,
            budget: Budget::default(),
            layout_roots: Vec::new(),
            effects: Effects::default(),
            motions: Motions::default(),
            paintings: 0,
            resized: Vec::new(),
            restructured: true,
            followers: Vec::new(),
        }
    }

    /// The node, its parent, and so on.
    pub fn ancestry(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// The node and all below it, in tree order, each with how far below it is.
    pub fn subtree(&self, id: NodeId) -> impl Iterator<Item = (NodeId, usize)> {
        let mut waiting = vec![(id, 0)];
        std::iter::from_fn(move || {
            let (id, depth) = waiting.pop()?;
            waiting.extend(self[id].children.iter().rev().map(|&child| (child, depth + 1)));
            Some((id, depth))
        })
    }

    /// Puts a node that has no parent among `parent`'s children.
    pub fn attach(&mut self, id: NodeId, parent: NodeId, index: usize) {
        self.release_motions(parent);
        let siblings = &mut self[parent].children;
        siblings.insert(index.min(siblings.len()), id);
        self[id].parent = Some(parent);
        self[id].needs_layout = false;
        self.changed(id);
    }

    pub fn detach(&mut self, id: NodeId) {
        self.release_motions(id);
        self.changed(id);
        self[id].needs_layout = false;
        if let Some(parent) = self[id].parent.take() {
            self[parent].children.retain(|&child| child != id);
        }
    }

    pub fn remove(&mut self, id: NodeId) {
        self.detach(id);
        let mut waiting = vec![id];
        while let Some(mut node) = waiting.pop().and_then(|id| self.nodes.remove(id)) {
            self.effects.within(&mut self.budget, |pool| node.effects.iter().for_each(|effect| pool.remove(effect.id)));
            self.budget.nodes -= node.bytes;
            self.budget.hold(&mut node.made_bytes, 0);
            waiting.extend(node.children);
        }
    }

    /// Says that anything about the node may have changed.
    pub fn changed(&mut self, id: NodeId) {
        self.restructured = true;
        self.note_showing(id);
        self.invalidate_layout(id);
        self.invalidate_reach(id);
    }

    /// Says that the names in the node's description may have changed.
    pub fn rename_links(&mut self, id: NodeId) {
        let node = &mut self.nodes[id];
        let mut known = node.links.iter();
        let mut are_same = true;
        node.desc.for_each_reference(|_, name| are_same &= known.next().is_some_and(|link| link.0 == *name));
        if !are_same || known.next().is_some() {
            node.list_links();
            self.restructured = true;
        }
    }

    /// Whether the node or an ancestor is hidden.
    pub fn is_hidden(&self, id: NodeId) -> bool {
        self.ancestry(id).any(|id| self[id].desc.hidden)
    }

    pub fn is_restructured(&self) -> bool {
        self.restructured
    }

    /// Finds again what each name means.
    pub fn relink(&mut self) {
        if !std::mem::take(&mut self.restructured) {
            return;
        }
        let all: Vec<_> = self.subtree(self.root).collect();
        let ids = all.iter().map(|&(id, _)| id);
        self.reorder_motions();
        self.followers = ids.filter(|&id| !self[id].links.is_empty()).collect();

        // For each wanted name and each node, the highest node of that name at or below it.
        let wanted = self.followers.iter().flat_map(|&id| &self[id].links);
        let mut below: FxHashMap<String, FxHashMap<NodeId, (NodeId, usize)>> =
            wanted.map(|link| (link.0.clone(), FxHashMap::default())).collect();
        for &(id, depth) in all.iter().filter(|_| !self.followers.is_empty()) {
            for (name, named) in self.names(id) {
                let Some(highest) = below.get_mut(&*name) else { continue };
                for ancestor in self.ancestry_in_scene(named) {
                    if highest.get(&ancestor).is_some_and(|known| known.1 <= depth) {
                        break;
                    }
                    highest.insert(ancestor, (id, depth));
                }
            }
        }
        for index in 0..self.followers.len() {
            let id = self.followers[index];
            for link in 0..self[id].links.len() {
                let highest = &below[&self[id].links[link].0];
                let nearest = self.ancestry_in_scene(id).find_map(|ancestor| Some(highest.get(&ancestor)?.0));
                self[id].links[link].1 = nearest;
            }
        }
    }

    /// From the node's coordinates to the root's.
    pub fn scene_from(&self, id: NodeId) -> DAffine2 {
        self.scene_from_surroundings(id) * self[id].transform()
    }

    /// From the coordinates in which the node's children are placed to the root's.
    pub fn scene_from_content(&self, id: NodeId) -> DAffine2 {
        self.scene_from(id) * DAffine2::from_translation(-self[id].pose.scroll)
    }

    /// From the coordinates in which the node is placed to the root's.
    fn scene_from_surroundings(&self, id: NodeId) -> DAffine2 {
        match self[id].parent {
            Some(parent) if self[id].in_mask => self.scene_from(parent),
            Some(parent) => self.scene_from_content(parent),
            None => DAffine2::IDENTITY,
        }
    }

    /// The centre of `other` in the coordinates of `id`.
    pub fn center_in(&self, other: NodeId, id: NodeId) -> Vec2 {
        (self.scene_from(id).inverse() * self.scene_from(other)).transform_point2(self[other].size / 2.0).as_vec2()
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl IndexMut<NodeId> for Tree {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id]
    }
}
