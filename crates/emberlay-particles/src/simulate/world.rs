//! What becomes of particles and trails in the world when the world changes, or the node jumps.

use glam::{Mat3A, Vec3A};

use super::state::EmitterState;
use crate::{
    compile::CompiledEmitter,
    numeric::MIN_DIVISOR,
    pool::row,
    space::{Pose, Space},
};

impl EmitterState {
    /// Moves what lies in the world to another one, in which the node has this pose.
    pub fn rebase(&mut self, emitter: &CompiledEmitter, change: &Pose, node: &Pose) {
        let new_from_old = change.world_from_node();
        if let (Some(trails), Some(trail)) = (&mut self.trails, &emitter.modules.trail)
            && trail.space == Space::World
        {
            trails.rebase(change);
        }
        let Some(scale_row) = emitter.rows.scale else { return };
        self.motion.modules.rebase(change, node);
        let roll = emitter.start.clockwise * -change.unmirrored_rotation().x_axis.truncate().to_angle().to_degrees();
        let squares = Mat3A::from_cols_array(&new_from_old.matrix3.to_cols_array().map(|entry| entry * entry));
        let pool = &mut self.pool;
        for slot in 0..pool.len() {
            let scale = pool.vector(slot, scale_row).abs();
            let mirror = pool.vector(slot, scale_row).signum();
            let new_scale = (squares * (scale * scale)).map(f32::sqrt).max(Vec3A::splat(MIN_DIVISOR));
            pool.set_vector(slot, scale_row, new_scale * mirror * change.mirror);
            pool.set_vector(slot, row::POSITION, new_from_old.transform_point3a(pool.vector(slot, row::POSITION)));
            pool.set(slot, row::ROLL, pool.get(slot, row::ROLL) + roll * mirror.x * mirror.y);
            for row in emitter.rows.velocities() {
                pool.set_vector(slot, row, new_from_old.matrix3 * (pool.vector(slot, row) * scale) / new_scale);
            }
        }
    }

    /// Ends the ribbons and trails that would stretch across a jump of the node.
    pub fn cut_strips(&mut self, emitter: &CompiledEmitter) {
        let pool = &mut self.pool;
        if let Some(row) = emitter.rows.cut {
            let number = pool.live_slots().map(|slot| pool.get(slot, row)).fold(0.0, f32::max) + 1.0;
            for slot in 0..pool.len() {
                if pool.get(slot, row) == 0.0 {
                    pool.set(slot, row, number);
                }
            }
        }
        if let (Some(trails), Some(row), Some(trail)) = (&mut self.trails, emitter.rows.trail, &emitter.modules.trail)
            && trail.space != emitter.spaces.space
        {
            self.appearance.refresh(emitter, pool);
            trails.detach_all(row, pool, &self.appearance);
        }
    }
}
