//! Gives a primitive's pixels their colour: the first three steps of [`emberlay::list`], filters and the occluder.
//!
//! Each step is a short loop over a chunk of patches, so it is decided once for all of them whether it is needed.

use emberlay::{
    ColorSpace,
    list::{DrawCommand, DrawDissolve, Extras, Occluder, PixelOps},
    particles::FrameBlend,
};
use fearless_simd::prelude::*;
use glam::{Affine2, Vec2, Vec3, Vec4};

use crate::{
    lanes::{
        CHUNK, Lanes, Rgba, centers, decode, lerp, on_plane, one_minus, radial, saturate, splat, splat_color, transform,
    },
    layer::Pass,
    ops::{OpRunner, from_srgb, to_srgb},
    raster::Patch,
    sample::{Sampler, convert},
};

/// What a primitive has at each point of the band. A `Vec3` is for [`on_plane`].
pub struct Surface {
    /// The primitive's own coordinates.
    pub uv: Affine2,
    pub color: VertexColor,
    pub frame: u32,
    pub depth: Vec3,
    /// The first number of the primitive's custom data.
    pub custom: Vec3,
    /// The primitive's anti-aliasing, if it has any.
    pub edge: Option<Edge>,
}

#[derive(Clone, Copy)]
pub enum Edge {
    /// The pair whose smaller value is the coverage.
    Triangle(Affine2),
    /// The `smooth_size` of the sprite's quad.
    Sprite(Vec2),
}

/// In the blending space with straight alpha, unless the draw is [`DrawCommand::premultiplied`].
pub enum VertexColor {
    Even(Vec4),
    Planes([Vec3; 4]),
}

pub struct PixelShader<'a, S: Simd> {
    simd: S,
    pass: Pass<'a>,
    /// The band's top left in target space.
    origin: Vec2,
    /// The draw's, premultiplied and with its intensity.
    tint: Vec4,
    sampler: Sampler<'a, S>,
    /// Made for the first draw that has filters.
    runner: Option<OpRunner<'a, S>>,
    colors: Vec<Rgba<S>>,
    /// A second texture's texels: a dissolve's map, or the first of two frames.
    maps: Vec<Rgba<S>>,
    weights: Vec<Lanes<S>>,
}

impl<'a, S: Simd> PixelShader<'a, S> {
    pub fn new(simd: S, pass: Pass<'a>) -> Self {
        let zero = splat(simd, 0.0);
        let sampler = Sampler::new(simd, pass.pictures);
        let colors = vec![[zero; 4]; CHUNK];
        let weights = vec![zero; CHUNK];
        Self {
            simd,
            pass,
            origin: Vec2::ZERO,
            tint: Vec4::ONE,
            sampler,
            runner: None,
            maps: colors.clone(),
            colors,
            weights,
        }
    }

    /// Starts a draw in the band at `origin`.
    pub fn begin(&mut self, draw: &DrawCommand, origin: Vec2) {
        self.origin = origin;
        self.tint = self.pass.space.premultiply(draw.tint) * Vec3::splat(draw.intensity).extend(1.0);
    }

    /// The premultiplied colours of at most [`CHUNK`] patches; and their own coverage, unless it is 1.
    #[inline(always)]
    pub fn shade(
        &mut self,
        draw: &DrawCommand,
        surface: &Surface,
        patches: &[Patch],
    ) -> (&[Rgba<S>], Option<&[Lanes<S>]>) {
        let simd = self.simd;
        let extras = self.pass.list.extras(draw);
        match draw.texture_for(surface.frame) {
            Some(texture) => self.read_texture(draw, texture, surface.frame, surface.uv, patches),
            None => self.colors[..patches.len()].fill(splat_color(simd, Vec4::ONE)),
        }
        if let Some(blend) = extras.and_then(|extras| extras.frame_blend) {
            self.blend_next_frame(draw, blend, surface, patches);
        }
        if draw.premultiplied {
            self.decode_product(&surface.color, patches);
        } else {
            self.apply_tint(&surface.color, patches);
        }
        if surface.edge.is_none() && extras.is_none() {
            return (&self.colors, None);
        }
        self.cover_edges(surface, patches);
        // Only a GPU can run a custom shader.
        if let Some(Extras { frame_blend: _, cutoff, dissolve, occluder, shader: _, ops }) = extras {
            if let Some(dissolve) = dissolve {
                self.dissolve(dissolve, surface, patches);
            }
            for (color, weight) in self.colors[..patches.len()].iter().zip(&mut self.weights) {
                *weight = color[3].simd_lt(*cutoff).select(splat(simd, 0.0), *weight);
            }
            if let Some(occluder) = occluder {
                self.occlude(occluder, surface.depth, patches);
            }
            if let Some(ops) = ops {
                self.filter(ops, draw.additive, patches);
            }
        }
        (&self.colors, Some(&self.weights))
    }

