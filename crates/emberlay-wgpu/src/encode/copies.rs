//! What the copies of meshes share.

use std::sync::Arc;

use emberlay::{
    Geometry,
    particles::{InstancedMesh, MeshSet, MeshSides},
};
use rustc_hash::FxHashMap;

use super::Encoder;
use crate::layout::{self, Address, CopiesHeader, MeshHeader, NONE, edges};

/// What has been written in this frame, by the address of its `Arc`, which the list keeps alive.
#[derive(Debug, Default)]
pub(super) struct WrittenMeshes {
    meshes: FxHashMap<usize, MeshHeader>,
    /// The addresses of a set's mesh headers and of its regions.
    sets: FxHashMap<usize, [Address; 2]>,
    headers: Vec<MeshHeader>,
}

impl WrittenMeshes {
    pub fn clear(&mut self) {
        self.meshes.clear();
        self.sets.clear();
    }
}

impl Encoder<'_> {
    /// Writes all the meshes that the list has copies of.
    pub(super) fn meshes(&mut self) {
        for set in self.list.shared_geometry().iter().filter_map(|geometry| geometry.meshes.as_ref()) {
            self.mesh_set(set);
        }
    }

    /// Writes the header of a draw of copies. Gives its address, and the number of vertices that each copy takes.
    pub(super) fn copies(&mut self, geometry: &Geometry, sides: MeshSides) -> (Address, u32) {
        let Some(set) = &geometry.meshes else { return (NONE, 0) };
        let [meshes, regions] = self.mesh_set(set);
        let header = CopiesHeader {
            eye: geometry.eye.unwrap_or_default(),
            sides: match sides {
                MeshSides::Front => layout::FRONT_SIDE,
                MeshSides::Back => layout::BACK_SIDE,
                MeshSides::Both => layout::FRONT_SIDE | layout::BACK_SIDE,
                MeshSides::BackThenFront => layout::BACK_THEN_FRONT,
            },
            meshes,
            regions,
            mesh_count: set.meshes.len() as u32,
            region_count: set.regions.len() as u32,
        };
        (self.frame.data.push(&[header]), 3 * set.faces_per_copy(sides))
    }

    #[inline(never)]
    fn mesh_set(&mut self, set: &Arc<MeshSet>) -> [Address; 2] {
        let key = Arc::as_ptr(set).addr();
        if let Some(&known) = self.written.meshes.sets.get(&key) {
            return known;
        }
        self.written.meshes.headers.clear();
        for mesh in &set.meshes {
            let header = self.mesh(mesh);
            self.written.meshes.headers.push(header);
        }
        let meshes = self.frame.data.push(&self.written.meshes.headers);
        let regions = self.frame.data.next_address();
        for &region in &set.regions {
            self.frame.data.push(&[edges(region)]);
        }
        self.written.meshes.sets.insert(key, [meshes, regions]);
        [meshes, regions]
    }

    fn mesh(&mut self, mesh: &Arc<InstancedMesh>) -> MeshHeader {
        *self.written.meshes.meshes.entry(Arc::as_ptr(mesh).addr()).or_insert_with(|| MeshHeader {
            faces: self.frame.data.push(&mesh.faces),
            face_count: mesh.faces.len() as u32,
            vertices: self.frame.data.push(&mesh.vertices),
            spokes: if mesh.spokes.is_empty() { NONE } else { self.frame.data.push(&mesh.spokes) },
            center: mesh.center,
            half_size: mesh.half_size,
            ..MeshHeader::default()
        })
    }
}
