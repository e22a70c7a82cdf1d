//! The state of one emitter in one simulation.

use fearless_simd::Level;
use glam::{Mat3A, Vec3A, Vec3Swizzles};

use super::{
    Budget, Pose, Step, Trails,
    birth::{self, Seeds},
    heritage::{Heritage, Parent},
    motion,
    room::Room,
    schedule::{Births, Span},
    weather::{Climate, Weather},
};
use crate::{
    Emitter, Particle, Space, Sweep,
    compile::Plan,
    draw::Looks,
    lookahead::Lookahead,
    pool::{Pool, row},
    random::{Purpose, combine},
};

#[derive(Clone, Debug)]
pub struct System {
    pub pool: Pool,
    /// How many are alive in each run of slots, while there is more than one.
    pub run_counts: Vec<u32>,
    /// The root of its random numbers.
    pub key: u32,
    births: u32,
    /// How many of the last slots hold seeds.
    seeds: usize,
    room: Room,
    /// Working memory for its schedule.
    pub(super) bursts: Vec<Births>,
    /// How many died in the last step.
    pub died: usize,
    pub(super) delay: f64,
    /// What edits to the emitter's timing have added to its clock, so that it keeps its place in its loop.
    pub(super) clock_offset: f64,
    owed: f64,
    climate: Climate,
    pub trails: Option<Box<Trails>>,
    pub looks: Looks,
    pub lookahead: Lookahead,
}

/// How the times of some births relate to the step.
pub(super) struct Timing {
    /// Their clock at the end of the step.
    pub now: f64,
    /// The emitter's own seconds for each second of that clock.
    pub ratio: f32,
    /// The length of a loop on that clock.
    pub duration: f64,
}

impl System {
    pub fn new(plan: &Plan, level: Level) -> Self {
        Self {
            pool: Pool::new(level, plan.rows.count),
            run_counts: Vec::new(),
            key: 0,
            births: 0,
            seeds: 0,
            room: Room::default(),
            bursts: Vec::new(),
            died: 0,
            delay: 0.0,
            clock_offset: 0.0,
            owed: 0.0,
            climate: Climate::default(),
            trails: plan.rows.trail.map(|_| Box::default()),
            looks: Looks::new(level),
            lookahead: Lookahead::default(),
        }
    }

    /// The root of the random numbers of the emitter with this index, in a simulation with this seed.
    pub fn key_of(emitter: &Emitter, seed: u64, index: usize) -> u32 {
        let (seed, index) = emitter.seed.map_or((seed, index as u32 + 1), |own| (own, 0));
        combine(combine(seed as u32, (seed >> 32) as u32), index)
    }

    /// Sets the clock of emission back to the start.
    pub fn rewind(&mut self, emitter: &Emitter, plan: &Plan) {
        self.choose_delay(emitter, plan);
        self.clock_offset = 0.0;
        self.owed = 0.0;
    }

    pub(super) fn choose_delay(&mut self, emitter: &Emitter, plan: &Plan) {
        let delay = emitter.delay.at(0.0, Purpose::Emission.axis(3).of(self.key)).max(0.0);
        self.delay = if plan.schedule.begin < 0.0 { 0.0 } else { delay.into() };
    }

    /// How far the emitter's clock is behind the simulation's, in the emitter's seconds.
    pub fn lag(&self) -> f64 {
        self.delay - self.clock_offset
    }

    /// Makes the random numbers start over.
    pub fn forget(&mut self) {
        self.births = 0;
        self.climate.forget();
    }

    pub fn clear(&mut self) {
        self.pool.clear();
        self.run_counts.clear();
        self.trails.iter_mut().for_each(|trails| trails.clear());
    }

    /// Gives memory back, if it has use for less than half. Particles change their slots, so a step must follow.
    pub fn trim(&mut self) {
        if self.pool.trim() {
            self.looks = Looks::new(self.pool.level);
            self.room = Room::default();
        }
        self.trails.iter_mut().filter(|trails| trails.is_empty()).for_each(|trails| **trails = Trails::default());
    }

    pub fn is_empty(&self) -> bool {
        self.pool.live == 0 && self.trails.as_ref().is_none_or(|trails| trails.is_empty())
    }

    pub fn bytes(&self) -> usize {
        self.pool.bytes() + self.looks.bytes() + self.trails.as_ref().map_or(0, |trails| trails.bytes())
    }

    pub(super) fn clock(&self, plan: &Plan, time: f64) -> f64 {
        time * f64::from(plan.speed) - self.lag()
    }

    /// Its clock before and after a step.
    fn span(&self, plan: &Plan, step: &Step) -> [f64; 2] {
        [self.clock(plan, step.from), self.clock(plan, step.from + f64::from(step.seconds))]
    }

