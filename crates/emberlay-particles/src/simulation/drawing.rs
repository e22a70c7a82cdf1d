//! The parts that a simulation hands to a painter.

use std::sync::Arc;

use glam::Mat2;

use super::Simulation;
use crate::{
    draw::{DrawContext, MAX_VERTICES},
    geometry::Geometry,
    part::{GeometryPart, PartSource},
    space::Space,
    stroke::Metric,
};

impl Simulation {
    /// What to draw, from back to front, with no empty part. Until something changes, a second call costs nothing.
    #[inline]
    pub fn draw(&mut self) -> &[GeometryPart] {
        self.wake();
        if !std::mem::replace(&mut self.drawn, true) {
            self.redraw();
        }
        &self.parts
    }

    /// The geometry of the part at this index of [`draw`](Self::draw), for painting through this transform.
    ///
    /// Trails and lines get an anti-aliased outline, and below a pixel they grow fainter, not thinner. A prop's line is
    /// [framed](Geometry::framed_triangles), and its one frame is the [`cell`](crate::Region::cell) of its region.
    /// From then on `draw` makes an emitter's trails in this way, so this costs nothing while the scale stays.
    ///
    /// # Panics
    ///
    /// If there is no such part.
    pub fn smoothed(&mut self, index: usize, pixels_from_part: Mat2) -> Arc<Geometry> {
        self.draw();
        let compiled = &*self.program.0;
        let part = &mut self.parts[index];
        let Some(metric) = Metric::new(pixels_from_part).filter(|_| part.geometry.has_outline()) else {
            return part.geometry.clone();
        };
        let context =
            DrawContext { pose: &self.pose, viewport_width: self.viewport_width, parts: compiled.sources.len() };
        match part.source {
            PartSource::Particles(source) | PartSource::Trails(source) => {
                let emitter = &compiled.emitters[source];
                let state = &mut self.states[source];
                self.buffers[part.buffer].smoothed(part, metric, emitter, state, &context)
            }
            PartSource::Prop(prop) => compiled.props[prop].smoothed(&metric, &context),
        }
    }

    /// Gives the geometry of the last frame back to the buffers.
    pub(super) fn return_parts(&mut self) {
        for part in self.parts.drain(..).filter(|part| !matches!(part.source, PartSource::Prop(_))) {
            self.buffers[part.buffer].take_back(part.geometry);
        }
    }

    /// A part that still shows stays in the list, and is drawn where it is.
    fn redraw(&mut self) {
        self.trim_geometry();
        let compiled = &*self.program.0;
        let shows_props = !self.program.0.props.is_empty() && !self.is_finished();
        let context =
            DrawContext { pose: &self.pose, viewport_width: self.viewport_width, parts: compiled.sources.len() };
        let mut room = MAX_VERTICES;
        let mut overflowed = false;
        let mut shown = 0;
        for (number, (&source, buffer)) in compiled.sources.iter().zip(&mut self.buffers).enumerate() {
            let is_listed = self.parts.get(shown).is_some_and(|part| part.buffer == number);
            match source {
                PartSource::Particles(index) | PartSource::Trails(index) => {
                    let (emitter, state) = (&compiled.emitters[index], &mut self.states[index]);
                    buffer.next_frame();
                    if !is_listed {
                        if state.is_empty() {
                            continue;
                        }
                        self.parts.insert(shown, buffer.lend(number, source, emitter));
                    }
                    if !state.is_empty() && buffer.draw(&mut self.parts[shown], emitter, state, &context, &mut room) {
                        shown += 1;
                    } else {
                        buffer.take_back(self.parts.remove(shown).geometry);
                    }
                    overflowed |= buffer.overflowed;
                }
                PartSource::Prop(index) => {
                    let geometry = &compiled.props[index].geometry;
                    let shows = shows_props && !geometry.is_empty();
                    if shows && !is_listed {
                        let geometry = geometry.clone();
                        self.parts
                            .insert(shown, GeometryPart { source, space: Space::Local, geometry, buffer: number });
                    } else if is_listed && !shows {
                        self.parts.remove(shown);
                    }
                    shown += usize::from(shows);
                }
            }
        }
        if overflowed {
            self.warn_of_budget();
        }
    }
}
