//! Drag, which the integrator solves together with the acceleration.

use std::f32::consts::FRAC_PI_4;

use emberlay_base::describe::Describe;
use serde::{Deserialize, Serialize};

use super::{
    Purpose,
    interface::{Compiler, Module},
    reach::EmitterReach,
};
use crate::{
    lanes::{Bits, F, Simd, V3},
    numeric::MIN_DIVISOR,
    step::{Moving, Needs, Substep},
    values::{CompiledValue, Value},
};

/// How much speed a drag of 1 takes away in a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum DragLaw {
    /// As much as the speed, so that particles coast to a halt after `speed / drag` units.
    #[default]
    Linear,
    /// 1, like friction.
    Constant,
    /// The square of the speed, like air.
    Quadratic,
}

/// An emitter's fields that describe drag.
pub struct Drag {
    pub amount: Value,
    pub law: DragLaw,
    pub by_size: bool,
}

/// The compiled form of [`Drag`].
#[derive(Clone, Debug)]
pub struct CompiledDrag {
    amount: CompiledValue,
    law: DragLaw,
    by_size: bool,
    /// Whether the stepping is exact, and not Unity's.
    exact: bool,
}

impl Module for CompiledDrag {
    type Description = Drag;

    fn compile(drag: &Drag, compiler: &mut Compiler) -> Option<Self> {
        let amount = CompiledValue::unless_zero(&drag.amount, Purpose::Drag.channel())?;
        Some(Self { amount, law: drag.law, by_size: drag.by_size, exact: compiler.exact })
    }

    fn needs(&self, needs: &mut Needs) {
        let needs_substeps = self.exact && self.law != DragLaw::Linear;
        needs.substeps |= needs_substeps;
        needs.full_step |= needs_substeps || self.amount.changes_with_time();
        needs.reads_size |= self.by_size;
    }

    fn reach(&self, drag: &Drag, reach: &mut EmitterReach) {
        reach.slows = true;
        if drag.law == DragLaw::Linear && !drag.by_size {
            reach.min_drag = Some(drag.amount.limits().0);
        }
    }
}

impl CompiledDrag {
    /// The drag on particles of this size, in this step.
    #[inline(always)]
    pub fn coefficient<S: Simd>(&self, moving: &Moving<S>, size: F<S>) -> F<S> {
        self.for_size(self.amount.at(moving.life, moving.id), size)
    }

    /// The same for a drag with no curve, as the fast kernel has.
    #[inline(always)]
    pub fn fixed_coefficient<S: Simd>(&self, id: Bits<S>, size: F<S>) -> F<S> {
        self.for_size(self.amount.fixed(id), size)
    }

    #[inline(always)]
    fn for_size<S: Simd>(&self, amount: F<S>, size: F<S>) -> F<S> {
        if self.by_size { amount * (size * size * FRAC_PI_4) } else { amount }
    }

    /// Takes a whole step's drag off at once, as Unity does. `loss` is the coefficient times the time.
    #[inline(always)]
    pub fn at_once<S: Simd>(&self, velocity: V3<S>, loss: F<S>) -> V3<S> {
        let lost = match self.law {
            DragLaw::Linear => loss,
            DragLaw::Constant => loss / velocity.length().max(MIN_DIVISOR),
            DragLaw::Quadratic => loss * velocity.length(),
        };
        velocity - velocity.times(lost.saturate())
    }

    /// Follows a velocity through a substep in which the acceleration adds `gain`. Only linear drag allows a long one.
    #[inline(always)]
    pub fn follow<S: Simd>(&self, start: V3<S>, gain: V3<S>, loss: F<S>) -> Substep<S> {
        let loss = match self.law {
            DragLaw::Linear => loss,
            DragLaw::Constant => {
                let end = self.at_once(start + gain, loss);
                return Substep { end, mean: (start + end).times(0.5) };
            }
            DragLaw::Quadratic => {
                // Drag goes by the speed halfway, which is solved for so that no drag is too strong to settle.
                let undragged = loss.max(0.0) * (start + gain.times(0.5)).length() * 2.0;
                undragged / (1.0 + (1.0 + undragged).sqrt())
            }
        };
        Substep::decaying(start, gain, loss)
    }
}
