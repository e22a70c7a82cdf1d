//! Strips are smoothed for the size of a pixel, so copies of an effect at different scales need their own.

use std::sync::Arc;

use crate::{Geometry, stroke::Metric};

/// Strips serve for a scale that differs by this share. Their edges are then that much softer or harder.
pub const NEAR: f32 = 0.04;
/// The most versions of one part, and the most vertices in them. Further copies take the nearest.
const MOST_VERSIONS: usize = 32;
const MOST_VERTICES: usize = 1 << 20;

/// One part's strips for the scales that its own geometry does not suit.
#[derive(Clone, Debug, Default)]
pub struct Rescaled {
    versions: Vec<Version>,
}

#[derive(Clone, Debug)]
struct Version {
    /// What it was made for, unless the particles have moved on.
    metric: Option<Metric>,
    geometry: Arc<Geometry>,
    /// Whether it has been asked for in this frame.
    used: bool,
}

impl Rescaled {
    /// Frees the versions that the last frame had no use for. `moves` is whether the rest go out of date.
    pub fn next_frame(&mut self, moves: bool) {
        self.versions.retain_mut(|version| {
            version.metric.take_if(|_| moves);
            std::mem::take(&mut version.used)
        });
    }

    pub fn geometries(&self) -> impl Iterator<Item = &Arc<Geometry>> {
        self.versions.iter().map(|version| &version.geometry)
    }

    /// A version for `metric`, which `draw` makes if need be. `own` is the part's geometry, and `own_gap` how far off it is.
    pub fn get<'a>(
        &'a mut self,
        metric: &Metric,
        own: &'a Arc<Geometry>,
        own_gap: f32,
        draw: impl FnOnce(&mut Geometry),
    ) -> &'a Arc<Geometry> {
        let gaps = self.versions.iter().map(|version| version.metric.map_or(f32::INFINITY, |it| it.gap(metric)));
        let (mut index, mut gap) = gaps.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f32::INFINITY));
        if gap > NEAR
            && let Some(free) = self.free_slot(own.vertices.len())
        {
            draw(Arc::make_mut(&mut self.versions[free].geometry));
            (self.versions[free].metric, index, gap) = (Some(*metric), free, 0.0);
        }
        if gap >= own_gap {
            return own;
        }
        self.versions[index].used = true;
        &self.versions[index].geometry
    }

    /// A version that no draw list holds, or a new one if there is room for so many vertices.
    fn free_slot(&mut self, vertices: usize) -> Option<usize> {
        let unheld = self.geometries().position(|geometry| Arc::strong_count(geometry) == 1);
        unheld.or_else(|| {
            let count = self.versions.len();
            (count < MOST_VERSIONS && (count + 1) * vertices <= MOST_VERTICES).then(|| {
                self.versions.push(Version { metric: None, geometry: Arc::default(), used: false });
                count
            })
        })
    }
}
