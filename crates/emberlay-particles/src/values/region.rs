//! Parts of a texture.

use emberlay_base::{
    Rect,
    describe::{Allowed, Describe, InvalidValue, Schema},
};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A part of a texture: left, top, width and height, as shares of the whole.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region(pub f32, pub f32, pub f32, pub f32);

impl Region {
    /// The whole texture.
    pub const WHOLE: Self = Self(0.0, 0.0, 1.0, 1.0);

    /// The region's texture coordinates.
    pub const fn to_rect(self) -> Rect {
        Rect::xywh(self.0, self.1, self.2, self.3)
    }

    /// The part of the texture that it reads, the right way round. Along an axis on which it leaves the texture, or has
    /// no length, that is all of it.
    pub fn cell(self) -> Rect {
        /// Shares that are meant to add up to 1 may be over by this much.
        const ROUNDING: f32 = 1e-4;
        let Rect { min, max } = Rect::from_points(self.to_rect().corners());
        let inside = min.cmpge(Vec2::splat(-ROUNDING)) & max.cmple(Vec2::splat(1.0 + ROUNDING)) & min.cmplt(max);
        Rect::new(Vec2::select(inside, min, Vec2::ZERO), Vec2::select(inside, max, Vec2::ONE))
    }

    /// The region's texture coordinates, as shares of its [`cell`](Self::cell).
    pub(crate) fn within_cell(self) -> Rect {
        let rect = self.to_rect();
        let cell = self.cell();
        Rect::new((rect.min - cell.min) / cell.size(), (rect.max - cell.min) / cell.size())
    }
}

impl Default for Region {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl Describe for Region {
    fn schema() -> Schema {
        Schema::Whole("Region")
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        [self.0, self.1, self.2, self.3].check(allowed)
    }
}
