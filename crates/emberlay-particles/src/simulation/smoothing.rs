//! Trails, meshes and props, made for the pixels that they are painted on.

use std::sync::Arc;

use glam::Mat2;

use super::Simulation;
use crate::{Geometry, PartSource, draw::Stage, stroke::Metric};

impl Simulation {
    /// The geometry of the part at this index of [`draw`](Self::draw), for painting through this transform.
    ///
    /// Its triangles get an anti-aliased outline, and below a pixel they grow fainter, not thinner. Those of meshes and
    /// props are [framed](Geometry::framed_triangles), and a prop's one frame is the [`cell`](crate::Region::cell) of
    /// its region. From then on `draw` makes an emitter's part in this way, so this costs nothing while the scale stays.
    ///
    /// # Panics
    ///
    /// If there is no such part.
    pub fn smoothed(&mut self, index: usize, pixels_from_part: Mat2) -> Arc<Geometry> {
        self.draw();
        let (compiled, part) = (&*self.program.0, &mut self.parts[index]);
        let Some(metric) = Metric::new(pixels_from_part).filter(|_| !part.geometry.indices.is_empty()) else {
            return part.geometry.clone();
        };
        let stage = Stage { pose: &self.pose, viewport_width: self.viewport_width, parts: compiled.sources.len() };
        match part.source {
            PartSource::Particles(emitter) | PartSource::Trails(emitter) => {
                let (plan, system) = (&compiled.plans[emitter], &mut self.systems[emitter]);
                self.canvases[part.canvas].smoothed(part, metric, plan, system, &stage)
            }
            PartSource::Prop(prop) => compiled.props[prop].smoothed(&metric, &stage),
        }
    }
}
