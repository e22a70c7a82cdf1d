use std::ops::{Deref, Range};

use crate::{
    Angles, Axis, Emitter, Inherit, InheritMode, ShapeKind, Size, Space, TrailMode, Trigger,
    lanes::{F, Simd, V3},
    pool::{Block, row},
    simulate::{Contacts, Motion, Stride},
};

/// Where the attributes are that only some emitters have. Each names the first of its rows.
#[derive(Clone, Debug)]
pub struct Rows {
    pub count: usize,
    /// The rows of each attribute, by which an edited emitter finds them again.
    pub named: Vec<(&'static str, Range<usize>)>,
    /// The start size along y and z.
    pub size: Option<usize>,
    /// Degrees about x and y.
    pub tumble: Option<usize>,
    /// The velocity that modules added in the last step.
    pub added: Option<usize>,
    /// The node's scale at birth. It is negative along an axis that the node mirrored.
    pub scale: Option<usize>,
    /// The emitter's or parent's velocity at birth.
    pub carried: Option<usize>,
    /// Its last and its next reading of the noise.
    pub readings: Option<usize>,
    /// The factor that noise puts on the size.
    pub growth: Option<usize>,
    /// The age at which it sets off for the target.
    pub departure: Option<usize>,
    /// Whether it died in the last step, and how often it bounced.
    pub happened: Option<usize>,
    /// The seconds of the last step that came after its death.
    pub overtime: Option<usize>,
    /// Its [`Stride`] in the last step.
    pub stride: Option<usize>,
    /// How often it has bounced in its life.
    pub bounces: Option<usize>,
    pub contacts: Option<Contacts>,
    /// Its mean spin in the last step, for children that take its roll.
    pub roll_rate: Option<usize>,
    /// The factor on its lifetime and the roll that a seed takes from its parent.
    pub legacy: Option<usize>,
    /// The quaternion by which a seed's parent turns its shape.
    pub aim: Option<usize>,
    /// Which trail it has.
    pub trail: Option<usize>,
    /// Which ribbon it is on.
    pub ribbon: Option<usize>,
    /// In a ribbon in the world: 0, or the number of the jump that has cut it off from its emitter.
    pub cut: Option<usize>,
    /// The share of the way along the node's border or line at which it was born.
    pub anchor: Option<usize>,
    /// How long its sub-emitters have played on it.
    pub clock: Option<usize>,
    /// Two for each of those: the fraction of a particle that it owes, and how many it has emitted.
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
        // A line's visible range may grow, as a fuse's does, and sparks must not slide along it then.
        let follows_node = match emitter.shape.kind {
            ShapeKind::NodeBorder => true,
            ShapeKind::NodeLine => ribbons.is_some(),
            _ => false,
        };
        let riders = emitter.sub_emitters.iter().filter(|sub| sub.on == Trigger::Birth).count();
        let is_watched = has_trails || !emitter.sub_emitters.is_empty() || motion.has_sudden_deaths();
        let has_path = has_trails || riders > 0;
        let splashes = emitter.sub_emitters.iter().any(|sub| sub.on == Trigger::Collision);
        let planes = emitter.collision.as_ref().map_or(0, |collision| collision.planes.len());
        // It cannot bounce off one plane twice in a step.
        let room = if planes > 1 { Contacts::MOST } else { 1 };

        let mut count = row::FIXED;
        let mut named = Vec::new();
        let mut take = |name, needed: bool, rows: usize| {
            named.extend((needed && rows > 0).then_some((name, count..count + rows)));
            count += if needed { rows } else { 0 };
            needed.then(|| count - rows)
        };
        Self {
            size: take("size", matches!(emitter.size, Size::Axes(_)), 2),
            tumble: take("tumble", tumble, 2),
            added: take("added", motion.adds_velocity(), 3),
            scale: take("scale", emitter.space == Space::World, 3),
            carried: take("carried", keeps_initial && motion.inherits_each_step(), 3),
            readings: take("readings", emitter.noise.is_some(), 6),
            growth: take("growth", emitter.noise.as_ref().is_some_and(|noise| !noise.size.is_zero()), 1),
            departure: take("departure", emitter.attraction.is_some(), 1),
            happened: take("happened", is_watched, 1),
            overtime: take("overtime", is_watched, 1),
            stride: take("stride", has_path, Stride::ROWS),
            bounces: take("bounces", planes > 0, 1),
            contacts: take("contacts", planes > 0 && (has_path || splashes), Contacts::ROWS * room)
                .map(|first| Contacts { first, room }),
            roll_rate: take("roll_rate", emitter.sub_emitters.iter().any(|sub| sub.inherit.rotation), 1),
            legacy: take("legacy", inherited.iter().any(|inherit| inherit.lifetime || inherit.rotation), 2),
            aim: take("aim", inherited.iter().any(|inherit| inherit.direction), 4),
            trail: take("trail", has_trails, 1),
            ribbon: take("ribbon", ribbons.is_some_and(|trail| trail.ribbons > 1 || trail.split_by_parent), 1),
            cut: take("cut", ribbons.is_some() && emitter.space == Space::World && !is_sub, 1),
            anchor: take("anchor", follows_node && emitter.space == Space::Local, 1),
            clock: take("clock", riders > 0, 1),
            owed: take("owed", true, 2 * riders).map_or(0..0, |first| first..first + 2 * riders),
            count,
            named,
        }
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
}
