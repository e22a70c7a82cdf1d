//! The greatest or least alpha around each pixel of a row.
//!
//! Where the input's texels are the step's pixels, a reading has the same weights all along the row.

use emberlay::list::Spread;
use glam::{IVec2, Mat2, Vec2, Vec4};

use super::Input;
use crate::lanes::BAND;

pub(super) struct Spreader<'a> {
    input: Input<'a>,
    readings: Vec<Reading>,
    inward: bool,
    /// The pixels around a band that the readings reach.
    margin: IVec2,
    /// The input's alpha over a band and its margin, in rows of `stride`. It is negative if the spread is inward.
    alphas: Vec<f32>,
    stride: usize,
    greatest: Vec<f32>,
}

struct Reading {
    /// Of its top left texel in the alphas, for the band's first pixel.
    index: usize,
    /// Of the upper texels and then the lower ones.
    weights: [f32; 4],
}

impl<'a> Spreader<'a> {
    /// There is none for an input that is scaled, or lies between pixels.
    pub fn new(input: Input<'a>, spread: Spread, width: usize) -> Option<Self> {
        let placing = input.placing.texel_from_pixel;
        if placing.matrix2 != Mat2::IDENTITY || placing.translation.fract() != Vec2::ZERO {
            return None;
        }
        let margin = spread.radius.ceil().as_ivec2() + 1;
        let stride = width + 2 * margin.x as usize;
        let readings = spread.offsets().map(|offset| {
            let corner = (offset.floor().as_ivec2() + margin).as_usizevec2();
            let Vec2 { x, y } = offset - offset.floor();
            let weights = [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y];
            Reading { index: corner.y * stride + corner.x, weights }
        });
        Some(Self {
            input,
            readings: readings.collect(),
            inward: spread.inward,
            margin,
            alphas: vec![0.0; stride * (BAND + 2 * margin.y as usize)],
            stride,
            greatest: vec![0.0; width],
        })
    }

    fn sign(&self) -> f32 {
        if self.inward { -1.0 } else { 1.0 }
    }

    #[inline(always)]
    pub fn begin_band(&mut self, top: usize) {
        let corner = self.input.placing.texel_from_pixel.translation.as_ivec2() + IVec2::Y * top as i32 - self.margin;
        let scale = self.sign() / 255.0;
        for (y, row) in (corner.y..).zip(self.alphas.chunks_mut(self.stride)) {
            for (x, alpha) in (corner.x..).zip(row) {
                *alpha = f32::from(self.input.bytes(IVec2::new(x, y))[3]) * scale;
            }
        }
    }

    #[inline(always)]
    pub fn read_row(&mut self, y: usize, row: &mut [Vec4]) {
        let width = row.len();
        self.greatest.fill(-1.0);
        for &Reading { index, weights } in &self.readings {
            let first = index + y % BAND * self.stride;
            let texels = [0, 1, self.stride, self.stride + 1].map(|step| &self.alphas[first + step..][..width]);
            for (x, greatest) in self.greatest[..width].iter_mut().enumerate() {
                let upper = texels[0][x] * weights[0] + texels[1][x] * weights[1];
                let alpha = upper + texels[2][x] * weights[2] + texels[3][x] * weights[3];
                // Unlike `max`, a comparison is one instruction.
                *greatest = if alpha > *greatest { alpha } else { *greatest };
            }
        }
        let sign = self.sign();
        row.iter_mut().zip(&self.greatest).for_each(|(color, greatest)| *color = Vec4::splat(greatest * sign));
    }
}
