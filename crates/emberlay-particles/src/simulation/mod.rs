//! One playing copy of an effect: its state and its controls.

mod clock;
mod drawing;
mod edit;
mod memory;
mod node;
mod parameters;
mod sleep;

use fearless_simd::Level;
use glam::Vec2;

use self::parameters::LiveParameters;
use crate::{
    draw::PartBuffer,
    part::{Event, GeometryPart, Particle},
    program::Program,
    simulate::EmitterState,
    space::{Outline, Pose},
    step,
};

/// One playing copy of a [`Program`].
///
/// Each frame, say where its node is with the `set_` methods, [`advance`](Self::advance) it, read its
/// [`events`](Self::events) and [`draw`](Self::draw) it. A setter ignores a number that is not finite.
#[derive(Clone, Debug)]
pub struct Simulation {
    program: Program,
    parameters: Option<Box<LiveParameters>>,
    seed: u64,
    level: Level,
    states: Vec<EmitterState>,
    /// One for each of the program's sources.
    buffers: Vec<PartBuffer>,
    parts: Vec<GeometryPart>,
    /// Whether `parts` are up to date.
    drawn: bool,
    events: Vec<Event>,

    /// How far the particles have been stepped. It is negative until prewarming is done.
    time: f64,
    /// How far the clock is ahead of them.
    backlog: f64,
    /// When the last emitter has played its part.
    emission_end: f64,
    time_scale: f32,
    rate: f32,
    stopped: bool,
    paused: bool,
    asleep: bool,
    /// Whether [`Event::Finished`] has been given.
    finish_reported: bool,
    over_budget: bool,
    max_particles: usize,

    /// The point of the world that `pose` and all that lies in the world count from.
    origin: Vec2,
    pose: Pose,
    /// Where the node was in the last frame, if it has moved since.
    moved_from: Option<Pose>,
    /// Whether a frame has passed since the node's place was given.
    settled: Option<bool>,
    outline: Outline,
    /// Memory for the next line, since the last is needed while it changes.
    spare_line: Vec<(Vec2, f32)>,
    target: Option<Vec2>,
    /// The one of the last frame.
    last_target: Option<Vec2>,
    viewport_width: f32,
}

impl Simulation {
    /// The longest step, in seconds. A frame is cut into equal steps no longer than this.
    pub const MAX_STEP: f32 = step::MAX_STEP;
    /// The most seconds that one frame advances by.
    pub const MAX_FRAME: f32 = 1.0 / 3.0;
    /// The largest time scale, which is as much as an emitter's `simulation_speed` may be.
    pub const MAX_TIME_SCALE: f32 = 100.0;
    /// The most particles that are alive at once, in all of its emitters. Births beyond it are lost.
    pub const MAX_PARTICLES: usize = 1 << 22;
    /// The most births in one step. Those beyond it are lost.
    pub const MAX_BIRTHS: usize = step::MAX_BIRTHS;

    /// Starts to play. The same seed and the same steps give the same particles, on every SIMD level.
    pub fn new(program: &Program, seed: u64) -> Self {
        Self::on_level(program, seed, Level::new())
    }

    pub(crate) fn on_level(program: &Program, seed: u64, level: Level) -> Self {
        let mut simulation = Self {
            program: program.clone(),
            parameters: None,
            seed,
            level,
            states: program.0.emitters.iter().map(|emitter| EmitterState::new(emitter, level)).collect(),
            buffers: vec![PartBuffer::default(); program.0.sources.len()],
            parts: Vec::with_capacity(program.0.sources.len()),
            drawn: false,
            events: Vec::new(),
            time: 0.0,
            backlog: 0.0,
            emission_end: 0.0,
            time_scale: 1.0,
            rate: 1.0,
            stopped: false,
            paused: false,
            asleep: false,
            finish_reported: false,
            over_budget: false,
            max_particles: Self::MAX_PARTICLES,
            origin: Vec2::ZERO,
            pose: Pose::IDENTITY,
            moved_from: None,
            settled: None,
            outline: Outline::default(),
            spare_line: Vec::new(),
            target: None,
            last_target: None,
            viewport_width: 0.0,
        };
        simulation.set_seed(seed);
        simulation.rewind();
        simulation
    }

    /// The program that is being played. Once a [parameter](Self::set_parameter) has been set, it is a changed copy.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// What happened in the last [`advance`](Self::advance).
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Goes on after a pause. After a stop, or once it has finished, it emits from the start again.
    pub fn play(&mut self) {
        if self.stopped || self.is_finished() {
            self.rewind();
        }
        self.paused = false;
    }

