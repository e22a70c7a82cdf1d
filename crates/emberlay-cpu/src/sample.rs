//! Reads textures, as [`Texture::sample`] and `Encoding::convert` do.

use emberlay::{
    ColorSpace, Filter, Wrap,
    list::{Encoding, LevelMix, MIN_DIVISOR, Source, TexelAlpha, Texture},
};
use fearless_simd::{i32x16, prelude::*, u32x16};
use glam::{Vec2, Vec4};

use crate::{
    lanes::{CHUNK, Lanes, Rgba, Uv, decode, one_minus, saturate, splat, splat_color},
    pictures::Pictures,
};

pub struct Sampler<'a, S: Simd> {
    simd: S,
    pictures: &'a Pictures,
    /// Where to read, for a chunk of blocks.
    pub uvs: Vec<Uv<S>>,
    footprints: Vec<Footprints<S>>,
}

/// The two by two texels around each pixel of a block.
#[derive(Clone, Copy)]
struct Footprints<S: Simd> {
    top_left: u32x16<S>,
    /// Of the texels on the right, and of the lower ones.
    shares: Uv<S>,
    upper: Pairs,
    lower: Pairs,
}

/// For each pixel, two texels that lie side by side.
type Pairs = [[[u8; 4]; 2]; 16];

impl<'a, S: Simd> Sampler<'a, S> {
    pub fn new(simd: S, pictures: &'a Pictures) -> Self {
        let zeros = [splat(simd, 0.0); 2];
        let pairs = Pairs::default();
        let footprints = Footprints { top_left: u32x16::splat(simd, 0), shares: zeros, upper: pairs, lower: pairs };
        Self { simd, pictures, uvs: vec![zeros; CHUNK], footprints: vec![footprints; CHUNK] }
    }

    /// Fills `colors` with the filtered values at as many of `uvs`, not yet converted.
    pub fn sample(&mut self, texture: &Texture, mix: LevelMix, colors: &mut [Rgba<S>]) {
        let simd = self.simd;
        // The size and the detail have gone into the levels, and `convert` reads the encoding.
        let Texture { ref source, size: _, region, wrap, max_detail: _, filter, encoding: _ } = *texture;
        let uvs = &self.uvs[..colors.len()];
        let level = |level: u32, share: f32, adds: bool| {
            let texels = match source {
                Source::Mips(mips) => &mips.levels()[level as usize].texels,
                Source::Layer(index) => self.pictures.layer(*index),
                Source::Model(picture) => &self.pictures.model(picture).colors,
                Source::Host(_) => return None,
            };
            let region = if level == 0 { region } else { texture.level_region(level) };
            let stride = texture.level_size(level).x;
            let texels = texels.get((region.origin.y * stride + region.origin.x) as usize..)?;
            Some(Level { texels, stride, size: region.size.as_vec2(), wrap, share, adds })
        };
        let Some(larger) = level(mix.level, 1.0 - mix.next, false) else {
            return colors.fill(splat_color(simd, Vec4::ZERO));
        };
        larger.read(simd, filter, uvs, &mut self.footprints, colors);
        if mix.next > 0.0
            && let Some(smaller) = level(mix.level + 1, mix.next, true)
        {
            smaller.read(simd, filter, uvs, &mut self.footprints, colors);
        }
    }
}

/// A texture's region at one mip level.
#[derive(Clone, Copy)]
struct Level<'a> {
    /// From the region's top left on.
    texels: &'a [[u8; 4]],
    stride: u32,
    size: Vec2,
    wrap: [Wrap; 2],
    /// The level's part in the result.
    share: f32,
    /// Whether another level has been read already.
    adds: bool,
}

