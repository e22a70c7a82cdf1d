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
    tree::{Backdrop, Tree},
};

/// Over a node's material, and under its text.
const OUR_OFFSET: f32 = stack_z_offsets::MATERIAL.midpoint(stack_z_offsets::TEXT_SELECTION);
/// Under all that Bevy draws of a node.
const SHOWN_OFFSET: f32 = 2.0 * stack_z_offsets::BOX_SHADOW;
const BACKDROP_OFFSET: f32 = 3.0 * stack_z_offsets::BOX_SHADOW;

#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub content: Content<'a>,
    /// Whole flat pixels.
    pub bounds: Rect,
    pub cover: Cover,
    /// A backdrop sees only our own list, so Bevy cannot draw such a piece.
    pub is_behind_backdrop: bool,
    sort_key: f32,
}

#[derive(Clone, Copy)]
pub(super) enum Content<'a> {
    /// An entry of Bevy's sorted phase, by its index, that the painter can draw too.
    Item(usize, Item<'a>),
    /// One that only its own pipeline can draw.
    Foreign(usize),
    /// A node's scene, line, model and effect, with the whole pixels that the scene's backdrops read.
    Segment(Segment, Option<Rect>),
    Shown(&'a Shown),
    /// With the whole pixels that it reads.
    Backdrop(Rect),
}

impl Content<'_> {
    /// The pixels behind it that it filters.
    pub fn backdrop_source(self) -> Option<Rect> {
        match self {
            Self::Segment(_, source) => source,
            Self::Backdrop(source) => Some(source),
            Self::Item(..) | Self::Foreign(_) | Self::Shown(_) => None,
        }
    }
}

pub(super) struct Pieces<'a> {
    /// Without what lies wholly outside its clip, or outside the viewport or its look's room.
    pub in_view: Vec<Piece<'a>>,
    /// The indices of all foreign entries, in view or not.
    pub foreign: Vec<usize>,
    /// Whether a backdrop sees the camera's 2D or 3D view.
    pub reads_view: bool,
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
        let mut pieces = Self { in_view: Vec::new(), foreign: Vec::new(), reads_view: false };
        let mut add = |content, bounds: Rect, cover, sort_key| {
            let bounds = bounds.intersect(tree.room(tree.covers.look_of(cover), viewport));
            if !bounds.is_empty() {
                let bounds = bounds.round_out();
                pieces.in_view.push(Piece { content, bounds, cover, is_behind_backdrop: false, sort_key });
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
                // Bevy draws nothing beyond the viewport, even to a layer.
                add(Content::Foreign(index), bounds.intersect(viewport), node.cover, sort_key);
            }
        }
        let Picture { list, segments } = picture;
        for (segment, bounds) in drawn_segments(list) {
            let (_, stack_index) = segments[segments.partition_point(|&(known, _)| known < segment)];
            let node = tree.node(stack_index);
            let bounds = node.look.map_or(bounds, |look| bounds.transform(tree.covers.looks[look].flat_from_own));
            // In a look, a backdrop sees that look's picture, whose bounds it must not widen.
            let backdrops = list.deferred_backdrops().filter(|&(own, _)| own == segment && node.look.is_none());
            let source = backdrops.map(|(_, source)| source.intersect(viewport)).reduce(Rect::union);
            add(Content::Segment(segment, source), bounds, node.cover, stack_index as f32 + OUR_OFFSET);
        }
        for shown in tree.shown.iter().filter(|shown| shown.camera == camera) {
            add(Content::Shown(shown), shown.bounds, shown.cover, shown.stack_index as f32 + SHOWN_OFFSET);
        }
        for &Backdrop { cover, stack_index, .. } in tree.backdrops.iter().filter(|backdrop| backdrop.camera == camera) {
            if let Some(look) = tree.covers.own_look(cover).filter(|_| !tree.covers.is_faded_out(cover)) {
                let bounds = look.bounds(Rect::NOTHING).intersect(look.clip.unwrap_or(Rect::EVERYTHING));
                let source = look.backdrop_source().intersect(viewport).round_out();
                add(Content::Backdrop(source), bounds, cover, stack_index as f32 + BACKDROP_OFFSET);
            }
        }
        pieces.in_view.sort_by(|a, b| a.sort_key.total_cmp(&b.sort_key));
        if !tree.backdrops.is_empty() || list.deferred_backdrops().next().is_some() {
            pieces.find_what_backdrops_see();
        }
        pieces
    }

    /// A backdrop in a group sees only that group, which is painted anyway.
    fn find_what_backdrops_see(&mut self) {
        let mut sources = Vec::<Rect>::new();
        for piece in self.in_view.iter_mut().rev().filter(|piece| piece.cover.group.is_none()) {
            piece.is_behind_backdrop = sources.iter().any(|source| source.overlaps(piece.bounds));
            if let Some(source) = piece.content.backdrop_source() {
                sources.push(source);
                self.reads_view = true;
            }
        }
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
