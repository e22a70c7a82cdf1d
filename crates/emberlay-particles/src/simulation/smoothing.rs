//! Trails, ribbons and lines, made for the pixels that they are painted on.

use std::sync::Arc;

use glam::Mat2;

use super::Simulation;
use crate::{Geometry, PartSource, draw::Stage, stroke::Metric};

impl Simulation {
    /// The geometry of the part at this index of [`draw`](Self::draw), for painting through this transform.
    ///
    /// A [strip](crate::Part::is_strip) gets anti-aliased edges, and below a pixel it grows fainter, not thinner. From
    /// then on `draw` makes it for that scale, so this costs nothing while the scale stays. Other parts are as they were.
    ///
    /// # Panics
    ///
    /// If there is no such part.
    pub fn smoothed(&mut self, index: usize, pixels_from_part: Mat2) -> &Arc<Geometry> {
        self.draw();
        let (compiled, part) = (&*self.program.0, &mut self.parts[index]);
        let (Some(canvas), Some(metric)) = (part.strip_canvas, Metric::new(pixels_from_part)) else {
            return &part.geometry;
        };
        let (source, stage) = (part.source, Stage { pose: &self.pose, viewport_width: self.viewport_width });
        let systems = &mut self.systems;
        self.canvases[canvas].smoothed(&mut part.geometry, metric, |geometry| match source {
            PartSource::Particles(index) | PartSource::Trails(index) => {
                let plan = &compiled.plans[index];
                if let Some(streak) = &plan.streak {
                    streak.draw(plan, &mut systems[index], &stage, Some(&metric), geometry);
                }
            }
            PartSource::Prop(index) => {
                compiled.lines[index].iter().for_each(|line| line.draw(Some(&metric), geometry));
            }
        })
    }
}
