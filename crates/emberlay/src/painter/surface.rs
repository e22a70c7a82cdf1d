//! Gives a draw its material.

use glam::{Affine2, Vec2, Vec4};

use super::Painter;
use crate::{
    Blend, Color, CustomShading, Dissolve, Image, Paint, SheetLayout, Wrap,
    clip::finite_length,
    list::{
        Blending, DrawCommand, DrawDissolve, DrawShader, Extras, GeometryRef, Occluder, PixelOp, PixelOps, Primitives,
        Recolor, Source, Texture,
    },
    material::{ResolvedMaterial, UvMotion},
    model::picture::depth_scale,
};

/// A dissolve's edge is divided by its softness, and a soft intersection by its distance in pixels. These are as good
/// as hard.
const MIN_DISSOLVE_SOFTNESS: f32 = 1e-4;
const MIN_SOFT_DISTANCE: f32 = 1e-3;

impl Paint<'_> {
    pub(super) fn blending(&self) -> Blending {
        Blending::of(self.material.blend)
    }

    pub(super) fn texture_of(&self, image: &Image) -> Texture {
        let as_given = self.material.blend == Blend::Premultiplied;
        let mut texture = if as_given { image.texture_as_given() } else { image.texture().clone() };
        if self.tiles.is_some() {
            texture.wrap = texture.wrap.map(|wrap| if wrap == Wrap::Clamp { Wrap::Repeat } else { wrap });
        }
        texture
    }

    /// Whether the texture lies over a primitive otherwise than from corner to corner, now or later.
    pub(super) fn moves_texture(&self) -> bool {
        let motion = self.material.resolve(self.overrides).uv;
        self.uv_transform(motion, 0.0) != Affine2::IDENTITY || motion.scroll != Vec2::ZERO
    }

    #[inline(always)]
    fn uv_transform(&self, UvMotion { tiling, offset, scroll }: UvMotion, time: f32) -> Affine2 {
        let tiling = tiling * self.tiles.unwrap_or(Vec2::ONE);
        let mut scrolled = scroll * time;
        if let Some(image) = self.image.filter(|_| scrolled != Vec2::ZERO) {
            // Both wraps repeat after 2, and small coordinates keep their precision.
            scrolled =
                Vec2::select(image.texture().wrap.map(|wrap| wrap == Wrap::Clamp).into(), scrolled, scrolled % 2.0);
        }
        let transform = Affine2::from_cols(Vec2::X * tiling, Vec2::Y * tiling, offset + scrolled);
        self.gradient.map_or(transform, |gradient| gradient.ramp_from_box * transform)
    }
}

