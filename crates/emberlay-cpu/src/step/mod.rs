//! Draws a layer that is a filter's step, row by row, as [`DrawList::step_at`](emberlay::DrawList::step_at) defines it.
//!
//! Resampling and spreading, which blurs and outlines are made of, work on whole rows. The rarer kernels use the
//! definition itself.

mod resample;
mod spread;

use emberlay::{
    ColorSpace,
    list::{Join, Kernel, Step, StepInput, Taps},
};
use fearless_simd::{dispatch, prelude::*};
use glam::{IVec2, UVec2, Vec2, Vec4};

use self::{resample::Resampler, spread::Spreader};
use crate::{
    band::decode_color,
    lanes::{BAND, CHUNK, Lanes, Rgba, one_minus, splat, splat_color, to_bytes},
    layer::Pass,
    ops::{OpRunner, from_srgb, mixed, straight, to_srgb},
    workers::Workers,
};

/// Pixels of a row in one vector for each channel.
const RUN: usize = 16;

/// A layer that a step reads.
#[derive(Clone, Copy)]
struct Input<'a> {
    placing: StepInput,
    texels: &'a [[u8; 4]],
    size: UVec2,
    space: ColorSpace,
}

impl<'a> Input<'a> {
    fn new(pass: Pass<'a>, placing: StepInput) -> Self {
        let size = pass.list.layers()[placing.layer as usize].bounds.size().as_uvec2();
        Self { placing, texels: pass.pictures.layer(placing.layer), size, space: pass.space }
    }

    #[inline]
    fn bytes(&self, at: IVec2) -> [u8; 4] {
        self.placing.texel(at, self.size).map_or([0; 4], |at| self.texels[(at.y * self.size.x + at.x) as usize])
    }

    #[inline]
    fn texel(&self, at: IVec2) -> Vec4 {
        decode_color(self.bytes(at), self.space)
    }
}

