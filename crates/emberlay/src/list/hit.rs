use std::ops::Range;

use glam::Vec2;

use super::{DrawCommand, DrawList, Probe, rect_coverage, slice_of};
use crate::Rect;

/// The host's name for something that can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HitId(pub u64);

#[derive(Clone, Debug)]
pub(crate) struct Hit {
    pub id: HitId,
    pub clip: Rect,
    pub chain: Range<u32>,
    pub area: HitArea,
}

#[derive(Clone, Debug)]
pub(crate) enum HitArea {
    /// All that the clip and the chain leave.
    Covered,
    /// As much of that as this draw shows.
    Drawn(DrawCommand),
}

impl DrawList {
    /// What lies at a point in target space, topmost first.
    ///
    /// Something counts where its clips and masks (and its alpha, for
    /// [`Painter::hit_drawn`](crate::Painter::hit_drawn)) multiply to more than 0 and at least `threshold`. Opacity
    /// does not count.
    pub fn hits_at(&self, point: Vec2, threshold: f32) -> impl Iterator<Item = HitId> {
        let mut previous = None;
        let touched = self.hits.iter().rev().filter(move |hit| {
            let coverage = self.hit_coverage(hit, point);
            coverage > 0.0 && coverage >= threshold
        });
        touched.map(|hit| hit.id).filter(move |&id| previous.replace(id) != Some(id))
    }

    fn hit_coverage(&self, hit: &Hit, point: Vec2) -> f32 {
        let in_clip = rect_coverage(hit.clip, point);
        if in_clip <= 0.0 || !point.is_finite() {
            return 0.0;
        }
        let alpha = match &hit.area {
            HitArea::Covered => 1.0,
            HitArea::Drawn(draw) => Probe::new(self).uncovered_alpha(draw, point),
        };
        in_clip * alpha * self.chain_coverage(slice_of(&self.chains, &hit.chain), point)
    }
}
