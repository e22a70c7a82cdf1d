//! One step for every particle of an emitter.
//!
//! With [`Stepping::Exact`](crate::Stepping), modules give their mean over the step, and the velocity is followed
//! through it. With Unity's, they are read at its start, the velocity changes at once, and the position uses the new one.

use fearless_simd::Level;
use glam::Vec3A;

use super::{
    collision::{Bounce, Collider},
    flight::{Flight, Goal},
    forces::{Drift, Push, Turned},
    noise::{Readings, Turbulence},
    path::Stride,
    slowing::{Drag, Leg, Slowing, SpeedLimit},
    weather::Weather,
};
use crate::{
    DragLaw, Effect, Emitter, InheritMode, Value,
    compile::{
        Plan,
        values::{Number, SpeedRange, Stretch, Turns},
    },
    lanes::{Bits, F, Mask, Simd, V3, dispatch},
    lookahead::Stream,
    parallel::{self, RUN},
    pool::{AHEAD, Block, END, Pool, blocks, row},
    random::Purpose,
};

/// The `happened` row holds the first for a death, and the second for each bounce.
pub const DIED: u32 = 1;
pub const BOUNCED: u32 = 2;

/// Motion with no closed form is followed in at least this many legs a second, whatever the step.
const LEGS_A_SECOND: f32 = 120.0;
/// The same near a wall, where errors grow with each bounce.
const LEGS_NEAR_WALLS: f32 = 240.0;
/// As many as the longest step of a frame has.
const MOST_LEGS: u32 = 8;
/// Each bounce ends a leg. A particle that has more in one step waits for the next.
const MOST_BOUNCES: u32 = 8;

/// An emitter's modules that move and turn particles.
#[derive(Clone, Debug)]
pub struct Motion {
    pub gravity: Option<Value>,
    drag: Option<Drag>,
    spin: Turns,
    reverse_spin: f32,
    pub drift: Option<Drift>,
    pub push: Option<Push>,
    pub limit: Option<SpeedLimit>,
    /// The share of the carried velocity that is added in each step.
    inherit: Option<Number>,
    pub noise: Option<Turbulence>,
    pub bounce: Option<Bounce>,
    pub flight: Option<Flight>,
    spin_by_speed: Option<(SpeedRange, Turns)>,
}

impl Motion {
    pub fn new(effect: &Effect, emitter: &Emitter, is_sub: bool) -> Self {
        let inherit = emitter.inherit_velocity.as_ref().and_then(|inherit| {
            let factor = Number::new(&inherit.factor, Purpose::Inherit.channel());
            (factor.changes_with_time() || (inherit.mode == InheritMode::Current && !is_sub)).then_some(factor)
        });
        Self {
            gravity: Some(emitter.gravity.clone()).filter(|gravity| !gravity.is_zero()),
            drag: Drag::new(emitter),
            spin: Turns::new(&emitter.spin, Purpose::Spin.channel()),
            reverse_spin: emitter.reverse_spin,
            drift: emitter.velocity.as_ref().map(Drift::new),
            push: emitter.force.as_ref().map(Push::new),
            limit: emitter.limit.as_ref().map(SpeedLimit::new),
            inherit,
            noise: emitter.noise.as_ref().map(Turbulence::new),
            bounce: emitter.collision.as_ref().map(|collision| Bounce::new(effect, collision)),
            flight: emitter.attraction.as_ref().map(Flight::new),
            spin_by_speed: (emitter.spin_by_speed.as_ref())
                .map(|by| (SpeedRange::new(by.range), Turns::new(&by.spin, Purpose::BySpeed.axis(0)))),
        }
    }

    /// Whether some module adds to the velocity without storing it.
    pub fn adds_velocity(&self) -> bool {
        self.drift.is_some() || self.inherit.is_some() || self.noise.is_some() || self.flight.is_some()
    }

    pub fn inherits_each_step(&self) -> bool {
        self.inherit.is_some()
    }

