//! Turns velocity and acceleration into motion, under the modules that must be solved with them: drag, the speed limit
//! and collision.

use crate::{
    compile::CompiledEmitter,
    lanes::{F, Simd, V3},
    modules::{Collider, CompiledCollision, CompiledDrag, CompiledLimit, CompiledPlane, LimitAxes, Sample},
    pool::{BlockMut, row},
    step::{Moving, StepContext, Substep},
};

/// Motion with no closed form takes at least this many substeps a second, whatever the step.
const SUBSTEPS_PER_SECOND: f32 = 120.0;
/// The same near a plane, where errors grow with each bounce.
const SUBSTEPS_NEAR_PLANES: f32 = 240.0;
/// As many as the longest step of a frame has.
const MAX_SUBSTEPS: u32 = 8;
/// Each bounce ends a substep. A particle that has more in one step waits for the next.
const MAX_BOUNCES: u32 = 8;
/// Rounds a count of substeps up, unless only rounding has taken it beyond a whole number.
const ROUND_UP: f32 = 0.99;
/// A substep may be this much too long, so that rounding leaves no sliver for another.
const SUBSTEP_SLACK: f32 = 1.01;

/// Moves one emitter's particles through one step.
pub struct Integrator<'a> {
    emitter: &'a CompiledEmitter,
    context: &'a StepContext<'a>,
    planes: &'a [CompiledPlane],
    limit_axes: Option<LimitAxes>,
    /// Not counting those that bounces add.
    substeps: u32,
}

impl<'a> Integrator<'a> {
    #[inline(always)]
    pub fn new(emitter: &'a CompiledEmitter, planes: &'a [CompiledPlane], context: &'a StepContext) -> Self {
        let collides = emitter.modules.collision.is_some();
        let mut substeps = 1;
        if context.exact && (collides || emitter.needs.substeps) {
            let per_second = if collides { SUBSTEPS_NEAR_PLANES } else { SUBSTEPS_PER_SECOND };
            substeps = ((context.seconds * per_second + ROUND_UP) as u32).clamp(1, MAX_SUBSTEPS);
        }
        let mut integrator = Self { emitter, context, planes, limit_axes: None, substeps };
        if let Some(limit) = &emitter.modules.limit {
            integrator.limit_axes = limit.axes(context);
        }
        integrator
    }

    /// Takes particles to the end of the step, or of their lives.
    #[inline(always)]
    pub fn advance<S: Simd>(&self, moving: &mut Moving<S>, block: &mut BlockMut<S>) {
        let emitter = self.emitter;
        let mut size = block.get(row::SIZE);
        if emitter.motion_needs_size {
            let sample = Sample { id: moving.id, life: moving.life.middle(), speed: moving.total_velocity().length() };
            size = emitter.size(block, sample).x.abs();
        }
        let damping = self.damping(moving, size);
        if !self.context.exact && self.planes.is_empty() {
            return self.advance_at_once(moving, &damping);
        }
        let even_length = moving.left * (1.0 / self.substeps as f32);
        // Each branch gets a loop of its own, for the reason given at `Damping`.
        match emitter.modules.collision.as_ref().filter(|_| !self.planes.is_empty()) {
            Some(collision) => {
                let collider = self.collider(collision, moving, block, size);
                let longest = match emitter.needs.substeps {
                    true => even_length,
                    false => collider.is_near(moving).select(even_length, moving.left),
                };
                self.run_substeps(moving, block, &damping, Some(&collider), longest);
            }
            None => self.run_substeps(moving, block, &damping, None, even_length),
        }
    }

    /// Unity's step, where there is nothing to bounce off.
    #[inline(always)]
    fn advance_at_once<S: Simd>(&self, moving: &mut Moving<S>, damping: &Damping<S>) {
        let velocity = damping.at_once(moving);
        let going = moving.left.gt(0.0);
        moving.advance(velocity, moving.left, going);
        if self.emitter.needs.reads_distance {
            moving.distance = going.select(velocity.length() * moving.elapsed(), 0.0);
        }
        moving.velocity = velocity - moving.added;
    }

