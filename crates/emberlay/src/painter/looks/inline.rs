//! Filters that read one pixel need no layer where each pixel has one draw: an image, or a run of text.

use super::OpenLook;
use crate::{
    Blend,
    list::{Blending, Extras, PixelOps},
    painter::Painter,
};

/// More draws than this are not compared with each other.
const MAX_INLINED_DRAWS: usize = 16;

impl Painter<'_> {
    /// Whether the queue's draws can each take the look's operations.
    pub(super) fn can_inline(&self, look: &OpenLook) -> bool {
        let scratch = &self.list.scratch;
        let draws = scratch.queue.iter().map(|queued| &scratch.draws[queued.draw as usize]);
        let has_ops = |draw| self.list.extras(draw).is_some_and(|extras| extras.ops.is_some());
        look.space.projection.is_none()
            && matches!(look.blend, Blend::Alpha | Blend::Premultiplied)
            && scratch.looks.actions[look.actions.clone()].iter().all(|action| action.operation.is_none())
            && scratch.queue.len() <= MAX_INLINED_DRAWS
            && draws.clone().enumerate().all(|(index, draw)| {
                let is_apart = draws.clone().take(index).all(|other| !other.bounds.overlaps(draw.bounds));
                is_apart && draw.has_no_overlaps && draw.blending == Blending::Over && !has_ops(draw)
            })
    }

    /// Draws the queue's draws again in the enclosing layer, with the look's operations.
    pub(super) fn inline(&mut self, look: &OpenLook) {
        let actions = &self.list.scratch.looks.actions[look.actions.clone()];
        let ops = actions.first().zip(actions.last()).map(|(first, last)| PixelOps {
            ops: first.ops.start..last.ops.end,
            share_from_pixel: look.share_from_pixel,
        });
        // Covering a draw may bake a chain, which uses the queue.
        let queue: smallvec::SmallVec<[_; MAX_INLINED_DRAWS]> = self.list.scratch.queue.drain(..).collect();
        for queued in queue {
            let mut draw = self.list.scratch.draws[queued.draw as usize].clone();
            if ops.is_some() {
                let extras = Extras { ops: ops.clone(), ..self.list.extras(&draw).cloned().unwrap_or_default() };
                draw.extras = Some(self.list.extras.len() as u32);
                self.list.extras.push(extras);
            }
            self.cover_again(draw);
        }
    }
}
