//! Gives a draw its material.

use glam::{Affine2, Vec2};

use super::Painter;
use crate::{
    Blend, Image, Paint, SheetLayout, Wrap,
    clip::finite_length,
    list::{Blending, DrawCommand, DrawDissolve, DrawShader, Extras, Occluder, Primitives, Source, Texture},
};

impl Paint<'_> {
    pub(super) fn blending(&self) -> Blending {
        match self.material.blend {
            Blend::SoftAdditive => Blending::Screen,
            Blend::Multiply => Blending::Multiply,
            _ => Blending::Over,
        }
    }

    pub(super) fn texture_of(&self, image: &Image) -> Texture {
        let as_given = self.material.blend == Blend::Premultiplied;
        let mut texture = if as_given { image.texture_as_given() } else { image.texture().clone() };
        if self.tiles.is_some() {
            texture.wrap = texture.wrap.map(|wrap| if wrap == Wrap::Clamp { Wrap::Repeat } else { wrap });
        }
        texture
    }

    /// Whether its material reads the primitive's own coordinates.
    pub(super) fn has_maps(&self) -> bool {
        self.material.dissolve.is_some() || self.material.custom.is_some()
    }

    /// Whether the texture lies over a primitive otherwise than from corner to corner, now or later.
    pub(super) fn moves_texture(&self) -> bool {
        self.uv_transform(0.0) != Affine2::IDENTITY
            || self.overrides.scroll.unwrap_or(self.material.scroll) != Vec2::ZERO
    }

    #[inline(always)]
    fn uv_transform(&self, time: f32) -> Affine2 {
        let (material, overrides) = (self.material, self.overrides);
        let tiling = overrides.tiling.unwrap_or(material.tiling) * self.tiles.unwrap_or(Vec2::ONE);
        let mut scrolled = overrides.scroll.unwrap_or(material.scroll) * time;
        if let Some(image) = self.image.filter(|_| scrolled != Vec2::ZERO) {
            // Both wraps repeat after 2, and small coordinates keep their precision.
            scrolled =
                Vec2::select(image.texture().wrap.map(|wrap| wrap == Wrap::Clamp).into(), scrolled, scrolled % 2.0);
        }
        let offset = overrides.offset.unwrap_or(material.offset) + scrolled;
        let transform = Affine2::from_cols(Vec2::X * tiling, Vec2::Y * tiling, offset);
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
    pub(super) fn apply(&mut self, paint: &Paint, draw: &mut DrawCommand) -> bool {
        let (material, overrides) = (paint.material, paint.overrides);
        let time = paint.time.unwrap_or(self.viewport.time);
        draw.tint = overrides.tint.unwrap_or(material.tint) * paint.tint;
        draw.intensity = overrides.intensity.unwrap_or(material.intensity);
        draw.uv_transform = paint.uv_transform(time);
        if !(draw.tint.is_finite() && draw.tint.a > 0.0 && draw.intensity.is_finite() && draw.uv_transform.is_finite())
        {
            return false;
        }
        draw.radial = paint.gradient.is_some_and(|gradient| gradient.radial);
        draw.additive = matches!(material.blend, Blend::Additive | Blend::SoftAdditive);
        draw.blending = paint.blending();
        if let Some(image) = paint.image {
            let has_frames =
                matches!(draw.primitives, Primitives::Sprites(_)) || self.list.geometry(draw.geometry).framed_triangles;
            let sheet = if has_frames { paint.sheet } else { SheetLayout::Whole };
            self.give_frames(draw, paint, image, sheet);
        }
        let cutoff = overrides.cutoff.unwrap_or(material.cutoff).max(0.0);
        if cutoff > 0.0 || material.dissolve.is_some() || material.custom.is_some() || self.state.occluder.is_some() {
            draw.extras = self.push_extras(draw, paint, cutoff, time);
        }
        true
    }

    fn push_extras(&mut self, draw: &DrawCommand, paint: &Paint, cutoff: f32, time: f32) -> Option<u32> {
        let (dissolve, occluder, shading) =
            (self.dissolving(paint), self.occluder(draw, paint), self.shading(paint, time));
        (cutoff > 0.0 || dissolve.is_some() || occluder.is_some() || shading.is_some()).then(|| {
            self.list.extras.push(Extras { cutoff, dissolve, occluder, shading });
            self.list.extras.len() as u32 - 1
        })
    }

    fn dissolving(&mut self, paint: &Paint) -> Option<DrawDissolve> {
        let dissolve = paint.material.dissolve.as_ref()?;
        matches!(dissolve.map.texture().source, Source::Mips(_)).then(|| DrawDissolve {
            texture: self.push_texture(dissolve.map.texture().clone().cut_out()),
            amount: finite_length(paint.overrides.dissolve.unwrap_or(dissolve.amount)),
            softness: finite_length(dissolve.softness).max(1e-4),
            edge_color: dissolve.edge_color,
        })
    }

    /// Only effects, lines and meshes have depth: fills, images and text are in the list's own geometry.
    fn occluder(&self, draw: &DrawCommand, paint: &Paint) -> Option<Occluder> {
        let (picture, origin) = &self.list.scratch.occluders[self.state.occluder?];
        let depth_scale = crate::model::picture::depth_scale(draw.transform.matrix2);
        (draw.geometry != crate::list::GeometryRef::Own).then(|| Occluder {
            picture: picture.clone(),
            origin: *origin,
            depth_scale,
            soft_distance: (paint.material.soft_distance * depth_scale).max(1e-3),
        })
    }

    fn shading(&mut self, paint: &Paint, time: f32) -> Option<DrawShader> {
        let custom = paint.material.custom.as_ref()?;
        let (first_parameter, first_texture) = (self.list.parameters.len() as u32, self.list.textures.len() as u32);
        let replaced = &paint.overrides.parameters;
        self.list.parameters.extend((0..custom.parameters.len().max(replaced.len())).map(|index| {
            replaced.get(index).copied().flatten().or(custom.parameters.get(index).copied()).unwrap_or_default()
        }));
        self.list.textures.extend(custom.images.iter().map(|image| image.texture_as_given().cut_out()));
        Some(DrawShader {
            shader: custom.shader.clone(),
            parameters: first_parameter..self.list.parameters.len() as u32,
            textures: first_texture..self.list.textures.len() as u32,
            time,
        })
    }
}
