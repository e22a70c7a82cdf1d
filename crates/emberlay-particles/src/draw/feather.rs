//! Anti-aliases the outline of a mesh.
//!
//! An edge is *outline* if all the faces that are drawn at it lie on one side of it on screen: the border of a flat mesh,
//! or the silhouette of a solid. The faces are drawn back from it by half a pixel, and a *fringe* fades from there to half
//! a pixel beyond it. Lengths here are in device pixels.
//!
//! ```text
//!     +-----------------+   outer: coverage 0
//!     | . . . . . . . . |   the true outline
//!     +-----------------+   inner: coverage 1, or less where the mesh is too thin to give up half a pixel
//!     |      faces      |
//! ```

use emberlay_base::Rect;
use glam::{Mat2, Vec2};

use crate::{
    geometry::{Geometry, Vertex},
    inputs::{Face, Welded},
    modules::Cull,
};

/// A face that is thinner than this is seen edge on.
const EDGE_ON: f32 = 1e-3;
/// The least of one plus the cosine of a corner's turn. It keeps the fringe of a sharp tip within 4 pixels.
const SHARPEST: f32 = 0.03;
/// Corners whose shifts differ by less move together: they turn a face over by too little to see.
const TOGETHER: f32 = 0.35;
/// A point this far outside an edge is on it, but for rounding.
const ON_OUTLINE: f32 = 0.01;
/// A point that has been shifted this far against an edge's normal belongs to another edge.
const OPPOSING: f32 = 0.05;

/// Working memory.
#[derive(Clone, Debug, Default)]
pub struct Feather {
    points: Vec<Point>,
    corners: Vec<Corner>,
    /// Twice each face's signed area, or 0 if it is not drawn.
    areas: Vec<f32>,
    /// For each edge, a bit for each of its sides on which a face lies.
    sides: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Point {
    at: Vec2,
    /// On the outline, the inward normals of the two edges that meet here.
    normals: Option<[Vec2; 2]>,
    /// How far it is to be drawn back, and the share of that which its faces have room for.
    shift: Vec2,
    share: f32,
}

impl Point {
    /// The way to where lines half a pixel inside its two edges meet.
    fn mitre(&self) -> Vec2 {
        self.normals
            .map_or(Vec2::ZERO, |[first, second]| (first + second) * 0.5 / (1.0 + first.dot(second)).max(SHARPEST))
    }
}

/// What is known of one vertex.
#[derive(Clone, Copy, Debug, Default)]
struct Corner {
    /// How its texture coordinates change with its shift, by its largest face; and the area of that face.
    uv_shift: Vec2,
    area: f32,
    /// The index of its inner vertex in the fringe. The outer one follows.
    section: Option<u32>,
}

/// One copy of a mesh, whose vertices are the last in the geometry.
#[derive(Clone, Copy)]
pub struct FeatheredCopy<'a> {
    pub mesh: &'a Welded,
    /// The sign of the area of a face that is seen from its front.
    pub front: f32,
    pub cull: Cull,
    pub pixels_from_part: Mat2,
}

