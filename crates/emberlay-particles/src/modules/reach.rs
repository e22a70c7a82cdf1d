//! The terms in which modules bound what they do to a particle.

use glam::Vec2;

use super::emitter::Emitter;

/// √2 / 2, rounded up so that bounds hold.
pub const HALF_SQUARE_DIAGONAL: f32 = 0.71;

/// Bounds on the particles of one emitter, in its own units and seconds. Each module adds to them.
#[derive(Clone, Debug)]
pub struct EmitterReach {
    /// There is no bound on where particles or trails are drawn, so the effect never sleeps.
    pub unbounded: bool,
    pub lifetime: f32,
    /// How far from the emitter a particle can be born, apart from the node's outline.
    pub start_distance: f32,
    pub start_speed: f32,
    /// The greatest size at birth.
    pub start_size: f32,
    /// The most that the size at birth is multiplied by at any age. Modules multiply this.
    pub size_factor: f32,

    /// Acceleration in any direction.
    pub acceleration: f32,
    /// The most that gravity accelerates particles upward, and downward.
    pub gravity: Vec2,
    /// Whether a fall can be turned away from the vertical, or reversed.
    pub deflects_gravity: bool,
    /// Speed on top of a particle's own.
    pub added_speed: f32,
    /// The share of a parent particle's speed that is passed on.
    pub inherited_share: f32,
    /// Multiplies all motion.
    pub multiplier: f32,
    /// Whether something takes speed away.
    pub slows: bool,
    /// The least share of its speed that every particle loses in a second.
    pub min_drag: Option<f32>,
    pub orbit: Option<OrbitReach>,

    /// A trail's width, if it is fixed.
    pub trail_width: f32,
    /// A trail's width in particle sizes, if it is not.
    pub trail_width_per_size: f32,
    /// How long a trail outlasts its particle, in lifetimes of the particle.
    pub trail_lifetime: f32,
    /// Whether that is multiplied by the start size.
    pub trail_lifetime_by_size: bool,
}

/// Bounds on motion around a centre.
#[derive(Clone, Copy, Debug)]
pub struct OrbitReach {
    /// From the emitter.
    pub center_distance: f32,
    pub degrees_per_second: f32,
    pub center_moves: bool,
}

impl EmitterReach {
    /// Of particles with an emitter's start values, before any module acts on them.
    pub fn new(Emitter { lifetime, speed, size, .. }: &Emitter, start_distance: f32) -> Self {
        Self {
            unbounded: false,
            lifetime: lifetime.limits().1.max(0.0),
            start_distance,
            start_speed: speed.max_abs(),
            start_size: size.max_abs(),
            size_factor: 1.0,
            acceleration: 0.0,
            gravity: Vec2::ZERO,
            deflects_gravity: false,
            added_speed: 0.0,
            inherited_share: 0.0,
            multiplier: 1.0,
            slows: false,
            min_drag: None,
            orbit: None,
            trail_width: 0.0,
            trail_width_per_size: 0.0,
            trail_lifetime: 0.0,
            trail_lifetime_by_size: false,
        }
    }

    /// Bounds on particles that have had either values, or first the one and then the other.
    pub fn union(&self, other: &Self) -> Self {
        let orbits = self.orbit.into_iter().chain(other.orbit);
        Self {
            unbounded: self.unbounded || other.unbounded,
            lifetime: self.lifetime.max(other.lifetime),
            start_distance: self.start_distance.max(other.start_distance),
            start_speed: self.start_speed.max(other.start_speed),
            start_size: self.start_size.max(other.start_size),
            size_factor: self.size_factor.max(other.size_factor),
            acceleration: self.acceleration.max(other.acceleration),
            gravity: self.gravity.max(other.gravity),
            deflects_gravity: self.deflects_gravity || other.deflects_gravity,
            added_speed: self.added_speed.max(other.added_speed),
            inherited_share: self.inherited_share.max(other.inherited_share),
            multiplier: self.multiplier.max(other.multiplier),
            slows: self.slows || other.slows,
            min_drag: self.min_drag.zip(other.min_drag).map(|(own, other)| own.min(other)),
            orbit: orbits.reduce(|own, other| OrbitReach {
                center_distance: own.center_distance.max(other.center_distance),
                degrees_per_second: own.degrees_per_second.max(other.degrees_per_second),
                center_moves: own.center_moves || other.center_moves || own.center_distance != other.center_distance,
            }),
            trail_width: self.trail_width.max(other.trail_width),
            trail_width_per_size: self.trail_width_per_size.max(other.trail_width_per_size),
            trail_lifetime: self.trail_lifetime.max(other.trail_lifetime),
            trail_lifetime_by_size: self.trail_lifetime_by_size || other.trail_lifetime_by_size,
        }
    }

    /// The greatest size at any age.
    pub fn size(&self) -> f32 {
        self.start_size * self.size_factor
    }
}
