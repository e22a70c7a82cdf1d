//! Bands that face the screen: trails, ribbons and the lines of props.
//!
//! Their points are listed one by one, and then a single pass turns them all into pairs of vertices. Given the size
//! of a pixel they are anti-aliased as [`stroke`](crate::stroke) describes, and otherwise they have their true outline.

use bytemuck::{Pod, Zeroable};
use fearless_simd::Level;
use glam::{Vec3, Vec3A};

use super::{
    fit,
    joining::{Joiner, SHARP, Span},
    room,
};
use crate::{
    ColorValue, Effect, Geometry, MaterialDesc, Rect, TextureMode, Value,
    compile::{
        spaces::Eye,
        values::{Number, Tint},
    },
    lanes::{Extent, F, Rgba, Simd, V3, WIDEST, dispatch, prefetch},
    pool::AHEAD,
    random::Purpose,
    stroke::{Metric, Slicer},
};

/// The most quads that slicing adds to the strips of one effect, and the most sharp corners that are bevelled.
const MOST_SLICES: usize = 1 << 18;
const MOST_BEVELS: usize = 1 << 17;

/// How strips change from their first point to their last.
#[derive(Clone, Debug)]
pub struct Profile {
    width: Number,
    color: Option<Tint>,
    texture_mode: TextureMode,
    /// For all the strips together.
    spare_slices: usize,
    spare_bevels: usize,
}

