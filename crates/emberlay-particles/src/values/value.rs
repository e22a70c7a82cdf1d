//! Numbers that may be random, or change over time.

use std::ops::Range;

use emberlay_base::{
    Curve, Key,
    describe::{
        Allowed, Describe, InvalidValue, Schema,
        loose::{FromLoose, Loose, deserialize_loosely},
    },
};
use glam::{Vec3, Vec3A};
use serde::{Serialize, Serializer, de, ser::SerializeStruct};

/// A number that may differ between particles, and change over time.
///
/// Time runs from 0 to 1: over the emitter's loop for a start value, and over the particle's life for the others.
/// A particle keeps its random mix for life.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// `20`
    Constant(f32),
    /// `(1, 2)`: anywhere between the two.
    Range(f32, f32),
    /// `[(0, 1), (1, 0)]`
    Curve(Curve),
    /// `([(0, 1), (1, 0)], [(0, 2), (1, 0)])`: anywhere between the two.
    Curves(Curve, Curve),
}

impl Value {
    /// The constant 0.
    pub const ZERO: Self = Self::Constant(0.0);
    /// The constant 1.
    pub const ONE: Self = Self::Constant(1.0);

    /// The value at `time` for a particle whose random mix, from 0 to 1, is `mix`.
    pub fn at(&self, time: f32, mix: f32) -> f32 {
        let (first, second) = match self {
            Self::Constant(value) => return *value,
            Self::Curve(curve) => return curve.at(time),
            Self::Range(first, second) => (*first, *second),
            Self::Curves(first, second) => (first.at(time), second.at(time)),
        };
        first + (second - first) * mix
    }

    /// Two numbers that every value lies between, the smaller first.
    pub fn limits(&self) -> (f32, f32) {
        match self {
            Self::Constant(value) => (*value, *value),
            Self::Range(first, second) => (first.min(*second), first.max(*second)),
            Self::Curve(curve) => curve.limits(),
            Self::Curves(first, second) => {
                let first = first.limits();
                let second = second.limits();
                (first.0.min(second.0), first.1.max(second.1))
            }
        }
    }

    /// The same value, multiplied.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(value * factor),
            Self::Range(first, second) => Self::Range(first * factor, second * factor),
            Self::Curve(curve) => Self::Curve(curve.scaled(factor)),
            Self::Curves(first, second) => Self::Curves(first.scaled(factor), second.scaled(factor)),
        }
    }

    /// Whether the value is 0 for every particle at all times.
    pub fn is_zero(&self) -> bool {
        self.limits() == (0.0, 0.0)
    }

    /// Whether the value is given by one curve or two.
    pub(crate) fn is_curve(&self) -> bool {
        matches!(self, Self::Curve(_) | Self::Curves(..))
    }

    /// A bound on the magnitude, for every particle at all times.
    pub(crate) fn max_abs(&self) -> f32 {
        let (min, max) = self.limits();
        max.max(-min)
    }

    /// Reads `(x: .., y: .., z: ..)`.
    fn axes_from_loose<E: de::Error>(loose: &Loose) -> Result<[Option<Self>; 3], E> {
        let [x, y, z] = loose.fields(&AXES)?.map(|axis| axis.map(Self::from_loose::<E>).transpose());
        Ok([x?, y?, z?])
    }
}

