//! Carries one emitter's state over to an edited description.

use glam::Vec3A;

use super::{Pose, System};
use crate::{
    Emitter, Space,
    compile::Plan,
    parallel::RUN,
    pool::{Pool, row},
};

/// One emitter before and after an edit.
pub struct EmitterEdit<'a> {
    pub old_emitter: &'a Emitter,
    pub old_plan: &'a Plan,
    pub emitter: &'a Emitter,
    pub plan: &'a Plan,
    /// The simulation's time.
    pub time: f64,
    pub pose: &'a Pose,
}

impl System {
    /// Particles keep their slots, which trails refer to.
    pub fn apply_edit(&mut self, edit: &EmitterEdit) {
        self.keep_place_in_loop(edit);
        if edit.emitter.max_particles < edit.old_emitter.max_particles {
            self.remove_youngest(edit.old_plan, edit.emitter.max_particles as usize);
        }
        if edit.plan.rows.named != edit.old_plan.rows.named {
            let pool = with_new_rows(&self.pool, edit);
            let old_pool = std::mem::replace(&mut self.pool, pool);
            if edit.plan.spaces.space != edit.old_plan.spaces.space {
                self.change_space(&old_pool, edit);
            }
        }
        self.keep_trails(edit);
        self.looks.expire();
    }

    /// Without this, a slider on `simulation_speed` or `duration` would throw the emitter to and fro in its loop.
    fn keep_place_in_loop(&mut self, &EmitterEdit { old_emitter, old_plan, emitter, plan, time, .. }: &EmitterEdit) {
        let (old, new) = (&old_plan.schedule, &plan.schedule);
        let delay_changed = emitter.delay != old_emitter.delay || (old.begin < 0.0) != (new.begin < 0.0);
        let loop_changed = new.duration != old.duration || new.looping != old.looping;
        if !delay_changed && !loop_changed && plan.speed == old_plan.speed {
            return;
        }
        let (old_clock, old_delay) = (self.clock(old_plan, time), self.delay);
        if delay_changed {
            self.choose_delay(emitter, plan);
        }
        let clock = if old_clock <= 0.0 {
            (old_clock + old_delay - self.delay).min(0.0)
        } else if old.looping && loop_changed {
            let loops = if new.looping { (old_clock / old.duration).floor() } else { 0.0 };
            loops * new.duration + (old_clock % old.duration).min(new.duration)
        } else {
            old_clock
        };
        self.clock_offset += clock - self.clock(plan, time);
    }

    /// Removes particles, and their trails, until no more than `kept` are alive.
    fn remove_youngest(&mut self, plan: &Plan, kept: usize) {
        for slot in self.pool.live_slots().skip(kept).collect::<Vec<_>>() {
            self.pool.remove(slot);
            if let (Some(trails), Some(row)) = (&mut self.trails, plan.rows.trail) {
                trails.remove(self.pool.bits(slot, row));
            }
            if let Some(count) = self.run_counts.get_mut(slot / RUN) {
                *count = count.saturating_sub(1);
            }
        }
    }

    /// Moves particles between the emitter's space and the world, so that they stay where they show.
    fn change_space(&mut self, old_pool: &Pool, &EmitterEdit { old_plan, plan, pose, .. }: &EmitterEdit) {
        let new_from_old = plan.spaces.simulated_from_node(pose) * old_plan.spaces.simulated_to(Space::Local, pose);
        let scale = if plan.spaces.is_world() { pose.scale } else { Vec3A::ONE };
        let pool = &mut self.pool;
        for slot in 0..pool.len() {
            let old_scale = old_plan.rows.scale.map_or(Vec3A::ONE, |row| old_pool.vector(slot, row).abs());
            pool.set_vector(slot, row::POSITION, new_from_old.transform_point3a(pool.vector(slot, row::POSITION)));
            for row in [Some(row::VELOCITY), plan.rows.added, plan.rows.carried].into_iter().flatten() {
                pool.set_vector(slot, row, new_from_old.matrix3 * (pool.vector(slot, row) * old_scale) / scale);
            }
            if let Some(row) = plan.rows.scale {
                pool.set_vector(slot, row, pose.scale * pose.mirror);
            }
        }
    }

    /// Trails stay if they are still drawn in the same space. Otherwise each particle starts a new one.
    fn keep_trails(&mut self, &EmitterEdit { old_plan, plan, .. }: &EmitterEdit) {
        let space_of = |plan: &Plan| plan.rows.trail.and(plan.streak.as_ref()).map(|trail| trail.space(plan));
        if space_of(plan) != space_of(old_plan) {
            self.trails = plan.rows.trail.map(|row| {
                (0..self.pool.len()).for_each(|slot| self.pool.set(slot, row, 0.0));
                Box::default()
            });
        }
    }
}

/// The same particles with the rows of the new plan. An attribute that is new to them starts at a neutral value.
fn with_new_rows(old_pool: &Pool, &EmitterEdit { old_plan, plan, .. }: &EmitterEdit) -> Pool {
    let mut pool = old_pool.with_rows(plan.rows.count);
    for (name, rows) in &plan.rows.named {
        let old_rows = old_plan.rows.named.iter().find(|old| old.0 == *name).map_or(0..0, |old| old.1.clone());
        let old_rows = old_rows.map(Some).chain(std::iter::repeat(None));
        for (row, old_row) in rows.clone().zip(old_rows) {
            for slot in 0..pool.len() {
                let value = match old_row {
                    Some(old_row) => old_pool.get(slot, old_row),
                    None if Some(rows.start) == plan.rows.size => pool.get(slot, row::SIZE),
                    None if Some(row) == plan.rows.departure => pool.get(slot, row::AGE),
                    None if Some(row) == plan.rows.growth => 1.0,
                    None => 0.0,
                };
                pool.set(slot, row, value);
            }
        }
    }
    pool
}