impl Level<'_> {
    #[inline(never)]
    fn read<S: Simd>(
        self,
        simd: S,
        filter: Filter,
        uvs: &[Uv<S>],
        footprints: &mut [Footprints<S>],
        colors: &mut [Rgba<S>],
    ) {
        simd.vectorize(
            #[inline(always)]
            move || match filter {
                Filter::Nearest => {
                    for (&uv, color) in uvs.iter().zip(colors) {
                        self.write(self.nearest(uv), color);
                    }
                }
                Filter::Smooth if !self.wrap.contains(&Wrap::Repeat) && self.size.min_element() >= 2.0 => {
                    self.bilinear_in_pairs(uvs, &mut footprints[..uvs.len()], colors);
                }
                Filter::Smooth => {
                    for (&uv, color) in uvs.iter().zip(colors) {
                        self.write(self.bilinear(uv), color);
                    }
                }
            },
        );
    }

    /// Stores a sum of [`unpack`]ed texels.
    #[inline(always)]
    fn write<S: Simd>(&self, sum: Rgba<S>, color: &mut Rgba<S>) {
        for (channel, full) in UNPACKED_WHITE.into_iter().enumerate() {
            let value = sum[channel] * (self.share / full);
            color[channel] = if self.adds { color[channel] + value } else { value };
        }
    }

    /// Texels from the region's top left, after wrapping. The position may still lie outside.
    #[inline(always)]
    fn position<S: Simd>(&self, uv: Lanes<S>, axis: usize) -> Lanes<S> {
        let wrapped = match self.wrap[axis] {
            Wrap::Repeat => uv - uv.floor(),
            Wrap::Mirror => one_minus((uv - (uv * 0.5).floor() * 2.0 - 1.0).abs()),
            Wrap::Clamp => uv,
        };
        wrapped * self.size[axis]
    }

    #[inline(always)]
    fn inside<S: Simd>(&self, position: Lanes<S>, axis: usize) -> Lanes<S> {
        position.max_precise(0.0).min(self.size[axis] - 1.0)
    }

    #[inline(always)]
    fn index<S: Simd>(&self, x: Lanes<S>, y: Lanes<S>) -> u32x16<S> {
        y.to_int::<i32x16<S>>().cast_unsigned() * self.stride + x.to_int::<i32x16<S>>().cast_unsigned()
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, x: Lanes<S>, y: Lanes<S>) -> u32x16<S> {
        let mut texels = self.index(x, y).to_array();
        for texel in &mut texels {
            *texel = u32::from_le_bytes(self.texels[*texel as usize]);
        }
        u32x16::load_array(x.simd, texels)
    }

    #[inline(always)]
    fn nearest<S: Simd>(&self, [u, v]: Uv<S>) -> Rgba<S> {
        unpack(self.gather(self.inside(self.position(u, 0), 0), self.inside(self.position(v, 1), 1)))
    }

    /// The two texels on either side of a coordinate, and the second one's share.
    #[inline(always)]
    fn neighbours<S: Simd>(&self, uv: Lanes<S>, axis: usize) -> [Lanes<S>; 3] {
        let position = self.position(uv, axis) - 0.5;
        let size = self.size[axis];
        let mut before = position.floor();
        let mut after = position.floor() + 1.0;
        let share = saturate(position - before);
        if self.wrap[axis] == Wrap::Repeat {
            before = before.simd_lt(0.0).select(before + size, before);
            after = after.simd_ge(size).select(after - size, after);
        }
        [self.inside(before, axis), self.inside(after, axis), share]
    }

    #[inline(always)]
    fn bilinear<S: Simd>(&self, [u, v]: Uv<S>) -> Rgba<S> {
        let [left, right, across] = self.neighbours(u, 0);
        let [top, bottom, down] = self.neighbours(v, 1);
        let upper = (self.gather(left, top), self.gather(right, top));
        mix(upper, (self.gather(left, bottom), self.gather(right, bottom)), across, down)
    }

    /// Where nothing wraps around, texels that are side by side come in one load.
    ///
    /// The loads have a loop of their own, since moving them into vectors one by one costs more than all the rest.
    #[inline(always)]
    fn bilinear_in_pairs<S: Simd>(&self, uvs: &[Uv<S>], footprints: &mut [Footprints<S>], colors: &mut [Rgba<S>]) {
        for (&[u, v], block) in uvs.iter().zip(&mut *footprints) {
            let x = self.inside(self.position(u, 0) - 0.5, 0);
            let y = self.inside(self.position(v, 1) - 0.5, 1);
            let left = x.floor().min(self.size.x - 2.0);
            let top = y.floor().min(self.size.y - 2.0);
            block.top_left = self.index(left, top);
            block.shares = [x - left, y - top];
        }
        load_pairs(self.texels, self.stride as usize, footprints);
        for (block, color) in footprints.iter().zip(colors) {
            let [across, down] = block.shares;
            self.write(mix(split(across.simd, &block.upper), split(across.simd, &block.lower), across, down), color);
        }
    }
}

