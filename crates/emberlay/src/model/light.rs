//! The light that shades a model.

use glam::Vec3;

use crate::{Color, ColorSpace, describe::Describe};

/// One light from far away, and an even light from all sides. They add in linear light.
///
/// No surface gets brighter than white times its texture.
#[derive(Clone, Copy, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Light {
    /// From the model towards the light: x right, y up and z into the screen. It does not turn with the model.
    #[describe(default = Vec3::new(-0.36, 0.48, -0.8))]
    pub direction: Vec3,
    /// The light's colour.
    pub color: Color,
    /// Multiplies that.
    #[describe(default = 0.8, range = 0..)]
    pub intensity: f32,
    /// The colour of the light that falls on every side.
    pub ambient_color: Color,
    /// Multiplies that.
    #[describe(default = 0.2, range = 0..)]
    pub ambient: f32,
}

/// The compiled form of [`Light`]: a unit vector, and linear colours. No number is NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lighting {
    direction: Vec3,
    direct: Vec3,
    ambient: Vec3,
}

impl Lighting {
    pub fn new(light: &Light) -> Self {
        let linear = |color: Color, intensity: f32| {
            let light =
                Vec3::new(color.r, color.g, color.b).map(|channel| ColorSpace::Linear.decode(channel)) * intensity;
            if light.is_finite() { light.max(Vec3::ZERO) } else { Vec3::ZERO }
        };
        Self {
            direction: light.direction.normalize_or_zero(),
            direct: linear(light.color, light.intensity),
            ambient: linear(light.ambient_color, light.ambient),
        }
    }

    /// How much of its colour a surface with this normal shows, as sRGB factors.
    pub fn on(&self, normal: Vec3) -> Color {
        /// Light wraps this far past the side, as a cosine, so that the dark half keeps its shape.
        const WRAP: f32 = 0.3;
        let facing = normal.normalize_or_zero().dot(self.direction);
        let wrapped = ((facing + WRAP) / (1.0 + WRAP)).max(0.0);
        let light = self.ambient + self.direct * wrapped * wrapped;
        let encode = |channel| ColorSpace::Linear.encode(channel);
        // Encoding is most of a vertex's cost, and most lights are white.
        let Vec3 { x, y, z } =
            if light == Vec3::splat(light.x) { Vec3::splat(encode(light.x)) } else { light.map(encode) };
        Color::new(x, y, z, 1.0)
    }
}
