//! The flight to a target.
//!
//! A particle's distance from the target is the one it would have had, times one minus its eased progress. Progress
//! follows from age alone, so it arrives at the same time at any frame rate.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3A};

use super::{Pose, Step, motion::Moving};
use crate::{
    Attraction,
    compile::{Plan, spaces::Spaces, values::Number},
    lanes::{Bits, F, Simd, V3},
    random::Purpose,
};

/// In this last share of their way, particles are carried along by a target that moves. Chasing it to the very end
/// would take a speed that grows without limit as steps get shorter.
const CARRIED: f32 = 0.1;

/// The target, where the particles are drawn.
#[derive(Clone, Copy)]
pub struct Goal {
    /// At the end of the step.
    position: Vec3A,
    velocity: Vec3A,
}

impl Goal {
    pub fn new(plan: &Plan, step: &Step) -> Option<Self> {
        let drawn = |pose: &Pose, target: Vec2| {
            let point = if plan.spaces.is_world() { pose.transform.transform_point2(target) } else { target };
            Vec3A::from(point.extend(0.0))
        };
        let [before, after] = step.target?;
        let (position, seconds) = (drawn(step.after, after), (step.seconds * plan.speed).max(1e-9));
        Some(Self { position, velocity: (position - drawn(step.before, before)) / seconds })
    }

    /// This many seconds before the end of the step.
    #[inline(always)]
    fn at<S: Simd>(&self, since: F<S>) -> V3<S> {
        V3::splat(since.simd(), self.position) - V3::splat(since.simd(), self.velocity).times(since)
    }
}

/// An [`Attraction`].
#[derive(Clone, Debug)]
pub struct Flight {
    pub delay: Number,
    duration: Number,
    /// The ease, as [`Ease::way_left`](crate::Ease::way_left) gives it.
    way_left: [f32; 3],
    arc: Option<Number>,
    radius: f32,
}

impl Flight {
    pub fn new(attraction: &Attraction) -> Self {
        Self {
            delay: Number::new(&attraction.delay, Purpose::Flight.axis(0)),
            duration: Number::new(&attraction.duration, Purpose::Flight.axis(1)),
            way_left: attraction.easing.way_left().expect("a valid flight has a cubic ease").map(|term| term as f32),
            arc: Number::unless_zero(&attraction.arc, Purpose::Flight.axis(2)),
            radius: attraction.radius,
        }
    }

    pub fn starts_with_a_jerk(&self) -> bool {
        let [a, b, c] = self.way_left;
        a + 2.0 * b + 3.0 * c > 0.0
    }

    /// The share of the way that is left.
    #[inline(always)]
    fn left<S: Simd>(&self, progress: F<S>) -> F<S> {
        let rest = 1.0 - progress;
        let [a, b, c] = self.way_left;
        rest * (rest * (rest * c + b) + a)
    }

    /// How fast that share falls with progress.
    #[inline(always)]
    fn haste<S: Simd>(&self, progress: F<S>) -> F<S> {
        let rest = 1.0 - progress;
        let [a, b, c] = self.way_left;
        rest * (rest * (3.0 * c) + 2.0 * b) + a
    }

    /// The age at which particles arrive that set off at the age `departure`.
    #[inline(always)]
    pub fn arrival<S: Simd>(&self, departure: F<S>, id: Bits<S>) -> F<S> {
        departure.max(0.0) + self.duration.at(F::splat(departure.simd(), 0.0), id).max(1e-6)
    }

    /// The particles have just come from `start` by themselves, where they were `since` before the end of the step.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        moving: &mut Moving<S>,
        spaces: &Spaces,
        goal: &Goal,
        departure: F<S>,
        start: V3<S>,
        since: F<S>,
    ) {
        let zero = F::splat(departure.simd(), 0.0);
        let (departure, arrival) = (departure.max(0.0), self.arrival(departure, moving.id));
        let (duration, arrived) = ((arrival - departure).max(1e-6), moving.age.ge(arrival));
        let (flown, seconds) = (moving.age - moving.remaining - departure, since - moving.remaining);
        let progress = arrived.select(1.0, (flown / duration).share());
        let (left, left_before) = (self.left(progress), self.left(((flown - seconds) / duration).share()));
        let left_halfway = self.left(((flown - seconds * 0.5) / duration).share());

        let (drawn, goal_before, goal) = (spaces.drawn_from_simulated(), goal.at(since), goal.at(moving.remaining));
        let arm_before = start.placed(drawn) - goal_before;
        // As it would be with no flight, from where the flight has brought them.
        let mut whole = arm_before.times(1.0 / left_before.max(1e-12));
        let way = (moving.position - start).turned(&drawn.matrix3)
            - (goal - goal_before).times(1.0 / left_halfway.max(CARRIED));
        let mut swing = zero;
        if let Some(arc) = &self.arc {
            // The way is spread over the step, so it takes half of the step's swing.
            swing = arc.at(zero, moving.id) * (1.0 / 360.0);
            let half = (swing * (left_before - left) * 0.5).sin_cos();
            whole = swung(swung(whole, half) + way, half);
        } else {
            whole = whole + way;
        }
        let (arm, flying) = (whole.times(left), (flown.gt(0.0) | arrived) & since.gt(0.0));
        let position = (goal + arm).placed(spaces.simulated_from_drawn()).or(flying, moving.position);
        let pull = (V3::new(arm.y, -arm.x, zero).times(swing * TAU) - whole).times(self.haste(progress) / duration);
        let added =
            pull.turned(&spaces.simulated_from_drawn().matrix3) / moving.scale - moving.total().times(1.0 - left);
        (moving.position, moving.added) = (position, (moving.added + added).or(flying, moving.added));

        let (radius, distance) = (moving.scale.z * self.radius, arm.flat().length());
        let near = flying & distance.lt(radius);
        if near.any() {
            // They end where they crossed the radius, or where they set off within it.
            let beyond = ((radius - distance) / (arm_before.flat().length() - distance).max(1e-9)).share();
            let beyond = beyond.min(flown / seconds.max(1e-9));
            moving.position = position.lerp(start, beyond).or(near, position);
            moving.remaining = near.select(moving.remaining + seconds * beyond, moving.remaining);
        }
        moving.kill(arrived | near);
    }
}

#[inline(always)]
fn swung<S: Simd>(arm: V3<S>, (sin, cos): (F<S>, F<S>)) -> V3<S> {
    V3::new(arm.x * cos + arm.y * sin, arm.y * cos - arm.x * sin, arm.z)
}
