use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3};

use crate::{Geometry, Rect, Vertex};

/// Triangles in effect space, as a loader or a program fills them in.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeshData {
    /// The corners.
    pub positions: Vec<Vec3>,
    /// Empty, for flat shading, or one for each position.
    pub normals: Vec<Vec3>,
    /// Empty, or one for each position. (0, 0) is the texture's top left.
    pub uvs: Vec<Vec2>,
    /// Empty, or one for each position: sRGB with straight alpha.
    pub colors: Vec<[u8; 4]>,
    /// Three for each triangle. Its front is the side from which the corners run counter-clockwise on screen.
    pub indices: Vec<u32>,
}

impl MeshData {
    pub(crate) fn uv(&self, vertex: usize) -> Vec2 {
        self.uvs.get(vertex).copied().unwrap_or_default()
    }

    pub(crate) fn color(&self, vertex: usize) -> [u8; 4] {
        self.colors.get(vertex).copied().unwrap_or([255; 4])
    }
}

/// Why a [`Mesh`] could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// A list is neither empty nor as long as the positions.
    #[error("the mesh has {positions} positions but {count} {attribute}")]
    #[non_exhaustive]
    Length {
        /// Which list.
        attribute: &'static str,
        /// The list's length.
        count: usize,
        /// The number of positions.
        positions: usize,
    },
    /// The indices are not a multiple of three.
    #[error("the mesh has {0} indices, which is not a multiple of 3")]
    PartialTriangle(usize),
    /// An index names no position.
    #[error("the mesh has no vertex {0}")]
    Index(u32),
    /// A position or a texture coordinate is infinite or NaN.
    #[error("the mesh has a coordinate that is not finite")]
    NotFinite,
}

/// Checked triangles that never change. Clones share them.
#[derive(Clone, Debug)]
pub struct Mesh(Arc<Checked>);

#[derive(Debug)]
struct Checked {
    id: u64,
    data: MeshData,
    flat: OnceLock<Arc<Geometry>>,
}

impl Mesh {
    /// Checks the data.
    pub fn new(data: MeshData) -> Result<Self, MeshError> {
        let positions = data.positions.len();
        for (attribute, count) in
            [("normals", data.normals.len()), ("uvs", data.uvs.len()), ("colors", data.colors.len())]
        {
            if count != 0 && count != positions {
                return Err(MeshError::Length { attribute, count, positions });
            }
        }
        if !data.indices.len().is_multiple_of(3) {
            return Err(MeshError::PartialTriangle(data.indices.len()));
        }
        if let Some(&index) = data.indices.iter().find(|&&index| index as usize >= positions) {
            return Err(MeshError::Index(index));
        }
        if !(data.positions.iter().all(|p| p.is_finite()) && data.uvs.iter().all(|uv| uv.is_finite())) {
            return Err(MeshError::NotFinite);
        }
        Ok(Self(Arc::new(Checked { id: crate::unique_id(), data, flat: OnceLock::new() })))
    }

    /// The triangles.
    pub fn data(&self) -> &MeshData {
        &self.0.data
    }

    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }

    /// The mesh seen from its front, to draw in line with the UI.
    pub(crate) fn flat(&self) -> &Arc<Geometry> {
        self.0.flat.get_or_init(|| {
            let data = self.data();
            let mut flat = Geometry::default();
            let vertices = data.positions.iter().enumerate();
            flat.vertices = vertices.map(|(i, &position)| Vertex::new(position, data.uv(i), data.color(i))).collect();
            flat.indices = data.indices.clone();
            flat.bounds = Rect::from_points(data.positions.iter().map(|position| position.truncate()));
            Arc::new(flat)
        })
    }
}
