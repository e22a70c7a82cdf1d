//! Projects and lights a posed model, so that a renderer has only triangles and a depth test left to do.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Mat2, Quat, UVec2, Vec2, Vec3};

use super::{AlphaMode, ModelData, Part, light::Lighting, pose::Posed};
use crate::{Color, ColorSpace, Image, Rect, list::Texture};

/// A model as it looks in one frame, for a renderer to draw into a picture of its own.
///
/// The picture has [`ModelPicture::SAMPLES`] samples across and down each pixel, and is always blended in gamma space.
/// Each sample starts transparent and endlessly deep. A triangle that is no deeper than the sample gives it the
/// interpolated colour times the texel, both with straight alpha, plus the part's emission. Mip levels are chosen for
/// each triangle, by samples, as if there were no perspective.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ModelPicture {
    /// Never used for a picture that looks different, so a renderer can keep what it drew.
    pub id: u64,
    /// The picture's size in pixels.
    pub size: UVec2,
    /// The corners; all that the indices name are finite.
    pub vertices: Vec<ModelVertex>,
    /// Where each vertex reads its part's emission texture. Empty if no part has one.
    pub emission_uvs: Vec<Vec2>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// Drawn in order.
    pub parts: Vec<PicturePart>,
}

impl ModelPicture {
    /// Whether the picture shows a host's texture, which may change unseen.
    pub fn shows_host_texture(&self) -> bool {
        let mut textures = self.parts.iter().flat_map(|part| part.texture.iter().chain(&part.emission_texture));
        textures.any(|texture| matches!(texture.source, crate::list::Source::Host(_)))
    }

    /// Samples along each side of a pixel.
    pub const SAMPLES: u32 = 2;

    pub(super) fn bytes(&self) -> usize {
        // A renderer keeps a colour for each pixel, and a depth for each of its samples.
        let drawn = self.size.element_product() as usize * 4 * (1 + Self::SAMPLES.pow(2) as usize);
        let vertices = self.vertices.capacity() * size_of::<ModelVertex>();
        drawn + vertices + size_of_val(&*self.indices) + size_of_val(&*self.parts)
    }
}

/// A corner of a triangle in a [`ModelPicture`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ModelVertex {
    /// Pixels from the picture's top left.
    pub position: Vec2,
    /// Pixels into the screen from the model's origin.
    pub depth: f32,
    /// sRGB with straight alpha, already lit.
    pub color: [u8; 4],
    /// Texture coordinates.
    pub uv: Vec2,
    /// The weight for interpolating depth, colour and `uv` in perspective; 1 in an orthographic view.
    pub inverse_w: f32,
    padding: f32,
}

/// Triangles of a [`ModelPicture`] that share a material.
#[derive(Clone, Debug)]
pub struct PicturePart {
    /// A range of [`ModelPicture::indices`].
    pub indices: Range<u32>,
    /// The part's texture. Without one it is white. A premultiplied texel is divided by its alpha after filtering.
    pub texture: Option<Texture>,
    /// The space in which the vertices' colours are interpolated, multiply the texel and have the emission added.
    pub space: ColorSpace,
    /// Linear light to add. It is zero unless `space` is linear.
    pub emission: Vec3,
    /// Multiplies the emission.
    pub emission_texture: Option<Texture>,
    /// Samples whose alpha is below this are dropped.
    pub cutoff: f32,
    /// Whether the part blends over the sample and leaves its depth alone. Otherwise it is opaque and sets the depth.
    pub translucent: bool,
}

/// From this alpha up, a part with [`AlphaMode::Auto`] is opaque. Painted textures often fall a few levels short of 1.
const OPAQUE_ALPHA: f32 = 0.98;

