//! What a particle passes on to the particles of its sub-emitters.

use glam::{Quat, Vec3A};

use crate::{
    compile::CompiledEmitter,
    pool::{Pool, row},
    space::Pose,
};

/// What the children that are born at one moment take from their parent.
#[derive(Clone, Copy)]
pub struct Inherited {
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
    /// The rotation of the children's shape, along their emitter's axes.
    pub shape_rotation: Quat,
}

impl Inherited {
    /// Changes nothing.
    pub const NEUTRAL: Self = Self {
        parent: 0,
        phase: 0.0,
        position: Vec3A::ZERO,
        velocity: Vec3A::ZERO,
        size: 1.0,
        color: [255; 4],
        lifetime: 1.0,
        roll: 0.0,
        shape_rotation: Quat::IDENTITY,
    };

    /// For particles that the host asks a sub-emitter for, which have no parent.
    pub fn at_emitter(emitter: &CompiledEmitter, pose: &Pose) -> Self {
        Self { position: emitter.spaces.simulated_from_emitter(pose).translation, ..Self::NEUTRAL }
    }

    /// Fills in a pending birth.
    #[inline]
    pub fn write_to(&self, emitter: &CompiledEmitter, pool: &mut Pool, slot: usize) {
        pool.set_vector(slot, row::POSITION, self.position);
        pool.set_vector(slot, row::VELOCITY, self.velocity);
        pool.set(slot, row::SIZE, self.size);
        pool.set_bits(slot, row::COLOR, u32::from_le_bytes(self.color));
        if let Some(row) = emitter.rows.inherited {
            pool.set(slot, row, self.lifetime);
            pool.set(slot, row + 1, self.roll);
        }
        if let Some(row) = emitter.rows.shape_rotation {
            pool.set_vector(slot, row, self.shape_rotation.xyz().into());
            pool.set(slot, row + 3, self.shape_rotation.w);
        }
    }
}

/// Gives what is inherited by births this many of the parent's seconds before the end of the step.
pub type Parent<'a> = &'a dyn Fn(f32) -> Inherited;
