//! The order in which Unity draws renderers.

use super::EffectBuilder;
use crate::{
    assets::queue,
    source::{Field, GameObject, Hierarchy, NodeId, Settings},
};

/// A sorting order has 16 bits.
const ORDERS_PER_LAYER: i32 = 1 << 16;
/// Far more layers than any project has, and few enough for a layer and an order to fit one `i32`.
const MAX_LAYER: i64 = 1000;

/// What decides the order before depth does, most important first.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SortKey {
    pub is_transparent: bool,
    /// Of its sorting groups from the outermost in, and then of the renderer itself.
    levels: Vec<SortLevel>,
    queue: i32,
}

/// The place of a renderer or a sorting group among its like.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SortLevel {
    layer: i32,
    order: i32,
    /// Keeps the members of a group together.
    group: Option<NodeId>,
}

impl EffectBuilder<'_> {
    pub(super) fn sort_key(&self, object: &GameObject, renderer: &Field, queue: i32) -> SortKey {
        let level = |sorted, group| SortLevel {
            layer: layer(sorted, "", &self.assets.settings),
            order: order(sorted, ""),
            group,
        };
        let mut levels = vec![level(renderer, None)];
        for (id, group) in sorting_groups(self.hierarchy, object) {
            if Some(id) != self.origin {
                group.approximated("groups of equal order are drawn as listed, not by depth");
            }
            levels.insert(0, level(group, Some(id)));
        }
        SortKey { is_transparent: queue > queue::LAST_OPAQUE, levels, queue }
    }

    /// For each member that draws, a number that sorts as its last part does.
    #[cfg(feature = "screens")]
    pub fn ranks(&self) -> std::collections::BTreeMap<NodeId, i32> {
        let last_key = |&member: &&GameObject| {
            let streams = ["ParticleSystemRenderer", "TrailRenderer"].into_iter().filter_map(|it| member.component(it));
            let streams = streams.map(|renderer| self.sort_key(member, renderer, queue::TRANSPARENT));
            Some((member.id, self.props(member).into_iter().map(|(_, key)| key).chain(streams).max()?))
        };
        let (ids, keys): (Vec<_>, Vec<_>) = self.members.iter().filter_map(last_key).unzip();
        ids.into_iter().zip(SortKey::orders(&keys)).collect()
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

/// The [`sorting_order`] of a game object's renderer among all else in a scene.
#[cfg(feature = "screens")]
pub(crate) fn outer_sorting_order(hierarchy: &Hierarchy, object: &GameObject, settings: &Settings) -> Option<i32> {
    let renderer = super::RENDERERS.into_iter().find_map(|kind| object.component(kind))?;
    let outermost = sorting_groups(hierarchy, object).pop();
    Some(outermost.map_or_else(|| sorting_order(renderer, settings), |(_, group)| sorting_order(group, settings)))
}

impl SortKey {
    fn order(&self) -> i32 {
        self.levels.last().map_or(0, |level| level.order)
    }

    /// One number for each key that sorts as it does: its sorting order, if nothing else differs.
    pub fn orders(sort_keys: &[Self]) -> Vec<i32> {
        let mut distinct = sort_keys.to_vec();
        distinct.sort();
        distinct.dedup();
        let order_tells_all = distinct.windows(2).all(|pair| pair[0].order() < pair[1].order());
        let number = |sort_key: &Self| {
            if order_tells_all { sort_key.order() } else { distinct.partition_point(|other| other < sort_key) as i32 }
        };
        sort_keys.iter().map(number).collect()
    }
}

/// The sorting layer and order of a renderer or a canvas, as one number.
#[cfg(feature = "screens")]
pub(crate) fn sorting_order(sorted: &Field, settings: &Settings) -> i32 {
    named_sorting_order(sorted, "", settings)
}

/// The same, of fields with a prefix: a sprite mask has a `Front` and a `Back`.
pub(super) fn named_sorting_order(sorted: &Field, prefix: &str, settings: &Settings) -> i32 {
    layer(sorted, prefix, settings) * ORDERS_PER_LAYER + order(sorted, prefix)
}

fn order(sorted: &Field, prefix: &str) -> i32 {
    sorted.integer(&format!("m_{prefix}SortingOrder"), 0).clamp(i16::MIN.into(), i16::MAX.into()) as i32
}

/// How many layers in front of the default one. The project's list is newer than the number that a renderer saved.
fn layer(sorted: &Field, prefix: &str, settings: &Settings) -> i32 {
    let id = sorted.integer(&format!("m_{prefix}SortingLayerID"), 0) as u32;
    let listed = |id: u32| settings.sorting_layers.iter().position(|&listed| listed == id).map(|index| index as i64);
    let from_project = listed(id).zip(listed(0)).map(|(own, default)| own - default);
    from_project.unwrap_or_else(|| sorted.integer(&format!("m_{prefix}SortingLayer"), 0)).clamp(-MAX_LAYER, MAX_LAYER)
        as i32
}
