//! Changes the colours of sixteen pixels at once, as [`DrawList::apply_ops`] does.

use std::f32::consts::TAU;

use emberlay::{
    ColorSpace, DrawList, Wrap,
    list::{Field, FieldShape, Ink, LUMA, Lookup, MIN_DIVISOR, PixelOp, PixelOps, Recolor, Stop},
    look::{Channel, Mix},
};
use fearless_simd::prelude::*;
use glam::{Mat3, Vec3, Vec4};

use crate::{
    lanes::{
        CHUNK, Lanes, Rgba, Uv, decode, encode, length, lerp, on_plane, one_minus, saturate, splat, splat_color,
        transform,
    },
    pictures::Pictures,
    sample::Sampler,
};

pub struct OpRunner<'a, S: Simd> {
    simd: S,
    list: &'a DrawList,
    sampler: Sampler<'a, S>,
    /// For a chunk of blocks: where their pixels are.
    pub centers: Vec<Uv<S>>,
    texels: Vec<Rgba<S>>,
}

impl<'a, S: Simd> OpRunner<'a, S> {
    pub fn new(simd: S, list: &'a DrawList, pictures: &'a Pictures) -> Self {
        let centers = vec![[splat(simd, 0.0); 2]; CHUNK];
        Self {
            simd,
            list,
            sampler: Sampler::new(simd, pictures),
            centers,
            texels: vec![splat_color(simd, Vec4::ZERO); CHUNK],
        }
    }

    /// Changes premultiplied sRGB colours, which lie at as many of `centers`. Those are then spent.
    #[inline(never)]
    pub fn run(&mut self, ops: &PixelOps, colors: &mut [Rgba<S>]) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for center in &mut self.centers[..colors.len()] {
                    *center = transform(&ops.share_from_pixel, *center);
                }
                for op in self.list.ops(ops) {
                    self.apply(op, colors);
                }
            },
        );
    }

    #[inline(always)]
    fn apply(&mut self, op: &PixelOp, colors: &mut [Rgba<S>]) {
        if let PixelOp::Overlay(
            Ink::Image(lookup, _) | Ink::Ramp(Field { shape: FieldShape::Image(lookup, _), .. }, _),
            _,
        ) = op
        {
            self.look_up(lookup, colors.len());
        }
        for ((color, &share), &texel) in colors.iter_mut().zip(&self.centers).zip(&self.texels) {
            *color = match *op {
                PixelOp::Matrix { matrix, offset } => through_matrix(*color, matrix, offset),
                PixelOp::Posterize(steps) => posterized(*color, steps),
                PixelOp::Scale(factors) => times(*color, factors),
                PixelOp::Recolor(ref recolor) => recolored(*color, recolor),
                PixelOp::Silhouette { color: ink, scale, bias } => {
                    times([saturate(color[3].mul_add(scale, bias)); 4], ColorSpace::Gamma.premultiply(ink))
                }
                PixelOp::Overlay(Ink::Ramp(ref field, ref stops), mix) => {
                    let (ink, keep) = ramp_at(self.list.stops(stops), field_at(field, share, *color, texel));
                    let [r, g, b, a] = mixed(mix, *color, ink);
                    [r * keep, g * keep, b * keep, a * keep]
                }
                PixelOp::Overlay(Ink::Image(_, tint), mix) => {
                    mixed(mix, *color, times(straight(texel), tint.to_array().into()))
                }
                PixelOp::Overlay(Ink::Corners(corners), mix) => {
                    let [top_left, top_right, bottom_right, bottom_left] = corners.map(|it| it.to_array());
                    let [x, y] = [saturate(share[0]), saturate(share[1])];
                    let mut ink = *color;
                    for (index, channel) in ink.iter_mut().enumerate() {
                        let top = x.mul_add(top_right[index] - top_left[index], top_left[index]);
                        *channel =
                            lerp(top, x.mul_add(bottom_right[index] - bottom_left[index], bottom_left[index]), y);
                    }
                    mixed(mix, *color, ink)
                }
            };
        }
    }

    #[inline(always)]
    fn look_up(&mut self, lookup: &Lookup, count: usize) {
        for (&share, uv) in self.centers[..count].iter().zip(&mut self.sampler.uvs) {
            *uv = transform(&lookup.uv_from_share, share);
        }
        self.sampler.sample(&self.list.textures()[lookup.texture as usize], lookup.levels, &mut self.texels[..count]);
    }
}

/// The twin of [`ColorSpace::to_srgb`].
#[inline(always)]
pub fn to_srgb<S: Simd>(color: Rgba<S>, space: ColorSpace) -> Rgba<S> {
    if space == ColorSpace::Linear { recoded::<S, true>(color) } else { color }
}

/// The twin of [`ColorSpace::from_srgb`].
#[inline(always)]
pub fn from_srgb<S: Simd>(color: Rgba<S>, space: ColorSpace) -> Rgba<S> {
    if space == ColorSpace::Linear { recoded::<S, false>(color) } else { color }
}

#[inline(always)]
fn recoded<S: Simd, const ENCODES: bool>(mut color: Rgba<S>) -> Rgba<S> {
    let alpha = color[3];
    for channel in &mut color[..3] {
        let is_paint = channel.simd_lt(alpha);
        let part = saturate(is_paint.select(*channel / alpha.max(MIN_DIVISOR), *channel - alpha));
        let curved = if ENCODES { encode(part) } else { decode(part) };
        *channel = is_paint.select(curved * alpha, curved + alpha);
    }
    color
}