    /// Whether gravity, and a drag and spin with no curves, are all that it has, beside modules that need rows of their own.
    pub fn is_plain(&self, exact: bool) -> bool {
        let numbers = self.drag.iter().map(|drag| &drag.amount).chain(&self.spin.roll);
        !numbers.into_iter().any(Number::changes_with_time)
            && (self.has_closed_form() || !exact)
            && self.push.is_none()
            && self.limit.is_none()
            && self.bounce.is_none()
            && self.spin_by_speed.is_none()
    }

    /// Whether a particle can end at another moment than that of its lifetime.
    pub fn has_sudden_deaths(&self) -> bool {
        self.flight.is_some() || self.bounce.as_ref().is_some_and(Bounce::kills)
    }

    /// Whether a module answers to the moment, while a step knows only the mean of what that module reads.
    ///
    /// `has_path` says whether trails or sub-emitters follow the particles through the step.
    pub fn needs_short_steps(&self, has_path: bool) -> bool {
        let varies = self.drift.is_some()
            || self.inherit.is_some()
            || self.noise.is_some()
            || self.push.as_ref().is_some_and(|push| push.random_each_step);
        let swirls = self.drift.as_ref().is_some_and(Drift::has_center);
        (varies && (self.bounce.is_some() || self.limit.is_some()))
            || (self.flight.is_some() && (self.bounce.is_some() || swirls))
            || (has_path && self.flight.as_ref().is_some_and(Flight::starts_with_a_jerk))
            || matches!(self.gravity, Some(Value::Curve(_) | Value::Curves(..)))
    }

    fn has_closed_form(&self) -> bool {
        self.limit.is_none() && self.drag.as_ref().is_none_or(|drag| drag.law == DragLaw::Linear)
    }

    #[inline(always)]
    pub fn spin_sign<S: Simd>(&self, id: Bits<S>) -> F<S> {
        match self.reverse_spin > 0.0 {
            true => const { Purpose::Reverse.channel() }.lanes(id).lt(self.reverse_spin).select(-1.0, 1.0),
            false => F::splat(id.reinterpret().simd(), 1.0),
        }
    }
}

/// Particles in the middle of a step.
pub struct Moving<S: Simd> {
    pub id: Bits<S>,
    /// The part of their life that modules are read over.
    pub life: Stretch<S>,
    /// How long modules act on them in this step.
    pub seconds: F<S>,
    /// From the moment that they have reached to the end of the step.
    pub remaining: F<S>,
    /// The part of that which they live through.
    pub left: F<S>,
    /// After the step.
    pub age: F<S>,
    pub pace: F<S>,
    pub position: V3<S>,
    pub velocity: V3<S>,
    /// Velocity that holds only for this step.
    pub added: V3<S>,
    pub acceleration: V3<S>,
    /// Multiplies the way that they go.
    pub multiplier: F<S>,
    /// The node's scale at their birth, in world space. Otherwise 1.
    pub scale: V3<S>,
}

impl<S: Simd> Moving<S> {
    #[inline(always)]
    pub fn total(&self) -> V3<S> {
        self.velocity + self.added
    }

    /// About the way that they go by the middle of the step. Unity reads its modules at the start.
    #[inline(always)]
    pub fn lead(&self, weather: &Weather) -> V3<S> {
        let seconds = self.seconds * if weather.exact { 0.5 } else { 0.0 };
        ((self.total() + self.acceleration.times(seconds)) * self.scale).times(seconds * self.multiplier)
    }

    #[inline(always)]
    pub fn go(&mut self, velocity: V3<S>, seconds: F<S>, going: Mask<S>) {
        let way = (velocity * self.scale).times(seconds * self.multiplier);
        self.position = (self.position + way).or(going, self.position);
        (self.remaining, self.left) = (self.remaining - seconds, self.left - seconds);
    }

    /// Ends them where they are.
    #[inline(always)]
    pub fn kill(&mut self, chosen: Mask<S>) {
        self.age = chosen.select(self.age.max((END + 1e-5) / self.pace + self.remaining), self.age);
        self.left = chosen.select(0.0, self.left);
    }
}

