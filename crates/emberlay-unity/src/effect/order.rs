//! The order in which Unity draws renderers.

use super::Builder;
use crate::source::{Field, GameObject, Hierarchy, NodeId, Settings};

/// The last render queue that Unity draws before everything transparent.
const LAST_OPAQUE_QUEUE: i32 = 2500;

/// What decides the order before depth does, most important first.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub is_transparent: bool,
    /// Of its sorting groups from the outermost in, and then of the renderer itself.
    slots: Vec<Slot>,
    queue: i32,
}

/// The place of a renderer or a sorting group among its like.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    layer: i32,
    order: i32,
    /// Keeps the members of a group together.
    group: Option<NodeId>,
}

impl Builder<'_> {
    pub(super) fn rank(&self, object: &GameObject, renderer: &Field, queue: i32) -> Rank {
        let slot =
            |sorted, group| Slot { layer: layer(sorted, "", &self.assets.settings), order: order(sorted, ""), group };
        let mut slots = vec![slot(renderer, None)];
        for (id, group) in sorting_groups(self.hierarchy, object) {
            if Some(id) != self.origin {
                group.approximated("groups of equal order are drawn as listed, not by depth");
            }
            slots.insert(0, slot(group, Some(id)));
        }
        Rank { is_transparent: queue > LAST_OPAQUE_QUEUE, slots, queue }
    }
}

/// The sorting groups that a game object is in, from the innermost out.
fn sorting_groups<'a>(hierarchy: &'a Hierarchy<'a>, object: &GameObject) -> Vec<(NodeId, &'a Field<'a>)> {
    let mut groups =
        Vec::from_iter(hierarchy.ancestry(object.id).filter_map(|it| Some((it.id, it.enabled("SortingGroup")?))));
    if let Some(last) = groups.iter().position(|(_, group)| group.flag("m_SortAtRoot", false)) {
        groups.truncate(last + 1);
    }
    groups
}

/// The [`sorting_order`] of a game object's particles among all else in a scene.
pub(crate) fn outer_sorting_order(hierarchy: &Hierarchy, object: &GameObject, settings: &Settings) -> Option<i32> {
    let renderer = object.component("ParticleSystemRenderer")?;
    let outermost = sorting_groups(hierarchy, object).pop();
    Some(outermost.map_or_else(|| sorting_order(renderer, settings), |(_, group)| sorting_order(group, settings)))
}

impl Rank {
    fn order(&self) -> i32 {
        self.slots.last().map_or(0, |slot| slot.order)
    }

    /// One number for each rank that sorts as it does: its sorting order, if nothing else differs.
    pub fn orders(ranks: &[Self]) -> Vec<i32> {
        let mut distinct = ranks.to_vec();
        distinct.sort();
        distinct.dedup();
        let order_tells_all = distinct.windows(2).all(|pair| pair[0].order() < pair[1].order());
        let number = |rank: &Self| {
            if order_tells_all { rank.order() } else { distinct.partition_point(|other| other < rank) as i32 }
        };
        ranks.iter().map(number).collect()
    }
}

/// The sorting layer and order of a renderer or a canvas, as one number.
pub(crate) fn sorting_order(sorted: &Field, settings: &Settings) -> i32 {
    named_sorting_order(sorted, "", settings)
}

/// The same, of fields with a prefix: a sprite mask has a `Front` and a `Back`.
pub(super) fn named_sorting_order(sorted: &Field, prefix: &str, settings: &Settings) -> i32 {
    layer(sorted, prefix, settings) * (1 << 16) + order(sorted, prefix)
}

fn order(sorted: &Field, prefix: &str) -> i32 {
    sorted.integer(&format!("m_{prefix}SortingOrder"), 0).clamp(i16::MIN.into(), i16::MAX.into()) as i32
}

/// How many layers in front of the default one. The project's list is newer than the number that a renderer saved.
fn layer(sorted: &Field, prefix: &str, settings: &Settings) -> i32 {
    let id = sorted.integer(&format!("m_{prefix}SortingLayerID"), 0) as u32;
    let listed = |id: u32| settings.sorting_layers.iter().position(|&listed| listed == id).map(|index| index as i64);
    let from_project = listed(id).zip(listed(0)).map(|(own, default)| own - default);
    from_project.unwrap_or_else(|| sorted.integer(&format!("m_{prefix}SortingLayer"), 0)).clamp(-1000, 1000) as i32
}
