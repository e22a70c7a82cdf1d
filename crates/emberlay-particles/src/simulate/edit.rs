//! Carries one emitter's state over to an edited description.

use glam::Vec3A;

use super::state::EmitterState;
use crate::{
    compile::CompiledEmitter,
    modules::Emitter,
    parallel::RUN,
    pool::{Pool, row},
    space::{Pose, Space},
    step::{Attribute, AttributeKind},
};

/// One emitter before and after an edit.
pub struct EmitterEdit<'a> {
    pub old_description: &'a Emitter,
    pub old_emitter: &'a CompiledEmitter,
    pub description: &'a Emitter,
    pub emitter: &'a CompiledEmitter,
    /// The simulation's time.
    pub time: f64,
    pub pose: &'a Pose,
}

impl EmitterState {
    /// Particles keep their slots, which trails refer to.
    pub fn apply_edit(&mut self, edit: &EmitterEdit) {
        self.keep_place_in_loop(edit);
        self.forget_bursts();
        if edit.description.max_particles < edit.old_description.max_particles {
            self.remove_youngest(edit.old_emitter, edit.description.max_particles as usize);
        }
        if edit.emitter.rows.attributes() != edit.old_emitter.rows.attributes() {
            let pool = with_new_rows(&self.pool, edit);
            let old_pool = std::mem::replace(&mut self.pool, pool);
            if edit.emitter.spaces.space != edit.old_emitter.spaces.space {
                self.change_space(&old_pool, edit);
            }
        }
        self.keep_trails(edit);
        self.appearance.expire();
    }

    /// Has the next step look for bursts, whose times may have changed.
    pub fn forget_bursts(&mut self) {
        self.without_bursts = 0.0..0.0;
    }

    /// Without this, a slider on `simulation_speed` or `duration` would throw the emitter to and fro in its loop.
    fn keep_place_in_loop(
        &mut self,
        &EmitterEdit { old_description, old_emitter, description, emitter, time, .. }: &EmitterEdit,
    ) {
        let old = &old_emitter.emission.clock;
        let new = &emitter.emission.clock;
        let delay_changed = description.delay != old_description.delay
            || (old_emitter.emission.begin < 0.0) != (emitter.emission.begin < 0.0);
        let loop_changed = new.duration != old.duration || new.looping != old.looping;
        if !delay_changed && !loop_changed && emitter.simulation_speed == old_emitter.simulation_speed {
            return;
        }
        let old_clock = self.clock(old_emitter, time);
        let old_delay = self.delay;
        if delay_changed {
            self.choose_delay(description, emitter);
        }
        let clock = if old_clock <= 0.0 {
            (old_clock + old_delay - self.delay).min(0.0)
        } else if old.looping && loop_changed {
            let loops = if new.looping { (old_clock / old.duration).floor() } else { 0.0 };
            loops * new.duration + (old_clock % old.duration).min(new.duration)
        } else {
            old_clock
        };
        self.clock_offset += clock - self.clock(emitter, time);
    }

    /// Removes particles, and their trails, until no more than `kept` are alive.
    fn remove_youngest(&mut self, emitter: &CompiledEmitter, kept: usize) {
        for slot in self.pool.live_slots().skip(kept).collect::<Vec<_>>() {
            self.pool.remove(slot);
            if let (Some(trails), Some(row)) = (&mut self.trails, emitter.rows.trail) {
                trails.remove(self.pool.bits(slot, row));
            }
            if let Some(count) = self.run_counts.get_mut(slot / RUN) {
                *count = count.saturating_sub(1);
            }
        }
    }

    /// Moves particles between the emitter's space and the world, so that they stay where they show.
    fn change_space(&mut self, old_pool: &Pool, &EmitterEdit { old_emitter, emitter, pose, .. }: &EmitterEdit) {
        let new_from_old =
            emitter.spaces.simulated_from_node(pose) * old_emitter.spaces.simulated_to(Space::Local, pose);
        let scale = if emitter.spaces.is_world() { pose.scale } else { Vec3A::ONE };
        let pool = &mut self.pool;
        for slot in 0..pool.len() {
            let old_scale = old_emitter.rows.scale.map_or(Vec3A::ONE, |row| old_pool.vector(slot, row).abs());
            pool.set_vector(slot, row::POSITION, new_from_old.transform_point3a(pool.vector(slot, row::POSITION)));
            for row in emitter.rows.velocities() {
                pool.set_vector(slot, row, new_from_old.matrix3 * (pool.vector(slot, row) * old_scale) / scale);
            }
            if let Some(row) = emitter.rows.scale {
                pool.set_vector(slot, row, pose.scale * pose.mirror);
            }
        }
    }

    /// Trails stay if they are still drawn in the same space. Otherwise each particle starts a new one.
    fn keep_trails(&mut self, &EmitterEdit { old_emitter, emitter, .. }: &EmitterEdit) {
        let space_of =
            |emitter: &CompiledEmitter| emitter.rows.trail.and(emitter.modules.trail.as_ref()).map(|trail| trail.space);
        if space_of(emitter) != space_of(old_emitter) {
            self.trails = emitter.rows.trail.map(|row| {
                (0..self.pool.len()).for_each(|slot| self.pool.set(slot, row, 0.0));
                Box::default()
            });
        }
    }
}

/// The same particles with the new rows. An attribute that is new to them starts as its kind says.
fn with_new_rows(old_pool: &Pool, &EmitterEdit { old_emitter, emitter, .. }: &EmitterEdit) -> Pool {
    let mut pool = old_pool.with_rows(emitter.rows.count());
    for Attribute { name, rows, kind } in emitter.rows.attributes() {
        let old_rows = old_emitter.rows.attribute(name).map_or(0..0, |old| old.rows.clone());
        let old_rows = old_rows.map(Some).chain(std::iter::repeat(None));
        for (row, old_row) in rows.clone().zip(old_rows) {
            for slot in 0..pool.len() {
                let value = match (old_row, *kind) {
                    (Some(old_row), _) => old_pool.get(slot, old_row),
                    (None, AttributeKind::CopyOf(fixed_row)) => pool.get(slot, fixed_row),
                    (None, AttributeKind::Factor) => 1.0,
                    (None, AttributeKind::Zeroed | AttributeKind::Written | AttributeKind::Velocity) => 0.0,
                };
                pool.set(slot, row, value);
            }
        }
    }
    pool
}
