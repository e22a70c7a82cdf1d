//! The line of a prop.

use emberlay_base::Rect;
use fearless_simd::Level;
use glam::{Affine3A, Vec3, Vec3A};

use super::{context::MAX_VERTICES, pen::Pen, scratch::Scratch, strips::StripPoint};
use crate::{
    describe::{Effect, Prop, PropLine},
    geometry::{Geometry, Vertex},
    modules::StripProfile,
    section::Section,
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
        Scratch::with(|Scratch { strips, joining, .. }| {
            strips.begin(self.points.len(), MAX_VERTICES);
            let point = |&position| StripPoint { position, width: 1.0, color, ..StripPoint::default() };
            strips.add(None, self.points.iter().map(point), &self.profile, 1.0);
            if self.closed {
                strips.close();
            }
            strips.finish(Level::new(), Pen { profile: &self.profile, eye, metric }, joining, geometry);
        });
        // A section always spans the whole height of its texture, so a region takes triangles.
        geometry.vertices.clear();
        geometry.indices.clear();
        for section in geometry.sections.drain(..) {
            if !section.has(Section::STARTS) {
                let first = geometry.vertices.len() as u32 - 2;
                geometry.indices.extend(Section::TRIANGLES.as_flattened().iter().map(|corner| first + corner));
            }
            let in_region = |vertex: Vertex| Vertex { uv: region.min + vertex.uv * region.size(), ..vertex };
            geometry.vertices.extend(section.vertices().map(in_region));
        }
    }
}
