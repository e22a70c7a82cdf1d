//! Refuses descriptions that would make a scene too large, before their nodes are made.

use emberlay_base::describe::FieldPath;

use super::too_large;
use crate::{
    NodeId,
    content::BuildError,
    desc::{InvalidValue, MAX_DEPTH, NodeDesc, Repeat},
    tree::Tree,
};

/// Checks that `tree` can take `nodes` under `parent`. `field` is what errors call them.
pub(crate) fn check_room(tree: &Tree, parent: NodeId, field: &str, nodes: &[NodeDesc]) -> Result<(), BuildError> {
    let cost = Cost::of(nodes);
    let past = |measure: fn(&Cost) -> usize, room: usize| {
        (measure(&cost) > room).then(|| offending_field(field, nodes, &|nodes| measure(&Cost::of(nodes)) > room))
    };
    if let Some(field) = past(|cost| cost.depth, (MAX_DEPTH + 1).saturating_sub(tree.ancestry(parent).count())) {
        let problem = format!("would give the scene more than {MAX_DEPTH} levels of nodes, which is the limit");
        return Err(BuildError::TooLarge(InvalidValue::at(field, problem)));
    }
    past(|cost| cost.bytes, tree.budget.room()).map_or(Ok(()), |field| Err(too_large(field)))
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

/// What descriptions come to with all their repeats.
#[derive(Default)]
struct Cost {
    bytes: usize,
    depth: usize,
}

impl Cost {
    fn of(nodes: &[NodeDesc]) -> Self {
        nodes.iter().fold(Self::default(), |sum, node| {
            let children = Self::of(&node.children);
            let drawn = Self::of(node.drawn_mask());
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
}
