//! Lengths in double precision. Far down a long list an `f32` has no fractions of a pixel left, and its errors add up.

use glam::{DVec2, Vec2};

/// The share by which an `f32` sum of a few lengths may be off: a few of its last bits.
pub const SUM_ERROR: f64 = 4.0 * f32::EPSILON as f64;
/// A tenth of the finest step that a length is rounded to, so that two steps are never confused.
const MAX_SLACK: f64 = 1e-4;

/// The short decimal number that a length stands for: 47.3, and not the nearest `f32`, whose error each row would add.
pub fn decimal(length: f32) -> f64 {
    let given = f64::from(length);
    let slack = (SUM_ERROR * given.abs()).min(MAX_SLACK);
    let mut rounded = [1.0, 10.0, 100.0, 1000.0].into_iter().map(|steps| (given * steps).round() / steps);
    rounded.find(|&short| short as f32 == length || (short - given).abs() <= slack).unwrap_or(given)
}

pub fn decimals(pair: Vec2) -> DVec2 {
    DVec2::new(decimal(pair.x), decimal(pair.y))
}
