//! The numbers that a field allows.

use std::fmt;

use super::InvalidValue;

/// The range and unit of a field's numbers. It prints as `from 0 to 180 degrees`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowed {
    /// The least number.
    pub min: f32,
    /// The greatest number.
    pub max: f32,
    /// What the numbers count, unless they are plain factors or counts.
    pub unit: Option<Unit>,
}

/// Far beyond any screen, and small enough that products of a few fields stay finite.
const HUGE: f32 = 1e9;

impl Allowed {
    /// Any number within ±1e9.
    pub const ANY: Self = Self::between(-HUGE, HUGE);
    /// From 0 to 1e9.
    pub const NOT_NEGATIVE: Self = Self::between(0.0, HUGE);
    /// The `min` of a field that must be above 0: small, and still safe to divide by.
    pub const LEAST_POSITIVE: f32 = 1e-6;

    /// From `min` to `max`, with no unit.
    pub const fn between(min: f32, max: f32) -> Self {
        Self { min, max, unit: None }
    }

    /// The same with no lower limit.
    #[must_use]
    pub const fn or_less(self) -> Self {
        Self { min: -HUGE, ..self }
    }

    pub(super) fn check_number(self, number: f32) -> Result<(), InvalidValue> {
        if (self.min..=self.max).contains(&number) {
            Ok(())
        } else if number.abs() > HUGE && self.max == HUGE {
            Err(InvalidValue::new(format_args!("{number:e}"), format_args!("{self}, within ±1e9")))
        } else if 0.0 < number && number < self.min && self.min <= Self::LEAST_POSITIVE {
            Err(InvalidValue::new(format_args!("{number:e}"), format_args!("at least {:e}", self.min)))
        } else {
            Err(InvalidValue::new(number, self))
        }
    }

    /// Only a stated limit holds for an integer, which cannot be infinite.
    pub(super) fn check_integer(self, number: i128) -> Result<(), InvalidValue> {
        let is_within = (self.min..=self.max).contains(&(number as f32).clamp(-HUGE, HUGE));
        if is_within { Ok(()) } else { Err(InvalidValue::new(number, self)) }
    }
}

impl fmt::Display for Allowed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { min, max, unit } = *self;
        match (min > -HUGE, max < HUGE) {
            (false, false) => return formatter.write_str("a finite number"),
            (false, true) => write!(formatter, "at most {max}"),
            (true, false) if 0.0 < min && min <= Self::LEAST_POSITIVE => formatter.write_str("above 0"),
            (true, false) => write!(formatter, "at least {min}"),
            (true, true) if min == max => write!(formatter, "{min}"),
            (true, true) => write!(formatter, "from {min} to {max}"),
        }?;
        unit.iter().try_for_each(|unit| write!(formatter, " {unit}"))
    }
}

/// What a field's numbers count. It prints as the words after a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Logical pixels.
    Pixels,
    /// An image's own pixels.
    Texels,
    /// Effect units.
    Units,
    /// A speed in an effect.
    UnitsPerSecond,
    /// An acceleration in an effect.
    UnitsPerSecondSquared,
    /// A count for each effect unit.
    PerUnit,
    /// A time.
    Seconds,
    /// A rate.
    PerSecond,
    /// An angle.
    Degrees,
    /// A spin.
    DegreesPerSecond,
}

impl fmt::Display for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Pixels => "pixels",
            Self::Texels => "texels",
            Self::Units => "units",
            Self::UnitsPerSecond => "units a second",
            Self::UnitsPerSecondSquared => "units a second squared",
            Self::PerUnit => "for each unit",
            Self::Seconds => "seconds",
            Self::PerSecond => "a second",
            Self::Degrees => "degrees",
            Self::DegreesPerSecond => "degrees a second",
        })
    }
}
