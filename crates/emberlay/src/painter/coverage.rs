//! What the clips and masks so far leave of a draw.
//!
//! Hard axis-aligned clips fold into one rectangle. Each other clip or mask is a node in a tree, and a state names the
//! innermost one. A draw's chain is the way from there to the root, without the nodes that leave the draw whole.
//!
//! Every pixel reads its whole chain, so a long one with much under it is baked: drawn once into a mask layer.

use std::ops::Range;

use glam::{Affine2, Mat3, Vec2};
use smallvec::SmallVec;

use super::{EDGE_ROUNDING, Painter, layers::LayerRole, order::PendingItem};
use crate::{
    Clip, HitId, Rect,
    list::{
        Blending, Combine, DrawCommand, Finish, Hit, HitArea, HitCoverage, HitSpace, LayerKind, Link, LinkShape,
        slice_of,
    },
};

/// From this many links on, a chain may be baked.
const LONG_CHAIN: usize = 8;
/// A node is baked once the draws under it have covered its area this many times,
const BAKING_GAIN: f32 = 4.0;
/// and their pixels times their links come to this, which is worth a pass.
const BAKING_WORK: f32 = 16e6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Coverage {
    pub clip: Rect,
    /// Whole pixels outside which the coverage is 0.
    pub visible: Rect,
    node: Option<u32>,
}

impl Coverage {
    pub fn within(bounds: Rect) -> Self {
        Self { clip: bounds, visible: bounds, node: None }
    }
}

#[derive(Debug)]
pub(super) struct ChainNode {
    parent: Option<u32>,
    links: Range<u32>,
    /// Outside this, in target space, the mask is 0 before any inversion.
    reach: Rect,
    /// Whole pixels outside which nothing is drawn under it.
    visible: Rect,
    /// The pixels of the draws with long chains that it has cut.
    shaded: f32,
}

impl ChainNode {
    fn leaves_whole(&self, pixels: Rect, links: &[Link]) -> bool {
        let links = slice_of(links, &self.links);
        match links {
            [.., last] if last.finish == Finish::Invert => !self.reach.overlaps(pixels),
            // These shapes are convex, so the corners speak for all between them.
            [link @ Link { shape: LinkShape::Box { .. } | LinkShape::Ellipse { softness: 0.0 }, .. }] => {
                let centers = pixels.expand(Vec2::splat(-0.5)).corners();
                link.combine == Combine::Add && centers.iter().all(|&center| link.value(center, |_, _| 0.0) >= 1.0)
            }
            _ => false,
        }
    }
}

