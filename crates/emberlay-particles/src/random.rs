//! Random numbers with no state.
//!
//! A particle's id is a hash of its emitter's key and its birth index. Each of its random numbers is that id times
//! the odd constant of a [`Channel`], so none is stored and none depends on the order of work.

use crate::lanes::{Bits, F, Simd};

/// Odd multipliers that spread each input bit over the whole output.
const MIXERS: [u32; 2] = [0x21f0_aaad, 0x735a_2d97];
/// Maps 24 bits, as many as an `f32` holds exactly, to 0..1.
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
    /// 2³² over the golden ratio. Without it, an id of 0 would hash to 0.
    const GOLDEN: u32 = 0x9e37_79b9;
    hash(hash(id ^ GOLDEN).wrapping_add(other))
}

/// One of a particle's random numbers.
#[derive(Clone, Copy, Debug)]
pub struct Channel(u32);

impl Channel {
    /// The channel with this index among those of one purpose.
    pub const fn new(purpose: u32, index: usize) -> Self {
        Self(combine(purpose, index as u32) | 1)
    }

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