/// Steps every particle. If there is more than one run of slots, it counts the survivors in each.
pub fn advance(plan: &Plan, pool: &mut Pool, weather: &Weather, run_counts: &mut Vec<u32>) {
    let level = pool.level;
    let step = |data: &mut [f32]| advance_blocks(level, plan, data, weather);
    pool.live = match pool.len() {
        0 => 0,
        1..=RUN => step(pool.data_mut()),
        slots => {
            run_counts.resize(slots.div_ceil(RUN), 0);
            let work = |(data, count): (&mut [f32], &mut u32)| {
                *count = step(data) as u32;
                *count as usize
            };
            parallel::each(pool.data_mut().chunks_mut(RUN * plan.rows.count).zip(run_counts), work, |a, b| a + b)
        }
    };
}

/// Steps some of a pool's blocks, and counts the survivors.
pub fn advance_blocks(level: Level, plan: &Plan, data: &mut [f32], weather: &Weather) -> usize {
    match plan.moves_plainly {
        true => dispatch!(level, simd => advance_plain(simd, plan, data, weather)),
        false => dispatch!(level, simd => advance_full(simd, plan, data, weather)),
    }
}

/// Only gravity, drag and spin, which stay in registers.
#[inline(always)]
fn advance_plain<S: Simd>(simd: S, plan: &Plan, data: &mut [f32], weather: &Weather) -> usize {
    let (motion, rows) = (&plan.motion, plan.rows.count.max(row::FIXED));
    let down = V3::splat(simd, if motion.gravity.is_some() { plan.spaces.down(weather.pose()) } else { Vec3A::ZERO });
    let (mut live, mut ahead) = (0, Stream::of(data).skip(AHEAD * rows));
    for mut block in blocks(simd, data, rows) {
        ahead.fetch::<S, { row::FIXED }>(simd);
        let (id, age) = (block.bits(row::ID), block.get(row::AGE) + weather.seconds);
        let (seconds, velocity) = (age.min(weather.seconds), block.vector(row::VELOCITY));
        let gain = down.times(weather.pull(id)).times(seconds);
        let leg = match &motion.drag {
            Some(drag) => {
                let loss = drag.sized(drag.amount.fixed(id), block.get(row::SIZE)) * seconds;
                match weather.exact {
                    true => Leg::decaying(velocity, gain, loss),
                    false => Leg::steady(drag.at_once(velocity + gain, loss)),
                }
            }
            None if weather.exact => Leg::free(velocity, gain),
            None => Leg::steady(velocity + gain),
        };
        let mut way = leg.mean.times(seconds);
        if plan.rows.scale.is_some() {
            way = way * plan.rows.scale_of(&block);
        }
        block.set_vector(row::POSITION, block.vector(row::POSITION) + way);
        block.set_vector(row::VELOCITY, leg.end);
        block.set(row::AGE, age);
        if let Some(spin) = &motion.spin.roll {
            block.set(row::ROLL, block.get(row::ROLL) + spin.fixed(id) * (seconds * motion.spin_sign(id)));
        }
        live += (age * block.get(row::PACE)).lt(END).count();
    }
    live
}

