//! Backdrops. What lies behind one is known only when its layer ends and is sorted, so its draw waits until then.
//!
//! No renderer can read the picture that it is drawing. So the draws behind a backdrop are drawn once more, into a
//! layer that is as large as the filters read.

use std::ops::Range;

use glam::{Affine2, Vec2};

use super::{
    Flattening, OwnCoverage,
    actions::FilterFrame,
    steps::{Chain, Picture},
};
use crate::{
    Blend, Color, DrawnCoverage, Rect, Resources, Segment,
    list::{Beyond, Blending, DrawCommand, LayerContent, LayerKind, MAX_REPEATED_DRAWS, texels_in},
    look::{Filter, LookBox, reach_of},
    painter::{Painter, order::Queued},
};

/// Searching this many draws counts as repeating one, since backdrops that lie apart repeat none and search all.
const SEARCHED_PER_REPEAT: usize = 1024;

#[derive(Clone, Debug)]
pub(super) struct PendingBackdrop {
    /// An index into the draws of [`Scratch`](crate::painter::Scratch). They are in this order.
    draw: u32,
    actions: Range<usize>,
    /// How far the filters read, in pixels.
    reach: Vec2,
    share_from_pixel: Affine2,
}

/// A backdrop that is resolved where its segment is replayed. Its draw, with no picture, holds its place till then.
#[derive(Clone, Debug)]
pub(in crate::painter) struct DeferredBackdrop {
    pub segment: Segment,
    /// The pixels that the filters read.
    pub source: Rect,
    pending: PendingBackdrop,
}