    /// `longest` is the most seconds in one substep.
    #[inline(always)]
    fn run_substeps<S: Simd>(
        &self,
        moving: &mut Moving<S>,
        block: &mut BlockMut<S>,
        damping: &Damping<S>,
        collider: Option<&Collider<S>>,
        longest: F<S>,
    ) {
        let Self { emitter, context, .. } = *self;
        let mut velocity = if context.exact { moving.total_velocity() } else { damping.at_once(moving) };
        for _ in 0..self.substeps + if collider.is_some() { MAX_BOUNCES } else { 0 } {
            let going = moving.left.gt(0.0);
            let remaining_before = moving.remaining;
            if !going.any() {
                break;
            }
            let seconds = moving.left.lt(longest * SUBSTEP_SLACK).select(moving.left, longest).max(0.0);
            let mut substep = match context.exact {
                true => damping.follow(velocity, moving.acceleration, seconds),
                false => Substep::steady(velocity),
            };
            match collider {
                Some(collider) => collider.advance(moving, &mut substep, seconds, going, block, &emitter.rows),
                None => moving.advance(substep.mean, seconds, going),
            }
            if emitter.needs.reads_distance {
                let distance = substep.mean.length() * (remaining_before - moving.remaining);
                moving.distance = moving.distance + going.select(distance, 0.0);
            }
            velocity = substep.end.or(going, velocity);
        }
        moving.velocity = velocity - moving.added;
    }

    #[inline(always)]
    fn damping<S: Simd>(&self, moving: &Moving<S>, size: F<S>) -> Damping<'_, S> {
        let modules = &self.emitter.modules;
        let mut damping = Damping {
            drag: None,
            coefficient: size,
            limit: None,
            limit_axes: self.limit_axes.as_ref(),
            max_speed: V3::all(size),
        };
        if let Some(drag) = &modules.drag {
            damping.drag = Some(drag);
            damping.coefficient = drag.coefficient(moving, size);
        }
        if let Some(limit) = &modules.limit {
            damping.limit = Some(limit);
            damping.max_speed = limit.max_speed(moving);
        }
        damping
    }

    #[inline(always)]
    fn collider<S: Simd>(
        &self,
        collision: &'a CompiledCollision,
        moving: &Moving<S>,
        block: &BlockMut<S>,
        size: F<S>,
    ) -> Collider<'a, S> {
        let Self { emitter, context, planes, .. } = *self;
        let attraction = emitter.modules.attraction.as_ref().filter(|_| context.step.target.is_some());
        let mut added_before = moving.added_before(block, &emitter.rows);
        if let Some(attraction) = attraction {
            // The last step's includes the pull of the target, which does not press particles against a plane.
            added_before = moving.added.or(attraction.has_departed(block), added_before);
        }
        // A particle that is attracted has to arrive.
        Collider::new(collision, planes, context, moving, size, added_before, attraction.is_none())
    }
}

/// What takes speed from one block of particles in one step.
///
/// The lanes are outside the `Option`s, and always hold real numbers. The compiler moves arithmetic out of the substep
/// loop even for a `None`, whose leftover bytes often read as subnormal floats, which are slow.
struct Damping<'a, S: Simd> {
    drag: Option<&'a CompiledDrag>,
    coefficient: F<S>,
    limit: Option<&'a CompiledLimit>,
    limit_axes: Option<&'a LimitAxes>,
    max_speed: V3<S>,
}

impl<S: Simd> Damping<'_, S> {
    /// The velocity after a whole step's acceleration and damping, which Unity applies at once.
    #[inline(always)]
    fn at_once(&self, moving: &Moving<S>) -> V3<S> {
        let seconds = moving.seconds;
        let mut velocity = moving.total_velocity() + moving.acceleration.times(seconds);
        if let Some(limit) = self.limit {
            velocity = limit.limiter(self.limit_axes, self.max_speed).at_once(velocity, seconds);
        }
        match self.drag {
            Some(drag) => drag.at_once(velocity, self.coefficient * seconds),
            None => velocity,
        }
    }

    /// Follows a velocity through one substep.
    #[inline(always)]
    fn follow(&self, start: V3<S>, acceleration: V3<S>, seconds: F<S>) -> Substep<S> {
        let gain = acceleration.times(seconds);
        let substep = match self.drag {
            Some(drag) => drag.follow(start, gain, self.coefficient * seconds),
            None => Substep::free(start, gain),
        };
        match self.limit {
            Some(limit) => limit.limiter(self.limit_axes, self.max_speed).follow(start, substep, seconds),
            None => substep,
        }
    }
}
