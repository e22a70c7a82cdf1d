//! Bands that face the screen: trails, ribbons and the lines of props.
//!
//! Their points are listed one by one, and then a single pass turns them all into pairs of vertices. Given the size
//! of a pixel they are anti-aliased as [`stroke`](crate::stroke) describes, and otherwise they have their true outline.

use bytemuck::{Pod, Zeroable};
use emberlay_base::Rect;
use fearless_simd::Level;
use glam::{Vec3, Vec3A};

use super::{
    joining::{Joiner, SHARP, Span},
    scratch::{at_least, fit},
};
use crate::{
    geometry::{Geometry, Vertex},
    lanes::{Extent, F, Rgba, Simd, V3, WIDEST, dispatch, prefetch},
    modules::{StripProfile, TextureMode},
    pool::AHEAD,
    space::CompiledView,
    stroke::{Metric, Slicer},
};

/// The numbers in a [`StripPoint`], and in the two vertices that it becomes.
const POINT_FIELDS: usize = size_of::<StripPoint>() / size_of::<f32>();
const SECTION_FIELDS: usize = 2 * size_of::<Vertex>() / size_of::<f32>();

/// A point on the middle line of a strip.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct StripPoint {
    pub position: Vec3,
    /// The length from the strip's start. Ending the strip turns it into a share: 0 at the first, 1 at the last.
    pub along: f32,
    /// Ending the strip fills it in.
    pub u: f32,
    /// Multiplies the profile's. A negative one mirrors the texture across the strip.
    pub width: f32,
    pub color: [u8; 4],
    /// Picks the profile's random mix.
    pub id: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Strips {
    /// The first is padding, so that every point has one before it.
    points: Vec<StripPoint>,
    /// Where the open strip starts, and where its next point goes.
    start: usize,
    next: usize,
    /// Where the budget ends.
    end: usize,
    spans: Vec<Span>,
    /// The cosine of the turn at each point.
    turns: Vec<f32>,
}

impl Strips {
    /// Makes room for this many points, and says whether `max_vertices` allows them all. The rest will be left out.
    pub fn begin(&mut self, points: usize, max_vertices: usize) -> bool {
        let allowed = points.min(max_vertices / 2);
        at_least(&mut self.points, 1 + allowed);
        self.spans.clear();
        self.start = 1;
        self.next = 1;
        self.end = 1 + allowed;
        allowed == points
    }

    #[inline]
    pub fn push(&mut self, point: StripPoint) {
        if let Some(slot) = self.points[..self.end].get_mut(self.next) {
            *slot = point;
            self.next += 1;
        }
    }

    /// Pushes a point whose length from the start is still to be measured. One on top of the last is dropped.
    #[inline]
    pub fn push_measured(&mut self, point: StripPoint) {
        match self.points[self.start..self.next].last() {
            Some(last) if last.position == point.position => {}
            Some(last) => self.push(StripPoint { along: last.along + last.position.distance(point.position), ..point }),
            None => self.push(StripPoint { along: 0.0, ..point }),
        }
    }

    /// Ends the open strip. A tiled texture repeats every `tile` of length.
    #[inline]
    pub fn end(&mut self, profile: &StripProfile, tile: f32) {
        let points = &mut self.points[self.start..self.next];
        let Some(length) = points.last().map(|last| last.along).filter(|&length| length > 0.0) else {
            self.next = self.start;
            return;
        };
        let segments = points.len() - 1;
        let (per_length, per_point) = match profile.texture_mode {
            TextureMode::Stretch => (1.0 / length, 0.0),
            TextureMode::Tile => (1.0 / tile, 0.0),
            TextureMode::Distribute => (0.0, 1.0 / segments as f32),
            TextureMode::PerSegment => (0.0, 1.0),
        };
        for (point, number) in points.iter_mut().zip(0_i32..) {
            point.u = point.along * per_length + number as f32 * per_point;
            point.along /= length;
        }
        self.spans.push(Span { points: self.start - 1..self.next - 1, length, closed: false });
        self.start = self.next;
    }

    /// Joins the two ends of the last strip, which lie on one point. No strip may follow.
    pub fn close(&mut self) {
        let Some(span) = self.spans.last_mut() else { return };
        // Each end gets a neighbour that is not drawn, and then counts as a corner within the strip.
        let first = span.points.start + 1;
        let last = span.points.end;
        let before = StripPoint { along: 0.0, ..self.points[last - 1] };
        let after = StripPoint { along: 1.0, ..self.points[first + 1] };
        self.points[first].along = f32::EPSILON;
        self.points[last].along = 1.0 - f32::EPSILON;
        at_least(&mut self.points, last + 3).copy_within(first..=last, first + 1);
        self.points[first] = before;
        self.points[last + 2] = after;
        span.points = first..last + 1;
        span.closed = true;
        self.start += 2;
    }

