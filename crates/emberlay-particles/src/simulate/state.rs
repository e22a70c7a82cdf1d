//! The state of one emitter in one simulation.

use std::ops::Range;

use fearless_simd::Level;
use glam::{Mat3A, Vec3A};

use super::{
    appearance::AppearanceCache,
    birth::{PendingBirths, initialize_particles},
    deaths::DeathForecast,
    motion::{MotionPass, MotionState},
    spawn::Timing,
    trails::Trails,
};
use crate::{
    compile::CompiledEmitter,
    lookahead::{ParticleLookahead, Stream},
    modules::{Births, EmissionSpan, Emitter, Purpose},
    part::Particle,
    pool::{Pool, row},
    random::combine,
    step::{Budget, Step, StepContext},
};

/// The particles, trails and clocks of one playing emitter.
#[derive(Clone, Debug)]
pub struct EmitterState {
    pub pool: Pool,
    /// How many are alive in each run of slots, while there is more than one.
    pub run_counts: Vec<u32>,
    /// The root of the emitter's random numbers.
    pub key: u32,
    /// How many particles have been born.
    pub(super) births: u32,
    /// How many of the last slots hold pending births.
    pub(super) pending: usize,
    pub(super) deaths: DeathForecast,
    /// Working memory for emission.
    pub(super) bursts: Vec<Births>,
    /// An interval of the emitter's clock that is known to have no bursts.
    pub(super) without_bursts: Range<f64>,
    /// How many died in the last step.
    pub died: usize,
    /// The seconds that this run waits before its first loop.
    pub(super) delay: f64,
    /// What edits to the emitter's timing have added to its clock, so that it keeps its place in its loop.
    pub(super) clock_offset: f64,
    /// The fraction of a particle that carries over to the next step.
    fraction: f64,
    pub(super) motion: MotionState,
    pub trails: Option<Box<Trails>>,
    pub appearance: AppearanceCache,
    pub lookahead: ParticleLookahead,
}

impl EmitterState {
    pub fn new(emitter: &CompiledEmitter, level: Level) -> Self {
        Self {
            pool: Pool::new(level, emitter.rows.count()),
            run_counts: Vec::new(),
            key: 0,
            births: 0,
            pending: 0,
            deaths: DeathForecast::default(),
            bursts: Vec::new(),
            without_bursts: 0.0..0.0,
            died: 0,
            delay: 0.0,
            clock_offset: 0.0,
            fraction: 0.0,
            motion: MotionState::default(),
            trails: emitter.rows.trail.map(|_| Box::default()),
            appearance: AppearanceCache::new(level),
            lookahead: ParticleLookahead::default(),
        }
    }

    /// The root of the random numbers of the emitter with this index, in a simulation with this seed.
    pub fn key_of(description: &Emitter, seed: u64, index: usize) -> u32 {
        let (seed, index) = description.seed.map_or((seed, index as u32 + 1), |own| (own, 0));
        combine(combine(seed as u32, (seed >> 32) as u32), index)
    }

    /// Sets the clock of emission back to the start.
    pub fn rewind(&mut self, description: &Emitter, emitter: &CompiledEmitter) {
        self.choose_delay(description, emitter);
        self.clock_offset = 0.0;
        self.fraction = 0.0;
    }

    pub(super) fn choose_delay(&mut self, description: &Emitter, emitter: &CompiledEmitter) {
        let delay = description.delay.at(0.0, Purpose::Emission.axis(3).of(self.key)).max(0.0);
        self.delay = if emitter.emission.begin < 0.0 { 0.0 } else { delay.into() };
    }

    /// How far the emitter's clock is behind the simulation's, in the emitter's seconds.
    pub fn lag(&self) -> f64 {
        self.delay - self.clock_offset
    }

    /// Makes the random numbers start over.
    pub fn forget(&mut self) {
        self.births = 0;
        self.motion.reset();
    }

    pub fn clear(&mut self) {
        self.pool.clear();
        self.run_counts.clear();
        self.trails.iter_mut().for_each(|trails| trails.clear());
    }

    /// Gives memory back, if less than half is in use. Particles change their slots, so a step must follow.
    pub fn trim(&mut self) {
        if self.pool.trim() {
            self.appearance = AppearanceCache::new(self.pool.level);
            self.deaths = DeathForecast::default();
        }
        self.trails.iter_mut().filter(|trails| trails.is_empty()).for_each(|trails| **trails = Trails::default());
    }

    pub fn is_empty(&self) -> bool {
        self.pool.live == 0 && self.trails.as_ref().is_none_or(|trails| trails.is_empty())
    }

    pub fn bytes(&self) -> usize {
        self.pool.bytes() + self.appearance.bytes() + self.trails.as_ref().map_or(0, |trails| trails.bytes())
    }

    pub(super) fn clock(&self, emitter: &CompiledEmitter, time: f64) -> f64 {
        time * f64::from(emitter.simulation_speed) - self.lag()
    }

