//! Spin over a particle's life, and by its speed.

use emberlay_base::describe::Describe;
use glam::Vec2;

use super::{
    Purpose,
    interface::{Compiler, Module, MotionModule, MotionStage},
    reach::EmitterReach,
};
use crate::{
    lanes::{Bits, F, Simd},
    numeric::MIN_DIVISOR,
    pool::{BlockMut, row},
    step::{Moving, Needs, StepContext},
    values::{Angles, CompiledAngles, CompiledValue, RandomRange, SpeedRange},
};

/// The compiled form of [`Emitter::reverse_spin`](super::Emitter::reverse_spin).
#[derive(Clone, Copy, Debug)]
pub struct SpinDirection {
    pub reversed_share: f32,
}

impl SpinDirection {
    /// -1 for the particles that turn the other way, and otherwise 1.
    #[inline(always)]
    pub fn sign<S: Simd>(self, id: Bits<S>) -> F<S> {
        match self.reversed_share > 0.0 {
            true => const { Purpose::Reverse.channel() }.lanes(id).lt(self.reversed_share).select(-1.0, 1.0),
            false => F::splat(id.reinterpret().simd(), 1.0),
        }
    }
}

/// The compiled form of [`Emitter::spin`](super::Emitter::spin).
#[derive(Clone, Debug)]
pub struct CompiledSpin {
    rate: CompiledAngles,
    direction: SpinDirection,
}

impl Module for CompiledSpin {
    type Description = Angles;

    fn compile(spin: &Angles, compiler: &mut Compiler) -> Option<Self> {
        let rate = CompiledAngles::new(spin, Purpose::Spin.channel());
        (rate.roll.is_some() || rate.tumble.is_some()).then_some(Self { rate, direction: compiler.spin_direction })
    }

    fn needs(&self, needs: &mut Needs) {
        needs.rolls |= self.rate.roll.is_some();
        needs.tumbles |= self.rate.tumble.is_some();
    }

    fn reach(&self, _: &Angles, _: &mut EmitterReach) {
        // The bound on a drawing holds at any angle.
    }
}

impl MotionModule for CompiledSpin {
    type State = ();
    type Uniforms = ();

    fn uniforms(&self, _: &(), _: &StepContext) {}

    #[inline(always)]
    fn step<S: Simd>(&self, stage: MotionStage, _: &(), moving: &mut Moving<S>, _: &mut BlockMut<S>, _: &StepContext) {
        if stage == MotionStage::Rotation {
            let seconds = moving.elapsed() * self.direction.sign(moving.id);
            moving.rotation = self.rate.add_to(moving.rotation, seconds, moving.life, moving.id);
        }
    }

    fn fits_fast_step(&self) -> bool {
        self.rate.tumble.is_none() && !self.rate.roll.as_ref().is_some_and(CompiledValue::changes_with_time)
    }
}

impl CompiledSpin {
    /// What the fast motion kernel reads.
    #[inline(always)]
    pub fn steady(&self) -> Option<SteadySpin> {
        Some(SteadySpin { rate: self.rate.roll.as_ref()?.range()?, direction: self.direction })
    }
}

/// A spin about z that stays the same through a particle's life.
#[derive(Clone, Copy)]
pub struct SteadySpin {
    rate: RandomRange,
    direction: SpinDirection,
}

impl SteadySpin {
    /// Turns particles for this many seconds.
    #[inline(always)]
    pub fn step<S: Simd>(self, block: &mut BlockMut<S>, id: Bits<S>, seconds: F<S>) {
        block.set(row::ROLL, block.get(row::ROLL) + self.rate.of(id) * (seconds * self.direction.sign(id)));
    }
}

/// A spin that depends on a particle's speed.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct SpinBySpeed {
    /// The speeds at the curve's start and end.
    #[describe(default = Vec2::new(0.0, 100.0), unit = UnitsPerSecond)]
    pub range: Vec2,
    /// Degrees a second.
    #[describe(unit = DegreesPerSecond, even_keys = Numbers)]
    pub spin: Angles,
}

/// The compiled form of [`SpinBySpeed`].
#[derive(Clone, Debug)]
pub struct CompiledSpinBySpeed {
    range: SpeedRange,
    rate: CompiledAngles,
    direction: SpinDirection,
}

impl Module for CompiledSpinBySpeed {
    type Description = SpinBySpeed;

    fn compile(by_speed: &SpinBySpeed, compiler: &mut Compiler) -> Option<Self> {
        let rate = CompiledAngles::new(&by_speed.spin, Purpose::BySpeed.axis(0));
        Some(Self { range: SpeedRange::new(by_speed.range), rate, direction: compiler.spin_direction })
    }

    fn needs(&self, needs: &mut Needs) {
        needs.rolls |= self.rate.roll.is_some();
        needs.tumbles |= self.rate.tumble.is_some();
        needs.reads_distance = true;
    }

    fn reach(&self, _: &SpinBySpeed, _: &mut EmitterReach) {
        // The bound on a drawing holds at any angle.
    }
}

impl MotionModule for CompiledSpinBySpeed {
    type State = ();
    type Uniforms = ();

    fn uniforms(&self, _: &(), _: &StepContext) {}

    #[inline(always)]
    fn step<S: Simd>(&self, stage: MotionStage, _: &(), moving: &mut Moving<S>, _: &mut BlockMut<S>, _: &StepContext) {
        if stage == MotionStage::Rotation {
            let mean_speed = moving.distance / moving.elapsed().max(MIN_DIVISOR);
            let seconds = moving.elapsed() * self.direction.sign(moving.id);
            moving.rotation = self.rate.add_to(moving.rotation, seconds, self.range.time(mean_speed), moving.id);
        }
    }
}
