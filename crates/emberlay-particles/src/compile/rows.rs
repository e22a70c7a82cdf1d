use std::ops::{Deref, Range};

use crate::{
    Angles, Axis, Emitter, Inherit, InheritMode, Size, Space, TrailMode, Trigger,
    lanes::{F, Simd, V3},
    pool::{Block, row},
    simulate::Motion,
};

/// Where the attributes are that only some emitters have. Each names the first of its rows.
#[derive(Clone, Debug)]
pub struct Rows {
    pub count: usize,
    /// The start size along y and z.
    pub size: Option<usize>,
    /// Degrees about x and y.
    pub tumble: Option<usize>,
    /// The velocity that modules added in the last step.
    pub added: Option<usize>,
    /// The node's scale at birth.
    pub scale: Option<usize>,
    /// The emitter's or parent's velocity at birth.
    pub carried: Option<usize>,
    /// The factor that noise puts on the size.
    pub growth: Option<usize>,
    /// The age at which it sets off for the target.
    pub departure: Option<usize>,
    /// Whether it died or bounced in the last step.
    pub happened: Option<usize>,
    /// The factor on its lifetime and the roll that a seed takes from its parent.
    pub legacy: Option<usize>,
    /// The quaternion by which a seed's parent turns its shape.
    pub aim: Option<usize>,
    /// Which trail it has.
    pub trail: Option<usize>,
    /// Which ribbon it is on.
    pub ribbon: Option<usize>,
    /// The age up to which its sub-emitters have played on it.
    pub clock: Option<usize>,
    /// The fraction of a particle that each of those owes.
    pub owed: Range<usize>,
}

impl Rows {
    /// `inherited` is what each of its parents passes on.
    pub fn new(emitter: &Emitter, motion: &Motion, inherited: &[&Inherit]) -> Self {
        let is_sub = !inherited.is_empty();
        let tumbles = |Angles([x, y, _]): &Angles| !x.is_zero() || !y.is_zero();
        let tumble = tumbles(&emitter.rotation)
            || tumbles(&emitter.spin)
            || emitter.spin_by_speed.as_ref().is_some_and(|by| tumbles(&by.spin))
            || (emitter.shape.align_to_direction && emitter.shape.axis == Axis::Z);
        let keeps_initial =
            emitter.inherit_velocity.as_ref().is_some_and(|it| is_sub || it.mode == InheritMode::Initial);
        let trail = |mode| emitter.trail.as_ref().filter(|trail| trail.mode == mode);
        let (has_trails, ribbons) = (trail(TrailMode::Particle).is_some(), trail(TrailMode::Ribbon));
        let riders = emitter.sub_emitters.iter().filter(|sub| sub.on == Trigger::Birth).count();

        let mut count = row::FIXED;
        let mut take = |needed: bool, rows: usize| {
            count += if needed { rows } else { 0 };
            needed.then(|| count - rows)
        };
        Self {
            size: take(matches!(emitter.size, Size::Axes(_)), 2),
            tumble: take(tumble, 2),
            added: take(motion.adds_velocity(), 3),
            scale: take(emitter.space == Space::World, 3),
            carried: take(keeps_initial && motion.inherits_each_step(), 3),
            growth: take(emitter.noise.as_ref().is_some_and(|noise| !noise.size.is_zero()), 1),
            departure: take(emitter.attraction.is_some(), 1),
            happened: take(has_trails || !emitter.sub_emitters.is_empty(), 1),
            legacy: take(inherited.iter().any(|inherit| inherit.lifetime || inherit.rotation), 2),
            aim: take(inherited.iter().any(|inherit| inherit.direction), 4),
            trail: take(has_trails, 1),
            ribbon: take(ribbons.is_some_and(|trail| trail.ribbons > 1 || trail.split_by_parent), 1),
            clock: take(riders > 0, 1),
            owed: take(true, riders).map_or(0..0, |first| first..first + riders),
            count,
        }
    }

    #[inline(always)]
    pub fn scale_of<S: Simd>(&self, block: &Block<S, impl Deref<Target = [f32]>>) -> V3<S> {
        match self.scale {
            Some(row) => block.vector(row),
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
}
