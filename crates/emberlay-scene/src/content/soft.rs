//! Boxes with blurred edges, for shadows and glows. A soft clip will not do: its corners are creased.

use emberlay::{Ease, Image};
use glam::Vec2;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SoftBox {
    /// Clockwise from the top left.
    pub radius: [f32; 4],
    pub softness: f32,
}

/// The texels along each side of a corner.
const CORNER: u32 = 64;
/// The texels between two corners, which stretch.
const MIDDLE: u32 = 4;

impl SoftBox {
    pub fn nine_slice(self) -> Option<Image> {
        let texel = self.radius.into_iter().fold(self.softness, f32::max) / CORNER as f32;
        let side = 2 * CORNER + MIDDLE;
        let alpha = |index: u32| {
            let from_middle =
                (Vec2::new((index % side) as f32, (index / side) as f32) + 0.5 - side as f32 / 2.0) * texel;
            let corner = [[0, 1], [3, 2]][usize::from(from_middle.y > 0.0)][usize::from(from_middle.x > 0.0)];
            let radius = self.radius[corner].max(self.softness);
            let beyond = from_middle.abs() - (side as f32 / 2.0 * texel - radius);
            let inside = ((radius - beyond.max(Vec2::ZERO).length()) / self.softness).clamp(0.0, 1.0);
            (Ease::SmoothStep.at(inside.into()) * 255.0).round() as u8
        };
        let image = Image::from_alpha8(side, side, &(0..side * side).map(alpha).collect::<Vec<_>>()).ok()?;
        Some(image.with_border(CORNER as f32).with_border_scale(texel))
    }
}
