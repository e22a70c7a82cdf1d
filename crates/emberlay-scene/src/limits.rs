//! Refuses descriptions that would make a scene too large, before their nodes are made.

use crate::{
    NodeId,
    content::Fault,
    desc::{InvalidValue, MAX_DEPTH, MAX_ELEMENTS, MAX_NODES, NodeDesc, Repeat, check::field_within},
    tree::Tree,
};

const ELEMENTS: &str = "letters, points, vertices, shapes and keys";

/// Checks that `tree` can take `nodes` under `parent`. `field` is what errors call them.
pub(crate) fn check_room(tree: &Tree, parent: NodeId, field: &str, nodes: &[NodeDesc]) -> Result<(), Fault> {
    let cost = Cost::of(nodes);
    let check = |measure: fn(&Cost) -> usize, used: usize, limit: usize, what| {
        let room = limit.saturating_sub(used);
        if measure(&cost) <= room {
            return Ok(());
        }
        let is_past = |nodes: &[NodeDesc]| measure(&Cost::of(nodes)) > room;
        Err(too_large(&culprit(field, nodes, &is_past), limit, what))
    };
    check(|cost| cost.depth, tree.ancestry(parent).count() - 1, MAX_DEPTH, "levels of nodes")?;
    check(|cost| cost.nodes, tree.nodes.len() - 1, MAX_NODES, "nodes")?;
    check(|cost| cost.elements, tree.elements, MAX_ELEMENTS, ELEMENTS)
}

pub(crate) fn check_elements(count: usize) -> Result<(), Fault> {
    if count <= MAX_ELEMENTS { Ok(()) } else { Err(too_large("", MAX_ELEMENTS, ELEMENTS)) }
}

pub(crate) fn copies(repeat: &Repeat) -> usize {
    repeat.count.map_or(repeat.each.len(), |count| count as usize)
}

fn too_large(field: &str, limit: usize, what: &str) -> Fault {
    let problem = format!("would give the scene more than {limit} {what}, which is the limit");
    Fault::TooLarge(InvalidValue::new(field, problem))
}

/// The way to the innermost node that is past a limit by itself, or to the list whose nodes only are together.
fn culprit(field: &str, nodes: &[NodeDesc], is_past: &dyn Fn(&[NodeDesc]) -> bool) -> String {
    let Some(index) = nodes.chunks(1).position(is_past) else { return field.into() };
    let lists = [("children", &nodes[index].children[..]), ("mask.drawn", nodes[index].drawn_mask())];
    let below = lists.into_iter().find(|(_, list)| is_past(list));
    let inner = below.map(|(field, list)| culprit(field, list, is_past)).unwrap_or_default();
    // A node that is added by itself is in no list.
    if field.is_empty() { inner } else { field_within(&inner, &format!("{field}[{index}]")) }
}

/// What descriptions come to with all their repeats.
#[derive(Default)]
struct Cost {
    nodes: usize,
    elements: usize,
    depth: usize,
}

impl Cost {
    fn of(nodes: &[NodeDesc]) -> Self {
        nodes.iter().fold(Self::default(), |sum, node| {
            let (children, drawn) = (Self::of(&node.children), Self::of(node.drawn_mask()));
            // A mask that shows is painted twice, and a node with no copies is still looked at.
            let paintings = if node.mask.as_ref().is_some_and(|mask| mask.show) { 2 } else { 1 };
            let below = Self {
                nodes: drawn.nodes.saturating_mul(paintings).saturating_add(children.nodes),
                elements: drawn.elements.saturating_add(children.elements),
                depth: drawn.depth.max(children.depth),
            };
            let copies = node.repeat.as_deref().map_or(1, copies);
            let repeated = |own: usize, below: usize| own.saturating_add(below).saturating_mul(copies);
            Self {
                nodes: sum.nodes.saturating_add(repeated(1, below.nodes).max(1)),
                elements: sum.elements.saturating_add(repeated(node.elements(), below.elements)),
                depth: sum.depth.max(below.depth + 1),
            }
        })
    }
}
