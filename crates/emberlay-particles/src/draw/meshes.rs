//! Mesh particles, as triangles.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat2, Mat3A, Vec3, Vec3A};

use super::{
    Request, Stage,
    body::{Body, Setting},
    feather::{Feather, Stamped},
    reserve,
    sort::Sorter,
    sprites,
};
use crate::{
    Cull, Geometry, Rect, Sprite, Triangles, Vertex,
    compile::{Plan, spaces::Eye},
    simulate::System,
    stroke::Metric,
};

/// The most indices of an effect's meshes whose outlines are anti-aliased. A part with more than its share has hard edges.
pub const MOST_FEATHERED: usize = 1 << 21;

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
    /// Takes an emitter's particles, in the order in which they are drawn.
    pub fn list(&mut self, plan: &Plan, body: &Body, system: &System, setting: &Setting, sorter: &mut Sorter) {
        sprites::write(plan, body, system, setting, &mut self.instances, &mut self.custom);
        sorter.sort(body.desc.sort, setting.eye, &mut self.instances, &mut self.custom, |it| it.center.into());
    }

    /// Overwrites the stamper's geometry, and says whether every particle is in it.
    pub(super) fn stamp(&self, body: &Body, stage: &Stage, request: Request, mut stamper: Stamper) -> bool {
        let mesh_of = |instance: &Instance| {
            &*body.meshes[(instance.pick * body.meshes.len() as f32) as usize % body.meshes.len()]
        };
        let (mut room, mut count, mut vertices, mut indices) = (request.room, 0, 0, 0);
        for mesh in self.instances.iter().map(mesh_of) {
            let Some(left) = room.checked_sub(mesh.weight()) else { break };
            room = left;
            count += 1;
            vertices += mesh.positions.len();
            indices += mesh.indices.len();
        }
        let framed = request.metric.is_some() && body.frames.is_some();
        stamper.begin(vertices, indices, request.metric.as_ref().filter(|_| indices <= stage.share_of(MOST_FEATHERED)));
        stamper.geometry.framed_triangles = framed;
        for (index, instance) in self.instances[..count].iter().enumerate() {
            let matrix3 = Mat3A::from_cols(instance.x.into(), instance.y.into(), instance.z.into());
            let (transform, frame) = (Affine3A { matrix3, translation: instance.center.into() }, instance.frame as u32);
            let region = match &body.frames {
                Some(frames) if framed => frames.within_cell(frame),
                Some(frames) => frames.region(frame),
                None => Rect::UNIT,
            };
            let frame = framed.then_some(frame);
            stamper.stamp(mesh_of(instance), Stamp { transform, region, frame, color: instance.color });
            if let Some(&custom) = self.custom.get(index) {
                stamper.geometry.vertex_data.resize(stamper.geometry.vertices.len(), custom);
            }
        }
        count == self.instances.len()
    }
}

/// What sets one copy of a mesh apart.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub transform: Affine3A,
    /// What its texture coordinates run over.
    pub region: Rect,
    pub frame: Option<u32>,
    pub color: [u8; 4],
}

/// Writes copies of meshes into a geometry.
pub struct Stamper<'a> {
    geometry: &'a mut Geometry,
    feather: &'a mut Feather,
    /// If outlines are anti-aliased.
    pixels_from_part: Option<Mat2>,
    eye: Option<Vec3A>,
    cull: Cull,
}

impl<'a> Stamper<'a> {
    pub fn new(geometry: &'a mut Geometry, feather: &'a mut Feather, eye: Option<Vec3A>, cull: Cull) -> Self {
        Self { geometry, feather, pixels_from_part: None, eye, cull }
    }

    /// Clears the geometry for copies that come to this many vertices and indices, smoothed for `metric`.
    pub fn begin(&mut self, vertices: usize, indices: usize, metric: Option<&Metric>) {
        self.geometry.clear();
        reserve(&mut self.geometry.vertices, vertices);
        reserve(&mut self.geometry.indices, indices);
        self.pixels_from_part = metric.map(|metric| metric.to_matrix());
    }

    #[inline]
    pub fn stamp(&mut self, mesh: &Triangles, stamp: Stamp) {
        self.add_vertices(mesh, stamp);
        let front = if stamp.transform.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        if let Some(pixels_from_part) = self.pixels_from_part
            && let Some(mesh) = mesh.welded()
        {
            self.feather.add_faces(Stamped { mesh, front, cull: self.cull, pixels_from_part }, self.geometry);
        } else {
            self.add_faces(mesh, front);
        }
    }

    #[inline]
    fn add_vertices(&mut self, mesh: &Triangles, Stamp { transform, region, frame, color }: Stamp) {
        let (mut min, mut max, uv_size, eye) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY, region.size(), self.eye);
        let corners = mesh.positions.iter().zip(&mesh.uvs).zip(&mesh.colors);
        self.geometry.vertices.extend(corners.map(|((&position, &uv), &own)| {
            let mut point = transform.transform_point3a(position.into());
            if let Some(eye) = eye {
                let zoom = -eye.z / (point.z - eye.z).max(-eye.z / Eye::MOST_ZOOM);
                point = (eye + (point - eye) * zoom).with_z(point.z);
            }
            (min, max) = (min.min(point), max.max(point));
            let depth = frame.map_or(point.z, |frame| f32::from_bits(Sprite::pack(point.z, frame)));
            let color = if own == [255; 4] { color } else { tinted(own, color) };
            Vertex::new(point.truncate().extend(depth), region.min + uv * uv_size, color)
        }));
        self.geometry.bounds = self.geometry.bounds.union(Rect::new(min.truncate(), max.truncate()));
    }

    /// There is no depth test, so the far side is drawn first. That is all that a convex mesh needs.
    #[inline]
    fn add_faces(&mut self, mesh: &Triangles, front: f32) {
        let Geometry { vertices, indices, .. } = self.geometry;
        let (first_vertex, first_index) = (vertices.len() - mesh.positions.len(), indices.len());
        indices.resize(first_index + mesh.indices.len(), 0);
        let (vertices, faces) = (&vertices[first_vertex..], indices[first_index..].as_chunks_mut::<3>().0);
        let (mut backs, mut fronts) = (0, faces.len());
        for face in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] = face.map(|corner| vertices[corner as usize].position.truncate());
            let is_front = (b - a).perp_dot(c - a) * front > 0.0;
            fronts -= usize::from(is_front);
            faces[if is_front { fronts } else { backs }] = face.map(|corner| corner + first_vertex as u32);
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
        indices.truncate(first_index + 3 * kept);
    }
}

#[inline]
pub fn tinted(color: [u8; 4], tint: [u8; 4]) -> [u8; 4] {
    std::array::from_fn(|channel| ((u16::from(color[channel]) * u16::from(tint[channel]) + 127) / 255) as u8)
}
