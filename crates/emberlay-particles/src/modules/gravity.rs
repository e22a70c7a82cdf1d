//! Acceleration down the world.

use glam::{Vec2, Vec3A};

use super::{
    Purpose,
    interface::{Compiler, Module},
    reach::EmitterReach,
};
use crate::{
    lanes::{Bits, F, Simd, V3},
    space::{Pose, Spaces},
    step::{Needs, StepContext},
    values::Value,
};

/// The compiled form of [`Emitter::gravity`](super::Emitter::gravity).
#[derive(Clone, Debug)]
pub struct CompiledGravity {
    strength: Value,
    /// The uniforms of every step in which the node is upright, unless the strength is a curve.
    upright: Option<GravityUniforms>,
}

impl Module for CompiledGravity {
    type Description = Value;

    fn compile(gravity: &Value, compiler: &mut Compiler) -> Option<Self> {
        Self::new(gravity, compiler.spaces)
    }

    fn needs(&self, needs: &mut Needs) {
        needs.short_steps |= self.strength.is_curve();
    }

    fn reach(&self, gravity: &Value, reach: &mut EmitterReach) {
        let (min, max) = gravity.limits();
        reach.gravity = Vec2::new(-min, max);
    }
}

/// Gravity in one step. The default is none.
#[derive(Clone, Copy, Debug, Default)]
pub struct GravityUniforms {
    /// What a gravity of 1 adds to a stored velocity in a second.
    down: Vec3A,
    /// The two strengths that a particle's lies between.
    strengths: [f32; 2],
}

impl CompiledGravity {
    /// `None` for no gravity.
    pub fn new(gravity: &Value, spaces: &Spaces) -> Option<Self> {
        let strengths = [gravity.at(0.0, 0.0), gravity.at(0.0, 1.0)];
        let upright = GravityUniforms { down: spaces.down(&Pose::IDENTITY), strengths };
        (!gravity.is_zero())
            .then(|| Self { strength: gravity.clone(), upright: (!gravity.is_curve()).then_some(upright) })
    }

    #[inline(always)]
    pub fn uniforms(&self, context: &StepContext) -> GravityUniforms {
        if let Some(uniforms) = self.upright.filter(|_| context.pose().is_upright) {
            return uniforms;
        }
        let strengths = [context.over_loop(&self.strength, 0.0), context.over_loop(&self.strength, 1.0)];
        GravityUniforms { down: context.spaces.down(context.pose()), strengths }
    }
}

impl GravityUniforms {
    #[inline(always)]
    pub fn acceleration<S: Simd>(&self, simd: S, id: Bits<S>) -> V3<S> {
        let [first, second] = self.strengths;
        let strength = match first == second {
            true => F::splat(simd, first),
            false => const { Purpose::Gravity.channel() }.lanes(id) * (second - first) + first,
        };
        V3::splat(simd, self.down).times(strength)
    }
}