    /// This emitter's view of the coming step.
    #[inline]
    pub(super) fn context<'a>(&self, emitter: &'a CompiledEmitter, step: &'a Step) -> StepContext<'a> {
        StepContext {
            step,
            spaces: &emitter.spaces,
            rows: &emitter.rows,
            needs: &emitter.needs,
            loop_clock: &emitter.emission.clock,
            simulation_speed: emitter.simulation_speed,
            seconds: step.seconds * emitter.simulation_speed,
            clock: [self.clock(emitter, step.from), self.clock(emitter, step.from + f64::from(step.seconds))],
            exact: emitter.is_exact(),
            number: self.motion.steps.wrapping_add(1),
            key: self.key,
        }
    }

    /// Emits, unless this is a sub-emitter, and moves everything on.
    pub fn step(&mut self, emitter: &CompiledEmitter, step: &Step, budget: &mut Budget) {
        let memory = Stream::of(std::slice::from_ref(self));
        self.lookahead.note_step(memory, &self.pool);
        self.pool.tidy();
        let context = self.context(emitter, step);
        if step.emitting && !emitter.is_sub && context.seconds > 0.0 {
            self.emit_scheduled(emitter, &context, budget);
        }
        // A prediction of this step's deaths has moved the modules' states on already.
        if !self.deaths.is_predicted() {
            self.motion.update(emitter, &context);
        }
        self.deaths.expire();
        if self.pending > 0 {
            let phase = context.loop_clock.phase(context.clock[1], context.loop_clock.duration);
            let pending = PendingBirths { count: self.pending, first_id: self.key.wrapping_add(self.births), phase };
            initialize_particles(emitter, &mut self.pool, &pending, step);
            self.births = self.births.wrapping_add(self.pending as u32);
            self.pending = 0;
        }
        let live_before = self.pool.live;
        MotionPass { emitter, state: &self.motion, context: &context }.advance(&mut self.pool, &mut self.run_counts);
        self.motion.steps = context.number;
        self.died = live_before.saturating_sub(self.pool.live);
        self.appearance.expire();
        if let (Some(trails), Some(trail)) = (&mut self.trails, &emitter.modules.trail) {
            trails.step(emitter, trail, &mut self.pool, &mut self.appearance, step, budget);
        }
    }

    /// Spawns what the rates and bursts have due in this step.
    #[inline(always)]
    fn emit_scheduled(&mut self, emitter: &CompiledEmitter, context: &StepContext, budget: &mut Budget) {
        let StepContext { step, clock: [from, to], key, .. } = *context;
        let emission = &emitter.emission;
        let duration = context.loop_clock.duration;
        let distance =
            if emission.per_distance.is_some() { step.displacement_of(&emitter.spaces).length() } else { 0.0 };
        let span = EmissionSpan { from, to, duration, distance, factor: step.rate, key };
        if self.without_bursts.start <= from && to < self.without_bursts.end {
            let mut fraction = self.fraction;
            emission.rates_due(&span, &mut fraction, |births| {
                self.spawn(emitter, births, &Timing { now: to, ratio: 1.0, duration }, None, step, budget);
            });
            self.fraction = fraction;
        } else {
            self.emit_with_bursts(emitter, &span, step, budget);
        }
    }

    #[inline(never)]
    fn emit_with_bursts(&mut self, emitter: &CompiledEmitter, span: &EmissionSpan, step: &Step, budget: &mut Budget) {
        let timing = Timing { now: span.to, ratio: 1.0, duration: span.duration };
        let mut fraction = self.fraction;
        let mut bursts = std::mem::take(&mut self.bursts);
        emitter.emission.due(span, &mut fraction, &mut bursts, budget, |births, budget| {
            self.spawn(emitter, births, &timing, None, step, budget);
        });
        self.fraction = fraction;
        self.bursts = bursts;
        self.without_bursts = emitter.emission.time_without_bursts(span.to);
    }

    /// `origin` is the point of the world that positions in it count from.
    pub fn particles(&self, emitter: &CompiledEmitter, origin: Vec3A) -> Vec<Particle> {
        let origin = if emitter.spaces.is_world() { origin } else { Vec3A::ZERO };
        let pool = &self.pool;
        let mut appearance = AppearanceCache::new(self.pool.level);
        appearance.refresh(emitter, pool);
        let axes =
            if emitter.spaces.is_world() { emitter.spaces.view.node_from_effect.transpose() } else { Mat3A::IDENTITY };
        let particle = |slot| {
            let tumble = |axis| emitter.rows.tumble.map_or(0.0, |row| pool.get(slot, row + axis));
            Particle {
                age: pool.get(slot, row::AGE),
                lifetime: 1.0 / pool.get(slot, row::INVERSE_LIFETIME),
                position: (axes * (pool.vector(slot, row::POSITION) + origin)).into(),
                velocity: (axes * emitter.rows.scaled_velocity(pool, slot)).into(),
                size: appearance.size(slot).into(),
                rotation: [tumble(0), tumble(1), pool.get(slot, row::ROLL)].into(),
                color: appearance.color(slot),
            }
        };
        let mut particles: Vec<_> = pool.live_slots().map(particle).collect();
        particles.sort_by(|first, second| second.age.total_cmp(&first.age));
        particles
    }
}