    /// Sows particles for the coming step, which must take no time.
    pub fn emit(&mut self, plan: &Plan, count: u32, step: &Step, budget: &mut Budget) {
        let (now, duration) = (self.clock(plan, step.from), plan.schedule.duration);
        let parent: Parent = &|_| Heritage::at_emitter(plan, step.after);
        let births = Births { number: self.key.wrapping_add(self.births), ..Births::burst(count, now) };
        self.sow(plan, births, &Timing { now, ratio: 1.0, duration }, plan.is_sub.then_some(parent), step, budget);
    }

    /// Leaves seeds for the births that the cap has room for at their moments.
    pub(super) fn sow(
        &mut self,
        plan: &Plan,
        mut births: Births,
        timing: &Timing,
        parent: Option<Parent>,
        step: &Step,
        budget: &mut Budget,
    ) {
        let seconds = step.seconds * plan.speed;
        if self.pool.live + births.count as usize > plan.max_particles && !self.room.is_foreseen() {
            let span = self.span(plan, step);
            self.room.foresee(plan, &mut self.pool, &self.climate.weather(plan, step, self.key, span));
        }
        let mut earliest = 0.0_f32;
        while births.count > 0 {
            let moment = (seconds - (timing.now - births.first) as f32 * timing.ratio).max(earliest);
            let fitting = self.room.fitting(plan.max_particles, self.pool.live, births.count, moment);
            self.plant(plan, births.split_off(fitting), timing, parent, step, budget);
            let Some(death) = self.room.next_death().filter(|_| births.interval > 0.0) else { break };
            births.split_off(births.count_before(timing.now - f64::from((seconds - death) / timing.ratio)));
            earliest = death;
        }
    }

    /// Leaves seeds, as [`birth`] reads them.
    fn plant(
        &mut self,
        plan: &Plan,
        births: Births,
        timing: &Timing,
        parent: Option<Parent>,
        step: &Step,
        budget: &mut Budget,
    ) {
        let count = budget.spend_births(births.count as usize);
        let first = self.pool.append(count);
        let slots = first..first + count;
        let (source, seconds) = (&plan.start.source, step.seconds * plan.speed);
        let sweeps = source.shape.sweep != Sweep::Random;
        let dressed = sweeps || plan.start.needs_phase || plan.rows.ribbon.is_some();
        let mut heritage = None;
        for (slot, index) in slots.clone().zip(0_u32..) {
            let time = births.time_of(index);
            let since = (timing.now - time).max(0.0) as f32;
            self.pool.set(slot, row::AGE, (since * timing.ratio).min(seconds) - seconds);
            if !dressed {
                continue;
            }
            let phase = plan.schedule.phase(time, timing.duration);
            if index == 0 || births.interval > 0.0 {
                heritage = parent.map(|parent| parent(since));
            }
            self.pool.set(slot, row::PACE, heritage.as_ref().map_or(phase, |heritage| heritage.phase));
            if sweeps {
                let burst = (births.interval == 0.0).then_some(slots.len() as u32);
                self.pool.set(slot, row::ROLL, source.sweep(time, phase, index, burst));
            }
            if let (Some(row), Some(streak)) = (plan.rows.ribbon, &plan.streak) {
                let birth = self.births.wrapping_add(self.seeds as u32 + index);
                self.pool.set_bits(slot, row, streak.ribbon_of(birth, heritage.as_ref().map_or(0, |it| it.parent)));
            }
            if let Some(heritage) = &heritage {
                self.pool.set_bits(slot, row::ID, births.number.wrapping_add(index));
                heritage.bequeath(plan, &mut self.pool, slot);
            }
        }
        self.seeds += slots.len();
    }

    /// Emits, unless it is a sub-emitter, and moves everything on.
    pub fn step(&mut self, plan: &Plan, step: &Step, budget: &mut Budget) {
        self.lookahead.note_step(self.pool.data());
        self.pool.tidy();
        let (schedule, seconds) = (&plan.schedule, step.seconds * plan.speed);
        let [from, to] = self.span(plan, step);
        if step.emitting && !plan.is_sub && seconds > 0.0 {
            let distance = if schedule.per_distance.is_some() { step.way_of(&plan.spaces).length() } else { 0.0 };
            let span = Span { from, to, duration: schedule.duration, distance, factor: step.rate, key: self.key };
            let (timing, mut owed) = (Timing { now: to, ratio: 1.0, duration: schedule.duration }, self.owed);
            let mut bursts = std::mem::take(&mut self.bursts);
            schedule.due(&span, &mut owed, &mut bursts, budget, |births, budget| {
                self.sow(plan, births, &timing, None, step, budget);
            });
            (self.owed, self.bursts) = (owed, bursts);
        }
        self.room.expire();
        if self.seeds > 0 {
            let phase = schedule.phase(to, schedule.duration);
            let seeds = Seeds { count: self.seeds, first_id: self.key.wrapping_add(self.births), phase };
            birth::sprout(plan, &mut self.pool, &seeds, step);
            (self.births, self.seeds) = (self.births.wrapping_add(self.seeds as u32), 0);
        }
        let (weather, live) = (self.climate.weather(plan, step, self.key, [from, to]), self.pool.live);
        motion::advance(plan, &mut self.pool, &weather, &mut self.run_counts);
        let Weather { salt, scroll: [_, scroll], .. } = weather;
        self.climate.steps = salt;
        self.climate.scroll = scroll;
        self.died = live.saturating_sub(self.pool.live);
        self.looks.expire();
        if let (Some(trails), Some(streak)) = (&mut self.trails, &plan.streak) {
            trails.step(plan, streak, &mut self.pool, &mut self.looks, step, budget);
        }
    }

