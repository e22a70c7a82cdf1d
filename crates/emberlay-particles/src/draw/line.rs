//! The line of a prop.

use emberlay_base::Rect;
use fearless_simd::Level;
use glam::{Affine3A, Vec3, Vec3A};

use super::{context::MAX_VERTICES, scratch::Scratch, strips::StripPoint};
use crate::{
    describe::{Effect, Prop, PropLine},
    geometry::Geometry,
    modules::StripProfile,
    stroke::Metric,
};

/// The compiled form of [`PropLine`].
#[derive(Clone, Debug)]
pub struct CompiledPropLine {
    /// In the node's space.
    points: Vec<Vec3>,
    closed: bool,
    profile: StripProfile,
}

impl CompiledPropLine {
    pub fn new(effect: &Effect, prop: &Prop, line: &PropLine, transform: Affine3A) -> Self {
        let points = line.points.iter().chain(line.points.first().filter(|_| line.closed));
        Self {
            points: points.map(|&point| transform.transform_point3(point)).collect(),
            closed: line.closed,
            profile: StripProfile::new(
                &line.width,
                &line.color,
                line.texture_mode,
                Some(&prop.material),
                effect.strip_count(),
            ),
        }
    }

    /// Overwrites the geometry. Its texture coordinates run over `region`.
    pub fn draw(
        &self,
        color: [u8; 4],
        region: Rect,
        eye: Option<Vec3A>,
        metric: Option<&Metric>,
        geometry: &mut Geometry,
    ) {
        Scratch::with(|Scratch { strips, .. }| {
            strips.begin(self.points.len(), MAX_VERTICES);
            for &position in &self.points {
                strips.push_measured(StripPoint { position, width: 1.0, color, ..StripPoint::default() });
            }
            strips.end(&self.profile, 1.0);
            if self.closed {
                strips.close();
            }
            strips.finish(Level::new(), &self.profile, eye, metric, geometry);
        });
        geometry.vertices.iter_mut().for_each(|vertex| vertex.uv = region.min + vertex.uv * region.size());
    }
}
