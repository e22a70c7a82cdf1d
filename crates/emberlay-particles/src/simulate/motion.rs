//! One step for every particle of an emitter.

use glam::Vec3A;

use super::{
    Step,
    collision::{Bounce, Wall},
    flight::Flight,
    forces::{Drag, Drift, Push, SpeedLimit, Turned},
    noise::Turbulence,
};
use crate::{
    Effect, Emitter, InheritMode, Value,
    compile::{
        Plan,
        values::{Number, SpeedRange, Turns},
    },
    lanes::{Bits, F, Mask, Simd, V3, dispatch},
    lookahead::Stream,
    parallel::{self, RUN},
    pool::{AHEAD, Block, END, Pool, blocks, row},
    random::Purpose,
};

/// Bits of the `happened` row.
pub const DIED: u32 = 1;
pub const BOUNCED: u32 = 2;

/// An emitter's modules that move and turn particles.
#[derive(Clone, Debug)]
pub struct Motion {
    gravity: Option<Value>,
    drag: Option<Drag>,
    spin: Turns,
    reverse_spin: f32,
    drift: Option<Drift>,
    push: Option<Push>,
    limit: Option<SpeedLimit>,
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
    pub fn is_plain(&self) -> bool {
        let numbers = self.drag.iter().map(|drag| &drag.amount).chain(&self.spin.roll);
        !numbers.into_iter().any(Number::changes_with_time)
            && self.push.is_none()
            && self.limit.is_none()
            && self.bounce.is_none()
            && self.spin_by_speed.is_none()
    }

    #[inline(always)]
    pub fn spin_sign<S: Simd>(&self, id: Bits<S>) -> F<S> {
        match self.reverse_spin > 0.0 {
            true => const { Purpose::Reverse.channel() }.lanes(id).lt(self.reverse_spin).select(-1.0, 1.0),
            false => F::splat(id.reinterpret().simd(), 1.0),
        }
    }
}

/// What is the same for all of an emitter's particles in one step.
pub struct Weather<'a> {
    pub seconds: f32,
    /// How far through its loop the emitter is.
    pub phase: f32,
    /// Changes from step to step.
    pub salt: u32,
    pub key: u32,
    /// How far the noise has scrolled.
    pub scroll: f64,
    pub walls: &'a [Wall],
    pub step: &'a Step<'a>,
}

/// Particles in the middle of a step.
pub struct Moving<S: Simd> {
    pub id: Bits<S>,
    /// The share of their life, before the step.
    pub life: F<S>,
    /// The part of the step that they live through.
    pub seconds: F<S>,
    /// After the step.
    pub age: F<S>,
    pub pace: F<S>,
    pub position: V3<S>,
    pub velocity: V3<S>,
    /// Velocity that holds only for this step.
    pub added: V3<S>,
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

    #[inline(always)]
    pub fn kill(&mut self, chosen: Mask<S>) {
        self.age = chosen.select(self.age.max((END + 1e-5) / self.pace), self.age);
    }
}

