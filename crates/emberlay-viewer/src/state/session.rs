//! A loaded scene, and what the artist has done to it.

use std::collections::{BTreeSet, HashMap};

use emberlay::{DrawList, Rect};
use emberlay_scene::{NodeId, NodeRef, Scene};
use glam::Vec2;

/// Until the artist chooses, a node is open in the tree if it is this near the root and has at most so many children.
const OPEN_DEPTH: usize = 2;
const OPEN_CHILDREN: usize = 12;

pub struct Session {
    pub scene: Scene,
    /// The scene as it was last painted.
    pub list: DrawList,
    /// The part of the output that is painted, in its pixels. `None` is all of it.
    pub crop: Option<Rect>,
    pub selected: Option<NodeId>,
    /// Whether the tree has yet to show the selected node.
    pub must_reveal: bool,
    changes: HashMap<NodeId, Changes>,
}

/// What lasts through a reload, for one node.
#[derive(Clone, Default)]
struct Changes {
    scroll: Option<Vec2>,
    hidden: Option<bool>,
    /// Whether the node's children are listed in the tree.
    open: Option<bool>,
    hidden_emitters: BTreeSet<SiblingKey>,
}

/// A name, and how many of its siblings before it have the same. Unlike an index, it survives most edits.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct SiblingKey {
    name: String,
    repeat: usize,
}

impl SiblingKey {
    fn at<'a>(names: impl Iterator<Item = &'a str>, index: usize) -> Self {
        let names: Vec<_> = names.take(index + 1).collect();
        Self { name: names[index].into(), repeat: names[..index].iter().filter(|name| **name == names[index]).count() }
    }

    fn index_in<'a>(&self, names: impl Iterator<Item = &'a str>) -> Option<usize> {
        Some(names.enumerate().filter(|(_, name)| *name == self.name).nth(self.repeat)?.0)
    }
}

impl Session {
    /// How much of a node must show at a point for the pointer to be on it.
    pub const HIT_COVERAGE: f32 = 0.1;

    pub fn new(scene: Scene) -> Self {
        let mut session = Self {
            scene,
            list: DrawList::default(),
            crop: None,
            selected: None,
            must_reveal: false,
            changes: HashMap::new(),
        };
        if session.is_bare_effect() {
            session.selected = session.scene.nodes().nth(1).map(NodeRef::id);
        }
        session
    }

    /// Whether the scene is one effect and nothing else.
    pub fn is_bare_effect(&self) -> bool {
        let mut nodes = self.scene.nodes().skip(1);
        nodes.next().is_some_and(|node| node.desc().effect.is_some()) && nodes.next().is_none()
    }

    /// Takes over the selection and the changes, for the nodes that are still there.
    pub fn restore_from(&mut self, old: &Self) {
        let same = |scene: &Scene, id| Some(counterpart(old.scene.node(id)?, scene)?.id());
        self.selected = old.selected.and_then(|id| same(&self.scene, id)).or(self.selected);
        for (&old_id, changes) in &old.changes {
            let Some(id) = same(&self.scene, old_id) else { continue };
            if let (Some(scroll), Some(node)) = (changes.scroll, self.scene.node(id))
                && node.desc().scroll.is_some()
            {
                self.scene.set_scroll(id, scroll);
            }
            changes.hidden.into_iter().for_each(|hidden| self.scene.set_hidden(id, hidden));
            self.changes.insert(id, changes.clone());
            let names = self.emitter_names(id);
            let hidden =
                changes.hidden_emitters.iter().filter_map(|key| key.index_in(names.iter().map(String::as_str)));
            self.hide_emitters(id, hidden.collect());
        }
    }

    /// The nodes at a point of the output, topmost first, that show there with at least this coverage.
    pub fn nodes_at(&self, point: Vec2, coverage: f32) -> Vec<NodeId> {
        self.scene.nodes_at(&self.list, point - self.crop.map_or(Vec2::ZERO, |crop| crop.min), coverage).collect()
    }

    pub fn select(&mut self, id: Option<NodeId>) {
        self.selected = id;
        self.must_reveal = true;
    }

    /// Scrolls the nearest list around a node, by output pixels.
    pub fn scroll_by(&mut self, id: NodeId, delta: Vec2) {
        if let Some(view) = self.scene.scroll_by(id, delta) {
            self.changes.entry(view).or_default().scroll = self.scene.node(view).map(NodeRef::scroll);
        }
    }

    /// Puts a node's centre at a point of the output.
    pub fn move_to(&mut self, id: NodeId, point: Vec2) {
        let Some(pos) = self.scene.node(id).map(|node| node.desc().pos) else { return };
        // Setting the position ends the node's keyframes, so that `pos` alone places the node.
        self.scene.set_pos(id, pos);
        let Some((node, parent)) = self.scene.node(id).and_then(|node| Some((node, node.parent()?))) else { return };
        let step = parent.target_from_local().inverse().transform_vector2(point - node.bounds().center());
        self.scene.set_pos(id, pos + step);
    }

    pub fn set_hidden(&mut self, id: NodeId, hidden: bool) {
        self.scene.set_hidden(id, hidden);
        self.changes.entry(id).or_default().hidden = Some(hidden);
    }

    pub fn is_open(&self, node: NodeRef, depth: usize) -> bool {
        let chosen = self.changes.get(&node.id()).and_then(|changes| changes.open);
        chosen.unwrap_or_else(|| depth < OPEN_DEPTH && node.children().nth(OPEN_CHILDREN).is_none())
    }

    pub fn set_open(&mut self, id: NodeId, open: bool) {
        self.changes.entry(id).or_default().open = Some(open);
    }

    pub fn emitter_names(&self, id: NodeId) -> Vec<String> {
        let emitters = self.scene.players(id).take(1).flat_map(|player| &player.asset().effect().emitters);
        emitters.map(|emitter| emitter.name.clone()).collect()
    }

    pub fn hidden_emitters(&mut self, id: NodeId) -> Vec<usize> {
        self.scene.style_mut(id).map(|style| style.hidden_emitters.clone()).unwrap_or_default()
    }

    pub fn has_hidden_emitters(&self) -> bool {
        self.changes.values().any(|changes| !changes.hidden_emitters.is_empty())
    }

    pub fn hide_emitters(&mut self, id: NodeId, hidden: Vec<usize>) {
        let names = self.emitter_names(id);
        let keys = hidden
            .iter()
            .filter(|&&index| index < names.len())
            .map(|&index| SiblingKey::at(names.iter().map(String::as_str), index));
        self.changes.entry(id).or_default().hidden_emitters = keys.collect();
        if let Some(style) = self.scene.style_mut(id) {
            style.hidden_emitters = hidden;
        }
    }
}

/// The node in the same place of another version of the scene.
fn counterpart<'a>(node: NodeRef, scene: &'a Scene) -> Option<NodeRef<'a>> {
    fn names<'a>(parent: NodeRef<'a>) -> impl Iterator<Item = &'a str> {
        parent.children().map(|child| child.desc().name.as_str())
    }
    let Some(parent) = node.parent() else { return scene.node(scene.root()) };
    let key = SiblingKey::at(names(parent), parent.children().position(|child| child.id() == node.id())?);
    let parent = counterpart(parent, scene)?;
    parent.children().nth(key.index_in(names(parent))?)
}
