//! The things that can be drawn. Each becomes sprites or triangles.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::{Painter, layers::Role};
use crate::{
    Clip, Color, Geometry, Image, Mask, Mesh, ModelInstance, Paint, Rect, RoundedRect, Sprite, Vertex,
    list::{Blending, Frames, GeometryRef, Primitives, Slices, Source, Texture},
};

/// One character of a run of text.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Glyph<'a> {
    /// Its picture, with a transparent texel all around if it may lie off the pixel grid.
    pub image: &'a Image,
    /// Where the picture goes.
    pub rect: Rect,
}

impl<'a> Glyph<'a> {
    /// A picture and its place.
    pub fn new(image: &'a Image, rect: Rect) -> Self {
        Self { image, rect }
    }
}

impl Painter<'_> {
    /// Fills a [`Rect`] or a [`RoundedRect`] with a colour, an image, a gradient or a material, with anti-aliased edges.
    pub fn fill<'p>(&mut self, shape: impl Into<RoundedRect>, paint: impl Into<Paint<'p>>) {
        let (shape, paint) = (shape.into(), paint.into());
        if self.is_visible(shape.rect) {
            self.with_clip(shape.into(), |painter| painter.cover(shape.rect, &paint));
        }
    }

    /// Fills a band of this width inside the edge of a box.
    pub fn border<'p>(&mut self, shape: impl Into<RoundedRect>, width: f32, paint: impl Into<Paint<'p>>) {
        let shape = shape.into();
        if width > 0.0 && self.is_visible(shape.rect) {
            let radius = Clip::new(shape).radius().map(|radius| radius - width);
            let coverage = self.state.coverage;
            self.mask(&Mask::new(Clip::new(shape.rect).with_padding(width).with_radius(radius)).inverted());
            self.fill(shape, paint);
            self.state.coverage = coverage;
        }
    }

    /// Draws text in one colour. Make the pictures at the size that [`target_from_local`](Self::target_from_local) gives.
    ///
    /// They must lie in images in memory with no side above [`SHARED_SIDE`](crate::list::SHARED_SIDE). Others are skipped.
    pub fn glyphs<'g>(&mut self, glyphs: impl IntoIterator<Item = Glyph<'g>>, color: Color) {
        let mut glyphs = glyphs.into_iter().peekable();
        while glyphs.peek().is_some() && self.state.opacity > 0.0 {
            self.glyph_run(glyphs.by_ref().take(Sprite::FRAMES as usize), color);
        }
    }

    fn glyph_run<'g>(&mut self, glyphs: impl Iterator<Item = Glyph<'g>>, color: Color) {
        let (first_sprite, first_texture) = (self.list.own.sprites.len() as u32, self.list.textures.len() as u32);
        let (mut count, mut bounds) = (0, Rect::NOTHING);
        for Glyph { image, rect } in glyphs {
            if image.texture().is_shared() && rect.is_finite() && self.is_visible(rect) {
                self.list.own.sprites.push(Sprite { depth_and_frame: Sprite::pack(0.0, count), ..box_sprite(rect) });
                self.list.textures.push(image.texture().clone());
                (count, bounds) = (count + 1, bounds.union(rect));
            }
        }
        if let Some(mut draw) = self.begin_draw(bounds, self.state.transform)
            && self.apply(&color.into(), &mut draw)
        {
            draw.primitives = Primitives::Sprites(first_sprite..first_sprite + count);
            (draw.texture, draw.frames) = (Some(first_texture), Frames::Textures(count as u16));
            self.submit(&mut draw);
        }
    }

    /// Draws a flat mesh in line with the UI, with its origin at `center` and `scale` logical pixels to its unit.
    pub fn mesh<'p>(&mut self, mesh: &Mesh, center: Vec2, scale: f32, paint: impl Into<Paint<'p>>) {
        self.geometry(mesh.flat(), Affine2::from_cols(Vec2::X * scale, Vec2::NEG_Y * scale, center), paint);
    }

    /// Draws sprites and triangles, placed by `transform`. However often a frame draws them, they are uploaded once.
    #[inline(always)]
    pub fn geometry<'p>(&mut self, geometry: &Arc<Geometry>, transform: Affine2, paint: impl Into<Paint<'p>>) {
        self.draw_geometry(geometry, transform, &paint.into(), None);
    }

    /// Like [`geometry`](Self::geometry), but where its primitives overlap they blend only once. It costs a render pass.
    pub fn geometry_once<'p>(&mut self, geometry: &Arc<Geometry>, transform: Affine2, paint: impl Into<Paint<'p>>) {
        let paint = paint.into();
        self.scoped(|painter| {
            painter.open_layer(Role::Picture(paint.blending()));
            painter.draw_geometry(geometry, transform, &paint, Some(Blending::Max));
        });
    }

    // Inlined whole, so that a draw is put together in registers: a crowd makes hundreds of them.
    #[inline(always)]
    fn draw_geometry(
        &mut self,
        geometry: &Arc<Geometry>,
        transform: Affine2,
        paint: &Paint,
        blending: Option<Blending>,
    ) {
        let (indices, sprites) = (geometry.indices.len() as u32 / 3 * 3, geometry.sprites.len() as u32);
        for (count, are_sprites) in [(indices, false), (sprites, true)] {
            if count > 0
                && let Some(mut draw) = self.begin_draw(geometry.bounds, self.state.transform * transform)
            {
                draw.geometry = self.share(geometry);
                draw.primitives =
                    if are_sprites { Primitives::Sprites(0..count) } else { Primitives::Triangles(0..count) };
                if self.apply(paint, &mut draw) {
                    draw.blending = blending.unwrap_or(draw.blending);
                    self.submit(&mut draw);
                }
            }
        }
    }

    fn share(&mut self, geometry: &Arc<Geometry>) -> GeometryRef {
        let shared = &mut self.list.shared;
        let known = self.list.scratch.geometry_by_address.entry(Arc::as_ptr(geometry).addr());
        GeometryRef::Shared(*known.or_insert_with(|| {
            shared.push(geometry.clone());
            shared.len() as u32 - 1
        }))
    }

    /// Draws a model with its origin at the middle of `rect`, which it fits unless it has a scale. It is not cut to it.
    ///
    /// It costs a render pass in a frame in which it has changed. Moving it is no change.
    pub fn model(&mut self, model: &mut ModelInstance, rect: Rect) {
        let Some((picture, origin)) = self.model_picture(model, rect) else { return };
        let (bounds, tint) = (Rect::new(origin, origin + picture.size.as_vec2()), model.color);
        let size = picture.size;
        if tint.is_finite() {
            self.draw_picture(Texture::whole(Source::Model(picture), size), bounds, |draw| draw.tint = tint);
        }
    }

    /// Makes the effects and meshes that follow share the depth of a model, placed as [`model`](Self::model) places it:
    /// they pass behind it, and fade where they meet it. Draw the model first.
    pub fn share_depth(&mut self, model: &mut ModelInstance, rect: Rect) {
        self.state.occluder = self.model_picture(model, rect).map(|placed| {
            self.list.scratch.occluders.push(placed);
            self.list.scratch.occluders.len() - 1
        });
    }

    fn model_picture(&self, model: &mut ModelInstance, rect: Rect) -> Option<(Arc<crate::list::ModelPicture>, Vec2)> {
        if self.state.opacity <= 0.0 || self.visible_rect().is_empty() {
            return None;
        }
        model.picture(self.state.transform, rect, self.visible_rect(), self.viewport.size)
    }

    /// Paints a box and a little beyond it, for the clip to give the edge.
    fn cover(&mut self, rect: Rect, paint: &Paint) {
        let transform = self.state.transform;
        let per_pixel = transform.matrix2.inverse();
        let outer = rect.expand(per_pixel.x_axis.abs() + per_pixel.y_axis.abs());
        // Only what can show is covered, because a huge box loses its precision in a rasteriser.
        let shown = outer.intersect(self.visible_rect().expand(Vec2::ONE).transform(transform.inverse()));
        let Some(mut draw) = self.begin_draw(shown, transform) else { return };
        let slices = paint.image.and_then(|image| image.slices(rect.size()));
        let share = |point: Vec2| (point - rect.min) / rect.size();
        let has_maps = paint.material.dissolve.is_some() || paint.material.custom.is_some();
        if slices.is_some() || has_maps {
            draw.primitives = self.push_grid(rect, outer, slices);
        } else {
            draw.primitives = self.push_box_sprite(shown);
        }
        if self.apply(&paint.with_sheet(crate::Sheet::Whole), &mut draw) {
            if matches!(draw.primitives, Primitives::Sprites(_)) && draw.texture.is_some() {
                let size = shown.size() / rect.size();
                draw.uv_transform *= Affine2::from_cols(Vec2::X * size, Vec2::Y * size, share(shown.min));
            }
            self.submit(&mut draw);
        }
    }

    pub(super) fn push_box_sprite(&mut self, rect: Rect) -> Primitives {
        let index = self.list.own.sprites.len() as u32;
        self.list.own.sprites.push(box_sprite(rect));
        Primitives::Sprites(index..index + 1)
    }

    /// Triangles over `outer` whose coordinates run from 0 to 1 over `rect`, through the slices if there are any.
    fn push_grid(&mut self, rect: Rect, outer: Rect, slices: Option<Slices>) -> Primitives {
        let own = &mut self.list.own;
        let middle = slices.unwrap_or(Slices { in_box: Rect::UNIT, in_image: Rect::UNIT });
        let inner = Rect::new(rect.min + middle.in_box.min * rect.size(), rect.min + middle.in_box.max * rect.size());
        // The margin carries on at the slope of the border beside it, or of the middle if there is none.
        let margin = |width: Vec2, in_box: Vec2, in_image: Vec2| {
            let slope = Vec2::select(in_box.cmpgt(Vec2::ZERO), in_image / in_box, Vec2::ONE);
            width / rect.size() * slope
        };
        let before = margin(rect.min - outer.min, middle.in_box.min, middle.in_image.min);
        let after = margin(outer.max - rect.max, 1.0 - middle.in_box.max, 1.0 - middle.in_image.max);
        let places = [outer.min, inner.min, inner.max, outer.max];
        let uvs = [-before, middle.in_image.min, middle.in_image.max, 1.0 + after];
        let (first_vertex, first_index) = (own.vertices.len() as u32, own.indices.len() as u32);
        for (row, column) in (0..16).map(|index| (index / 4, index % 4)) {
            let position = Vec2::new(places[column].x, places[row].y).extend(0.0);
            own.vertices.push(Vertex::new(position, Vec2::new(uvs[column].x, uvs[row].y), [255; 4]));
        }
        for cell in [0, 1, 2, 4, 5, 6, 8, 9, 10] {
            own.indices.extend([0, 1, 5, 0, 5, 4].map(|corner| first_vertex + cell + corner));
        }
        Primitives::Triangles(first_index..own.indices.len() as u32)
    }
}

fn box_sprite(rect: Rect) -> Sprite {
    let half = rect.size() / 2.0;
    Sprite { center: rect.center(), right: Vec2::X * half, up: Vec2::NEG_Y * half, color: [255; 4], depth_and_frame: 0 }
}
