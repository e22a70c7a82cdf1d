//! Filters that draw around a picture's shape, or along the inside of its edge.

use glam::Vec2;

use super::{MAX_GAIN, MAX_LENGTH, MAX_WIDTH, Mix};
use crate::{Color, describe::Describe};

/// The picture's alpha, moved and blurred, times a colour.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct Shadow {
    /// To the right and down.
    #[describe(default = Vec2::new(0.0, 4.0), range = -MAX_LENGTH..=MAX_LENGTH, unit = Pixels)]
    pub offset: Vec2,
    /// The deviation of the blur. With 0 the shadow is hard.
    #[describe(default = 4.0, range = 0..=MAX_LENGTH, unit = Pixels)]
    pub blur: f32,
    /// The shadow's colour.
    #[describe(default = Color::BLACK.with_alpha(0.5))]
    pub color: Color,
    /// Whether the shadow falls inside the shape, as in a hole, and not beneath it.
    pub inside: bool,
}

/// The greatest alpha within a distance, times a colour.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct Outline {
    /// How far the line reaches from the shape's edge.
    #[describe(default = 2.0, range = 0..=MAX_WIDTH, unit = Pixels)]
    pub width: f32,
    /// The line's colour.
    #[describe(default = Color::BLACK)]
    pub color: Color,
    /// Whether the line lies on the inside of the edge, and not beneath the picture.
    pub inside: bool,
    /// How a line that is `inside` combines with the picture.
    pub mix: Mix,
}

/// A soft halo in one colour.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct Glow {
    /// The deviation of the blur. The halo reaches about twice as far.
    #[describe(default = 8.0, range = 0..=MAX_LENGTH, unit = Pixels)]
    pub blur: f32,
    /// The halo's colour.
    #[describe(default = Color::hex(0xffc040))]
    pub color: Color,
    /// Multiplies the halo's alpha. At 2 it is opaque along a straight edge.
    #[describe(default = 1.6, range = 0..=MAX_GAIN)]
    pub strength: f32,
    /// Whether the halo lies on the inside of the edge, and not beneath the picture.
    pub inside: bool,
    /// Whether the halo adds light. That is brighter on a dark background, and vanishes on white.
    pub additive: bool,
}

/// A blurred copy of what is bright, added as light. Unlike a [`Glow`], it has the picture's colours and sees particles
/// that add light.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct Bloom {
    /// The deviation of the blur.
    #[describe(default = 8.0, range = 0..=MAX_LENGTH, unit = Pixels)]
    pub blur: f32,
    /// Multiplies the light.
    #[describe(default = 1.0, range = 0..=MAX_GAIN)]
    pub strength: f32,
    /// Colours with less luminance than this give no light.
    #[describe(range = 0..=1)]
    pub threshold: f32,
}

/// Arcs of light on the inside of the picture's edge, which turn about the box's centre.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct EdgeShine {
    /// The light's colour.
    #[describe(default = Color::WHITE)]
    pub color: Color,
    /// How far the light reaches in from the edge.
    #[describe(default = 3.0, range = 0..=MAX_WIDTH, unit = Pixels)]
    pub width: f32,
    /// How many arcs there are.
    #[describe(default = 2, range = 1..=EdgeShine::MAX_COUNT)]
    pub count: u32,
    /// The share of the edge that the arcs cover together.
    #[describe(default = 0.5, range = 0..=1)]
    pub length: f32,
    /// Turns, clockwise. Left out: the arcs run by themselves.
    pub position: Option<f32>,
    /// The time of one turn, when the arcs run by themselves.
    #[describe(default = 3.0, positive, unit = Seconds)]
    pub duration: f32,
    /// How the light combines with the picture.
    pub mix: Mix,
}

impl EdgeShine {
    pub(crate) const MAX_COUNT: u32 = 16;
}
