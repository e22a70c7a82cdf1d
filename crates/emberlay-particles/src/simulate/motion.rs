//! One step for every particle of an emitter.
//!
//! With [`Stepping::Exact`](crate::Stepping), modules give their mean over the step, and the velocity is followed
//! through it. With Unity's, they are read at its start, the velocity changes at once, and the position uses the new one.

use fearless_simd::Level;

use super::integrate::Integrator;
use crate::{
    compile::CompiledEmitter,
    lanes::{F, Mask, Simd, dispatch, unhoisted},
    lookahead::Stream,
    modules::{CompiledPlane, ModuleStates, MotionStage},
    numeric::MIN_DIVISOR,
    parallel::{self, RUN},
    pool::{AHEAD, BlockMut, END, Pool, blocks, row},
    step::{BOUNCED, DIED, Decay, Moving, Rows, StepContext, StepParabola, Substep},
};

/// What an emitter's motion keeps from step to step.
#[derive(Clone, Debug, Default)]
pub struct MotionState {
    /// How many steps have been taken.
    pub steps: u32,
    pub modules: ModuleStates,
    /// Working memory: the collision planes in the present step.
    planes: Vec<CompiledPlane>,
}

impl MotionState {
    /// Goes back to the start, and keeps the memory.
    pub fn reset(&mut self) {
        self.steps = 0;
        self.modules = ModuleStates::default();
    }

    /// Call it once in each step, before particles are moved.
    #[inline]
    pub fn update(&mut self, emitter: &CompiledEmitter, context: &StepContext) {
        emitter.modules.update(&mut self.modules, context);
        if let Some(collision) = &emitter.modules.collision {
            self.planes.clear();
            self.planes.extend(collision.planes(context));
        }
    }
}

/// One emitter's motion in one step.
#[derive(Clone, Copy)]
pub struct MotionPass<'a> {
    pub emitter: &'a CompiledEmitter,
    pub state: &'a MotionState,
    pub context: &'a StepContext<'a>,
}

impl MotionPass<'_> {
    /// Steps every particle. If there is more than one run of slots, it counts the survivors in each.
    #[inline]
    pub fn advance(&self, pool: &mut Pool, run_counts: &mut Vec<u32>) {
        let level = pool.level;
        let step = |data: &mut [f32]| self.advance_blocks(level, data);
        pool.live = match pool.len() {
            0 => 0,
            1..=RUN => step(pool.data_mut()),
            slots => {
                run_counts.resize(slots.div_ceil(RUN), 0);
                let work = |(data, count): (&mut [f32], &mut u32)| {
                    *count = step(data) as u32;
                    *count as usize
                };
                parallel::each(
                    pool.data_mut().chunks_mut(RUN * self.emitter.rows.count()).zip(run_counts),
                    work,
                    |a, b| a + b,
                )
            }
        };
    }

    /// Steps some of a pool's blocks, and counts the survivors.
    #[inline(always)]
    pub fn advance_blocks(&self, level: Level, data: &mut [f32]) -> usize {
        let Self { emitter, state, context } = *self;
        match (emitter.fits_fast_step, emitter.rows.events) {
            (true, None) => dispatch!(level, simd => fast_kernel::<_, false>(simd, emitter, data, context)),
            (true, Some(_)) => dispatch!(level, simd => fast_kernel::<_, true>(simd, emitter, data, context)),
            (false, _) => dispatch!(level, simd => full_kernel(simd, emitter, state, data, context)),
        }
    }
}

