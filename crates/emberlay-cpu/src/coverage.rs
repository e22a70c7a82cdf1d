//! How much of each pixel a draw's clips and masks leave, as [`DrawList::chain_coverage`] gives it.

use std::ops::Range;

use emberlay::{
    Corners, DrawList, Rect, Sides,
    list::{Combine, DrawCommand, Finish, Link, LinkImage, LinkShape, MIN_DIVISOR, Slices, Wedge},
};
use fearless_simd::prelude::*;
use glam::{Affine2, Vec2, Vec4};

use crate::{
    lanes::{
        CHUNK, COLUMN, Lanes, Rgba, Uv, block_corner, centers, length, on_plane, one_minus, radial, saturate, splat,
        splat_color, transform,
    },
    pictures::Pictures,
    sample::Sampler,
};

/// The coverage of a band under one draw's clips and masks.
///
/// A column of blocks is worked out when a primitive first touches it, and kept for as long as the draws that follow
/// have the same clips. So particles that overlap pay for a mask once.
pub struct Coverage<'a, S: Simd> {
    simd: S,
    list: &'a DrawList,
    blocks: Vec<Lanes<S>>,
    /// For each column, the `generation` in which it was worked out.
    generations: Vec<u64>,
    generation: u64,
    /// The band's top left in target space.
    origin: Vec2,
    clip: Rect,
    chain: &'a [u32],
    masks: Vec<Lanes<S>>,
    sampler: Sampler<'a, S>,
    texels: Vec<Rgba<S>>,
}

impl<'a, S: Simd> Coverage<'a, S> {
    pub fn new(simd: S, list: &'a DrawList, pictures: &'a Pictures, columns: usize) -> Self {
        let zero = splat(simd, 0.0);
        Self {
            simd,
            list,
            blocks: vec![zero; columns * COLUMN],
            generations: vec![0; columns],
            generation: 1,
            origin: Vec2::NAN,
            clip: Rect::NOTHING,
            chain: &[],
            masks: vec![zero; CHUNK],
            sampler: Sampler::new(simd, pictures),
            texels: vec![splat_color(simd, Vec4::ZERO); CHUNK],
        }
    }

    /// Starts a draw in the band at `origin`. Returns whether anything in its `window` of the band may be cut.
    pub fn begin(&mut self, draw: &DrawCommand, origin: Vec2, window: Rect) -> bool {
        let chain = self.list.chain(draw);
        if chain.is_empty() && draw.clip.contains_rect(Rect::new(window.min + origin, window.max + origin)) {
            return false;
        }
        if (origin, draw.clip, chain) != (self.origin, self.clip, self.chain) {
            self.origin = origin;
            self.clip = draw.clip;
            self.chain = chain;
            self.generation += 1;
        }
        true
    }

    /// The coverage of each of the band's blocks, of which those in `columns` are up to date.
    #[inline(always)]
    pub fn blocks(&mut self, columns: Range<usize>) -> &[Lanes<S>] {
        let mut first = columns.start;
        while first < columns.end {
            let end = (first + CHUNK / COLUMN).min(columns.end);
            let stale = self.generations[first..end].iter().take_while(|&&known| known != self.generation).count();
            if stale > 0 {
                self.generations[first..first + stale].fill(self.generation);
                self.update(first * COLUMN..(first + stale) * COLUMN);
            }
            first += stale.max(1);
        }
        &self.blocks
    }

    #[inline(never)]
    fn update(&mut self, blocks: Range<usize>) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let simd = self.simd;
                let Rect { min, max } = self.clip;
                for block in blocks.clone() {
                    let [x, y] = centers(simd, self.origin + block_corner(block));
                    let across = saturate((x + 0.5).min(max.x) - (x - 0.5).max(min.x));
                    self.blocks[block] = across * saturate((y + 0.5).min(max.y) - (y - 0.5).max(min.y));
                }
                for &link in self.chain {
                    self.apply(&self.list.links()[link as usize], blocks.clone());
                }
            },
        );
    }

    #[inline(always)]
    fn apply(&mut self, link: &Link, blocks: Range<usize>) {
        let simd = self.simd;
        let Link { local_from_target, half_size: _, shape: ref kind, threshold, combine, finish } = *link;
        let local_from_band = local_from_target * Affine2::from_translation(self.origin);
        let shape = LinkBox::new(link);
        if let LinkShape::Image(image) = kind {
            for (block, uv) in blocks.clone().zip(&mut self.sampler.uvs) {
                *uv = shape.image_uv(image, transform(&local_from_band, centers(simd, block_corner(block))));
            }
            let texture = &self.list.textures()[image.texture as usize];
            self.sampler.sample(texture, image.levels, &mut self.texels[..blocks.len()]);
        }
        for ((block, mask), [r, g, b, a]) in blocks.zip(&mut self.masks).zip(&self.texels) {
            let local = transform(&local_from_band, centers(simd, block_corner(block)));
            let (alpha, edge) = match kind {
                LinkShape::Box { radius, softness } => {
                    (shape.ramps(local, softness), shape.straight_edges(local).min(shape.corner(local, radius)))
                }
                LinkShape::Ellipse { softness } => shape.ellipse(local, *softness),
                LinkShape::Wedge(wedge) => (within(link, wedge, local), shape.straight_edges(local)),
                LinkShape::Image(_) => (r.max(*g).max(b.max(*a)), shape.straight_edges(local)),
            };
            let value = saturate(alpha.mul_add(threshold.scale, threshold.bias)) * edge;
            *mask = match combine {
                Combine::Add => mask.max(value),
                Combine::Subtract => *mask * one_minus(value),
            };
            self.blocks[block] *= match finish {
                Finish::Continue => continue,
                Finish::Keep => *mask,
                Finish::Invert => one_minus(*mask),
            };
            *mask = splat(simd, 0.0);
        }
    }
}

