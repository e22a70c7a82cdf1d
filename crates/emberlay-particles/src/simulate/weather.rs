//! What is the same for all of an emitter's particles in one step, and what carries over to the next.

use glam::DVec2;

use super::{Pose, Step, collision::Wall};
use crate::{
    compile::Plan,
    lanes::{Bits, F, Simd},
    random::Purpose,
};

/// What is the same for all of an emitter's particles in one step.
pub struct Weather<'a> {
    pub seconds: f32,
    /// The emitter's, before and after.
    pub clock: [f64; 2],
    /// Whether the stepping is exact, and not Unity's.
    pub exact: bool,
    /// The two values that a particle's gravity lies between.
    gravity: [f32; 2],
    /// Changes from step to step.
    pub salt: u32,
    pub key: u32,
    /// How far the noise has scrolled, before and after.
    pub scroll: [f64; 2],
    /// Where the origin lies in the noise.
    pub noise_origin: DVec2,
    pub walls: &'a [Wall],
    pub step: &'a Step<'a>,
}

impl Weather<'_> {
    /// Where the node counts as being during the step.
    pub fn pose(&self) -> &Pose {
        if self.exact { self.step.middle } else { self.step.after }
    }

    /// The acceleration of gravity, along `down`.
    #[inline(always)]
    pub fn pull<S: Simd>(&self, id: Bits<S>) -> F<S> {
        let ([first, second], simd) = (self.gravity, id.reinterpret().simd());
        match first == second {
            true => F::splat(simd, first),
            false => const { Purpose::Gravity.channel() }.lanes(id) * (second - first) + first,
        }
    }
}

/// What an emitter's [`Weather`] follows from.
#[derive(Clone, Debug, Default)]
pub struct Climate {
    pub steps: u32,
    /// How far the noise has scrolled.
    pub scroll: f64,
    /// Where the world's origin lies in the noise, which stays with the particles when the origin moves.
    pub noise_origin: DVec2,
    /// Working memory.
    walls: Vec<Wall>,
}

impl Climate {
    /// Makes it as at the start.
    pub fn forget(&mut self) {
        *self = Self { walls: std::mem::take(&mut self.walls), ..Self::default() };
    }

    /// That of the coming step, which runs between these times on the emitter's clock.
    #[inline]
    pub fn weather<'a>(&'a mut self, plan: &Plan, step: &'a Step, key: u32, [from, to]: [f64; 2]) -> Weather<'a> {
        let (schedule, seconds) = (&plan.schedule, step.seconds * plan.speed);
        if let Some(bounce) = &plan.motion.bounce {
            self.walls.clear();
            self.walls.extend(bounce.walls(plan, step));
        }
        let scrolling = plan.noise_scroll.as_ref().map_or(0.0, |scroll| schedule.during(scroll, 0.5, from, to));
        let gravity = |gravity| [schedule.during(gravity, 0.0, from, to), schedule.during(gravity, 1.0, from, to)];
        Weather {
            seconds,
            clock: [from, to],
            exact: plan.is_exact(),
            gravity: plan.motion.gravity.as_ref().map_or([0.0; 2], gravity),
            salt: self.steps.wrapping_add(1),
            key,
            scroll: [self.scroll, self.scroll + f64::from(scrolling * seconds)],
            noise_origin: self.noise_origin,
            walls: &self.walls,
            step,
        }
    }
}
