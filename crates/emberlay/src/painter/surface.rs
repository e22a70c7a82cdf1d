//! Gives a draw its material.

use glam::{Affine2, Vec2};

use super::Painter;
use crate::{
    Blend, Image, Paint, Sheet, Sprite, Wrap,
    clip::finite_length,
    list::{Blending, Dissolving, Draw, Extras, Frames, Occluder, Primitives, Shading, Source, Texture},
};

impl Paint<'_> {
    pub(super) fn blending(&self) -> Blending {
        match self.material.blend {
            Blend::SoftAdditive => Blending::Screen,
            Blend::Multiply => Blending::Multiply,
            _ => Blending::Over,
        }
    }

    fn texture_of(&self, image: &Image) -> Texture {
        let as_given = self.material.blend == Blend::Premultiplied;
        let mut texture = if as_given { image.texture_as_given() } else { image.texture().clone() };
        if self.tiles.is_some() && texture.wrap == Wrap::Clamp {
            texture.wrap = Wrap::Repeat;
        }
        texture
    }

    #[inline(always)]
    fn uv_transform(&self, time: f32) -> Affine2 {
        let (material, overrides) = (self.material, self.overrides);
        let tiling = overrides.tiling.unwrap_or(material.tiling) * self.tiles.unwrap_or(Vec2::ONE);
        let mut scrolled = overrides.scroll.unwrap_or(material.scroll) * time;
        if scrolled != Vec2::ZERO && self.image.is_some_and(|image| image.texture().wrap != Wrap::Clamp) {
            // Both wraps repeat after 2, and small coordinates keep their precision.
            scrolled %= 2.0;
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
    pub(super) fn apply(&mut self, paint: &Paint, draw: &mut Draw) -> bool {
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
            let sheet = if matches!(draw.primitives, Primitives::Sprites(_)) { paint.sheet } else { Sheet::Whole };
            let (texture, frames) = self.push_frames(paint, image, sheet);
            (draw.texture, draw.frames) = (Some(texture), frames);
        }
        let cutoff = overrides.cutoff.unwrap_or(material.cutoff).max(0.0);
        if cutoff > 0.0 || material.dissolve.is_some() || material.custom.is_some() || self.state.occluder.is_some() {
            draw.extras = self.push_extras(draw, paint, cutoff, time);
        }
        true
    }

    fn push_extras(&mut self, draw: &Draw, paint: &Paint, cutoff: f32, time: f32) -> Option<u32> {
        let (dissolve, occluder, shading) =
            (self.dissolving(paint), self.occluder(draw, paint), self.shading(paint, time));
        (cutoff > 0.0 || dissolve.is_some() || occluder.is_some() || shading.is_some()).then(|| {
            self.list.extras.push(Extras { cutoff, dissolve, occluder, shading });
            self.list.extras.len() as u32 - 1
        })
    }

    /// Gives the index of the first texture.
    #[inline(always)]
    fn push_frames(&mut self, paint: &Paint, image: &Image, sheet: Sheet) -> (u32, Frames) {
        let cells = |count: u32| count.clamp(1, Sprite::FRAMES) as u16;
        let frames = match sheet {
            Sheet::Regions(regions @ [_, ..]) => {
                let (first, regions) =
                    (self.list.textures.len() as u32, &regions[..regions.len().min(Sprite::FRAMES as usize)]);
                self.list.textures.extend(regions.iter().map(|&region| paint.texture_of(&image.uv_region(region))));
                return (first, Frames::Textures(regions.len() as u16));
            }
            Sheet::Grid { columns, rows } => Frames::Grid { columns: cells(columns), rows: cells(rows) },
            _ => Frames::WHOLE,
        };
        let is_as_it_is = paint.material.blend != Blend::Premultiplied && paint.tiles.is_none();
        let known = is_as_it_is.then(|| self.recent_texture(image.texture())).flatten();
        (known.unwrap_or_else(|| self.push_texture(paint.texture_of(image))), frames)
    }

    /// Copies of an effect take turns with a few textures, which then stand in the list once.
    fn recent_texture(&self, wanted: &Texture) -> Option<u32> {
        let mut recent = self.list.textures.iter().enumerate().rev().take(4);
        recent.find(|(_, known)| known.is_same(wanted)).map(|(index, _)| index as u32)
    }

    fn dissolving(&mut self, paint: &Paint) -> Option<Dissolving> {
        let dissolve = paint.material.dissolve.as_ref()?;
        matches!(dissolve.map.texture().source, Source::Mips(_)).then(|| Dissolving {
            texture: self.push_texture(dissolve.map.texture().clone()),
            amount: finite_length(paint.overrides.dissolve.unwrap_or(dissolve.amount)),
            softness: finite_length(dissolve.softness).max(1e-4),
            edge_color: dissolve.edge_color,
        })
    }

    /// Only effects, lines and meshes have depth: fills, images and text are in the list's own geometry.
    fn occluder(&self, draw: &Draw, paint: &Paint) -> Option<Occluder> {
        let (picture, origin) = &self.list.scratch.occluders[self.state.occluder?];
        let depth_scale = crate::model::picture::depth_scale(draw.transform.matrix2);
        (draw.geometry != crate::list::GeometryRef::Own).then(|| Occluder {
            picture: picture.clone(),
            origin: *origin,
            depth_scale,
            soft_distance: (paint.material.soft_distance * depth_scale).max(1e-3),
        })
    }

    fn shading(&mut self, paint: &Paint, time: f32) -> Option<Shading> {
        let custom = paint.material.custom.as_ref()?;
        let (first_parameter, first_texture) = (self.list.parameters.len() as u32, self.list.textures.len() as u32);
        let replaced = &paint.overrides.parameters;
        self.list.parameters.extend((0..custom.parameters.len().max(replaced.len())).map(|index| {
            replaced.get(index).copied().flatten().or(custom.parameters.get(index).copied()).unwrap_or_default()
        }));
        self.list.textures.extend(custom.images.iter().map(Image::texture_as_given));
        Some(Shading {
            shader: custom.shader.clone(),
            parameters: first_parameter..self.list.parameters.len() as u32,
            textures: first_texture..self.list.textures.len() as u32,
            time,
        })
    }
}
