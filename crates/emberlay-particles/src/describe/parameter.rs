//! An effect's named parameters, as a file or a builder declares them.

use emberlay_base::describe::{Describe, FieldPath, InvalidValue, require};
use glam::Vec2;

use crate::values::{DriveMode, ParameterValue};

/// A value that code or a timeline changes while the effect plays, and the emitters' values that follow it.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_numbers, setter_prefix = "with_")]
#[non_exhaustive]
pub struct Parameter {
    /// The value until another is set. Every value must have its type.
    #[describe(required)]
    pub default: ParameterValue,
    /// The least and the greatest that a number counts as. A drive's `between` goes from one to the other, and from 0
    /// to 1 without them.
    pub range: Option<Vec2>,
    /// What the parameter changes.
    #[describe(max_length = 64)]
    pub drives: Vec<Drive>,
}

/// One value of an emitter that follows a [`Parameter`]. In files the path alone will do.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Drive {
    /// The value, such as `emitters[0].rate`, or `emitters.sparks.rate` by the emitter's name.
    #[describe(required, short)]
    pub path: FieldPath,
    /// Whether the value is replaced or multiplied.
    pub mode: DriveMode,
    /// Two values of one type that a number blends between. Left out, the parameter's own value is used.
    pub between: Option<[ParameterValue; 2]>,
}

impl Parameter {
    /// A parameter that starts at this value, and drives nothing yet.
    pub fn starting_at(value: impl Into<ParameterValue>) -> Self {
        Self { default: value.into(), ..Self::new() }
    }

    fn check_numbers(&self) -> Result<(), InvalidValue> {
        let is_number = matches!(self.default, ParameterValue::Number(_));
        if let Some(range) = self.range {
            require(is_number, "range", "is only for a parameter that is a number")?;
            require(range.x < range.y, "range", "must go from a smaller number to a greater one")?;
        }
        for (index, drive) in self.drives.iter().enumerate() {
            let Some([from, to]) = drive.between else { continue };
            require(is_number, "between", "is only for a parameter that is a number")
                .and_then(|()| require(from.has_type_of(to), "between", "must be two values of one type"))
                .map_err(|error| error.within(index).within("drives"))?;
        }
        Ok(())
    }
}

impl Drive {
    /// Sets the value at this path to the parameter's.
    pub fn set(path: &str) -> Self {
        Self::new().path(path)
    }

    /// Multiplies the value at this path by the parameter's.
    pub fn multiply(path: &str) -> Self {
        Self::set(path).mode(DriveMode::Multiply)
    }

    /// Has a number blend the value at this path between two others.
    pub fn blend(path: &str, from: impl Into<ParameterValue>, to: impl Into<ParameterValue>) -> Self {
        Self::set(path).between([from.into(), to.into()])
    }
}
