//! The vertices and faces of an OBJ file, and the meshes made of them.

use std::collections::HashMap;

use emberlay::{Color, MeshData};
use glam::{Vec2, Vec3, Vec4};

use super::{super::mirror, full_channel, numbers};

/// The lists that faces index.
#[derive(Default)]
pub(super) struct Vertices {
    pub positions: Vec<Vec3>,
    /// As written, for as many positions as reach the last that has one. NaN is a channel that is not given.
    colors: Vec<Vec4>,
    pub uvs: Vec<Vec2>,
    /// Zero where the file's cannot be used.
    pub normals: Vec<Vec3>,
}

/// Indices into [`Vertices`]. A face may name what the file lists later, so they are not yet checked.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub position: u32,
    pub uv: Option<u32>,
    pub normal: Option<u32>,
}

/// The faces of one material.
#[derive(Default)]
pub(super) struct Faces {
    pub corners: Vec<Corner>,
    pub faces: Vec<Face>,
}

pub(super) struct Face {
    pub corner_count: usize,
    pub smoothing_group: Option<u32>,
}

/// Where a vertex gets its normal. Corners that agree in this, their position and their `vt` share a vertex.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shading {
    Given(u32),
    Smooth {
        group: u32,
    },
    Flat {
        face: usize,
    },
    /// The whole mesh is flat, and needs no normals.
    None,
}

impl Vertices {
    /// `x y z`, and then a weight, `r g b` or `r g b a`.
    pub fn add_position(&mut self, values: &str) -> Option<()> {
        let mut given = numbers(values);
        self.positions.push(mirror([given.next()??, given.next()??, given.next()??]));
        let mut channel = || given.next().flatten();
        if let [Some(r), Some(g), Some(b), alpha] = [channel(), channel(), channel(), channel()] {
            self.colors.resize(self.positions.len() - 1, Vec4::NAN);
            self.colors.push(Vec4::new(r, g, b, alpha.unwrap_or(f32::NAN)));
        }
        Some(())
    }

    pub fn add_uv(&mut self, values: &str) {
        self.uvs.push(finite_or_zero(values).into());
    }

    pub fn add_normal(&mut self, values: &str) {
        self.normals.push(mirror(finite_or_zero(values)));
    }

    /// `1`, `1/2`, `1//3` or `1/2/3`, counting from 1, or back from -1.
    pub fn corner(&self, word: &str) -> Option<Corner> {
        let mut parts = word.split('/');
        let mut index = |count: usize| {
            let number: i64 = parts.next().filter(|part| !part.is_empty()).unwrap_or("0").parse().ok()?;
            let index = if number < 0 { number + count as i64 } else { number - 1 };
            Some((number != 0).then(|| index.try_into().unwrap_or(u32::MAX)))
        };
        Some(Corner {
            position: index(self.positions.len())??,
            uv: index(self.uvs.len())?,
            normal: index(self.normals.len())?,
        })
    }

    /// The positions' colours as bytes, or none. A file has them all from 0 to 1, or all from 0 to 255.
    pub fn colors(&self) -> Vec<[u8; 4]> {
        let full_color = full_channel(self.colors.iter().flat_map(|color| color.truncate().to_array()));
        let full = Vec3::splat(full_color).extend(full_channel(self.colors.iter().map(|color| color.w)));
        let bytes = |color: &Vec4| {
            let [r, g, b, a] = (*color / full).to_array().map(|channel| if channel.is_nan() { 1.0 } else { channel });
            Color::new(r, g, b, a).to_rgba8()
        };
        self.colors.iter().map(bytes).collect()
    }
}

/// Exporters print such things as `nan` and `-1.#IND` for a face with no area.
fn finite_or_zero<const N: usize>(values: &str) -> [f32; N] {
    let mut given = numbers(values);
    [(); N].map(|()| given.next().flatten().filter(|number| number.is_finite()).unwrap_or(0.0))
}

