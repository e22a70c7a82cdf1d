//! Mesh particles, as triangles.

use bytemuck::{Pod, Zeroable};
use emberlay_base::Rect;
use glam::{Affine3A, Mat2, Mat3A, Vec3, Vec3A};

use super::{
    context::{DrawContext, Request},
    feather::{Feather, FeatheredCopy},
    scratch::reserve,
    sort::Sorter,
    sprites::write_records,
};
use crate::{
    compile::CompiledEmitter,
    geometry::{Geometry, Sprite, Vertex},
    inputs::Triangles,
    modules::{CompiledDraw, Cull, DrawUniforms},
    simulate::EmitterState,
    space::CompiledView,
    stroke::Metric,
};

/// The most indices of an effect's meshes whose outlines are anti-aliased. A part with more than its share has hard edges.
pub const MAX_FEATHERED: usize = 1 << 21;

/// One mesh particle, as [`write_records`] leaves it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    x: Vec3,
    color: [u8; 4],
    y: Vec3,
    frame: f32,
    z: Vec3,
    /// Picks the mesh, from 0 up to 1.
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
    pub fn list(
        &mut self,
        emitter: &CompiledEmitter,
        draw: &CompiledDraw,
        state: &EmitterState,
        uniforms: &DrawUniforms,
        sorter: &mut Sorter,
    ) {
        write_records(emitter, draw, state, uniforms, &mut self.instances, &mut self.custom);
        sorter.sort(draw.desc.sort, uniforms.eye, &mut self.instances, &mut self.custom, |it| it.center.into());
    }

    /// Overwrites the writer's geometry, and says whether every particle is in it.
    pub fn write(
        &self,
        emitter: &CompiledEmitter,
        draw: &CompiledDraw,
        context: &DrawContext,
        request: Request,
        mut writer: MeshWriter,
    ) -> bool {
        let mesh_of = |instance: &Instance| {
            &*draw.meshes[(instance.pick * draw.meshes.len() as f32) as usize % draw.meshes.len()]
        };
        let mut room = request.room;
        let mut count = 0;
        let mut vertices = 0;
        let mut indices = 0;
        for mesh in self.instances.iter().map(mesh_of) {
            let Some(left) = room.checked_sub(mesh.weight()) else { break };
            room = left;
            count += 1;
            vertices += mesh.positions.len();
            indices += mesh.indices.len();
        }
        let framed = request.metric.is_some() && emitter.modules.sheet.is_some();
        writer.begin(vertices, indices, request.metric.as_ref().filter(|_| indices <= context.share_of(MAX_FEATHERED)));
        writer.geometry.framed_triangles = framed;
        for (index, instance) in self.instances[..count].iter().enumerate() {
            let matrix3 = Mat3A::from_cols(instance.x.into(), instance.y.into(), instance.z.into());
            let transform = Affine3A { matrix3, translation: instance.center.into() };
            let frame = instance.frame as u32;
            let region = match &emitter.modules.sheet {
                Some(sheet) if framed => sheet.within_cell(frame),
                Some(sheet) => sheet.region(frame),
                None => Rect::UNIT,
            };
            let frame = framed.then_some(frame);
            writer.add(mesh_of(instance), MeshCopy { transform, region, frame, color: instance.color });
            if let Some(&custom) = self.custom.get(index) {
                writer.geometry.vertex_data.resize(writer.geometry.vertices.len(), custom);
            }
        }
        count == self.instances.len()
    }
}

/// What sets one copy of a mesh apart.
#[derive(Clone, Copy)]
pub struct MeshCopy {
    pub transform: Affine3A,
    /// What its texture coordinates run over.
    pub region: Rect,
    pub frame: Option<u32>,
    pub color: [u8; 4],
}

/// Writes copies of meshes into a geometry.
pub struct MeshWriter<'a> {
    geometry: &'a mut Geometry,
    feather: &'a mut Feather,
    /// If outlines are anti-aliased.
    pixels_from_part: Option<Mat2>,
    eye: Option<Vec3A>,
    cull: Cull,
}

impl<'a> MeshWriter<'a> {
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
    pub fn add(&mut self, mesh: &Triangles, copy: MeshCopy) {
        self.add_vertices(mesh, copy);
        let front = if copy.transform.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        if let Some(pixels_from_part) = self.pixels_from_part
            && let Some(mesh) = mesh.welded()
        {
            self.feather.add_faces(FeatheredCopy { mesh, front, cull: self.cull, pixels_from_part }, self.geometry);
        } else {
            self.add_faces(mesh, front);
        }
    }

    #[inline]
    fn add_vertices(&mut self, mesh: &Triangles, MeshCopy { transform, region, frame, color }: MeshCopy) {
        let mut min = Vec3A::INFINITY;
        let mut max = Vec3A::NEG_INFINITY;
        let uv_size = region.size();
        let eye = self.eye;
        let corners = mesh.positions.iter().zip(&mesh.uvs).zip(&mesh.colors);
        self.geometry.vertices.extend(corners.map(|((&position, &uv), &own)| {
            let mut point = transform.transform_point3a(position.into());
            if let Some(eye) = eye {
                let zoom = -eye.z / (point.z - eye.z).max(-eye.z / CompiledView::MAX_ZOOM);
                point = (eye + (point - eye) * zoom).with_z(point.z);
            }
            min = min.min(point);
            max = max.max(point);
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
        let first_vertex = vertices.len() - mesh.positions.len();
        let first_index = indices.len();
        indices.resize(first_index + mesh.indices.len(), 0);
        let vertices = &vertices[first_vertex..];
        let faces = indices[first_index..].as_chunks_mut::<3>().0;
        let mut backs = 0;
        let mut fronts = faces.len();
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
