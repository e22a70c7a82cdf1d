//! Numbers for as many particles as the CPU's vectors hold.
//!
//! Every operation here is exactly rounded and works on each lane alone, so results are the same on every SIMD level.
//! A function that takes lanes must be `#[inline(always)]` and use no closure: anything left out of line is compiled
//! without the dispatched level's instructions.
//!
//! This module's own functions stay out of line in a build with no optimisation. There each inlined call has stack slots of
//! its own, and a kernel would overflow a thread's 2 MiB.

mod math;
mod records;
mod shuffle;
mod vector;

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

pub use fearless_simd::Simd;
use fearless_simd::{Level, prelude::*};
pub use records::record_room;
pub use shuffle::Shuffle;
pub use vector::{Axes, Extent, Rgba, V2, V3};

/// Runs a kernel on a level. It has one level fewer than `fearless_simd::dispatch`, as each adds to the build time:
/// the few x86 CPUs without AVX2 all take the baseline.
macro_rules! dispatch {
    ($level:expr, $simd:ident => $kernel:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let result = match ($level.as_avx512(), $level.as_avx2()) {
            (Some($simd), _) => $crate::lanes::dispatch!(@on $simd => $kernel),
            (_, Some($simd)) => $crate::lanes::dispatch!(@on $simd => $kernel),
            _ => {
                let $simd = $level.as_sse2().expect("x86-64 has SSE2");
                $crate::lanes::dispatch!(@on $simd => $kernel)
            }
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!($level, $simd => $kernel);
        result
    }};
    // For a kernel that takes at most `NARROW` lanes.
    (@narrow $level:expr, $simd:ident => $kernel:expr) => {{
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let result = match ($level.as_avx2(), $level.as_sse2()) {
            (Some($simd), _) => $crate::lanes::dispatch!(@on $simd => $kernel),
            (_, sse2) => {
                let $simd = sse2.expect("every x86 target with floats of 32 bits has SSE2");
                $crate::lanes::dispatch!(@on $simd => $kernel)
            }
        };
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let result = fearless_simd::dispatch!($level, $simd => $kernel);
        result
    }};
    (@on $simd:ident => $kernel:expr) => {
        $crate::lanes::Simd::vectorize($simd, #[inline(always)] || $kernel)
    };
}

pub(crate) use dispatch;

/// The most lanes on any level.
pub const WIDEST: usize = 16;

/// The most lanes on any level but AVX-512.
pub const NARROW: usize = 8;

/// The numbers of the bits that are set, from the lowest.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// How many lanes a level has.
pub fn width_of(level: Level) -> usize {
    fn width<S: Simd>(_: S) -> usize {
        F::<S>::WIDTH
    }
    dispatch!(level, simd => width(simd))
}

/// An `f32` in each lane.
#[derive(Clone, Copy)]
pub struct F<S: Simd>(S::f32s);

/// A `u32` in each lane.
#[derive(Clone, Copy)]
pub struct Bits<S: Simd>(S::u32s);

/// A `bool` in each lane.
#[derive(Clone, Copy)]
pub struct Mask<S: Simd>(S::mask32s);

/// Lanes, or one number that stands for itself in each lane.
pub trait Operand<S: Simd>: Copy {
    fn lanes(self, simd: S) -> F<S>;
}

impl<S: Simd> Operand<S> for F<S> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn lanes(self, _: S) -> Self {
        self
    }
}

impl<S: Simd> Operand<S> for f32 {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn lanes(self, simd: S) -> F<S> {
        F::splat(simd, self)
    }
}

macro_rules! arithmetic {
    ($($trait:ident $method:ident),+) => {$(
        impl<S: Simd, T: Operand<S>> $trait<T> for F<S> {
            type Output = Self;

            #[cfg_attr(not(unoptimized), inline(always))]
            fn $method(self, other: T) -> Self {
                Self(self.0.$method(other.lanes(self.simd()).0))
            }
        }

        impl<S: Simd> $trait<F<S>> for f32 {
            type Output = F<S>;

            #[cfg_attr(not(unoptimized), inline(always))]
            fn $method(self, other: F<S>) -> F<S> {
                F::splat(other.simd(), self).$method(other)
            }
        }
    )+};
}

macro_rules! forward {
    ($($trait:ident $method:ident: $type:ident, |$other:ident: $operand:ty| $inner:expr;)+) => {$(
        impl<S: Simd> $trait<$operand> for $type<S> {
            type Output = Self;

            #[cfg_attr(not(unoptimized), inline(always))]
            fn $method(self, $other: $operand) -> Self {
                Self(self.0.$method($inner))
            }
        }
    )+};
}

macro_rules! binary {
    ($($name:ident = $method:ident -> $result:ident),+) => {$(
        #[cfg_attr(not(unoptimized), inline(always))]
        pub fn $name(self, other: impl Operand<S>) -> $result<S> {
            $result(self.0.$method(other.lanes(self.simd()).0))
        }
    )+};
}

macro_rules! unary {
    ($($name:ident),+) => {$(
        #[cfg_attr(not(unoptimized), inline(always))]
        pub fn $name(self) -> Self {
            Self(self.0.$name())
        }
    )+};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);