impl Painter<'_> {
    pub(super) fn backdrop(
        &mut self,
        filters: &[Filter],
        tilting: Flattening,
        resources: &Resources,
        cover: &mut dyn FnMut(&mut Self, OwnCoverage, Affine2),
    ) {
        let node = tilting.node;
        let mut cover_own = |painter: &mut Self, moved: Affine2| {
            // A mask that is shown is drawn later, with the node's content.
            let opacity = std::mem::replace(&mut painter.state.opacity, 0.0);
            cover(painter, OwnCoverage::Mask, moved);
            cover(painter, OwnCoverage::Clip, moved);
            painter.state.opacity = opacity;
        };
        self.scoped(|painter| {
            painter.state.hit = None;
            if tilting.tilt.is_flat() {
                cover_own(painter, Affine2::IDENTITY);
                painter.clip(node.outline());
            } else {
                painter.mask_by_drawing(DrawnCoverage::default(), |painter| {
                    let tilting = Flattening { node: LookBox::new(node.shape), blend: Blend::Alpha, ..tilting };
                    let moved = painter.flatten_look(tilting);
                    cover_own(painter, moved);
                    painter.fill(node.shape, Color::WHITE);
                });
            }
            painter.queue_backdrop(filters, node.shape.rect, resources);
        });
    }

    fn queue_backdrop(&mut self, filters: &[Filter], rect: Rect, resources: &Resources) {
        let frame = FilterFrame::new(rect, self.state.transform);
        let Some(draw) = self.begin_draw_over(self.visible_rect(), Affine2::IDENTITY) else { return };
        if !frame.share_from_pixel.is_finite() {
            return;
        }
        self.submit(&mut DrawCommand { blending: Blending::Replace, ..draw });
        let backdrop = PendingBackdrop {
            draw: self.list.scratch.draws.len() as u32 - 1,
            actions: self.compile_filters(filters, &frame, resources),
            reach: self.state.transform.matrix2.abs() * reach_of(filters, rect),
            share_from_pixel: frame.share_from_pixel,
        };
        self.list.scratch.looks.backdrops.push(backdrop);
    }

    pub(in crate::painter) fn has_pending_backdrops(&self) -> bool {
        !self.list.scratch.looks.backdrops.is_empty()
    }

    /// Gives each backdrop in a layer's queue its picture, and removes those that have nothing behind them.
    #[inline(never)]
    pub(in crate::painter) fn resolve_backdrops(
        &mut self,
        queue: &mut Vec<Queued>,
        kind: LayerKind,
        room: Rect,
        is_output: bool,
    ) {
        if is_output && self.list.scratch.looks.defers_backdrops {
            return self.defer(queue);
        }
        let content = if is_output { LayerContent::DrawsOverBackground } else { LayerContent::Draws };
        let mut done = 0;
        for place in 0..queue.len() {
            let backdrop = self.backdrop_of(queue[place]);
            if backdrop.is_none_or(|backdrop| self.resolve(backdrop, &queue[..done], kind, room, content).is_some()) {
                queue[done] = queue[place];
                done += 1;
            }
        }
        queue.truncate(done);
    }

    fn backdrop_of(&self, queued: Queued) -> Option<PendingBackdrop> {
        let backdrops = &self.list.scratch.looks.backdrops;
        let found = backdrops.binary_search_by_key(&queued.draw, |backdrop| backdrop.draw);
        found.ok().map(|index| backdrops[index].clone())
    }

    fn defer(&mut self, queue: &[Queued]) {
        for &queued in queue {
            let Some(pending) = self.backdrop_of(queued) else { continue };
            let scratch = &mut self.list.scratch;
            let source = scratch.draws[queued.draw as usize].bounds.expand(pending.reach).round_out();
            scratch.looks.deferred.push(DeferredBackdrop { segment: queued.segment, source, pending });
        }
    }

    /// Makes the last draw the place of one of the deferred backdrops.
    pub(in crate::painter) fn queue_deferred(&mut self, index: usize) {
        let scratch = &mut self.list.scratch;
        let draw = scratch.draws.len() as u32 - 1;
        scratch.looks.backdrops.push(PendingBackdrop { draw, ..scratch.looks.deferred[index].pending.clone() });
    }

    fn resolve(
        &mut self,
        backdrop: PendingBackdrop,
        behind: &[Queued],
        kind: LayerKind,
        room: Rect,
        content: LayerContent,
    ) -> Option<()> {
        let PendingBackdrop { draw: index, actions, reach, share_from_pixel } = backdrop;
        let mut draw = self.list.scratch.draws[index as usize].clone();
        let region = draw.bounds.expand(reach).round_out().intersect(room);
        let repeated = self.repeat_within(behind, region)?;
        if repeated.is_empty() && content == LayerContent::Draws {
            return None;
        }
        let source = self.push_layer(&repeated, kind, Some(region))?;
        self.list.scratch.looks.behind = repeated;
        self.list.layers[source.index as usize].content = content;
        let mut chain =
            Chain::new(Picture::of_pixels(source.index, region), kind, region, Beyond::Edge, share_from_pixel);
        self.run_actions(&mut chain, actions);
        self.show_picture(&mut draw, chain.picture?, chain.pending_ops(Affine2::IDENTITY));
        self.list.scratch.draws[index as usize] = draw;
        Some(())
    }

    /// Copies of the draws that reach into a region, cut to it; or none, once the frame has repeated too many.
    fn repeat_within(&mut self, queue: &[Queued], region: Rect) -> Option<Vec<Queued>> {
        let scratch = &mut self.list.scratch;
        if scratch.looks.repeated_draws > MAX_REPEATED_DRAWS {
            self.list.repeats_too_much = true;
            return None;
        }
        let mut repeated = std::mem::take(&mut scratch.looks.behind);
        repeated.clear();
        for queued in queue {
            let draw = &scratch.draws[queued.draw as usize];
            if draw.bounds.overlaps(region) {
                let [bounds, clip] = [draw.bounds, draw.clip].map(|rect| rect.intersect(region));
                self.list.filter_work += texels_in(bounds.size().as_uvec2());
                repeated.push(Queued { draw: scratch.draws.len() as u32, segment: Segment::default() });
                scratch.draws.push(DrawCommand { bounds, clip, ..draw.clone() });
            }
        }
        scratch.looks.repeated_draws += repeated.len() + queue.len() / SEARCHED_PER_REPEAT;
        Some(repeated)
    }
}