enum RowKernel<'a> {
    Resample(Resampler<'a>),
    Spread(Spreader<'a>),
    Other(Input<'a>),
}

/// One thread's working memory for a step.
struct StepBand<'a, S: Simd> {
    simd: S,
    pass: Pass<'a>,
    step: &'a Step,
    width: usize,
    kernel: RowKernel<'a>,
    base: Option<Resampler<'a>>,
    /// What the kernel gives and what the base has, padded to whole runs.
    row: Vec<Vec4>,
    base_row: Vec<Vec4>,
    colors: Vec<Rgba<S>>,
    runner: OpRunner<'a, S>,
}

/// Writes all of `pixels`.
pub fn draw(pass: Pass, step: &Step, workers: Workers, pixels: &mut [[u8; 4]]) {
    let width = pass.layer.bounds.size().x as usize;
    // A step may read far more than it writes.
    let work = pixels.len().max(pass.pictures.layer(step.input.layer).len());
    dispatch!(workers.level, simd => workers.each_band(
        work,
        pixels.chunks_mut(BAND * width),
        || StepBand::new(simd, pass, step),
        |band, number, rows| band.draw(number * BAND, rows),
    ));
}

impl<'a, S: Simd> StepBand<'a, S> {
    fn new(simd: S, pass: Pass<'a>, step: &'a Step) -> Self {
        let width = pass.layer.bounds.size().x as usize;
        let input = Input::new(pass, step.input);
        let kernel = if let Kernel::Resample(taps) = step.kernel {
            RowKernel::Resample(Resampler::new(input, taps, width))
        } else if let Kernel::Spread(spread) = step.kernel {
            Spreader::new(input, spread, width).map_or(RowKernel::Other(input), RowKernel::Spread)
        } else {
            RowKernel::Other(input)
        };
        let row = vec![Vec4::ZERO; width.next_multiple_of(RUN)];
        Self {
            simd,
            pass,
            step,
            width,
            kernel,
            base: step.base.map(|(base, _)| Resampler::new(Input::new(pass, base), [Taps::LINEAR; 2], width)),
            base_row: row.clone(),
            row,
            colors: vec![splat_color(simd, Vec4::ZERO); CHUNK],
            runner: OpRunner::new(simd, pass.list, pass.pictures),
        }
    }

    fn draw(&mut self, top: usize, rows: &mut [[u8; 4]]) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                if let RowKernel::Spread(spreader) = &mut self.kernel {
                    spreader.begin_band(top);
                }
                for (y, pixels) in (top..).zip(rows.chunks_mut(self.width)) {
                    self.read_row(y);
                    for (first, pixels) in (0..).step_by(CHUNK * RUN).zip(pixels.chunks_mut(CHUNK * RUN)) {
                        self.finish(first, y, pixels);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn read_row(&mut self, y: usize) {
        let row = &mut self.row[..self.width];
        match &mut self.kernel {
            RowKernel::Resample(resampler) => resampler.read_row(y, row),
            RowKernel::Spread(spreader) => spreader.read_row(y, row),
            RowKernel::Other(input) => {
                for (x, color) in row.iter_mut().enumerate() {
                    let pixel = Vec2::new(x as f32, y as f32) + 0.5;
                    *color = self.pass.list.kernel_at(self.step, pixel, self.pass.space, |at| input.texel(at));
                }
            }
        }
        if let Some(base) = &mut self.base {
            base.read_row(y, &mut self.base_row[..self.width]);
        }
    }

    /// The twin of [`DrawList::finish_step`](emberlay::DrawList::finish_step), for the pixels from `first` on.
    #[inline(always)]
    fn finish(&mut self, first: usize, y: usize, pixels: &mut [[u8; 4]]) {
        let Self { simd, step, .. } = *self;
        let space = self.pass.space;
        let colors = &mut self.colors[..pixels.len().div_ceil(RUN)];
        let join = step.base.map(|(_, join)| join);
        let is_srgb = !step.ops.ops.is_empty() || matches!(join, Some(Join::Onto(_)));
        for (color, run) in colors.iter_mut().zip(self.row[first..].as_chunks::<RUN>().0) {
            *color = if is_srgb { to_srgb(channels_of(simd, run), space) } else { channels_of(simd, run) };
        }
        if !step.ops.ops.is_empty() {
            for (index, center) in self.runner.centers[..colors.len()].iter_mut().enumerate() {
                let across = Lanes::from_fn(simd, |lane| lane as f32 + 0.5) + (first + index * RUN) as f32;
                *center = [across, splat(simd, y as f32 + 0.5)];
            }
            self.runner.run(&step.ops, colors);
        }
        let bases = self.base_row[first..].as_chunks::<RUN>().0;
        for ((&color, base), pixels) in colors.iter().zip(bases).zip(pixels.chunks_mut(RUN)) {
            let own = if is_srgb { from_srgb(color, space) } else { color };
            let joined = match join {
                None => own,
                Some(Join::Under) => over(channels_of(simd, base), own),
                Some(Join::Over) => over(own, channels_of(simd, base)),
                Some(Join::Onto(mix)) => {
                    from_srgb(mixed(mix, to_srgb(channels_of(simd, base), space), straight(color)), space)
                }
            };
            pixels.copy_from_slice(&to_bytes(simd, joined, space)[..pixels.len()]);
        }
    }
}

#[inline(always)]
fn channels_of<S: Simd>(simd: S, run: &[Vec4; RUN]) -> Rgba<S> {
    let [a, b, c, d]: [[f32; RUN]; 4] = bytemuck::cast(*run);
    let (first_even, first_odd) = Lanes::load_array(simd, a).deinterleave(Lanes::load_array(simd, b));
    let (second_even, second_odd) = Lanes::load_array(simd, c).deinterleave(Lanes::load_array(simd, d));
    let (red, blue) = first_even.deinterleave(second_even);
    let (green, alpha) = first_odd.deinterleave(second_odd);
    [red, green, blue, alpha]
}

#[inline(always)]
fn over<S: Simd>(upper: Rgba<S>, mut lower: Rgba<S>) -> Rgba<S> {
    let uncovered = one_minus(upper[3]);
    for (lower, upper) in lower.iter_mut().zip(upper) {
        *lower = lower.mul_add(uncovered, upper);
    }
    lower
}
