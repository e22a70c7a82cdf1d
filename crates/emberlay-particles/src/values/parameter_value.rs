//! What a parameter holds.

use std::{collections::BTreeMap, fmt, ops::Range};

use emberlay_base::{
    Color,
    describe::{
        Describe, InvalidValue,
        loose::{FromLoose, Loose, deserialize_loosely},
    },
};
use glam::{Vec2, Vec3};
use serde::{Serialize, de};

/// Values by key: a [`Parameter`](crate::Parameter)'s name, or the path of an emitter's value, such as
/// `emitters[0].rate` or `emitters.sparks.rate`.
pub type ParameterValues = BTreeMap<String, ParameterValue>;

/// The value of a [`Parameter`](crate::Parameter), or one for a field of an emitter. Files write it bare.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Describe)]
#[serde(untagged)]
pub enum ParameterValue {
    /// `0.5`. A range or a curve keeps its shape, and is scaled until its greatest value is this.
    Number(f32),
    /// `(1, 2)`: a range, or x and y.
    Pair(Vec2),
    /// `(0, 50, 0)`: x, y and z.
    Vector(Vec3),
    /// `"#ffcc66"`, or all four channels.
    Color(Color),
}

impl ParameterValue {
    /// What messages call a value of this type.
    pub(crate) fn type_name(self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Pair(_) => "a pair of numbers",
            Self::Vector(_) => "a vector of three numbers",
            Self::Color(_) => "a colour",
        }
    }

    pub(crate) fn has_type_of(self, other: Self) -> bool {
        self.variant() == other.variant()
    }

    pub(crate) fn is_finite(self) -> bool {
        match self {
            Self::Number(number) => number.is_finite(),
            Self::Pair(pair) => pair.is_finite(),
            Self::Vector(vector) => vector.is_finite(),
            Self::Color(color) => color.is_finite(),
        }
    }

    /// The error for a value that should have been `wanted`.
    pub(crate) fn wrong_type(self, wanted: impl fmt::Display) -> InvalidValue {
        InvalidValue::new(self.type_name(), wanted)
    }

    /// This share of the way to another value of the same type.
    pub(crate) fn lerp(self, other: Self, share: f32) -> Self {
        match (self, other) {
            (Self::Number(from), Self::Number(to)) => Self::Number(from * (1.0 - share) + to * share),
            (Self::Pair(from), Self::Pair(to)) => Self::Pair(from.lerp(to, share)),
            (Self::Vector(from), Self::Vector(to)) => Self::Vector(from.lerp(to, share)),
            (Self::Color(from), Self::Color(to)) => Self::Color(from.lerp(to, share)),
            _ => self,
        }
    }
}

impl Default for ParameterValue {
    fn default() -> Self {
        Self::Number(0.0)
    }
}

impl FromLoose for ParameterValue {
    const EXPECTED: &str = "a number, two or three numbers in round brackets, or a colour such as \"#ffcc66\"";

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        match (loose, loose.items().len()) {
            (Loose::Number(number), _) => Ok(Self::Number(*number)),
            (_, 2) => Vec2::from_loose(loose).map(Self::Pair),
            (_, 3) => Vec3::from_loose(loose).map(Self::Vector),
            (Loose::Text(_), _) | (_, 4) => Color::from_loose(loose).map(Self::Color),
            _ => Err(loose.unexpected(Self::EXPECTED)),
        }
    }
}

deserialize_loosely!(ParameterValue);

macro_rules! conversions {
    ($($source:ty: |$name:ident| $value:expr;)+) => {$(
        impl From<$source> for ParameterValue {
            fn from($name: $source) -> Self {
                $value
            }
        }
    )+};
}

conversions! {
    f32: |number| Self::Number(number);
    i32: |number| Self::Number(number as f32);
    Range<f32>: |range| Self::Pair(Vec2::new(range.start, range.end));
    Vec2: |pair| Self::Pair(pair);
    Vec3: |vector| Self::Vector(vector);
    Color: |color| Self::Color(color);
}
