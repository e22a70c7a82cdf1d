//! Drag and speed limits, and what they and an acceleration make of a velocity over some time.

use std::f32::consts::{FRAC_PI_4, LOG2_E};

use glam::Mat3A;

use super::{forces::along, motion::Moving};
use crate::{
    DragLaw, Emitter, Limit, Space,
    compile::values::{Number, Triple},
    lanes::{F, Simd, V3},
    random::Purpose,
};

/// A velocity over some time.
#[derive(Clone, Copy)]
pub struct Leg<S: Simd> {
    pub end: V3<S>,
    pub mean: V3<S>,
}

impl<S: Simd> Leg<S> {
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
        /// Below this the closed form loses its digits, and its series has enough.
        const GENTLE: f32 = 0.25;
        let mut loss = loss.max(0.0);
        let mut mean = (0.5 - loss * (1.0 / 6.0)) + loss * loss * (1.0 / 24.0 - loss * (1.0 / 120.0));
        let (mut end, steep) = (1.0 - loss * mean, loss.gt(GENTLE));
        if steep.any() {
            loss = loss.min(1e6);
            end = steep.select((1.0 - (loss * -LOG2_E).exp2()) / loss, end);
            mean = steep.select((1.0 - end) / loss, mean);
        }
        let change = gain - start.times(loss);
        Self { end: start + change.times(end), mean: start + change.times(mean) }
    }

    /// Where it starts, if it changes evenly.
    #[inline(always)]
    pub fn start(&self) -> V3<S> {
        self.mean + (self.mean - self.end)
    }
}

#[derive(Clone, Debug)]
pub struct Drag {
    pub amount: Number,
    pub law: DragLaw,
    by_size: bool,
}

impl Drag {
    pub fn new(emitter: &Emitter) -> Option<Self> {
        let amount = Number::unless_zero(&emitter.drag, Purpose::Drag.channel())?;
        Some(Self { amount, law: emitter.drag_law, by_size: emitter.drag_by_size })
    }

    /// What its `amount` comes to on particles of this size.
    #[inline(always)]
    pub fn sized<S: Simd>(&self, amount: F<S>, size: F<S>) -> F<S> {
        if self.by_size { amount * (size * size * FRAC_PI_4) } else { amount }
    }

    /// Takes a whole step's drag off at once, as Unity does. `loss` is the amount times the time.
    #[inline(always)]
    pub fn at_once<S: Simd>(&self, velocity: V3<S>, loss: F<S>) -> V3<S> {
        let lost = match self.law {
            DragLaw::Linear => loss,
            DragLaw::Constant => loss / velocity.length().max(1e-9),
            DragLaw::Quadratic => loss * velocity.length(),
        };
        velocity - velocity.times(lost.share())
    }

    #[inline(always)]
    fn follow<S: Simd>(&self, start: V3<S>, gain: V3<S>, loss: F<S>) -> Leg<S> {
        let loss = match self.law {
            DragLaw::Linear => loss,
            DragLaw::Constant => {
                let end = self.at_once(start + gain, loss);
                return Leg { end, mean: (start + end).times(0.5) };
            }
            DragLaw::Quadratic => {
                // It goes by the speed halfway, which is solved for so that no drag is too strong to settle.
                let undragged = loss.max(0.0) * (start + gain.times(0.5)).length() * 2.0;
                undragged / (1.0 + (1.0 + undragged).sqrt())
            }
        };
        Leg::decaying(start, gain, loss)
    }
}

/// A [`Limit`].
#[derive(Clone, Debug)]
pub struct SpeedLimit {
    speed: Triple,
    space: Space,
    /// How fast the excess decays, in a second.
    rate: f32,
}

impl SpeedLimit {
    pub fn new(limit: &Limit) -> Self {
        let speed = match &limit.axes {
            Some(axes) => Triple::vector(axes, Purpose::Limit),
            None => Triple::size(&limit.speed.clone().into(), Purpose::Limit.channel()),
        };
        Self { speed, space: limit.space, rate: (-30.0 * (1.0 - limit.dampen).ln()).min(1e9) }
    }

    /// Whose axes it has, if it has any.
    pub fn axes(&self) -> Option<Space> {
        (!self.speed.is_uniform()).then_some(self.space)
    }
}

/// The drag and the limit that some particles have in one step.
pub struct Slowing<'a, S: Simd> {
    drag: Option<&'a Drag>,
    amount: F<S>,
    limit: Option<&'a SpeedLimit>,
    most: V3<S>,
    /// To the limit's axes, and back.
    axes: [Option<&'a Mat3A>; 2],
}

impl<'a, S: Simd> Slowing<'a, S> {
    #[inline(always)]
    pub fn new(
        drag: Option<&'a Drag>,
        limit: Option<&'a SpeedLimit>,
        axes: Option<&'a [Mat3A; 2]>,
        moving: &Moving<S>,
        size: F<S>,
    ) -> Self {
        let (mut amount, mut most) = (size, V3::all(size));
        if let Some(drag) = drag {
            amount = drag.sized(drag.amount.at(moving.life, moving.id), size);
        }
        if let Some(limit) = limit {
            most = limit.speed.at(moving.life, moving.id);
        }
        Self { drag, amount, limit, most, axes: axes.map_or([None; 2], |axes| axes.each_ref().map(Some)) }
    }

    #[inline(always)]
    fn excess(&self, limit: &SpeedLimit, velocity: V3<S>) -> V3<S> {
        if limit.speed.is_uniform() {
            return velocity.times((1.0 - self.most.x.max(0.0) / velocity.length().max(1e-9)).max(0.0));
        }
        let (own, most) = (along(velocity, self.axes[0]), self.most);
        along(V3::new(beyond(own.x, most.x), beyond(own.y, most.y), beyond(own.z, most.z)), self.axes[1])
    }

    /// Slows a velocity for a whole step at once, as Unity does.
    #[inline(always)]
    pub fn at_once(&self, mut velocity: V3<S>, seconds: F<S>) -> V3<S> {
        if let Some(limit) = self.limit {
            let kept = (seconds * (limit.rate * -LOG2_E)).exp2();
            velocity = velocity - self.excess(limit, velocity).times(1.0 - kept);
        }
        match self.drag {
            Some(drag) => drag.at_once(velocity, self.amount * seconds),
            None => velocity,
        }
    }

    /// Follows a velocity through some seconds. They must be few, unless there is only linear drag.
    #[inline(always)]
    pub fn follow(&self, start: V3<S>, acceleration: V3<S>, seconds: F<S>) -> Leg<S> {
        let gain = acceleration.times(seconds);
        let leg = match self.drag {
            Some(drag) => drag.follow(start, gain, self.amount * seconds),
            None => Leg::free(start, gain),
        };
        let Some(limit) = self.limit else { return leg };
        let (before, after) = (self.excess(limit, start), self.excess(limit, leg.end));
        let excess = Leg::decaying(before, after - before, seconds * limit.rate);
        Leg { end: leg.end - after + excess.end, mean: leg.mean - (before + after).times(0.5) + excess.mean }
    }
}

#[inline(always)]
fn beyond<S: Simd>(speed: F<S>, limit: F<S>) -> F<S> {
    (speed.abs() - limit.max(0.0)).max(0.0).with_sign_of(speed)
}
