//! How time passes: frames, steps, and catching up after prewarming, seeking or sleep.

use std::borrow::BorrowMut;

use super::Simulation;
use crate::{
    draw::PartBuffer,
    lookahead::Stream,
    parallel,
    part::{Event, GeometryPart},
    simulate::{EmitterState, Trails},
    step::{Budget, Step},
};

/// The frame that prewarming and seeking take.
const REPLAY_FRAME: f32 = 1.0 / 60.0;
/// A longer replay takes longer steps.
const MAX_REPLAY_STEPS: u32 = 3600;
/// A replay that has stepped this many particles takes the rest of its time in one step.
const MAX_REPLAY_WORK: usize = 1 << 29;

/// Stepping an emitter with no particles costs about as much as stepping this many.
const EMITTER_WORK: usize = 64;
/// How many simulations make one piece of work for a thread.
const SIMULATIONS_PER_JOB: usize = 16;
/// Some thirty years. Beyond that, an `f64` clock would no longer resolve a step well.
const MAX_SEEK: f32 = 1e9;
/// Rounds a count of steps up, unless only rounding has taken it beyond a whole number.
const ROUND_UP: f32 = 0.9999;

/// Particles that the host asks for.
#[derive(Clone, Copy)]
struct EmitRequest {
    /// `None` for all that are no sub-emitters.
    emitter: Option<usize>,
    count: u32,
}

impl Simulation {
    /// Moves on by one frame of this many seconds. Call it once a frame, after the `set_` methods.
    pub fn advance(&mut self, seconds: f32) {
        self.events.clear();
        self.settled = self.settled.map(|_| true);
        let seconds = seconds * self.time_scale;
        if seconds > 0.0 && !self.paused && !self.finish_reported {
            let seconds = seconds.min(Self::MAX_FRAME);
            // Once emission is over it has to run, to finish on time.
            if self.asleep && !self.stopped && self.time() + f64::from(seconds) < self.emission_end {
                self.backlog += f64::from(seconds);
            } else {
                self.catch_up();
                self.take_frame(seconds);
            }
        }
        self.moved_from = None;
        self.last_target = self.target;
        if !self.finish_reported && self.is_finished() {
            self.events.push(Event::Finished);
            self.finish_reported = true;
            self.rest();
        }
    }

    /// Advances many simulations, and draws those that are awake so that [`draw`](Self::draw) has nothing left to do.
    ///
    /// With the `threads` feature they are spread over rayon's threads. The results are the same.
    pub fn advance_all<T: BorrowMut<Self> + Send>(simulations: &mut [T], seconds: f32) {
        let advance = |some: &mut [T]| {
            for simulation in some.iter_mut().map(T::borrow_mut) {
                simulation.advance(seconds);
                if !simulation.asleep {
                    simulation.draw();
                }
            }
        };
        parallel::each(simulations.chunks_mut(SIMULATIONS_PER_JOB), advance, |(), ()| ());
    }

    /// Restarts it and runs to this many seconds, in frames of a sixtieth. No arrivals are reported, and a pause stays.
    ///
    /// Beyond a minute it replays only its longest lifetime, as after sleep.
    pub fn seek(&mut self, seconds: f32) {
        let paused = self.paused;
        self.restart();
        self.paused = paused;
        self.catch_up();
        if seconds > MAX_REPLAY_STEPS as f32 * REPLAY_FRAME {
            self.backlog = seconds.min(MAX_SEEK).into();
            self.catch_up();
        } else if seconds > 0.0 {
            self.replay(seconds.into(), REPLAY_FRAME);
        }
    }

    /// Sets the clock of emission back to the start. Prewarming waits until the node's place is known.
    pub(super) fn rewind(&mut self) {
        let compiled = &*self.program.0;
        for ((state, description), emitter) in
            self.states.iter_mut().zip(&compiled.effect.emitters).zip(&compiled.emitters)
        {
            state.rewind(description, emitter);
        }
        self.backlog = if self.states.iter().all(EmitterState::is_empty) { compiled.warm_up.into() } else { 0.0 };
        self.time = 0.0 - self.backlog;
        self.stopped = false;
        self.finish_reported = false;
        self.drawn = false;
        self.update_emission_end();
    }

    pub(super) fn update_emission_end(&mut self) {
        let compiled = &*self.program.0;
        let ends = compiled.roots().map(|index| compiled.emission_end(index, self.states[index].lag()));
        self.emission_end = ends.reduce(f64::max).unwrap_or(f64::INFINITY);
    }

    #[inline]
    pub(super) fn catch_up(&mut self) {
        if self.backlog > 0.0 {
            self.replay_backlog();
        }
    }

