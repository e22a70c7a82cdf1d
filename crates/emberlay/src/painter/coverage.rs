//! What the clips and masks so far leave of a draw.
//!
//! Hard axis-aligned clips fold into one rectangle. Each other clip or mask is a node in a tree, and a state names the
//! innermost one. A draw's chain is the way from there to the root, without the nodes that leave the draw whole.

use std::ops::Range;

use glam::{Affine2, Vec2};

use super::{Painter, order::Item};
use crate::{
    Clip, Color, HitId, Rect,
    list::{
        Blending, Combine, Draw, Finish, Frames, GeometryRef, Hit, HitArea, LayerKind, Link, LinkShape, Primitives,
        part,
    },
};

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
}

impl ChainNode {
    fn leaves_whole(&self, pixels: Rect, links: &[Link]) -> bool {
        let links = part(links, &self.links);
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
    /// Lifts the clips and masks so far from what follows. Opacity stays, and so does all that covers an isolated group.
    pub fn unmask(&mut self) {
        let layer = self.list.scratch.open_layers.last();
        let target = Rect::from_size(self.viewport.size.as_vec2());
        self.state.coverage = Coverage::within(layer.map_or(target, |layer| layer.outer.coverage.visible));
    }

    /// Makes a box something that [`DrawList::hits_at`](crate::DrawList::hits_at) finds, in its place in the order and
    /// under the present clips and masks.
    pub fn hit_region(&mut self, id: HitId, shape: impl Into<Clip>) {
        self.with_clip(shape.into(), |painter| painter.push_hit(id, painter.visible_rect(), HitArea::Covered));
    }

    /// Makes the draws that follow something that [`DrawList::hits_at`](crate::DrawList::hits_at) finds, by their alpha.
    pub fn hit_drawn(&mut self, id: HitId) {
        self.state.hit = Some(id);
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
            nodes.push(ChainNode { parent: self.state.coverage.node, links: first as u32..end as u32, reach });
            self.state.coverage.node = Some(nodes.len() as u32 - 1);
        }
    }

    /// A plain draw of nothing yet, under the present state; or none, if nothing in `bounds` could show.
    #[inline(always)]
    pub(super) fn begin_draw(&mut self, bounds: Rect, transform: Affine2) -> Option<Draw> {
        self.begin_draw_over(bounds.transform(transform), transform)
    }

    /// Like [`begin_draw`](Self::begin_draw), for bounds in target space.
    #[inline(always)]
    pub(super) fn begin_draw_over(&mut self, on_target: Rect, transform: Affine2) -> Option<Draw> {
        let Coverage { clip, visible, .. } = self.state.coverage;
        if self.state.opacity <= 0.0 || !transform.is_finite() || !on_target.overlaps(visible) {
            return None;
        }
        let bounds = on_target.round_out().intersect(visible);
        Some(Draw {
            geometry: GeometryRef::Own,
            primitives: Primitives::Sprites(0..0),
            transform,
            bounds,
            clip: clip.intersect(bounds),
            chain: 0..0,
            texture: None,
            frames: Frames::WHOLE,
            uv_transform: Affine2::IDENTITY,
            radial: false,
            smooth_below: 0.0,
            tint: Color::WHITE,
            intensity: 1.0,
            opacity: self.state.opacity,
            additive: false,
            blending: Blending::Over,
            extras: None,
            is_fill: false,
        })
    }

    #[inline(always)]
    pub(super) fn submit(&mut self, draw: &mut Draw) {
        let start = self.list.chains.len() as u32;
        self.extend_chain(self.state.coverage, draw.bounds);
        draw.chain = start..self.list.chains.len() as u32;
        // A mask is where something draws, and multiplying would draw nothing on its empty layer.
        if draw.blending == Blending::Multiply && self.layer_kind() == LayerKind::Mask {
            draw.blending = Blending::Over;
        }
        if let Some(id) = self.state.hit {
            self.push_hit(id, draw.bounds, HitArea::Drawn(draw.clone()));
        }
        self.list.scratch.draws.push(draw.clone());
        self.enqueue(Item::Draw(self.list.scratch.draws.len() as u32 - 1));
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

    /// A hit area is in no layer, so it takes on what covers each of the open ones too.
    fn push_hit(&mut self, id: HitId, pixels: Rect, area: HitArea) {
        if pixels.is_empty() || self.layer_kind() == LayerKind::Mask {
            return;
        }
        let (start, mut clip) = (self.list.chains.len() as u32, pixels);
        for depth in 0..=self.list.scratch.open_layers.len() {
            let layer = self.list.scratch.open_layers.get(depth);
            let coverage = layer.map_or(self.state.coverage, |layer| layer.outer.coverage);
            clip = clip.intersect(coverage.clip);
            self.extend_chain(coverage, pixels);
        }
        self.list.scratch.hits.push(Hit { id, clip, chain: start..self.list.chains.len() as u32, area });
        self.enqueue(Item::Hit(self.list.scratch.hits.len() as u32 - 1));
    }
}