/// Only gravity, drag and spin, which stay in registers. With `EVENTS` particles stop where they die, and their paths are
/// recorded for trails and sub-emitters.
#[inline(always)]
fn fast_kernel<S: Simd, const EVENTS: bool>(
    simd: S,
    emitter: &CompiledEmitter,
    data: &mut [f32],
    context: &StepContext,
) -> usize {
    let modules = &emitter.modules;
    let rows = emitter.rows.count();
    let gravity = modules.gravity.as_ref().map(|gravity| gravity.uniforms(context)).unwrap_or_default();
    let spin = modules.spin.as_ref().and_then(|spin| spin.steady());
    let StepContext { seconds: step_seconds, exact, .. } = *context;
    let mut decay = Decay::new(F::splat(simd, 0.0));
    let mut live = 0;
    let mut ahead = Stream::of(data).skip(AHEAD * rows);
    for mut block in blocks(simd, data, rows) {
        ahead.fetch::<S, { row::FIXED }>(simd);
        let id = block.bits(row::ID);
        let age = block.get(row::AGE) + step_seconds;
        let was_alive = block.alive();
        let duration = age.min(step_seconds);
        let mut lived = duration;
        if EVENTS {
            ahead.fetch::<S, { StepParabola::ROWS + 3 }>(simd);
            let to_live = 1.0 / block.get(row::INVERSE_LIFETIME) - block.get(row::AGE).max(0.0);
            lived = was_alive.select(duration.min(to_live).max(0.0), 0.0);
        }
        let seconds = if exact { lived } else { duration };
        if let Some(spin) = spin {
            spin.step(&mut block, id, seconds);
        }
        let velocity = block.vector(row::VELOCITY);
        let gain = gravity.acceleration(simd, id).times(seconds);
        let substep = match &modules.drag {
            Some(drag) => {
                let loss = drag.fixed_coefficient(id, block.get(row::SIZE)) * seconds;
                match exact {
                    true => {
                        // With one drag for all, only blocks with newborn particles differ from the block before.
                        if (!loss.equals(decay.loss)).any() {
                            decay = Decay::new(loss);
                        }
                        decay.follow(velocity, gain)
                    }
                    false => Substep::steady(drag.at_once(velocity + gain, loss)),
                }
            }
            None if exact => Substep::free(velocity, gain),
            None => Substep::steady(velocity + gain),
        };
        let mut displacement = substep.mean.times(lived);
        if emitter.rows.scale.is_some() {
            displacement = displacement * emitter.rows.scale_of(&block);
        }
        let start = block.vector(row::POSITION);
        block.set_vector(row::POSITION, start + displacement);
        block.set_vector(row::VELOCITY, substep.end);
        block.set(row::AGE, age);
        let alive = (age * block.get(row::INVERSE_LIFETIME)).lt(END);
        live += alive.count();
        if EVENTS {
            if let Some(row) = emitter.rows.parabola {
                let straight = (substep.end * emitter.rows.scale_of(&block)).times(lived);
                StepParabola::record(&mut block, row, start, straight - displacement, duration);
            }
            let died = (was_alive & !alive).select(DIED as f32, 0.0);
            store_events(&emitter.rows, &mut block, died, duration - lived);
        }
    }
    live
}

#[inline(always)]
fn full_kernel<S: Simd>(
    simd: S,
    emitter: &CompiledEmitter,
    state: &MotionState,
    data: &mut [f32],
    context: &StepContext,
) -> usize {
    let rows = &emitter.rows;
    let modules = emitter.modules.active_motion(&state.modules, context);
    let gravity = emitter.modules.gravity.as_ref().map(|gravity| gravity.uniforms(context)).unwrap_or_default();
    let integrator = Integrator::new(emitter, &state.planes, context);
    let mut live = 0;
    let mut ahead = Stream::of(data).skip(AHEAD * rows.count());
    for mut block in blocks(simd, data, rows.count()) {
        ahead.fetch::<S, { row::FIXED }>(simd);
        let (modules, gravity, integrator) = (unhoisted(&modules), unhoisted(&gravity), unhoisted(&integrator));
        let (rows, context) = (unhoisted(rows), unhoisted(context));
        let was_alive = block.alive();
        modules.set_lifetimes(was_alive, &mut block);
        let mut moving = Moving::load(&block, was_alive, context);
        moving.acceleration = gravity.acceleration(simd, moving.id);

        modules.step(MotionStage::Forces, &mut moving, &mut block, context);
        modules.step(MotionStage::Steering, &mut moving, &mut block, context);
        integrator.advance(&mut moving, &mut block);
        moving.added = moving.added + moving.added_change;
        modules.step(MotionStage::Moved, &mut moving, &mut block, context);
        modules.step(MotionStage::Rotation, &mut moving, &mut block, context);

        live += store(&moving, was_alive, rows, &mut block).count();
    }
    live
}

/// Writes particles back after a step, with what later passes need to know of it. Gives those that are alive.
#[inline(always)]
fn store<S: Simd>(moving: &Moving<S>, was_alive: Mask<S>, rows: &Rows, block: &mut BlockMut<S>) -> Mask<S> {
    let alive = (moving.age * moving.inverse_lifetime).lt(END);
    if let Some(row) = rows.parabola {
        let straight = (moving.total_velocity() * moving.scale).times(moving.elapsed() * moving.multiplier);
        StepParabola::record(block, row, moving.start, straight - (moving.position - moving.start), moving.duration);
    }
    if let Some(row) = rows.roll_rate {
        block.set(row, (moving.rotation.z - block.get(row::ROLL)) / moving.elapsed().max(MIN_DIVISOR));
    }
    block.set_vector(row::POSITION, moving.position);
    block.set_vector(row::VELOCITY, moving.velocity);
    block.set(row::AGE, moving.age);
    block.set(row::ROLL, moving.rotation.z);
    if let Some(row) = rows.tumble {
        block.set(row, moving.rotation.x);
        block.set(row + 1, moving.rotation.y);
    }
    if let Some(row) = rows.added {
        block.set_vector(row, moving.added);
    }
    let events = moving.bounces * BOUNCED as f32 + alive.select(0.0, DIED as f32);
    store_events(rows, block, was_alive.select(events, 0.0), moving.remaining);
    alive
}

#[inline(always)]
fn store_events<S: Simd>(rows: &Rows, block: &mut BlockMut<S>, events: F<S>, after_death: F<S>) {
    if let (Some(events_row), Some(after_death_row)) = (rows.events, rows.after_death) {
        block.set(events_row, events);
        block.set(after_death_row, after_death.max(0.0));
    }
}
