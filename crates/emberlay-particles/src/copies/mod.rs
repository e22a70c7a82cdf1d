//! Instanced meshes: a small record for each copy, which a renderer turns into triangles.
//!
//! [`Geometry::copy_face`] and [`CopyFace::vertices`] are the definition. They make each face by itself, as a vertex stage must.

mod outline;
mod projection;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use emberlay_base::Rect;
use glam::{Mat2, Vec2, Vec3, Vec3A};

pub use self::outline::Feathering;
use self::{outline::Feathered, projection::Projection};
use crate::{
    geometry::{Geometry, Sprite, Vertex},
    inputs::{InstancedMesh, InstancedVertex, Triangles},
    space::CompiledView,
};

/// One mesh particle or prop, in 64 bytes. A point of the mesh lies at `origin + x * point.x + y * point.y + z * point.z`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct MeshCopy {
    /// The mesh's x axis.
    pub x: Vec3,
    /// Multiplies the vertices' colours. sRGB with straight alpha.
    pub color: [u8; 4],
    /// The mesh's y axis.
    pub y: Vec3,
    /// Which frame of the material's sheet it shows; below [`Sprite::FRAMES`].
    pub frame: u32,
    /// The mesh's z axis.
    pub z: Vec3,
    /// An index of [`MeshSet::meshes`].
    pub mesh: u32,
    /// The mesh's origin. Its `z` grows into the screen.
    pub origin: Vec3,
    pub(crate) padding: u32,
}

impl MeshCopy {
    /// The most that perspective enlarges anything.
    pub const MAX_ZOOM: f32 = CompiledView::MAX_ZOOM;
}

/// Which faces of each copy are drawn. Mirroring a copy does not turn it inside out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MeshSides {
    /// Those that face the eye.
    Front,
    /// Those that face away.
    Back,
    /// All, in the mesh's order.
    Both,
    /// All, in two passes over the mesh. That stands in for a depth test, and is all that a convex mesh needs.
    BackThenFront,
}

impl MeshSides {
    /// What each pass over the mesh draws.
    pub const fn passes(self) -> &'static [Self] {
        match self {
            Self::Front => &[Self::Front],
            Self::Back => &[Self::Back],
            Self::Both => &[Self::Both],
            Self::BackThenFront => &[Self::Back, Self::Front],
        }
    }
}

/// What the copies of one emitter or prop have in common. It never changes.
#[derive(Debug)]
#[non_exhaustive]
pub struct MeshSet {
    /// No other set has it, whereas a later one may have this one's address.
    pub id: u64,
    /// Each copy picks one.
    pub meshes: Vec<Arc<InstancedMesh>>,
    /// The number of faces in the largest mesh.
    pub most_faces: u32,
    /// For each frame, the part of it that a mesh's texture coordinates run over. One that is not listed is shown whole.
    pub regions: Vec<Rect>,
    /// What is left after culling.
    pub sides: MeshSides,
    /// Whether each mesh has the same colour all over.
    pub has_even_colors: bool,
    /// What a copy counts for toward an effect's limit on vertices; at least 1.
    pub(crate) weight: usize,
    /// The middle and the half size of the box around all the meshes.
    pub(crate) center: Vec3,
    pub(crate) half_size: Vec3,
}

impl MeshSet {
    #[inline(never)]
    pub(crate) fn new(sources: &[Arc<Triangles>], sides: MeshSides, mut regions: Vec<Rect>) -> Self {
        let meshes: Vec<_> = sources.iter().map(|source| source.instanced().clone()).collect();
        let min = meshes.iter().map(|mesh| mesh.center - mesh.half_size).reduce(Vec3::min).unwrap_or_default();
        let max = meshes.iter().map(|mesh| mesh.center + mesh.half_size).reduce(Vec3::max).unwrap_or_default();
        let shows_one_side = sides == MeshSides::BackThenFront && meshes.iter().all(|mesh| mesh.is_flat);
        regions.truncate(regions.iter().rposition(|&region| region != Rect::UNIT).map_or(0, |last| last + 1));
        Self {
            id: emberlay_base::unique_id(),
            most_faces: meshes.iter().map(|mesh| mesh.faces.len() as u32).max().unwrap_or(0),
            regions,
            sides: if shows_one_side { MeshSides::Both } else { sides },
            has_even_colors: meshes.iter().all(|mesh| mesh.has_one_color),
            weight: sources.iter().map(|source| source.weight()).fold(1, usize::max),
            center: min.midpoint(max),
            half_size: (max - min) / 2.0,
            meshes,
        }
    }

