//! Cutting curves into straight segments. Each function gives the points strictly between a curve's two ends.

use glam::{DVec2, Vec2};

/// A slack, or a gap across as a share of the length, below which a cable counts as taut or as plumb.
const NEGLIGIBLE: f64 = 1e-9;
/// The catenary's parameter is found by bisection: `sinh(z) / z` exceeds `1 / NEGLIGIBLE` below this bound, and so
/// many steps exhaust an `f64`.
const MAX_Z: f64 = 32.0;
const BISECTIONS: u32 = 56;

/// How finely to cut one curve.
#[derive(Clone, Copy, Debug)]
pub enum Subdivision {
    /// Into so many segments.
    Segments(u32),
    /// Into as few segments as keep close to the curve.
    Within {
        /// How far a segment may stray, in the curve's own units.
        distance: f32,
        /// Bounds the work, whatever `distance` is.
        max_segments: u32,
    },
}

/// Cuts a cubic Bezier curve into segments, and gives the points strictly between its two ends.
pub fn flatten_cubic([a, b, c, d]: [Vec2; 4], subdivision: Subdivision, mut point: impl FnMut(Vec2)) {
    let segments = match subdivision {
        Subdivision::Segments(segments) => segments,
        // Wang's bound on the distance between a curve and its chords at equal steps: 0.75 is n(n - 1) / 8 for n = 3.
        Subdivision::Within { distance, max_segments } => {
            let bend = (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
            ((0.75 * bend / distance).sqrt().ceil() as u32).min(max_segments)
        }
    };
    for step in 1..segments {
        let t = step as f32 / segments as f32;
        let s = 1.0 - t;
        point(a + (b - a) * (3.0 * s * s * t) + (c - a) * (3.0 * s * t * t) + (d - a) * (t * t * t));
    }
}

/// The piece of a centripetal Catmull-Rom spline between the middle two points, as a Bezier curve.
pub(super) fn through([before, from, to, after]: [Vec2; 4]) -> [Vec2; 4] {
    let handle = |behind: Vec2, at: Vec2, ahead: Vec2| {
        let back = at.distance(behind).sqrt();
        let forth = at.distance(ahead).sqrt();
        if back == 0.0 || forth == 0.0 {
            return at.lerp(ahead, 1.0 / 3.0);
        }
        let velocity = ((at - behind) * (forth / back) + (ahead - at) * (back / forth)) / (back + forth);
        at + velocity * (forth / 3.0)
    };
    [from, handle(before, from, to), handle(after, to, from), to]
}

/// A chain that hangs between two points, with y down, and is `1 + slack` times as long as the gap.
pub(super) fn cable(from: Vec2, to: Vec2, slack: f32, subdivision: Subdivision, mut point: impl FnMut(Vec2)) {
    let Some(chain) = Catenary::new(from.as_dvec2(), to.as_dvec2(), slack.into()) else { return };
    let start = chain.start;
    let end = chain.start + chain.length;
    match subdivision {
        Subdivision::Segments(segments) => {
            for step in 1..segments {
                point(chain.at(start + chain.length * f64::from(step) / f64::from(segments)).as_vec2());
            }
        }
        Subdivision::Within { distance, max_segments } => {
            let depth = (max_segments / 2).max(1).ilog2();
            // The lowest point is as sharp as a fold when one end is above the other, so it is never skipped.
            let lowest = 0.0_f64.clamp(start, end);
            chain.subdivide(start, lowest, distance.into(), depth, &mut point);
            if start < lowest && lowest < end {
                point(chain.at(lowest).as_vec2());
            }
            chain.subdivide(lowest, end, distance.into(), depth, &mut point);
        }
    }
}

/// The curve `y = a cosh(x / a)`, by the arc length from its lowest point.
struct Catenary {
    a: f64,
    lowest: DVec2,
    /// 1 if the chain runs to the right, else -1.
    heading: f64,
    /// The arc length at the chain's first end.
    start: f64,
    length: f64,
}

impl Catenary {
    /// `None` when the chain is taut.
    fn new(from: DVec2, to: DVec2, slack: f64) -> Option<Self> {
        let length = from.distance(to) * (1.0 + slack);
        if slack < NEGLIGIBLE || length == 0.0 {
            return None;
        }
        // Ends that are one above the other are the limit of ends that are very nearly so.
        let across = (to.x - from.x).abs().max(length * NEGLIGIBLE);
        let rise = from.y - to.y;
        // With z = across / 2a, the chain has the right length where sinh(z) / z has this value.
        let ratio = (length * length - rise * rise).sqrt() / across;
        let mut low = 0.0_f64;
        let mut high = MAX_Z;
        for _ in 0..BISECTIONS {
            let z = low.midpoint(high);
            if z.sinh() < ratio * z { low = z } else { high = z }
        }
        let a = across / (2.0 * high);
        let start = (rise / high.tanh() - length) / 2.0;
        let mut chain = Self { a, lowest: DVec2::ZERO, heading: (to.x - from.x).signum(), start, length };
        chain.lowest = from - chain.at(start);
        Some(chain)
    }

    fn at(&self, arc: f64) -> DVec2 {
        self.lowest + DVec2::new(self.heading * self.a * (arc / self.a).asinh(), self.a - self.a.hypot(arc))
    }

    fn subdivide(&self, start: f64, end: f64, tolerance: f64, depth: u32, point: &mut impl FnMut(Vec2)) {
        // An arc that bends one way strays from its chord by less than a quarter of its length times its turn,
        // and by no more than a taut string of its length could.
        let arc = end - start;
        let chord = self.at(start).distance(self.at(end));
        let turn = (end / self.a).atan() - (start / self.a).atan();
        let stray = (arc * turn / 4.0).min((arc * arc - chord * chord).max(0.0).sqrt() / 2.0);
        if depth > 0 && stray > tolerance {
            let middle = start.midpoint(end);
            self.subdivide(start, middle, tolerance, depth - 1, point);
            point(self.at(middle).as_vec2());
            self.subdivide(middle, end, tolerance, depth - 1, point);
        }
    }
}
