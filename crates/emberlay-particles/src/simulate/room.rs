//! The room that deaths make under an emitter's cap, and when in the step they make it.

use crate::{
    compile::Plan,
    lanes::{F, Simd, dispatch},
    pool::{END, Pool, blocks, row},
};

/// The share of its life by which a particle may end early, so that a birth at the very moment of its death has room
/// however its age was rounded.
const EARLY: f32 = 2e-4;

#[derive(Clone, Debug, Default)]
pub struct Room {
    /// Seconds into the coming step, the earliest first.
    deaths: Vec<f32>,
    /// How many of them have passed, once the cap has made them worth knowing.
    passed: Option<usize>,
}

impl Room {
    pub fn expire(&mut self) {
        self.passed = None;
    }

    /// How many of the wanted particles fit, this far into a step of this many seconds.
    #[inline]
    pub fn fitting(&mut self, plan: &Plan, pool: &mut Pool, wanted: u32, moment: f32, seconds: f32) -> u32 {
        if pool.live + wanted as usize <= plan.max_particles {
            return wanted;
        }
        let passed = self.passed.unwrap_or_else(|| {
            self.deaths.clear();
            // A flight may put deaths off.
            if plan.motion.flight.is_none() {
                dispatch!(pool.level, simd => list_deaths(simd, pool, seconds, &mut self.deaths));
            }
            self.deaths.sort_unstable_by(f32::total_cmp);
            // In Unity, a step's deaths come before its births.
            if plan.is_exact() { 0 } else { self.deaths.len() }
        });
        let passed = passed + self.deaths[passed..].partition_point(|&death| death <= moment);
        self.passed = Some(passed);
        (plan.max_particles + passed).saturating_sub(pool.live).min(wanted as usize) as u32
    }

    /// When there will next be more room in this step.
    pub fn next_death(&self) -> Option<f32> {
        self.deaths.get(self.passed?).copied()
    }
}

#[inline(always)]
fn list_deaths<S: Simd>(simd: S, pool: &mut Pool, seconds: f32, deaths: &mut Vec<f32>) {
    let rows = pool.rows();
    for mut block in blocks(simd, pool.data_mut(), rows) {
        let (age, pace) = (block.get(row::AGE), block.get(row::PACE));
        let progress = (age + seconds) * pace;
        // Seeds have no lifetime yet.
        let dying = block.alive() & age.gt(0.0) & progress.ge(1.0 - EARLY);
        if dying.any() {
            block.merge(dying & progress.lt(END), row::PACE, pace * (1.0 + 2.0 * EARLY));
            let moments: F<S> = (1.0 - EARLY) / pace - age;
            deaths.extend(&moments.compress(dying).to_array()[..dying.count()]);
        }
    }
}