    /// Overwrites the geometry with all the strips.
    pub fn finish(
        &mut self,
        level: Level,
        profile: &StripProfile,
        eye: Option<Vec3A>,
        metric: Option<&Metric>,
        geometry: &mut Geometry,
    ) {
        let count = self.start - 1;
        let ends = 2 * self.spans.len();
        at_least(&mut self.points, count + WIDEST + 2);
        fit(&mut geometry.vertices, 2 * (count + ends + WIDEST));
        fit(&mut geometry.indices, 6 * (count + ends));
        let points = bytemuck::cast_slice(&self.points);
        let vertices = bytemuck::cast_slice_mut(&mut geometry.vertices);
        let pen = Pen { profile, eye, metric };
        let turns = at_least(&mut self.turns, count + WIDEST);
        geometry.bounds = dispatch!(level, simd => widen(simd, points, count, pen, vertices, turns));
        geometry.vertices.truncate(2 * count);
        geometry.indices.clear();
        let slicer = metric.map_or(Slicer::NONE, |metric| Slicer::new(metric, count, profile.spare_slices));
        /// Segments that unfolding may compare: enough for several bends in a short ribbon, and for each point little
        /// beside the other work on it.
        const BASE_EFFORT: usize = 16_384;
        const EFFORT_PER_POINT: usize = 8;
        let effort = if metric.is_some() { BASE_EFFORT + EFFORT_PER_POINT * count } else { 0 };
        let mut joiner = Joiner { geometry, turns, metric, slicer, spare_bevels: profile.spare_bevels, effort };
        self.spans.iter().for_each(|span| joiner.join(span));
    }
}

/// What points are widened by.
#[derive(Clone, Copy)]
struct Pen<'a> {
    profile: &'a StripProfile,
    eye: Option<Vec3A>,
    metric: Option<&'a Metric>,
}

/// Where points show, and how much perspective enlarges them.
#[inline(always)]
fn seen<S: Simd>([x, y, z, ..]: [F<S>; POINT_FIELDS], eye: Option<Vec3A>) -> (V3<S>, F<S>) {
    let Some(eye) = eye else { return (V3::new(x, y, z), F::splat(x.simd(), 1.0)) };
    let zoom = CompiledView::zoom_lanes(eye, z);
    (V3::new((x - eye.x) * zoom + eye.x, (y - eye.y) * zoom + eye.y, z), zoom)
}

#[inline(always)]
fn widen<S: Simd>(
    simd: S,
    points: &[f32],
    count: usize,
    Pen { profile, eye, metric }: Pen,
    vertices: &mut [f32],
    turns: &mut [f32],
) -> Rect {
    /// The most that a corner widens a strip by.
    const MITRE: f32 = 1.5;
    /// Keeps the normal finite where a strip runs straight into the screen.
    const MIN_STRAIGHTNESS: f32 = 1e-6;
    let zero = F::splat(simd, 0.0);
    let one = F::splat(simd, 1.0);
    let mut extent = Extent::nothing(simd);
    for first in (0..count).step_by(F::<S>::WIDTH) {
        prefetch::<S, SECTION_FIELDS>(simd, vertices.as_ptr().wrapping_add(SECTION_FIELDS * (first + AHEAD)));
        let point = F::load_records::<POINT_FIELDS>(simd, &points[POINT_FIELDS * (first + 1)..]);
        let [.., along, u, width, mut color, id] = point;
        let (at, zoom) = seen(point, eye);
        let before = seen(F::load_records(simd, &points[POINT_FIELDS * first..]), eye).0;
        let after = seen(F::load_records(simd, &points[POINT_FIELDS * (first + 2)..]), eye).0;
        let arriving = (at - before).flat().normalized().or(along.gt(0.0), V3::all(zero));
        let leaving = (after - at).flat().normalized().or(along.lt(1.0), V3::all(zero));
        let (arriving, leaving) = (arriving.or(along.gt(0.0), leaving), leaving.or(along.lt(1.0), arriving));
        let turn = arriving.dot(leaving);
        turn.store(&mut turns[first..]);
        let through = arriving + leaving.or(turn.gt(SHARP), arriving);
        let straightness = (through.x * through.x + through.y * through.y).sqrt().max(MIN_STRAIGHTNESS);
        let mut half = (profile.width.at(along, id.to_bits()) * width * zoom * 0.5).abs();
        // The edge distances to a vertex's own side and to the other, and how far v reaches beyond the texture.
        let mut near = one;
        let mut far = one;
        let mut beyond = zero;
        if let Some(metric) = metric {
            let pixel = metric.pixel_across_lanes(through.x / straightness, through.y / straightness);
            // A hairline is drawn one pixel wide, and fainter.
            let core = half.max(pixel * 0.5);
            beyond = pixel * 0.25 / core;
            near = zero;
            far = half * (2.0 + 4.0 * beyond) / pixel;
            half = core + pixel * 0.5;
        }
        let reach = half * (2.0 / straightness).min(MITRE) / straightness;
        let x = through.y * reach;
        let y = through.x * -reach;
        if let Some(tint) = &profile.color {
            color = Rgba::unpack(color.to_bits()).times(tint.at(along, id.to_bits())).pack().reinterpret();
        }
        extent.include(F::counting(simd).lt((count - first) as f32), [at.x, at.y], [x.abs(), y.abs()]);
        let mirrored = width.lt(0.0);
        let top = mirrored.select(one + beyond, zero - beyond);
        let bottom = mirrored.select(zero - beyond, one + beyond);
        let pair =
            [at.x - x, at.y - y, at.z, color, u, top, near, far, at.x + x, at.y + y, at.z, color, u, bottom, far, near];
        F::store_records(pair, &mut vertices[SECTION_FIELDS * first..]);
    }
    extent.to_rect()
}