/// Steps every particle. If there is more than one run of slots, it counts the survivors in each.
pub fn advance(plan: &Plan, pool: &mut Pool, weather: &Weather, run_counts: &mut Vec<u32>) {
    let level = pool.level;
    let step = |data: &mut [f32]| match plan.moves_plainly {
        true => dispatch!(level, simd => advance_lanes::<_, false>(simd, plan, data, weather)),
        false => dispatch!(level, simd => advance_lanes::<_, true>(simd, plan, data, weather)),
    };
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

/// Without `FULL` it leaves out all but gravity, drag and spin, so that those stay in registers.
#[inline(always)]
fn advance_lanes<S: Simd, const FULL: bool>(simd: S, plan: &Plan, data: &mut [f32], weather: &Weather) -> usize {
    let (motion, rows, pose) = (&plan.motion, &plan.rows, weather.step.after);
    let (zero, one) = (F::splat(simd, 0.0), F::splat(simd, 1.0));
    let (down, gravity) = match &motion.gravity {
        Some(gravity) => (plan.spaces.down(pose), [gravity.at(weather.phase, 0.0), gravity.at(weather.phase, 1.0)]),
        None => (Vec3A::ZERO, [0.0; 2]),
    };
    let turned = if FULL { Turned::new(plan, &motion.drift, &motion.push, &motion.limit, pose) } else { Turned::NONE };
    let waves = motion.noise.as_ref().filter(|_| FULL).map(|noise| noise.phases(weather));
    let target = weather.step.target.filter(|_| FULL).map(|target| Flight::goal(&plan.spaces, pose, target));
    let (mut live, mut ahead) = (0, Stream::of(data).skip(AHEAD * rows.count));
    for mut block in blocks(simd, data, rows.count.max(row::FIXED)) {
        ahead.fetch::<S, { row::FIXED }>(simd);
        let (was_alive, age) = (block.alive(), block.get(row::AGE) + weather.seconds);
        let mut moving = Moving {
            id: block.bits(row::ID),
            life: block.progress().share(),
            seconds: age.min(weather.seconds),
            age,
            pace: block.get(row::PACE),
            position: block.vector(row::POSITION),
            velocity: block.vector(row::VELOCITY),
            added: V3::all(zero),
            multiplier: one,
            scale: if FULL { rows.scale_of(&block) } else { V3::all(one) },
        };
        let Moving { id, life, seconds, .. } = moving;
        let mut rotation = if FULL { rows.rotation_of(&block) } else { V3::all(block.get(row::ROLL)) };

        if motion.gravity.is_some() {
            let mut pull = F::splat(simd, gravity[0]);
            if gravity[0] != gravity[1] {
                pull = pull + const { Purpose::Gravity.channel() }.lanes(id) * (gravity[1] - gravity[0]);
            }
            moving.velocity = moving.velocity + V3::splat(simd, down).times(pull * seconds);
        }
        if FULL {
            if let Some(push) = &motion.push {
                push.apply(&mut moving, &turned, weather.salt);
            }
            if let Some(drift) = &motion.drift {
                drift.apply(&mut moving, &turned);
            }
            if let Some(factor) = &motion.inherit {
                moving.added = moving.added + carried(plan, &block, weather).times(factor.at(life, id));
            }
            if let (Some(noise), Some(waves)) = (&motion.noise, &waves) {
                let growth = noise.apply(&mut moving, waves, &mut rotation, rows.tumble.is_some());
                if let Some(row) = rows.growth {
                    block.set(row, growth);
                }
            }
            if let Some(limit) = &motion.limit {
                limit.apply(&mut moving, &turned);
            }
        }
        let mut size = block.get(row::SIZE);
        if FULL && plan.motion_needs_size {
            size = plan.look.size(rows, &block, life, id, moving.total().length()).x.abs();
        }
        if let Some(drag) = &motion.drag {
            drag.apply::<S, FULL>(&mut moving, size);
        }

        let mut happened = zero;
        if FULL {
            let way = (moving.total() * moving.scale).times(seconds * moving.multiplier);
            moving.position = moving.position + way;
            if let Some(bounce) = &motion.bounce {
                let lethal = target.is_none() || motion.flight.is_none();
                happened = bounce.apply(&mut moving, plan, weather.walls, size, lethal).select(BOUNCED as f32, 0.0);
            }
            if let (Some(flight), Some(row)) = (&motion.flight, rows.departure) {
                match target {
                    Some(target) => flight.apply(&mut moving, &plan.spaces, target, block.get(row), way, was_alive),
                    None => block.set(row, block.get(row).max(moving.age)),
                }
                block.set(row::PACE, moving.pace);
            }
            let turning = seconds * motion.spin_sign(id);
            rotation = motion.spin.add_to(rotation, turning, life, id);
            if let Some((range, spin)) = &motion.spin_by_speed {
                rotation = spin.add_to(rotation, turning, range.time(moving.total().length()), id);
            }
        } else {
            moving.position = moving.position + moving.velocity.times(seconds);
            if let Some(spin) = &motion.spin.roll {
                rotation.z = rotation.z + spin.fixed(id) * (seconds * motion.spin_sign(id));
            }
        }

        block.set_vector(row::POSITION, moving.position);
        block.set_vector(row::VELOCITY, moving.velocity);
        block.set(row::AGE, moving.age);
        block.set(row::ROLL, rotation.z);
        let alive = (moving.age * moving.pace).lt(END);
        live += alive.count();
        if FULL {
            if let Some(row) = rows.tumble {
                block.set(row, rotation.x);
                block.set(row + 1, rotation.y);
            }
            if let Some(row) = rows.added {
                block.set_vector(row, moving.added);
            }
            if let Some(row) = rows.happened {
                block.set(row, was_alive.select(happened + alive.select(0.0, DIED as f32), 0.0));
            }
        }
    }
    live
}

/// The velocity that particles inherit: the one kept from their birth, or the emitter's present one.
#[inline(always)]
fn carried<S: Simd>(plan: &Plan, block: &Block<S, &mut [f32]>, weather: &Weather) -> V3<S> {
    match plan.rows.carried {
        Some(row) => block.vector(row),
        None => V3::splat(block.simd, weather.step.velocity_of(&plan.spaces) / plan.speed.max(1e-9)),
    }
}
