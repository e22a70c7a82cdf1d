//! Curves as cubic polynomials, read at one time or averaged over an interval.

use emberlay_base::{Curve, CurveSegment};

use super::piecewise::Piecewise;
use crate::lanes::{F, Mask, Simd};

/// The compiled form of [`Curve`]. Each piece is the time that it counts from, and a cubic's coefficients from the constant one up.
pub type CompiledCurve = Piecewise<5>;

impl CompiledCurve {
    pub(super) fn of_curve(curve: &Curve) -> Self {
        /// A weighted segment is no polynomial in time, so it becomes this many straight lines.
        const CHORDS: usize = 48;
        /// In a shorter segment the coefficients could overflow, and no step would land.
        const SHORTEST: f32 = 1e-6;
        let level = |start, value| (start, [0.0, value, 0.0, 0.0, 0.0]);
        let mut pieces = vec![level(f32::NEG_INFINITY, curve.at(f32::NEG_INFINITY))];
        let mut reached = pieces[0].1[1];
        for [from, to] in curve.keys.array_windows().filter(|[from, to]| to.time - from.time > SHORTEST) {
            let segment = CurveSegment::between(from, to);
            let span = to.time - from.time;
            let [a, b, c, d] = segment.values;
            if segment.handle_times.is_none() {
                let [first, second, third] = [3.0 * (b - a), 3.0 * ((c - b) - (b - a)), (d - a) - 3.0 * (c - b)];
                pieces.push((from.time, [from.time, a, first / span, second / span.powi(2), third / span.powi(3)]));
            } else {
                let shares = (0..CHORDS).map(|chord| [chord, chord + 1].map(|end| end as f32 / CHORDS as f32));
                pieces.extend(shares.map(|[begin, end]| {
                    let start = from.time + span * begin;
                    let slope = (segment.at(end) - segment.at(begin)) / span;
                    (start, [start, segment.at(begin), slope * CHORDS as f32, 0.0, 0.0])
                }));
            }
            reached = d;
        }
        let last = curve.keys.last().filter(|last| last.time < 1.0 || last.value != reached);
        pieces.extend(last.map(|last| level(last.time, last.value)));
        Self::new(pieces)
    }

    #[inline(always)]
    pub fn value<S: Simd, const SEARCH: bool>(&self, time: F<S>) -> F<S> {
        let [origin, a, b, c, d] = self.at::<S, SEARCH>(time);
        let since = time - origin;
        (a + since * b) + since * since * (c + since * d)
    }

    #[inline(always)]
    fn mean_of_piece<S: Simd>([origin, a, b, c, d]: [F<S>; 5], interval: Interval<S>) -> F<S> {
        let since = interval.middle() - origin;
        let width = interval.to - interval.from;
        (a + since * b) + since * since * (c + since * d) + (c + since * d * 3.0) * (width * width * (1.0 / 12.0))
    }

    /// A key within the interval counts from its own moment, so a jump or a kink does not wait for a step's edge.
    #[inline(always)]
    fn mean<S: Simd>(&self, interval: Interval<S>) -> F<S> {
        let Interval { from, to } = interval;
        let simd = interval.from.simd();
        let mean = Self::mean_of_piece(self.at::<S, true>(interval.middle()), interval);
        let mut crosses = Mask::none(simd);
        if self.is_short() {
            for &(start, _) in &self.later {
                crosses = crosses | (from.lt(start) & to.gt(start));
            }
        }
        if !crosses.any() {
            return mean;
        }
        let mut sum = F::splat(simd, 0.0);
        let mut reached = from;
        for index in 0..=self.later.len() {
            let piece = index.checked_sub(1).map_or(&self.first, |before| &self.later[before].1);
            let end = F::splat(simd, self.later.get(index).map_or(1.0, |next| next.0)).clamp(from, to);
            let mut lanes = [from; 5];
            for (lanes, &coefficient) in lanes.iter_mut().zip(piece) {
                *lanes = F::splat(simd, coefficient);
            }
            sum = sum + Self::mean_of_piece(lanes, Interval { from: reached, to: end }) * (end - reached);
            reached = end;
        }
        crosses.select(sum / (to - from), mean)
    }
}

/// An interval of time within 0..1. A curve gives its mean over the interval.
#[derive(Clone, Copy)]
pub struct Interval<S: Simd> {
    pub from: F<S>,
    pub to: F<S>,
}

impl<S: Simd> Interval<S> {
    #[inline(always)]
    pub fn middle(self) -> F<S> {
        (self.from + self.to) * 0.5
    }
}

/// When a curve is read: at one time, or over an [`Interval`].
pub trait When<S: Simd>: Copy {
    fn read(self, curve: &CompiledCurve) -> F<S>;
}

impl<S: Simd> When<S> for F<S> {
    #[inline(always)]
    fn read(self, curve: &CompiledCurve) -> Self {
        curve.value::<S, true>(self)
    }
}

impl<S: Simd> When<S> for Interval<S> {
    #[inline(always)]
    fn read(self, curve: &CompiledCurve) -> F<S> {
        curve.mean(self)
    }
}