impl Feather {
    /// Adds the copy's faces, the far side first, each with its fringe.
    pub fn add_faces(&mut self, copy: FeatheredCopy, geometry: &mut Geometry) {
        let mesh = copy.mesh;
        let first = geometry.vertices.len() - copy.mesh.points.len();
        self.find_sides(copy, &geometry.vertices[first..]);
        self.find_normals(mesh);
        self.make_way(mesh);
        self.limit_shifts(mesh);
        self.shift_uvs(mesh, &geometry.vertices[first..]);

        let part_from_pixels = copy.pixels_from_part.inverse();
        // The corners of the fringe would make a mesh that is smaller than a pixel too bright.
        let strength = Rect::from_points(self.points.iter().map(|point| point.at)).size().max_element().min(1.0);
        for facing in [-copy.front, copy.front] {
            for (face, area) in mesh.faces.iter().zip(&self.areas) {
                if area * facing <= 0.0 {
                    continue;
                }
                geometry.indices.extend(face.vertices.map(|vertex| first as u32 + vertex));
                for side in outline_of(face, &self.sides) {
                    let [from, to] = [side, (side + 1) % 3].map(|corner| {
                        let vertex = face.vertices[corner] as usize;
                        let point = face.points[corner] as usize;
                        let Corner { uv_shift, section, .. } = &mut self.corners[vertex];
                        *section.get_or_insert_with(|| {
                            let vertex = geometry.vertices[first + vertex];
                            add_section(geometry, vertex, &self.points[point], *uv_shift, strength, part_from_pixels)
                        })
                    });
                    geometry.indices.extend([from, from + 1, to, to, from + 1, to + 1]);
                }
            }
        }
        for ((vertex, &point), corner) in geometry.vertices[first..].iter_mut().zip(&mesh.points).zip(&self.corners) {
            let Point { shift, share, .. } = self.points[point as usize];
            *vertex = moved(*vertex, part_from_pixels * (shift * share), corner.uv_shift);
        }
    }

    fn find_sides(&mut self, copy: FeatheredCopy, vertices: &[Vertex]) {
        refill(&mut self.points, copy.mesh.point_count, Point { share: 1.0, ..Point::default() });
        refill(&mut self.sides, copy.mesh.edge_count, 0);
        for (vertex, &point) in vertices.iter().zip(&copy.mesh.points) {
            self.points[point as usize].at = copy.pixels_from_part * vertex.position.truncate();
        }
        self.areas.clear();
        for face in &copy.mesh.faces {
            let [a, b, c] = face.points.map(|point| self.points[point as usize].at);
            let area = (b - a).perp_dot(c - a);
            let is_culled = copy.cull == if area * copy.front > 0.0 { Cull::Front } else { Cull::Back };
            let is_drawn = !is_culled && area.abs() > EDGE_ON * (b - a).abs().max((c - a).abs()).max_element();
            self.areas.push(if is_drawn { area } else { 0.0 });
            for side in (0..3).filter(|_| is_drawn) {
                let is_left = (face.points[side] < face.points[(side + 1) % 3]) == (area > 0.0);
                self.sides[face.edges[side] as usize] |= 1 << u8::from(is_left);
            }
        }
    }

    fn find_normals(&mut self, mesh: &Welded) {
        for (face, area) in drawn(mesh, &self.areas) {
            for side in outline_of(face, &self.sides) {
                let ends = [side, (side + 1) % 3].map(|corner| face.points[corner] as usize);
                let inward = (self.points[ends[1]].at - self.points[ends[0]].at).normalize().perp() * area.signum();
                for end in ends {
                    // A solid gives each edge twice: with its near face and with its far one.
                    let [first, second] = self.points[end].normals.get_or_insert([inward; 2]);
                    if first.dot(inward) < first.dot(*second) {
                        *second = inward;
                    }
                }
            }
        }
        self.points.iter_mut().for_each(|point| point.shift = point.mitre());
    }

    /// Pushes points that are less than a pixel inside the outline ahead of it, as on the rim of a sphere.
    fn make_way(&mut self, mesh: &Welded) {
        for (face, _) in drawn(mesh, &self.areas) {
            for pusher in face.points {
                let Point { at, normals: Some(normals), .. } = self.points[pusher as usize] else { continue };
                for pushed in face.points.into_iter().filter(|&point| point != pusher) {
                    let pushed = &mut self.points[pushed as usize];
                    for inward in normals {
                        let depth = inward.dot(pushed.at - at);
                        let so_far = inward.dot(pushed.shift);
                        // One that comes the other way is on the opposite outline.
                        if (-ON_OUTLINE..1.0).contains(&depth) && so_far > -OPPOSING {
                            pushed.shift += inward * ((1.0 - depth) / 2.0 - so_far).max(0.0);
                        }
                    }
                }
            }
        }
    }