#[inline(always)]
fn times<S: Simd>([r, g, b, a]: Rgba<S>, factors: Vec4) -> Rgba<S> {
    [r * factors.x, g * factors.y, b * factors.z, a * factors.w]
}

#[inline(always)]
pub fn straight<S: Simd>([r, g, b, a]: Rgba<S>) -> Rgba<S> {
    let divisor = a.max(MIN_DIVISOR);
    [r / divisor, g / divisor, b / divisor, a]
}

#[inline(always)]
fn weight_of<S: Simd>([r, g, b, a]: Rgba<S>) -> Lanes<S> {
    r.max(g).max(b.max(a)).max(MIN_DIVISOR)
}

#[inline(always)]
fn dot<S: Simd>([r, g, b, _]: Rgba<S>, weights: Vec3) -> Lanes<S> {
    r.mul_add(weights.x, g.mul_add(weights.y, b * weights.z))
}

/// The twin of [`Recolor::apply`].
#[inline(always)]
fn recolored<S: Simd>(mut color: Rgba<S>, recolor: &Recolor) -> Rgba<S> {
    let [r, g, b, _] = color;
    let grey = r.min(g).min(b);
    let chroma = r.max(g).max(b) - grey;
    let lighter = (dot(color, LUMA) - grey - chroma * recolor.key) * Recolor::SHADING;
    for (index, channel) in color[..3].iter_mut().enumerate() {
        *channel = grey * recolor.grey[index] + (chroma - lighter.abs()) * recolor.color[index] + lighter.max(0.0);
    }
    color
}

#[inline(always)]
fn through_matrix<S: Simd>(mut color: Rgba<S>, matrix: Mat3, offset: f32) -> Rgba<S> {
    let [r, g, b, a] = color;
    let paint = [r.min(a), g.min(a), b.min(a), a];
    let light = [r - paint[0], g - paint[1], b - paint[2], a];
    for (index, channel) in color[..3].iter_mut().enumerate() {
        let row = matrix.row(index);
        *channel = a.mul_add(offset, dot(paint, row)).max(0.0).min(a) + dot(light, row).max(0.0);
    }
    color
}

#[inline(always)]
fn posterized<S: Simd>(mut color: Rgba<S>, steps: f32) -> Rgba<S> {
    let weight = weight_of(color);
    for channel in &mut color[..3] {
        *channel = (*channel / weight).mul_add(steps, 0.5).floor() / steps * weight;
    }
    color
}

/// The twin of [`Mix::apply`].
#[inline(always)]
pub fn mixed<S: Simd>(mix: Mix, mut color: Rgba<S>, ink: Rgba<S>) -> Rgba<S> {
    let weight = weight_of(color);
    let luminance = dot(color, LUMA) / weight;
    for (channel, own_ink) in color[..3].iter_mut().zip(ink) {
        let own = *channel / weight;
        let result = match mix {
            Mix::Replace => own_ink,
            Mix::Multiply => own * own_ink,
            Mix::Add => own + own_ink,
            Mix::Subtract => own - own_ink,
            Mix::Brighten => own.mul_add(own_ink, own),
            Mix::Colorize => own_ink * luminance.mul_add(0.5, 0.5),
            Mix::Mask => own,
        };
        *channel = saturate(lerp(own, result, ink[3])) * weight;
    }
    if mix == Mix::Mask {
        for channel in &mut color {
            *channel *= ink[3];
        }
    }
    color
}

/// The twin of [`DrawList::field_at`]. `texel` is what an image's lookup gave.
#[inline(always)]
fn field_at<S: Simd>(field: &Field, share: Uv<S>, color: Rgba<S>, texel: Rgba<S>) -> Lanes<S> {
    let simd = share[0].simd;
    let shape = match &field.shape {
        FieldShape::None => splat(simd, 0.0),
        FieldShape::Radial(placing) => length(transform(placing, share)),
        FieldShape::Conic(placing) => {
            let [x, y] = transform(placing, share);
            let [x, y] = [x.to_array(), y.to_array()];
            let turns = Lanes::load_array(simd, std::array::from_fn(|lane| y[lane].atan2(x[lane]) / TAU));
            turns - turns.floor()
        }
        FieldShape::Luminance => dot(color, LUMA) / weight_of(color),
        FieldShape::Image(_, Channel::Red) => texel[0],
        FieldShape::Image(_, Channel::Alpha) => texel[3],
    };
    let value = shape.mul_add(field.weight, on_plane(field.plane, share));
    let wrapped = match field.wrap {
        Wrap::Clamp => saturate(value),
        Wrap::Repeat => value - value.floor(),
        Wrap::Mirror => one_minus((value - (value * 0.5).floor() * 2.0 - 1.0).abs()),
    };
    wrapped.mul_add(field.ends.y - field.ends.x, field.ends.x)
}

/// The straight colour of a ramp, and what it keeps.
#[inline(always)]
fn ramp_at<S: Simd>(stops: &[Stop], value: Lanes<S>) -> (Rgba<S>, Lanes<S>) {
    let simd = value.simd;
    let mut ink = splat_color(simd, stops[0].color.to_array().into());
    let mut keep = splat(simd, stops[0].keep);
    for (from, to) in stops.iter().zip(&stops[1..]) {
        let share = saturate((value - from.at) * (to.at - from.at).max(MIN_DIVISOR).recip());
        for (channel, goal) in ink.iter_mut().zip(to.color.to_array()) {
            *channel = lerp(*channel, splat(simd, goal), share);
        }
        keep = lerp(keep, splat(simd, to.keep), share);
    }
    (ink, keep)
}
