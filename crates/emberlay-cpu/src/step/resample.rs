//! Weighted means of texels for a row of pixels: first down, over whole rows of the input, and then across.

use emberlay::{ColorSpace, list::Taps};
use glam::{IVec2, Vec4};

use super::Input;
use crate::band::decode_color;

pub(super) struct Resampler<'a> {
    input: Input<'a>,
    down: Taps,
    across: Across,
    /// The input's column that `line` and `rows` start at, which may lie outside it.
    left: i32,
    /// The mean down each column.
    line: Vec<Vec4>,
    /// The latest rows of the input as floats, each at its number modulo their count.
    rows: Vec<Row>,
    weights: Vec<f32>,
}

#[derive(Clone)]
struct Row {
    number: Option<i32>,
    colors: Vec<Vec4>,
}

/// The taps across, for each pixel of a row.
enum Across {
    /// Each pixel is one texel, as it is.
    Copy,
    /// The texels start a stride apart and have the same weights.
    Even { stride: usize, weights: Vec<f32> },
    /// Each pixel's first texel in the line, and all the weights, pixel after pixel.
    Any { firsts: Vec<usize>, weights: Vec<f32> },
}

fn push_weights(taps: Taps, position: f32, weights: &mut Vec<f32>) {
    let first = weights.len();
    weights.extend(taps.span(position).map(|texel| taps.weight(position, texel)));
    let total: f32 = weights[first..].iter().sum();
    weights[first..].iter_mut().for_each(|weight| *weight /= total);
}

impl<'a> Resampler<'a> {
    pub fn new(input: Input<'a>, [taps, down]: [Taps; 2], width: usize) -> Self {
        let placing = input.placing.texel_from_pixel;
        let stride = placing.matrix2.x_axis.x;
        let position = |x: usize| (x as f32 + 0.5) * stride + placing.translation.x;
        let ends = [0, width - 1].map(|x| taps.span(position(x)));
        let mut columns = ends[0].start.min(ends[1].start)..ends[0].end.max(ends[1].end);
        let mut weights = Vec::new();
        let across = if taps == Taps::LINEAR && stride == 1.0 && placing.translation.x.fract() == 0.0 {
            columns = placing.translation.x as i32..placing.translation.x as i32 + width as i32;
            Across::Copy
        } else if stride >= 1.0 && stride.fract() == 0.0 {
            push_weights(taps, position(0), &mut weights);
            Across::Even { stride: stride as usize, weights }
        } else {
            (0..width).for_each(|x| push_weights(taps, position(x), &mut weights));
            let firsts = (0..width).map(|x| (taps.span(position(x)).start - columns.start) as usize).collect();
            Across::Any { firsts, weights }
        };
        let line = vec![Vec4::ZERO; columns.len()];
        // The rows of a box are read by one pixel each, so none is worth keeping.
        let kept_rows = if matches!(down, Taps::Box(2..)) { 1 } else { 2 * down.pairs() as usize };
        let rows = vec![Row { number: None, colors: line.clone() }; kept_rows];
        Self { input, down, across, left: columns.start, line, rows, weights: Vec::new() }
    }

    #[inline(always)]
    pub fn read_row(&mut self, y: usize, row: &mut [Vec4]) {
        self.mix_rows(y);
        match &self.across {
            Across::Copy => row.copy_from_slice(&self.line),
            Across::Even { stride: 1, weights } => {
                row.fill(Vec4::ZERO);
                for (first, &weight) in weights.iter().enumerate() {
                    add_times(row, &self.line[first..], weight);
                }
            }
            Across::Even { stride, weights } => {
                for (color, first) in row.iter_mut().zip((0..).step_by(*stride)) {
                    *color = weighted(&self.line[first..], weights);
                }
            }
            Across::Any { firsts, weights } => {
                let each = weights.chunks(weights.len() / firsts.len());
                for ((color, &first), weights) in row.iter_mut().zip(firsts).zip(each) {
                    *color = weighted(&self.line[first..], weights);
                }
            }
        }
    }

    #[inline(always)]
    fn mix_rows(&mut self, y: usize) {
        let placing = self.input.placing.texel_from_pixel;
        let position = (y as f32 + 0.5) * placing.matrix2.y_axis.y + placing.translation.y;
        self.weights.clear();
        push_weights(self.down, position, &mut self.weights);
        self.line.fill(Vec4::ZERO);
        for (number, &weight) in self.down.span(position).zip(&self.weights) {
            if weight > 0.0 {
                let slot = number.rem_euclid(self.rows.len() as i32) as usize;
                let row = &mut self.rows[slot];
                if row.number.replace(number) != Some(number) {
                    decode_row(&self.input, IVec2::new(self.left, number), &mut row.colors);
                }
                add_times(&mut self.line, &row.colors, weight);
            }
        }
    }
}

/// Reads the texels from `start` on, inside the input and beyond it.
#[inline(always)]
fn decode_row(input: &Input, start: IVec2, colors: &mut [Vec4]) {
    let Some(first) = input.placing.texel(start.with_x(0), input.size) else { return colors.fill(Vec4::ZERO) };
    let texels = &input.texels[(first.y * input.size.x) as usize..][..input.size.x as usize];
    let (before, rest) = colors.split_at_mut(((-start.x).max(0) as usize).min(colors.len()));
    let texels = texels.get(start.x.max(0) as usize..).unwrap_or_default();
    let (inside, after) = rest.split_at_mut(texels.len().min(rest.len()));
    before.fill(input.texel(start.with_x(-1)));
    after.fill(input.texel(start.with_x(input.size.x as i32)));
    match input.space {
        ColorSpace::Gamma => {
            for (channel, &byte) in bytemuck::cast_slice_mut::<_, f32>(inside).iter_mut().zip(texels.as_flattened()) {
                *channel = f32::from(byte) * (1.0 / 255.0);
            }
        }
        ColorSpace::Linear => {
            for (color, &bytes) in inside.iter_mut().zip(texels) {
                *color = decode_color(bytes, ColorSpace::Linear);
            }
        }
    }
}

/// As plain numbers, which the compiler takes as many at a time as the CPU can.
#[inline(always)]
fn add_times(sums: &mut [Vec4], colors: &[Vec4], weight: f32) {
    for (sum, value) in bytemuck::cast_slice_mut::<_, f32>(sums).iter_mut().zip(bytemuck::cast_slice::<_, f32>(colors))
    {
        *sum += value * weight;
    }
}

/// There is an even number of weights. Two sums do not wait for each other.
#[inline(always)]
fn weighted(colors: &[Vec4], weights: &[f32]) -> Vec4 {
    let mut sums = [Vec4::ZERO; 2];
    for (colors, weights) in colors.as_chunks::<2>().0.iter().zip(weights.as_chunks::<2>().0) {
        sums[0] += colors[0] * weights[0];
        sums[1] += colors[1] * weights[1];
    }
    sums[0] + sums[1]
}
