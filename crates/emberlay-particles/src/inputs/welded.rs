//! Which faces of a mesh touch, whatever seams its texture coordinates and normals have.

use std::collections::HashMap;

use glam::Vec3;

use super::Triangles;

/// Corners that are closer than this share of the mesh's radius are one point.
const NEAR: f32 = 1e-5;
/// A point may be this many times as far from an edge and still lie on it, since both of its ends have been welded.
const JUNCTION_SLACK: f32 = 4.0;

/// A mesh with its corners merged into *points*, and the sides of its faces into *edges*.
#[derive(Clone, Debug, Default)]
pub struct Welded {
    /// For each vertex, its point.
    pub points: Vec<u32>,
    pub point_count: usize,
    /// In the mesh's order, without those that have no area.
    pub faces: Vec<Face>,
    pub edge_count: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Face {
    pub vertices: [u32; 3],
    pub points: [u32; 3],
    /// From each corner to the next.
    pub edges: [u32; 3],
}

impl Welded {
    /// `None` if faces touch without sharing their corners: the line between them would count as outline.
    pub fn new(mesh: &Triangles) -> Option<Self> {
        let near = (mesh.radius() * NEAR).max(f32::MIN_POSITIVE);
        let mut welded = Self::default();
        let mut places = Vec::new();
        let mut point_at = HashMap::new();
        for &position in &mesh.positions {
            welded.points.push(*point_at.entry((position / near).round().as_ivec3()).or_insert_with(|| {
                places.push(position);
                places.len() as u32 - 1
            }));
        }
        // Each edge's two points, and how many faces have it.
        let (mut edges, mut edge_between) = (Vec::<([u32; 2], u32)>::new(), HashMap::new());
        for &vertices in mesh.indices.as_chunks::<3>().0 {
            let points = vertices.map(|vertex| welded.points[vertex as usize]);
            let [a, b, c] = points.map(|point| places[point as usize]);
            if (b - a).cross(c - a).length() <= near * a.distance(b).max(a.distance(c)) {
                continue;
            }
            let edges = [[0, 1], [1, 2], [2, 0]].map(|[from, to]| {
                let ends = [points[from].min(points[to]), points[from].max(points[to])];
                let edge = *edge_between.entry(ends).or_insert_with(|| {
                    edges.push((ends, 0));
                    edges.len() - 1
                });
                edges[edge].1 += 1;
                edge as u32
            });
            welded.faces.push(Face { vertices, points, edges });
        }
        welded.point_count = places.len();
        welded.edge_count = edges.len();
        let open = edges.iter().filter(|(_, faces)| *faces == 1).map(|(ends, _)| ends.map(|end| places[end as usize]));
        (!has_t_junction(open.collect(), JUNCTION_SLACK * near)).then_some(welded)
    }
}

/// Whether one of these edges runs along another, and ends part of the way.
fn has_t_junction(edges: Vec<[Vec3; 2]>, near: f32) -> bool {
    /// The most ends that one edge is compared with.
    const MAX_TRIES: usize = 512;
    /// Ends are sorted along this direction, which few edges are square to.
    const SORT_AXIS: Vec3 = Vec3::new(0.8, 0.53, 0.28);
    let key = |point: Vec3| point.dot(SORT_AXIS);
    let mut ends: Vec<_> = edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).collect();
    ends.sort_unstable_by(|first, second| key(first.0).total_cmp(&key(second.0)));
    edges.iter().any(|&[from, to]| {
        let (way, length) = (to - from).normalize_and_length();
        let is_in_line = |point: Vec3| way.cross(point - from).length() < near;
        let first = ends.partition_point(|end| key(end.0) < key(from).min(key(to)));
        let between = ends[first..].iter().take_while(|end| key(end.0) <= key(from).max(key(to)));
        between.take(MAX_TRIES).any(|&(end, other)| {
            (near..length - near).contains(&way.dot(end - from)) && is_in_line(end) && is_in_line(other)
        })
    })
}
