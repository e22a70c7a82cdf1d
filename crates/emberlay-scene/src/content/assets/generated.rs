//! Textures, meshes and motions that are made from descriptions, and not from files.

use emberlay::{
    Gradient, Image, Mesh,
    motion::{Motion, MotionAsset},
};
use glam::Vec2;

use super::{Assets, BuildError, SoftBox};
use crate::desc::{GradientDesc, GradientShape, InvalidValue, MeshDesc};

/// The texture of a gradient, rounded up.
const GRADIENT_BYTES: usize = 4 << 10;
/// A vertex in a mesh, and in the triangles that draw it.
const MESH_VERTEX_BYTES: usize = 64;

impl Assets {
    pub fn gradient(&mut self, desc: &GradientDesc) -> Gradient {
        self.gradients.get(desc, || {
            self.made_bytes += GRADIENT_BYTES;
            match desc.shape {
                GradientShape::Down => Gradient::linear(Vec2::ZERO, Vec2::Y, &desc.stops),
                GradientShape::Across => Gradient::linear(Vec2::ZERO, Vec2::X, &desc.stops),
                GradientShape::Outward => Gradient::radial(Vec2::splat(0.5), Vec2::splat(0.5), &desc.stops),
                GradientShape::Linear { from, to } => Gradient::linear(from, to, &desc.stops),
                GradientShape::Radial { center, radius } => Gradient::radial(center, radius, &desc.stops),
            }
        })
    }

    pub fn soft_box(&mut self, shape: SoftBox) -> Option<Image> {
        self.soft_boxes.get(&shape, || shape.nine_slice().inspect(|image| self.made_bytes += image.bytes()))
    }

    pub fn motion(&mut self, desc: &Motion) -> Result<MotionAsset, InvalidValue> {
        self.motions.get(desc, || MotionAsset::new(desc.clone()))
    }

    /// A ring, or a mesh that is written out.
    pub fn mesh(&mut self, desc: &MeshDesc, make: impl FnOnce() -> Result<Mesh, String>) -> Result<Mesh, BuildError> {
        let weigh =
            |mesh: &Mesh| MESH_VERTEX_BYTES * mesh.data().positions.len() + 2 * size_of_val(&*mesh.data().indices);
        let mesh = self.meshes.get(desc, || make().inspect(|mesh| self.made_bytes += weigh(mesh)));
        mesh.map_err(|error| BuildError::value("", error))
    }
}
