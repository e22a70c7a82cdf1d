//! Turning a strip of knots into anti-aliased triangles that do not overlap.
//!
//! A stroke is a row of *sections*, each a left and a right vertex, with a quad between neighbours. The outline lies
//! half a device pixel outside the true edge, and [`Vertex::edge`] holds the distances to its two sides.
//!
//! ```text
//!            outer    .-.  wedge
//!     +--------------+   \          At a corner both segments end at the point where their inner sides meet, and a
//!     |               \   +         wedge fills the outer side. A segment too short to give up that much *folds*:
//!     +----------------+   \        it ends square, lies over its neighbour, and needs max blending to look even.
//!            inner      \   \
//! ```

use emberlay_particles::{
    Geometry, Vertex,
    stroke::{Metric, Slicer},
};
use glam::Vec2;

use super::{
    Cap, Join,
    path::Knot,
    style::{Sample, Style},
};

/// How far the outline of a join or cap may stray from the true shape, in device pixels.
const TOLERANCE: f32 = 0.1;
/// Segments whose pixel sizes differ by less than this share are drawn with one pen.
const SAME_PEN: f32 = 0.02;
/// The cosines of a turn that is none, and of one so near to a reversal that its miter has no end.
const STRAIGHT_COS: f32 = 1.0 - 1e-6;
const REVERSAL_COS: f32 = -0.9999;
/// The cosine of about 45°: the most that one straight piece stands for, of an arc or of a gentle corner.
const COARSEST_ARC_COS: f32 = 0.7;
/// The apex of a round cap lies off its section by the pen's extent over this.
const APEX_OFFSET_DIVISOR: f32 = 32.0;

/// The stroke's cross-section, for one direction and width.
#[derive(Clone, Copy)]
struct Pen {
    /// From the centre to the outline.
    extent: f32,
    /// The coverage that one device pixel of depth gives: 1, or less for a hairline.
    strength: f32,
    /// The value of an edge distance on the opposite side.
    far: f32,
    /// Half the range of the texture's v across the outline.
    v_extent: f32,
    /// The size of a device pixel across the stroke.
    pixel: f32,
}

/// The unit vector to the left of a direction, as seen on screen.
#[inline]
fn left_of(tangent: Vec2) -> Vec2 {
    -tangent.perp()
}

/// Two segments that meet, and how much of each the join may use up.
struct Corner<'a> {
    before: &'a Knot,
    after: &'a Knot,
    distance: f32,
    /// On the left side and on the right.
    room_before: [f32; 2],
    room_after: f32,
}

/// Triangles around one apex, each with a piece of the outline as its base.
struct Fan {
    apex: Vec2,
    /// Whether the apex lies on the opposite outline, or near the centre.
    apex_on_outline: bool,
    /// 1 when the outline is the stroke's left, -1 for its right.
    side: f32,
    pen: Pen,
    sample: Sample,
}

pub(super) struct Stroker<'a> {
    pub geometry: &'a mut Geometry,
    pub style: Style<'a>,
    pub metric: &'a Metric,
    pub slicer: Slicer,
    pub join: Join,
    pub miter_limit: f32,
    pub cap: Cap,
    /// The cosine of the smallest step that an arc may take.
    pub finest_arc_cos: f32,
    /// Whether some corner has folded.
    pub folded: bool,
    /// The left vertex of the latest section.
    pub latest: u32,
}

