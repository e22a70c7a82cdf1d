//! The line of a prop.

use fearless_simd::Level;
use glam::{Vec3, Vec3A};

use super::{
    Scratch,
    props::placement,
    strips::{Knot, Profile},
};
use crate::{Effect, Geometry, Prop, Rect, compile::spaces::Eye, stroke::Metric};

/// A compiled [`PropLine`](crate::PropLine).
#[derive(Clone, Debug)]
pub struct StillLine {
    /// In the node's space.
    points: Vec<Vec3>,
    closed: bool,
    profile: Profile,
    color: [u8; 4],
    region: Rect,
    eye: Option<Vec3A>,
}

impl StillLine {
    /// `None` for a prop that is no line.
    pub fn new(effect: &Effect, prop: &Prop) -> Option<Self> {
        let (line, view) = (prop.line.as_ref()?, Eye::new(&effect.view));
        let transform = placement(effect, prop, &view);
        let points = line.points.iter().chain(line.points.first().filter(|_| line.closed));
        Some(Self {
            points: points.map(|&point| transform.transform_point3(point)).collect(),
            closed: line.closed,
            profile: Profile::new(&line.width, &line.color, line.texture_mode).under(Some(&prop.material), effect),
            color: prop.color.to_rgba8(),
            region: prop.region.to_rect(),
            eye: view.distance.map(|distance| Vec3A::NEG_Z * distance),
        })
    }

    /// Overwrites the geometry.
    pub fn draw(&self, metric: Option<&Metric>, geometry: &mut Geometry) {
        Scratch::with(|Scratch { strips, .. }| {
            strips.begin(self.points.len());
            for &position in &self.points {
                strips.push_measured(Knot { position, width: 1.0, color: self.color, ..Knot::default() });
            }
            strips.end(&self.profile, 1.0);
            if self.closed {
                strips.close();
            }
            strips.finish(Level::new(), &self.profile, self.eye, metric, geometry);
        });
        if self.region != Rect::UNIT {
            for vertex in &mut geometry.vertices {
                // A smoothed outline would reach into what lies beside the region.
                vertex.uv = self.region.min + vertex.uv.with_y(vertex.uv.y.clamp(0.0, 1.0)) * self.region.size();
            }
        }
    }
}
