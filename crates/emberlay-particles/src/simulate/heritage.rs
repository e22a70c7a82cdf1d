//! What a particle passes on to the particles of its sub-emitters.

use glam::{Quat, Vec3A};

use super::Pose;
use crate::{
    compile::Plan,
    pool::{Pool, row},
};

/// What the children that are born at one moment take from their parent.
#[derive(Clone, Copy)]
pub struct Heritage {
    /// The parent's id.
    pub parent: u32,
    /// Where the children's start values are read.
    pub phase: f32,
    pub position: Vec3A,
    /// As a child stores it.
    pub velocity: Vec3A,
    /// Multiplies a child's size.
    pub size: f32,
    pub color: [u8; 4],
    /// Multiplies a child's lifetime.
    pub lifetime: f32,
    pub roll: f32,
    /// The turn of the children's shape, along their emitter's axes.
    pub aim: Quat,
}

impl Heritage {
    /// It changes nothing.
    pub const NEUTRAL: Self = Self {
        parent: 0,
        phase: 0.0,
        position: Vec3A::ZERO,
        velocity: Vec3A::ZERO,
        size: 1.0,
        color: [255; 4],
        lifetime: 1.0,
        roll: 0.0,
        aim: Quat::IDENTITY,
    };

    /// For particles that the host asks a sub-emitter for, which have no parent.
    pub fn at_emitter(plan: &Plan, pose: &Pose) -> Self {
        Self { position: plan.spaces.simulated_from_emitter(pose).translation, ..Self::NEUTRAL }
    }

    /// Fills in a seed.
    #[inline]
    pub fn bequeath(&self, plan: &Plan, pool: &mut Pool, slot: usize) {
        pool.set_vector(slot, row::POSITION, self.position);
        pool.set_vector(slot, row::VELOCITY, self.velocity);
        pool.set(slot, row::SIZE, self.size);
        pool.set_bits(slot, row::COLOR, u32::from_le_bytes(self.color));
        if let Some(legacy) = plan.rows.legacy {
            pool.set(slot, legacy, self.lifetime);
            pool.set(slot, legacy + 1, self.roll);
        }
        if let Some(aim) = plan.rows.aim {
            pool.set_vector(slot, aim, self.aim.xyz().into());
            pool.set(slot, aim + 3, self.aim.w);
        }
    }
}

/// Gives the heritage for births this many of the parent's seconds before the end of the step.
pub type Parent<'a> = &'a dyn Fn(f32) -> Heritage;
