//! Acceleration over a particle's life.

use emberlay_base::describe::Describe;
use glam::{Mat3A, Vec3A};

use super::{
    Purpose,
    interface::{Compiler, Module, MotionModule, MotionStage},
    reach::EmitterReach,
};
use crate::{
    lanes::{F, Simd, V3},
    pool::BlockMut,
    random::hash_lanes,
    space::Space,
    step::{Moving, Needs, StepContext},
    values::{CompiledVector, Vector},
};

/// How often a random force is picked in each second of a particle's age.
const PICKS_PER_SECOND: f32 = 60.0;
/// Keeps a step that takes no time from dividing by zero.
const MIN_PICKS: f32 = 1e-6;

/// An acceleration.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Force {
    /// Units a second squared.
    #[describe(unit = UnitsPerSecondSquared)]
    pub linear: Vector,
    /// The axes of `linear`.
    pub space: Space,
    /// Whether a random force is picked again 60 times a second, instead of once for each particle.
    pub random_each_step: bool,
}

/// The compiled form of [`Force`].
#[derive(Clone, Debug)]
pub struct CompiledForce {
    linear: CompiledVector,
    space: Space,
    random_each_step: bool,
}

impl Module for CompiledForce {
    type Description = Force;

    fn compile(force: &Force, _: &mut Compiler) -> Option<Self> {
        let linear = CompiledVector::vector(&force.linear, |axis| Purpose::Force.axis(axis));
        Some(Self { linear, space: force.space, random_each_step: force.random_each_step })
    }

    fn needs(&self, needs: &mut Needs) {
        needs.varies_within_step |= self.random_each_step;
    }

    fn reach(&self, force: &Force, reach: &mut EmitterReach) {
        reach.acceleration += force.linear.max_length();
    }
}

impl MotionModule for CompiledForce {
    type State = ();
    /// The force's axes, if they are not those of a stored velocity.
    type Uniforms = Option<Mat3A>;

    fn uniforms(&self, _: &(), context: &StepContext) -> Option<Mat3A> {
        context.velocity_from(self.space)
    }

    #[inline(always)]
    fn step<S: Simd>(
        &self,
        stage: MotionStage,
        axes: &Option<Mat3A>,
        moving: &mut Moving<S>,
        _: &mut BlockMut<S>,
        context: &StepContext,
    ) {
        if stage == MotionStage::Forces {
            moving.acceleration = moving.acceleration + self.mean(moving, context).transform_if(axes.as_ref());
        }
    }
}

impl CompiledForce {
    /// The mean acceleration in this step, along the force's own axes.
    #[inline(always)]
    fn mean<S: Simd>(&self, moving: &Moving<S>, context: &StepContext) -> V3<S> {
        let Moving { life, id, seconds, .. } = *moving;
        if !(self.random_each_step && context.exact) {
            let id = if self.random_each_step { hash_lanes(id + context.number) } else { id };
            return self.linear.at(life, id);
        }
        let from = (moving.age - moving.remaining) * PICKS_PER_SECOND;
        let mut pick = from.floor();
        let picks = (seconds * PICKS_PER_SECOND).max(MIN_PICKS);
        let mut force = V3::splat(from.simd(), Vec3A::ZERO);
        let mut covered = F::splat(from.simd(), 0.0);
        // No step of a frame reaches into more than three picks.
        for last in [false, false, true] {
            let share = if last { 1.0 - covered } else { ((pick + 1.0 - from) / picks).min(1.0) - covered };
            if share.gt(0.0).any() {
                force = force + self.linear.at(life, hash_lanes(id ^ pick.low_bits())).times(share);
            }
            pick = pick + 1.0;
            covered = covered + share;
        }
        force
    }
}
