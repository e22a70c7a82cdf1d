//! Flat meshes.

use std::f32::consts::TAU;

use emberlay::{Color, Material, Mesh, MeshData, Overrides, Paint, Painter, Rect};
use emberlay_assets::Loader;
use glam::{Affine2, Vec2};

use super::{Assets, BuildError};
use crate::desc::MeshDesc;

/// Keeps a ring within half a pixel of a circle, up to a radius of 900 pixels.
const RING_SEGMENTS: u32 = 96;

pub(crate) struct FlatMesh {
    mesh: Mesh,
    material: Material,
    /// In the mesh's own units, with y up.
    bounds: Rect,
}

impl FlatMesh {
    pub fn load(desc: &MeshDesc, assets: &mut Assets) -> Result<Self, BuildError> {
        let mesh = match &desc.path {
            Some(path) => assets.load(path, Loader::mesh)?,
            None => assets.mesh(desc, || {
                Mesh::new(desc.ring.map_or_else(|| written(desc), ring)).map_err(|error| error.to_string())
            })?,
        };
        let bounds = Rect::from_points(mesh.data().positions.iter().map(|position| position.truncate()));
        Ok(Self { mesh, material: assets.material(&desc.material)?, bounds })
    }

    /// Follows a description in which only the material's numbers have changed. Returns whether it could.
    pub fn take_numbers(&mut self, desc: &MeshDesc) -> bool {
        self.material.take_numbers(&desc.material)
    }

    /// Where the mesh's origin goes in a box, and the logical pixels for each unit.
    fn placed(&self, desc: &MeshDesc, rect: Rect) -> (Vec2, f32) {
        let fitting = (rect.size() / self.bounds.size()).min_element();
        let fitted = (rect.center() - self.bounds.center() * Vec2::new(fitting, -fitting), fitting);
        desc.scale.map_or(fitted, |scale| (rect.center(), scale))
    }

    pub fn bounds(&self, desc: &MeshDesc, rect: Rect) -> Rect {
        let (origin, scale) = self.placed(desc, rect);
        let bounds = self.bounds.transform(Affine2::from_cols(Vec2::X * scale, Vec2::NEG_Y * scale, origin));
        if bounds.is_finite() { bounds } else { Rect::NOTHING }
    }

    pub fn paint(&self, painter: &mut Painter, desc: &MeshDesc, rect: Rect, tint: Color, overrides: &Overrides) {
        let (origin, scale) = self.placed(desc, rect);
        let paint = Paint::new(&self.material).with_overrides(overrides).tinted(desc.color * tint);
        painter.mesh(&self.mesh, origin, scale, paint);
    }
}

fn written(desc: &MeshDesc) -> MeshData {
    let mut data = MeshData::default();
    data.positions = desc.vertices.iter().map(|vertex| vertex.pos.extend(0.0)).collect();
    data.uvs = desc.vertices.iter().map(|vertex| vertex.uv).collect();
    data.colors = desc.vertices.iter().map(|vertex| vertex.color.to_rgba8()).collect();
    data.indices = desc.triangles.as_flattened().into();
    data
}

/// A ring that starts at the top and runs clockwise.
fn ring(hole: f32) -> MeshData {
    let mut data = MeshData::default();
    for step in 0..=RING_SEGMENTS {
        let around = step as f32 / RING_SEGMENTS as f32;
        let outward = Vec2::from((around * TAU).sin_cos()).extend(0.0);
        data.positions.extend([outward, outward * hole]);
        data.uvs.extend([Vec2::new(around, 0.0), Vec2::new(around, 1.0)]);
    }
    data.indices = (0..RING_SEGMENTS).flat_map(|step| [0, 1, 2, 2, 1, 3].map(|corner| 2 * step + corner)).collect();
    data
}
