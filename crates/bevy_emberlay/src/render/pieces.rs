//! What a camera draws, in order: Bevy's items and our segments, with the pixels that each may touch.

use bevy::{
    ecs::entity::Entity,
    ui_render::{TransparentUi, stack_z_offsets},
};
use emberlay::{DrawList, Rect, Segment};

use super::items::{ExtractedItems, Item, box_bounds};
use crate::{
    mask::{Cover, Shown},
    paint::Picture,
    tree::Tree,
};

/// Over a node's material, and under its text.
const OUR_OFFSET: f32 = stack_z_offsets::MATERIAL.midpoint(stack_z_offsets::TEXT_SELECTION);
/// Under all else of a node.
const SHOWN_OFFSET: f32 = 2.0 * stack_z_offsets::BOX_SHADOW;

#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub content: Content<'a>,
    /// Whole pixels in the viewport.
    pub bounds: Rect,
    pub cover: Cover,
    sort_key: f32,
}

#[derive(Clone, Copy)]
pub(super) enum Content<'a> {
    /// An entry of Bevy's sorted phase, by its index, that the painter can draw too.
    Item(usize, Item<'a>),
    /// One that only its own pipeline can draw.
    Foreign(usize),
    /// A node's line, model and effect.
    Segment(Segment),
    Shown(&'a Shown),
}

pub(super) struct Pieces<'a> {
    /// Without what lies wholly outside its clip or the viewport.
    pub in_view: Vec<Piece<'a>>,
    /// The indices of all foreign entries, in view or not.
    pub foreign: Vec<usize>,
}

impl<'a> Pieces<'a> {
    pub fn find<'e>(
        entries: impl Iterator<Item = &'e TransparentUi>,
        items: &'a ExtractedItems,
        tree: &'a Tree,
        camera: Entity,
        picture: &Picture,
        viewport: Rect,
    ) -> Self {
        let mut pieces = Self { in_view: Vec::new(), foreign: Vec::new() };
        let mut add = |content, bounds: Rect, cover, sort_key| {
            if bounds.overlaps(viewport) && !bounds.is_empty() {
                pieces.in_view.push(Piece { content, bounds: bounds.intersect(viewport).round_out(), cover, sort_key });
            }
        };
        let mut item = None;
        for (index, entry) in entries.enumerate() {
            let sort_key = entry.sort_key.0;
            let node = tree.node(sort_key.round() as u32);
            item = items.find(entry, item);
            if let Some(item) = item {
                let bounds = item.bounds();
                let cover =
                    if !bounds.is_empty() && item.is_rounded_as(node) { node.cover_if_rounded } else { node.cover };
                add(Content::Item(index, item), bounds, cover, sort_key);
            } else {
                pieces.foreign.push(index);
                let bounds = if node.displayed { box_bounds(node) } else { Rect::EVERYTHING };
                add(Content::Foreign(index), bounds, node.cover, sort_key);
            }
        }
        let Picture { list, segments } = picture;
        for (segment, bounds) in drawn_segments(list) {
            let (_, stack_index) = segments[segments.partition_point(|&(known, _)| known < segment)];
            add(Content::Segment(segment), bounds, tree.node(stack_index).cover, stack_index as f32 + OUR_OFFSET);
        }
        for shown in tree.shown.iter().filter(|shown| shown.camera == camera) {
            add(Content::Shown(shown), shown.bounds, shown.cover, shown.stack_index as f32 + SHOWN_OFFSET);
        }
        pieces.in_view.sort_by(|a, b| a.sort_key.total_cmp(&b.sort_key));
        pieces
    }
}

/// The segments of the output that draw anything, with their bounds.
fn drawn_segments(list: &DrawList) -> impl Iterator<Item = (Segment, Rect)> {
    let batches = list.layers().last().map_or(&[][..], |output| list.batches_of(output));
    batches.chunk_by(|a, b| a.segment == b.segment).map(|batches| {
        let draws = batches.iter().flat_map(|batch| list.draws_in(batch));
        (batches[0].segment, draws.fold(Rect::NOTHING, |bounds, draw| bounds.union(draw.bounds)))
    })
}