impl FromLoose for Value {
    const EXPECTED: &str = "a number, a range such as (1, 2), or a curve such as [(0, 1), (1, 0)]";

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        let is_curve = |loose: &Loose| matches!(loose.items().first(), Some(Loose::List(_) | Loose::Fields(_)));
        match (loose, loose.items()) {
            (Loose::Number(value), _) => Ok(Self::Constant(*value)),
            (_, [Loose::Number(first), Loose::Number(second)]) => Ok(Self::Range(*first, *second)),
            (_, [first, second]) if is_curve(first) => {
                Ok(Self::Curves(Curve::from_loose(first)?, Curve::from_loose(second)?))
            }
            _ if is_curve(loose) => Curve::from_loose(loose).map(Self::Curve),
            _ => Err(loose.unexpected(Self::EXPECTED)),
        }
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Describe for Value {
    fn schema() -> Schema {
        Schema::Whole("Value")
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        match self {
            Self::Constant(value) => value.check(allowed),
            // One end may touch a limit that the values must stay above.
            Self::Range(first, second) if allowed.min > 0.0 && first.min(*second) == 0.0 => {
                (first + second).check(allowed)
            }
            Self::Range(first, second) => [*first, *second].check(allowed),
            Self::Curve(curve) => curve.check(allowed),
            Self::Curves(first, second) => first.check(allowed).and(second.check(allowed)),
        }
    }
}

/// A particle's full width, or a factor on it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Size {
    /// Any [`Value`]: the same along each axis.
    Uniform(Value),
    /// `(x: 10, y: 20, z: 1)`. An axis that is left out is 1. The axes share one random mix.
    Axes([Value; 3]),
}

impl Size {
    /// A width and a height.
    pub fn xy(x: impl Into<Value>, y: impl Into<Value>) -> Self {
        Self::Axes([x.into(), y.into(), Value::ONE])
    }

    /// One value, or three.
    pub fn values(&self) -> &[Value] {
        match self {
            Self::Uniform(value) => std::slice::from_ref(value),
            Self::Axes(values) => values,
        }
    }

    /// A bound on the magnitude along any axis.
    pub(crate) fn max_abs(&self) -> f32 {
        self.values().iter().map(Value::max_abs).fold(0.0, f32::max)
    }
}

impl FromLoose for Size {
    const EXPECTED: &str = Value::EXPECTED;

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        match loose {
            Loose::Fields(_) => Ok(Self::Axes(Value::axes_from_loose(loose)?.map(|axis| axis.unwrap_or(Value::ONE)))),
            _ => Value::from_loose(loose).map(Self::Uniform),
        }
    }
}

impl Default for Size {
    fn default() -> Self {
        Self::Uniform(Value::ONE)
    }
}

impl Serialize for Size {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Uniform(value) => value.serialize(serializer),
            Self::Axes(values) => serialize_axes("Size", values.each_ref(), &Value::ONE, serializer),
        }
    }
}

impl Describe for Size {
    fn schema() -> Schema {
        Schema::Whole("Size")
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        self.values().iter().try_for_each(|value| value.check(allowed))
    }
}

/// Degrees about each axis, applied in the order z, x, y. The axes share one random mix.
///
/// A plain [`Value`] is the angle about z, which turns a billboard clockwise. Otherwise write `(x: .., y: .., z: ..)`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Angles(pub [Value; 3]);

impl Angles {
    /// An angle about each axis.
    pub fn xyz(x: impl Into<Value>, y: impl Into<Value>, z: impl Into<Value>) -> Self {
        Self([x.into(), y.into(), z.into()])
    }
}

impl FromLoose for Angles {
    const EXPECTED: &str = Value::EXPECTED;

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        match loose {
            Loose::Fields(_) => Ok(Self(Value::axes_from_loose(loose)?.map(Option::unwrap_or_default))),
            _ => Value::from_loose(loose).map(Self::from),
        }
    }
}

impl Serialize for Angles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            [x, y, z] if *x == Value::ZERO && *y == Value::ZERO => z.serialize(serializer),
            values => serialize_axes("Angles", values.each_ref(), &Value::ZERO, serializer),
        }
    }
}

impl Describe for Angles {
    fn schema() -> Schema {
        Schema::Whole("Angles")
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        self.0.check(allowed)
    }
}

/// A [`Value`] along each axis: `(0, 50, 0)`, or `(y: 50)` with the others 0. Each has its own random mix.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vector(pub [Value; 3]);