    fn replay_backlog(&mut self) {
        let now = self.time();
        let longest = f64::from(self.program.0.bounds.longest_lifetime);
        if self.backlog > longest {
            self.states.iter_mut().for_each(EmitterState::clear);
            self.time = now - longest;
        }
        self.backlog = 0.0;
        self.replay(now - self.time, if now == 0.0 { REPLAY_FRAME } else { Self::MAX_STEP });
        self.time = now;
    }

    fn step_count(&self, seconds: f32, longest: f32) -> u32 {
        (seconds * self.program.0.step_divisor / longest.min(self.program.0.longest_step) + ROUND_UP).max(1.0) as u32
    }

    /// Steps through this many seconds with the node standing still, and reports nothing.
    fn replay(&mut self, seconds: f64, longest_step: f32) {
        let end = self.time + seconds;
        let events = self.events.len();
        let steps = self.step_count(seconds as f32, longest_step).min(MAX_REPLAY_STEPS);
        let mut work = 0;
        for _ in 0..steps {
            if work > MAX_REPLAY_WORK {
                self.take_step((end - self.time) as f32, None, None);
                break;
            }
            work += self.take_step((seconds / f64::from(steps)) as f32, None, None);
            self.events.truncate(events);
        }
        self.events.truncate(events);
    }

    fn take_frame(&mut self, seconds: f32) {
        // Drawing comes next, and would wait for these in turn.
        Stream::of(&self.parts).fetch_bytes(self.level, size_of::<GeometryPart>());
        Stream::of(&self.buffers).fetch_bytes(self.level, size_of::<PartBuffer>());
        // Most frames are one step, whose arithmetic would all wait for the divisions below.
        if seconds * self.program.0.step_divisor < self.program.0.longest_step {
            self.take_step(seconds, Some(&[0.0, 0.5, 1.0]), None);
            return;
        }
        let steps = self.step_count(seconds, Self::MAX_STEP);
        for step in 0..steps {
            let shares = [0.0, 0.5, 1.0].map(|part| (step as f32 + part) / steps as f32);
            self.take_step(seconds / steps as f32, Some(&shares), None);
        }
    }

    /// `emitter` is `None` for all that are no sub-emitters.
    pub(super) fn emit_now(&mut self, emitter: Option<usize>, count: u32) {
        self.catch_up();
        self.take_step(0.0, None, Some(EmitRequest { emitter, count }));
        self.finish_reported &= self.states.iter().all(EmitterState::is_empty);
    }

    /// Gives the work done, in particles stepped.
    ///
    /// `shares` says how far through the frame the step starts, is halfway and ends, if the node moves meanwhile.
    #[inline(always)]
    fn take_step(&mut self, seconds: f32, shares: Option<&[f32; 3]>, asked: Option<EmitRequest>) -> usize {
        self.trim_state();
        let compiled = &*self.program.0;
        let live = self.particle_count();
        let poses;
        let [before, middle, after] = match (&self.moved_from, shares) {
            (Some(from), Some(shares)) => {
                poses = shares.map(|share| from.toward(&self.pose, share));
                poses.each_ref()
            }
            _ => [&self.pose; 3],
        };
        let target = self.target.map(|target| match self.last_target.zip(shares) {
            Some((last, &[start, _, end])) => [start, end].map(|share| target + (last - target) * (1.0 - share)),
            None => [target; 2],
        });
        let Self { time: from, rate, .. } = *self;
        let step = Step {
            from,
            seconds,
            before,
            middle,
            after,
            outline: &self.outline,
            target,
            rate,
            emitting: !self.stopped,
        };
        let room = self.max_particles.saturating_sub(live);
        let mut budget = Budget::new(room);
        if compiled.has_trails {
            budget.trail_points = Trails::room(self.states.iter().filter_map(|state| state.trails.as_deref()));
        }
        for &index in &compiled.parents_first {
            let emitter = &compiled.emitters[index];
            let state = &mut self.states[index];
            if let Some(request) = asked
                && request.emitter.map_or(!emitter.is_sub, |asked_index| asked_index == index)
            {
                state.emit(emitter, request.count, &step, &mut budget);
            }
            state.step(emitter, &step, &mut budget);
            if target.is_some() && emitter.modules.attraction.is_some() {
                self.events.extend(std::iter::repeat_n(Event::Arrived { emitter: index }, state.died));
            }
            if emitter.modules.sub_emitters.is_some() {
                EmitterState::run_sub_emitters(&mut self.states, &compiled.emitters, index, &step, &mut budget);
            }
        }
        let work = live + budget.spent(room) + EMITTER_WORK * compiled.emitters.len();
        self.time = from + f64::from(seconds);
        self.drawn = false;
        if budget.exceeded {
            self.warn_of_budget();
        }
        work
    }
}
