//! Numbers and colours that may be random or change over time: as files write them, and as kernels read them.

mod color_value;
mod compiled_color;
mod compiled_curve;
mod compiled_value;
pub mod drivable;
mod parameter_value;
mod piecewise;
mod region;
mod value;

pub use self::{
    color_value::ColorValue,
    compiled_color::{CompiledColor, CompiledGradient},
    compiled_curve::{CompiledCurve, Interval},
    compiled_value::{CompiledAngles, CompiledValue, CompiledVector, RandomRange, SpeedRange},
    drivable::DriveMode,
    parameter_value::{ParameterValue, ParameterValues},
    region::Region,
    value::{Angles, Size, Value, Vector},
};

#[cfg(test)]
mod tests;
