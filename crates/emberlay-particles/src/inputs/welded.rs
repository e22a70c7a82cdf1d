//! Which faces of a mesh touch, whatever seams its texture coordinates and normals have.

use std::collections::HashMap;

use glam::Vec3;

use super::Triangles;

/// Corners that are closer than this share of the mesh's radius are one point.
const NEAR: f32 = 1e-5;
/// A point may be this many times as far from an edge and still lie on it, since both of its ends have been welded.
const JUNCTION_SLACK: f32 = 4.0;
/// Where more faces than this meet at an edge, none counts as another's neighbour.
const MAX_FACES_AT_EDGE: usize = 8;

/// A mesh whose vertices are merged into *points*. Face `n` has the *corners* `3n` to `3n + 2`, and a corner's number
/// also names the side that runs from it to the [next].
#[derive(Debug, Default)]
pub struct Welded {
    /// For each point, its position.
    pub places: Vec<Vec3>,
    /// For each corner, the mesh's vertex. Faces keep their order, but those with no area are left out.
    pub vertices: Vec<u32>,
    /// For each corner, its point.
    pub points: Vec<u32>,
    /// For each face. They have length 1.
    pub normals: Vec<Vec3>,
    /// For each side, the side of the face beyond it.
    pub twins: Vec<Option<u32>>,
}

/// The following corner of the same face.
pub fn next(corner: usize) -> usize {
    corner - corner % 3 + (corner + 1) % 3
}

impl Welded {
    /// `None` if faces touch without sharing their corners: the line between them would count as outline.
    pub fn new(mesh: &Triangles) -> Option<Self> {
        let near = (mesh.radius() * NEAR).max(f32::MIN_POSITIVE);
        let mut welded = Self::default();
        let mut point_at = HashMap::new();
        let mut point_of = Vec::new();
        for &position in &mesh.positions {
            point_of.push(*point_at.entry((position / near).round().as_ivec3()).or_insert_with(|| {
                welded.places.push(position);
                welded.places.len() as u32 - 1
            }));
        }
        for &vertices in mesh.indices.as_chunks::<3>().0 {
            let points = vertices.map(|vertex| point_of[vertex as usize]);
            let [a, b, c] = points.map(|point| welded.places[point as usize]);
            let (normal, area) = (b - a).cross(c - a).normalize_and_length();
            if area > near * a.distance(b).max(a.distance(c)) {
                welded.vertices.extend(vertices);
                welded.points.extend(points);
                welded.normals.push(normal);
            }
        }
        let open_edges = welded.find_twins();
        (!has_t_junction(open_edges, JUNCTION_SLACK * near)).then_some(welded)
    }

    /// Where a corner is.
    pub fn place(&self, corner: usize) -> Vec3 {
        self.places[self.points[corner] as usize]
    }

    /// The cosine of the angle by which the surface bends at a side, if it goes on.
    pub fn bend(&self, side: usize) -> Option<f32> {
        let twin = self.twins[side]? as usize;
        let winding = if self.points[side] == self.points[twin] { -1.0 } else { 1.0 };
        Some(self.normals[side / 3].dot(self.normals[twin / 3]) * winding)
    }

    /// Gives the ends of the edges that have only one face.
    fn find_twins(&mut self) -> Vec<[Vec3; 2]> {
        let ends = |side: usize| [self.points[side], self.points[next(side)]];
        let keyed = (0..self.points.len()).map(|side| (ends(side), side));
        let mut sides: Vec<_> = keyed.map(|([from, to], side)| ([from.min(to), from.max(to)], side)).collect();
        sides.sort_unstable();
        self.twins = vec![None; sides.len()];
        let mut open_edges = Vec::new();
        for edge in sides.chunk_by(|first, second| first.0 == second.0) {
            match *edge {
                [(ends, _)] => open_edges.push(ends.map(|end| self.places[end as usize])),
                [(_, first), (_, second)] => self.join(first, second),
                _ if edge.len() <= MAX_FACES_AT_EDGE => self.join_straightest(edge.iter().map(|&(_, side)| side)),
                _ => {}
            }
        }
        open_edges
    }

    /// Pairs the sides at an edge where surfaces cross, or where a card has faces back to back.
    fn join_straightest(&mut self, sides: impl Iterator<Item = usize> + Clone) {
        let pairs = sides.clone().flat_map(|first| sides.clone().map(move |second| (first, second)));
        let mut pairs: Vec<_> = pairs.filter(|&(first, second)| self.points[first] < self.points[second]).collect();
        let straightness = |&(first, second): &(usize, usize)| self.normals[first / 3].dot(self.normals[second / 3]);
        pairs.sort_by(|a, b| straightness(b).total_cmp(&straightness(a)));
        for (first, second) in pairs {
            if self.twins[first].or(self.twins[second]).is_none() {
                self.join(first, second);
            }
        }
    }

    fn join(&mut self, first: usize, second: usize) {
        self.twins[first] = Some(second as u32);
        self.twins[second] = Some(first as u32);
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
