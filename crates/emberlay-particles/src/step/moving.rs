//! A block of particles while a step moves them.

use super::{context::StepContext, rows::Rows};
use crate::{
    lanes::{Bits, F, Mask, Simd, V3},
    pool::{BlockMut, END, row},
    values::Interval,
};

/// One vector's worth of particles in the middle of a step. Vectors have the axes of a stored velocity.
pub struct Moving<S: Simd> {
    pub id: Bits<S>,
    /// The part of their life that modules are read over.
    pub life: Interval<S>,
    /// How long modules act on them in this step.
    pub seconds: F<S>,
    /// Seconds from the start of the step, or from their birth within it, to its end.
    pub duration: F<S>,
    /// Seconds from the moment that they have reached to the end of the step.
    pub remaining: F<S>,
    /// The part of `remaining` that they live through.
    pub left: F<S>,
    /// After the step.
    pub age: F<S>,
    pub inverse_lifetime: F<S>,
    /// Where they were before the step.
    pub start: V3<S>,
    pub position: V3<S>,
    /// Degrees about each axis.
    pub rotation: V3<S>,
    pub velocity: V3<S>,
    /// Velocity that holds only for this step: its mean over the step.
    pub added: V3<S>,
    /// What `added` is at the end of the step, minus that mean.
    pub added_change: V3<S>,
    pub acceleration: V3<S>,
    /// Multiplies their displacement.
    pub multiplier: F<S>,
    /// The node's scale at their birth, in world space. Otherwise 1.
    pub scale: V3<S>,
    /// How far they have gone in this step, if [`Needs::reads_distance`](super::Needs::reads_distance).
    pub distance: F<S>,
    /// How often they have bounced in this step.
    pub bounces: F<S>,
}

impl<S: Simd> Moving<S> {
    /// The particles of a block at the start of a step, with nothing acting on them yet.
    #[inline(always)]
    pub fn load(block: &BlockMut<S>, was_alive: Mask<S>, context: &StepContext) -> Self {
        let zero = F::splat(block.simd, 0.0);
        let age_before = block.get(row::AGE).max(0.0);
        let age = block.get(row::AGE) + context.seconds;
        let inverse_lifetime = block.get(row::INVERSE_LIFETIME);
        let remaining = age.min(context.seconds);
        let left = was_alive.select(remaining.min(1.0 / inverse_lifetime - age_before).max(0.0), 0.0);
        let (seconds, read_to) = if context.exact { (left, age_before + left) } else { (remaining, age_before) };
        let position = block.vector(row::POSITION);
        Self {
            id: block.bits(row::ID),
            life: Interval {
                from: (age_before * inverse_lifetime).saturate(),
                to: (read_to * inverse_lifetime).saturate(),
            },
            seconds,
            duration: remaining,
            remaining,
            left,
            age,
            inverse_lifetime,
            start: position,
            position,
            rotation: context.rows.rotation_of(block),
            velocity: block.vector(row::VELOCITY),
            added: V3::all(zero),
            added_change: V3::all(zero),
            acceleration: V3::all(zero),
            multiplier: zero + 1.0,
            scale: context.rows.scale_of(block),
            distance: zero,
            bounces: zero,
        }
    }

    #[inline(always)]
    pub fn total_velocity(&self) -> V3<S> {
        self.velocity + self.added
    }

    /// The seconds for which they have moved so far.
    #[inline(always)]
    pub fn elapsed(&self) -> F<S> {
        self.duration - self.remaining
    }

    /// The velocity that modules added in the last step. For newborn particles, what they have added in this one.
    #[inline(always)]
    pub fn added_before(&self, block: &BlockMut<S>, rows: &Rows) -> V3<S> {
        match rows.added {
            Some(row) => block.vector(row).or(block.get(row::AGE).gt(0.0), self.added),
            None => self.added,
        }
    }

    /// About their displacement by the middle of the step. It is zero for Unity, which reads modules at the start.
    #[inline(always)]
    pub fn displacement_by_middle(&self, context: &StepContext) -> V3<S> {
        let seconds = self.seconds * if context.exact { 0.5 } else { 0.0 };
        ((self.total_velocity() + self.acceleration.times(seconds)) * self.scale).times(seconds * self.multiplier)
    }

    /// Moves the particles that are `going` at a steady velocity.
    #[inline(always)]
    pub fn advance(&mut self, velocity: V3<S>, seconds: F<S>, going: Mask<S>) {
        let displacement = (velocity * self.scale).times(seconds * self.multiplier);
        self.position = (self.position + displacement).or(going, self.position);
        self.remaining = self.remaining - seconds;
        self.left = self.left - seconds;
    }

    /// Ends the chosen particles where they are.
    #[inline(always)]
    pub fn kill(&mut self, chosen: Mask<S>) {
        /// Safely beyond `END`, however the division is rounded.
        const DEAD: f32 = END + 1e-5;
        self.age = chosen.select(self.age.max(DEAD / self.inverse_lifetime + self.remaining), self.age);
        self.left = chosen.select(0.0, self.left);
    }
}
