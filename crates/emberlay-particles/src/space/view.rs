//! Where an effect is seen from.

use emberlay_base::describe::Describe;
use glam::{Mat3A, Vec3, Vec3A};

use super::transforms::rotation;
use crate::lanes::{F, Simd};

/// Where an effect is seen from. By default: straight on, with no perspective.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct View {
    /// Degrees that the eye looks down. At 90 the ground fills the screen, with +z up.
    #[describe(unit = Degrees)]
    pub tilt: f32,
    /// Degrees that the eye turns to its right, circling the origin.
    #[describe(unit = Degrees)]
    pub turn: f32,
    /// The eye's distance from the origin, for perspective. Things at the origin's depth keep their size.
    #[describe(range = 1e-9.., unit = Units)]
    pub distance: Option<f32>,
}

/// The compiled form of [`View`].
#[derive(Clone, Copy, Debug)]
pub struct CompiledView {
    pub node_from_effect: Mat3A,
    pub distance: Option<f32>,
}

impl CompiledView {
    /// The most that perspective enlarges anything.
    pub const MAX_ZOOM: f32 = 20.0;

    pub fn new(view: &View) -> Self {
        Self { node_from_effect: rotation(Vec3::new(view.tilt, view.turn, 0.0)).transpose(), distance: view.distance }
    }

    /// How much larger things look at this depth.
    #[inline]
    pub fn zoom(&self, depth: f32) -> f32 {
        self.distance.map_or(1.0, |distance| distance / (distance + depth).max(distance / Self::MAX_ZOOM))
    }

    /// [`zoom`](Self::zoom) for an eye at this position.
    #[inline(always)]
    pub fn zoom_lanes<S: Simd>(eye: Vec3A, depth: F<S>) -> F<S> {
        -eye.z / (depth - eye.z).max(-eye.z / Self::MAX_ZOOM)
    }
}
