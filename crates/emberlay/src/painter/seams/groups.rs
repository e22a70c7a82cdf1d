//! An isolated group that lies within its first fill hands that fill's edges to its picture, which is then mended as a
//! fill.

use glam::Vec2;

use crate::{
    Rect,
    list::Blending,
    painter::{Painter, Scratch},
};

impl Painter<'_> {
    /// Moves the queued draws' outer edges out to whole pixels, and gives the clip that their picture needs for that.
    pub(in crate::painter) fn lift_edges(&mut self) -> Option<Rect> {
        let Scratch { draws, queue, .. } = &mut self.list.scratch;
        let backing = &draws[queue.first()?.draw as usize];
        let outline = backing.clip;
        let is_plain = backing.is_fill && backing.chain.is_empty() && backing.blending == Blending::Over;
        if !is_plain || !queue.iter().all(|queued| outline.contains_rect(draws[queued.draw as usize].clip)) {
            return None;
        }
        for queued in queue {
            let Rect { min, max } = &mut draws[queued.draw as usize].clip;
            *min = Vec2::select(min.cmpeq(outline.min), min.floor(), *min);
            *max = Vec2::select(max.cmpeq(outline.max), max.ceil(), *max);
        }
        Some(outline)
    }
}
