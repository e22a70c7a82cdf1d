//! A line's centre as straight segments, measured by length.

use std::mem;

use emberlay_particles::Rect;
use glam::Vec2;

use super::{
    Detail, LineDesc, LinePoint, PathKind, Resample, Topology, Units,
    curves::{self, Subdivision},
    desc::MAX_POINTS,
};

/// Points that are closer than this many pixels are one point.
const COINCIDENT: f32 = 1e-4;
/// The most segments that a tolerance cuts one curve into.
const MAX_SEGMENTS: usize = 4096;
/// The share of a piece by which rounding may exceed a segment that divides evenly.
const ROUNDING: f32 = 1e-3;

/// A point of a path, and the segment that leaves it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Knot {
    pub position: Vec2,
    /// The unit direction of the segment. At a strip's last knot, that of the segment before.
    pub tangent: Vec2,
    /// The segment's length: 0 at a strip's last knot and nowhere else.
    pub length: f32,
    /// The length of the line up to here, to which the gaps between strips add nothing.
    pub distance: f32,
    /// Which strip the knot is in.
    pub strip: u32,
    /// Whether the knot lies within a curve, where a bend is rounded whatever the join.
    pub smooth: bool,
}

impl Knot {
    /// Where the knot's segment ends.
    #[inline]
    pub fn end(&self) -> Vec2 {
        self.position + self.tangent * self.length
    }

    pub fn place(&self) -> LinePoint {
        LinePoint { position: self.position, tangent: self.tangent, distance: self.distance }
    }

    /// The knot for what is left of the knot's segment from `distance` on.
    pub fn advanced_to(&self, distance: f32) -> Self {
        let step = (distance - self.distance).clamp(0.0, self.length);
        Self { position: self.position + self.tangent * step, length: self.length - step, distance, ..*self }
    }

    /// How far along the knot's segment the nearest place to `point` is, and how far from `point`.
    #[inline]
    pub fn nearest(&self, point: Vec2) -> (f32, f32) {
        let along = (point - self.position).dot(self.tangent).clamp(0.0, self.length);
        (along, point.distance(self.position + self.tangent * along))
    }
}

/// Strips of knots. A closed strip ends with a knot at its first position; a strip of one knot is a dot.
#[derive(Clone, Debug, Default)]
pub(super) struct Path {
    pub knots: Vec<Knot>,
    /// Holds every knot.
    pub bounds: Rect,
    /// The running length, which 100,000 additions would spoil in an `f32`.
    measured: f64,
    /// The number of the strip that is being built.
    strip: u32,
    scratch_points: Vec<Vec2>,
    scratch_knots: Vec<Knot>,
}

/// What a path depends on, besides its description.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Layout {
    pub size: Vec2,
    pub from: Option<Vec2>,
    pub to: Option<Vec2>,
}

impl Path {
    /// Replaces the path. `scale` is device pixels per unit.
    pub fn rebuild(&mut self, desc: &LineDesc, layout: Layout, scale: f32) {
        self.knots.clear();
        self.measured = 0.0;
        self.strip = 0;
        let subdivision = subdivision(desc, scale);
        let unit = if desc.units == Units::Relative { layout.size } else { Vec2::ONE };
        let mut points = mem::take(&mut self.scratch_points);
        for (index, strip) in [&desc.points].into_iter().chain(&desc.strips).enumerate() {
            points.clear();
            points.extend(strip.iter().map(|&point| point * unit));
            if index == 0 {
                attach_ends(&mut points, layout, desc.path);
            }
            let per_strip = match desc.topology {
                Topology::Strip => points.len().max(1),
                Topology::Pairs if desc.path == PathKind::Bezier => 4,
                Topology::Pairs => 2,
            };
            for points in points.chunks_mut(per_strip) {
                self.add_strip(points, desc, subdivision);
            }
        }
        self.scratch_points = points;
        if let Some(resample) = desc.resample {
            self.resample(resample);
        }
        self.bounds = Rect::from_points(self.knots.iter().map(|knot| knot.position));
    }

    fn add_strip(&mut self, points: &mut [Vec2], desc: &LineDesc, subdivision: Subdivision) {
        let position = points[0];
        let distance = self.measured as f32;
        let strip = self.strip;
        let smooth = desc.path == PathKind::Smooth;
        self.knots.push(Knot { position, tangent: Vec2::X, length: 0.0, distance, strip, smooth });
        self.strip += 1;
        match desc.path {
            PathKind::Straight => points[1..].iter().for_each(|&point| self.line_to(point, false)),
            PathKind::Bezier => {
                for &curve in points.array_windows().step_by(3) {
                    curves::flatten_cubic(curve, subdivision, |point| self.line_to(point, true));
                    self.line_to(curve[3], false);
                }
            }
            PathKind::Smooth => self.spline(without_repeats(points, desc.closed), desc.closed, subdivision),
            PathKind::Cable(slack) => {
                let back = desc.closed.then_some([points[points.len() - 1], position]);
                for [from, to] in points.array_windows().copied().chain(back) {
                    curves::cable(from, to, slack, subdivision, |point| self.line_to(point, true));
                    self.line_to(to, false);
                }
            }
        }
        if desc.closed {
            self.line_to(position, smooth);
        }
    }

