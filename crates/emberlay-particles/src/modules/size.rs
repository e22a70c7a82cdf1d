//! Size over a particle's life, and by its speed.

use emberlay_base::describe::Describe;
use glam::Vec2;

use super::{
    Purpose,
    interface::{Compiler, Module, Sample, SizeModule},
    reach::EmitterReach,
};
use crate::{
    lanes::{Simd, V3},
    step::Needs,
    values::{CompiledCurve, CompiledVector, Size, SpeedRange},
};

/// The compiled form of [`Emitter::size_over_life`](super::Emitter::size_over_life).
#[derive(Clone, Debug)]
pub struct CompiledSizeOverLife(CompiledVector);

impl Module for CompiledSizeOverLife {
    type Description = Size;

    fn compile(size: &Size, _: &mut Compiler) -> Option<Self> {
        Some(Self(CompiledVector::size(size, Purpose::SizeOverLife.channel())))
    }

    fn needs(&self, _: &mut Needs) {}

    fn reach(&self, size: &Size, reach: &mut EmitterReach) {
        reach.size_factor *= size.max_abs();
    }
}

impl SizeModule for CompiledSizeOverLife {
    #[inline(always)]
    fn factor<S: Simd>(&self, sample: Sample<S>) -> V3<S> {
        // The common curve is read in line, which saves the kernel a call.
        match self.fast_curve() {
            Some(curve) => V3::all(curve.value::<S, false>(sample.life)),
            None => self.0.at(sample.life, sample.id),
        }
    }

    fn fits_fast_draw(&self) -> bool {
        self.fast_curve().is_some()
    }
}

impl CompiledSizeOverLife {
    /// What the fast sprite kernel reads: one curve with few keys, for all axes.
    #[inline]
    pub fn fast_curve(&self) -> Option<&CompiledCurve> {
        self.0.x.short_curve().filter(|_| self.0.is_uniform())
    }
}

/// A size that depends on a particle's speed.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct SizeBySpeed {
    /// The speeds at the curve's start and end.
    #[describe(default = Vec2::new(0.0, 100.0), unit = UnitsPerSecond)]
    pub range: Vec2,
    /// Multiplies the particle's size.
    #[describe(even_keys = Numbers)]
    pub size: Size,
}

/// The compiled form of [`SizeBySpeed`].
#[derive(Clone, Debug)]
pub struct CompiledSizeBySpeed {
    range: SpeedRange,
    size: CompiledVector,
}

impl Module for CompiledSizeBySpeed {
    type Description = SizeBySpeed;

    fn compile(by_speed: &SizeBySpeed, _: &mut Compiler) -> Option<Self> {
        Some(Self {
            range: SpeedRange::new(by_speed.range),
            size: CompiledVector::size(&by_speed.size, Purpose::BySpeed.axis(1)),
        })
    }

    fn needs(&self, needs: &mut Needs) {
        needs.reads_speed = true;
    }

    fn reach(&self, by_speed: &SizeBySpeed, reach: &mut EmitterReach) {
        reach.size_factor *= by_speed.size.max_abs();
    }
}

impl SizeModule for CompiledSizeBySpeed {
    #[inline(always)]
    fn factor<S: Simd>(&self, sample: Sample<S>) -> V3<S> {
        self.size.at(self.range.time(sample.speed), sample.id)
    }
}
