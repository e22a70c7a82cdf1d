//! The triangles between two sections.
//!
//! A renderer lays a texture evenly over each triangle. So on a quad that is no parallelogram, as in a taper or a bend,
//! the picture has a kink on the diagonal, a quarter as deep as the two sections differ. Slices make it too small to see.

use glam::{Vec2, Vec4};

use super::Metric;
use crate::{Geometry, Section, Vertex};

/// How far a texture may stray along a stroke and across it, in device pixels. A kink shows most in a lengthwise stripe.
const TOLERANCE: Vec2 = Vec2::new(0.5, 0.125);
/// In one quad.
const MAX_SLICES: usize = 128;
/// Keep the weights finite where a stroke has no texture across it, or no width.
const MIN_V_RANGE: f32 = 1e-6;
const MIN_WIDTH: f32 = 1e-12;

/// Joins sections, in as many slices as a texture needs to lie true.
#[derive(Clone, Copy, Debug)]
pub struct Slicer {
    /// The change of a section's span that makes a kink as deep as the tolerance.
    limit: Vec2,
    /// The most slices in one quad.
    most: u32,
}

impl Slicer {
    /// For a stroke with no texture.
    pub const NONE: Self = Self { limit: Vec2::INFINITY, most: 1 };

    /// For a stroke of about `quads` quads, which may gain `spare` more.
    pub fn new(metric: &Metric, quads: usize, spare: usize) -> Self {
        Self { limit: 4.0 * TOLERANCE / metric.greatest_scale, most: (1 + spare / quads.max(1)).min(MAX_SLICES) as u32 }
    }

    /// How much a section's span may change from one end of a quad to the other, along it and across it, before the
    /// quad is sliced. `None` if none ever is.
    #[inline(always)]
    pub(crate) fn whole_below(self) -> Option<Vec2> {
        (self.most > 1).then_some(self.limit)
    }

    /// Into how many slices to cut a quad that runs this way, over which the span of the section changes by `change`.
    #[inline(always)]
    pub(crate) fn slices(self, way: Vec2, change: Vec2) -> u32 {
        if self.most == 1 {
            return 1;
        }
        // `Findings::note` in `draw/tracing.rs` measures the same kink in lanes.
        let kink = Vec2::new(way.dot(change), way.perp_dot(change)).abs() / self.limit;
        // A quad with no length gives NaN, which counts as 0.
        (u32::from((kink.max_element() / way.length()) as u8) + 1).min(self.most)
    }

    /// Adds the triangles between the sections that start at two vertices.
    #[inline(always)]
    pub fn join(self, geometry: &mut Geometry, from: u32, to: u32) {
        let from = if self.most > 1 { self.slice(geometry, from, to) } else { from };
        quad(geometry, from, to);
    }

    /// Adds all slices but the last, and gives the section that it starts at.
    fn slice(self, geometry: &mut Geometry, mut from: u32, to: u32) -> u32 {
        let ends = [from, to].map(|first| [0, 1].map(|side| geometry.vertices[first as usize + side]));
        let [start, end] = ends.map(|[left, right]| (left.position + right.position).truncate());
        let spans = ends.map(|[left, right]| (left.position - right.position).truncate());
        let slices = self.slices(end - start, spans[1] - spans[0]);
        if slices == 1 {
            return from;
        }
        // The outline reaches beyond the texture, and more so where the stroke is narrow. What changes evenly is the
        // width of the texture, so that is what v is weighed by.
        let widths = [0, 1].map(|at| spans[at].length() / (ends[at][1].uv.y - ends[at][0].uv.y).abs().max(MIN_V_RANGE));
        for slice in 1..slices {
            let share = slice as f32 / slices as f32;
            let weight = widths[1] * share / (widths[0] + (widths[1] - widths[0]) * share).max(MIN_WIDTH);
            let section = geometry.vertices.len() as u32;
            geometry.vertices.extend([0, 1].map(|side| {
                let [start, end] = ends.map(|section| section[side]);
                let between = mix(start, end, share);
                Vertex { uv: between.uv.with_y(start.uv.lerp(end.uv, weight).y), ..between }
            }));
            quad(geometry, std::mem::replace(&mut from, section), section);
        }
        from
    }
}

#[inline(always)]
fn quad(geometry: &mut Geometry, from: u32, to: u32) {
    let corners = [from, from + 1, to, to + 1];
    geometry.indices.extend(Section::TRIANGLES.as_flattened().iter().map(|&corner| corners[corner as usize]));
}

/// The vertex that lies this share of the way from one to another.
fn mix(from: Vertex, to: Vertex, share: f32) -> Vertex {
    let [first, second] = [from, to].map(|vertex| Vec4::from(vertex.color.map(f32::from)));
    Vertex {
        position: from.position + (to.position - from.position) * share,
        color: (first.lerp(second, share) + 0.5).to_array().map(|channel| channel as u8),
        uv: from.uv.lerp(to.uv, share),
        edge: from.edge.lerp(to.edge, share),
    }
}