impl Profile {
    pub fn new(
        width: &Value,
        color: &ColorValue,
        texture_mode: TextureMode,
        material: Option<&MaterialDesc>,
        effect: &Effect,
    ) -> Self {
        let is_textured =
            material.is_some_and(|it| it.texture.is_some() || it.dissolve.is_some() || it.shader.is_some());
        let trails = effect.emitters.iter().filter(|emitter| emitter.trail.is_some()).count();
        let sharers = (trails + effect.props.iter().filter(|prop| prop.line.is_some()).count()).max(1);
        Self {
            width: Number::new(width, Purpose::Strip.axis(0)),
            color: Tint::unless_white(color, Purpose::Strip.axis(1)),
            texture_mode,
            spare_slices: if is_textured { MOST_SLICES / sharers } else { 0 },
            spare_bevels: MOST_BEVELS / sharers,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Knot {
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
    /// The first is padding, so that every knot has one before it.
    knots: Vec<Knot>,
    /// Where the open strip starts, and where its next knot goes.
    start: usize,
    next: usize,
    /// Where the budget ends.
    end: usize,
    spans: Vec<Span>,
    /// The cosine of the turn at each knot.
    turns: Vec<f32>,
}

impl Strips {
    /// Makes room for this many knots, and says whether `most_vertices` allows them all. The rest will be left out.
    pub fn begin(&mut self, knots: usize, most_vertices: usize) -> bool {
        let allowed = knots.min(most_vertices / 2);
        room(&mut self.knots, 1 + allowed);
        self.spans.clear();
        (self.start, self.next, self.end) = (1, 1, 1 + allowed);
        allowed == knots
    }

    #[inline]
    pub fn push(&mut self, knot: Knot) {
        if let Some(slot) = self.knots[..self.end].get_mut(self.next) {
            *slot = knot;
            self.next += 1;
        }
    }

    /// Pushes a knot whose length from the start is still to be measured. One on top of the last is dropped.
    #[inline]
    pub fn push_measured(&mut self, knot: Knot) {
        match self.knots[self.start..self.next].last() {
            Some(last) if last.position == knot.position => {}
            Some(last) => self.push(Knot { along: last.along + last.position.distance(knot.position), ..knot }),
            None => self.push(Knot { along: 0.0, ..knot }),
        }
    }

    /// Ends the open strip. A tiled texture repeats every `tile` of length.
    #[inline]
    pub fn end(&mut self, profile: &Profile, tile: f32) {
        let knots = &mut self.knots[self.start..self.next];
        let Some(length) = knots.last().map(|last| last.along).filter(|&length| length > 0.0) else {
            self.next = self.start;
            return;
        };
        let segments = knots.len() - 1;
        let (per_length, per_knot) = match profile.texture_mode {
            TextureMode::Stretch => (1.0 / length, 0.0),
            TextureMode::Tile => (1.0 / tile, 0.0),
            TextureMode::Distribute => (0.0, 1.0 / segments as f32),
            TextureMode::PerSegment => (0.0, 1.0),
        };
        for (knot, number) in knots.iter_mut().zip(0_i32..) {
            (knot.u, knot.along) = (knot.along * per_length + number as f32 * per_knot, knot.along / length);
        }
        self.spans.push(Span { knots: self.start - 1..self.next - 1, length, closed: false });
        self.start = self.next;
    }

    /// Joins the two ends of the last strip, which lie on one point. No strip may follow.
    pub fn close(&mut self) {
        let Some(span) = self.spans.last_mut() else { return };
        // Each end gets a neighbour that is not drawn, and then counts as a corner within the strip.
        let (first, last) = (span.knots.start + 1, span.knots.end);
        let (before, after) =
            (Knot { along: 0.0, ..self.knots[last - 1] }, Knot { along: 1.0, ..self.knots[first + 1] });
        (self.knots[first].along, self.knots[last].along) = (f32::EPSILON, 1.0 - f32::EPSILON);
        room(&mut self.knots, last + 3).copy_within(first..=last, first + 1);
        (self.knots[first], self.knots[last + 2]) = (before, after);
        (span.knots, span.closed, self.start) = (first..last + 1, true, self.start + 2);
    }

    /// Overwrites the geometry with all the strips.
    pub fn finish(
        &mut self,
        level: Level,
        profile: &Profile,
        eye: Option<Vec3A>,
        metric: Option<&Metric>,
        geometry: &mut Geometry,
    ) {
        let (count, ends) = (self.start - 1, 2 * self.spans.len());
        room(&mut self.knots, count + WIDEST + 2);
        fit(&mut geometry.vertices, 2 * (count + ends + WIDEST));
        fit(&mut geometry.indices, 6 * (count + ends));
        let (knots, vertices) = (bytemuck::cast_slice(&self.knots), bytemuck::cast_slice_mut(&mut geometry.vertices));
        let (pen, turns) = (Pen { profile, eye, metric }, room(&mut self.turns, count + WIDEST));
        geometry.bounds = dispatch!(level, simd => widen(simd, knots, count, pen, vertices, turns));
        geometry.vertices.truncate(2 * count);
        geometry.indices.clear();
        let slicer = metric.map_or(Slicer::NONE, |metric| Slicer::new(metric, count, profile.spare_slices));
        // Enough for several bends in a short ribbon, and little beside the other work on a knot.
        let effort = if metric.is_some() { 16_384 + 8 * count } else { 0 };
        let mut joiner = Joiner { geometry, turns, metric, slicer, spare_bevels: profile.spare_bevels, effort };
        self.spans.iter().for_each(|span| joiner.join(span));
    }
}

/// What knots are widened by.
#[derive(Clone, Copy)]
struct Pen<'a> {
    profile: &'a Profile,
    eye: Option<Vec3A>,
    metric: Option<&'a Metric>,
}

/// Where knots show, and how much perspective enlarges them.
#[inline(always)]
fn seen<S: Simd>([x, y, z, ..]: [F<S>; 8], eye: Option<Vec3A>) -> (V3<S>, F<S>) {
    let Some(eye) = eye else { return (V3::new(x, y, z), F::splat(x.simd(), 1.0)) };
    let zoom = Eye::zoom_lanes(eye, z);
    (V3::new((x - eye.x) * zoom + eye.x, (y - eye.y) * zoom + eye.y, z), zoom)
}

#[inline(always)]
fn widen<S: Simd>(
    simd: S,
    knots: &[f32],
    count: usize,
    Pen { profile, eye, metric }: Pen,
    vertices: &mut [f32],
    turns: &mut [f32],
) -> Rect {
    /// The most that a corner widens a strip by.
    const MITRE: f32 = 1.5;
    let (zero, one, mut extent) = (F::splat(simd, 0.0), F::splat(simd, 1.0), Extent::nothing(simd));
    for first in (0..count).step_by(F::<S>::WIDTH) {
        prefetch::<S, 16>(simd, vertices.as_ptr().wrapping_add(16 * (first + AHEAD)));
        let knot = F::load_records::<8>(simd, &knots[8 * (first + 1)..]);
        let [.., along, u, width, mut color, id] = knot;
        let (at, zoom) = seen(knot, eye);
        let before = seen(F::load_records(simd, &knots[8 * first..]), eye).0;
        let after = seen(F::load_records(simd, &knots[8 * (first + 2)..]), eye).0;
        let arriving = (at - before).flat().normalized().or(along.gt(0.0), V3::all(zero));
        let leaving = (after - at).flat().normalized().or(along.lt(1.0), V3::all(zero));
        let (arriving, leaving) = (arriving.or(along.gt(0.0), leaving), leaving.or(along.lt(1.0), arriving));
        let turn = arriving.dot(leaving);
        turn.store(&mut turns[first..]);
        let through = arriving + leaving.or(turn.gt(SHARP), arriving);
        let straightness = (through.x * through.x + through.y * through.y).sqrt().max(1e-6);
        let mut half = (profile.width.at(along, id.to_bits()) * width * zoom * 0.5).abs();
        // The edge distances to a vertex's own side and to the other, and how far v reaches beyond the texture.
        let (mut near, mut far, mut beyond) = (one, one, zero);
        if let Some(metric) = metric {
            let pixel = metric.pixel_across_lanes(through.x / straightness, through.y / straightness);
            // A hairline is drawn one pixel wide, and fainter.
            let core = half.max(pixel * 0.5);
            beyond = pixel * 0.25 / core;
            (near, far, half) = (zero, half * (2.0 + 4.0 * beyond) / pixel, core + pixel * 0.5);
        }
        let reach = half * (2.0 / straightness).min(MITRE) / straightness;
        let (x, y) = (through.y * reach, through.x * -reach);
        if let Some(tint) = &profile.color {
            color = Rgba::unpack(color.to_bits()).times(tint.at(along, id.to_bits())).pack().reinterpret();
        }
        extent.include(F::counting(simd).lt((count - first) as f32), [at.x, at.y], [x.abs(), y.abs()]);
        let mirrored = width.lt(0.0);
        let (top, bottom) =
            (mirrored.select(one + beyond, zero - beyond), mirrored.select(zero - beyond, one + beyond));
        let pair =
            [at.x - x, at.y - y, at.z, color, u, top, near, far, at.x + x, at.y + y, at.z, color, u, bottom, far, near];
        F::store_records(pair, &mut vertices[16 * first..]);
    }
    extent.to_rect()
}
