//! Paints egui's own shapes into the draw list, as egui-wgpu would draw them.

use egui::{
    Color32, Context, Mesh, Shape, TextureFilter, TextureOptions, TextureWrapMode,
    emath::TSTransform,
    epaint::{ClippedShape, Primitive},
    load::SizedTexture,
};
use emberlay::{
    Filter, Image, Overlaps, Painter, Rect, Vertex, Wrap,
    list::{Encoding, HostTexture},
};
use glam::{Affine2, Mat2, Vec2};

use super::{
    Gpu,
    place::Place,
    textures::{Found, PassTextures},
};
use crate::{ToEmberlay, convert::to_egui};

/// Vertices are rounded to this many steps in a pixel, as a GPU does. So one on a pixel's edge stays there as it scrolls.
const SUBPIXELS: f32 = 256.0;
const QUAD: [u32; 6] = [0, 1, 2, 0, 2, 3];

pub(super) struct MeshPainter<'a> {
    ctx: &'a Context,
    gpu: &'a Gpu,
    textures: &'a mut PassTextures,
    vertices: Vec<Vertex>,
    /// The copies that this pass has made of whole native textures.
    natives: Vec<(SizedTexture, Image)>,
}

impl<'a> MeshPainter<'a> {
    pub fn new(ctx: &'a Context, gpu: &'a Gpu, textures: &'a mut PassTextures) -> Self {
        Self { ctx, gpu, textures, vertices: Vec::new(), natives: Vec::new() }
    }

    /// One of egui's textures as an image that this pass's list can read.
    pub fn image(&mut self, texture: SizedTexture) -> Option<Image> {
        match self.gpu.texture(texture.id)? {
            Found::Managed { name, view, options } => {
                self.textures.bind(name, view);
                Some(image_of(name, options, || false))
            }
            Found::Native(bindings) => Some(self.native_image(texture, bindings)),
        }
    }

    fn native_image(&mut self, texture: SizedTexture, bindings: wgpu::BindGroup) -> Image {
        if let Some((_, image)) = self.natives.iter().find(|(copied, _)| *copied == texture) {
            return image.clone();
        }
        let most = self.gpu.device().limits().max_texture_dimension_2d as f32;
        let size = texture.size.to_emberlay().map(|side| if side > 1.0 { side.round().min(most) } else { 1.0 });
        let whole = Rect::from_size(size);
        let mut mesh = Mesh::with_texture(texture.id);
        mesh.add_rect_with_uv(to_egui(whole), to_egui(Rect::UNIT), Color32::WHITE);
        let name = self.textures.copy_native(self.gpu, &mesh, bindings, Affine2::IDENTITY, size.as_uvec2());
        let image = Image::from_host(name, Encoding::default()).region(whole);
        self.natives.push((texture, image.clone()));
        image
    }

    /// Paints a shape that holds no callback.
    ///
    /// This waits for the end of the pass because the font atlas may grow until then, which moves every glyph's UVs.
    pub fn paint(&mut self, painter: &mut Painter, clipped: ClippedShape, inner_from_target: Affine2) {
        let ClippedShape { clip_rect, shape } = clipped;
        let overlaps = overlaps_in(&shape);
        painter.scoped(|painter| {
            Place { clip_rect, transform: TSTransform::IDENTITY, inner_from_target }.enter(painter);
            // The tessellator leaves out the rows of a text that lie beyond this.
            let clip_rect = to_egui(painter.visible_rect().transform(painter.target_from_local().inverse()));
            for part in self.ctx.tessellate(vec![ClippedShape { clip_rect, shape }], painter.viewport().scale) {
                if let Primitive::Mesh(mesh) = part.primitive {
                    self.paint_mesh(painter, &mesh, overlaps, inner_from_target);
                }
            }
        });
    }

    fn paint_mesh(&mut self, painter: &mut Painter, mesh: &Mesh, overlaps: Overlaps, inner_from_target: Affine2) {
        match self.gpu.texture(mesh.texture_id) {
            Some(Found::Managed { name, view, options }) => {
                self.textures.bind(name, view);
                let image = image_of(name, options, || is_minified(mesh, name, painter.target_from_local().matrix2));
                let scale = painter.viewport().scale;
                self.vertices.clear();
                self.vertices.extend(mesh.vertices.iter().map(|vertex| {
                    let position = (vertex.pos.to_emberlay() * (scale * SUBPIXELS)).round() / SUBPIXELS;
                    Vertex::new(position.extend(0.0), vertex.uv.to_emberlay(), vertex.color.to_array())
                }));
                painter.scoped(|painter| {
                    painter.set_target_from_local(inner_from_target);
                    painter.premultiplied_triangles(&self.vertices, &mesh.indices, &image, overlaps);
                });
            }
            Some(Found::Native(bindings)) => self.paint_native(painter, mesh, bindings),
            None => log::warn!("Missing texture: {:?}", mesh.texture_id),
        }
    }