forward! {
    Add add: Bits, |other: u32| other;
    Mul mul: Bits, |other: u32| other;
    Shl shl: Bits, |other: u32| other;
    Shr shr: Bits, |other: u32| other;
    BitAnd bitand: Bits, |other: u32| other;
    BitOr bitor: Bits, |other: Self| other.0;
    BitXor bitxor: Bits, |other: Self| other.0;
    BitAnd bitand: Mask, |other: Self| other.0;
    BitOr bitor: Mask, |other: Self| other.0;
}

impl<S: Simd> Neg for F<S> {
    type Output = Self;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> Not for Mask<S> {
    type Output = Self;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<S: Simd> F<S> {
    pub const WIDTH: usize = S::f32s::LEN;

    binary!(min = min -> F, max = max -> F, with_sign_of = copysign -> F);
    binary!(lt = simd_lt -> Mask, le = simd_le -> Mask, gt = simd_gt -> Mask, ge = simd_ge -> Mask);
    binary!(equals = simd_eq -> Mask);
    unary!(abs, sqrt, floor);

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn simd(self) -> S {
        self.0.token()
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn splat(simd: S, value: f32) -> Self {
        Self(S::f32s::splat(simd, value))
    }

    /// 0, 1, 2 and so on.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn counting(simd: S) -> Self {
        Self::load(simd, &[0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.])
    }

    /// The first numbers of the slice.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn load(simd: S, from: &[f32]) -> Self {
        Self(S::f32s::from_slice(simd, &from[..Self::WIDTH]))
    }

    /// Overwrites the first numbers of the slice.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn store(self, to: &mut [f32]) {
        self.0.store_slice(&mut to[..Self::WIDTH]);
    }

    /// The lanes, and zeros after them.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn to_array(self) -> [f32; WIDEST] {
        let mut array = [0.0; WIDEST];
        self.store(&mut array);
        array
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn to_bits(self) -> Bits<S> {
        Bits(self.0.to_bits())
    }

    /// The same numbers, which must be whole, and from 0 to below 2²³.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn to_int(self) -> Bits<S> {
        /// Adding 2²³ leaves the number in the mantissa.
        const MANTISSA: u32 = 1 << 23;
        (self + MANTISSA as f32).to_bits() & (MANTISSA - 1)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn least(self) -> f32 {
        self.0.reduce_min()
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn greatest(self) -> f32 {
        self.0.reduce_max()
    }

    /// Moves the chosen lanes to the front, in order.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn compress(self, chosen: Mask<S>) -> Self {
        Self(self.0.compress(chosen.0))
    }
}

impl<S: Simd> Bits<S> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn splat(simd: S, bits: u32) -> Self {
        Self(S::u32s::splat(simd, bits))
    }

    /// For each of at most [`NARROW`] lanes, the sum of those before it: as an array that goes on to the total, and as lanes.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn running_sums(mut self) -> ([usize; NARROW + 1], Self) {
        let mut sums = [0; NARROW + 1];
        for (lane, number) in self.0.as_mut_slice().iter_mut().enumerate() {
            sums[lane + 1] = sums[lane] + *number as usize;
            *number = sums[lane] as u32;
        }
        (sums, self)
    }

    /// The same bits, taken as floats.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn reinterpret(self) -> F<S> {
        F(S::f32s::from_bits(self.0))
    }

    /// The same numbers, which must be below 2³¹.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn to_float(self) -> F<S> {
        F(self.0.cast_signed().to_float())
    }
}

impl<S: Simd> Mask<S> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn none(simd: S) -> Self {
        F::splat(simd, 0.0).lt(0.0)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn select(self, yes: impl Operand<S>, no: impl Operand<S>) -> F<S> {
        let simd = self.0.token();
        F(self.0.select(yes.lanes(simd).0, no.lanes(simd).0))
    }

    /// These bits where it is true, and 0 elsewhere.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn flag(self, bits: u32) -> Bits<S> {
        self.select(f32::from_bits(bits), 0.0).to_bits()
    }

    /// A bit for each lane, from the lowest.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn bits(self) -> u32 {
        self.0.to_bitmask() as u32
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn count(self) -> usize {
        self.0.to_bitmask().count_ones() as usize
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn any(self) -> bool {
        self.0.any_true()
    }
}

/// Keeps what a long kernel reads through this reference inside its loop.
///
/// The compiler would move the set-up of every module ahead of the loop, even of those that an emitter lacks, and save
/// it all on the stack. For an emitter of a few blocks that costs more than the loop does.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn unhoisted<T>(shared: &T) -> &T {
    std::hint::black_box(shared)
}

/// Asks for `N` vectors' worth of memory to be brought into the cache.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn prefetch<S: Simd, const N: usize>(simd: S, start: *const f32) {
    for line in 0..N * F::<S>::WIDTH / WIDEST {
        prefetch_line(simd.level(), start.wrapping_add(line * WIDEST));
    }
}

/// Asks for all of a slice to be brought into the cache.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn prefetch_slice<T>(level: Level, slice: &[T]) {
    let start = slice.as_ptr().cast::<f32>();
    for number in (0..size_of_val(slice) / size_of::<f32>()).step_by(WIDEST) {
        prefetch_line(level, start.wrapping_add(number));
    }
}

/// Asks for one cache line. It is only a hint, so any address will do.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn prefetch_line(level: Level, address: *const f32) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = level.as_sse2() {
        fearless_simd::kernel!(
            #[cfg_attr(not(unoptimized), inline(always))]
            fn hint(sse2: Sse2, address: *const i8) {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
            }
        );
        hint(sse2, address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (level, address);
}
