//! The flight to a target.
//!
//! A particle's distance from the target is the one it would have had, times one minus its eased progress. Progress
//! follows from age alone, so it arrives at the same time at any frame rate.

use glam::{Vec2, Vec3A};

use super::{Pose, motion::Moving};
use crate::{
    Attraction, Easing,
    compile::{spaces::Spaces, values::Number},
    lanes::{F, Mask, Simd, V3},
    random::Purpose,
};

/// An [`Attraction`].
#[derive(Clone, Debug)]
pub struct Flight {
    pub delay: Number,
    duration: Number,
    easing: Easing,
    arc: Option<Number>,
    radius: f32,
}

impl Flight {
    pub fn new(attraction: &Attraction) -> Self {
        Self {
            delay: Number::new(&attraction.delay, Purpose::Flight.axis(0)),
            duration: Number::new(&attraction.duration, Purpose::Flight.axis(1)),
            easing: attraction.easing,
            arc: Number::unless_zero(&attraction.arc, Purpose::Flight.axis(2)),
            radius: attraction.radius,
        }
    }

    /// The target, where the particles are drawn.
    pub fn goal(spaces: &Spaces, pose: &Pose, target: Vec2) -> Vec3A {
        (if spaces.is_world() { pose.transform.transform_point2(target) } else { target }).extend(0.0).into()
    }

    /// The share of the way that is left.
    #[inline(always)]
    fn left<S: Simd>(&self, progress: F<S>) -> F<S> {
        let rest = 1.0 - progress;
        match self.easing {
            Easing::In => rest * (1.0 + progress),
            Easing::Linear => rest,
            Easing::Out => rest * rest,
            Easing::InOut => rest * rest * (1.0 + progress + progress),
        }
    }

    /// The particles set off at the age `departure`, and have just gone `way` by themselves.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        moving: &mut Moving<S>,
        spaces: &Spaces,
        goal: Vec3A,
        departure: F<S>,
        way: V3<S>,
        alive: Mask<S>,
    ) {
        let (zero, goal) = (F::splat(departure.simd(), 0.0), V3::splat(departure.simd(), goal));
        let (departure, duration) = (departure.max(0.0), self.duration.at(zero, moving.id).max(1e-6));
        let progress = ((moving.age - departure) / duration).share();
        let left = self.left(progress);
        let left_before = self.left(((moving.age - moving.seconds - departure) / duration).share());

        let start = moving.position - way.times(1.0 - left_before);
        let mut arm = (start.placed(spaces.drawn_from_simulated()) - goal).times(left / left_before.max(1e-12));
        if let Some(arc) = &self.arc {
            let (sin, cos) = (arc.at(zero, moving.id) * (left_before - left) * (1.0 / 360.0)).sin_cos();
            arm = V3::new(arm.x * cos + arm.y * sin, arm.y * cos - arm.x * sin, arm.z);
        }
        let flying = progress.gt(0.0) & moving.seconds.gt(0.0);
        let position = (goal + arm).placed(spaces.simulated_from_drawn()).or(flying, moving.position);
        moving.added =
            moving.added + ((position - moving.position) / moving.scale).times(1.0 / moving.seconds.max(1e-4));
        moving.position = position;
        moving.pace = alive.select(1.0 / (departure + duration), moving.pace);
        let near = arm.flat().length().lt(moving.scale.z * self.radius);
        moving.kill(progress.ge(1.0) | (flying & near));
    }
}
