//! What trails, ribbons and the lines of props share: how a strip changes along its length.

use std::ops::Div;

use emberlay_base::{MaterialDesc, describe::Describe};
use serde::{Deserialize, Serialize};

use super::Purpose;
use crate::values::{ColorValue, CompiledColor, CompiledValue, Value};

/// The most quads that slicing adds to the strips of one effect, and the most sharp corners that are bevelled.
const MAX_SLICES: usize = 1 << 18;
const MAX_BEVELS: usize = 1 << 17;

/// How a texture lies along a strip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum TextureMode {
    /// Once over its length.
    #[default]
    Stretch,
    /// Once for each unit of length. The material's tiling changes that.
    Tile,
    /// Once in all, with an equal share on each segment.
    Distribute,
    /// Once on each segment.
    PerSegment,
}

impl TextureMode {
    /// How much the texture coordinate grows with each unit of a strip's length, and with each of its segments.
    ///
    /// `T` is a number, or one for each lane.
    #[inline(always)]
    pub(crate) fn rates<T: Copy + Div<Output = T>>(
        self,
        length: T,
        tile: T,
        segments: T,
        [zero, one]: [T; 2],
    ) -> (T, T) {
        match self {
            Self::Stretch => (one / length, zero),
            Self::Tile => (one / tile, zero),
            Self::Distribute => (zero, one / segments),
            Self::PerSegment => (zero, one),
        }
    }
}

/// How strips change from their first point to their last.
#[derive(Clone, Debug)]
pub struct StripProfile {
    pub width: CompiledValue,
    pub color: Option<CompiledColor>,
    pub texture_mode: TextureMode,
    /// For all the strips together.
    pub spare_slices: usize,
    pub spare_bevels: usize,
}

impl StripProfile {
    /// `strip_count` is how many of the effect's emitters and props share the limits.
    pub fn new(
        width: &Value,
        color: &ColorValue,
        texture_mode: TextureMode,
        material: Option<&MaterialDesc>,
        strip_count: usize,
    ) -> Self {
        let is_textured =
            material.is_some_and(|it| it.texture.is_some() || it.dissolve.is_some() || it.shader.is_some());
        let sharers = strip_count.max(1);
        Self {
            width: CompiledValue::new(width, Purpose::Strip.axis(0)),
            color: CompiledColor::unless_white(color, Purpose::Strip.axis(1)),
            texture_mode,
            spare_slices: if is_textured { MAX_SLICES / sharers } else { 0 },
            spare_bevels: MAX_BEVELS / sharers,
        }
    }
}