#[inline(always)]
fn advance_full<S: Simd>(simd: S, plan: &Plan, data: &mut [f32], weather: &Weather) -> usize {
    let (motion, rows, zero) = (&plan.motion, &plan.rows, F::splat(simd, 0.0));
    let down = V3::splat(simd, if motion.gravity.is_some() { plan.spaces.down(weather.pose()) } else { Vec3A::ZERO });
    let turned = Turned::new(plan, weather);
    let gusts = motion.noise.as_ref().map(|noise| noise.gusts(weather));
    let goal = Goal::new(plan, weather.step);
    let (mut live, mut ahead) = (0, Stream::of(data).skip(AHEAD * rows.count));
    for mut block in blocks(simd, data, rows.count.max(row::FIXED)) {
        ahead.fetch::<S, { row::FIXED }>(simd);
        let (id, was_alive) = (block.bits(row::ID), block.alive());
        if let (Some(flight), Some(row), Some(_)) = (&motion.flight, rows.departure, goal) {
            block.merge(was_alive, row::PACE, 1.0 / flight.arrival(block.get(row), id));
        }
        let (age_before, age) = (block.get(row::AGE).max(0.0), block.get(row::AGE) + weather.seconds);
        let (pace, remaining) = (block.get(row::PACE), age.min(weather.seconds));
        let left = was_alive.select(remaining.min(1.0 / pace - age_before).max(0.0), 0.0);
        let (seconds, read_to) = if weather.exact { (left, age_before + left) } else { (remaining, age_before) };
        let mut moving = Moving {
            id,
            life: Stretch { from: (age_before * pace).share(), to: (read_to * pace).share() },
            seconds,
            remaining,
            left,
            age,
            pace,
            position: block.vector(row::POSITION),
            velocity: block.vector(row::VELOCITY),
            added: V3::all(zero),
            acceleration: down.times(weather.pull(id)),
            multiplier: zero + 1.0,
            scale: rows.scale_of(&block),
        };
        let (life, start, mut rotation) = (moving.life, moving.position, rows.rotation_of(&block));

        if let Some(push) = &motion.push {
            moving.acceleration = moving.acceleration + push.acceleration(&moving, &turned, weather);
        }
        if let Some(drift) = &motion.drift {
            drift.carry(&mut moving, &turned);
        }
        if let Some(factor) = &motion.inherit {
            moving.added = moving.added + carried(plan, &block, weather).times(factor.at(life, id));
        }
        let swirl = motion.drift.as_ref().filter(|drift| drift.has_center());
        if let (Some(noise), Some(gusts), Some(row)) = (&motion.noise, &gusts, rows.readings) {
            let mut readings = Readings { last: block.vector(row), next: block.vector(row + 3) };
            let adds_later = swirl.is_some() || motion.flight.is_some();
            let added = if adds_later { Some(added_before(plan, &block, &moving)) } else { None };
            let field = noise.field(&moving, &mut readings, added, rows.mirror_of(&block), gusts);
            block.set_vector(row, readings.last);
            block.set_vector(row + 3, readings.next);
            let growth = noise.apply(&mut moving, field, &mut rotation, rows.tumble.is_some());
            if let Some(row) = rows.growth {
                block.set(row, growth);
            }
        }
        let mut turn = V3::all(zero);
        if let Some(drift) = swirl {
            turn = drift.swirl(&mut moving, &turned, weather);
        }

        let Travelled { bounces, mut way } = travel(plan, &mut block, &mut moving, &turned, weather);
        moving.added = moving.added + turn;
        if let (Some(flight), Some(row)) = (&motion.flight, rows.departure) {
            match &goal {
                Some(goal) => {
                    flight.apply(&mut moving, &plan.spaces, goal, block.get(row), start, remaining);
                    let flown = ((moving.position - start) / moving.scale).length();
                    way = moving.age.gt(block.get(row)).select(flown, way);
                }
                None => block.set(row, block.get(row).max(moving.age)),
            }
        }
        let lived = remaining - moving.remaining;
        if let Some(row) = rows.stride {
            let straight = (moving.total() * moving.scale).times(lived * moving.multiplier);
            Stride::note(&mut block, row, start, straight - (moving.position - start), remaining);
        }
        let turning = lived * motion.spin_sign(id);
        rotation = motion.spin.add_to(rotation, turning, life, id);
        if let Some((range, spin)) = &motion.spin_by_speed {
            rotation = spin.add_to(rotation, turning, range.time(way / lived.max(1e-9)), id);
        }

        block.set_vector(row::POSITION, moving.position);
        block.set_vector(row::VELOCITY, moving.velocity);
        block.set(row::AGE, moving.age);
        if let Some(row) = rows.roll_rate {
            block.set(row, (rotation.z - block.get(row::ROLL)) / lived.max(1e-9));
        }
        block.set(row::ROLL, rotation.z);
        let alive = (moving.age * pace).lt(END);
        live += alive.count();
        if let Some(row) = rows.tumble {
            block.set(row, rotation.x);
            block.set(row + 1, rotation.y);
        }
        if let Some(row) = rows.added {
            block.set_vector(row, moving.added);
        }
        if let (Some(happened), Some(overtime)) = (rows.happened, rows.overtime) {
            block.set(happened, was_alive.select(bounces * BOUNCED as f32 + alive.select(0.0, DIED as f32), 0.0));
            block.set(overtime, moving.remaining.max(0.0));
        }
    }
    live
}

struct Travelled<S: Simd> {
    bounces: F<S>,
    /// Their mean speed times the time, if a module needs that.
    way: F<S>,
}