    fn spline(&mut self, points: &[Vec2], closed: bool, subdivision: Subdivision) {
        let count = points.len() as isize;
        let at =
            |index: isize| points[if closed { index.rem_euclid(count) } else { index.clamp(0, count - 1) } as usize];
        for index in 0..count - isize::from(!closed) {
            let curve = curves::through([-1, 0, 1, 2].map(|offset| at(index + offset)));
            curves::flatten_cubic(curve, subdivision, |point| self.line_to(point, true));
            self.line_to(curve[3], true);
        }
    }

    #[inline]
    fn line_to(&mut self, position: Vec2, smooth: bool) {
        let Some(last) = self.knots.last_mut() else { return };
        let step = position - last.position;
        let length = step.length();
        if (COINCIDENT..f32::INFINITY).contains(&length) {
            last.tangent = step / length;
            last.length = length;
            self.measured += f64::from(length);
            let next = Knot { position, length: 0.0, distance: self.measured as f32, smooth, ..*last };
            self.knots.push(next);
        }
    }

    fn resample(&mut self, resample: Resample) {
        let total = self.length();
        let max_pieces = (MAX_POINTS / self.knots.len().max(1)).max(1) as u32;
        mem::swap(&mut self.knots, &mut self.scratch_knots);
        self.knots.clear();
        for knot in &self.scratch_knots {
            let pieces = match resample {
                _ if knot.length == 0.0 => 1,
                Resample::PerLine(pieces) => (knot.length / total * pieces as f32 - ROUNDING).ceil().max(1.0) as u32,
                Resample::PerSegment(pieces) => pieces.min(max_pieces),
            };
            let length = knot.length / pieces as f32;
            self.knots.extend((0..pieces).map(|piece| {
                let step = length * piece as f32;
                let position = knot.position + knot.tangent * step;
                let distance = knot.distance + step;
                Knot { position, length, distance, smooth: knot.smooth || piece > 0, ..*knot }
            }));
        }
    }

    pub fn length(&self) -> f32 {
        self.measured as f32
    }

    /// The place at a distance from the start, which is clamped to the path.
    pub fn at(&self, distance: f32) -> Option<LinePoint> {
        let index = self.knots.partition_point(|knot| knot.distance <= distance).saturating_sub(1);
        let knot = self.knots.get(index).filter(|_| !distance.is_nan())?;
        Some(knot.advanced_to(distance.clamp(0.0, self.length())).place())
    }
}

/// The strips in a run of knots.
pub(super) fn strips(knots: &[Knot]) -> impl Iterator<Item = &[Knot]> {
    knots.split_inclusive(|knot| knot.length == 0.0)
}

/// Appends the part of a strip between two distances that lie within it, as a strip of its own.
pub(super) fn append_part(strip: &[Knot], start: f32, end: f32, part: &mut Vec<Knot>) {
    let first = strip.partition_point(|knot| knot.distance <= start).saturating_sub(1);
    let last = strip.partition_point(|knot| knot.distance < end).saturating_sub(1).max(first);
    let tip = Knot { length: 0.0, ..strip[last].advanced_to(end) };
    for (index, &whole) in strip[first..=last].iter().enumerate() {
        let mut knot = if index == 0 { whole.advanced_to(start) } else { whole };
        if first + index == last {
            knot.length = (tip.position - knot.position).dot(knot.tangent);
        }
        if knot.length >= COINCIDENT {
            part.push(knot);
        }
    }
    part.push(tip);
}

fn subdivision(desc: &LineDesc, scale: f32) -> Subdivision {
    match desc.detail {
        Detail::Segments(segments) => Subdivision::Segments(segments),
        Detail::Tolerance(tolerance) => {
            let points = desc.points.len() + desc.strips.iter().map(Vec::len).sum::<usize>();
            let max_segments = (MAX_POINTS / points.max(1)).clamp(1, MAX_SEGMENTS) as u32;
            Subdivision::Within { distance: tolerance / scale, max_segments }
        }
    }
}

/// Moves the first and last points to the nodes that they follow. A Bezier end takes its handle along.
fn attach_ends(points: &mut Vec<Vec2>, Layout { from, to, .. }: Layout, path: PathKind) {
    if points.len() < 2 {
        if let (Some(from), Some(to), PathKind::Bezier) = (from, to, path) {
            // The link of a node graph: it leaves and arrives level.
            let handle = Vec2::new((to.x - from.x) / 2.0, 0.0);
            points.clear();
            points.extend([from, from + handle, to - handle, to]);
        } else {
            points.splice(..0, from);
            points.extend(to);
        }
        return;
    }
    let moved = if path == PathKind::Bezier { 2 } else { 1 };
    let last = points.len() - 1;
    for (target, end, start) in [(from, 0, 0), (to, last, last + 1 - moved)] {
        if let Some(target) = target {
            let origin = points[end];
            points[start..start + moved].iter_mut().for_each(|point| *point = target + (*point - origin));
        }
    }
}

/// Drops each point that repeats the one before it, since a spline would have a kink there.
fn without_repeats(points: &mut [Vec2], closed: bool) -> &[Vec2] {
    let mut kept = 1;
    for index in 1..points.len() {
        if points[index] != points[kept - 1] {
            points[kept] = points[index];
            kept += 1;
        }
    }
    &points[..kept - usize::from(closed && kept > 1 && points[kept - 1] == points[0])]
}
