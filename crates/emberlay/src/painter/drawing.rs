//! The things that can be drawn. Each becomes sprites, strips, triangles or copies of meshes.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::{Painter, layers::LayerRole};
use crate::{
    Color, DrawList, Geometry, Image, Mesh, ModelInstance, Paint, Rect, Sprite, Vertex,
    list::{Blending, DrawCommand, Frames, GeometryRef, Primitives, Source, Texture},
    particles::MeshSides,
};

/// One character of a run of text.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Glyph<'a> {
    /// The glyph's picture, with a transparent texel all around if it may lie off the pixel grid.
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

/// Whether triangles draw over each other. Those that do not need no layer under a filter that reads one pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlaps {
    /// No pixel gets colour from two of them, as in an image or a run of text.
    None,
    /// They may.
    Possible,
}

impl Painter<'_> {
    /// Draws text in one colour. Make the pictures at the size that [`target_from_local`](Self::target_from_local)
    /// gives.
    ///
    /// The pictures must lie in images in memory with no side above [`SHARED_SIDE`](crate::list::SHARED_SIDE). Others
    /// are skipped.
    pub fn glyphs<'g>(&mut self, glyphs: impl IntoIterator<Item = Glyph<'g>>, color: Color) {
        let mut glyphs = glyphs.into_iter().peekable();
        while glyphs.peek().is_some() && self.state.opacity > 0.0 {
            self.glyph_run(glyphs.by_ref().take(Sprite::FRAMES as usize), color);
        }
    }

    fn glyph_run<'g>(&mut self, glyphs: impl Iterator<Item = Glyph<'g>>, color: Color) {
        let first_sprite = self.list.own.sprites.len() as u32;
        let first_texture = self.list.textures.len() as u32;
        let mut count = 0;
        let mut bounds = Rect::NOTHING;
        for Glyph { image, rect } in glyphs {
            if image.texture().is_shared() && rect.is_finite() && self.is_visible(rect) {
                self.list.own.sprites.push(Sprite { depth_and_frame: Sprite::pack(0.0, count), ..box_sprite(rect) });
                self.list.textures.push(self.texture_over(image.texture().clone(), rect.size()));
                count += 1;
                bounds = bounds.union(rect);
            }
        }
        if let Some(mut draw) = self.begin_draw(bounds, self.state.transform)
            && self.apply_paint(&color.into(), &mut draw)
        {
            draw.primitives = Primitives::Sprites(first_sprite..first_sprite + count);
            draw.texture = Some(first_texture);
            draw.frames = Frames::Textures(count as u16);
            draw.has_no_overlaps = true;
            self.submit(&mut draw);
        }
    }

    /// Draws a flat mesh in line with the UI, with its origin at `center` and `scale` logical pixels to its unit.
    pub fn mesh<'p>(&mut self, mesh: &Mesh, center: Vec2, scale: f32, paint: impl Into<Paint<'p>>) {
        self.geometry(mesh.flat(), Affine2::from_cols(Vec2::X * scale, Vec2::NEG_Y * scale, center), paint);
        self.identify(mesh.flat(), mesh.id());
    }

    /// Draws triangles that change from frame to frame, such as a host's own widgets. Three indices make a triangle.
    pub fn triangles<'p>(&mut self, vertices: &[Vertex], indices: &[u32], paint: impl Into<Paint<'p>>) {
        self.draw_triangles(vertices, indices, &paint.into(), |_| {});
    }

    /// Like [`triangles`](Self::triangles), for those that do not draw over each other, as in an image or a run of text.
    /// A filter that reads one pixel then needs no layer for them.
    pub fn flat_triangles<'p>(&mut self, vertices: &[Vertex], indices: &[u32], paint: impl Into<Paint<'p>>) {
        self.draw_triangles(vertices, indices, &paint.into(), |draw| draw.has_no_overlaps = true);
    }

    /// Like [`triangles`](Self::triangles), for a host whose colours and texels are premultiplied sRGB, as egui's are.
    ///
    /// The colours are interpolated and multiplied by the texels as they are, so one with no alpha adds light. Where
    /// blending is linear, only the product is decoded.
    pub fn premultiplied_triangles(&mut self, vertices: &[Vertex], indices: &[u32], image: &Image, overlaps: Overlaps) {
        self.draw_triangles(vertices, indices, &Paint::from(&image.clone().raw()), |draw| {
            draw.premultiplied = true;
            draw.has_no_overlaps = overlaps == Overlaps::None;
        });
    }

    fn draw_triangles(
        &mut self,
        vertices: &[Vertex],
        indices: &[u32],
        paint: &Paint,
        adjust: impl FnOnce(&mut DrawCommand),
    ) {
        let bounds = Rect::from_points(vertices.iter().map(|vertex| vertex.position.truncate()));
        let Some(mut draw) = self.begin_draw(bounds, self.state.transform) else { return };
        let own = &mut self.list.own;
        let first_vertex = own.vertices.len() as u32;
        let first_index = own.indices.len() as u32;
        let (triangles, _) = indices.as_chunks::<3>();
        let valid = triangles.iter().filter(|corners| corners.iter().all(|&index| (index as usize) < vertices.len()));
        own.vertices.extend_from_slice(vertices);
        own.indices.extend(valid.flatten().map(|index| first_vertex + index));
        let range = first_index..own.indices.len() as u32;
        draw.primitives = Primitives::Triangles(range.clone());
        adjust(&mut draw);
        if !range.is_empty() && self.apply_paint(paint, &mut draw) {
            self.submit(&mut draw);
        }
    }

    /// Draws a geometry's primitives, placed by `transform`. However often a frame draws them, they are uploaded once.
    #[inline(always)]
    pub fn geometry<'p>(&mut self, geometry: &Arc<Geometry>, transform: Affine2, paint: impl Into<Paint<'p>>) {
        self.draw_geometry(geometry, transform, &paint.into(), None);
    }

    /// Like [`geometry`](Self::geometry), but where its primitives overlap they blend only once. It costs a render
    /// pass.
    pub fn geometry_once<'p>(&mut self, geometry: &Arc<Geometry>, transform: Affine2, paint: impl Into<Paint<'p>>) {
        let paint = paint.into();
        self.scoped(|painter| {
            painter.open_layer(LayerRole::Picture(paint.blending()));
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
        let indices = geometry.indices.len() as u32 / 3 * 3;
        let sections = geometry.sections.len() as u32;
        let copies = geometry.copies.len() as u32;
        let sides = geometry.meshes.as_ref().map_or(MeshSides::Both, |set| set.sides);
        let sprites = geometry.sprites.len() as u32;
        let kinds = [
            (indices > 0, Primitives::Triangles(0..indices)),
            (sections > 1, Primitives::Strips(0..sections)),
            (copies > 0, Primitives::Copies(0..copies, sides)),
            (sprites > 0, Primitives::Sprites(0..sprites)),
        ];
        for (has_any, primitives) in kinds {
            if !has_any {
                continue;
            }
            let are_sprites = matches!(primitives, Primitives::Sprites(_));
            let transform = self.state.transform * transform;
            let bounds = geometry.bounds.transform(transform).expand(Vec2::splat(primitives.growth()));
            if let Some(mut draw) = self.begin_draw_over(bounds, transform) {
                draw.geometry = self.share(geometry);
                draw.primitives = primitives;
                if self.apply_paint(paint, &mut draw) {
                    draw.blending = blending.unwrap_or(draw.blending);
                    if are_sprites {
                        self.smooth_sprites(&mut draw, paint);
                    } else {
                        merge_mesh_passes(&mut draw, geometry);
                    }
                    self.submit(&mut draw);
                }
            }
        }
    }

    fn share(&mut self, geometry: &Arc<Geometry>) -> GeometryRef {
        let DrawList { shared, shared_ids, scratch, .. } = &mut *self.list;
        let known = scratch.geometry_by_address.entry(Arc::as_ptr(geometry).addr());
        GeometryRef::Shared(*known.or_insert_with(|| {
            shared.push(geometry.clone());
            shared_ids.push(None);
            shared.len() as u32 - 1
        }))
    }

    /// Gives geometry that has just been drawn its id; see [`DrawList::shared_geometry_ids`].
    pub(crate) fn identify(&mut self, geometry: &Arc<Geometry>, id: u64) {
        if let Some(&index) = self.list.scratch.geometry_by_address.get(&Arc::as_ptr(geometry).addr()) {
            self.list.shared_ids[index as usize] = Some(id);
        }
    }

    /// Draws a model with its origin at the middle of `rect`. A model with no scale fits `rect`, but none is cut to it.
    ///
    /// A model costs a render pass in a frame in which it has changed. Moving the model is no change.
    pub fn model(&mut self, model: &mut ModelInstance, rect: Rect) {
        let Some((picture, origin)) = self.model_picture(model, rect) else { return };
        let bounds = Rect::new(origin, origin + picture.size.as_vec2());
        let tint = model.color;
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

    /// Moves what follows into the screen by this many logical pixels, within a [shared depth](Self::share_depth).
    pub fn offset_depth(&mut self, depth: f32) {
        let offset = depth * crate::model::picture::depth_scale(self.state.transform.matrix2);
        self.state.depth_offset += if offset.is_finite() { offset } else { 0.0 };
    }

    fn model_picture(&self, model: &mut ModelInstance, rect: Rect) -> Option<(Arc<crate::list::ModelPicture>, Vec2)> {
        if self.state.opacity <= 0.0 || self.visible_rect().is_empty() {
            return None;
        }
        model.picture(self.state.transform, rect, self.visible_rect(), self.viewport.size)
    }

    pub(super) fn push_box_sprite(&mut self, rect: Rect) -> Primitives {
        let index = self.list.own.sprites.len() as u32;
        self.list.own.sprites.push(box_sprite(rect));
        Primitives::Sprites(index..index + 1)
    }
}

/// Draws both sides of a mesh in one pass where their order cannot show, which halves a GPU's vertices.
fn merge_mesh_passes(draw: &mut DrawCommand, geometry: &Geometry) {
    let Primitives::Copies(_, sides @ MeshSides::BackThenFront) = &mut draw.primitives else { return };
    let has_one_color = draw.texture.is_none()
        && draw.extras.is_none()
        && geometry.meshes.as_ref().is_some_and(|set| set.has_even_colors);
    let commutes = match draw.blending {
        Blending::Over => draw.additive || has_one_color,
        Blending::Screen | Blending::Multiply | Blending::Max => true,
        Blending::Replace => false,
    };
    if commutes {
        *sides = MeshSides::Both;
    }
}

fn box_sprite(rect: Rect) -> Sprite {
    let half = rect.size() / 2.0;
    Sprite { center: rect.center(), right: Vec2::X * half, up: Vec2::NEG_Y * half, color: [255; 4], depth_and_frame: 0 }
}
