use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::{Color, describe::Describe};

/// Where blending happens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
pub enum ColorSpace {
    /// On sRGB values as they are, as egui and browsers do.
    #[default]
    Gamma,
    /// On linear light, as Bevy does.
    Linear,
}

impl ColorSpace {
    /// An sRGB channel in this space. The numbers are those of sRGB's transfer function, in IEC 61966-2-1.
    #[inline]
    pub fn decode(self, srgb: f32) -> f32 {
        match self {
            Self::Gamma => srgb,
            Self::Linear if srgb <= 0.04045 => srgb / 12.92,
            Self::Linear => ((srgb + 0.055) / 1.055).powf(2.4),
        }
    }

    /// A channel of this space in sRGB.
    #[inline]
    pub fn encode(self, value: f32) -> f32 {
        match self {
            Self::Gamma => value,
            Self::Linear if value <= 0.003_130_8 => value * 12.92,
            Self::Linear => 1.055 * value.powf(1.0 / 2.4) - 0.055,
        }
    }

    /// A premultiplied colour of this space as premultiplied sRGB, which filters change.
    ///
    /// The part of a channel up to alpha is paint, and the rest is light. Each is converted by itself.
    #[inline]
    pub fn to_srgb(self, color: Vec4) -> Vec4 {
        self.recode(color, |channel| self.encode(channel))
    }

    /// The inverse of [`to_srgb`](Self::to_srgb).
    #[inline]
    pub fn from_srgb(self, color: Vec4) -> Vec4 {
        self.recode(color, |channel| self.decode(channel))
    }

    #[inline]
    fn recode(self, color: Vec4, curve: impl Fn(f32) -> f32) -> Vec4 {
        if self == Self::Gamma {
            return color;
        }
        let alpha = color.w;
        let channel =
            |value: f32| if value < alpha { curve(value / alpha) * alpha } else { alpha + curve(value - alpha) };
        color.truncate().max(Vec3::ZERO).map(channel).extend(alpha)
    }

    /// The colour in this space, multiplied by its alpha.
    pub fn premultiply(self, color: Color) -> Vec4 {
        (Vec3::new(color.r, color.g, color.b).map(|channel| self.decode(channel)) * color.a).extend(color.a)
    }
}
