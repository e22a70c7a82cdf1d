//! The named eases. Each family is written once, as its `In`, with Robert Penner's customary constants.

use std::f64::consts::{FRAC_PI_2, TAU};

/// Draws back by a tenth of the way.
const BACK: f64 = 1.7;

pub fn out(ease_in: fn(f64) -> f64, t: f64) -> f64 {
    1.0 - ease_in(1.0 - t)
}

pub fn in_out(ease_in: fn(f64) -> f64, t: f64) -> f64 {
    if t < 0.5 { ease_in(2.0 * t) / 2.0 } else { 1.0 - ease_in(2.0 - 2.0 * t) / 2.0 }
}

pub fn sine(t: f64) -> f64 {
    1.0 - (FRAC_PI_2 * t).cos()
}

pub fn power<const EXPONENT: i32>(t: f64) -> f64 {
    t.powi(EXPONENT)
}

/// The customary formula starts at 1/1024, which is a jump of a pixel on a long way. This one starts at 0.
pub fn expo(t: f64) -> f64 {
    ((10.0 * t).exp2() - 1.0) / 1023.0
}

pub fn circ(t: f64) -> f64 {
    1.0 - (1.0 - t * t).sqrt()
}

pub fn back(t: f64) -> f64 {
    drawing_back(BACK, t)
}

/// Draws back by a fifth, which is a tenth of both halves of an `InOut`.
pub fn strong_back(t: f64) -> f64 {
    drawing_back(1.525 * BACK, t)
}

fn drawing_back(strength: f64, t: f64) -> f64 {
    t * t * ((strength + 1.0) * t - strength)
}

pub fn elastic(t: f64) -> f64 {
    swinging(0.3, t)
}

/// Half of an `InOut` has less time, so it swings less often.
pub fn slow_elastic(t: f64) -> f64 {
    swinging(0.45, t)
}

fn swinging(period: f64, t: f64) -> f64 {
    expo(t) * (TAU * (1.0 - t) / period).cos()
}

/// A dropped ball, run backward. Each hop lasts half as long as the one before, and is a quarter as high.
pub fn bounce(t: f64) -> f64 {
    /// When the ball is at the top of each arc and how high, where the first fall takes 1.
    const ARCS: [(f64, f64); 4] = [(0.0, 1.0), (1.5, 1.0 / 4.0), (2.25, 1.0 / 16.0), (2.625, 1.0 / 64.0)];
    const DURATION: f64 = 2.75;
    let time = DURATION * (1.0 - t);
    ARCS.iter().map(|(top, height)| height - (time - top).powi(2)).fold(0.0, f64::max)
}
