//! Strips are smoothed for the size of a pixel, so copies of an effect at different scales need their own.

use std::sync::Arc;

use super::context::DrawContext;
use crate::{geometry::Geometry, stroke::Metric};

/// Triangles serve for a scale that differs by this share. Their edges are then that much softer or harder.
pub const SCALE_TOLERANCE: f32 = 0.04;
/// The most versions of one part, and the most vertices in those of an effect. Further copies take the nearest.
const MAX_VERSIONS: usize = 256;
const MAX_VERSION_VERTICES: usize = 1 << 20;

/// Versions of one part, each for one scale.
#[derive(Clone, Debug, Default)]
pub struct Rescaled {
    versions: Vec<Version>,
}

#[derive(Clone, Debug, Default)]
struct Version {
    /// The scale that the geometry was made for, unless the particles have moved on.
    metric: Option<Metric>,
    geometry: Arc<Geometry>,
}

impl Rescaled {
    /// Frees the versions that the last frame had no use for. The rest go out of date.
    pub fn next_frame(&mut self) {
        self.versions.retain_mut(|version| version.metric.take().is_some());
    }

    pub fn geometries(&self) -> impl Iterator<Item = &Arc<Geometry>> {
        self.versions.iter().map(|version| &version.geometry)
    }

    /// The version that is nearest to `metric`, and by what share it is off. `draw` makes one if need be and there is room.
    pub fn get(
        &mut self,
        metric: &Metric,
        context: &DrawContext,
        draw: impl FnOnce(&mut Geometry),
    ) -> Option<(&Arc<Geometry>, f32)> {
        let gaps = self.versions.iter().enumerate().filter_map(|(index, it)| Some((index, it.metric?.gap(metric))));
        let mut nearest = gaps.min_by(|a, b| a.1.total_cmp(&b.1));
        if nearest.is_none_or(|(_, gap)| gap > SCALE_TOLERANCE)
            && let Some(index) = self.free_slot(context.share_of(MAX_VERSION_VERTICES))
        {
            draw(Arc::make_mut(&mut self.versions[index].geometry));
            self.versions[index].metric = Some(*metric);
            nearest = Some((index, 0.0));
        }
        nearest.map(|(index, gap)| (&self.versions[index].geometry, gap))
    }

    /// A version that no draw list holds, or a new one if those that there are leave room.
    fn free_slot(&mut self, max_vertices: usize) -> Option<usize> {
        let unheld = self.geometries().position(|geometry| Arc::strong_count(geometry) == 1);
        unheld.or_else(|| {
            let vertices: usize = self.geometries().map(|geometry| geometry.vertex_count()).sum();
            (self.versions.len() < MAX_VERSIONS && vertices <= max_vertices).then(|| {
                self.versions.push(Version::default());
                self.versions.len() - 1
            })
        })
    }
}
