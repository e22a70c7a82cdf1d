//! A frame that is painted in two steps, by a host that has its effects on one thread and its widgets on another.

use super::Painter;
use crate::{
    DrawList, Segment, Viewport,
    list::{DrawCommand, Layer},
};

impl<'a> Painter<'a> {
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
        for index in first..end {
            let earlier = self.list.scratch.earlier_output[index].1.clone();
            let Some(covered) = self.begin_draw_over(earlier.bounds, earlier.transform) else { continue };
            let own_chain = earlier.chain.clone();
            let mut draw = DrawCommand {
                bounds: covered.bounds,
                clip: covered.clip.intersect(earlier.clip),
                opacity: covered.opacity * earlier.opacity,
                // Its seams have been mended.
                is_fill: false,
                ..earlier
            };
            self.chain_draw(&mut draw);
            // The new chain is the list's last, so it can grow.
            self.list.chains.extend_from_within(own_chain.start as usize..own_chain.end as usize);
            draw.chain.end = self.list.chains.len() as u32;
            self.submit_chained(&mut draw);
        }
    }
}
