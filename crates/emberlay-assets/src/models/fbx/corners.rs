//! FBX's polygons as indexed triangles.

use std::collections::HashMap;

use emberlay::MeshData;
use glam::{Vec2, Vec3};

use super::{color, floats};
use crate::models::flip_v;

/// The polygon corners that have become the vertices of a triangle mesh. Attributes are looked up by corner.
pub(super) struct Corners<'a> {
    pub mesh: &'a ufbx::Mesh,
    /// For each vertex, one of the corners that share it.
    pub indices: Vec<usize>,
}

impl<'a> Corners<'a> {
    /// The triangles of one material's faces, in the file's space, with every attribute but texture coordinates.
    pub fn triangulate(mesh: &'a ufbx::Mesh, faces: &ufbx::MeshPart) -> (Self, MeshData) {
        let attributes = [
            &mesh.vertex_indices,
            &mesh.vertex_normal.indices,
            &mesh.vertex_uv.indices,
            &uv_set(mesh, 1).indices,
            &mesh.vertex_color.indices,
        ];
        let mut data = MeshData::default();
        let mut corners = Vec::new();
        let mut vertex_by_attributes = HashMap::new();
        let mut triangles = vec![0; 3 * mesh.max_face_triangles];
        for &face in faces.face_indices.iter() {
            let count = mesh.triangulate_face(&mut triangles, mesh.faces[face as usize]);
            for corner in triangles[..3 * count as usize].iter().map(|&corner| corner as usize) {
                let key = attributes.map(|values| values.get(corner));
                data.indices.push(*vertex_by_attributes.entry(key).or_insert_with(|| {
                    corners.push(corner);
                    corners.len() as u32 - 1
                }));
            }
        }
        let corners_if = |exists: bool| corners.iter().copied().filter(move |_| exists);
        let vectors = |attribute: &ufbx::VertexVec3| {
            corners_if(attribute.exists).map(|corner| Vec3::from(floats(attribute[corner]))).collect()
        };
        data.positions = vectors(&mesh.vertex_position);
        data.normals = vectors(&mesh.vertex_normal);
        let colors = corners_if(mesh.vertex_color.exists).map(|corner| mesh.vertex_color[corner]);
        data.colors = colors.map(|rgba| color(rgba).to_rgba8()).collect();
        (Self { mesh, indices: corners }, data)
    }

    /// The texture coordinates of each vertex, from the top left. Empty if the mesh has none.
    pub fn uvs(&self, set: usize, transform: Option<&ufbx::Matrix>) -> Vec<Vec2> {
        let set = uv_set(self.mesh, set);
        let uv = |&corner: &usize| {
            let written = ufbx::Vec3 { x: set[corner].x, y: set[corner].y, z: 0.0 };
            let uv = transform.map_or(written, |transform| ufbx::transform_position(transform, written));
            flip_v(Vec2::new(uv.x as f32, uv.y as f32))
        };
        self.indices.iter().filter(|_| set.exists).map(uv).collect()
    }
}

/// The first set stands in for one that the mesh lacks.
fn uv_set(mesh: &ufbx::Mesh, index: usize) -> &ufbx::VertexVec2 {
    mesh.uv_sets.get(index).map_or(&mesh.vertex_uv, |set| &set.vertex_uv)
}
