//! Velocity that is passed on from the emitter, or from a parent particle.

use emberlay_base::describe::Describe;
use glam::Vec3A;
use serde::{Deserialize, Serialize};

use super::{
    Purpose,
    interface::{Compiler, Module, MotionModule, MotionStage, Newborn},
    reach::EmitterReach,
};
use crate::{
    lanes::{Simd, V3},
    pool::BlockMut,
    step::{AttributeKind, Moving, Needs, StepContext},
    values::{CompiledValue, Value},
};

/// Passes on the velocity of the emitter (in world space only), or of a sub-emitter's parent particle.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct InheritVelocity {
    /// The share of that velocity.
    #[describe(default = Value::ONE)]
    pub factor: Value,
    /// From which moment.
    pub mode: InheritMode,
}

/// Which velocity is inherited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum InheritMode {
    /// The one at the particle's birth.
    #[default]
    Initial,
    /// The emitter's present one. A sub-emitter's particles keep the one at their birth.
    Current,
}

/// The compiled form of [`InheritVelocity`].
#[derive(Clone, Debug)]
pub struct CompiledInheritVelocity {
    factor: CompiledValue,
    source: VelocitySource,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum VelocitySource {
    /// The velocity at birth, with a factor that never changes: it becomes part of the particle's own.
    Once,
    /// The velocity at birth, which is kept in these rows and added in each step.
    Stored(usize),
    /// The emitter's present velocity, added in each step.
    Current,
}

impl Module for CompiledInheritVelocity {
    type Description = InheritVelocity;

    fn compile(inherit: &InheritVelocity, compiler: &mut Compiler) -> Option<Self> {
        let factor = CompiledValue::new(&inherit.factor, Purpose::Inherit.channel());
        let source = if inherit.mode == InheritMode::Current && !compiler.is_sub {
            VelocitySource::Current
        } else if factor.changes_with_time() {
            VelocitySource::Stored(compiler.rows.add("inherited velocity", 3, AttributeKind::Velocity))
        } else {
            VelocitySource::Once
        };
        Some(Self { factor, source })
    }

    fn needs(&self, needs: &mut Needs) {
        let acts_in_each_step = self.source != VelocitySource::Once;
        needs.adds_velocity |= acts_in_each_step;
        needs.varies_within_step |= acts_in_each_step;
    }

    fn reach(&self, inherit: &InheritVelocity, reach: &mut EmitterReach) {
        reach.inherited_share += inherit.factor.max_abs();
    }
}

impl MotionModule for CompiledInheritVelocity {
    type State = ();
    /// The emitter's velocity.
    type Uniforms = Vec3A;

    fn uniforms(&self, _: &(), context: &StepContext) -> Vec3A {
        context.emitter_velocity()
    }

    #[inline(always)]
    fn step<S: Simd>(
        &self,
        stage: MotionStage,
        emitter_velocity: &Vec3A,
        moving: &mut Moving<S>,
        block: &mut BlockMut<S>,
        _: &StepContext,
    ) {
        if stage != MotionStage::Forces {
            return;
        }
        let inherited = match self.source {
            VelocitySource::Once => return,
            VelocitySource::Stored(row) => block.vector(row),
            VelocitySource::Current => V3::splat(block.simd, *emitter_velocity),
        };
        moving.added = moving.added + inherited.times(self.factor.at(moving.life, moving.id));
    }

    fn fits_fast_step(&self) -> bool {
        self.source == VelocitySource::Once
    }

    #[inline(always)]
    fn birth<S: Simd>(&self, newborn: &mut Newborn<S>, block: &mut BlockMut<S>) {
        match self.source {
            VelocitySource::Once => {
                newborn.velocity = newborn.velocity + newborn.source_velocity.times(self.factor.fixed(newborn.id));
            }
            VelocitySource::Stored(row) => block.merge_vector(newborn.lanes, row, newborn.source_velocity),
            VelocitySource::Current => {}
        }
    }
}
