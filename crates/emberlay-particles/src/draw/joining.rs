//! From a strip's row of sections to its triangles, with its ends and its hairpins.

use std::ops::Range;

use glam::Vec2;

use crate::{
    Geometry, Rect, Vertex,
    stroke::{Metric, Slicer, mix},
};

/// The cosine of the sharpest turn that is mitred. Beyond it the mitre would stick out ahead as a spike.
pub const HAIRPIN: f32 = -0.5;

/// One strip among many. Knot `n` has the section that starts at vertex `2 * n`.
#[derive(Clone, Debug)]
pub struct Span {
    pub knots: Range<usize>,
    pub length: f32,
    pub closed: bool,
}

pub struct Joiner<'a> {
    pub geometry: &'a mut Geometry,
    /// The cosine of the turn at each knot.
    pub turns: &'a [f32],
    pub metric: Option<&'a Metric>,
    pub slicer: Slicer,
}

impl Joiner<'_> {
    /// Goes from the tail, so that where a strip crosses itself its newer part is in front.
    #[inline]
    pub fn join(&mut self, span: &Span) {
        let (head, tail) = (span.knots.start, span.knots.end - 1);
        let before_head = self.soften_end(span, head, head + 1);
        if let Some(beyond_tail) = self.soften_end(span, tail, tail - 1) {
            Slicer::NONE.join(self.geometry, 2 * tail as u32, beyond_tail);
        }
        for (knot, &turn) in (head..tail).zip(&self.turns[head..tail]).rev() {
            let section = if turn > HAIRPIN { 2 * knot as u32 } else { self.turn_about(knot) };
            self.slicer.join(self.geometry, section, 2 * knot as u32 + 2);
        }
        if let Some(before_head) = before_head {
            Slicer::NONE.join(self.geometry, before_head, 2 * head as u32);
        }
    }

    #[inline]
    fn section(&self, knot: usize) -> [Vertex; 2] {
        self.geometry.vertices.as_chunks().0[knot]
    }

    #[inline]
    fn add(&mut self, section: [Vertex; 2]) -> u32 {
        let bounds = Rect::from_points(section.map(|vertex| vertex.position.truncate()));
        self.geometry.bounds = self.geometry.bounds.union(bounds);
        self.geometry.vertices.extend_from_slice(&section);
        self.geometry.vertices.len() as u32 - 2
    }

    /// Draws an end back by half a pixel, and adds a clear section half a pixel beyond it: both edge distances are
    /// spoken for, so an end fades by its alpha. One that is clear or pointed needs none.
    #[inline]
    fn soften_end(&mut self, span: &Span, end: usize, neighbour: usize) -> Option<u32> {
        let (metric, section) = (self.metric.filter(|_| !span.closed)?, self.section(end));
        if section[0].color[3] == 0 || section[0].edge.y < 0.1 {
            return None;
        }
        let next = self.section(neighbour);
        let (outward, room) = (middle(section) - middle(next)).normalize_and_length();
        let reach = metric.pixel_across(outward.perp()).min(span.length) / 2.0;
        let inset = reach.min(room / 2.0);
        for vertex in &mut self.geometry.vertices[2 * end..][..2] {
            vertex.position -= (outward * inset).extend(0.0);
            vertex.uv.x += (next[0].uv.x - vertex.uv.x) * inset / room.max(1e-12);
        }
        Some(self.add(section.map(|mut vertex| {
            vertex.position += (outward * reach).extend(0.0);
            vertex.color[3] = 0;
            vertex
        })))
    }

    /// Adds the section with which the strip leaves a hairpin, and a bevel up to it. The knot's own would twist the quad.
    #[cold]
    fn turn_about(&mut self, knot: usize) -> u32 {
        let [left, right] = self.section(knot);
        let (center, arriving) = (mix(left, right, 0.5), (left.position - right.position).truncate() / 2.0);
        let way = (middle(self.section(knot + 1)) - center.position.truncate()).normalize_or_zero();
        let leaving = (way.perp() * arriving.length()).extend(0.0);
        let section = self.add([
            Vertex { position: center.position + leaving, ..left },
            Vertex { position: center.position - leaving, ..right },
        ]);
        let outer = u32::from(arriving.dot(way) > 0.0);
        self.geometry.vertices.push(center);
        self.geometry.indices.extend([2 * knot as u32 + outer, section + outer, section + 2]);
        section
    }
}

#[inline]
fn middle([left, right]: [Vertex; 2]) -> Vec2 {
    left.position.midpoint(right.position).truncate()
}
