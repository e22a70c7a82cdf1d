use std::ops::Range;

use glam::{Mat3, Vec2, Vec3Swizzles};

use super::{DrawCommand, DrawList, Probe, rect_coverage, slice_of};
use crate::Rect;

/// The host's name for something that can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HitId(pub u64);

#[derive(Clone, Debug)]
pub(crate) struct Hit {
    pub id: HitId,
    pub coverage: HitCoverage,
    pub area: HitArea,
}

/// The clips and masks in one space.
#[derive(Clone, Debug)]
pub(crate) struct HitCoverage {
    pub clip: Rect,
    pub chain: Range<u32>,
    /// The index of a [`HitSpace`], unless this is target space.
    pub space: Option<u32>,
}

/// The pixels of a look that has its own, such as a tilted one.
#[derive(Clone, Debug)]
pub(crate) struct HitSpace {
    /// What covers the look as a whole.
    pub outer: HitCoverage,
    pub inner_from_outer: Mat3,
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
        self.hit_points_at(point, threshold).map(|(id, _)| id)
    }

    /// Like [`hits_at`](Self::hits_at), with the point in the target space in which each hit was painted.
    ///
    /// That differs from `point` under a look with pixels of its own, such as a tilted one. The inverse of the painter's
    /// [`target_from_local`](crate::Painter::target_from_local) at the time leads on to the node's coordinates.
    pub fn hit_points_at(&self, point: Vec2, threshold: f32) -> impl Iterator<Item = (HitId, Vec2)> {
        let mut previous = None;
        let touched = self.hits.iter().rev().filter_map(move |hit| {
            let (point, coverage) = self.hit_coverage(hit, point)?;
            (coverage > 0.0 && coverage >= threshold).then_some((hit.id, point))
        });
        touched.filter(move |&(id, _)| previous.replace(id) != Some(id))
    }

    fn hit_coverage(&self, hit: &Hit, point: Vec2) -> Option<(Vec2, f32)> {
        let (point, coverage) = self.covered_point(&hit.coverage, point)?;
        let alpha = match &hit.area {
            HitArea::Covered => 1.0,
            HitArea::Drawn(draw) => Probe::new(self).uncovered_alpha(draw, point),
        };
        Some((point, coverage * alpha))
    }

    /// Where a point of the target lies in a coverage's space, and how much is left of it there, if anything is.
    fn covered_point(&self, coverage: &HitCoverage, on_target: Vec2) -> Option<(Vec2, f32)> {
        let (point, outer) = match coverage.space.map(|index| &self.hit_spaces[index as usize]) {
            None => (on_target, 1.0),
            Some(space) => {
                let (point, outer) = self.covered_point(&space.outer, on_target)?;
                let inner = Some(space.inner_from_outer * point.extend(1.0)).filter(|inner| inner.z > 0.0)?;
                (inner.xy() / inner.z, outer)
            }
        };
        let in_clip = rect_coverage(coverage.clip, point);
        (in_clip > 0.0 && point.is_finite())
            .then(|| (point, outer * in_clip * self.chain_coverage(slice_of(&self.chains, &coverage.chain), point)))
    }
}