    #[inline(always)]
    fn cover_edges(&mut self, surface: &Surface, patches: &[Patch]) {
        let simd = self.simd;
        for (patch, weight) in patches.iter().zip(&mut self.weights) {
            *weight = match surface.edge {
                None => splat(simd, 1.0),
                Some(Edge::Triangle(pair)) => {
                    let [first, second] = transform(&pair, patch.centers(simd));
                    saturate(first.min(second))
                }
                // The twin of `Quad::coverage`.
                Some(Edge::Sprite(size)) => {
                    let [u, v] = transform(&surface.uv, patch.centers(simd));
                    let across = saturate((u - 0.5).abs().mul_add(-size.x, size.x / 2.0 + 0.5).min(size.x));
                    across * saturate((v - 0.5).abs().mul_add(-size.y, size.y / 2.0 + 0.5).min(size.y))
                }
            };
        }
    }

    #[inline(always)]
    fn read_texture(&mut self, draw: &DrawCommand, texture: u32, frame: u32, uv: Affine2, patches: &[Patch]) {
        let simd = self.simd;
        let texture = &self.pass.list.textures()[texture as usize];
        let mapping = draw.texture_uv(frame) * uv;
        for (patch, uv) in patches.iter().zip(&mut self.sampler.uvs) {
            let at = transform(&mapping, patch.centers(simd));
            *uv = if draw.radial { radial(at) } else { at };
        }
        let colors = &mut self.colors[..patches.len()];
        self.sampler.sample(texture, texture.levels_for(mapping.matrix2), colors);
        convert(simd, texture, self.pass.space, colors);
    }

    /// Mixes the texels that have been read with those of the next frame.
    #[inline(always)]
    fn blend_next_frame(&mut self, draw: &DrawCommand, blend: FrameBlend, surface: &Surface, patches: &[Patch]) {
        let (next, share) = blend.next(surface.frame);
        let Some(texture) = draw.texture_for(next).filter(|_| share > 0.0) else { return };
        std::mem::swap(&mut self.colors, &mut self.maps);
        self.read_texture(draw, texture, next, surface.uv, patches);
        let share = splat(self.simd, share);
        for (color, first) in self.colors[..patches.len()].iter_mut().zip(&self.maps) {
            for (channel, first) in color.iter_mut().zip(first) {
                *channel = lerp(*first, *channel, share);
            }
        }
    }

    /// The twin of [`DrawCommand::decoded_product`].
    #[inline(always)]
    fn decode_product(&mut self, vertex_color: &VertexColor, patches: &[Patch]) {
        let simd = self.simd;
        for (patch, color) in patches.iter().zip(&mut self.colors) {
            for (index, channel) in color.iter_mut().enumerate() {
                *channel *= match vertex_color {
                    VertexColor::Even(even) => splat(simd, even[index]),
                    VertexColor::Planes(planes) => on_plane(planes[index], patch.centers(simd)),
                };
                if self.pass.space == ColorSpace::Linear && index < 3 {
                    *channel = decode(*channel);
                }
            }
        }
    }

