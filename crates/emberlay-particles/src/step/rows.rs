//! The attributes that only some emitters' particles have, and the rows of the pool that hold them.

use std::ops::{Deref, Range};

use glam::Vec3A;

use crate::{
    lanes::{F, Simd, V3},
    pool::{Block, Pool, row},
};

/// The `events` row holds `DIED` for a death, plus `BOUNCED` for each bounce.
pub const DIED: u32 = 1;
pub const BOUNCED: u32 = 2;

/// What happens to an attribute outside the module that owns it: at a birth, in an edit, and in a change of space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AttributeKind {
    /// Starts at 0, in new particles and in those that an edit gives the attribute to.
    Zeroed,
    /// A birth leaves whatever the slot held, so the owner must write before it reads. An edit fills in 0.
    Written,
    /// Like `Written`, but an edit fills in 1.
    Factor,
    /// Like `Written`, but an edit copies this fixed row.
    CopyOf(usize),
    /// Like `Written`, and transformed with the stored velocity when particles change to another space.
    Velocity,
}

/// Some numbers that each particle keeps.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    /// An edited emitter finds the old values by this name.
    pub name: &'static str,
    pub rows: Range<usize>,
    pub kind: AttributeKind,
}

/// The layout of an emitter's pool beyond the fixed rows.
///
/// The fields name the first row of each attribute that several passes share. A module keeps the rows of its own
/// attributes itself.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    /// How many rows follow the fixed ones. The type is short so that kernels need no bounds checks for the fixed rows.
    extra: u16,
    attributes: Vec<Attribute>,
    /// The start size along y and z.
    pub size: Option<usize>,
    /// Degrees about x and y.
    pub tumble: Option<usize>,
    /// The velocity that modules added in the last step.
    pub added: Option<usize>,
    /// The node's scale at birth, negative along an axis that the node mirrored.
    pub scale: Option<usize>,
    /// A factor on the size that the last step left.
    pub size_factor: Option<usize>,
    /// [`DIED`] and [`BOUNCED`], for the last step.
    pub events: Option<usize>,
    /// The seconds of the last step that came after the particle's death.
    pub after_death: Option<usize>,
    /// The [`StepParabola`](super::StepParabola) of the last step.
    pub parabola: Option<usize>,
    /// How often the particle has bounced in its life.
    pub bounces: Option<usize>,
    pub contacts: Option<ContactRows>,
    /// The mean spin in the last step, for children that inherit the roll.
    pub roll_rate: Option<usize>,
    /// The factor on the lifetime, and the roll, that a pending birth takes from its parent.
    pub inherited: Option<usize>,
    /// The quaternion by which a pending birth's parent turns the shape.
    pub shape_rotation: Option<usize>,
    /// Which trail the particle has.
    pub trail: Option<usize>,
    /// Which ribbon the particle is on.
    pub ribbon: Option<usize>,
    /// In a ribbon in the world: 0, or the number of the jump that has cut the particle off from its emitter.
    pub cut: Option<usize>,
    /// How far along the node's border or line the particle was born, from 0 to 1.
    pub anchor: Option<usize>,
}

/// The rows that keep a waypoint for each of a particle's bounces in the last step.
#[derive(Clone, Copy, Debug)]
pub struct ContactRows {
    pub first: usize,
    /// How many waypoints there is room for. Later bounces share the last.
    pub capacity: usize,
}

impl Rows {
    /// Gives each particle `count` more numbers, and returns the first of their rows.
    pub fn add(&mut self, name: &'static str, count: usize, kind: AttributeKind) -> usize {
        assert!(self.attribute(name).is_none(), "two attributes are named {name:?}");
        let first = self.count();
        self.attributes.push(Attribute { name, rows: first..first + count, kind });
        self.extra += count as u16;
        first
    }

    pub fn add_if(&mut self, needed: bool, name: &'static str, count: usize, kind: AttributeKind) -> Option<usize> {
        needed.then(|| self.add(name, count, kind))
    }

    /// How many rows there are, with the fixed ones.
    #[inline(always)]
    pub fn count(&self) -> usize {
        row::FIXED + usize::from(self.extra)
    }

    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// The first row of the stored velocity, and of each attribute that is one too.
    pub fn velocities(&self) -> impl Iterator<Item = usize> {
        let others = self.attributes.iter().filter(|attribute| attribute.kind == AttributeKind::Velocity);
        others.map(|attribute| attribute.rows.start).chain([row::VELOCITY])
    }

    /// The node's scale at birth, without its mirroring.
    #[inline(always)]
    pub fn scale_of<S: Simd>(&self, block: &Block<S, impl Deref<Target = [f32]>>) -> V3<S> {
        match self.scale {
            Some(row) => V3::new(block.get(row).abs(), block.get(row + 1).abs(), block.get(row + 2)),
            None => V3::all(F::splat(block.simd, 1.0)),
        }
    }

    /// -1 along each axis that the node mirrored at birth, and otherwise 1.
    #[inline(always)]
    pub fn mirror_of<S: Simd>(&self, block: &Block<S, impl Deref<Target = [f32]>>) -> V3<S> {
        match self.scale {
            Some(row) => block.vector(row).signs(),
            None => V3::all(F::splat(block.simd, 1.0)),
        }
    }

    #[inline(always)]
    pub fn rotation_of<S: Simd>(&self, block: &Block<S, impl Deref<Target = [f32]>>) -> V3<S> {
        match self.tumble {
            Some(tumble) => V3::new(block.get(tumble), block.get(tumble + 1), block.get(row::ROLL)),
            None => V3 { z: block.get(row::ROLL), ..V3::all(F::splat(block.simd, 0.0)) },
        }
    }

    /// The stored velocity and what modules added to it.
    #[inline(always)]
    pub fn velocity_of<S: Simd>(&self, block: &Block<S, impl Deref<Target = [f32]>>) -> V3<S> {
        match self.added {
            Some(added) => block.vector(row::VELOCITY) + block.vector(added),
            None => block.vector(row::VELOCITY),
        }
    }

    /// One particle's total velocity, in the units of its position.
    #[inline]
    pub fn scaled_velocity(&self, pool: &Pool, slot: usize) -> Vec3A {
        let total = pool.vector(slot, row::VELOCITY) + self.added.map_or(Vec3A::ZERO, |row| pool.vector(slot, row));
        self.scale.map_or(total, |row| total * pool.vector(slot, row).abs())
    }
}
