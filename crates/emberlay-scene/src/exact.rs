//! Lengths in double precision. Far down a long list an `f32` has no fractions of a pixel left, and its errors add up.

use glam::{DVec2, Vec2};

/// The short decimal number that a length stands for: 47.3, and not the nearest `f32`, whose error each row would add.
pub(crate) fn decimal(length: f32) -> f64 {
    let given = f64::from(length);
    // A sum of a few lengths may be off by a few of its last bits.
    let slack = (4.0 * f64::from(f32::EPSILON) * given.abs()).min(1e-4);
    let mut rounded = [1.0, 10.0, 100.0, 1000.0].into_iter().map(|steps| (given * steps).round() / steps);
    rounded.find(|&short| short as f32 == length || (short - given).abs() <= slack).unwrap_or(given)
}

pub(crate) fn decimals(pair: Vec2) -> DVec2 {
    DVec2::new(decimal(pair.x), decimal(pair.y))
}