    /// The twin of [`DrawCommand::tinted`].
    #[inline(always)]
    fn apply_tint(&mut self, color: &VertexColor, patches: &[Patch]) {
        let simd = self.simd;
        let tint = self.tint;
        let colors = &mut self.colors[..patches.len()];
        match color {
            VertexColor::Even(color) => {
                let factors = (color.truncate() * color.w).extend(color.w) * tint;
                for color in colors.iter_mut().take(if factors == Vec4::ONE { 0 } else { CHUNK }) {
                    for (channel, factor) in color.iter_mut().zip(factors.to_array()) {
                        *channel *= factor;
                    }
                }
            }
            VertexColor::Planes([red, green, blue, alpha]) => {
                for (patch, [r, g, b, a]) in patches.iter().zip(&mut *colors) {
                    let at = patch.centers(simd);
                    let alpha = on_plane(*alpha, at);
                    *r *= on_plane(*red * tint.x, at) * alpha;
                    *g *= on_plane(*green * tint.y, at) * alpha;
                    *b *= on_plane(*blue * tint.z, at) * alpha;
                    *a *= alpha * tint.w;
                }
            }
        }
        if tint.w > 1.0 {
            for color in colors {
                let per_alpha = color[3].max(1.0).recip();
                for channel in color {
                    *channel *= per_alpha;
                }
            }
        }
    }

    #[inline(always)]
    fn filter(&mut self, ops: &PixelOps, additive: bool, patches: &[Patch]) {
        let Self { simd, pass, origin, .. } = *self;
        let runner = self.runner.get_or_insert_with(|| OpRunner::new(simd, pass.list, pass.pictures));
        let colors = &mut self.colors[..patches.len()];
        for ((color, center), patch) in colors.iter_mut().zip(&mut runner.centers).zip(patches) {
            let [r, g, b, a] = *color;
            let alpha = if additive { splat(simd, 0.0) } else { saturate(a) };
            *color = to_srgb([saturate(r), saturate(g), saturate(b), alpha], pass.space);
            *center = centers(simd, origin + patch.corner);
        }
        runner.run(ops, colors);
        for color in colors {
            *color = from_srgb(*color, pass.space);
        }
    }

    /// The twin of [`DrawDissolve::apply`].
    #[inline(always)]
    fn dissolve(&mut self, dissolve: &DrawDissolve, surface: &Surface, patches: &[Patch]) {
        let DrawDissolve { texture, amount, softness, edge_color } = *dissolve;
        let simd = self.simd;
        let map = &self.pass.list.textures()[texture as usize];
        for (patch, uv) in patches.iter().zip(&mut self.sampler.uvs) {
            *uv = transform(&surface.uv, patch.centers(simd));
        }
        let levels = map.levels_for(surface.uv.matrix2);
        self.sampler.sample(map, levels, &mut self.maps[..patches.len()]);
        let opaque_edge = self.pass.space.premultiply(edge_color.with_alpha(1.0)).to_array();
        for ((patch, color), [red, ..]) in patches.iter().zip(&mut self.colors).zip(&self.maps) {
            let amount = saturate(on_plane(surface.custom, patch.centers(simd)) + amount);
            let left = saturate((*red - amount * (1.0 + softness)) / softness + 1.0);
            let alpha = color[3];
            let share = (one_minus(left) * 2.0).min(1.0) * edge_color.a;
            for (channel, edge) in color.iter_mut().zip(opaque_edge) {
                *channel = lerp(*channel, alpha * edge, share) * left;
            }
        }
    }

    /// The twin of [`Occluder::visibility`].
    #[inline(always)]
    fn occlude(&mut self, occluder: &Occluder, depth: Vec3, patches: &[Patch]) {
        let Occluder { ref picture, origin, depth_scale, depth_offset, soft_distance } = *occluder;
        let simd = self.simd;
        let model = self.pass.pictures.model(picture);
        for (patch, weight) in patches.iter().zip(&mut self.weights) {
            let depth = on_plane(depth * depth_scale, patch.centers(simd)) + depth_offset;
            let mut visible = splat(simd, 0.0);
            for samples in model.depths_in_block((self.origin + patch.corner - origin).as_ivec2()) {
                visible += saturate((Lanes::load_array(simd, samples) - depth) * soft_distance.recip());
            }
            *weight *= visible * 0.25;
        }
    }
}
