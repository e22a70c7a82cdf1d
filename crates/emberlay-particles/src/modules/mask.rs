//! Masks within an effect. The painter applies them, so the simulation only describes them.

use emberlay_base::{
    AssetPath,
    describe::{Describe, forms::Position},
};
use glam::{Vec2, Vec3};

use crate::values::Region;

/// An image in the effect that shows an emitter or prop only inside it, or only outside.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct SpriteMask {
    /// The image whose alpha is the mask.
    #[describe(asset = Image)]
    pub image: AssetPath,
    /// The part of the image that is used.
    pub region: Region,
    /// Where the mask's centre is in the effect.
    #[describe(unit = Units, read_as = Position)]
    pub position: Vec3,
    /// Degrees about z, then x, then y.
    #[describe(unit = Degrees)]
    pub orientation: Vec3,
    /// The mask's width and height.
    #[describe(default = Vec2::splat(100.0), unit = Units)]
    pub size: Vec2,
    /// Alpha at or above this is inside, and the rest outside. Left out, the edge is soft.
    #[describe(range = 0..=1)]
    pub cutoff: Option<f32>,
    /// Whether things show outside the mask instead.
    pub invert: bool,
}
