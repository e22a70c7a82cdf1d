//! A velocity over a part of a step.

use std::f32::consts::LOG2_E;

use crate::lanes::{F, Simd, V3};

/// A velocity over some time: the last, and the mean that gives the displacement.
#[derive(Clone, Copy)]
pub struct Substep<S: Simd> {
    pub end: V3<S>,
    pub mean: V3<S>,
}

impl<S: Simd> Substep<S> {
    #[inline(always)]
    pub fn steady(velocity: V3<S>) -> Self {
        Self { end: velocity, mean: velocity }
    }

    /// From `start`, under an acceleration that adds `gain` in that time.
    #[inline(always)]
    pub fn free(start: V3<S>, gain: V3<S>) -> Self {
        Self { end: start + gain, mean: start + gain.times(0.5) }
    }

    /// The same with a loss in proportion to the velocity, solved exactly. `loss` is its rate times the time.
    #[inline(always)]
    pub fn decaying(start: V3<S>, gain: V3<S>, loss: F<S>) -> Self {
        Decay::new(loss).follow(start, gain)
    }

    /// The first velocity, if the change is even.
    #[inline(always)]
    pub fn start(&self) -> V3<S> {
        self.mean + (self.mean - self.end)
    }
}

/// What a loss in proportion to the velocity leaves of a change in that velocity.
#[derive(Clone, Copy)]
pub struct Decay<S: Simd> {
    /// The rate of the loss times the time.
    pub loss: F<S>,
    /// The share that is left at the end.
    end: F<S>,
    /// The share that is left on average.
    mean: F<S>,
}

impl<S: Simd> Decay<S> {
    #[inline(always)]
    pub fn new(loss: F<S>) -> Self {
        /// Below this the closed form loses its digits, and its series has enough.
        const MAX_SERIES_LOSS: f32 = 0.25;
        /// More stops a particle just as dead, and could overflow.
        const MAX_LOSS: f32 = 1e6;
        let mut loss = loss.max(0.0);
        let mut mean = (0.5 - loss * (1.0 / 6.0)) + loss * loss * (1.0 / 24.0 - loss * (1.0 / 120.0));
        let mut end = 1.0 - loss * mean;
        let steep = loss.gt(MAX_SERIES_LOSS);
        if steep.any() {
            loss = loss.min(MAX_LOSS);
            end = steep.select((1.0 - (loss * -LOG2_E).exp2()) / loss, end);
            mean = steep.select((1.0 - end) / loss, mean);
        }
        Self { loss, end, mean }
    }

    /// From `start`, under an acceleration that adds `gain` in that time.
    #[inline(always)]
    pub fn follow(&self, start: V3<S>, gain: V3<S>) -> Substep<S> {
        let change = gain - start.times(self.loss);
        Substep { end: start + change.times(self.end), mean: start + change.times(self.mean) }
    }
}
