//! Numbers that particles hand to their material.

use emberlay_base::describe::Describe;

use super::{
    Purpose,
    interface::{Compiler, Module},
    reach::EmitterReach,
};
use crate::{
    lanes::{Bits, F, Simd},
    step::Needs,
    values::{ColorValue, CompiledColor, CompiledValue, Value},
};

/// Four numbers that each particle hands to its material.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct CustomData {
    /// The first. A dissolving material adds it to its amount.
    pub x: Value,
    /// The second.
    pub y: Value,
    /// The third.
    pub z: Value,
    /// The fourth.
    pub w: Value,
    /// Red, green, blue and alpha instead of the four numbers. They may be above 1.
    pub color: Option<ColorValue>,
}

/// The compiled form of [`CustomData`].
#[derive(Clone, Debug)]
pub enum CompiledCustomData {
    Numbers(Box<[CompiledValue; 4]>),
    Color(Box<CompiledColor>),
}

impl Module for CompiledCustomData {
    type Description = CustomData;

    fn compile(data: &CustomData, _: &mut Compiler) -> Option<Self> {
        let number =
            |axis: usize| CompiledValue::new([&data.x, &data.y, &data.z, &data.w][axis], Purpose::Custom.axis(axis));
        Some(match &data.color {
            Some(color) => Self::Color(Box::new(CompiledColor::new(color, Purpose::Custom.channel()))),
            None => Self::Numbers(Box::new(std::array::from_fn(number))),
        })
    }

    fn needs(&self, needs: &mut Needs) {
        needs.full_draw = true;
    }

    fn reach(&self, _: &CustomData, _: &mut EmitterReach) {}
}

impl CompiledCustomData {
    #[inline(always)]
    pub fn at<S: Simd>(&self, life: F<S>, id: Bits<S>) -> [F<S>; 4] {
        match self {
            Self::Color(tint) => tint.at(life, id).0,
            Self::Numbers(numbers) => {
                let mut values = [life; 4];
                for (value, number) in values.iter_mut().zip(numbers.iter()) {
                    *value = number.at(life, id);
                }
                values
            }
        }
    }
}
