//! The terms in which modules bound what they do to a particle.

use glam::Vec2;

use crate::values::{Size, Value};

/// √2 / 2, rounded up so that bounds hold.
pub const HALF_SQUARE_DIAGONAL: f32 = 0.71;

/// Bounds on the particles of one emitter, in its own units and seconds. Each module adds to them.
#[derive(Clone, Debug)]
pub struct EmitterReach {
    /// There is no bound on where particles or trails are drawn, so the effect never sleeps.
    pub unbounded: bool,
    pub lifetime: f32,
    /// The greatest size at birth.
    pub start_size: f32,
    /// The greatest size at any age. Modules multiply it.
    pub size: f32,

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
    /// Of particles with these start values, before any module acts on them.
    pub fn new(lifetime: &Value, size: &Size) -> Self {
        Self {
            unbounded: false,
            lifetime: lifetime.limits().1.max(0.0),
            start_size: size.max_abs(),
            size: size.max_abs(),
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
}
