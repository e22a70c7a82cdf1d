//! When particles will die in the coming step, for births that wait for room under an emitter's cap.

use std::ops::Deref;

use super::motion::MotionPass;
use crate::{
    lanes::{F, Mask, Simd, dispatch},
    pool::{Block, END, Pool, blocks, row},
};

/// The share of its life by which a particle may end early, so that a birth at the very moment of its death has room
/// however its age was rounded.
const EARLY: f32 = 2e-4;
/// How many particles are copied at a time. It is whole blocks on every level.
const COPIED_SLOTS: usize = 128;

/// The deaths of the coming step.
#[derive(Clone, Debug, Default)]
pub struct DeathForecast {
    /// Seconds into the coming step, the earliest first.
    times: Vec<f32>,
    /// How many of them have passed, once the cap has made them worth knowing.
    passed: Option<usize>,
    /// Working memory.
    copy: Vec<f32>,
}

impl DeathForecast {
    pub fn expire(&mut self) {
        self.passed = None;
    }

    pub fn is_predicted(&self) -> bool {
        self.passed.is_some()
    }

    /// Lists the deaths of the coming step.
    pub fn predict(&mut self, pass: MotionPass, pool: &mut Pool) {
        let MotionPass { emitter, context, .. } = pass;
        self.times.clear();
        // Attraction may put deaths off.
        if emitter.modules.attraction.is_none() {
            dispatch!(pool.level, simd => list_deaths(simd, pool, context.seconds, &mut self.times));
        }
        if context.exact && emitter.needs.kills {
            self.times.clear();
            self.step_a_copy(pass, pool);
        }
        self.times.sort_unstable_by(f32::total_cmp);
        // In Unity, a step's deaths come before its births.
        self.passed = Some(if context.exact { 0 } else { self.times.len() });
    }

    /// Takes the step on a copy, since nothing else tells when a particle will hit a plane or reach its target.
    fn step_a_copy(&mut self, pass: MotionPass, pool: &Pool) {
        let MotionPass { emitter, context, .. } = pass;
        let (Some(after_death), rows) = (emitter.rows.after_death, pool.rows()) else { return };
        for data in pool.data().chunks(COPIED_SLOTS * rows) {
            self.copy.clear();
            self.copy.reserve_exact(COPIED_SLOTS * rows);
            self.copy.extend(data);
            pass.advance_blocks(pool.level, &mut self.copy);
            dispatch!(pool.level, simd => {
                let mut after = blocks(simd, &self.copy[..], rows);
                for before in blocks(simd, data, rows) {
                    let Some(after) = after.next() else { break };
                    let dying = is_born(&before) & !after.alive();
                    let moments = context.seconds - after.get(after_death) - EARLY / before.get(row::INVERSE_LIFETIME);
                    self.times.extend(&moments.compress(dying).to_array()[..dying.count()]);
                }
            });
        }
    }

    /// How many of the wanted particles fit under the cap, this far into the step. `live` counts the step's births too.
    #[inline]
    pub fn fitting(&mut self, cap: usize, live: usize, wanted: u32, moment: f32) -> u32 {
        let Some(passed) = self.passed.as_mut().filter(|_| live + wanted as usize > cap) else { return wanted };
        *passed += self.times[*passed..].partition_point(|&death| death <= moment);
        (cap + *passed).saturating_sub(live).min(wanted as usize) as u32
    }

    /// When there will next be more room in this step.
    pub fn next_death(&self) -> Option<f32> {
        self.times.get(self.passed?).copied()
    }
}

/// Which are alive, but for pending births, which have no lifetime yet.
#[inline(always)]
fn is_born<S: Simd>(block: &Block<S, impl Deref<Target = [f32]>>) -> Mask<S> {
    block.alive() & block.get(row::AGE).gt(0.0)
}

#[inline(always)]
fn list_deaths<S: Simd>(simd: S, pool: &mut Pool, seconds: f32, deaths: &mut Vec<f32>) {
    let rows = pool.rows();
    for mut block in blocks(simd, pool.data_mut(), rows) {
        let age = block.get(row::AGE);
        let inverse_lifetime = block.get(row::INVERSE_LIFETIME);
        let progress = (age + seconds) * inverse_lifetime;
        let dying = is_born(&block) & progress.ge(1.0 - EARLY);
        if dying.any() {
            block.merge(dying & progress.lt(END), row::INVERSE_LIFETIME, inverse_lifetime * (1.0 + 2.0 * EARLY));
            let moments: F<S> = (1.0 - EARLY) / inverse_lifetime - age;
            deaths.extend(&moments.compress(dying).to_array()[..dying.count()]);
        }
    }
}