impl Stroker<'_> {
    pub fn stroke(&mut self, strip: &[Knot], closed: bool) {
        match strip {
            [] => {}
            [_] if self.cap == Cap::Butt => {}
            [first, .., before_seam, last] if closed => {
                let room = before_seam.length / 2.0;
                let seam = |distance| Corner {
                    before: before_seam,
                    after: first,
                    distance,
                    room_before: [room; 2],
                    room_after: first.length / 2.0,
                };
                let used = self.start_at(&seam(first.distance));
                let used = self.corners(strip, used, room);
                self.cross_stops(before_seam, used, room);
                self.corner(&seam(last.distance));
            }
            [first, ..] => {
                let inset = self.start_cap(first);
                let before_end = &strip[strip.len().saturating_sub(2)];
                let last = &strip[strip.len() - 1];
                let used = self.corners(strip, [inset; 2], before_end.length);
                self.end_cap(before_end, last, used);
            }
        }
    }

    /// Draws every corner within the strip. `used` is how much of a segment its start has taken, on each side.
    fn corners(&mut self, strip: &[Knot], mut used: [f32; 2], room_in_last: f32) -> [f32; 2] {
        for [before, after, next] in strip.array_windows() {
            let room_after = if next.length == 0.0 { room_in_last } else { after.length };
            let room_before = used.map(|used| before.length - used);
            used = self.corner(&Corner { before, after, distance: after.distance, room_before, room_after });
        }
        used
    }

    /// Begins a closed strip with the section that its seam will end on.
    fn start_at(&mut self, seam: &Corner) -> [f32; 2] {
        let vertices = self.geometry.vertices.len();
        let indices = self.geometry.indices.len();
        self.latest = vertices as u32;
        let used = self.corner(&Corner { before: &Knot { length: 0.0, ..*seam.before }, ..*seam });
        self.geometry.vertices.copy_within(self.latest as usize..self.latest as usize + 2, vertices);
        self.geometry.vertices.truncate(vertices + 2);
        self.geometry.indices.truncate(indices);
        self.latest = vertices as u32;
        used
    }

    /// Draws the rest of the segment before the corner, and the join. Returns what it took of the segment after.
    #[inline(always)]
    fn corner(&mut self, corner: &Corner) -> [f32; 2] {
        let Corner { before, after, .. } = *corner;
        let center = after.position;
        let sample = self.style.sample(corner.distance);
        let cos = before.tangent.dot(after.tangent);
        let sin = before.tangent.perp_dot(after.tangent);
        let left_before = left_of(before.tangent);
        let left_after = left_of(after.tangent);
        let pen = self.pen(before.tangent, sample);
        let pixel_after = self.metric.pixel_across(after.tangent);
        let is_one_pen = (pixel_after - pen.pixel).abs() <= SAME_PEN * pen.pixel || cos > STRAIGHT_COS;
        let pen_after = if is_one_pen { pen } else { self.pen(after.tangent, sample) };

        // From the centre to where the two left sides meet. The right sides meet opposite.
        let mut miter = (left_before + left_after) * (pen.extent.midpoint(pen_after.extent) / (1.0 + cos));
        if !is_one_pen {
            miter += (left_before - left_after) * ((pen.extent - pen_after.extent) / (2.0 * (1.0 - cos)));
        }
        let (outer_side, inner) = if sin > 0.0 { (1.0, 1) } else { (-1.0, 0) };
        let cut_before = outer_side * miter.dot(before.tangent);
        let cut_after = -outer_side * miter.dot(after.tangent);
        let fits = cos > REVERSAL_COS
            && (-corner.room_before[1 - inner]..=corner.room_before[inner]).contains(&cut_before)
            && cut_after.abs() <= corner.room_after;
        // A miter strays from the arc by about a quarter of `1 - cos` times the radius.
        let is_gentle =
            (1.0 - cos) * pen.extent * self.metric.greatest_scale <= 4.0 * TOLERANCE && cos > COARSEST_ARC_COS;
        let join = match self.join {
            _ if is_gentle => Join::Miter,
            _ if after.smooth => Join::Round,
            Join::Miter if (1.0 + cos).min(2.0) * self.miter_limit * self.miter_limit < 2.0 || cos <= REVERSAL_COS => {
                Join::Bevel
            }
            join => join,
        };

        let taken = corner.room_before.map(|room| before.length - room);
        self.cross_stops(before, taken, if fits { cut_before.abs() } else { 0.0 });
        // Where the pen changes more than the direction does, there is no wedge to fill.
        let has_wedge = cut_before > 0.0 && cut_after > 0.0;
        let mut used;
        if fits && (!has_wedge || (join == Join::Miter && (is_gentle || !self.style.varies))) {
            self.extend(center + miter, center - miter, pen, sample);
            if !is_one_pen {
                self.restart(center + miter, center - miter, pen_after, sample);
            }
            used = [-cut_after; 2];
            used[inner] = cut_after;
        } else {
            let cuts = fits.then_some([cut_before, cut_after]);
            let cut_after = if fits { cut_after } else { 0.0 };
            used = [if self.style.varies { cut_after } else { 0.0 }; 2];
            used[inner] = cut_after;
            self.sharp_corner(corner, join, [pen, pen_after], miter * outer_side, outer_side, cuts);
        }
        used
    }

    /// A corner with a wedge. `cuts` is what it takes of the two segments, or `None` if it folds.
    fn sharp_corner(
        &mut self,
        corner: &Corner,
        join: Join,
        pens: [Pen; 2],
        tip: Vec2,
        side: f32,
        cuts: Option<[f32; 2]>,
    ) {
        let center = corner.after.position;
        let sample = self.style.sample(corner.distance);
        let tangents = [corner.before.tangent, corner.after.tangent];
        let outward = tangents.map(|tangent| left_of(tangent) * side);
        let outer = [0, 1].map(|half| center + outward[half] * pens[half].extent);
        let inner = outer.map(|outer| if cuts.is_some() { center - tip } else { 2.0 * center - outer });
        let ordered = |outer, inner| if side > 0.0 { (outer, inner) } else { (inner, outer) };
        // A square section beside the join keeps the slant of the join out of the texture of the whole segment.
        let square = |this: &mut Self, half: usize, step: f32| {
            if this.style.varies && step != 0.0 {
                let (left, right) = ordered(outer[half] + tangents[half] * step, inner[half]);
                this.extend(left, right, pens[half], this.style.sample(corner.distance + step));
            }
        };
        let [cut_before, cut_after] = cuts.unwrap_or_default();
        self.folded |= cuts.is_none();

        if cut_before <= corner.room_before[0].min(corner.room_before[1]) {
            square(self, 0, -cut_before);
        }
        let (left, right) = ordered(outer[0], inner[0]);
        self.extend(left, right, pens[0], sample);
        let arrival = self.latest;
        // A fan from the far-off inner point of an acute corner would run along the sides, and spoil their edges.
        let apex_on_outline = cuts.is_some() && (join != Join::Round || tangents[0].dot(tangents[1]) > 0.0);
        let fan =
            Fan { apex: if apex_on_outline { inner[0] } else { center }, apex_on_outline, side, pen: pens[0], sample };
        self.fan_start(&fan, outer[0]);
        match join {
            Join::Round => self.fan_arc(&fan, center, outward, side, outer[1]),
            Join::Miter => [center + tip, outer[1]].into_iter().for_each(|point| self.fan_to(&fan, point)),
            Join::Bevel => self.fan_to(&fan, outer[1]),
        }
        let (left, right) = ordered(outer[1], inner[1]);
        self.restart(left, right, pens[1], sample);
        if !apex_on_outline {
            // In a fold these have no area, and close the cracks that rounding would open along the sections.
            for (section, pen) in [arrival, self.latest].into_iter().zip(pens) {
                self.close_section(section, center, pen, sample);
            }
        }
        square(self, 1, cut_after);
    }

    /// Adds a section wherever the style changes pace along a segment, between what its two ends have taken.
    #[inline(always)]
    fn cross_stops(&mut self, segment: &Knot, taken_at_start: [f32; 2], taken_at_end: f32) {
        if self.style.stops.is_empty() {
            return;
        }
        let start = segment.distance + taken_at_start[0].max(taken_at_start[1]);
        for &stop in self.style.stops_between(start, segment.distance + segment.length - taken_at_end) {
            let sample = self.style.sample(stop);
            let pen = self.pen(segment.tangent, sample);
            let center = segment.position + segment.tangent * (stop - segment.distance);
            let across = left_of(segment.tangent) * pen.extent;
            self.extend(center + across, center - across, pen, sample);
        }
    }

    /// Returns how much of the first segment the cap has taken.
    fn start_cap(&mut self, first: &Knot) -> f32 {
        let cap = self.cap_at(first, first.tangent, first.length / 2.0);
        let center = first.position + first.tangent * cap.inset;
        let across = left_of(first.tangent) * cap.pen.extent;
        self.restart(center + across, center - across, cap.pen, self.style.sample(first.distance + cap.inset));
        self.finish_cap(&cap, first, -1.0);
        cap.inset
    }

    fn end_cap(&mut self, before: &Knot, last: &Knot, used: [f32; 2]) {
        let cap = self.cap_at(last, last.tangent, (before.length - used[0].max(used[1])).max(0.0));
        self.cross_stops(before, used, cap.inset);
        let center = last.position - last.tangent * cap.inset;
        let across = left_of(last.tangent) * cap.pen.extent;
        self.extend(center + across, center - across, cap.pen, self.style.sample(last.distance - cap.inset));
        self.finish_cap(&cap, last, 1.0);
    }

    fn cap_at(&self, end: &Knot, tangent: Vec2, room: f32) -> CapPlan {
        let sample = self.style.sample(end.distance);
        let half_pixel = self.metric.pixel_across(tangent.perp()) / 2.0;
        let length = if self.cap == Cap::Square { sample.half_width } else { 0.0 };
        let inset = if self.cap == Cap::Round { 0.0 } else { (half_pixel - length).min(room) };
        CapPlan { pen: self.pen(tangent, sample), sample, inset, reach: length + half_pixel }
    }

    /// Closes the latest section. `way` is 1 at the end of a strip and -1 at its start.
    fn finish_cap(&mut self, cap: &CapPlan, end: &Knot, way: f32) {
        let section = self.latest;
        let outward = end.tangent * way;
        let left = left_of(end.tangent);
        let across = left * cap.pen.extent;
        if self.cap == Cap::Round {
            // An apex off the section shares whole edges with it, so no crack can open.
            let apex = end.position + outward * (cap.pen.extent / APEX_OFFSET_DIVISOR);
            let fan = Fan { apex, apex_on_outline: false, side: 1.0, pen: cap.pen, sample: cap.sample };
            self.fan_start(&fan, end.position + across);
            self.fan_arc(&fan, end.position, [left, -left], way, end.position - across);
            self.close_section(section, apex, cap.pen, cap.sample);
        } else {
            // Both edge distances are spoken for, so the last pixel fades by its alpha.
            let mut clear = self.style.sample(end.distance + cap.reach * way);
            clear.color[3] = 0;
            let center = end.position + outward * cap.reach;
            self.extend(center + across, center - across, cap.pen, clear);
            self.latest = section;
        }
    }

    #[inline(always)]
    fn pen(&self, tangent: Vec2, sample: Sample) -> Pen {
        let pixel = self.metric.pixel_across(tangent);
        // A hairline is drawn one pixel wide, and fainter.
        let core = sample.half_width.max(pixel / 2.0);
        let extent = core + pixel / 2.0;
        let per_core = core.recip();
        let strength = sample.half_width * per_core;
        Pen { extent, strength, far: 2.0 * extent * strength / pixel, v_extent: extent * per_core / 2.0, pixel }
    }

    /// Adds a section that is joined to nothing.
    #[inline(always)]
    fn restart(&mut self, left: Vec2, right: Vec2, pen: Pen, sample: Sample) {
        self.latest = self.geometry.vertices.len() as u32;
        self.geometry.vertices.extend_from_slice(&[
            vertex(left, sample, 0.5 - pen.v_extent, Vec2::new(0.0, pen.far)),
            vertex(right, sample, 0.5 + pen.v_extent, Vec2::new(pen.far, 0.0)),
        ]);
    }

    /// Adds a section, and the quad between it and the latest.
    #[inline(always)]
    fn extend(&mut self, left: Vec2, right: Vec2, pen: Pen, sample: Sample) {
        let old = self.latest;
        self.restart(left, right, pen, sample);
        self.slicer.join(self.geometry, old, self.latest);
    }

    /// Adds the triangle between a section and a point in the middle of the stroke.
    fn close_section(&mut self, section: u32, middle: Vec2, pen: Pen, sample: Sample) {
        self.geometry.indices.extend([section, section + 1, self.geometry.vertices.len() as u32]);
        self.geometry.vertices.push(vertex(middle, sample, 0.5, Vec2::splat(pen.far / 2.0)));
    }

    fn fan_start(&mut self, fan: &Fan, point: Vec2) {
        let v = 0.5 - fan.side * fan.pen.v_extent;
        self.geometry.vertices.push(vertex(point, fan.sample, v, Vec2::new(0.0, fan.pen.far)));
    }

    /// Adds the triangle up to the next point of the outline. Each has its own apex, at its exact depth.
    fn fan_to(&mut self, fan: &Fan, point: Vec2) {
        let previous = self.geometry.vertices.len() - 1;
        let along = (point - self.geometry.vertices[previous].position.truncate()).normalize_or(Vec2::X);
        let depth = along.perp_dot(fan.apex - point).abs() * fan.pen.strength / self.metric.pixel_across(along);
        let (v, opposite) =
            if fan.apex_on_outline { (0.5 + fan.side * fan.pen.v_extent, 0.0) } else { (0.5, fan.pen.far / 2.0) };
        self.geometry.vertices.push(vertex(fan.apex, fan.sample, v, Vec2::new(depth, opposite)));
        self.fan_start(fan, point);
        let previous = previous as u32;
        self.geometry.indices.extend_from_slice(&[previous, previous + 1, previous + 2]);
    }

    /// Adds an arc between two unit vectors that ends at `last`. `way` is 1 for clockwise on screen, or else -1.
    #[inline(always)]
    fn fan_arc(&mut self, fan: &Fan, center: Vec2, [mut direction, end]: [Vec2; 2], way: f32, last: Vec2) {
        // The cosine of the step whose chord strays from the arc by the tolerance.
        let radius_px = fan.pen.extent * self.metric.greatest_scale;
        let cos = (1.0 - 4.0 * TOLERANCE / radius_px).clamp(COARSEST_ARC_COS, self.finest_arc_cos);
        let step = Vec2::new(cos, (1.0 - cos * cos).sqrt() * way);
        // Around the centre of a true circle, all triangles are equally deep and can share their apex.
        let shared_apex = (!fan.apex_on_outline && self.metric.is_even()).then(|| {
            let apex = self.geometry.vertices.len() as u32;
            self.geometry.vertices.push(vertex(fan.apex, fan.sample, 0.5, Vec2::splat(fan.pen.far / 2.0)));
            apex
        });
        let mut previous = shared_apex.map_or(0, |apex| apex - 1);
        loop {
            let is_last = direction.dot(end) >= cos;
            direction = step.rotate(direction);
            let extent =
                if self.metric.is_even() { fan.pen.extent } else { self.pen(direction.perp(), fan.sample).extent };
            let point = if is_last { last } else { center + direction * extent };
            if let Some(apex) = shared_apex {
                let next = self.geometry.vertices.len() as u32;
                self.fan_start(fan, point);
                self.geometry.indices.extend_from_slice(&[std::mem::replace(&mut previous, next), apex, next]);
            } else {
                self.fan_to(fan, point);
            }
            if is_last || !direction.is_finite() {
                break;
            }
        }
    }
}

struct CapPlan {
    pen: Pen,
    sample: Sample,
    /// How far before the end of the strip the last full section lies. Negative beyond it.
    inset: f32,
    /// How far beyond the end a flat cap has faded out.
    reach: f32,
}

#[inline(always)]
fn vertex(position: Vec2, sample: Sample, v: f32, edge: Vec2) -> Vertex {
    Vertex { position: position.extend(0.0), color: sample.color, uv: Vec2::new(sample.u, v), edge }
}
