//! From a strip's row of sections to its triangles, with its ends and its sharp corners.

use std::ops::Range;

use emberlay_base::Rect;
use glam::Vec2;

use super::unfold::unfold;
use crate::{
    geometry::{Geometry, Vertex},
    stroke::{Metric, Slicer, mix},
};

/// The cosine of the sharpest turn that is mitred. Its mitre is one and a half times as wide as the strip.
pub const SHARP: f32 = -1.0 / 9.0;
/// An end that is fewer pixels wide than this is a point.
const POINTED: f32 = 0.1;
/// Keeps a share finite on a segment with no length.
const MIN_LENGTH: f32 = 1e-12;

/// One strip among many. Point `n` has the section that starts at vertex `2 * n`.
#[derive(Clone, Debug)]
pub struct Span {
    pub points: Range<usize>,
    pub length: f32,
    /// A closed strip has a point that is not drawn beyond each end.
    pub closed: bool,
}

pub struct Joiner<'a> {
    pub geometry: &'a mut Geometry,
    /// The cosine of the turn at each point.
    pub turns: &'a [f32],
    pub metric: Option<&'a Metric>,
    pub slicer: Slicer,
    /// How many more sharp corners may be bevelled. After the others the strip is twisted.
    pub spare_bevels: usize,
    /// What is left for [`unfold`]. Without it, tight bends stay folded.
    pub effort: usize,
}

/// A sharp corner. Each array has the side toward the head first.
struct Bevel {
    sections: [u32; 2],
    halves: [[u32; 3]; 2],
}

impl Joiner<'_> {
    /// Goes from the tail, so that where a strip crosses itself its newer part is in front.
    #[inline]
    pub fn join(&mut self, span: &Span) {
        let (head, before_head) = self.soften_end(span, span.points.start, span.points.end - 1);
        let (tail, beyond_tail) = self.soften_end(span, span.points.end - 1, head);
        let sections = &mut self.geometry.vertices.as_chunks_mut().0[head..=tail];
        unfold(sections, &self.turns[head..=tail], &mut self.effort);
        let mut later = 2 * tail as u32;
        if let Some(beyond_tail) = beyond_tail {
            Slicer::NONE.join(self.geometry, later, beyond_tail);
        } else if span.closed && self.needs_bevel(tail) {
            let bevel = self.bevel(tail);
            self.geometry.indices.extend(bevel.halves[0]);
            later = bevel.sections[0];
        }
        for point in (head..tail).rev() {
            if self.needs_bevel(point) && (point > head || span.closed) {
                let Bevel { sections, halves } = self.bevel(point);
                self.slicer.join(self.geometry, sections[1], later);
                self.geometry.indices.extend_from_slice(halves[usize::from(point == head)..].as_flattened());
                later = sections[0];
            } else {
                self.slicer.join(self.geometry, 2 * point as u32, later);
                later = 2 * point as u32;
            }
        }
        if let Some(before_head) = before_head {
            Slicer::NONE.join(self.geometry, before_head, later);
        }
    }

    #[inline]
    fn section(&self, point: usize) -> [Vertex; 2] {
        self.geometry.vertices.as_chunks().0[point]
    }

    #[inline]
    fn middle(&self, point: usize) -> Vec2 {
        let [left, right] = self.section(point);
        left.position.midpoint(right.position).truncate()
    }

    /// Gives the index of the first.
    #[inline]
    fn add(&mut self, pair: [Vertex; 2]) -> u32 {
        let bounds = Rect::from_points(pair.map(|vertex| vertex.position.truncate()));
        self.geometry.bounds = self.geometry.bounds.union(bounds);
        self.geometry.vertices.extend_from_slice(&pair);
        self.geometry.vertices.len() as u32 - 2
    }

    /// Draws an end back by half a pixel, and adds a clear section half a pixel beyond it: both edge distances are
    /// spoken for, so an end fades by its alpha. One that is clear or pointed needs none.
    ///
    /// Gives the point that is now the last on this side, and the clear section.
    #[inline]
    fn soften_end(&mut self, span: &Span, end: usize, other_end: usize) -> (usize, Option<u32>) {
        let section = self.section(end);
        let is_blunt = !span.closed && section[0].color[3] > 0 && section[0].edge.y >= POINTED;
        let Some(metric) = self.metric.filter(|_| is_blunt) else { return (end, None) };
        let tip = self.middle(end);
        let inward = |point: usize| if end < other_end { point + 1 } else { point - 1 };
        let outward = (tip - self.middle(inward(end))).normalize_or_zero();
        let reach = metric.pixel_across(outward.perp()).min(span.length) / 2.0;
        let mut kept = end;
        while inward(kept) != other_end && tip.distance(self.middle(inward(kept))) < reach {
            kept = inward(kept);
        }
        let middle = self.middle(kept);
        let next = inward(kept);
        let way = self.middle(next) - middle;
        let next_u = self.section(next)[0].uv.x;
        let share = ((reach - tip.distance(middle)) / way.length().max(MIN_LENGTH)).min(1.0);
        for vertex in &mut self.geometry.vertices[2 * kept..][..2] {
            vertex.position += (way * share).extend(0.0);
            vertex.uv.x += (next_u - vertex.uv.x) * share;
        }
        let clear = section.map(|mut vertex| {
            vertex.position += (outward * reach).extend(0.0);
            vertex.color[3] = 0;
            vertex
        });
        (kept, Some(self.add(clear)))
    }

    #[inline]
    fn needs_bevel(&self, point: usize) -> bool {
        self.turns[point] <= SHARP && self.spare_bevels > 0
    }

    /// Adds the vertices of a sharp corner. The point's own section is square to the segment on the side of the head.
    ///
    /// Both segments end where their inner sides meet. If they are too short for that they end square, and overlap.
    #[cold]
    fn bevel(&mut self, point: usize) -> Bevel {
        self.spare_bevels -= 1;
        let own = self.section(point);
        let center = self.middle(point);
        let (arriving, length_before) = (center - self.middle(point - 1)).normalize_and_length();
        let (leaving, length_after) = (self.middle(point + 1) - center).normalize_and_length();
        let (inner, outer, side) = if arriving.perp_dot(leaving) > 0.0 { (0, 1, 1.0) } else { (1, 0, -1.0) };
        let extent = own[0].position.truncate().distance(center);
        let inward = [arriving, leaving].map(|way| way.perp() * side * extent);
        let cut = extent * arriving.perp_dot(leaving).abs() / (1.0 + arriving.dot(leaving));
        let fits = cut > 0.0 && cut <= length_before.min(length_after) / 2.0;
        let meeting = fits.then(|| center + inward[0] - arriving * cut);
        let at = |vertex: Vertex, place: Vec2| Vertex { position: place.extend(vertex.position.z), ..vertex };
        let sections = inward.map(|inward| {
            let mut section = own;
            section[inner] = at(own[inner], meeting.unwrap_or(center + inward));
            section[outer] = at(own[outer], center - inward);
            self.add(section)
        });

        let base = at(own[outer], center - inward[0].midpoint(inward[1]));
        let mut apex = meeting.map_or(mix(own[0], own[1], 0.5), |meeting| at(own[inner], meeting));
        if self.metric.is_some() {
            // The apex is not as far from the base as from the strip's outer side.
            let depth = apex.position.distance(base.position) / (2.0 * extent);
            apex.edge[outer] = own[inner].edge[outer] * depth;
        }
        let base = self.add([base, apex]);
        Bevel { sections, halves: sections.map(|section| [section + outer as u32, base, base + 1]) }
    }
}
