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
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Lifetime,
    Speed,
    Size,
    Rotation,
    Reverse,
    Color,
    Sweep,
    Place,
    Direction,
    Scatter,
    Gravity,
    Drag,
    Linear,
    Orbit,
    Center,
    Radial,
    Multiplier,
    Force,
    Limit,
    Inherit,
    Noise,
    NoiseAmount,
    Bounce,
    Flight,
    ColorOverLife,
    SizeOverLife,
    Spin,
    BySpeed,
    Custom,
    Sheet,
    Flip,
    Mesh,
    Trail,
    Strip,
    Emission,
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
