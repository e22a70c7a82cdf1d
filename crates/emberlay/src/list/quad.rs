//! A sprite on the target.

use glam::{Affine2, Vec2};

use super::{DrawCommand, MIN_DIVISOR};
use crate::Sprite;

/// The parallelogram whose pixels a sprite shades. With anti-aliased edges it is half a pixel larger all round.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Quad {
    /// From the sprite's own coordinates to target space.
    pub target_from_uv: Affine2,
    /// The sprite's width and height in widths of the filter, which is about a pixel; if it is anti-aliased.
    pub smooth_size: Option<Vec2>,
}

impl DrawCommand {
    /// Where one of the draw's sprites lies.
    #[inline]
    pub fn quad(&self, sprite: &Sprite) -> Quad {
        let across = self.transform.matrix2 * sprite.right * 2.0;
        let down = self.transform.matrix2 * sprite.up * -2.0;
        let corner = self.transform.transform_point2(sprite.center) - (across + down) / 2.0;
        let area = across.perp_dot(down).abs();
        let sides = Vec2::new(down.length(), across.length());
        let is_smooth = area > MIN_DIVISOR && area < self.smooth_below * sides.max_element();
        let smooth_size =
            is_smooth.then(|| area / sides / (Quad::SLIVER_SLOPE * area / sides.element_product()).min(1.0));
        Quad { target_from_uv: Affine2::from_cols(across, down, corner), smooth_size }
    }
}

impl Quad {
    /// Where a sprite's sides are nearly parallel, a whole pixel would reach far along them. So the filter's width is
    /// this times the sine of their angle, up to 1: it narrows below about 10°.
    pub const SLIVER_SLOPE: f32 = 6.0;

    /// How many pixels a quad can reach beyond its sprite: at the tip of a sliver, half a filter along each side.
    pub const MAX_GROWTH: f32 = Self::SLIVER_SLOPE;

    /// How far the quad reaches beyond 0 and 1 in the sprite's own coordinates.
    #[inline]
    pub fn margin(&self) -> Vec2 {
        self.smooth_size.map_or(Vec2::ZERO, |size| 0.5 / size)
    }

    /// In target space, clockwise on the texture from its top left.
    #[inline]
    pub fn corners(&self) -> [Vec2; 4] {
        let low = -self.margin();
        let high = 1.0 + self.margin();
        [low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)]
            .map(|uv| self.target_from_uv.transform_point2(uv))
    }

    /// How much of the pixel at these coordinates the sprite covers.
    pub fn coverage(&self, uv: Vec2) -> f32 {
        self.smooth_size
            .map_or(1.0, |size| ((0.5 - (uv - 0.5).abs()) * size + 0.5).min(size).saturate().element_product())
    }
}