    /// Holds everything still until [`play`](Self::play).
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Emits no more, and lets what is alive run out, even if it was paused.
    pub fn stop(&mut self) {
        if self.time() > 0.0 {
            self.catch_up();
        }
        self.time = self.time();
        self.backlog = 0.0;
        self.stopped = true;
        self.paused = false;
        self.drawn = false;
    }

    /// Removes all particles and trails. It goes on emitting, unless it is stopped.
    pub fn clear(&mut self) {
        self.states.iter_mut().for_each(EmitterState::clear);
        self.time = self.time();
        self.backlog = 0.0;
        self.drawn = false;
    }

    /// Clears the particles and plays from the start, with the same particles as the first time.
    pub fn restart(&mut self) {
        self.clear();
        self.states.iter_mut().for_each(EmitterState::forget);
        // Emitters that an edit has moved take the keys of their new places.
        self.set_seed(self.seed);
        self.rewind();
        self.paused = false;
        self.moved_from = None;
        self.settled = self.settled.map(|_| false);
    }

    /// Emits `count` particles now from each emitter that is no sub-emitter, even while it is stopped.
    pub fn emit(&mut self, count: u32) {
        self.emit_now(None, count);
    }

    /// Emits `count` particles now from the emitter with this index, if there is one.
    pub fn emit_from(&mut self, emitter: usize, count: u32) {
        self.emit_now(Some(emitter), count);
    }

    /// Gives later births other random numbers. Follow it with [`restart`](Self::restart) for a repeatable run.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
        for (index, (state, description)) in self.states.iter_mut().zip(&self.program.0.effect.emitters).enumerate() {
            state.key = EmitterState::key_of(description, seed, index);
        }
    }

    /// Multiplies the time that passes, by 0 to 100. At 0 nothing changes at all.
    pub fn set_time_scale(&mut self, scale: f32) {
        if scale.is_finite() {
            self.time_scale = scale.clamp(0.0, Self::MAX_TIME_SCALE);
        }
    }

    /// Lowers [`MAX_PARTICLES`](Self::MAX_PARTICLES), for a host that is short of memory.
    pub fn set_max_particles(&mut self, count: usize) {
        self.max_particles = count.min(Self::MAX_PARTICLES);
    }

    /// Multiplies the rates and bursts of the emitters that are no sub-emitters.
    pub fn set_rate(&mut self, factor: f32) {
        if factor.is_finite() {
            self.rate = factor.max(0.0);
        }
    }

    /// Whether the simulation is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Whether the simulation may still emit by itself.
    #[inline]
    pub fn is_emitting(&self) -> bool {
        !self.stopped && self.time() < self.emission_end
    }

    /// Whether nothing is alive and nothing more will be emitted. It then costs nothing.
    #[inline]
    pub fn is_finished(&self) -> bool {
        self.finish_reported
            || (!self.is_emitting() && self.backlog == 0.0 && self.states.iter().all(EmitterState::is_empty))
    }

    /// Whether a budget has ever cost it a particle, a trail or a mesh. The first time, it also logs a warning.
    pub fn is_over_budget(&self) -> bool {
        self.over_budget
    }

    /// Seconds played since the start.
    #[inline]
    pub fn time(&self) -> f64 {
        self.time + self.backlog
    }

    /// How many particles are alive.
    #[inline]
    pub fn particle_count(&self) -> usize {
        self.states.iter().map(|state| state.pool.live).sum()
    }

    /// The live particles of the emitter with this index, oldest first.
    pub fn particles(&self, emitter: usize) -> Vec<Particle> {
        self.states.get(emitter).map_or_else(Vec::new, |state| {
            state.particles(&self.program.0.emitters[emitter], self.origin.extend(0.0).into())
        })
    }

    #[cold]
    fn warn_of_budget(&mut self) {
        if !std::mem::replace(&mut self.over_budget, true) {
            let name = self.program.effect().emitters.first().map_or("", |emitter| &emitter.name);
            let live = Self::MAX_PARTICLES;
            let births = Self::MAX_BIRTHS;
            log::warn!(
                "the effect whose first emitter is {name:?} is over its budget, so some of it is left out: it may have \
                 {live} live particles, {births} births in a step, 4 million points in trails, and 8 million vertices in \
                 trails and meshes"
            );
        }
    }
}
