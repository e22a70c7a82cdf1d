//! Random numbers with no state.
//!
//! A particle's id is a hash of its emitter's key and its birth index. Each of its random numbers is that id times
//! the odd constant of a [`Channel`], so none is stored and none depends on the order of work.

use crate::lanes::{Bits, F, Simd};

const MIXERS: [u32; 2] = [0x21f0_aaad, 0x735a_2d97];
const TO_SHARE: f32 = 1.0 / (1 << 24) as f32;

pub const fn hash(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(MIXERS[0]);
    bits = (bits ^ (bits >> 15)).wrapping_mul(MIXERS[1]);
    bits ^ (bits >> 15)
}

#[inline(always)]
pub fn hash_lanes<S: Simd>(mut bits: Bits<S>) -> Bits<S> {
    bits = (bits ^ (bits >> 16)) * MIXERS[0];
    bits = (bits ^ (bits >> 15)) * MIXERS[1];
    bits ^ (bits >> 15)
}

/// A new id that depends on both.
pub const fn combine(id: u32, other: u32) -> u32 {
    hash(hash(id ^ 0x9e37_79b9).wrapping_add(other))
}

/// What a random number is for. One purpose can have several, such as one for each axis.
///
/// The numbers decide what a seed gives, so they never change. A new purpose takes the next free one.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Lifetime = 0,
    Speed = 1,
    Size = 2,
    Rotation = 3,
    Reverse = 4,
    Color = 5,
    Sweep = 6,
    Place = 7,
    Direction = 8,
    Scatter = 9,
    Gravity = 10,
    Drag = 11,
    Linear = 12,
    Orbit = 13,
    Center = 14,
    Radial = 15,
    Multiplier = 16,
    Force = 17,
    Limit = 18,
    Inherit = 19,
    Noise = 20,
    NoiseAmount = 21,
    Bounce = 22,
    Flight = 23,
    ColorOverLife = 24,
    SizeOverLife = 25,
    Spin = 26,
    BySpeed = 27,
    Custom = 28,
    Sheet = 29,
    Flip = 30,
    Mesh = 31,
    Trail = 32,
    Strip = 33,
    Emission = 34,
}

impl Purpose {
    pub const fn axis(self, axis: usize) -> Channel {
        Channel(combine(self as u32, axis as u32) | 1)
    }

    pub const fn channel(self) -> Channel {
        self.axis(0)
    }
}

/// One of a particle's random numbers.
#[derive(Clone, Copy, Debug)]
pub struct Channel(u32);

impl Channel {
    /// From 0 up to 1.
    #[inline]
    pub fn of(self, id: u32) -> f32 {
        (id.wrapping_mul(self.0) >> 8) as f32 * TO_SHARE
    }

    #[inline(always)]
    pub fn lanes<S: Simd>(self, id: Bits<S>) -> F<S> {
        ((id * self.0) >> 8).to_float() * TO_SHARE
    }
}

#[cfg(test)]
mod tests {
    use super::Purpose::*;

    #[test]
    fn purposes_keep_their_numbers() {
        #[rustfmt::skip]
        let in_order = [
            Lifetime, Speed, Size, Rotation, Reverse, Color, Sweep, Place, Direction, Scatter,
            Gravity, Drag, Linear, Orbit, Center, Radial, Multiplier, Force, Limit, Inherit,
            Noise, NoiseAmount, Bounce, Flight, ColorOverLife, SizeOverLife, Spin, BySpeed, Custom, Sheet,
            Flip, Mesh, Trail, Strip, Emission,
        ];
        for (number, purpose) in in_order.into_iter().enumerate() {
            assert_eq!(purpose as usize, number, "{purpose:?}");
        }
        assert_eq!(Force.axis(1).of(12_345) * (1 << 24) as f32, 10_238_760.0, "the hash has changed");
    }
}
