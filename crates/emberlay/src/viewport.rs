use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::describe::Describe;

/// What a frame is painted for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewport {
    /// The output's size in its own pixels.
    pub size: UVec2,
    /// Output pixels for each logical pixel: the UI scale times the device pixel ratio.
    pub scale: f32,
    /// Seconds, for materials that scroll and shaders that move.
    pub time: f32,
}

impl Viewport {
    /// An output of this many pixels, at scale 1 and time 0.
    pub fn new(width: u32, height: u32) -> Self {
        Self { size: UVec2::new(width, height), scale: 1.0, time: 0.0 }
    }

    /// Sets [`Viewport::scale`].
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Sets [`Viewport::time`].
    pub fn with_time(self, time: f32) -> Self {
        Self { time, ..self }
    }

    /// The size in logical pixels, which the root of a UI fills.
    pub fn logical_size(&self) -> Vec2 {
        self.size.as_vec2() / self.scale
    }
}

/// How a UI made for one size follows an output of another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Scaling {
    /// The UI keeps its size.
    Constant,
    /// All of the design fits, with room to spare on one axis.
    #[default]
    Expand,
    /// The design covers the output, and overflows on one axis.
    Shrink,
    /// The UI follows the width at 0, the height at 1, and a geometric mix in between.
    Match(#[describe(default = 0.5, range = 0..=1)] f32),
}

impl Scaling {
    /// The UI scale. `output` is in device-independent pixels: multiply the result by the device pixel ratio.
    pub fn factor(self, output: Vec2, design: Vec2) -> f32 {
        let ratio = output / design;
        match self {
            Self::Constant => 1.0,
            Self::Expand => ratio.min_element(),
            Self::Shrink => ratio.max_element(),
            Self::Match(mix) => ratio.x.powf(1.0 - mix) * ratio.y.powf(mix),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mode_follows_its_formula() {
        let factor = |mode: Scaling| mode.factor(Vec2::new(1600.0, 300.0), Vec2::new(800.0, 600.0));
        let modes = [Scaling::Constant, Scaling::Expand, Scaling::Shrink, Scaling::Match(0.0), Scaling::Match(1.0)];
        assert_eq!(modes.map(factor), [1.0, 0.5, 2.0, 2.0, 0.5]);
        assert!((factor(Scaling::Match(0.25)) - 2f32.sqrt()).abs() < 1e-6);
    }
}
