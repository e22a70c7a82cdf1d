//! Changes to the colour of one pixel, which a draw or a filter's step makes.

use std::{f32::consts::TAU, ops::Range};

use glam::{Affine2, Mat3, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::{DrawList, LevelMix, MIN_DIVISOR, Source, slice_of};
use crate::{
    Color, ColorSpace, Wrap,
    look::{Channel, Mix},
};

/// The weights of red, green and blue in luminance, from ITU-R BT.709.
pub const LUMA: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

/// A run of [`PixelOp`]s, and the box that they lie over.
///
/// They act on premultiplied sRGB in either blending space: see [`ColorSpace::to_srgb`].
#[derive(Clone, Debug)]
pub struct PixelOps {
    /// See [`DrawList::ops`].
    pub ops: Range<u32>,
    /// From the layer's pixels to shares of the box.
    pub share_from_pixel: Affine2,
}

/// One change to a premultiplied sRGB colour.
#[derive(Clone, Debug)]
pub enum PixelOp {
    /// A colour matrix. Paint takes the offset too and stays within 0 and alpha. Light stays at or above 0.
    Matrix {
        /// Multiplies red, green and blue.
        matrix: Mat3,
        /// Is then added to each.
        offset: f32,
    },
    /// Rounds each channel of the straight colour to this many steps above 0.
    Posterize(f32),
    /// Multiplies the channels.
    Scale(Vec4),
    /// Gives the colour, times `alpha * scale + bias` clamped to 0..1.
    Silhouette {
        /// What replaces the pixel's own colour.
        color: Color,
        /// Multiplies the pixel's alpha.
        scale: f32,
        /// Is then added.
        bias: f32,
    },
    /// Lays a colour on the pixel.
    Overlay(Ink, Mix),
    /// Replaces every hue by shades of one colour.
    Recolor(Recolor),
}

/// Gives pixels one hue, and keeps their lights and darks.
///
/// A pixel is a grey, which is its least channel, plus an amount of a pure hue, which is its chroma. The hue is replaced
/// and the grey stays, so white cores and dark smoke do. A hue that is lighter than the key, as yellow is beside orange,
/// gives a paler shade, and a darker hue a deeper one. So a gradient between hues is still a gradient.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recolor {
    /// What a pure hue with the key's luminance becomes, in sRGB.
    pub color: Vec3,
    /// The luminance of the pure hue that becomes exactly `color`.
    pub key: f32,
    /// Multiplies the grey.
    pub grey: Vec3,
}

impl Recolor {
    /// How far a shade goes toward white or black, for each unit of luminance between its hue and the key. Below 1, so
    /// that no hue ends as white or black.
    pub const SHADING: f32 = 0.8;

    /// Recolours red, green and blue. They may be premultiplied, since the result is in proportion to them.
    #[inline]
    pub fn apply(&self, rgb: Vec3) -> Vec3 {
        let grey = rgb.min_element();
        let chroma = rgb.max_element() - grey;
        let lighter = (rgb.dot(LUMA) - grey - chroma * self.key) * Self::SHADING;
        self.grey * grey + self.color * (chroma - lighter.abs()) + lighter.max(0.0)
    }
}

/// Where an overlay's colour comes from.
#[derive(Clone, Debug)]
pub enum Ink {
    /// Stops along the values of a field. See [`DrawList::stops`]; there is at least one.
    Ramp(Field, Range<u32>),
    /// An image, times a colour.
    Image(Lookup, Color),
    /// A bilinear mix of the colours at the box's corners, clockwise from the top left.
    Corners([Color; 4]),
}

/// One point of a ramp. Stops are in order, and the first and last hold beyond them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// The field's value.
    pub at: f32,
    /// The overlay's colour there.
    pub color: Color,
    /// Multiplies the whole pixel afterwards.
    pub keep: f32,
}

/// An image in memory over a box.
#[derive(Clone, Copy, Debug)]
pub struct Lookup {
    /// The index of the texture.
    pub texture: u32,
    /// The levels to read.
    pub levels: LevelMix,
    /// From shares of the box to texture coordinates.
    pub uv_from_share: Affine2,
}

/// A number at each point of a box: `shape * weight + plane · (share, 1)`, wrapped into 0..1, and mapped to its ends.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// The part that is not flat.
    pub shape: FieldShape,
    /// Multiplies the shape's value.
    pub weight: f32,
    /// The flat part.
    pub plane: Vec3,
    /// What lies beyond 0 and 1.
    pub wrap: Wrap,
    /// What 0 and 1 then become.
    pub ends: Vec2,
}

/// The part of a [`Field`] that is not flat. A transform leads from shares of the box to the shape's own coordinates.
#[derive(Clone, Copy, Debug)]
pub enum FieldShape {
    /// 0.
    None,
    /// The distance from the origin.
    Radial(Affine2),
    /// The share of a clockwise turn from the x axis.
    Conic(Affine2),
    /// The luminance of the pixel's straight colour.
    Luminance,
    /// One channel of a premultiplied texel.
    Image(Lookup, Channel),
}

/// What a colour is divided by to give its straight form: its alpha, or its brightest channel where it adds light.
fn weight_of(color: Vec4) -> f32 {
    color.max_element().max(MIN_DIVISOR)
}