impl Painter<'_> {
    pub(super) fn push_texture(&mut self, texture: Texture) -> u32 {
        self.list.textures.push(texture);
        self.list.textures.len() as u32 - 1
    }

    /// Gives the draw its paint, and says whether that leaves anything to see.
    #[inline(always)]
    pub(super) fn apply_paint(&mut self, paint: &Paint, draw: &mut DrawCommand) -> bool {
        let ResolvedMaterial {
            blend,
            tint,
            intensity,
            cutoff,
            uv,
            dissolve,
            dissolve_amount,
            soft_distance,
            custom,
            parameters,
        } = paint.material.resolve(paint.overrides);
        let time = paint.time.unwrap_or(self.viewport.time);
        draw.tint = tint * paint.tint;
        draw.intensity = intensity;
        draw.uv_transform = paint.uv_transform(uv, time);
        if !(draw.tint.is_finite() && draw.tint.a > 0.0 && draw.intensity.is_finite() && draw.uv_transform.is_finite())
        {
            return false;
        }
        draw.radial = paint.gradient.is_some_and(|gradient| gradient.radial);
        draw.additive = match blend {
            Blend::Additive | Blend::SoftAdditive => true,
            Blend::Alpha | Blend::Premultiplied | Blend::Multiply => false,
        };
        draw.blending = paint.blending();
        let mut frame_blend = None;
        if let Some(image) = paint.image {
            let has_frames = matches!(draw.primitives, Primitives::Sprites(_) | Primitives::Copies(..))
                || self.list.geometry(draw.geometry).framed_triangles;
            let sheet = if has_frames { paint.sheet } else { SheetLayout::Whole };
            self.assign_frames(draw, paint, image, sheet);
            frame_blend = paint.frame_blend.filter(|_| has_frames);
        }
        // Most draws have no extras, and building and dropping empty ones slows a crowd of shared effects.
        let has_own_extras = cutoff > 0.0 || dissolve.is_some() || custom.is_some() || paint.recolor.is_some();
        if !(has_own_extras || frame_blend.is_some() || self.state.occluder.is_some()) {
            return true;
        }
        if paint.recolor.is_some() {
            // The paint's tint comes after the recolouring, which would take its hue away.
            draw.tint = tint.with_alpha(draw.tint.a);
        }
        let extras = Extras {
            frame_blend,
            cutoff: cutoff.max(0.0),
            dissolve: dissolve.and_then(|dissolve| self.dissolve(dissolve, dissolve_amount)),
            occluder: self.state.occluder.and_then(|index| self.occluder(index, draw, soft_distance)),
            shader: custom.map(|custom| self.shader(custom, parameters, time)),
            ops: paint.recolor.map(|&recolor| self.recoloring(recolor, paint.tint, draw)),
        };
        if !extras.are_neutral() {
            draw.extras = Some(self.list.extras.len() as u32);
            self.list.extras.push(extras);
        }
        true
    }

    fn recoloring(&mut self, recolor: Recolor, tint: Color, draw: &DrawCommand) -> PixelOps {
        let first = self.list.ops.len() as u32;
        let factors = Vec4::from(tint.with_alpha(1.0).to_array()).max(Vec4::ZERO);
        self.list.ops.push(PixelOp::Recolor(recolor));
        self.list.ops.extend((factors != Vec4::ONE).then_some(PixelOp::Scale(factors)));
        // Neither reads the box. It goes with the draw so that a filtered picture is still kept when it moves.
        let share_from_pixel = Affine2::from_translation(-draw.transform.translation);
        PixelOps { ops: first..self.list.ops.len() as u32, share_from_pixel }
    }

    fn dissolve(&mut self, dissolve: &Dissolve, own_amount: Option<f32>) -> Option<DrawDissolve> {
        let Dissolve { ref map, amount, softness, edge_color } = *dissolve;
        matches!(map.texture().source, Source::Mips(_)).then(|| DrawDissolve {
            texture: self.push_texture(map.texture().clone().cut_out()),
            amount: finite_length(own_amount.unwrap_or(amount)),
            softness: finite_length(softness).max(MIN_DISSOLVE_SOFTNESS),
            edge_color,
        })
    }

    /// Only effects, lines and meshes have depth: fills, images and text are in the list's own geometry.
    fn occluder(&self, index: usize, draw: &DrawCommand, soft_distance: f32) -> Option<Occluder> {
        let (picture, origin) = &self.list.scratch.occluders[index];
        let depth_scale = depth_scale(draw.transform.matrix2);
        (draw.geometry != GeometryRef::Own).then(|| Occluder {
            picture: picture.clone(),
            origin: *origin,
            depth_scale,
            depth_offset: self.state.depth_offset,
            soft_distance: (soft_distance * depth_scale).max(MIN_SOFT_DISTANCE),
        })
    }

    pub(super) fn shader(
        &mut self,
        custom: &CustomShading,
        own_parameters: &[Option<[f32; 4]>],
        time: f32,
    ) -> DrawShader {
        let CustomShading { shader, parameters, images } = custom;
        let first_parameter = self.list.parameters.len() as u32;
        let first_texture = self.list.textures.len() as u32;
        self.list.parameters.extend((0..parameters.len().max(own_parameters.len())).map(|index| {
            own_parameters.get(index).copied().flatten().or(parameters.get(index).copied()).unwrap_or_default()
        }));
        self.list.textures.extend(images.iter().map(|image| image.texture_as_given().cut_out()));
        DrawShader {
            shader: shader.clone(),
            parameters: first_parameter..self.list.parameters.len() as u32,
            textures: first_texture..self.list.textures.len() as u32,
            time,
        }
    }
}