impl Vector {
    /// A value along each axis.
    pub fn xyz(x: impl Into<Value>, y: impl Into<Value>, z: impl Into<Value>) -> Self {
        Self([x.into(), y.into(), z.into()])
    }

    /// Whether the value is 0 for every particle at all times.
    pub fn is_zero(&self) -> bool {
        self.0.iter().all(Value::is_zero)
    }

    /// A bound on the vector's length.
    pub(crate) fn max_length(&self) -> f32 {
        Vec3A::from(self.0.each_ref().map(Value::max_abs)).length()
    }
}

impl FromLoose for Vector {
    const EXPECTED: &str = "three values such as (0, 50, 0), or named ones such as (y: 50)";

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        match (loose, loose.items()) {
            (Loose::Fields(_), _) => Ok(Self(Value::axes_from_loose(loose)?.map(Option::unwrap_or_default))),
            (_, [x, y, z]) => Ok(Self([Value::from_loose(x)?, Value::from_loose(y)?, Value::from_loose(z)?])),
            _ => Err(loose.unexpected(Self::EXPECTED)),
        }
    }
}

impl From<Vec3> for Vector {
    fn from(vector: Vec3) -> Self {
        Self(vector.to_array().map(Value::Constant))
    }
}

impl<X: Into<Value>, Y: Into<Value>, Z: Into<Value>> From<(X, Y, Z)> for Vector {
    fn from((x, y, z): (X, Y, Z)) -> Self {
        Self::xyz(x, y, z)
    }
}

impl Serialize for Vector {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_axes("Vector", self.0.each_ref(), &Value::ZERO, serializer)
    }
}

impl Describe for Vector {
    fn schema() -> Schema {
        Schema::Whole("Vector")
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        self.0.check(allowed)
    }
}

deserialize_loosely!(Value, Size, Angles, Vector);

const AXES: [&str; 3] = ["x", "y", "z"];

/// Writes the axes that differ from `default`, and x if none does, since `()` would read as nothing.
fn serialize_axes<S: Serializer>(
    name: &'static str,
    values: [&Value; 3],
    default: &Value,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let plain = values == [default; 3];
    let kept = AXES.into_iter().zip(values).filter(|&(axis, value)| value != default || (plain && axis == "x"));
    let mut fields = serializer.serialize_struct(name, kept.clone().count())?;
    for (axis, value) in kept {
        fields.serialize_field(axis, value)?;
    }
    fields.end()
}

impl From<Value> for Size {
    fn from(value: Value) -> Self {
        Self::Uniform(value)
    }
}

impl From<Value> for Angles {
    fn from(value: Value) -> Self {
        Self([Value::ZERO, Value::ZERO, value])
    }
}

/// Lets builders take each short form wherever a file does.
macro_rules! short_forms {
    ($([$($generics:tt)*] $source:ty: |$name:ident| $value:expr;)+) => {$(
        short_forms!(@one [$($generics)*] $source => Value, |$name| $value);
        short_forms!(@one [$($generics)*] $source => Size, |$name| Value::from($name).into());
        short_forms!(@one [$($generics)*] $source => Angles, |$name| Value::from($name).into());
    )+};
    (@one [$($generics:tt)*] $source:ty => $target:ty, |$name:ident| $value:expr) => {
        impl<$($generics)*> From<$source> for $target {
            fn from($name: $source) -> Self {
                $value
            }
        }
    };
}

short_forms! {
    [] f32: |value| Self::Constant(value);
    [] i32: |value| Self::Constant(value as f32);
    [] Range<f32>: |range| Self::Range(range.start, range.end);
    [] Range<i32>: |range| Self::Range(range.start as f32, range.end as f32);
    [] Curve: |curve| Self::Curve(curve);
    [] (Curve, Curve): |curves| Self::Curves(curves.0, curves.1);
    [K: Into<Key>, const N: usize] [K; N]: |keys| Self::Curve(Curve::new(keys));
}