impl Mix {
    /// Lays a straight colour on a premultiplied one.
    #[inline]
    pub fn apply(self, color: Vec4, ink: Vec4) -> Vec4 {
        let weight = weight_of(color);
        let straight = color.xyz() / weight;
        let mixed = match self {
            Self::Replace => ink.xyz(),
            Self::Multiply => straight * ink.xyz(),
            Self::Add => straight + ink.xyz(),
            Self::Subtract => straight - ink.xyz(),
            Self::Brighten => straight * (1.0 + ink.xyz()),
            Self::Colorize => ink.xyz() * (1.0 + straight.dot(LUMA)) / 2.0,
            Self::Mask => return color * ink.w,
        };
        (straight.lerp(mixed, ink.w).saturate() * weight).extend(color.w)
    }
}

impl DrawList {
    /// The operations of a run, in order.
    pub fn ops(&self, ops: &PixelOps) -> &[PixelOp] {
        slice_of(&self.ops, &ops.ops)
    }

    /// The stops of a ramp.
    pub fn stops(&self, range: &Range<u32>) -> &[Stop] {
        slice_of(&self.stops, range)
    }

    /// What a run of operations makes of a premultiplied sRGB colour at a pixel's centre.
    #[inline]
    pub fn apply_ops(&self, ops: &PixelOps, color: Vec4, pixel: Vec2) -> Vec4 {
        let share = ops.share_from_pixel.transform_point2(pixel);
        self.ops(ops).iter().fold(color, |color, op| self.apply_op(op, color, share))
    }

    #[inline]
    fn apply_op(&self, op: &PixelOp, color: Vec4, share: Vec2) -> Vec4 {
        match *op {
            PixelOp::Matrix { matrix, offset } => {
                let paint = color.xyz().min(color.www());
                let light = matrix * (color.xyz() - paint);
                ((matrix * paint + offset * color.w).max(Vec3::ZERO).min(color.www()) + light.max(Vec3::ZERO))
                    .extend(color.w)
            }
            PixelOp::Posterize(steps) => {
                let weight = weight_of(color);
                ((color.xyz() / weight * steps + 0.5).floor() / steps * weight).extend(color.w)
            }
            PixelOp::Scale(factors) => color * factors,
            PixelOp::Recolor(recolor) => recolor.apply(color.xyz()).extend(color.w),
            PixelOp::Silhouette { color: ink, scale, bias } => {
                ColorSpace::Gamma.premultiply(ink) * (color.w * scale + bias).clamp(0.0, 1.0)
            }
            PixelOp::Overlay(Ink::Ramp(ref field, ref stops), mix) => {
                let (ink, keep) = ramp_at(self.stops(stops), self.field_at(field, share, color));
                mix.apply(color, ink) * keep
            }
            PixelOp::Overlay(Ink::Image(ref lookup, tint), mix) => {
                let texel = self.look_up(lookup, share);
                let straight = (texel.xyz() / texel.w.max(MIN_DIVISOR)).extend(texel.w);
                mix.apply(color, straight * Vec4::from(tint.to_array()))
            }
            PixelOp::Overlay(Ink::Corners(corners), mix) => {
                let [top_left, top_right, bottom_right, bottom_left] = corners.map(|it| Vec4::from(it.to_array()));
                let Vec2 { x, y } = share.saturate();
                mix.apply(color, top_left.lerp(top_right, x).lerp(bottom_left.lerp(bottom_right, x), y))
            }
        }
    }

    /// A field's value at a share of its box, where the pixel has this premultiplied sRGB colour.
    #[inline]
    pub fn field_at(&self, field: &Field, share: Vec2, color: Vec4) -> f32 {
        let shape = match field.shape {
            FieldShape::None => 0.0,
            FieldShape::Radial(placing) => placing.transform_point2(share).length(),
            FieldShape::Conic(placing) => (placing.transform_point2(share).to_angle() / TAU).rem_euclid(1.0),
            FieldShape::Luminance => color.xyz().dot(LUMA) / weight_of(color),
            FieldShape::Image(ref lookup, Channel::Red) => self.look_up(lookup, share).x,
            FieldShape::Image(ref lookup, Channel::Alpha) => self.look_up(lookup, share).w,
        };
        let value = shape * field.weight + field.plane.dot(share.extend(1.0));
        let wrapped = match field.wrap {
            Wrap::Clamp => value.clamp(0.0, 1.0),
            Wrap::Repeat => value.rem_euclid(1.0),
            Wrap::Mirror => 1.0 - (value.rem_euclid(2.0) - 1.0).abs(),
        };
        field.ends.x + (field.ends.y - field.ends.x) * wrapped
    }

    /// The premultiplied texel at a share of the box.
    pub fn look_up(&self, lookup: &Lookup, share: Vec2) -> Vec4 {
        let texture = &self.textures[lookup.texture as usize];
        let Source::Mips(mips) = &texture.source else { return Vec4::ZERO };
        let texel = |level: u32, at: UVec2| {
            let level = &mips.levels()[level as usize];
            Vec4::from(level.texels[(at.y * level.size.x + at.x) as usize].map(f32::from))
        };
        texture.sample(lookup.uv_from_share.transform_point2(share), lookup.levels, texel) / 255.0
    }
}

/// The straight colour of a ramp, and what it keeps.
#[inline]
fn ramp_at(stops: &[Stop], value: f32) -> (Vec4, f32) {
    let passed = stops.partition_point(|stop| stop.at <= value);
    let [from, to] = [passed.saturating_sub(1), passed.min(stops.len() - 1)].map(|index| stops[index]);
    let share = ((value - from.at) / (to.at - from.at).max(MIN_DIVISOR)).clamp(0.0, 1.0);
    let [first, second] = [from, to].map(|stop| Vec4::from(stop.color.to_array()));
    (first.lerp(second, share), from.keep + (to.keep - from.keep) * share)
}
