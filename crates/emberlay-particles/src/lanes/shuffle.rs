//! An order of lanes that is worked out once, and applied to many vectors.

use fearless_simd::prelude::*;

use super::{F, Mask, Simd};

/// For each byte of a vector, the byte that it takes.
#[derive(Clone, Copy)]
pub struct Shuffle<S: Simd>(<S::u32s as Bytes>::Bytes);

impl<S: Simd> Shuffle<S> {
    /// Puts the chosen lanes side by side from the lane `first` on. Those that do not fit go on at lane 0.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn packing(chosen: Mask<S>, first: usize) -> Self {
        let lanes = F::counting(chosen.0.token());
        let packed = lanes.compress(chosen);
        let wrapped = packed.compress(lanes.ge((F::<S>::WIDTH - first) as f32));
        let order = F::<S>(packed.0.expand_merge(lanes.ge(first as f32).0, wrapped.0));
        // Lane n has the bytes 4n to 4n + 3.
        let bytes = (order.low_bits() & 0xff) * 0x0404_0404 + 0x0302_0100;
        Self(bytes.0.to_bytes())
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn apply(self, lanes: F<S>) -> F<S> {
        F(S::f32s::from_bits(lanes.0.to_bits().swizzle_dyn(self.0)))
    }
}
