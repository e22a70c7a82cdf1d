//! Which pixels of a band a sprite or a triangle covers.
//!
//! A pixel is covered if its centre is inside, or on a top or left edge. Where an edge crosses a row depends on its two
//! ends alone, so primitives that share an edge leave no gap and do not overlap.

use std::ops::Range;

use emberlay::Rect;
use fearless_simd::{mask32x16, prelude::*};
use glam::{Affine2, DAffine2, DVec2, Vec2, Vec3};

use crate::lanes::{BAND, BLOCK, COLUMN, Lanes, Uv, centers, splat};

/// The part of a primitive that lies in one block.
#[derive(Clone, Copy)]
pub struct Patch {
    /// The block's top left corner in the band.
    pub corner: Vec2,
    block: u32,
    /// One bit for each covered pixel.
    pixels: u32,
}

impl Patch {
    #[inline(always)]
    pub fn block(&self) -> usize {
        self.block as usize
    }

    #[inline(always)]
    pub fn covered<S: Simd>(&self, simd: S) -> mask32x16<S> {
        mask32x16::from_bitmask(simd, self.pixels.into())
    }

    #[inline(always)]
    pub fn centers<S: Simd>(&self, simd: S) -> Uv<S> {
        centers(simd, self.corner)
    }
}

/// The bands that hold the centres of the rows from `top` to `bottom`, measured from the first band's top.
pub fn bands_between(top: f32, bottom: f32) -> Range<usize> {
    // Only row centres count, and half a pixel more is slack for rounding.
    if top < bottom {
        top as usize / BAND..(bottom as usize + usize::from(bottom.fract() > 0.0)).div_ceil(BAND)
    } else {
        0..0
    }
}

/// Replaces `patches` by those of a convex polygon, inside the whole pixels of `window`. Returns the columns of blocks
/// that they lie in. Corners and window are relative to the band.
#[inline(always)]
pub fn scan<S: Simd, const N: usize>(
    simd: S,
    corners: [DVec2; N],
    window: Rect,
    patches: &mut Vec<Patch>,
) -> Range<usize> {
    patches.clear();
    let (left, right) = spans(simd, corners, window);
    let mut first = usize::MAX;
    let mut end = 0;
    for row in 0..COLUMN {
        let left = block_rows(left, row);
        let right = block_rows(right, row);
        let columns = left.reduce_min() as usize / BLOCK..(right.reduce_max() as usize).div_ceil(BLOCK);
        if columns.is_empty() {
            continue;
        }
        first = first.min(columns.start);
        end = end.max(columns.end);
        let mut corner = Vec2::new((columns.start * BLOCK) as f32, (row * BLOCK) as f32);
        for column in columns {
            let [x, _] = centers(simd, corner);
            let pixels = (x.simd_gt(left) & x.simd_lt(right)).to_bitmask() as u32;
            if pixels != 0 {
                patches.push(Patch { corner, block: (column * COLUMN + row) as u32, pixels });
            }
            corner.x += BLOCK as f32;
        }
    }
    first..end
}

/// For each of the band's rows, where its covered pixels start and end. An empty row starts far to the right of its
/// end.
#[inline(always)]
fn spans<S: Simd, const N: usize>(simd: S, corners: [DVec2; N], window: Rect) -> (Lanes<S>, Lanes<S>) {
    /// Beyond any picture, in pixels.
    const FAR: f32 = 1e9;
    /// Keeps a level edge's slope finite in an `f32`, also when it is multiplied by a row.
    const MAX_SLOPE: f64 = 1e30;
    let row = Lanes::from_fn(simd, |row| row as f32);
    let mut left = splat(simd, FAR);
    let mut right = splat(simd, -FAR);
    for index in 0..N {
        let a = corners[index] - 0.5;
        let b = corners[(index + 1) % N] - 0.5;
        let (top, bottom) = if a.y < b.y { (a, b) } else { (b, a) };
        let first = top.y.ceil().max(0.0);
        let end = bottom.y.ceil();
        // Starting from the first row keeps the precision of a very long or very flat edge.
        let slope = (bottom.x - top.x) / (bottom.y - top.y);
        let start = (first - top.y) * slope + top.x;
        let x = (row - first as f32) * (slope.clamp(-MAX_SLOPE, MAX_SLOPE) as f32) + start as f32;
        let crosses = row.simd_ge(first as f32) & row.simd_lt(end as f32);
        left = crosses.select(left.min(x), left);
        right = crosses.select(right.max(x), right);
    }
    let left = left.ceil().max(window.min.x);
    let right = right.ceil().min(window.max.x);
    let is_covered = left.simd_lt(right) & row.simd_ge(window.min.y) & row.simd_lt(window.max.y);
    (is_covered.select(left, splat(simd, FAR)), is_covered.select(right, splat(simd, 0.0)))
}

/// Spreads the values of a block's four rows over their pixels.
#[inline(always)]
fn block_rows<S: Simd>(rows: Lanes<S>, row: usize) -> Lanes<S> {
    let [a, b, c, d] = rows.as_array().as_chunks::<BLOCK>().0[row];
    Lanes::load_array(rows.simd, [a, a, a, a, b, b, b, b, c, c, c, c, d, d, d, d])
}

/// Interpolates values that are given at three corners.
#[derive(Clone, Copy)]
pub struct Interpolator {
    /// From a point in the band to the weights of the second and third corner.
    pub weights: Affine2,
}

impl Interpolator {
    #[inline(always)]
    pub fn new([a, b, c]: [DVec2; 3]) -> Self {
        let inverse = DAffine2::from_cols(b - a, c - a, a).inverse();
        Self { weights: Affine2::from_mat2_translation(inverse.matrix2.as_mat2(), inverse.translation.as_vec2()) }
    }

    /// For [`on_plane`](crate::lanes::on_plane).
    #[inline(always)]
    pub fn plane(&self, [a, b, c]: [f32; 3]) -> Vec3 {
        let rise = Vec2::new(b - a, c - a);
        let Affine2 { matrix2, translation } = self.weights;
        Vec3::new(matrix2.x_axis.dot(rise), matrix2.y_axis.dot(rise), translation.dot(rise) + a)
    }

    /// From a point in the band to a pair of values.
    #[inline(always)]
    pub fn pairs(&self, [a, b, c]: [Vec2; 3]) -> Affine2 {
        Affine2::from_cols(b - a, c - a, a) * self.weights
    }
}
