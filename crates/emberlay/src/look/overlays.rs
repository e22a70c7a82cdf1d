//! Filters that lay colour on a picture and keep its shape.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Map;
use crate::{
    AssetPath, Color, Wrap,
    describe::{Describe, InvalidValue, forms::Pair, require},
    particles::Gradient,
};

/// How a colour is laid on a picture, as far as the colour is opaque.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
pub enum Mix {
    /// The colour takes the picture's place.
    #[default]
    Replace,
    /// The picture times the colour, which darkens it.
    Multiply,
    /// The picture plus the colour.
    Add,
    /// The picture minus the colour.
    Subtract,
    /// The picture times one plus the colour, so that black stays black, as on metal.
    Brighten,
    /// The colour, darkened by up to a half where the picture is dark.
    Colorize,
    /// The picture is kept where the colour is opaque, and taken away elsewhere.
    Mask,
}

/// A colour, a gradient or four corner colours over the node's box.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_one_kind)]
pub struct Fill {
    /// The colour. It multiplies a gradient or corners.
    #[describe(default = Color::WHITE)]
    pub color: Color,
    /// Colours along the values of `by`.
    pub gradient: Option<Gradient>,
    /// Where the gradient's colours lie.
    pub by: Map,
    /// How often the gradient fits into the map's range.
    #[describe(default = 1.0)]
    pub tiling: f32,
    /// Moves the gradient, in its own lengths.
    pub offset: f32,
    /// Added to `offset` each second, which makes a shimmer.
    #[describe(unit = PerSecond)]
    pub speed: f32,
    /// What lies beyond the gradient's ends. Left out: `Repeat` if it tiles or moves, otherwise `Clamp`.
    pub wrap: Option<Wrap>,
    /// The colours at the box's corners, clockwise from the top left.
    pub corners: Option<[Color; 4]>,
    /// How the colour combines with the picture.
    pub mix: Mix,
    /// 0 leaves the picture as it is.
    #[describe(default = 1.0, range = 0..=1)]
    pub amount: f32,
}

impl Fill {
    fn check_one_kind(&self) -> Result<(), InvalidValue> {
        require(self.gradient.is_none() || self.corners.is_none(), "corners", "cannot be used with a gradient")
    }
}

/// A texture over the node's box.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct Detail {
    /// The image.
    #[describe(default = "builtin:foil".into(), asset = Image)]
    pub path: AssetPath,
    /// Multiplies the image.
    #[describe(default = Color::WHITE)]
    pub color: Color,
    /// How often the image fits across and down.
    #[describe(default = Vec2::ONE, read_as = Pair)]
    pub tiling: Vec2,
    /// Added to texture coordinates after tiling.
    pub offset: Vec2,
    /// Added to `offset` each second.
    #[describe(unit = PerSecond)]
    pub scroll: Vec2,
    /// What lies beyond the image's edges. Left out: `Repeat` if it tiles or moves, otherwise `Clamp`.
    pub wrap: Option<Wrap>,
    /// How the image combines with the picture.
    #[describe(default = Mix::Multiply)]
    pub mix: Mix,
    /// 0 leaves the picture as it is.
    #[describe(default = 1.0, range = 0..=1)]
    pub amount: f32,
}

/// A band of light that crosses the node's box.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct Shine {
    /// The light's colour.
    #[describe(default = Color::WHITE.with_alpha(0.65))]
    pub color: Color,
    /// The direction in which the band moves. 0 is to the right and 90 down.
    #[describe(default = 20.0, unit = Degrees)]
    pub angle: f32,
    /// The band's width, as a share of its way across the box.
    #[describe(default = 0.35, range = 0..=Shine::MAX_WIDTH)]
    pub width: f32,
    /// The share of the band that fades.
    #[describe(default = 1.0, range = 0..=1)]
    pub softness: f32,
    /// From 0, before the box, to 1, past it. Left out: the band sweeps by itself.
    #[describe(range = 0..=1)]
    pub position: Option<f32>,
    /// The time of one sweep.
    #[describe(default = 1.0, positive, unit = Seconds)]
    pub duration: f32,
    /// The rest between sweeps.
    #[describe(default = 1.5, range = 0.., unit = Seconds)]
    pub pause: f32,
    /// How much later than others this one sweeps.
    #[describe(unit = Seconds)]
    pub delay: f32,
    /// How the light combines with the picture.
    pub mix: Mix,
}

impl Shine {
    pub(crate) const MAX_WIDTH: f32 = 4.0;
}
