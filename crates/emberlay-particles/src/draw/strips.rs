//! Strips whose points are listed one by one: ribbons, and the lines of props.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use emberlay_base::Rect;
use fearless_simd::Level;
use glam::Vec3;

use super::{
    joining::{Joiner, JoiningLists},
    mending::End,
    pen::{POINTED, Pen, SECTION_FIELDS, Sections, Style, mitre, pack_depth},
    scratch::at_least,
};
use crate::{
    geometry::Geometry,
    lanes::{Extent, F, Simd, V3, WIDEST, dispatch},
    modules::StripProfile,
    section::Section,
};

/// The numbers in a [`StripPoint`].
const POINT_FIELDS: usize = size_of::<StripPoint>() / size_of::<f32>();

/// A point on the middle line of a strip.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct StripPoint {
    pub position: Vec3,
    /// The length from the strip's head. Ending the strip turns it into a share: 0 at the head, 1 at the tail.
    pub along: f32,
    /// Ending the strip fills it in.
    pub u: f32,
    /// The fields of a [`Style`].
    pub width: f32,
    pub color: [u8; 4],
    pub id: u32,
}

/// One strip among many.
#[derive(Clone, Debug)]
struct Span {
    sections: Range<usize>,
    length: f32,
    /// A closed strip has a section that is not drawn beyond each end of the range.
    closed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Strips {
    /// The first is padding, so that every point has one before it.
    points: Vec<StripPoint>,
    /// Where the next strip starts.
    start: usize,
    /// Where the budget ends.
    end: usize,
    spans: Vec<Span>,
    /// One for each point, before ends, folds and corners are seen to.
    sections: Vec<Section>,
}

impl Strips {
    /// Makes room for this many points, and says whether `max_vertices` allows them all. The rest will be left out.
    pub fn begin(&mut self, points: usize, max_vertices: usize) -> bool {
        let allowed = points.min(max_vertices / 2);
        at_least(&mut self.points, 1 + allowed);
        self.spans.clear();
        self.start = 1;
        self.end = 1 + allowed;
        allowed == points
    }

    /// Adds a strip from `head` through the other points, and measures it. A point on top of the last is dropped.
    ///
    /// A tiled texture repeats every `tile` of length.
    #[inline]
    pub fn add(
        &mut self,
        head: Option<StripPoint>,
        mut others: impl Iterator<Item = StripPoint>,
        profile: &StripProfile,
        tile: f32,
    ) {
        let room = &mut self.points[self.start..self.end];
        let Some((head, slot)) = head.or_else(|| others.next()).zip(room.first_mut()) else { return };
        *slot = StripPoint { along: 0.0, ..head };
        let mut last = head.position;
        let mut count = 1;
        let mut length = 0.0_f32;
        for point in others {
            if let Some(slot) = room.get_mut(count).filter(|_| point.position != last) {
                length += point.position.distance(last);
                *slot = StripPoint { along: length, ..point };
                last = point.position;
                count += 1;
            }
        }
        if !length.is_normal() {
            return;
        }
        let (per_length, per_point) = profile.texture_mode.rates(length, tile, (count - 1) as f32, [0.0, 1.0]);
        for (point, number) in room[..count].iter_mut().zip(0_i32..) {
            point.u = point.along * per_length + number as f32 * per_point;
            point.along /= length;
        }
        self.spans.push(Span { sections: self.start - 1..self.start - 1 + count, length, closed: false });
        self.start += count;
    }

    /// Joins the two ends of the last strip, which lie on one point. No strip may follow.
    pub fn close(&mut self) {
        let Some(span) = self.spans.last_mut() else { return };
        // Each end gets a neighbour that is not drawn, and then counts as a corner within the strip.
        let first = span.sections.start + 1;
        let last = span.sections.end;
        let before = StripPoint { along: 0.0, ..self.points[last - 1] };
        let after = StripPoint { along: 1.0, ..self.points[first + 1] };
        self.points[first].along = f32::EPSILON;
        self.points[last].along = 1.0 - f32::EPSILON;
        at_least(&mut self.points, last + 3).copy_within(first..=last, first + 1);
        self.points[first] = before;
        self.points[last + 2] = after;
        span.sections = first..last + 1;
        span.closed = true;
        self.start += 2;
    }

