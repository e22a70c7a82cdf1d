//! The modules that push and carry particles.

use glam::{Mat3A, Vec3, Vec3A};

use super::{motion::Moving, weather::Weather};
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
    /// Its place in the world, before the step and after it.
    origins: [Vec3A; 2],
    /// From a stored velocity's axes to its own, at those moments.
    forth: [Mat3A; 2],
    /// The way back, during the step.
    back: Mat3A,
}

impl Hub {
    /// A place as the emitter has it, this share of the way back through the step, at the scale of a particle's birth.
    #[inline(always)]
    fn local<S: Simd>(&self, place: V3<S>, scale: V3<S>, back: F<S>) -> V3<S> {
        let before = ((place - V3::splat(back.simd(), self.origins[0])) / scale).turned(&self.forth[0]);
        let after = ((place - V3::splat(back.simd(), self.origins[1])) / scale).turned(&self.forth[1]);
        after.lerp(before, back)
    }
}

impl Turned {
    pub fn new(plan: &Plan, weather: &Weather) -> Self {
        let (spaces, motion, during) = (&plan.spaces, &plan.motion, weather.pose());
        let axes = |space| Some(spaces.velocity_from(space, during)).filter(|axes| *axes != Mat3A::IDENTITY);
        let inverse = |axes| invert(affine(axes, Vec3::ZERO)).matrix3;
        let orbits = spaces.is_world() && motion.drift.as_ref().is_some_and(Drift::has_center);
        let limit = motion.limit.as_ref().and_then(|limit| axes(limit.axes()?));
        let poses = [if weather.exact { weather.step.before } else { during }, weather.step.after];
        Self {
            drift: motion.drift.as_ref().and_then(|drift| axes(drift.space)),
            push: motion.push.as_ref().and_then(|push| axes(push.space)),
            limit: limit.map(|back| [inverse(back), back]),
            orbit: orbits.then(|| Hub {
                origins: poses.map(|pose| spaces.simulated_from_emitter(pose).translation),
                forth: poses.map(|pose| inverse(spaces.velocity_from(Space::Local, pose))),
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
        let half = moving.lead(weather);
        let (mut arm, mut last_arm) = (moving.position + half, moving.position + half + half);
        if let Some(hub) = &turned.orbit {
            let (overtime, steps) = (moving.remaining - moving.seconds, 1.0 / weather.seconds.max(1e-9));
            arm = hub.local(arm, moving.scale, (overtime + moving.seconds * 0.5) * steps);
            last_arm = hub.local(last_arm, moving.scale, overtime * steps);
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
