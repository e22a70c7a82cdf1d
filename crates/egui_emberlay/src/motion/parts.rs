//! The parts of a `Ui` that one motion drives. egui keeps no tree, so they are found as each pass adds them.

use std::sync::Arc;

use egui::{Ui, UiStackInfo};
use emberlay::{
    Look,
    describe::{Describe, FieldPath, InvalidValue},
    effect::NodeKey,
    motion::{Action, Cast, NodeTree, WidgetPose},
};

use crate::entries::Drawing;

const TAG: &str = "emberlay part";

/// The whole of what is wrapped.
pub(super) const WHOLE: NodeKey = NodeKey(0);

/// Names a part until the end of the pass. It is a tag on egui's stack of `Ui`s.
#[derive(Clone, Copy)]
pub(super) struct PartId {
    pub motion: Drawing,
    pub key: NodeKey,
}

impl PartId {
    /// The innermost part that a `Ui` is in.
    pub fn around(ui: &Ui) -> Option<Self> {
        ui.stack().iter().find_map(|outer| outer.tags().get_downcast(TAG).copied())
    }

    pub fn stack_info(self) -> UiStackInfo {
        UiStackInfo::default().with_tag_value(TAG, self)
    }
}

/// A cue that a timeline has passed since the last pass.
#[derive(Clone)]
pub(crate) struct PartCue {
    pub action: Arc<Action>,
    /// How many seconds after that pass.
    pub after: f32,
}

pub(super) struct Part {
    name: String,
    depth: usize,
    /// What the pose starts from.
    look: Look,
    /// `None` until the player has been bound to the part.
    pub pose: Option<WidgetPose>,
    /// For the views in the part, in this pass.
    pub cues: Vec<PartCue>,
}

impl Part {
    fn new(name: &str, depth: usize) -> Self {
        Self { name: name.into(), depth, look: Look::new(), pose: None, cues: Vec::new() }
    }
}

/// In tree order, with the whole first. A part's key is its index.
pub(super) struct Parts {
    list: Vec<Part>,
    /// How many this pass has added so far. Those after them are left from the last pass.
    added: usize,
    /// Whether the parts differ from those that the player is bound to.
    has_changed: bool,
}

impl Parts {
    pub fn new() -> Self {
        Self { list: vec![Part::new("", 0)], added: 1, has_changed: true }
    }

    pub fn begin_pass(&mut self, look: &Look) {
        self.added = 1;
        self.set_look(WHOLE, look);
    }

    /// `None` for the key of a `Ui` that the app has kept from an earlier pass, if that names nothing now.
    pub fn get(&self, key: NodeKey) -> Option<&Part> {
        self.list.get(key.0 as usize)
    }

    /// Finds the next part again, or else adds it.
    pub fn add(&mut self, parent: NodeKey, name: &str, look: &Look) -> Option<NodeKey> {
        let index = self.added;
        let depth = self.get(parent)?.depth + 1;
        let passed = self.list[index..].iter().position(|part| part.name == name && part.depth == depth);
        match passed {
            Some(count) => drop(self.list.drain(index..index + count)),
            None => self.list.insert(index, Part::new(name, depth)),
        }
        self.has_changed |= passed != Some(0);
        self.added += 1;
        let key = NodeKey(index as u64);
        self.set_look(key, look);
        Some(key)
    }

    fn set_look(&mut self, key: NodeKey, look: &Look) {
        if self[key].look != *look {
            self[key].look = look.clone();
            self.has_changed = true;
        }
    }

    /// Drops the parts that this pass has not added, and the cues. Returns whether the player must be bound again.
    pub fn end_pass(&mut self) -> bool {
        let has_fewer = self.list.len() > self.added;
        self.list.truncate(self.added);
        self.list.iter_mut().for_each(|part| part.cues.clear());
        std::mem::take(&mut self.has_changed) || has_fewer
    }

    pub fn has_unbound(&self) -> bool {
        self.list.iter().any(|part| part.pose.is_none())
    }

    pub fn has_cues(&self) -> bool {
        self.list.iter().any(|part| !part.cues.is_empty())
    }

    /// Puts each part at rest, for a player to be bound to.
    pub fn rest(&mut self) {
        for Part { look, pose, .. } in &mut self.list {
            let at_rest = WidgetPose::new().filters(look.filters.clone()).backdrop(look.backdrop.clone());
            *pose = Some(at_rest.tilt(look.tilt).perspective(look.perspective));
        }
    }
}

impl std::ops::Index<NodeKey> for Parts {
    type Output = Part;

    fn index(&self, key: NodeKey) -> &Part {
        &self.list[key.0 as usize]
    }
}

impl std::ops::IndexMut<NodeKey> for Parts {
    fn index_mut(&mut self, key: NodeKey) -> &mut Part {
        &mut self.list[key.0 as usize]
    }
}

impl NodeTree for Parts {
    fn children(&self, node: NodeKey) -> Vec<NodeKey> {
        let depth = self[node].depth;
        let later = (node.0 + 1..self.list.len() as u64).map(NodeKey);
        later.take_while(|&key| self[key].depth > depth).filter(|&key| self[key].depth == depth + 1).collect()
    }

    fn name(&self, node: NodeKey) -> &str {
        &self[node].name
    }
}

impl Cast for Parts {
    fn description(&mut self, node: NodeKey, _: &mut FieldPath) -> Result<&dyn Describe, InvalidValue> {
        Ok(self[node].pose.get_or_insert_default())
    }
}