    /// Stops the corners of a face where it has no area left.
    fn limit_shifts(&mut self, mesh: &Welded) {
        for (face, area) in drawn(mesh, &self.areas) {
            let [a, b, c] = face.points.map(|point| self.points[point as usize]);
            let first = b.shift - a.shift;
            let second = c.shift - a.shift;
            if first.length_squared().max(second.length_squared()) < TOGETHER * TOGETHER {
                continue;
            }
            // What is left of its area is 1 + linear * share + square * share².
            let linear = ((b.at - a.at).perp_dot(second) + first.perp_dot(c.at - a.at)) / area;
            let square = first.perp_dot(second) / area;
            let share = 2.0 / ((linear * linear - 4.0 * square).max(0.0).sqrt() - linear).max(2.0);
            for point in face.points {
                let point = &mut self.points[point as usize];
                point.share = point.share.min(share);
            }
        }
    }

    /// Keeps the texture where it is while the points move.
    fn shift_uvs(&mut self, mesh: &Welded, vertices: &[Vertex]) {
        refill(&mut self.corners, vertices.len(), Corner::default());
        for (face, area) in drawn(mesh, &self.areas) {
            let points @ [a, b, c] = face.points.map(|point| &self.points[point as usize]);
            let uvs = face.vertices.map(|vertex| vertices[vertex as usize].uv);
            for (point, vertex) in points.into_iter().zip(face.vertices) {
                let corner = &mut self.corners[vertex as usize];
                let shift = point.shift * point.share;
                if shift != Vec2::ZERO && area.abs() > corner.area {
                    let weights = Vec2::new(shift.perp_dot(c.at - a.at), (b.at - a.at).perp_dot(shift)) / area;
                    // What lies beyond the face may be another part of the texture.
                    let weights = weights / weights.abs().max_element().max(1.0);
                    corner.uv_shift = (uvs[1] - uvs[0]) * weights.x + (uvs[2] - uvs[0]) * weights.y;
                    corner.area = area.abs();
                }
            }
        }
    }
}

fn drawn<'a>(mesh: &'a Welded, areas: &'a [f32]) -> impl Iterator<Item = (&'a Face, f32)> {
    mesh.faces.iter().zip(areas.iter().copied()).filter(|&(_, area)| area != 0.0)
}

/// The corners from which a face's outline edges start.
fn outline_of(face: &Face, sides: &[u8]) -> impl Iterator<Item = usize> {
    (0..3).filter(|&side| sides[face.edges[side] as usize] != 0b11)
}

/// Adds the inner and the outer vertex of the fringe at one corner, and gives the index of the first.
fn add_section(
    geometry: &mut Geometry,
    vertex: Vertex,
    point: &Point,
    uv_shift: Vec2,
    strength: f32,
    part_from_pixels: Mat2,
) -> u32 {
    // The fringe has as much ink as the faces have given up.
    let coverage = strength * 2.0 * point.share / (1.0 + point.share);
    let inner = moved(vertex, part_from_pixels * (point.shift * point.share), uv_shift);
    let outer = moved(vertex, part_from_pixels * -point.mitre(), Vec2::ZERO);
    geometry.bounds = geometry.bounds.union(Rect::from_points([outer.position.truncate()]));
    geometry.vertices.extend([Vertex { edge: Vec2::splat(coverage), ..inner }, Vertex { edge: Vec2::ZERO, ..outer }]);
    geometry.vertices.len() as u32 - 2
}

fn moved(vertex: Vertex, shift: Vec2, uv_shift: Vec2) -> Vertex {
    let position = (vertex.position.truncate() + shift).extend(vertex.position.z);
    Vertex { position, uv: vertex.uv + uv_shift, ..vertex }
}

fn refill<T: Clone>(list: &mut Vec<T>, len: usize, value: T) {
    list.clear();
    list.resize(len, value);
}
