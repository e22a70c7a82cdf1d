//! Constants and helpers that arithmetic all over the crate shares.

/// The least that a length, scale or time counts as when it is divided by, so that zero gives no infinity.
pub const MIN_DIVISOR: f32 = 1e-9;
/// The least that a lifetime or a part of a step counts as. An `f32` age cannot resolve much less.
pub const MIN_SECONDS: f32 = 1e-6;
/// The SIMD sine and cosine take whole turns.
pub const TURNS_PER_DEGREE: f32 = 1.0 / 360.0;

/// `f64::floor` is a library call on plain x86-64.
#[inline]
pub fn floor(number: f64) -> f64 {
    let whole = number as i64 as f64;
    if whole > number { whole - 1.0 } else { whole }
}