impl Faces {
    /// The triangles, with the texture coordinates as written. Every corner must name a position that exists.
    pub fn mesh(&self, vertices: &Vertices, colors: &[[u8; 4]]) -> MeshData {
        let given_normal = |corner: &Corner| {
            corner
                .normal
                .filter(|&index| vertices.normals.get(index as usize).is_some_and(|&normal| normal != Vec3::ZERO))
        };
        let has_uvs = self.corners.iter().any(|corner| corner.uv.is_some());
        let has_normals = self.corners.iter().any(|corner| given_normal(corner).is_some())
            || self.faces.iter().any(|face| face.smoothing_group.is_some());

        let mut data = MeshData::default();
        let mut known = HashMap::new();
        let mut shadings = Vec::new();
        // The faces' normals, summed around each position. Texture seams do not part them.
        let mut sums = HashMap::<_, Vec3>::new();
        let mut corners = &self.corners[..];
        let mut outline = Vec::new();
        for (index, face) in self.faces.iter().enumerate() {
            outline.clear();
            for corner in corners.split_off(..face.corner_count).unwrap_or_default() {
                let shading = match (given_normal(corner), face.smoothing_group) {
                    (Some(normal), _) => Shading::Given(normal),
                    (None, Some(group)) => Shading::Smooth { group },
                    (None, None) if has_normals => Shading::Flat { face: index },
                    (None, None) => Shading::None,
                };
                outline.push(*known.entry((corner.position, corner.uv, shading)).or_insert_with(|| {
                    let uv = corner.uv.and_then(|index| vertices.uvs.get(index as usize));
                    let color = colors.get(corner.position as usize);
                    data.positions.push(vertices.positions[corner.position as usize]);
                    data.uvs.extend(has_uvs.then(|| uv.copied().unwrap_or_default()));
                    data.colors.extend((!colors.is_empty()).then(|| color.copied().unwrap_or([255; 4])));
                    shadings.push((corner.position, shading));
                    shadings.len() as u32 - 1
                }));
            }
            let normal = triangulate(&outline, &data.positions, &mut data.indices);
            for key in outline.iter().map(|&vertex| shadings[vertex as usize]) {
                if matches!(key.1, Shading::Smooth { .. } | Shading::Flat { .. }) {
                    *sums.entry(key).or_default() += normal;
                }
            }
        }
        let normal = |key: &(u32, Shading)| match key.1 {
            Shading::Given(index) => vertices.normals[index as usize],
            // Effect space is left-handed, so a cross product points out of a face's back.
            _ => -sums[key].normalize_or_zero(),
        };
        if has_normals {
            data.normals = shadings.iter().map(normal).collect();
        }
        data
    }
}

/// Adds a face's triangles, wound as it is and without filling in its bays. Returns the sum of their cross products.
fn triangulate(face: &[u32], positions: &[Vec3], indices: &mut Vec<u32>) -> Vec3 {
    let at = |corner: u32| positions[corner as usize];
    let normal_of = |[a, b, c]: [u32; 3]| (at(b) - at(a)).cross(at(c) - at(a));
    let fan = face.array_windows().skip(1).map(|&[b, c]| [face[0], b, c]);
    let normal: Vec3 = fan.clone().map(normal_of).sum();
    match normal.try_normalize().filter(|&normal| fan.clone().any(|part| normal_of(part).dot(normal) < 0.0)) {
        None => indices.extend(fan.flatten()),
        Some(normal) => {
            let ((across, up), mut cut) = (normal.any_orthonormal_pair(), Vec::<usize>::new());
            let flat = face.iter().map(|&corner| [across, up].map(|axis| f64::from(at(corner).dot(axis))));
            earcut::Earcut::new().earcut(flat, &[], &mut cut);
            for [a, b, c] in cut.as_chunks().0.iter().map(|part| part.map(|corner| face[corner])) {
                indices.extend(if normal_of([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] });
            }
        }
    }
    normal
}
