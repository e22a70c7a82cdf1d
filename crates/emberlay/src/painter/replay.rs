//! A frame that is painted in two steps, by a host that has its effects on one thread and its widgets on another.

use super::Painter;
use crate::{
    DrawList, Rect, Segment, Viewport,
    list::{Blending, DrawCommand, Layer},
};

impl DrawList {
    /// The segment of each [deferred](Painter::defer_backdrops) backdrop, in order, with the pixels that it will read.
    pub fn deferred_backdrops(&self) -> impl Iterator<Item = (Segment, Rect)> {
        self.scratch.looks.deferred.iter().map(|backdrop| (backdrop.segment, backdrop.source))
    }
}

impl<'a> Painter<'a> {
    /// Leaves the backdrops that are in no group to the second step, in which they see all that is drawn before their
    /// segment is [replayed](Self::replay). The list must be [resumed](Self::resume) before it is rendered.
    pub fn defer_backdrops(&mut self) {
        self.list.scratch.looks.defers_backdrops = !self.is_resumed;
    }

    /// Starts the output of a complete list again. Its segments show only where they are [replayed](Self::replay), and
    /// its hit areas are dropped.
    pub fn resume(list: &'a mut DrawList, viewport: Viewport) -> Self {
        if let Some(output) = list.layers.pop() {
            let first_batch = output.batches.start as usize;
            let first_draw = list.batches.get(first_batch).map_or(list.draws.len(), |batch| batch.draws.start as usize);
            let segments = list.batches.drain(first_batch..).flat_map(|batch| batch.draws.map(move |_| batch.segment));
            list.scratch.earlier_output.extend(segments.zip(list.draws.drain(first_draw..)));
        }
        list.hits.clear();
        list.hit_spaces.clear();
        list.scratch.layer_texels = list.layers.iter().map(Layer::texels).sum();
        let mut painter = Self::start(list, viewport);
        painter.is_resumed = true;
        painter
    }

    /// Draws a segment of the list that was [resumed](Self::resume), at the same pixels, and under the present clips,
    /// masks and opacity as well as its own. No geometry is copied.
    pub fn replay(&mut self, segment: Segment) {
        let earlier = &self.list.scratch.earlier_output;
        let first = earlier.partition_point(|(own, _)| *own < segment);
        let end = earlier.partition_point(|(own, _)| *own <= segment);
        let deferred = &self.list.scratch.looks.deferred;
        let mut backdrops = deferred.partition_point(|backdrop| backdrop.segment < segment)..deferred.len();
        for index in first..end {
            let earlier = self.list.scratch.earlier_output[index].1.clone();
            let backdrop = if earlier.blending == Blending::Replace { backdrops.next() } else { None };
            // Its seams have been mended.
            let is_drawn = self.cover_again(DrawCommand { is_fill: false, ..earlier });
            if let Some(backdrop) = backdrop.filter(|_| is_drawn) {
                self.queue_deferred(backdrop);
            }
        }
    }
}
