//! Gives births their slots, as far as the cap and the budget allow. `birth.rs` then makes particles of them.

use std::ops::Range;

use super::{
    inherited::{Inherited, Parent},
    motion::MotionPass,
    state::EmitterState,
};
use crate::{
    compile::CompiledEmitter,
    modules::{Births, Sweep},
    pool::row,
    step::{Budget, Step},
};

/// How the times of some births relate to the step.
pub struct Timing {
    /// Their clock at the end of the step.
    pub now: f64,
    /// The emitter's own seconds for each second of that clock.
    pub ratio: f32,
    /// The length of a loop on that clock.
    pub duration: f64,
}

impl Timing {
    /// The seconds from this time to the end of the step.
    fn since(&self, time: f64) -> f32 {
        (self.now - time).max(0.0) as f32
    }
}

impl EmitterState {
    /// Spawns particles for the coming step, which must take no time.
    pub fn emit(&mut self, emitter: &CompiledEmitter, count: u32, step: &Step, budget: &mut Budget) {
        let now = self.clock(emitter, step.from);
        let duration = emitter.emission.clock.duration;
        let parent: Parent = &|_| Inherited::at_emitter(emitter, step.after);
        let births = Births { number: self.key.wrapping_add(self.births), ..Births::burst(count, now) };
        let timing = Timing { now, ratio: 1.0, duration };
        self.spawn(emitter, births, &timing, emitter.is_sub.then_some(parent), step, budget);
    }

    /// Queues the births that the cap has room for at their moments.
    #[inline]
    pub(super) fn spawn(
        &mut self,
        emitter: &CompiledEmitter,
        births: Births,
        timing: &Timing,
        parent: Option<Parent>,
        step: &Step,
        budget: &mut Budget,
    ) {
        if self.pool.live + births.count as usize <= emitter.max_particles {
            self.queue_births(emitter, births, timing, parent, step, budget);
        } else {
            self.spawn_at_cap(emitter, births, timing, parent, step, budget);
        }
    }

    fn spawn_at_cap(
        &mut self,
        emitter: &CompiledEmitter,
        mut births: Births,
        timing: &Timing,
        parent: Option<Parent>,
        step: &Step,
        budget: &mut Budget,
    ) {
        let seconds = step.seconds * emitter.simulation_speed;
        if !self.deaths.is_predicted() {
            let context = self.context(emitter, step);
            self.motion.update(emitter, &context);
            self.deaths.predict(MotionPass { emitter, state: &self.motion, context: &context }, &mut self.pool);
        }
        let mut earliest = 0.0_f32;
        while births.count > 0 {
            let moment = (seconds - (timing.now - births.first) as f32 * timing.ratio).max(earliest);
            let fitting = self.deaths.fitting(emitter.max_particles, self.pool.live, births.count, moment);
            self.queue_births(emitter, births.split_off(fitting), timing, parent, step, budget);
            let Some(death) = self.deaths.next_death().filter(|_| births.interval > 0.0) else { break };
            births.split_off(births.count_before(timing.now - f64::from((seconds - death) / timing.ratio)));
            earliest = death;
        }
    }

    /// Appends a slot for each birth, filled in as `birth.rs` reads it.
    fn queue_births(
        &mut self,
        emitter: &CompiledEmitter,
        births: Births,
        timing: &Timing,
        parent: Option<Parent>,
        step: &Step,
        budget: &mut Budget,
    ) {
        let count = budget.spend_births(births.count as usize);
        let first = self.pool.append(count);
        let seconds = step.seconds * emitter.simulation_speed;
        for (slot, index) in (first..first + count).zip(0..) {
            let since = timing.since(births.time_of(index));
            self.pool.set(slot, row::AGE, (since * timing.ratio).min(seconds) - seconds);
        }
        if emitter.shape.desc.sweep != Sweep::Random || emitter.start.needs_phase || emitter.rows.ribbon.is_some() {
            self.fill_in_births(emitter, births, first..first + count, timing, parent);
        }
        self.pending += count;
    }

    /// Gives pending births what only some emitters need beyond their age.
    #[inline(never)]
    fn fill_in_births(
        &mut self,
        emitter: &CompiledEmitter,
        births: Births,
        slots: Range<usize>,
        timing: &Timing,
        parent: Option<Parent>,
    ) {
        let shape = &emitter.shape;
        let mut inherited = None;
        for (slot, index) in slots.clone().zip(0_u32..) {
            let time = births.time_of(index);
            let phase = emitter.emission.clock.phase(time, timing.duration);
            if index == 0 || births.interval > 0.0 {
                inherited = parent.map(|parent| parent(timing.since(time)));
            }
            self.pool.set(slot, row::INVERSE_LIFETIME, inherited.as_ref().map_or(phase, |inherited| inherited.phase));
            if shape.desc.sweep != Sweep::Random {
                let burst = (births.interval == 0.0).then_some(slots.len() as u32);
                self.pool.set(slot, row::ROLL, shape.sweep(time, phase, index, burst));
            }
            if let (Some(row), Some(trail)) = (emitter.rows.ribbon, &emitter.modules.trail) {
                let birth = self.births.wrapping_add(self.pending as u32 + index);
                self.pool.set_bits(slot, row, trail.ribbon_of(birth, inherited.as_ref().map_or(0, |it| it.parent)));
            }
            if let Some(inherited) = &inherited {
                self.pool.set_bits(slot, row::ID, births.number.wrapping_add(index));
                inherited.write_to(emitter, &mut self.pool, slot);
            }
        }
    }
}