    /// Overwrites the geometry's sections with all the strips.
    pub fn finish(&mut self, level: Level, pen: Pen, lists: &mut JoiningLists, geometry: &mut Geometry) {
        let count = self.start - 1;
        let points = bytemuck::cast_slice(at_least(&mut self.points, count + WIDEST + 2));
        let sections = at_least(&mut self.sections, count + WIDEST);
        let bounds = dispatch!(level, simd => widen(simd, points, count, pen, bytemuck::cast_slice_mut(sections)));
        let mut joiner = Joiner::new(geometry, lists, pen, count, self.spans.len());
        joiner.mender.include(bounds);
        self.spans.iter().for_each(|span| join(&mut joiner, sections, span));
        joiner.finish();
    }
}

fn join(joiner: &mut Joiner, sections: &mut [Section], span: &Span) {
    let undrawn = usize::from(span.closed);
    let strip = &mut sections[span.sections.start - undrawn..span.sections.end + undrawn];
    strip.reverse();
    let mut drawn = undrawn..strip.len() - undrawn;
    let mut soften = |end: End, at: usize| {
        // `tracing::is_blunt` is the same test in lanes.
        let is_blunt = !span.closed && strip[at].color[3] > 0 && strip[at].edge >= POINTED;
        is_blunt.then(|| joiner.mender.soften(strip, &mut drawn, end, span.length)).flatten()
    };
    let mut head_cap = soften(End::Head, span.sections.len() - 1);
    let mut tail_cap = soften(End::Tail, 0);
    joiner.mender.unfold(&mut strip[drawn.clone()], [tail_cap.as_mut_slice(), head_cap.as_mut_slice()]);
    joiner.add_with_corners(strip, drawn, [tail_cap, head_cap]);
}

#[inline(always)]
fn widen<S: Simd>(simd: S, points: &[f32], count: usize, pen: Pen, sections: &mut [f32]) -> Rect {
    let mut extent = Extent::nothing(simd);
    for first in (0..count).step_by(F::<S>::WIDTH) {
        let [x, y, z, along, u, width, color, id] = F::load_records(simd, &points[POINT_FIELDS * (first + 1)..]);
        let seen = pen.see(V3::new(x, y, z));
        let [x, y, z, ..] = F::load_records::<POINT_FIELDS>(simd, &points[POINT_FIELDS * first..]);
        let arriving = (seen.center - pen.see(V3::new(x, y, z)).center).normalized();
        let [x, y, z, ..] = F::load_records::<POINT_FIELDS>(simd, &points[POINT_FIELDS * (first + 2)..]);
        let leaving = (pen.see(V3::new(x, y, z)).center - seen.center).normalized();
        let (arriving, leaving) = (arriving.or(along.gt(0.0), leaving), leaving.or(along.lt(1.0), arriving));
        let style = Style { width, color: color.to_bits(), id: id.to_bits() };
        let (mitre, are_corners) = mitre(arriving, leaving);
        let (up, edge) = pen.outline(mitre, pen.half_width(along, style) * seen.zoom);
        let depth_and_flags = pack_depth(seen.depth, are_corners) | pen.flags(style);
        let widened = Sections { center: seen.center, up, color: pen.color(along, style), u, edge, depth_and_flags };
        let counts = F::counting(simd).lt((count - first) as f32);
        extent.include(counts, [seen.center.x, seen.center.y], [up.x.abs(), up.y.abs()]);
        F::store_records(widened.fields(), &mut sections[SECTION_FIELDS * first..]);
    }
    extent.to_rect()
}
