//! What changes a strip's sections where they lie: soft ends, and unfolding.

use std::ops::Range;

use emberlay_base::Rect;

use super::unfold::unfold;
use crate::{section::Section, stroke::Metric};

/// Keeps a share finite on a segment with no length.
pub const MIN_LENGTH: f32 = 1e-12;

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Tail,
    Head,
}

/// Mends the strips of one geometry. Those with their true outline stay as they are.
pub struct Mender<'a> {
    metric: Option<&'a Metric>,
    /// What is left for [`unfold`]. Without it, tight bends stay folded.
    effort: usize,
    /// Around all sections so far.
    pub bounds: Rect,
}

impl<'a> Mender<'a> {
    pub fn new(metric: Option<&'a Metric>, points: usize) -> Self {
        /// Segments that unfolding may compare: enough for several bends in a short ribbon, and for each point little
        /// beside the other work on it.
        const BASE_EFFORT: usize = 16_384;
        const EFFORT_PER_POINT: usize = 8;
        Self { metric, effort: metric.map_or(0, |_| BASE_EFFORT + EFFORT_PER_POINT * points), bounds: Rect::NOTHING }
    }

    #[inline]
    pub fn include(&mut self, bounds: Rect) {
        self.bounds = self.bounds.union(bounds);
    }

    /// Draws an end back by half a pixel, and gives its *cap*: a clear section half a pixel beyond it. Both edge distances
    /// are spoken for, so an end fades by its alpha. The sections that the end passes on its way leave `drawn`.
    pub fn soften(
        &mut self,
        strip: &mut [Section],
        drawn: &mut Range<usize>,
        end: End,
        length: f32,
    ) -> Option<Section> {
        let metric = self.metric?;
        let (mut kept, other_end) = match end {
            End::Tail => (drawn.start, drawn.end - 1),
            End::Head => (drawn.end - 1, drawn.start),
        };
        let inward = |at: usize| if end == End::Tail { at + 1 } else { at - 1 };
        let mut cap = strip[kept];
        let tip = cap.center;
        let outward = (tip - strip[inward(kept)].center).normalize_or_zero();
        let reach = metric.pixel_across(outward.perp()).min(length) / 2.0;
        while inward(kept) != other_end && tip.distance_squared(strip[inward(kept)].center) < reach * reach {
            kept = inward(kept);
        }
        let next = strip[inward(kept)];
        let section = &mut strip[kept];
        let way = next.center - section.center;
        let share = ((reach - tip.distance(section.center)) / way.length().max(MIN_LENGTH)).min(1.0);
        section.center += way * share;
        section.u += (next.u - section.u) * share;
        section.depth_and_flags &= !Section::CORNER;
        if end == End::Tail {
            section.depth_and_flags &= !Section::STARTS;
        }
        *drawn = if end == End::Tail { kept..drawn.end } else { drawn.start..kept + 1 };

        cap.center += outward * reach;
        cap.color[3] = 0;
        self.include(cap.bounds());
        Some(cap)
    }

    /// Takes the folds out of a strip. The caps of its tail and of its head follow their ends.
    pub fn unfold(&mut self, strip: &mut [Section], caps: [&mut [Section]; 2]) {
        let ends = |strip: &[Section]| [strip[0], strip[strip.len() - 1]];
        let before = ends(strip);
        unfold(strip, &mut self.effort);
        for ((caps, before), after) in caps.into_iter().zip(before).zip(ends(strip)) {
            for cap in caps.iter_mut().filter(|_| after.up != before.up) {
                cap.center += after.center - before.center;
                cap.up += after.up - before.up;
                self.include(cap.bounds());
            }
        }
    }
}
