//! Colour over a particle's life, and by its speed.

use emberlay_base::describe::Describe;
use glam::Vec2;

use super::{
    Purpose,
    interface::{ColorModule, Compiler, Module, Sample},
    reach::EmitterReach,
};
use crate::{
    lanes::{Bits, Rgba, Simd},
    step::Needs,
    values::{ColorValue, CompiledColor, CompiledGradient, SpeedRange},
};

/// The compiled form of [`Emitter::color_over_life`](super::Emitter::color_over_life).
#[derive(Clone, Debug)]
pub struct CompiledColorOverLife(CompiledColor);

impl Module for CompiledColorOverLife {
    type Description = ColorValue;

    fn compile(color: &ColorValue, _: &mut Compiler) -> Option<Self> {
        CompiledColor::unless_white(color, Purpose::ColorOverLife.channel()).map(Self)
    }

    fn needs(&self, _: &mut Needs) {}

    fn reach(&self, _: &ColorValue, _: &mut EmitterReach) {}
}

impl ColorModule for CompiledColorOverLife {
    #[inline(always)]
    fn tint<S: Simd>(&self, sample: Sample<S>) -> Rgba<S> {
        self.0.at(sample.life, sample.id)
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, color: Bits<S>, sample: Sample<S>) -> Bits<S> {
        match self.fast_gradient() {
            Some(gradient) => gradient.tint(color, sample.life),
            None => Rgba::unpack(color).times(self.tint(sample)).pack(),
        }
    }

    fn fits_fast_draw(&self) -> bool {
        self.fast_gradient().is_some()
    }
}

impl CompiledColorOverLife {
    /// What the fast sprite kernel reads.
    #[inline]
    pub fn fast_gradient(&self) -> Option<&CompiledGradient> {
        self.0.simple_gradient()
    }
}

/// A colour that depends on a particle's speed.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct ColorBySpeed {
    /// The speeds at the gradient's start and end.
    #[describe(default = Vec2::new(0.0, 100.0), unit = UnitsPerSecond)]
    pub range: Vec2,
    /// Multiplies the particle's colour.
    #[describe(even_keys = Colors)]
    pub color: ColorValue,
}

/// The compiled form of [`ColorBySpeed`].
#[derive(Clone, Debug)]
pub struct CompiledColorBySpeed {
    range: SpeedRange,
    color: CompiledColor,
}

impl Module for CompiledColorBySpeed {
    type Description = ColorBySpeed;

    fn compile(by_speed: &ColorBySpeed, _: &mut Compiler) -> Option<Self> {
        Some(Self {
            range: SpeedRange::new(by_speed.range),
            color: CompiledColor::new(&by_speed.color, Purpose::BySpeed.axis(2)),
        })
    }

    fn needs(&self, needs: &mut Needs) {
        needs.reads_speed = true;
    }

    fn reach(&self, _: &ColorBySpeed, _: &mut EmitterReach) {}
}

impl ColorModule for CompiledColorBySpeed {
    #[inline(always)]
    fn tint<S: Simd>(&self, sample: Sample<S>) -> Rgba<S> {
        self.color.at(self.range.time(sample.speed), sample.id)
    }
}
