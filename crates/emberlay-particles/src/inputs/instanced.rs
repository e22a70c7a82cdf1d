//! A mesh in the form that renderers copy, laid out as the GPU reads it.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{UVec3, Vec2, Vec3, Vec4};

use super::{
    Triangles,
    fans::{Fan, Spoke, find_fans},
    welded::Welded,
};

/// A mesh with more faces has hard edges: they would be smaller than pixels, and slow to weld.
const MAX_SMOOTH_FACES: usize = 1 << 20;
/// The sine of an angle between normals that is only rounding.
const ROUNDING: f32 = 1e-4;

/// What is held once for all the [copies](crate::MeshCopy) of a mesh. It never changes.
#[derive(Debug)]
#[non_exhaustive]
pub struct InstancedMesh {
    /// In the order of drawing.
    pub faces: Vec<InstancedFace>,
    /// The faces' corners.
    pub vertices: Vec<InstancedVertex>,
    /// What the vertices' fans are made of. A mesh with none has hard edges.
    pub spokes: Vec<Spoke>,
    /// The middle of the box around the vertices.
    pub center: Vec3,
    /// From that middle to the box's far corner.
    pub half_size: Vec3,
    /// Whether all the faces show the same side, from wherever they are seen.
    pub(crate) is_flat: bool,
    /// Whether all the vertices have the same colour.
    pub(crate) has_one_color: bool,
}

/// A triangle of an [`InstancedMesh`], in 16 bytes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct InstancedFace {
    /// Indices of vertices. Seen from the front, they run counter-clockwise.
    pub corners: UVec3,
    padding: u32,
}

/// A corner of an [`InstancedMesh`], in 32 bytes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct InstancedVertex {
    /// In the mesh's space.
    pub position: Vec3,
    /// The edges that meet here.
    pub fan: Fan,
    /// (0, 0) is the top left of a copy's frame.
    pub uv: Vec2,
    /// sRGB with straight alpha.
    pub color: [u8; 4],
    padding: u32,
}

impl InstancedMesh {
    pub(crate) fn new(source: &Triangles) -> Self {
        let min = source.positions.iter().copied().reduce(Vec3::min).unwrap_or_default();
        let max = source.positions.iter().copied().reduce(Vec3::max).unwrap_or_default();
        let mut mesh = Self {
            faces: Vec::new(),
            vertices: Vec::new(),
            spokes: Vec::new(),
            center: min.midpoint(max),
            half_size: (max - min) / 2.0,
            is_flat: is_flat(source),
            has_one_color: source.colors.windows(2).all(|pair| pair[0] == pair[1]),
        };
        match Some(source).filter(|it| it.indices.len() <= 3 * MAX_SMOOTH_FACES).and_then(Welded::new) {
            Some(welded) => mesh.add_smooth(source, &welded),
            None => {
                mesh.vertices.extend((0..source.positions.len()).map(|index| InstancedVertex::of(source, index)));
                source.indices.as_chunks().0.iter().for_each(|&corners| mesh.add_face(corners));
            }
        }
        mesh
    }

    fn add_smooth(&mut self, source: &Triangles, welded: &Welded) {
        let (fans, spokes) = find_fans(welded);
        self.spokes = spokes;
        let mut known = HashMap::new();
        for first in (0..welded.vertices.len()).step_by(3) {
            let corners = [first, first + 1, first + 2];
            let vertices = corners.map(|corner| {
                let index = welded.vertices[corner] as usize;
                let fan = fans[corner];
                *known.entry((index, fan)).or_insert_with(|| {
                    self.vertices.push(InstancedVertex {
                        position: welded.place(corner),
                        fan,
                        ..InstancedVertex::of(source, index)
                    });
                    self.vertices.len() as u32 - 1
                })
            });
            // A triangle has ramps for two edges, and all three of a shard's or a tetrahedron's face can be outline.
            if corners.iter().all(|&side| welded.bend(side).is_none_or(|cosine| cosine < ROUNDING)) {
                self.add_split_face(vertices);
            } else {
                self.add_face(vertices);
            }
        }
    }

    /// Adds three faces that meet at the incentre, where the nearest edge changes.
    fn add_split_face(&mut self, corners: [u32; 3]) {
        let vertices @ [a, b, c] = corners.map(|corner| self.vertices[corner as usize]);
        let sides = Vec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| from.position.distance(to.position)));
        let middle = self.vertices.len() as u32;
        self.vertices.push(InstancedVertex::mix(vertices, (sides / sides.element_sum()).to_array()));
        (0..3).for_each(|side| self.add_face([corners[side], corners[(side + 1) % 3], middle]));
    }

    fn add_face(&mut self, corners: [u32; 3]) {
        self.faces.push(InstancedFace { corners: corners.into(), padding: 0 });
    }
}

impl InstancedVertex {
    pub(crate) fn of(source: &Triangles, index: usize) -> Self {
        let Triangles { positions, uvs, colors, .. } = source;
        Self { position: positions[index], fan: Fan::default(), uv: uvs[index], color: colors[index], padding: 0 }
    }

    /// The point of a face with these barycentric weights.
    pub(crate) fn mix(corners: [Self; 3], weights: [f32; 3]) -> Self {
        let weighted = || corners.iter().zip(weights);
        let color: Vec4 = weighted().map(|(vertex, weight)| Vec4::from(vertex.color.map(f32::from)) * weight).sum();
        Self {
            position: weighted().map(|(vertex, weight)| vertex.position * weight).sum(),
            fan: Fan::default(),
            uv: weighted().map(|(vertex, weight)| vertex.uv * weight).sum(),
            color: color.to_array().map(|channel| channel.round() as u8),
            padding: 0,
        }
    }
}

fn is_flat(source: &Triangles) -> bool {
    let faces = source.indices.as_chunks::<3>().0.iter().map(|face| face.map(|at| source.positions[at as usize]));
    let mut normals = faces.filter_map(|[a, b, c]| (b - a).cross(c - a).try_normalize());
    let first = normals.next().unwrap_or_default();
    normals.all(|normal| normal.abs_diff_eq(first, ROUNDING))
}