    /// How many faces a draw numbers for each copy, whichever mesh it is a copy of: the most, once in each pass.
    pub fn faces_per_copy(&self, sides: MeshSides) -> u32 {
        self.most_faces * sides.passes().len() as u32
    }
}

impl Geometry {
    /// One face of one of the copies, as it lies on these pixels.
    ///
    /// `None` if there is no such face, if it is seen edge on, or if it shows a side that is not among `sides`.
    #[inline]
    pub fn copy_face(&self, copy: usize, face: usize, sides: MeshSides, pixels: Mat2) -> Option<CopyFace<'_>> {
        let copy = self.copies.get(copy)?;
        let set = self.meshes.as_deref()?;
        let mesh = &**set.meshes.get(copy.mesh as usize)?;
        let vertices = mesh.faces.get(face)?.corners.to_array().map(|corner| &mesh.vertices[corner as usize]);
        let projection = Projection::new(copy, self.eye, pixels);
        let places @ [a, b, c] = vertices.map(|vertex| projection.project(vertex.position));
        let winding = outline::winding((b - a).truncate(), (c - a).truncate());
        let is_shown = match sides {
            MeshSides::Front => winding == projection.front_winding,
            MeshSides::Back => winding == -projection.front_winding,
            MeshSides::Both | MeshSides::BackThenFront => winding != 0.0,
        };
        is_shown.then_some(CopyFace { copy, set, mesh, vertices, pixels, projection, places, winding })
    }

    /// The smallest box around the primitives. It visits each vertex of each copy, for which
    /// [`bounds`](Self::bounds) has only its mesh's box.
    pub fn tight_bounds(&self) -> Rect {
        let has_others = self.has_outline() || !self.sprites.is_empty();
        if has_others || self.meshes.is_none() {
            return self.bounds;
        }
        self.copies.iter().map(|copy| self.copy_bounds(copy)).fold(Rect::NOTHING, Rect::union)
    }

    /// The smallest box around one of the geometry's copies.
    #[inline(never)]
    pub fn copy_bounds(&self, copy: &MeshCopy) -> Rect {
        let projection = Projection::new(copy, self.eye, Mat2::IDENTITY);
        let mesh = self.meshes.as_ref().and_then(|set| set.meshes.get(copy.mesh as usize));
        let vertices = mesh.map_or(&[][..], |mesh| &mesh.vertices);
        let place = |position| -> Vec2 { projection.anchor + projection.project(position).truncate() };
        Rect::from_points(vertices.iter().map(|vertex| place(vertex.position)))
    }
}

/// A face that shows, before its outline is anti-aliased.
#[derive(Debug)]
pub struct CopyFace<'a> {
    copy: &'a MeshCopy,
    set: &'a MeshSet,
    mesh: &'a InstancedMesh,
    vertices: [&'a InstancedVertex; 3],
    pixels: Mat2,
    projection: Projection,
    places: [Vec3A; 3],
    winding: f32,
}

impl CopyFace<'_> {
    /// A box around [`vertices`](Self::vertices), in pixels from the geometry's origin, that is quick to find.
    #[inline]
    pub fn pixel_bounds(&self) -> Rect {
        let anchor = self.pixels * self.projection.anchor;
        Rect::from_points(self.places.map(|place| anchor + place.truncate())).expand(Vec2::splat(Feathering::REACH))
    }

    /// The anti-aliased triangle in the geometry's space, if one is left. Each corner's depth holds the copy's frame.
    pub fn vertices(&self) -> Option<[Vertex; 3]> {
        let Self { copy, set, mesh, vertices, pixels, ref projection, places, winding } = *self;
        let corners = places.map(Vec3A::truncate);
        let feathered = Feathered::new(mesh, projection, corners, vertices.map(|vertex| vertex.fan), winding)?;
        let uvs = feathered.uvs(vertices.map(|vertex| vertex.uv));
        let region = set.regions.get(copy.frame as usize).unwrap_or(&Rect::UNIT);
        let from_pixels = pixels.inverse();
        Some(std::array::from_fn(|corner| {
            let position = projection.anchor + from_pixels * feathered.position(corner);
            Vertex {
                position: position.extend(f32::from_bits(Sprite::pack(places[corner].z, copy.frame))),
                color: tinted(vertices[corner].color, copy.color),
                uv: region.min + uvs[corner] * region.size(),
                edge: feathered.edge(corner),
            }
        }))
    }
}

#[inline]
fn tinted(color: [u8; 4], tint: [u8; 4]) -> [u8; 4] {
    std::array::from_fn(|channel| ((u16::from(color[channel]) * u16::from(tint[channel]) + 127) / 255) as u8)
}
