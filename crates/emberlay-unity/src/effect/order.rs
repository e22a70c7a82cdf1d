//! The order in which Unity draws renderers.

use crate::source::{Field, Settings};

/// The last render queue that Unity draws before everything transparent.
const LAST_OPAQUE_QUEUE: i32 = 2500;

/// What decides the order before depth does, most important first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    is_transparent: bool,
    layer: i32,
    order: i32,
    queue: i32,
}

impl Rank {
    pub fn new(renderer: &Field, queue: i32, settings: &Settings) -> Self {
        Self {
            is_transparent: queue > LAST_OPAQUE_QUEUE,
            layer: layer(renderer, settings),
            order: order(renderer),
            queue,
        }
    }

    /// One number for each rank that sorts as it does: its sorting order, if nothing else differs.
    pub fn orders(ranks: &[Self]) -> Vec<i32> {
        let mut distinct = ranks.to_vec();
        distinct.sort();
        distinct.dedup();
        let order_tells_all = distinct.windows(2).all(|pair| pair[0].order < pair[1].order);
        let number = |rank: &Self| {
            if order_tells_all { rank.order } else { distinct.partition_point(|other| other < rank) as i32 }
        };
        ranks.iter().map(number).collect()
    }
}

/// The sorting layer and order of a renderer or a canvas, as one number.
pub(crate) fn sorting_order(sorted: &Field, settings: &Settings) -> i32 {
    layer(sorted, settings) * (1 << 16) + order(sorted)
}

fn order(sorted: &Field) -> i32 {
    sorted.integer("m_SortingOrder", 0).clamp(i16::MIN.into(), i16::MAX.into()) as i32
}

/// How many layers in front of the default one. The project's list is newer than the number that a renderer saved.
fn layer(sorted: &Field, settings: &Settings) -> i32 {
    let id = sorted.integer("m_SortingLayerID", 0) as u32;
    let listed = |id: u32| settings.sorting_layers.iter().position(|&listed| listed == id).map(|index| index as i64);
    let from_project = listed(id).zip(listed(0)).map(|(own, default)| own - default);
    from_project.unwrap_or_else(|| sorted.integer("m_SortingLayer", 0)).clamp(-1000, 1000) as i32
}