    /// Moves what lies in the world to another one, in which the node has this pose.
    pub fn rebase(&mut self, plan: &Plan, change: &Pose, node: &Pose) {
        let new_from_old = change.world_from_node();
        if let (Some(trails), Some(streak)) = (&mut self.trails, &plan.streak)
            && streak.space(plan) == Space::World
        {
            trails.rebase(change);
        }
        let Some(scale_row) = plan.rows.scale else { return };
        self.climate.noise_origin -= (change.transform.translation * node.mirror.xy() / node.scale.z).as_dvec2();
        let roll = plan.start.clockwise * -change.unmirrored_turn().x_axis.truncate().to_angle().to_degrees();
        let squares = Mat3A::from_cols_array(&new_from_old.matrix3.to_cols_array().map(|entry| entry * entry));
        let pool = &mut self.pool;
        for slot in 0..pool.len() {
            let (scale, mirror) = (pool.vector(slot, scale_row).abs(), pool.vector(slot, scale_row).signum());
            let new_scale = (squares * (scale * scale)).map(f32::sqrt).max(Vec3A::splat(1e-9));
            pool.set_vector(slot, scale_row, new_scale * mirror * change.mirror);
            pool.set_vector(slot, row::POSITION, new_from_old.transform_point3a(pool.vector(slot, row::POSITION)));
            pool.set(slot, row::ROLL, pool.get(slot, row::ROLL) + roll * mirror.x * mirror.y);
            for row in [Some(row::VELOCITY), plan.rows.added, plan.rows.carried].into_iter().flatten() {
                pool.set_vector(slot, row, new_from_old.matrix3 * (pool.vector(slot, row) * scale) / new_scale);
            }
        }
    }

    /// Ends the ribbons and trails that would stretch across a jump of the node.
    pub fn cut_strips(&mut self, plan: &Plan) {
        let pool = &mut self.pool;
        if let Some(row) = plan.rows.cut {
            let number = pool.live_slots().map(|slot| pool.get(slot, row)).fold(0.0, f32::max) + 1.0;
            for slot in 0..pool.len() {
                if pool.get(slot, row) == 0.0 {
                    pool.set(slot, row, number);
                }
            }
        }
        if let (Some(trails), Some(row), Some(streak)) = (&mut self.trails, plan.rows.trail, &plan.streak)
            && streak.space(plan) != plan.spaces.space
        {
            self.looks.refresh(plan, pool);
            trails.let_go(row, pool, &self.looks);
        }
    }

    /// `origin` is the point of the world that positions in it count from.
    pub fn particles(&self, plan: &Plan, origin: Vec3A) -> Vec<Particle> {
        let origin = if plan.spaces.is_world() { origin } else { Vec3A::ZERO };
        let (pool, mut looks) = (&self.pool, Looks::new(self.pool.level));
        looks.refresh(plan, pool);
        let axes = if plan.spaces.is_world() { plan.spaces.eye.node_from_effect.transpose() } else { Mat3A::IDENTITY };
        let particle = |slot| {
            let tumble = |axis| plan.rows.tumble.map_or(0.0, |row| pool.get(slot, row + axis));
            Particle {
                age: pool.get(slot, row::AGE),
                lifetime: 1.0 / pool.get(slot, row::PACE),
                position: (axes * (pool.vector(slot, row::POSITION) + origin)).into(),
                velocity: (axes * velocity(plan, pool, slot)).into(),
                size: looks.size(slot).into(),
                rotation: [tumble(0), tumble(1), pool.get(slot, row::ROLL)].into(),
                color: looks.color(slot),
            }
        };
        let mut particles: Vec<_> = pool.live_slots().map(particle).collect();
        particles.sort_by(|first, second| second.age.total_cmp(&first.age));
        particles
    }
}

/// A particle's total velocity, in the units of its position.
#[inline]
pub(super) fn velocity(plan: &Plan, pool: &Pool, slot: usize) -> Vec3A {
    let total = pool.vector(slot, row::VELOCITY) + plan.rows.added.map_or(Vec3A::ZERO, |row| pool.vector(slot, row));
    plan.rows.scale.map_or(total, |row| total * pool.vector(slot, row).abs())
}
