//! Speed limits, which the integrator solves together with the acceleration and drag.

use std::f32::consts::LOG2_E;

use emberlay_base::describe::Describe;
use glam::Mat3A;

use super::{
    Purpose,
    interface::{Compiler, Module},
    reach::EmitterReach,
};
use crate::{
    lanes::{F, Simd, V3},
    numeric::MIN_DIVISOR,
    space::{Space, invert_linear},
    step::{Moving, Needs, StepContext, Substep},
    values::{CompiledVector, Value, Vector},
};

/// A limit on a particle's total velocity.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Limit {
    /// Units a second.
    #[describe(default = Value::Constant(100.0), range = 0.., unit = UnitsPerSecond)]
    pub speed: Value,
    /// A limit along each axis, instead of `speed`.
    #[describe(range = 0.., unit = UnitsPerSecond)]
    pub axes: Option<Vector>,
    /// The axes of `axes`.
    pub space: Space,
    /// The share of the excess that is lost in each thirtieth of a second.
    #[describe(default = 1.0, range = 0..=1)]
    pub dampen: f32,
}

/// The compiled form of [`Limit`].
#[derive(Clone, Debug)]
pub struct CompiledLimit {
    speed: CompiledVector,
    space: Space,
    /// How fast the excess decays, in a second.
    rate: f32,
}

impl Module for CompiledLimit {
    type Description = Limit;

    fn compile(limit: &Limit, _: &mut Compiler) -> Option<Self> {
        /// `dampen` is the loss in one frame at this rate, as in Unity.
        const FRAMES_PER_SECOND: f32 = 30.0;
        /// Stands for the infinite rate of a `dampen` of 1.
        const MAX_RATE: f32 = 1e9;
        let speed = match &limit.axes {
            Some(axes) => CompiledVector::vector(axes, |axis| Purpose::Limit.axis(axis)),
            None => CompiledVector::size(&limit.speed.clone().into(), Purpose::Limit.channel()),
        };
        Some(Self { speed, space: limit.space, rate: (-FRAMES_PER_SECOND * (1.0 - limit.dampen).ln()).min(MAX_RATE) })
    }

    fn needs(&self, needs: &mut Needs) {
        needs.full_step = true;
        needs.substeps = true;
        needs.reacts_to_velocity = true;
    }

    fn reach(&self, limit: &Limit, reach: &mut EmitterReach) {
        reach.slows = true;
        reach.deflects_gravity |= limit.axes.is_some();
    }
}

/// The axes of a limit in one step.
pub struct LimitAxes {
    limit_from_velocity: Mat3A,
    velocity_from_limit: Mat3A,
}

impl CompiledLimit {
    /// `None` if they are those of a stored velocity, or do not matter.
    #[inline(always)]
    pub fn axes(&self, context: &StepContext) -> Option<LimitAxes> {
        let velocity_from_limit = if self.speed.is_uniform() { None } else { context.velocity_from(self.space) }?;
        Some(LimitAxes { limit_from_velocity: invert_linear(velocity_from_limit), velocity_from_limit })
    }

    /// The limit of each particle in this step, along each axis.
    #[inline(always)]
    pub fn max_speed<S: Simd>(&self, moving: &Moving<S>) -> V3<S> {
        self.speed.at(moving.life, moving.id)
    }

    #[inline(always)]
    pub fn limiter<'a, S: Simd>(&'a self, axes: Option<&'a LimitAxes>, max: V3<S>) -> Limiter<'a, S> {
        Limiter { limit: self, axes, max }
    }
}

/// The limit on one block of particles in one step.
pub struct Limiter<'a, S: Simd> {
    limit: &'a CompiledLimit,
    axes: Option<&'a LimitAxes>,
    max: V3<S>,
}

impl<S: Simd> Limiter<'_, S> {
    /// The part of a velocity that is over the limit.
    #[inline(always)]
    fn excess(&self, velocity: V3<S>) -> V3<S> {
        let max = self.max;
        if self.limit.speed.is_uniform() {
            return velocity.times((1.0 - max.x.max(0.0) / velocity.length().max(MIN_DIVISOR)).max(0.0));
        }
        let (to_limit, back) = self.axes.map(|axes| (&axes.limit_from_velocity, &axes.velocity_from_limit)).unzip();
        let own = velocity.transform_if(to_limit);
        V3::new(beyond(own.x, max.x), beyond(own.y, max.y), beyond(own.z, max.z)).transform_if(back)
    }

    /// Slows a velocity for a whole step at once, as Unity does.
    #[inline(always)]
    pub fn at_once(&self, velocity: V3<S>, seconds: F<S>) -> V3<S> {
        let kept = (seconds * (self.limit.rate * -LOG2_E)).exp2();
        velocity - self.excess(velocity).times(1.0 - kept)
    }

    /// Limits a short substep that begins with the velocity `start`.
    #[inline(always)]
    pub fn follow(&self, start: V3<S>, unlimited: Substep<S>, seconds: F<S>) -> Substep<S> {
        let before = self.excess(start);
        let after = self.excess(unlimited.end);
        let excess = Substep::decaying(before, after - before, seconds * self.limit.rate);
        Substep {
            end: unlimited.end - after + excess.end,
            mean: unlimited.mean - (before + after).times(0.5) + excess.mean,
        }
    }
}

#[inline(always)]
fn beyond<S: Simd>(speed: F<S>, limit: F<S>) -> F<S> {
    (speed.abs() - limit.max(0.0)).max(0.0).with_sign_of(speed)
}
