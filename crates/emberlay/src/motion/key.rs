//! Keys whose type only their property tells.

use emberlay_base::{
    Animatable, WrittenKey,
    describe::loose::{FromLoose, Loose, deserialize_loosely},
};
use glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeTuple};
use smallvec::SmallVec;

use crate::{
    Color, Ease, Key, TrackKey,
    describe::{Allowed, Describe, InvalidValue, Schema},
};

/// The most numbers of one value.
pub(super) const MAX_NUMBERS: usize = 4;

/// A value for some property. Numbers, vectors, colours, flags and texts convert to one.
#[derive(Clone, Debug, PartialEq)]
pub enum KeyValue {
    /// For a number, or for each of a vector's.
    Number(f64),
    /// For a vector or a colour.
    Numbers(SmallVec<[f32; MAX_NUMBERS]>),
    /// For a flag.
    Flag(bool),
    /// For a text, a file's path, a colour such as `"#fc6"`, or a variant by its name.
    Text(String),
}

macro_rules! key_value_from {
    ($($($type:ty),+ => $convert:expr;)+) => {$($(
        impl From<$type> for KeyValue {
            fn from(value: $type) -> Self {
                let convert: fn($type) -> Self = $convert;
                convert(value)
            }
        }
    )+)+};
}

key_value_from! {
    f64 => Self::Number;
    f32, i32, u32 => |number| Self::Number(number.into());
    Vec2, Vec3, Vec4, Color => |vector| Self::Numbers(vector.to_array()[..].into());
    bool => Self::Flag;
    &str => |text| Self::Text(text.into());
    String => Self::Text;
}

impl KeyValue {
    fn of<T: Animatable>(value: T) -> Self {
        match T::CHANNELS {
            1 => value.channel(0).into(),
            _ => Self::Numbers((0..T::CHANNELS).map(|index| value.channel(index)).collect()),
        }
    }
}

impl FromLoose for KeyValue {
    const EXPECTED: &str = "a number, two to four numbers, true, false or a text in quotes";

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        match loose {
            Loose::Flag(flag) => Ok((*flag).into()),
            Loose::Number(number) => Ok((*number).into()),
            Loose::Text(text) => Ok(text.as_str().into()),
            Loose::List(items) if (2..=MAX_NUMBERS).contains(&items.len()) => {
                Ok(Self::Numbers(loose.numbers()?.into()))
            }
            Loose::List(_) | Loose::Fields(_) => Err(loose.unexpected(Self::EXPECTED)),
        }
    }
}

deserialize_loosely!(KeyValue);

impl Serialize for KeyValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => serializer.serialize_f32(*number as f32),
            Self::Flag(flag) => serializer.serialize_bool(*flag),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Numbers(numbers) => {
                let mut tuple = serializer.serialize_tuple(numbers.len())?;
                numbers.iter().try_for_each(|number| tuple.serialize_element(number))?;
                tuple.end()
            }
        }
    }
}

/// A point that a [`PropertyTrack`](super::PropertyTrack) passes through. In files it is written as a [`TrackKey`] is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PropertyKey {
    /// Seconds from the timeline's start.
    pub time: f32,
    /// The value there.
    pub value: KeyValue,
    /// How the value moves on to the next key. Left out: by the track's ease.
    pub ease: Option<Ease>,
    /// See [`Key::in_slope`].
    pub in_slope: Option<KeyValue>,
    /// See [`Key::out_slope`].
    pub out_slope: Option<KeyValue>,
    /// See [`Key::in_weight`].
    pub in_weight: Option<f32>,
    /// See [`Key::out_weight`].
    pub out_weight: Option<f32>,
}

impl PropertyKey {
    /// A key with no ease or slopes of its own.
    pub fn new(time: f32, value: impl Into<KeyValue>) -> Self {
        Self {
            time,
            value: value.into(),
            ease: None,
            in_slope: None,
            out_slope: None,
            in_weight: None,
            out_weight: None,
        }
    }
}

impl Default for PropertyKey {
    fn default() -> Self {
        Self::new(0.0, 0.0)
    }
}

impl<T: Into<KeyValue>> From<(f32, T)> for PropertyKey {
    fn from((time, value): (f32, T)) -> Self {
        Self::new(time, value)
    }
}

impl<T: Into<KeyValue>> From<(f32, T, Ease)> for PropertyKey {
    fn from((time, value, ease): (f32, T, Ease)) -> Self {
        Self { ease: Some(ease), ..Self::new(time, value) }
    }
}

impl<T: Animatable> From<TrackKey<T>> for PropertyKey {
    fn from(TrackKey { key, ease, .. }: TrackKey<T>) -> Self {
        let Key { time, value, in_slope, out_slope, in_weight, out_weight, .. } = key;
        let [in_slope, out_slope] = [in_slope, out_slope].map(|slope| slope.map(KeyValue::of));
        Self { time, value: KeyValue::of(value), ease, in_slope, out_slope, in_weight, out_weight }
    }
}

impl Describe for PropertyKey {
    fn schema() -> Schema {
        Schema::Whole("PropertyKey")
    }

    /// The value and the slopes are checked when the property is known.
    fn check(&self, _: Allowed) -> Result<(), InvalidValue> {
        self.time.check(Allowed::NOT_NEGATIVE).map_err(|error| error.within("time"))?;
        self.ease.validate().map_err(|error| error.within("ease"))
    }
}

impl Serialize for PropertyKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { time, ref value, ease, ref in_slope, ref out_slope, in_weight, out_weight } = *self;
        let [in_slope, out_slope] = [in_slope, out_slope].map(Option::as_ref);
        WrittenKey { time, value, ease, in_slope, out_slope, in_weight, out_weight }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PropertyKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let WrittenKey { time, value, ease, in_slope, out_slope, in_weight, out_weight } =
            WrittenKey::deserialize(deserializer)?;
        Ok(Self { time, value, ease, in_slope, out_slope, in_weight, out_weight })
    }
}
