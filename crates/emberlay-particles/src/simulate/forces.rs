//! The modules that change a particle's velocity.

use std::f32::consts::FRAC_PI_4;

use glam::{Affine3A, Mat3A, Vec3};

use super::{Pose, motion::Moving};
use crate::{
    DragLaw, Emitter, Force, Limit, Space, Velocity,
    compile::{
        Plan,
        spaces::{affine, invert},
        values::{Number, Triple},
    },
    lanes::{F, Simd, V3},
    random::{Purpose, hash_lanes},
};

/// The modules' axes in one step, where they differ from those of a stored velocity.
pub struct Turned {
    drift: Option<Mat3A>,
    push: Option<Mat3A>,
    /// There and back.
    limit: Option<[Mat3A; 2]>,
    /// From the world to the emitter, and the way back for a velocity.
    orbit: Option<(Affine3A, Mat3A)>,
}

impl Turned {
    pub const NONE: Self = Self { drift: None, push: None, limit: None, orbit: None };

    pub fn new(
        plan: &Plan,
        drift: &Option<Drift>,
        push: &Option<Push>,
        limit: &Option<SpeedLimit>,
        pose: &Pose,
    ) -> Self {
        let spaces = &plan.spaces;
        let axes = |space| Some(spaces.velocity_from(space, pose)).filter(|axes| *axes != Mat3A::IDENTITY);
        let orbits = spaces.is_world() && drift.as_ref().is_some_and(Drift::has_center);
        let limit = limit.as_ref().filter(|limit| !limit.speed.is_uniform()).and_then(|limit| axes(limit.space));
        Self {
            drift: drift.as_ref().and_then(|drift| axes(drift.space)),
            push: push.as_ref().and_then(|push| axes(push.space)),
            limit: limit.map(|back| [invert(affine(back, Vec3::ZERO)).matrix3, back]),
            orbit: orbits
                .then(|| (invert(spaces.simulated_from_emitter(pose)), spaces.velocity_from(Space::Local, pose))),
        }
    }
}

#[inline(always)]
fn along<S: Simd>(vector: V3<S>, axes: Option<&Mat3A>) -> V3<S> {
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
    random_each_step: bool,
}

impl Push {
    pub fn new(force: &Force) -> Self {
        let Force { space, random_each_step, .. } = *force;
        Self { linear: Triple::vector(&force.linear, Purpose::Force), space, random_each_step }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, moving: &mut Moving<S>, turned: &Turned, salt: u32) {
        let id = if self.random_each_step { hash_lanes(moving.id + salt) } else { moving.id };
        let force = along(self.linear.at(moving.life, id), turned.push.as_ref());
        moving.velocity = moving.velocity + force.times(moving.seconds);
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

    fn has_center(&self) -> bool {
        self.orbit.is_some() || self.radial.is_some()
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, moving: &mut Moving<S>, turned: &Turned) {
        let Moving { life, id, .. } = *moving;
        moving.multiplier = self.multiplier.at(life, id);
        if let Some(linear) = &self.linear {
            moving.added = moving.added + along(linear.at(life, id), turned.drift.as_ref());
        }
        if !self.has_center() {
            return;
        }
        let mut arm = moving.position;
        if let Some((emitter_from_world, _)) = &turned.orbit {
            arm = arm.placed(emitter_from_world);
        }
        arm = arm - self.center.at(life, id);
        let mut velocity = V3::all(F::splat(life.simd(), 0.0));
        if let Some(orbit) = &self.orbit {
            // The velocity is the chord of this step's turn, so an orbit does not drift outward.
            let seconds = moving.seconds * moving.multiplier;
            let seconds = seconds.abs().max(1e-6).with_sign_of(seconds);
            let spin = orbit.at(life, id);
            let (axis, (sin, versine)) = (spin.normalized(), (spin.length() * seconds * (1.0 / 360.0)).sin_versine());
            let tangent = axis.cross(arm);
            let chord = tangent.times(sin) + axis.cross(tangent).times(versine);
            (arm, velocity) = (arm + chord, chord.times(1.0 / seconds));
        }
        if let Some(radial) = &self.radial {
            velocity = velocity + arm.normalized().times(radial.at(life, id));
        }
        moving.added = moving.added + along(velocity, turned.orbit.as_ref().map(|orbit| &orbit.1));
    }
}

/// A [`Limit`].
#[derive(Clone, Debug)]
pub struct SpeedLimit {
    speed: Triple,
    space: Space,
    /// The excess is doubled this often in a second. It is never above 0.
    doublings: f32,
}

impl SpeedLimit {
    pub fn new(limit: &Limit) -> Self {
        let speed = match &limit.axes {
            Some(axes) => Triple::vector(axes, Purpose::Limit),
            None => Triple::size(&limit.speed.clone().into(), Purpose::Limit.channel()),
        };
        Self { speed, space: limit.space, doublings: (30.0 * (1.0 - limit.dampen).log2()).max(-1e9) }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, moving: &mut Moving<S>, turned: &Turned) {
        let (total, limit) = (moving.total(), self.speed.at(moving.life, moving.id));
        let excess = if self.speed.is_uniform() {
            total.times((1.0 - limit.x.max(0.0) / total.length().max(1e-9)).max(0.0))
        } else {
            let total = along(total, turned.limit.as_ref().map(|axes| &axes[0]));
            let excess = V3::new(beyond(total.x, limit.x), beyond(total.y, limit.y), beyond(total.z, limit.z));
            along(excess, turned.limit.as_ref().map(|axes| &axes[1]))
        };
        moving.velocity = moving.velocity - excess.times(1.0 - (moving.seconds * self.doublings).exp2());
    }
}

#[inline(always)]
fn beyond<S: Simd>(speed: F<S>, limit: F<S>) -> F<S> {
    (speed.abs() - limit.max(0.0)).max(0.0).with_sign_of(speed)
}

#[derive(Clone, Debug)]
pub struct Drag {
    pub amount: Number,
    law: DragLaw,
    by_size: bool,
}

impl Drag {
    pub fn new(emitter: &Emitter) -> Option<Self> {
        let amount = Number::unless_zero(&emitter.drag, Purpose::Drag.channel())?;
        Some(Self { amount, law: emitter.drag_law, by_size: emitter.drag_by_size })
    }

    #[inline(always)]
    pub fn apply<S: Simd, const FULL: bool>(&self, moving: &mut Moving<S>, size: F<S>) {
        let total = if FULL { moving.total() } else { moving.velocity };
        let amount = if FULL { self.amount.at(moving.life, moving.id) } else { self.amount.fixed(moving.id) };
        let mut lost = amount * moving.seconds;
        if self.by_size {
            lost = lost * (size * size * FRAC_PI_4);
        }
        lost = match self.law {
            DragLaw::Linear => lost,
            DragLaw::Constant => lost / total.length().max(1e-9),
            DragLaw::Quadratic => lost * total.length(),
        };
        moving.velocity = moving.velocity - total.times(lost.share());
    }
}