/// A link's box. Each method is the twin of [`Link`]'s of the same name.
struct LinkBox {
    half_size: Vec2,
    pixels_per_unit: Vec2,
    /// From a normal to a vector as long as a pixel's reach along it.
    reach: Affine2,
}

impl LinkBox {
    #[inline(always)]
    fn new(link: &Link) -> Self {
        let pixels_per_unit = Vec2::new(link.pixel_width(Vec2::X), link.pixel_width(Vec2::Y)).recip();
        let reach = Affine2::from_mat2(link.local_from_target.matrix2.transpose());
        Self { half_size: link.half_size, pixels_per_unit, reach }
    }

    #[inline(always)]
    fn straight_edges<S: Simd>(&self, [x, y]: Uv<S>) -> Lanes<S> {
        let half = self.half_size * self.pixels_per_unit;
        let scale = self.pixels_per_unit;
        let across = saturate(x.abs().mul_add(-scale.x, half.x + 0.5).min(2.0 * half.x));
        across * saturate(y.abs().mul_add(-scale.y, half.y + 0.5).min(2.0 * half.y))
    }

    #[inline(always)]
    fn corner<S: Simd>(&self, [x, y]: Uv<S>, radius: &Corners) -> Lanes<S> {
        let simd = x.simd;
        let is_left = x.simd_lt(0.0);
        let upper = is_left.select(splat(simd, radius.top_left), splat(simd, radius.top_right));
        let lower = is_left.select(splat(simd, radius.bottom_left), splat(simd, radius.bottom_right));
        let radius = y.simd_lt(0.0).select(upper, lower);
        let beyond = [x.abs() + radius - self.half_size.x, y.abs() + radius - self.half_size.y];
        let is_in_corner = beyond[0].min(beyond[1]).min(radius).simd_gt(0.0);
        if is_in_corner.all_false() {
            return splat(simd, 1.0);
        }
        let distance = length(beyond).max(MIN_DIVISOR);
        let reach = length(transform(&self.reach, [beyond[0].copysign(x), beyond[1].copysign(y)]));
        is_in_corner.select(saturate((radius - distance) * distance / reach + 0.5), splat(simd, 1.0))
    }

    #[inline(always)]
    fn ramps<S: Simd>(&self, [x, y]: Uv<S>, softness: &Sides) -> Lanes<S> {
        let before = softness.top_left();
        let after = softness.bottom_right();
        let half = self.half_size;
        let mut alpha = splat(x.simd, 1.0);
        for (inside, width) in
            [(x + half.x, before.x), (y + half.y, before.y), (-x + half.x, after.x), (-y + half.y, after.y)]
        {
            if width > 0.0 {
                alpha = alpha.min(inside * width.recip());
            }
        }
        saturate(alpha)
    }

    #[inline(always)]
    fn ellipse<S: Simd>(&self, [x, y]: Uv<S>, softness: f32) -> (Lanes<S>, Lanes<S>) {
        let per_half = self.half_size.recip();
        let unit = [x.mul_add(per_half.x, MIN_DIVISOR), y * per_half.y];
        let radius = length(unit);
        let outward = [unit[0] * per_half.x, unit[1] * per_half.y];
        // Dividing this by the length of `outward` gives the distance inside the edge.
        let inside = one_minus(radius) * radius;
        let edge = saturate(inside / length(transform(&self.reach, outward)) + 0.5);
        (if softness > 0.0 { saturate(inside / (length(outward) * softness)) } else { splat(x.simd, 1.0) }, edge)
    }

    #[inline(always)]
    fn image_uv<S: Simd>(&self, image: &LinkImage, mut share: Uv<S>) -> Uv<S> {
        // The caller reads the texture.
        let LinkImage { texture: _, levels: _, slices, uv_transform, radial: is_radial } = image;
        for (axis, at) in share.iter_mut().enumerate() {
            *at = at.mul_add(0.5 / self.half_size[axis], 0.5);
            if let Some(Slices { in_box: outer, in_image: inner }) = slices {
                *at = rise(*at, 0.0, outer.min[axis]) * inner.min[axis]
                    + rise(*at, outer.min[axis], outer.max[axis]) * inner.size()[axis]
                    + rise(*at, outer.max[axis], 1.0) * (1.0 - inner.max[axis]);
            }
        }
        let uv = transform(uv_transform, share);
        if *is_radial { radial(uv) } else { uv }
    }
}

#[inline(always)]
fn within<S: Simd>(link: &Link, wedge: &Wedge, local: Uv<S>) -> Lanes<S> {
    let [first, second] = link.wedge_ramps(wedge);
    let [first, second] = [saturate(on_plane(first, local) + 0.5), saturate(on_plane(second, local) + 0.5)];
    match (wedge.is_narrow(), wedge.is_reflex) {
        (true, false) => (first + second - 1.0).max(0.0),
        (true, true) => (first + second).min(1.0),
        (false, false) => first.min(second),
        (false, true) => first.max(second),
    }
}

#[inline(always)]
fn rise<S: Simd>(at: Lanes<S>, from: f32, to: f32) -> Lanes<S> {
    saturate((at - from) * (to - from).max(MIN_DIVISOR).recip())
}
