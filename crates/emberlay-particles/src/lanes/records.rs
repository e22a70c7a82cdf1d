//! Between a vector for each field and a record for each lane. A record has `N` numbers: 4, 8 or 16.

use fearless_simd::prelude::*;

use super::{Bits, F, Mask, Simd, WIDEST};

/// The bytes in a record of eight numbers.
const RECORD_BYTES: usize = 32;

/// For each choice among eight lanes, where each lane's record of eight numbers goes: after those chosen before it.
/// In bytes, so that a store needs no arithmetic.
static OFFSETS: [[u8; 8]; 256] = {
    let mut offsets = [[0; 8]; 256];
    let mut entry = 0_usize;
    while entry < 8 * 256 {
        let (chosen, lane) = (entry / 8, entry % 8);
        offsets[chosen][lane] = (chosen & ((1 << lane) - 1)).count_ones() as u8 * RECORD_BYTES as u8;
        entry += 1;
    }
    offsets
};

/// How many records [`F::store_chosen_records`] needs room for, with this many lanes.
///
/// Below AVX-512 it is enough for any offset that a byte can hold, so that no store needs a bounds check.
#[cfg_attr(not(unoptimized), inline(always))]
pub const fn record_room(width: usize) -> usize {
    if width < WIDEST { 256 / RECORD_BYTES + 1 } else { WIDEST }
}

impl<S: Simd> F<S> {
    /// Stores the records of the chosen lanes, in order, and spoils the rest of their [room](record_room).
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn store_chosen_records<const N: usize>(mut fields: [Self; N], chosen: Mask<S>, to: &mut [f32]) {
        let room = &mut to[..N * record_room(Self::WIDTH)];
        if Self::WIDTH < WIDEST {
            return Self::store_quads(fields, &OFFSETS[usize::from(chosen.0.to_bitmask() as u8)], room);
        }
        for field in &mut fields {
            *field = field.compress(chosen);
        }
        Self::store_records(fields, room);
    }

    /// Stores a record for each lane.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn store_records<const N: usize>(mut fields: [Self; N], to: &mut [f32]) {
        if Self::WIDTH < WIDEST {
            return Self::store_quads(fields, &OFFSETS[255], &mut to[..N * Self::WIDTH]);
        }
        for _ in 0..N.ilog2() {
            let before = fields;
            for pair in 0..N / 2 {
                let (low, high) = before[pair].0.interleave(before[pair + N / 2].0);
                fields[2 * pair] = Self(low);
                fields[2 * pair + 1] = Self(high);
            }
        }
        for (field, to) in fields.iter().zip(to[..N * Self::WIDTH].chunks_exact_mut(Self::WIDTH)) {
            field.store(to);
        }
    }

    /// Stores each lane's record at its index. The last place takes those whose index is beyond it.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn scatter_records<const N: usize>(mut fields: [Self; N], indices: Bits<S>, to: &mut [[f32; N]]) {
        let Some(last) = to.len().checked_sub(1) else { return };
        if Self::WIDTH == WIDEST {
            let mut records = [[0.0; N]; WIDEST];
            Self::store_records(fields, records.as_flattened_mut());
            for (record, &index) in records.iter().zip(indices.0.as_slice()) {
                to[last.min(index as usize)] = *record;
            }
            return;
        }
        for four in fields.as_chunks_mut().0 {
            *four = Self::transposed_by_fours(*four);
        }
        // Reading the indices back from memory is cheaper than taking each out of its vector.
        for (lane, &index) in std::hint::black_box(&indices).0.as_slice().iter().enumerate() {
            for (quad, to) in to[last.min(index as usize)].as_chunks_mut::<4>().0.iter_mut().enumerate() {
                to.copy_from_slice(&fields[4 * quad + lane % 4].0.as_slice()[lane / 4 * 4..][..4]);
            }
        }
    }

    /// Below AVX-512, moving a number beyond its group of four lanes is slow, so the stores do it. A record that is not
    /// chosen is overwritten by the next.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn store_quads<const N: usize>(mut fields: [Self; N], offsets: &[u8; 8], to: &mut [f32]) {
        for four in fields.as_chunks_mut().0 {
            *four = Self::transposed_by_fours(*four);
        }
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(to);
        for lane in 0..Self::WIDTH {
            let start = usize::from(offsets[lane]) * size_of::<[f32; N]>() / RECORD_BYTES;
            for (quad, to) in bytes[start..start + size_of::<[f32; N]>()].as_chunks_mut::<16>().0.iter_mut().enumerate()
            {
                to.copy_from_slice(bytemuck::cast_slice(
                    &fields[4 * quad + lane % 4].0.as_slice()[lane / 4 * 4..][..4],
                ));
            }
        }
    }

    /// Takes each group of four lanes as a 4x4 matrix.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn transposed_by_fours([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let (ac_low, ac_high) = a.interleave_by_fours(c);
        let (bd_low, bd_high) = b.interleave_by_fours(d);
        let low = ac_low.interleave_by_fours(bd_low);
        let high = ac_high.interleave_by_fours(bd_high);
        [low.0, low.1, high.0, high.1]
    }

    /// For vectors below the widest. Only AVX2 has more than one group of four lanes.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn interleave_by_fours(mut self, mut other: Self) -> (Self, Self) {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = self.simd().level().as_avx2() {
            avx2::interleave_by_fours(avx2, self.0.as_mut_slice(), other.0.as_mut_slice());
            return (self, other);
        }
        (self.0, other.0) = self.0.interleave(other.0);
        (self, other)
    }

    /// The reverse of [`store_records`](Self::store_records).
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn load_records<const N: usize>(simd: S, from: &[f32]) -> [Self; N] {
        let mut fields = [Self::splat(simd, 0.0); N];
        for (field, from) in fields.iter_mut().zip(from[..N * Self::WIDTH].chunks_exact(Self::WIDTH)) {
            *field = Self::load(simd, from);
        }
        for _ in 0..N.ilog2() {
            let before = fields;
            for pair in 0..N / 2 {
                let (even, odd) = before[2 * pair].0.deinterleave(before[2 * pair + 1].0);
                fields[pair] = Self(even);
                fields[pair + N / 2] = Self(odd);
            }
        }
        fields
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx2 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};

    use fearless_simd::{f32x8, prelude::*};

    fearless_simd::kernel!(
        #[cfg_attr(not(unoptimized), inline(always))]
        pub fn interleave_by_fours(avx2: Avx2, first: &mut [f32], second: &mut [f32]) {
            let a = f32x8::from_slice(avx2, first).into();
            let b = f32x8::from_slice(avx2, second).into();
            f32x8::simd_from(avx2, _mm256_unpacklo_ps(a, b)).store_slice(first);
            f32x8::simd_from(avx2, _mm256_unpackhi_ps(a, b)).store_slice(second);
        }
    );
}
