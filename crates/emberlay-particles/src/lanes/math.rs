//! Functions as plain polynomials, because a CPU's own versions differ from level to level.

use std::f32::consts::{FRAC_PI_2, LN_2, PI};

use super::{Bits, F, Operand, Simd};
use crate::numeric::{MIN_DIVISOR, TURNS_PER_DEGREE};

/// Added to a number below 2²², it leaves that number, rounded, in the lowest bits.
const ROUNDER: f32 = 12_582_912.0;

impl<S: Simd> F<S> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn clamp(self, least: impl Operand<S>, most: impl Operand<S>) -> Self {
        self.max(least).min(most)
    }

    /// Clamped to 0..1.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn saturate(self) -> Self {
        self.clamp(0.0, 1.0)
    }

    /// The nearest whole number in the lowest 22 bits. The bits above them are not zero.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn low_bits(self) -> Bits<S> {
        (self + ROUNDER).to_bits()
    }

    /// The signed distance from the nearest whole number.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn off_whole(self) -> Self {
        self - ((self + ROUNDER) - ROUNDER)
    }

    /// The coefficients start with the constant one.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn polynomial<const N: usize>(self, coefficients: [f32; N]) -> Self {
        let mut sum = Self::splat(self.simd(), coefficients[N - 1]);
        for power in (0..N - 1).rev() {
            sum = sum * self + coefficients[power];
        }
        sum
    }

    /// The sine, and one minus the cosine, of this many turns. Both stay precise for small angles.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn sin_versine(self) -> (Self, Self) {
        let half = self.off_whole() * PI;
        let square = half * half;
        // Fits of the sine and cosine up to a quarter turn. In powers of `fourth`, with terms that need not wait for each other.
        let fourth = square * square;
        let sin = half * ((0.999_996_6 - square * 0.166_648_24) + fourth * (0.008_306_29 - square * 0.000_183_63));
        let rest = (0.041_663_58 - square * 0.001_385_37) + fourth * 0.000_023_15;
        let cos = (1.0 - square * 0.499_999_05) + fourth * rest;
        ((sin + sin) * cos, (sin + sin) * sin)
    }

    /// The sine and cosine of this many turns.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn sin_cos(self) -> (Self, Self) {
        let (sin, versine) = self.sin_versine();
        (sin, 1.0 - versine)
    }

    /// The sine and cosine of this many degrees, to 0.00003. It is quicker than [`sin_cos`](Self::sin_cos), which
    /// decides what a seed gives.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn sin_cos_to_draw(self) -> (Self, Self) {
        let turns = (self * TURNS_PER_DEGREE).off_whole();
        let square = turns * turns;
        let fourth = square * square;
        // Fits of the sine and cosine of half the angle, times √2.
        let sin = turns * (4.442_868 - square * 7.307_441) + turns * fourth * (3.594_773 - square * 0.784_346_1);
        let cos = (1.414_204_1 - square * 6.977_642) + fourth * (5.715_227 - square * 1.728_348_7);
        (sin * cos, 1.0 - sin * sin)
    }

    /// Degrees from +x toward +y of the point (`x`, `self`).
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn atan2_degrees(self, x: Self) -> Self {
        let rise = self.abs();
        let run = x.abs();
        /// Gives the origin the angle 0.
        const MIN_RUN: f32 = 1e-30;
        /// A fit of `atan(x) / x` from 0 to 1, in powers of x².
        const ATAN: [f32; 5] = [0.999_866, -0.330_299_5, 0.180_141, -0.085_133, 0.020_835_1];
        let slope = rise.min(run) / rise.max(run).max(MIN_RUN);
        let angle = slope * (slope * slope).polynomial(ATAN);
        let angle = rise.gt(run).select(FRAC_PI_2 - angle, angle);
        x.lt(0.0).select(PI - angle, angle).with_sign_of(self) * (180.0 / PI)
    }

    /// Two to the power of a number that is at most 0.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn exp2(self) -> Self {
        /// As good as zero, and far from the exponents of subnormal numbers, which are slow.
        const MIN_POWER: f32 = -60.0;
        /// That of an `f32`.
        const EXPONENT_BIAS: u32 = 127;
        const MANTISSA_BITS: u32 = 23;
        let power = self.max(MIN_POWER);
        let rest = (power.off_whole() * LN_2).polynomial([1.0, 1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0]);
        rest * ((power.low_bits() + EXPONENT_BIAS) << MANTISSA_BITS).reinterpret()
    }

    /// The cube root of a number from 0 to 1.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn cbrt(self) -> Self {
        let cube = self.max(MIN_DIVISOR);
        let fourth_root = cube.sqrt().sqrt();
        let mut root = fourth_root * fourth_root.sqrt().sqrt();
        // Newton's method, from the power 5/16.
        for _ in 0..3 {
            root = (root + root + cube / (root * root)) * (1.0 / 3.0);
        }
        root
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;
    use crate::lanes::dispatch;

    #[test]
    fn the_polynomials_match_the_standard_library() {
        fn check<S: Simd>(simd: S) {
            let near = |lanes: F<S>, wanted: f32, slack: f32| {
                assert!((lanes.least() - wanted).abs() <= slack, "{} is not {wanted}", lanes.least());
            };
            for share in (0..=1000).map(|index| index as f32 / 1000.0) {
                let turns = 4.0 * share - 2.0;
                let (sin, cos) = F::splat(simd, turns).sin_cos();
                let wanted = (turns * 2.0 * PI).sin_cos();
                near(sin, wanted.0, 1e-5);
                near(cos, wanted.1, 1e-5);
                let drawn = F::splat(simd, turns * 360.0).sin_cos_to_draw();
                near(drawn.0, wanted.0, 3e-5);
                near(drawn.1, wanted.1, 3e-5);
                near(sin.atan2_degrees(cos), sin.least().atan2(cos.least()).to_degrees(), 1e-3);
                near(F::splat(simd, -12.0 * share).exp2(), (-12.0 * share).exp2(), 1e-5);
                near(F::splat(simd, share.powi(3)).cbrt(), share.max(0.001), 1e-5);
            }
        }
        dispatch!(Level::new(), simd => check(simd));
    }
}
