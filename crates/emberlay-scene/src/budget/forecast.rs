//! Refuses descriptions that would make a scene too large, before their nodes are made.

use std::collections::BTreeMap;

use emberlay_base::describe::FieldPath;

use super::too_large;
use crate::{
    NodeId,
    content::{Assets, BuildError},
    desc::{InvalidValue, MAX_DEPTH, NestedDesc, NodeDesc, Repeat, Variation},
    tree::Tree,
};

/// Checks that `tree` can take `nodes` under `parent`. `field` is what errors call them.
pub(crate) fn check_room(
    tree: &Tree,
    assets: &Assets,
    parent: NodeId,
    field: &str,
    nodes: &[NodeDesc],
) -> Result<(), BuildError> {
    check(tree, parent, Cost::of(nodes, assets), |is_past| {
        offending_field(field, nodes, &|nodes| is_past(Cost::of(nodes, assets)))
    })
}

/// Checks that `holder` can take a scene whose nodes come to `cost`.
pub(crate) fn check_nested_room(tree: &Tree, holder: NodeId, cost: Cost) -> Result<(), BuildError> {
    check(tree, holder, cost.with_root(), |_| "scene".into())
}

/// `blame` finds the field to point at, given the test that `cost` has failed.
fn check(
    tree: &Tree,
    parent: NodeId,
    cost: Cost,
    blame: impl Fn(&dyn Fn(Cost) -> bool) -> FieldPath,
) -> Result<(), BuildError> {
    let past = |is_past: &dyn Fn(Cost) -> bool| is_past(cost).then(|| blame(is_past));
    let levels = (MAX_DEPTH + 1).saturating_sub(tree.ancestry(parent).count());
    if let Some(field) = past(&|cost| cost.depth > levels) {
        let problem = format!("would give the scene more than {MAX_DEPTH} levels of nodes, which is the limit");
        return Err(BuildError::TooLarge(InvalidValue::at(field, problem)));
    }
    past(&|cost| cost.bytes > tree.budget.room()).map_or(Ok(()), |field| Err(too_large(field)))
}

pub(crate) fn copies(repeat: &Repeat) -> usize {
    repeat.count.map_or(repeat.each.len(), |count| count as usize)
}

/// The path to the innermost node that is past a limit by itself, or to the list whose nodes only are together.
fn offending_field(field: &str, nodes: &[NodeDesc], is_past: &dyn Fn(&[NodeDesc]) -> bool) -> FieldPath {
    let Some(index) = nodes.chunks(1).position(is_past) else { return field.into() };
    let lists = [("children", &nodes[index].children[..]), ("mask.drawn", nodes[index].drawn_mask())];
    let below = lists.into_iter().find(|(_, list)| is_past(list));
    let inner = below.map(|(field, list)| offending_field(field, list, is_past)).unwrap_or_default();
    // A node that is added by itself is in no list.
    if field.is_empty() { inner } else { FieldPath::from(field).join(index).join(inner) }
}

/// What descriptions come to with all their repeats and nested scenes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    bytes: usize,
    depth: usize,
}

impl Cost {
    pub fn of(nodes: &[NodeDesc], assets: &Assets) -> Self {
        nodes.iter().fold(Self::default(), |sum, node| {
            let children = Self::of(&node.children, assets).beside(Self::of_held(node, assets));
            let drawn = Self::of(node.drawn_mask(), assets);
            // A mask is painted again to show, and again for a backdrop. A node with no copies is still looked at.
            let shown = if node.mask.as_ref().is_some_and(|mask| mask.show) { 2 } else { 1 };
            let paintings = if node.backdrop.is_empty() { shown } else { 2 * shown };
            let below = drawn.bytes.saturating_mul(paintings).saturating_add(children.bytes);
            let copies = node.repeat.as_deref().map_or(1, copies);
            let bytes = node.bytes().saturating_add(below).saturating_mul(copies).max(size_of::<NodeDesc>());
            let line = node.line.as_ref().map_or(0, |line| super::sizes::path_bytes(line));
            Self {
                bytes: sum.bytes.saturating_add(bytes).saturating_add(line.saturating_mul(copies)),
                depth: sum.depth.max(drawn.depth.max(children.depth) + 1),
            }
        })
    }

    /// Of the scenes in one copy of a node: its own, and the mean of those that its `repeat` puts in.
    fn of_held(node: &NodeDesc, assets: &Assets) -> Self {
        let each = node.repeat.as_ref().map_or(&[][..], |repeat| &repeat.each);
        let varied = each.iter().map(|changes| Self::of_changes(changes, assets)).fold(Self::default(), Self::beside);
        let varied = Self { bytes: varied.bytes / each.len().max(1), ..varied };
        node.scene.as_ref().map_or(varied, |scene| varied.beside(Self::of_nested(scene, assets)))
    }

    fn of_nested(desc: &NestedDesc, assets: &Assets) -> Self {
        let own = assets.nested(desc).map(|scene| scene.cost).unwrap_or_default();
        own.beside(Self::of_changes(&desc.with, assets)).with_root()
    }

    fn of_changes(changes: &BTreeMap<String, Variation>, assets: &Assets) -> Self {
        let scenes = changes.values().flat_map(|change| &change.scene);
        scenes.map(|scene| Self::of_nested(scene, assets)).fold(Self::default(), Self::beside)
    }

    fn beside(self, other: Self) -> Self {
        Self { bytes: self.bytes.saturating_add(other.bytes), depth: self.depth.max(other.depth) }
    }

    fn with_root(self) -> Self {
        Self { bytes: self.bytes.saturating_add(NodeDesc::default().bytes()), depth: self.depth + 1 }
    }
}
