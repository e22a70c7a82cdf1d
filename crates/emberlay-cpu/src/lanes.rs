//! Sixteen pixels at once.
//!
//! Every function that takes a [`Simd`] token is either `#[inline(always)]` or wraps its body in `vectorize`, and none
//! hands vectors to a closure: code that is not inlined there is compiled without the CPU's wider instructions.

use emberlay::ColorSpace;
use fearless_simd::{f32x16, prelude::*, u32x16};
use glam::{Affine2, Vec2, Vec3, Vec4};

/// Pixels along each side of a block.
pub const BLOCK: usize = 4;
/// Rows of pixels in a band.
pub const BAND: usize = 16;
/// Blocks in one column of a band.
pub const COLUMN: usize = BAND / BLOCK;
/// Blocks that pass through the stages together; few enough to stay in the nearest cache.
pub const CHUNK: usize = 32;

/// One number for each pixel of a block, in rows.
pub type Lanes<S> = f32x16<S>;
pub type Uv<S> = [Lanes<S>; 2];
pub type Rgba<S> = [Lanes<S>; 4];

/// Where the centres of a block's pixels lie in it.
const ACROSS: [f32; 16] = [0.5, 1.5, 2.5, 3.5, 0.5, 1.5, 2.5, 3.5, 0.5, 1.5, 2.5, 3.5, 0.5, 1.5, 2.5, 3.5];
const DOWN: [f32; 16] = [0.5, 0.5, 0.5, 0.5, 1.5, 1.5, 1.5, 1.5, 2.5, 2.5, 2.5, 2.5, 3.5, 3.5, 3.5, 3.5];

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> Lanes<S> {
    Lanes::splat(simd, value)
}

#[inline(always)]
pub fn splat_color<S: Simd>(simd: S, color: Vec4) -> Rgba<S> {
    [splat(simd, color.x), splat(simd, color.y), splat(simd, color.z), splat(simd, color.w)]
}

/// The centres of the pixels of the block with this top left corner.
#[inline(always)]
pub fn centers<S: Simd>(simd: S, corner: Vec2) -> Uv<S> {
    [Lanes::load_array(simd, ACROSS) + corner.x, Lanes::load_array(simd, DOWN) + corner.y]
}

/// The top left corner of a band's block. Blocks are numbered down each column, and then across.
#[inline(always)]
pub fn block_corner(block: usize) -> Vec2 {
    Vec2::new((block / COLUMN * BLOCK) as f32, (block % COLUMN * BLOCK) as f32)
}

/// A value that changes evenly over the band: `x * plane.x + y * plane.y + plane.z`.
#[inline(always)]
pub fn on_plane<S: Simd>(plane: Vec3, [x, y]: Uv<S>) -> Lanes<S> {
    x.mul_add(plane.x, y.mul_add(plane.y, plane.z))
}

#[inline(always)]
pub fn transform<S: Simd>(by: &Affine2, point: Uv<S>) -> Uv<S> {
    let across = by.matrix2.x_axis;
    let down = by.matrix2.y_axis;
    let offset = by.translation;
    [on_plane(Vec3::new(across.x, down.x, offset.x), point), on_plane(Vec3::new(across.y, down.y, offset.y), point)]
}

#[inline(always)]
pub fn length<S: Simd>([x, y]: Uv<S>) -> Lanes<S> {
    x.mul_add(x, y * y).sqrt()
}

/// Where a radial gradient reads its ramp.
#[inline(always)]
pub fn radial<S: Simd>(uv: Uv<S>) -> Uv<S> {
    [length(uv), splat(uv[0].simd, 0.5)]
}

/// Clamps to 0..1. NaN gives 0.
#[inline(always)]
pub fn saturate<S: Simd>(value: Lanes<S>) -> Lanes<S> {
    value.max_precise(0.0).min(1.0)
}

/// 1 minus the value.
#[inline(always)]
pub fn one_minus<S: Simd>(value: Lanes<S>) -> Lanes<S> {
    splat(value.simd, 1.0) - value
}

#[inline(always)]
pub fn lerp<S: Simd>(from: Lanes<S>, to: Lanes<S>, share: Lanes<S>) -> Lanes<S> {
    (to - from).mul_add(share, from)
}

/// [`ColorSpace::decode`] for linear space, from 0 to 1. The plain numbers here and in [`encode`] are sRGB's own.
#[inline(always)]
pub fn decode<S: Simd>(srgb: Lanes<S>) -> Lanes<S> {
    // base^2.4 is base² times root^0.8, and this Chebyshev fit of the latter is within 0.00005.
    let base = srgb.mul_add(1.0 / 1.055, 0.055 / 1.055);
    let curved = base * base * quartic(base.sqrt(), [0.044_506_7, 1.257_288, -0.530_030_2, 0.311_503_2, -0.083_287_39]);
    srgb.simd_le(0.04045).select(srgb * (1.0 / 12.92), curved)
}

/// [`ColorSpace::encode`] for linear space, from 0 to 1.
#[inline(always)]
pub fn encode<S: Simd>(light: Lanes<S>) -> Lanes<S> {
    // A Chebyshev fit in the fourth root, within 0.00005.
    let curved = quartic(light.sqrt().sqrt(), [-0.065_081_31, 0.199_953_6, 1.112_09, -0.323_431_7, 0.076_492_5]);
    light.simd_le(0.003_130_8).select(light * 12.92, curved)
}

#[inline(always)]
fn quartic<S: Simd>(x: Lanes<S>, [a, b, c, d, e]: [f32; 5]) -> Lanes<S> {
    x.mul_add(e, d).mul_add(x, c).mul_add(x, b).mul_add(x, a)
}

/// The bytes that a target holds for colours in `space`.
#[inline(always)]
pub fn to_bytes<S: Simd>(simd: S, color: Rgba<S>, space: ColorSpace) -> [[u8; 4]; 16] {
    let mut packed = u32x16::splat(simd, 0);
    for (index, mut channel) in color.into_iter().enumerate() {
        if space == ColorSpace::Linear && index < 3 {
            channel = encode(channel);
        }
        let byte: fearless_simd::i32x16<S> = saturate(channel).mul_add(255.0, 0.5).to_int();
        packed |= byte.cast_unsigned() << (8 * index as u32);
    }
    packed.to_array().map(u32::to_le_bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fitted_curves_keep_every_byte() {
        fearless_simd::dispatch!(fearless_simd::Level::new(), simd => for byte in 0..=255 {
            let srgb = f32::from(byte) / 255.0;
            let light = decode(splat(simd, srgb));
            assert!((light[0] - ColorSpace::Linear.decode(srgb)).abs() < 1e-4);
            assert_eq!(to_bytes(simd, [light; 4], ColorSpace::Linear)[0][..3], [byte; 3]);
        });
    }
}
