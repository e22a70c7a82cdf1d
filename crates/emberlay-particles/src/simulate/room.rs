//! The room that deaths make under an emitter's cap, and when in the step they make it.

use std::ops::Deref;

use super::{motion::advance_blocks, weather::Weather};
use crate::{
    compile::Plan,
    lanes::{F, Mask, Simd, dispatch},
    pool::{Block, END, Pool, blocks, row},
};

/// The share of its life by which a particle may end early, so that a birth at the very moment of its death has room
/// however its age was rounded.
const EARLY: f32 = 2e-4;
/// How many particles are copied at a time. It is whole blocks on every level.
const REHEARSED: usize = 128;

#[derive(Clone, Debug, Default)]
pub struct Room {
    /// Seconds into the coming step, the earliest first.
    deaths: Vec<f32>,
    /// How many of them have passed, once the cap has made them worth knowing.
    passed: Option<usize>,
    /// Working memory.
    copy: Vec<f32>,
}

impl Room {
    pub fn expire(&mut self) {
        self.passed = None;
    }

    pub fn is_foreseen(&self) -> bool {
        self.passed.is_some()
    }

    /// Lists the deaths of the coming step.
    pub fn foresee(&mut self, plan: &Plan, pool: &mut Pool, weather: &Weather) {
        self.deaths.clear();
        // A flight may put deaths off.
        if plan.motion.flight.is_none() {
            dispatch!(pool.level, simd => list_deaths(simd, pool, weather.seconds, &mut self.deaths));
        }
        if weather.exact && plan.motion.has_sudden_deaths() {
            self.deaths.clear();
            self.rehearse(plan, pool, weather);
        }
        self.deaths.sort_unstable_by(f32::total_cmp);
        // In Unity, a step's deaths come before its births.
        self.passed = Some(if weather.exact { 0 } else { self.deaths.len() });
    }

    /// Takes the step on a copy, since nothing else tells when a particle will hit a plane or reach its target.
    fn rehearse(&mut self, plan: &Plan, pool: &Pool, weather: &Weather) {
        let (Some(overtime), rows) = (plan.rows.overtime, pool.rows()) else { return };
        for data in pool.data().chunks(REHEARSED * rows) {
            self.copy.clear();
            self.copy.reserve_exact(REHEARSED * rows);
            self.copy.extend(data);
            advance_blocks(pool.level, plan, &mut self.copy, weather);
            dispatch!(pool.level, simd => {
                let mut after = blocks(simd, &self.copy[..], rows);
                for before in blocks(simd, data, rows) {
                    let Some(after) = after.next() else { break };
                    let dying = has_sprouted(&before) & !after.alive();
                    let moments = weather.seconds - after.get(overtime) - EARLY / before.get(row::PACE);
                    self.deaths.extend(&moments.compress(dying).to_array()[..dying.count()]);
                }
            });
        }
    }

    /// How many of the wanted particles fit under the cap, this far into the step. `live` counts the step's births too.
    #[inline]
    pub fn fitting(&mut self, cap: usize, live: usize, wanted: u32, moment: f32) -> u32 {
        let Some(passed) = self.passed.as_mut().filter(|_| live + wanted as usize > cap) else { return wanted };
        *passed += self.deaths[*passed..].partition_point(|&death| death <= moment);
        (cap + *passed).saturating_sub(live).min(wanted as usize) as u32
    }

    /// When there will next be more room in this step.
    pub fn next_death(&self) -> Option<f32> {
        self.deaths.get(self.passed?).copied()
    }
}

/// Which are alive, but for the seeds, which have no lifetime yet.
#[inline(always)]
fn has_sprouted<S: Simd>(block: &Block<S, impl Deref<Target = [f32]>>) -> Mask<S> {
    block.alive() & block.get(row::AGE).gt(0.0)
}

#[inline(always)]
fn list_deaths<S: Simd>(simd: S, pool: &mut Pool, seconds: f32, deaths: &mut Vec<f32>) {
    let rows = pool.rows();
    for mut block in blocks(simd, pool.data_mut(), rows) {
        let (age, pace) = (block.get(row::AGE), block.get(row::PACE));
        let progress = (age + seconds) * pace;
        let dying = has_sprouted(&block) & progress.ge(1.0 - EARLY);
        if dying.any() {
            block.merge(dying & progress.lt(END), row::PACE, pace * (1.0 + 2.0 * EARLY));
            let moments: F<S> = (1.0 - EARLY) / pace - age;
            deaths.extend(&moments.compress(dying).to_array()[..dying.count()]);
        }
    }
}
