//! Soft edges for egui's own triangles.
//!
//! Coverage is the least of 1 and one linear ramp for each soft side. A triangle is cut into the pieces in which one
//! of those is the least, so that interpolating the scaled vertex colours gives the coverage itself.

use egui::{Color32, Mesh, Pos2, Rect, Vec2, emath::TSTransform, epaint::Vertex};
use emberlay::{Clip, Sides};

use crate::ToEmberlay;

/// How far away a side that does not fade is put.
const FAR: f32 = 1e5;

/// A box whose sides fade inward. A side with no softness cuts nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fade {
    pub rect: Rect,
    /// The softness of the left and the top.
    pub before: Vec2,
    /// The softness of the right and the bottom.
    pub after: Vec2,
}

/// 0 at an edge, and 1 where the fade ends.
#[derive(Clone, Copy)]
enum Ramp {
    Side { axis: usize, edge: f32, width: f32 },
    Whole,
}

impl Ramp {
    fn at(self, point: Pos2) -> f32 {
        match self {
            Self::Side { axis, edge, width } => (point[axis] - edge) / width,
            Self::Whole => 1.0,
        }
    }
}

impl Fade {
    /// The same coverage for Emberlay's own draws.
    pub fn clip(&self) -> Clip {
        let sides = |of: fn(f32) -> f32| Sides {
            left: of(self.before.x),
            top: of(self.before.y),
            right: of(self.after.x),
            bottom: of(self.after.y),
        };
        let padding = sides(|softness| if softness > 0.0 { 0.0 } else { -FAR });
        Clip::new(self.rect.to_emberlay()).with_padding(padding).with_softness(sides(|softness| softness))
    }

    pub fn transformed(&self, transform: TSTransform) -> Self {
        let TSTransform { scaling, .. } = transform;
        Self { rect: transform * self.rect, before: self.before * scaling, after: self.after * scaling }
    }

    pub fn leaves_whole(&self, rect: Rect) -> bool {
        self.sides().all(|ramp| ramp.at(rect.min).min(ramp.at(rect.max)) >= 1.0)
    }

    fn sides(&self) -> impl Iterator<Item = Ramp> {
        let of_axis = |axis: usize| {
            [(self.rect.min[axis], self.before[axis], 1.0), (self.rect.max[axis], self.after[axis], -1.0)]
                .into_iter()
                .filter(|&(_, softness, _)| softness > 0.0)
                .map(move |(edge, softness, inward)| Ramp::Side { axis, edge, width: softness * inward })
        };
        of_axis(0).chain(of_axis(1))
    }

    pub fn apply(&self, mesh: &Mesh) -> Mesh {
        let ramps: Vec<_> = self.sides().chain([Ramp::Whole]).collect();
        let mut faded = Mesh { vertices: mesh.vertices.clone(), ..Mesh::with_texture(mesh.texture_id) };
        let (mut piece, mut spare) = (Vec::new(), Vec::new());
        for triangle in mesh.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| mesh.vertices[index as usize]);
            if self.leaves_whole(Rect::from_points(&corners.map(|corner| corner.pos))) {
                faded.indices.extend(triangle);
                continue;
            }
            for (index, least) in ramps.iter().enumerate() {
                piece.clear();
                piece.extend(corners);
                cut(&mut piece, &mut spare, |point| least.at(point));
                for (_, other) in ramps.iter().enumerate().filter(|&(other, _)| other != index) {
                    cut(&mut piece, &mut spare, |point| other.at(point) - least.at(point));
                }
                let first = faded.vertices.len() as u32;
                faded.vertices.extend(piece.iter().map(|corner| Vertex {
                    color: corner.color.gamma_multiply(least.at(corner.pos).clamp(0.0, 1.0)),
                    ..*corner
                }));
                (2..piece.len() as u32).for_each(|next| faded.add_triangle(first, first + next - 1, first + next));
            }
        }
        faded
    }
}

/// Keeps the part of a convex polygon in which a linear function is not negative.
fn cut(polygon: &mut Vec<Vertex>, spare: &mut Vec<Vertex>, inside: impl Fn(Pos2) -> f32) {
    spare.clear();
    for (index, &from) in polygon.iter().enumerate() {
        let to = polygon[(index + 1) % polygon.len()];
        let (here, there) = (inside(from.pos), inside(to.pos));
        if here >= 0.0 {
            spare.push(from);
        }
        if here * there < 0.0 {
            spare.push(between(from, to, here / (here - there)));
        }
    }
    std::mem::swap(polygon, spare);
}

fn between(from: Vertex, to: Vertex, share: f32) -> Vertex {
    let color = Color32::lerp_to_gamma(&from.color, to.color, share);
    Vertex { pos: from.pos.lerp(to.pos, share), uv: from.uv.lerp(to.uv, share), color }
}
