//! The modules that push and carry particles.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use super::{
    Pose,
    motion::{Moving, Weather},
};
use crate::{
    Force, Space, Velocity,
    compile::{
        Plan,
        spaces::{affine, invert},
        values::{Number, Triple},
    },
    lanes::{F, Mask, Simd, V3},
    random::{Purpose, hash_lanes},
};

/// The modules' axes in one step, where they differ from those of a stored velocity.
pub struct Turned {
    drift: Option<Mat3A>,
    push: Option<Mat3A>,
    /// There and back.
    pub limit: Option<[Mat3A; 2]>,
    orbit: Option<Hub>,
}

/// An emitter that particles in the world go round.
struct Hub {
    /// From the world to the emitter, while the step is taken and after it.
    during: Affine3A,
    after: Affine3A,
    /// The way back, for a velocity.
    back: Mat3A,
}

impl Turned {
    pub fn new(plan: &Plan, during: &Pose, after: &Pose) -> Self {
        let (spaces, motion) = (&plan.spaces, &plan.motion);
        let axes = |space| Some(spaces.velocity_from(space, during)).filter(|axes| *axes != Mat3A::IDENTITY);
        let orbits = spaces.is_world() && motion.drift.as_ref().is_some_and(Drift::has_center);
        let limit = motion.limit.as_ref().and_then(|limit| axes(limit.axes()?));
        Self {
            drift: motion.drift.as_ref().and_then(|drift| axes(drift.space)),
            push: motion.push.as_ref().and_then(|push| axes(push.space)),
            limit: limit.map(|back| [invert(affine(back, Vec3::ZERO)).matrix3, back]),
            orbit: orbits.then(|| Hub {
                during: invert(spaces.simulated_from_emitter(during)),
                after: invert(spaces.simulated_from_emitter(after)),
                back: spaces.velocity_from(Space::Local, during),
            }),
        }
    }
}

#[inline(always)]
pub fn along<S: Simd>(vector: V3<S>, axes: Option<&Mat3A>) -> V3<S> {
    match axes {
        Some(axes) => vector.turned(axes),
        None => vector,
    }
}

/// A [`Force`].
#[derive(Clone, Debug)]
pub struct Push {
    linear: Triple,
    space: Space,
    pub random_each_step: bool,
}

impl Push {
    /// How often a random force is picked in each second of a particle's age.
    const PICKS: f32 = 60.0;

    pub fn new(force: &Force) -> Self {
        let Force { space, random_each_step, .. } = *force;
        Self { linear: Triple::vector(&force.linear, Purpose::Force), space, random_each_step }
    }

    /// The mean acceleration in this step.
    #[inline(always)]
    pub fn acceleration<S: Simd>(&self, moving: &Moving<S>, turned: &Turned, weather: &Weather) -> V3<S> {
        let Moving { life, id, seconds, .. } = *moving;
        if !(self.random_each_step && weather.exact) {
            let id = if self.random_each_step { hash_lanes(id + weather.salt) } else { id };
            return along(self.linear.at(life, id), turned.push.as_ref());
        }
        let from = (moving.age - moving.remaining) * Self::PICKS;
        let (mut pick, picks) = (from.floor(), (seconds * Self::PICKS).max(1e-6));
        let (mut force, mut covered) = (V3::splat(from.simd(), Vec3A::ZERO), F::splat(from.simd(), 0.0));
        // No step of a frame reaches into more than three picks.
        for last in [false, false, true] {
            let share = if last { 1.0 - covered } else { ((pick + 1.0 - from) / picks).min(1.0) - covered };
            if share.gt(0.0).any() {
                force = force + self.linear.at(life, hash_lanes(id ^ pick.low_bits())).times(share);
            }
            (pick, covered) = (pick + 1.0, covered + share);
        }
        along(force, turned.push.as_ref())
    }
}

/// A [`Velocity`].
#[derive(Clone, Debug)]
pub struct Drift {
    linear: Option<Triple>,
    space: Space,
    orbit: Option<Triple>,
    center: Triple,
    radial: Option<Number>,
    multiplier: Number,
}

impl Drift {
    pub fn new(velocity: &Velocity) -> Self {
        Self {
            linear: (!velocity.linear.is_zero()).then(|| Triple::vector(&velocity.linear, Purpose::Linear)),
            space: velocity.space,
            orbit: (!velocity.orbit.is_zero()).then(|| Triple::vector(&velocity.orbit, Purpose::Orbit)),
            center: Triple::vector(&velocity.center, Purpose::Center),
            radial: Number::unless_zero(&velocity.radial, Purpose::Radial.channel()),
            multiplier: Number::new(&velocity.multiplier, Purpose::Multiplier.channel()),
        }
    }

    pub fn has_center(&self) -> bool {
        self.orbit.is_some() || self.radial.is_some()
    }

    /// Sets the multiplier, and adds the linear velocity.
    #[inline(always)]
    pub fn carry<S: Simd>(&self, moving: &mut Moving<S>, turned: &Turned) {
        moving.multiplier = self.multiplier.at(moving.life, moving.id);
        if let Some(linear) = &self.linear {
            moving.added = moving.added + along(linear.at(moving.life, moving.id), turned.drift.as_ref());
        }
    }

    /// Adds the mean velocity around the centre and away from it. Gives how the one at the step's end differs.
    #[inline(always)]
    pub fn swirl<S: Simd>(&self, moving: &mut Moving<S>, turned: &Turned, weather: &Weather) -> V3<S> {
        let Moving { life, id, .. } = *moving;
        let (zero, center) = (V3::splat(moving.age.simd(), Vec3A::ZERO), self.center.at(life, id));
        // Where the rest of their motion takes them by the middle of the step, and by its end.
        let half = moving.lead(moving.added, weather);
        let (mut arm, mut last_arm) = (moving.position + half, moving.position + half + half);
        if let Some(hub) = &turned.orbit {
            (arm, last_arm) = (arm.placed(&hub.during), last_arm.placed(&hub.after));
        }
        (arm, last_arm) = (arm - center, last_arm - center);
        let seconds = moving.seconds * moving.multiplier;
        let seconds = seconds.abs().max(1e-6).with_sign_of(seconds);

        let (mut chord, mut spin) = (zero, zero);
        if let Some(orbit) = &self.orbit {
            // They go along the chord of this step's turn, so an orbit does not drift outward.
            spin = orbit.at(life, id);
            let (axis, (sin, versine)) = (spin.normalized(), (spin.length() * seconds * (1.0 / 360.0)).sin_versine());
            let tangent = axis.cross(arm);
            chord = tangent.times(sin) + axis.cross(tangent).times(versine);
            (arm, last_arm) = (arm + chord, last_arm + chord);
        }
        let (mut outward, mut caught) = (zero, Mask::none(seconds.simd()));
        if let Some(radial) = &self.radial {
            let way = radial.at(life, id) * seconds;
            // In Unity they overshoot the centre, and go to and fro through it.
            if weather.exact {
                caught = last_arm.length().le(-way);
            }
            outward = (zero - last_arm).or(caught, arm.normalized().times(way));
        }
        let (back, per_second) = (turned.orbit.as_ref().map(|hub| &hub.back), 1.0 / seconds);
        moving.added = moving.added + along((chord + outward).times(per_second), back);
        if !weather.exact {
            return zero;
        }
        let circling = spin.cross(last_arm + outward).times(1.0_f32.to_radians());
        zero.or(caught, along(circling - chord.times(per_second), back))
    }
}
