//! Maps, which say where a gradient's colours lie and where a transition begins.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::MAX_LENGTH;
use crate::{
    AssetPath, Wrap,
    describe::{Describe, forms::Pair},
};

/// A value from 0 to 1 at each point of a node's box.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub enum Map {
    /// Rises in this direction, from one corner of the box to the opposite one. 0 is to the right and 90 down.
    Angle(#[describe(unit = Degrees)] f32),
    /// Rises from the centre to the corners.
    Radial,
    /// Rises clockwise about the centre, starting in this direction.
    Conic(#[describe(default = -90.0, unit = Degrees)] f32),
    /// Clouds.
    #[describe(flat)]
    Noise(Noise),
    /// One channel of an image.
    #[describe(flat)]
    Image(ImageMap),
    /// The luminance of the picture itself.
    Luminance,
}

impl Default for Map {
    fn default() -> Self {
        Self::Angle(90.0)
    }
}

impl Map {
    pub(super) fn is_animated(&self) -> bool {
        match self {
            Self::Noise(Noise { scroll, .. }) | Self::Image(ImageMap { scroll, .. }) => *scroll != Vec2::ZERO,
            Self::Angle(_) | Self::Radial | Self::Conic(_) | Self::Luminance => false,
        }
    }
}

/// Clouds that need no file.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct Noise {
    /// The width and height of the largest clouds. Tall ones make drips, and wide ones scratches.
    #[describe(default = Vec2::splat(40.0), range = 1..=MAX_LENGTH, unit = Pixels, read_as = Pair)]
    pub size: Vec2,
    /// Moves the clouds, which gives each node others.
    #[describe(unit = Pixels)]
    pub offset: Vec2,
    /// Added to `offset` each second.
    #[describe(unit = PerSecond)]
    pub scroll: Vec2,
}

/// An image as a [`Map`].
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct ImageMap {
    /// The image, which is stretched over the box.
    #[describe(default = "builtin:map-dots".into(), asset = Image, required)]
    pub path: AssetPath,
    /// What is read of the image.
    pub channel: Channel,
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
    /// Turns the image about the box's centre.
    #[describe(unit = Degrees)]
    pub rotation: f32,
    /// Whether the image lies over a square as large as the box's longer side, and so is not stretched.
    pub keep_aspect: bool,
}

/// What a [`Map`] reads of an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
pub enum Channel {
    /// Red times alpha, which suits both a grey image and a white one with alpha.
    #[default]
    Red,
    /// Alpha alone.
    Alpha,
}