    /// Paints the picture that a pass of its own makes of the mesh.
    fn paint_native(&mut self, painter: &mut Painter, mesh: &Mesh, bindings: wgpu::BindGroup) {
        let transform = painter.target_from_local();
        let pixels = mesh.calc_bounds().to_emberlay().transform(transform).round_out();
        let pixels = pixels.intersect(painter.visible_rect());
        if pixels.is_empty() || painter.current_opacity() <= 0.0 {
            return;
        }
        let picture_from_mesh = Affine2::from_translation(-pixels.min) * transform;
        let name = self.textures.copy_native(self.gpu, mesh, bindings, picture_from_mesh, pixels.size().as_uvec2());
        let size = name.size.as_vec2();
        let shown = pixels.intersect(Rect::new(pixels.min, pixels.min + size));
        let corners = shown.corners().map(|at| Vertex::new(at.extend(0.0), (at - pixels.min) / size, [255; 4]));
        let image = Image::from_host(name, Encoding::default());
        painter.scoped(|painter| {
            painter.set_target_from_local(Affine2::IDENTITY);
            painter.premultiplied_triangles(&corners, &QUAD, &image, Overlaps::None);
        });
    }
}

/// A stroke may lie over its fill and itself, and a text over its background and under its lines.
fn overlaps_in(shape: &Shape) -> Overlaps {
    let is_flat = match shape {
        Shape::Rect(rect) => rect.stroke.is_empty(),
        Shape::Circle(circle) => circle.stroke.is_empty(),
        Shape::Ellipse(ellipse) => ellipse.stroke.is_empty(),
        Shape::Text(text) => {
            let mut rows = text.galley.rows.iter().map(|row| &row.visuals);
            text.underline.is_empty() && rows.all(|row| row.glyph_vertex_range.len() == row.mesh.vertices.len())
        }
        // This is how `Mesh::add_rect_with_uv` lays out an image, which may then be turned.
        Shape::Mesh(mesh) => {
            matches!(mesh.vertices[..], [a, b, c, d] if (b.pos - a.pos).dot(d.pos - c.pos) > 0.0 && (c.pos - a.pos).dot(d.pos - b.pos) > 0.0)
                && mesh.indices == [0, 1, 2, 2, 1, 3]
        }
        _ => false,
    };
    if is_flat { Overlaps::None } else { Overlaps::Possible }
}

fn image_of(name: HostTexture, options: TextureOptions, is_minified: impl FnOnce() -> bool) -> Image {
    // egui-wgpu makes no mip levels.
    let TextureOptions { magnification, minification, wrap_mode, mipmap_mode: _ } = options;
    let filter = match if magnification != minification && is_minified() { minification } else { magnification } {
        TextureFilter::Nearest => Filter::Nearest,
        TextureFilter::Linear => Filter::Smooth,
    };
    let wrap = match wrap_mode {
        TextureWrapMode::ClampToEdge => Wrap::Clamp,
        TextureWrapMode::Repeat => Wrap::Repeat,
        TextureWrapMode::MirroredRepeat => Wrap::Mirror,
    };
    Image::from_host(name, Encoding::default()).with_filter(filter).with_wrap(wrap)
}

/// Whether a pixel spans more than a texel, going by the first triangle that has an area.
fn is_minified(mesh: &Mesh, texture: HostTexture, target_from_mesh: Mat2) -> bool {
    let mut slopes = mesh.indices.as_chunks::<3>().0.iter().map(|corners| {
        let [a, b, c] = corners.map(|index| mesh.vertices[index as usize]);
        let pixels = target_from_mesh * Mat2::from_cols((b.pos - a.pos).to_emberlay(), (c.pos - a.pos).to_emberlay());
        let uvs = Mat2::from_cols((b.uv - a.uv).to_emberlay(), (c.uv - a.uv).to_emberlay());
        Mat2::from_diagonal(texture.size.as_vec2()) * uvs * pixels.inverse()
    });
    let stride = |slope: Mat2| Vec2::new(slope.x_axis.length(), slope.y_axis.length()).max_element();
    slopes.find(Mat2::is_finite).is_some_and(|slope| stride(slope) > 1.0)
}
