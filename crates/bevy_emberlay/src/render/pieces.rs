//! What a camera draws, in order: Bevy's items and our segments, with the pixels that each may touch.

use bevy::{
    ecs::system::SystemParam,
    math::Affine2,
    prelude::*,
    render::render_phase::PhaseItem,
    ui::ResolvedBorderRadius,
    ui_render::{
        ExtractedUiItem, ExtractedUiNode, ExtractedUiNodes, NodeType, TransparentUi, box_shadow::ExtractedBoxShadows,
        stack_z_offsets,
    },
};
use emberlay::{DrawList, Rect, Segment};

use crate::{
    mask::Cover,
    paint::Picture,
    tree::{Tree, TreeNode, to_rect},
};

/// Over a node's material, and under its text.
const OUR_OFFSET: f32 = stack_z_offsets::MATERIAL.midpoint(stack_z_offsets::TEXT_SELECTION);
/// An item whose size is this near to its node's differs only by rounding.
const SIZE_ROUNDING_PX: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub source: Source,
    /// Whole pixels in the viewport.
    pub bounds: Rect,
    /// Our segments have theirs applied already, so for them only its group counts.
    pub cover: Cover,
    sort_key: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    /// By its index in the sorted phase.
    Bevy(usize),
    /// With its rank among the segments that draw anything.
    Ours(Segment, usize),
}

#[derive(SystemParam)]
pub(super) struct Extracted<'w> {
    pub tree: Res<'w, Tree>,
    nodes: Res<'w, ExtractedUiNodes>,
    shadows: Res<'w, ExtractedBoxShadows>,
}

impl Extracted<'_> {
    /// Leaves out what lies wholly outside its clip or the viewport.
    pub fn pieces<'a>(
        &self,
        items: impl Iterator<Item = &'a TransparentUi>,
        picture: Option<&Picture>,
        viewport: Rect,
    ) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for (index, item) in items.enumerate() {
            let sort_key = item.sort_key.0;
            let node = self.tree.node(sort_key.round() as u32);
            let (bounds, is_rounded) = self.measure(item, node);
            let bounds = bounds.intersect(viewport);
            if !bounds.is_empty() {
                let cover = if is_rounded { node.cover_if_rounded } else { node.cover };
                pieces.push(Piece { source: Source::Bevy(index), bounds: bounds.round_out(), cover, sort_key });
            }
        }
        if let Some(Picture { list, segments }) = picture {
            for (rank, (segment, bounds)) in drawn_segments(list).enumerate() {
                let (_, stack_index) = segments[segments.partition_point(|&(known, _)| known < segment)];
                let (cover, sort_key) = (self.tree.node(stack_index).cover, stack_index as f32 + OUR_OFFSET);
                pieces.push(Piece { source: Source::Ours(segment, rank), bounds, cover, sort_key });
            }
        }
        pieces.sort_by(|a, b| a.sort_key.total_cmp(&b.sort_key));
        pieces
    }

    /// The item's bounds, and whether it keeps within its node's rounded corners by itself.
    fn measure(&self, item: &TransparentUi, node: &TreeNode) -> (Rect, bool) {
        if let Some(own) = self.nodes.uinodes.get(item.index).filter(|own| own.render_entity == item.entity()) {
            return self.measure_node(own, node);
        }
        if let Some(shadow) = self.shadows.box_shadows.get(item.index).filter(|own| own.render_entity == item.entity())
        {
            return (quad(shadow.transform, shadow.bounds, shadow.clip.map(to_rect)), false);
        }
        if !node.displayed {
            return (Rect::EVERYTHING, false);
        }
        // Gradients, nine-slices and materials fill the node's box at most.
        let offsets = [stack_z_offsets::GRADIENT, stack_z_offsets::BORDER_GRADIENT];
        let is_gradient = offsets.iter().any(|offset| item.sort_key.0.round() + offset == item.sort_key.0);
        (quad(node.transform, node.size, node.overflow_clip), is_gradient)
    }

    fn measure_node(&self, own: &ExtractedUiNode, node: &TreeNode) -> (Rect, bool) {
        let clip = own.clip.map(to_rect);
        match &own.item {
            ExtractedUiItem::Node { rect, border_radius, node_type, .. } => {
                let fills_node =
                    own.transform == node.transform && rect.size().abs_diff_eq(node.size, SIZE_ROUNDING_PX);
                let is_rounded = *border_radius != ResolvedBorderRadius::ZERO && *node_type != NodeType::Inverted;
                (quad(own.transform, rect.size(), clip), fills_node && is_rounded)
            }
            ExtractedUiItem::Glyphs { range } => {
                let glyphs = self.nodes.glyphs[range.clone()].iter();
                let quads = glyphs.map(|glyph| {
                    quad(own.transform * Affine2::from_translation(glyph.translation), glyph.rect.size(), clip)
                });
                (quads.fold(Rect::NOTHING, Rect::union), false)
            }
        }
    }
}

/// The bounds of a centred box as Bevy draws it. It clips by moving each corner, also where that is wrong.
fn quad(transform: Affine2, size: Vec2, clip: Option<Rect>) -> Rect {
    let corner = |x: f32, y: f32| transform.transform_point2(size * vec2(x, y));
    let Rect { min, max } = clip.unwrap_or(Rect::EVERYTHING);
    let (top_left, bottom_right) = (corner(-0.5, -0.5).max(min), corner(0.5, 0.5).min(max));
    let is_upright = transform.x_axis.y == 0.0 && transform.x_axis.x > 0.0 && transform.y_axis.y > 0.0;
    if is_upright && Rect::new(top_left, bottom_right).is_empty() {
        return Rect::NOTHING;
    }
    let (top_right, bottom_left) = (corner(0.5, -0.5), corner(-0.5, 0.5));
    Rect::from_points([
        top_left,
        vec2(top_right.x.min(max.x), top_right.y.max(min.y)),
        bottom_right,
        vec2(bottom_left.x.max(min.x), bottom_left.y.min(max.y)),
    ])
}

/// The segments of the output that draw anything, with their bounds.
fn drawn_segments(list: &DrawList) -> impl Iterator<Item = (Segment, Rect)> {
    let batches = list.layers().last().map_or(&[][..], |output| list.batches_of(output));
    batches.chunk_by(|a, b| a.segment == b.segment).map(|batches| {
        let draws = batches.iter().flat_map(|batch| list.draws_in(batch));
        (batches[0].segment, draws.fold(Rect::NOTHING, |bounds, draw| bounds.union(draw.bounds)))
    })
}