/// Target pixels of depth for each unit of it, under a transform that says nothing of depth.
pub(crate) fn depth_scale(transform: Mat2) -> f32 {
    transform.determinant().abs().sqrt()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Camera {
    pub pivot: Vec3,
    pub rotation: Quat,
    pub scale: f32,
    /// From the eye to the model's origin, in logical pixels.
    pub distance: Option<f32>,
    pub target_from_local: Mat2,
    /// `None` for an unlit model.
    pub lighting: Option<Lighting>,
}

impl Camera {
    /// Nearer to the eye than this share of its distance, triangles are left out.
    const NEAR: f32 = 0.05;

    pub fn project(&self, position: Vec3) -> ModelVertex {
        let view = self.rotation * (position - self.pivot) * self.scale;
        let w = self.distance.map_or(1.0, |distance| 1.0 + view.z / distance);
        let inverse_w = if w >= Self::NEAR { w.recip() } else { f32::NAN };
        ModelVertex {
            position: self.target_from_local * Vec2::new(view.x, -view.y) * inverse_w,
            depth: view.z * depth_scale(self.target_from_local),
            inverse_w,
            ..Default::default()
        }
    }
}

/// A model's picture before it is cropped, in target pixels from the model's origin.
#[derive(Clone, Debug, Default)]
pub(super) struct Projected {
    pub bounds: Rect,
    picture: ModelPicture,
    translucent: Vec<Translucent>,
}

#[derive(Clone, Debug)]
struct Translucent {
    depth: f32,
    part: usize,
    corners: [u32; 3],
}

impl Projected {
    pub fn update(&mut self, model: &ModelData, posed: &Posed, camera: &Camera) {
        self.picture.vertices.clear();
        self.picture.emission_uvs.clear();
        self.picture.indices.clear();
        self.picture.parts.clear();
        self.translucent.clear();
        self.bounds = Rect::NOTHING;
        for part in &model.parts {
            let first = self.picture.vertices.len();
            let mesh = part.mesh.data();
            self.picture.vertices.extend((0..mesh.positions.len()).map(|index| ModelVertex {
                color: shade(part, index, posed.normals[first + index], camera),
                uv: mesh.uv(index),
                ..camera.project(posed.positions[first + index])
            }));
        }
        if model.parts.iter().any(|part| part.emission.as_ref().is_some_and(|emission| emission.image.is_some())) {
            for part in &model.parts {
                let mesh = part.mesh.data();
                let own = part.emission.as_ref().map_or(&[][..], |emission| &emission.uvs);
                let uv = |index| own.get(index).copied().unwrap_or_else(|| mesh.uv(index));
                self.picture.emission_uvs.extend((0..mesh.positions.len()).map(uv));
            }
        }
        let mut first_vertex = 0;
        for (index, part) in model.parts.iter().enumerate() {
            let first_index = self.picture.indices.len() as u32;
            self.add_triangles(index, part, first_vertex, posed, camera);
            self.end_part(part, first_index, false);
            first_vertex += part.mesh.data().positions.len();
        }
        self.add_translucent(model);
    }

    fn add_triangles(&mut self, index: usize, part: &Part, first: usize, posed: &Posed, camera: &Camera) {
        let mesh = part.mesh.data();
        let view_is_mirrored = camera.target_from_local.determinant() < 0.0;
        for local in mesh.indices.as_chunks::<3>().0 {
            let mut corners = local.map(|corner| corner + first as u32);
            let vertices = corners.map(|corner| self.picture.vertices[corner as usize]);
            let [a, b, c] = vertices.map(|vertex| vertex.position);
            let area = (b - a).perp_dot(c - a);
            let depth = vertices.iter().map(|vertex| vertex.depth).sum::<f32>();
            let mirrored = posed.is_mirrored(corners);
            let is_back = (area > 0.0) != (mirrored != view_is_mirrored);
            if !area.is_normal() || !depth.is_finite() || (is_back && !part.double_sided) {
                continue;
            }
            // A flat face, or the back of a smooth one, is lit otherwise than its neighbours, so it has its own
            // corners.
            if camera.lighting.is_some() && !part.unlit && (is_back || mesh.normals.is_empty()) {
                let [p, q, r] = corners.map(|corner| posed.positions[corner as usize]);
                let flat = (r - p).cross(q - p) * if mirrored { -1.0 } else { 1.0 };
                for ((corner, vertex), &own) in corners.iter_mut().zip(vertices).zip(local) {
                    let normal = if mesh.normals.is_empty() { flat } else { posed.normals[*corner as usize] };
                    let color = shade(part, own as usize, if is_back { -normal } else { normal }, camera);
                    self.picture.emission_uvs.extend(self.picture.emission_uvs.get(*corner as usize).copied());
                    *corner = self.picture.vertices.len() as u32;
                    self.picture.vertices.push(ModelVertex { color, ..vertex });
                }
            }
            self.bounds = self.bounds.union(Rect::from_points([a, b, c]));
            if part.alpha != AlphaMode::Blend {
                self.picture.indices.extend(corners);
            }
            if matches!(part.alpha, AlphaMode::Blend | AlphaMode::Auto) {
                self.translucent.push(Translucent { depth, part: index, corners });
            }
        }
    }

    fn add_translucent(&mut self, model: &ModelData) {
        let mut triangles = std::mem::take(&mut self.translucent);
        triangles.sort_unstable_by(|a, b| b.depth.total_cmp(&a.depth).then(a.corners.cmp(&b.corners)));
        for run in triangles.chunk_by(|a, b| a.part == b.part) {
            let first_index = self.picture.indices.len() as u32;
            self.picture.indices.extend(run.iter().flat_map(|triangle| triangle.corners));
            self.end_part(&model.parts[run[0].part], first_index, true);
        }
        self.translucent = triangles;
    }

    fn end_part(&mut self, part: &Part, first_index: u32, translucent: bool) {
        let indices = first_index..self.picture.indices.len() as u32;
        if indices.is_empty() {
            return;
        }
        let cutoff = match part.alpha {
            AlphaMode::Cutoff(cutoff) => cutoff,
            AlphaMode::Auto if !translucent => OPAQUE_ALPHA,
            AlphaMode::Auto | AlphaMode::Opaque | AlphaMode::Blend => 0.0,
        };
        // Where clear texels do not show, premultiplied filtering keeps their colour out of their neighbours.
        let hides_clear_texels = translucent || cutoff > 0.0;
        let texture =
            |image: &Image| if hides_clear_texels { image.texture().clone() } else { image.texture_as_given() };
        let emission = part.emission.as_ref();
        self.picture.parts.push(PicturePart {
            indices,
            texture: part.image.as_ref().map(texture),
            space: shading_space(part),
            emission: emission.map_or(Vec3::ZERO, |emission| emission.light.max(Vec3::ZERO)),
            emission_texture: emission.and_then(|emission| emission.image.as_ref()).map(Image::texture_as_given),
            cutoff,
            translucent,
        });
    }

    pub fn bytes(&self) -> usize {
        self.picture.bytes() + size_of_val(&*self.translucent)
    }

    /// Makes `picture` a new picture of these whole pixels.
    pub fn write(&self, pixels: Rect, picture: &mut ModelPicture) {
        picture.id = crate::unique_id();
        picture.size = pixels.size().as_uvec2();
        picture.vertices.clear();
        let moved = self.picture.vertices.iter().map(|&v| ModelVertex { position: v.position - pixels.min, ..v });
        picture.vertices.extend(moved);
        picture.emission_uvs.clone_from(&self.picture.emission_uvs);
        picture.indices.clone_from(&self.picture.indices);
        picture.parts.clone_from(&self.picture.parts);
    }
}

/// Linear light costs more for each sample, so it is kept for the parts in which it shows.
fn shading_space(part: &Part) -> ColorSpace {
    match part.emission {
        Some(_) => ColorSpace::Linear,
        None if part.mesh.data().colors.is_empty() => ColorSpace::Gamma,
        None => part.vertex_color_space,
    }
}

fn shade(part: &Part, vertex: usize, normal: Vec3, camera: &Camera) -> [u8; 4] {
    let light =
        camera.lighting.filter(|_| !part.unlit).map_or(Color::WHITE, |light| light.on(camera.rotation * normal));
    let mesh = part.mesh.data();
    let space = part.vertex_color_space;
    let base = mesh.colors.get(vertex).map_or(part.color, |&own| {
        let own = Color::from_rgba8(own);
        let base = part.color;
        let product = |a: f32, b: f32| space.encode(space.decode(a) * space.decode(b));
        Color::new(product(own.r, base.r), product(own.g, base.g), product(own.b, base.b), own.a * base.a)
    });
    (base * light).to_rgba8()
}