/// Takes particles to the end of the step, or of their lives.
#[inline(always)]
fn travel<S: Simd>(
    plan: &Plan,
    block: &mut Block<S, &mut [f32]>,
    moving: &mut Moving<S>,
    turned: &Turned,
    weather: &Weather,
) -> Travelled<S> {
    let (motion, rows, zero) = (&plan.motion, &plan.rows, F::splat(block.simd, 0.0));
    let mut size = block.get(row::SIZE);
    if plan.motion_needs_size {
        size = plan.look.size(rows, block, moving.life.middle(), moving.id, moving.total().length()).x.abs();
    }
    let slowing = Slowing::new(motion.drag.as_ref(), motion.limit.as_ref(), turned.limit.as_ref(), moving, size);
    let mut velocity = moving.total();
    if !weather.exact {
        velocity = slowing.at_once(velocity + moving.acceleration.times(moving.seconds), moving.seconds);
    }
    let mut legs = 1;
    if weather.exact && (motion.bounce.is_some() || !motion.has_closed_form()) {
        let in_a_second = if motion.bounce.is_some() { LEGS_NEAR_WALLS } else { LEGS_A_SECOND };
        legs = ((weather.seconds * in_a_second + 0.99) as u32).clamp(1, MOST_LEGS);
    }
    let (mut longest, mut collider) = (moving.left * (1.0 / legs as f32), None);
    if let (Some(bounce), Some(_)) = (&motion.bounce, rows.bounces) {
        let mut added = added_before(plan, block, moving);
        if let (Some(row), Some(_)) = (rows.departure, weather.step.target) {
            // That has the flight's velocity in it, which is not theirs among the walls.
            added = moving.added.or(block.get(row::AGE).gt(block.get(row)), added);
        }
        let among_walls = Collider::new(bounce, plan, weather, moving, size, added);
        if motion.has_closed_form() {
            longest = among_walls.is_near(moving).select(longest, moving.left);
        }
        (legs, collider) = (legs + MOST_BOUNCES, Some(among_walls));
    }

    let (mut bounces, mut way) = (zero, zero);
    for _ in 0..legs {
        let (going, before) = (moving.left.gt(0.0), moving.remaining);
        if !going.any() {
            break;
        }
        let seconds = moving.left.lt(longest * 1.01).select(moving.left, longest).max(0.0);
        let mut leg = match weather.exact {
            true => slowing.follow(velocity, moving.acceleration, seconds),
            false => Leg::steady(velocity),
        };
        if let (Some(collider), Some(ever)) = (&collider, rows.bounces) {
            let hit = collider.go(moving, &mut leg, seconds, going, block.get(ever).le(0.0));
            block.merge(hit, ever, block.get(ever) + 1.0);
            if let Some(contacts) = rows.contacts
                && hit.any()
            {
                contacts.note(block, moving, leg.end, hit, bounces);
            }
            bounces = bounces + hit.select(1.0, 0.0);
        } else {
            moving.go(leg.mean, seconds, going);
        }
        if motion.spin_by_speed.is_some() {
            way = way + going.select(leg.mean.length() * (before - moving.remaining), 0.0);
        }
        velocity = leg.end.or(going, velocity);
    }
    moving.velocity = velocity - moving.added;
    Travelled { bounces, way }
}

/// The velocity that modules added in the last step. For the newborn, it is what they have added in this one.
#[inline(always)]
fn added_before<S: Simd>(plan: &Plan, block: &Block<S, &mut [f32]>, moving: &Moving<S>) -> V3<S> {
    match plan.rows.added {
        Some(row) => block.vector(row).or(block.get(row::AGE).gt(0.0), moving.added),
        None => moving.added,
    }
}

/// The velocity that particles inherit: the one kept from their birth, or the emitter's present one.
#[inline(always)]
fn carried<S: Simd>(plan: &Plan, block: &Block<S, &mut [f32]>, weather: &Weather) -> V3<S> {
    match plan.rows.carried {
        Some(row) => block.vector(row),
        None => V3::splat(block.simd, weather.step.velocity_of(&plan.spaces) / plan.speed.max(1e-9)),
    }
}