#[inline(never)]
fn load_pairs<S: Simd>(texels: &[[u8; 4]], stride: usize, footprints: &mut [Footprints<S>]) {
    let lower_row = &texels[stride..];
    let upper_row = &texels[..lower_row.len()];
    for Footprints { top_left, upper, lower, .. } in footprints {
        for ((&index, upper), lower) in top_left.as_array().iter().zip(upper).zip(lower) {
            let pair = index as usize..index as usize + 2;
            upper.copy_from_slice(&upper_row[pair.clone()]);
            lower.copy_from_slice(&lower_row[pair]);
        }
    }
}

/// The left and the right texels.
#[inline(always)]
fn split<S: Simd>(simd: S, pairs: &Pairs) -> Pair<S> {
    let [first, second]: [[u32; 16]; 2] = bytemuck::cast(*pairs);
    u32x16::load_array(simd, first).deinterleave(u32x16::load_array(simd, second))
}

/// What [`unpack`] gives for opaque white.
const UNPACKED_WHITE: [f32; 4] = [255.0, 255.0 * 256.0, 255.0 * 65_536.0, 255.0];

/// Green and blue stay in their bytes, and so are 256 and 65,536 times too large. That saves shifting them.
#[inline(always)]
fn unpack<S: Simd>(texels: u32x16<S>) -> Rgba<S> {
    let [r, g, b, a] = [texels & 0xff, texels & 0xff00, texels & 0xff_0000, texels >> 24];
    [r.cast_signed().to_float(), g.cast_signed().to_float(), b.cast_signed().to_float(), a.cast_signed().to_float()]
}

type Pair<S> = (u32x16<S>, u32x16<S>);

#[inline(always)]
fn mix<S: Simd>(upper: Pair<S>, lower: Pair<S>, across: Lanes<S>, down: Lanes<S>) -> Rgba<S> {
    let left = one_minus(across);
    let up = one_minus(down);
    let mut sum = unpack(upper.0);
    for channel in &mut sum {
        *channel *= left * up;
    }
    for (texels, weight) in [(upper.1, across * up), (lower.0, left * down), (lower.1, across * down)] {
        for (channel, value) in sum.iter_mut().zip(unpack(texels)) {
            *channel = value.mul_add(weight, *channel);
        }
    }
    sum
}

/// Makes filtered texels premultiplied colours in the blending space. Every texture that can be read here holds sRGB.
#[inline(always)]
pub fn convert<S: Simd>(simd: S, texture: &Texture, space: ColorSpace, colors: &mut [Rgba<S>]) {
    let Encoding { space: _, alpha, raw } = texture.encoding;
    let is_light = match alpha {
        TexelAlpha::Independent => true,
        // A layer holds what a target would: premultiplied light, encoded as it is. Only a host's texture is straight.
        TexelAlpha::Premultiplied | TexelAlpha::Straight => matches!(texture.source, Source::Layer(_)),
    };
    if space == ColorSpace::Linear && !raw {
        for [r, g, b, a] in colors {
            let weight = if is_light { splat(simd, 1.0) } else { a.max(*r).max(*g).max(*b).max(MIN_DIVISOR) };
            let per_weight = weight.recip();
            for channel in [r, g, b] {
                *channel = decode(*channel * per_weight) * weight;
            }
        }
    }
}
