//! Mesh particles, as triangles.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use super::{
    MOST_VERTICES,
    body::{Body, Setting},
    fit,
    sort::Sorter,
    sprites,
};
use crate::{
    Cull, Geometry, Rect, Triangles, Vertex,
    compile::{Plan, spaces::Eye},
    simulate::System,
};

/// One mesh particle, as [`sprites::write`] leaves it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    x: Vec3,
    color: [u8; 4],
    y: Vec3,
    frame: f32,
    z: Vec3,
    /// Which mesh it is, from 0 up to 1.
    pick: f32,
    center: Vec3,
    unused: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Instances {
    instances: Vec<Instance>,
    custom: Vec<[f32; 4]>,
}

impl Instances {
    /// Overwrites the geometry, and says whether every particle is in it.
    pub fn draw(
        &mut self,
        plan: &Plan,
        body: &Body,
        system: &System,
        setting: &Setting,
        sorter: &mut Sorter,
        geometry: &mut Geometry,
    ) -> bool {
        sprites::write(plan, body, system, setting, &mut self.instances, &mut self.custom);
        sorter.sort(body.desc.sort, setting.eye, &mut self.instances, &mut self.custom, |it| it.center.into());
        let mesh_of = |instance: &Instance| {
            &*body.meshes[(instance.pick * body.meshes.len() as f32) as usize % body.meshes.len()]
        };
        let (mut vertices, mut indices) = (0, 0);
        let fitting = self.instances.iter().map(mesh_of).take_while(|mesh| {
            let sums = (vertices + mesh.positions.len(), indices + mesh.indices.len());
            let fits = sums.0 <= MOST_VERTICES && sums.1 <= 6 * MOST_VERTICES;
            (vertices, indices) = if fits { sums } else { (vertices, indices) };
            fits
        });
        let count = fitting.count();
        let mut stamper = Stamper::new(geometry, vertices, indices, setting.eye, body.desc.cull);
        for instance in &self.instances[..count] {
            let matrix3 = Mat3A::from_cols(instance.x.into(), instance.y.into(), instance.z.into());
            let region = body.frames.as_ref().map_or(Rect::UNIT, |frames| frames.region(instance.frame as u32));
            stamper.stamp(
                mesh_of(instance),
                Affine3A { matrix3, translation: instance.center.into() },
                region,
                instance.color,
            );
        }
        stamper.finish();
        fit(&mut geometry.vertex_data, if body.custom.is_some() { vertices } else { 0 });
        let mut rest = &mut geometry.vertex_data[..];
        for (instance, &custom) in self.instances[..count].iter().zip(&self.custom) {
            rest.split_off_mut(..mesh_of(instance).positions.len()).unwrap_or_default().fill(custom);
        }
        count == self.instances.len()
    }
}

/// Writes copies of meshes into a geometry.
pub struct Stamper<'a> {
    geometry: &'a mut Geometry,
    vertices: usize,
    indices: usize,
    eye: Option<Vec3A>,
    cull: Cull,
}

impl<'a> Stamper<'a> {
    /// The copies must come to this many vertices and indices.
    pub fn new(geometry: &'a mut Geometry, vertices: usize, indices: usize, eye: Option<Vec3A>, cull: Cull) -> Self {
        fit(&mut geometry.vertices, vertices);
        fit(&mut geometry.indices, indices);
        geometry.bounds = Rect::NOTHING;
        Self { geometry, vertices: 0, indices: 0, eye, cull }
    }

    #[inline]
    pub fn stamp(&mut self, mesh: &Triangles, transform: Affine3A, region: Rect, color: [u8; 4]) {
        let vertices = &mut self.geometry.vertices[self.vertices..][..mesh.positions.len()];
        let (mut min, mut max, uv_size) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY, region.size());
        for (vertex, ((&position, &uv), &own)) in
            vertices.iter_mut().zip(mesh.positions.iter().zip(&mesh.uvs).zip(&mesh.colors))
        {
            let mut point = transform.transform_point3a(position.into());
            if let Some(eye) = self.eye {
                let zoom = -eye.z / (point.z - eye.z).max(-eye.z / Eye::MOST_ZOOM);
                point = (eye + (point - eye) * zoom).with_z(point.z);
            }
            (min, max) = (min.min(point), max.max(point));
            *vertex = Vertex::new(
                point.into(),
                region.min + uv * uv_size,
                if own == [255; 4] { color } else { tinted(own, color) },
            );
        }
        self.geometry.bounds = self.geometry.bounds.union(Rect::new(min.truncate(), max.truncate()));

        // There is no depth test, so the far side is drawn first. That is all that a convex mesh needs.
        let faces = self.geometry.indices[self.indices..][..mesh.indices.len()].as_chunks_mut::<3>().0;
        let (mirrored, mut backs, mut fronts) = (transform.matrix3.determinant() < 0.0, 0, faces.len());
        for face in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] = face.map(|corner| vertices[corner as usize].position.truncate());
            let is_front = ((b - a).perp_dot(c - a) > 0.0) != mirrored;
            fronts -= usize::from(is_front);
            faces[if is_front { fronts } else { backs }] = face.map(|corner| corner + self.vertices as u32);
            backs += usize::from(!is_front);
        }
        // Each side keeps the mesh's own order, which may have been sorted for the view.
        faces[fronts..].reverse();
        let kept = match self.cull {
            Cull::Nothing => faces.len(),
            Cull::Front => backs,
            Cull::Back => {
                faces.copy_within(fronts.., 0);
                faces.len() - fronts
            }
        };
        (self.vertices, self.indices) = (self.vertices + vertices.len(), self.indices + 3 * kept);
    }

    /// Gives up the room of the faces that were culled.
    pub fn finish(self) {
        self.geometry.indices.truncate(self.indices);
    }
}

#[inline]
pub fn tinted(color: [u8; 4], tint: [u8; 4]) -> [u8; 4] {
    std::array::from_fn(|channel| ((u16::from(color[channel]) * u16::from(tint[channel]) + 127) / 255) as u8)
}
