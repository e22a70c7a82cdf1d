use emberlay_base::Span;
use glam::{Affine2, Mat2, UVec2, Vec2, Vec4};

use crate::{
    Color, ColorSpace, Image,
    list::{MIN_DIVISOR, Mips},
};

/// Colours that change across a box, to fill or to mask with. Keep it between frames: it holds a small texture.
///
/// Points are shares of the box: (0, 0) is its top left and (1, 1) its bottom right. Stops are `(position, colour)`,
/// with positions from 0 to 1; the end colours go on beyond them.
///
/// For colours along a line or over a particle's life, see [`particles::Gradient`](crate::particles::Gradient).
#[derive(Clone, Debug)]
pub struct Gradient {
    pub(crate) ramp: Image,
    pub(crate) ramp_from_box: Affine2,
    pub(crate) radial: bool,
}

/// Two texels for each 8-bit level, so that a ramp from black to white skips none.
const RAMP_TEXELS: u32 = 512;

impl Gradient {
    /// Runs along the line between two points.
    pub fn linear(from: Vec2, to: Vec2, stops: &[(f32, Color)]) -> Self {
        let slope = (to - from) / from.distance_squared(to).max(MIN_DIVISOR * MIN_DIVISOR);
        let matrix = Mat2::from_cols(Vec2::new(slope.x, 0.0), Vec2::new(slope.y, 0.0));
        let ramp_from_box = Affine2::from_mat2_translation(matrix, Vec2::new(-slope.dot(from), 0.5));
        Self { ramp: ramp(stops), ramp_from_box, radial: false }
    }

    /// Runs from a centre out to an ellipse.
    pub fn radial(center: Vec2, radius: Vec2, stops: &[(f32, Color)]) -> Self {
        let scale = radius.abs().max(Vec2::splat(MIN_DIVISOR)).recip();
        let ramp_from_box = Affine2::from_scale(scale) * Affine2::from_translation(-center);
        Self { ramp: ramp(stops), ramp_from_box, radial: true }
    }
}

fn ramp(stops: &[(f32, Color)]) -> Image {
    let mut stops: Vec<_> = stops.iter().map(|&(at, color)| (at, ColorSpace::Gamma.premultiply(color))).collect();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    let texel = |index: u32| {
        let position = index as f32 / (RAMP_TEXELS - 1) as f32;
        let span = Span::around(&stops, position);
        let color = span.map_or(Vec4::ZERO, |span| span.from.1.lerp(span.to.1, span.progress(position)));
        Color::new(color.x, color.y, color.z, color.w).to_rgba8()
    };
    Image::from_mips(Mips::single(UVec2::new(RAMP_TEXELS, 1), (0..RAMP_TEXELS).map(texel).collect()))
}