impl Painter<'_> {
    /// Lifts the clips and masks so far from what follows. Opacity stays, and so does all that covers an isolated
    /// group or an [enclosed](Self::enclosed) part.
    pub fn unmask(&mut self) {
        if let Some(enclosure) = self.enclosure.filter(|it| it.layers == self.list.scratch.open_layers.len()) {
            self.state.coverage = enclosure.coverage;
            return;
        }
        let layer = self.list.scratch.open_layers.last();
        let target = Rect::from_size(self.viewport.size.as_vec2());
        self.state.coverage = Coverage::within(layer.map_or(target, |layer| layer.room));
    }

    /// Whether the clips, masks and opacity so far surely change nothing that is drawn on these pixels of the target.
    pub fn leaves_whole(&self, pixels: Rect) -> bool {
        let nodes = &self.list.scratch.chain_nodes;
        let Coverage { clip, visible, node } = self.state.coverage;
        let mut path = std::iter::successors(node, |&index| nodes[index as usize].parent);
        self.state.opacity >= 1.0
            && clip.intersect(visible).contains_rect(pixels)
            && path.all(|index| nodes[index as usize].leaves_whole(pixels, &self.list.links))
    }

    /// Makes a box something that [`DrawList::hits_at`](crate::DrawList::hits_at) finds, in its place in the order and
    /// under the present clips and masks.
    pub fn hit_region(&mut self, id: HitId, shape: impl Into<Clip>) {
        if self.embedding.is_none() {
            self.with_clip(shape.into(), |painter| painter.push_hit(id, painter.visible_rect(), HitArea::Covered));
        }
    }

    /// Makes the draws that follow something that [`DrawList::hits_at`](crate::DrawList::hits_at) finds, by their
    /// alpha.
    pub fn hit_drawn(&mut self, id: HitId) {
        if self.embedding.is_none() {
            self.state.hit = Some(id);
        }
    }

    /// Like [`Painter::scoped`] around a clip, for code that opens no layer.
    pub(super) fn with_clip(&mut self, clip: Clip, paint: impl FnOnce(&mut Self)) {
        let coverage = self.state.coverage;
        self.clip(clip);
        paint(self);
        self.state.coverage = coverage;
    }

    pub(super) fn fold_clip(&mut self, rect: Rect) {
        let coverage = &mut self.state.coverage;
        coverage.clip = coverage.clip.intersect(rect);
        coverage.visible =
            if coverage.clip.is_empty() { Rect::NOTHING } else { coverage.visible.intersect(rect.round_out()) };
    }

    /// Makes the links from `first` on one mask over what follows.
    pub(super) fn finish_mask(&mut self, first: usize, reach: Rect, inverted: bool) {
        let end = self.list.links.len();
        if !inverted {
            self.state.coverage.visible = self.state.coverage.visible.intersect(reach.round_out());
        }
        if let Some(last) = self.list.links[first..].last_mut() {
            last.finish = if inverted { Finish::Invert } else { Finish::Keep };
            let nodes = &mut self.list.scratch.chain_nodes;
            let Coverage { node: parent, visible, .. } = self.state.coverage;
            nodes.push(ChainNode { parent, links: first as u32..end as u32, reach, visible, shaded: 0.0 });
            self.state.coverage.node = Some(nodes.len() as u32 - 1);
        }
    }

    /// A plain draw of nothing yet, under the present state; or none, if nothing in `bounds` could show.
    #[inline(always)]
    pub(super) fn begin_draw(&mut self, bounds: Rect, transform: Affine2) -> Option<DrawCommand> {
        self.begin_draw_over(bounds.transform(transform), transform)
    }

    /// Like [`begin_draw`](Self::begin_draw), for bounds in target space.
    #[inline(always)]
    pub(super) fn begin_draw_over(&mut self, on_target: Rect, transform: Affine2) -> Option<DrawCommand> {
        let Coverage { clip, visible, .. } = self.state.coverage;
        if self.state.opacity <= 0.0 || !transform.is_finite() || !on_target.overlaps(visible) {
            return None;
        }
        // A rounding error must not add a row of pixels, or a picture would change its size as it scrolls.
        let bounds = on_target.expand(Vec2::splat(-EDGE_ROUNDING)).round_out().intersect(visible);
        if bounds.is_empty() {
            return None;
        }
        Some(DrawCommand {
            clip: clip.intersect(bounds),
            opacity: self.state.opacity,
            ..DrawCommand::plain(bounds, transform)
        })
    }

    #[inline(always)]
    pub(super) fn submit(&mut self, draw: &mut DrawCommand) {
        self.chain_draw(draw);
        self.submit_chained(draw);
    }

    #[inline(always)]
    pub(super) fn chain_draw(&mut self, draw: &mut DrawCommand) {
        draw.chain = self.push_chain(draw.bounds);
        if draw.chain.len() >= LONG_CHAIN && self.bake_long_chain(draw.bounds) {
            draw.chain = self.push_chain(draw.bounds);
        }
    }

    #[inline(always)]
    pub(super) fn submit_chained(&mut self, draw: &mut DrawCommand) {
        // A mask is where something draws, and multiplying would draw nothing on its empty layer.
        if draw.blending == Blending::Multiply && self.layer_kind() == LayerKind::Mask {
            draw.blending = Blending::Over;
        }
        if let Some(id) = self.state.hit {
            self.push_hit(id, draw.bounds, HitArea::Drawn(draw.clone()));
        }
        self.push_draw(draw.clone());
    }

    #[inline(always)]
    fn push_chain(&mut self, pixels: Rect) -> Range<u32> {
        let start = self.list.chains.len() as u32;
        self.extend_chain(self.state.coverage, pixels);
        start..self.list.chains.len() as u32
    }

    /// Counts a draw's pixels against its nodes, and gives whether one of them was then worth a layer.
    #[cold]
    #[inline(never)]
    fn bake_long_chain(&mut self, pixels: Rect) -> bool {
        let nodes = &mut self.list.scratch.chain_nodes;
        let links = &self.list.links;
        let path = std::iter::successors(self.state.coverage.node, |&index| nodes[index as usize].parent);
        let cutting: SmallVec<[u32; 32]> =
            path.filter(|&index| !nodes[index as usize].leaves_whole(pixels, links)).collect();
        let mut length: usize = cutting.iter().map(|&index| nodes[index as usize].links.len()).sum();
        let mut worthwhile = None;
        for index in cutting {
            let node = &mut nodes[index as usize];
            node.shaded += pixels.size().element_product();
            let is_busy = node.shaded >= BAKING_GAIN * node.visible.size().element_product();
            if length >= LONG_CHAIN && is_busy && node.shaded * length as f32 >= BAKING_WORK {
                worthwhile = worthwhile.or(Some(index));
            }
            length -= node.links.len();
        }
        worthwhile.inspect(|&index| self.bake(index)).is_some()
    }

    /// Draws the coverage of a node and its ancestors into a mask layer, which the node then stands for.
    fn bake(&mut self, index: u32) {
        let visible = self.list.scratch.chain_nodes[index as usize].visible;
        self.open_layer(LayerRole::Mask);
        self.state.coverage = Coverage { node: Some(index), ..Coverage::within(visible) };
        let primitives = self.push_box_sprite(visible);
        let chain = self.push_chain(visible);
        self.push_draw(DrawCommand { primitives, chain, ..DrawCommand::plain(visible, Affine2::IDENTITY) });
        let Some(picture) = self.close_layer() else { return };
        let links = self.link_baked(picture);
        self.list.scratch.chain_nodes[index as usize] =
            ChainNode { parent: None, links, reach: visible, visible, shaded: 0.0 };
    }

    #[inline(always)]
    fn push_draw(&mut self, draw: DrawCommand) {
        self.list.scratch.draws.push(draw);
        self.enqueue(PendingItem::Draw(self.list.scratch.draws.len() as u32 - 1));
    }

    fn extend_chain(&mut self, coverage: Coverage, pixels: Rect) {
        let mut next = coverage.node;
        while let Some(node) = next.map(|index| &self.list.scratch.chain_nodes[index as usize]) {
            if !node.leaves_whole(pixels, &self.list.links) {
                self.list.chains.extend(node.links.clone());
            }
            next = node.parent;
        }
    }

    /// Draws something again that was painted under other coverage, and is now under the present one too.
    /// Gives whether anything is left of it.
    pub(super) fn cover_again(&mut self, earlier: DrawCommand) -> bool {
        let Some(covered) = self.begin_draw_over(earlier.bounds, earlier.transform) else { return false };
        let own_chain = earlier.chain.clone();
        let mut draw = DrawCommand {
            bounds: covered.bounds,
            clip: covered.clip.intersect(earlier.clip),
            opacity: covered.opacity * earlier.opacity,
            ..earlier
        };
        self.chain_draw(&mut draw);
        // The new chain is the list's last, so it can grow.
        self.list.chains.extend_from_within(own_chain.start as usize..own_chain.end as usize);
        draw.chain.end = self.list.chains.len() as u32;
        self.submit_chained(&mut draw);
        true
    }

    fn push_hit(&mut self, id: HitId, pixels: Rect, area: HitArea) {
        if pixels.is_empty() || self.layer_kind() == LayerKind::Mask {
            return;
        }
        let coverage = self.hit_coverage(pixels);
        self.list.scratch.hits.push(Hit { id, coverage, area });
        self.enqueue(PendingItem::Hit(self.list.scratch.hits.len() as u32 - 1));
    }

    /// Adds the space of a layer that is about to begin, if it has one of its own, and gives its index.
    pub(super) fn hit_space_into(&mut self, inner_from_outer: Option<Mat3>) -> Option<u32> {
        let inner_from_outer = inner_from_outer?;
        let outer = self.hit_coverage(self.visible_rect());
        self.list.hit_spaces.push(HitSpace { outer, inner_from_outer });
        Some(self.list.hit_spaces.len() as u32 - 1)
    }

    /// A hit area is in no layer, so it takes on what covers each of the open ones too, as far out as they share its
    /// space.
    fn hit_coverage(&mut self, pixels: Rect) -> HitCoverage {
        let start = self.list.chains.len() as u32;
        let mut clip = pixels;
        let mut coverage = self.state.coverage;
        let mut depth = self.list.scratch.open_layers.len();
        let space = loop {
            clip = clip.intersect(coverage.clip).intersect(coverage.visible);
            self.extend_chain(coverage, pixels);
            let Some(layer) = depth.checked_sub(1).map(|index| &self.list.scratch.open_layers[index]) else {
                break None;
            };
            if layer.hit_space.is_some() {
                break layer.hit_space;
            }
            coverage = layer.outer.coverage;
            depth -= 1;
        };
        HitCoverage { clip, chain: start..self.list.chains.len() as u32, space }
    }
}
