//! Lengths, and numbers for each side or corner, with their short forms.

use std::fmt;

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{
    Track,
    check::{Allowed, Check, Checked},
};

/// A width or a height. In files it is a number, `"50%"` or `"auto"`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Length {
    /// What the layout or the anchor gives, or else what the text, the image or the laid-out children need.
    #[default]
    Auto,
    /// Logical pixels. Along an axis that an anchor stretches, they are added to the anchor's span.
    Px(f32),
    /// Hundredths of the parent's box.
    Percent(f32),
}

/// A width and a height. In files it is a pair, such as `(300, "auto")`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[Length; 2]", into = "[Length; 2]")]
pub struct Size {
    /// Across.
    pub width: Length,
    /// Down.
    pub height: Length,
}

impl Size {
    /// A size in logical pixels.
    pub const fn px(width: f32, height: f32) -> Self {
        Self { width: Length::Px(width), height: Length::Px(height) }
    }
}

impl From<Vec2> for Size {
    fn from(size: Vec2) -> Self {
        Self::px(size.x, size.y)
    }
}

impl From<[Length; 2]> for Size {
    fn from([width, height]: [Length; 2]) -> Self {
        Self { width, height }
    }
}

impl From<Size> for [Length; 2] {
    fn from(size: Size) -> Self {
        [size.width, size.height]
    }
}

impl Check for Size {
    fn check(&self, allowed: Allowed) -> Checked {
        [self.width, self.height].iter().try_for_each(|length| match length {
            Length::Auto => Ok(()),
            Length::Px(number) | Length::Percent(number) => number.check(allowed),
        })
    }
}

impl Serialize for Length {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Auto => serializer.serialize_str("auto"),
            Self::Px(pixels) => serializer.serialize_f32(*pixels),
            Self::Percent(percent) => serializer.collect_str(&format_args!("{percent}%")),
        }
    }
}

impl<'de> Deserialize<'de> for Length {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const EXPECTED: &str = "a length: a number, \"50%\" or \"auto\"";
        match deserializer.deserialize_any(WrittenVisitor(EXPECTED))? {
            Written::Number(pixels) => Ok(Self::Px(pixels)),
            Written::Text(text) if text == "auto" => Ok(Self::Auto),
            Written::Text(text) => (text.strip_suffix('%').and_then(|number| number.trim().parse().ok()))
                .map(Self::Percent)
                .ok_or_else(|| de::Error::invalid_value(de::Unexpected::Str(&text), &EXPECTED)),
            Written::Numbers(_) => Err(de::Error::invalid_type(de::Unexpected::Seq, &EXPECTED)),
        }
    }
}

/// A number for each side. In files it is one number, `(x, y)` or `(left, top, right, bottom)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sides {
    /// The left side.
    pub left: f32,
    /// The top side.
    pub top: f32,
    /// The right side.
    pub right: f32,
    /// The bottom side.
    pub bottom: f32,
}

impl Sides {
    /// A number for each side.
    pub const fn new(left: f32, top: f32, right: f32, bottom: f32) -> Self {
        Self { left, top, right, bottom }
    }

    /// The same on every side.
    pub const fn all(value: f32) -> Self {
        Self::axes(value, value)
    }

    /// `x` for the left and the right, and `y` for the top and the bottom.
    pub const fn axes(x: f32, y: f32) -> Self {
        Self::new(x, y, x, y)
    }

    /// Left, top, right and bottom.
    pub const fn to_array(self) -> [f32; 4] {
        [self.left, self.top, self.right, self.bottom]
    }
}

impl From<Sides> for emberlay::Sides {
    fn from(Sides { left, top, right, bottom }: Sides) -> Self {
        Self { left, top, right, bottom }
    }
}

impl Check for Sides {
    fn check(&self, allowed: Allowed) -> Checked {
        self.to_array().check(allowed)
    }
}

impl Serialize for Sides {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if *self == Self::all(self.left) {
            self.left.serialize(serializer)
        } else if *self == Self::axes(self.left, self.top) {
            [self.left, self.top].serialize(serializer)
        } else {
            self.to_array().serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Sides {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const EXPECTED: &str = "one number, (x, y) or (left, top, right, bottom)";
        match numbers(deserializer, EXPECTED)?[..] {
            [value] => Ok(Self::all(value)),
            [x, y] => Ok(Self::axes(x, y)),
            [left, top, right, bottom] => Ok(Self::new(left, top, right, bottom)),
            ref other => Err(de::Error::invalid_length(other.len(), &EXPECTED)),
        }
    }
}

/// A radius for each corner, clockwise from the top left. In files it is one number or four.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Corners(pub [f32; 4]);

impl Corners {
    /// The same at every corner.
    pub const fn all(radius: f32) -> Self {
        Self([radius; 4])
    }
}

impl Check for Corners {
    fn check(&self, allowed: Allowed) -> Checked {
        self.0.check(allowed)
    }
}

impl Serialize for Corners {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if *self == Self::all(self.0[0]) { self.0[0].serialize(serializer) } else { self.0.serialize(serializer) }
    }
}

impl<'de> Deserialize<'de> for Corners {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const EXPECTED: &str = "one radius, or four clockwise from the top left";
        match numbers(deserializer, EXPECTED)?[..] {
            [radius] => Ok(Self::all(radius)),
            [a, b, c, d] => Ok(Self([a, b, c, d])),
            ref other => Err(de::Error::invalid_length(other.len(), &EXPECTED)),
        }
    }
}

/// A pair as files write it: `(x, y)`, or one number for both.
pub(super) struct Pair(pub Vec2);

impl From<Pair> for Vec2 {
    fn from(pair: Pair) -> Self {
        pair.0
    }
}

impl<'de> Deserialize<'de> for Pair {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const EXPECTED: &str = "one number, or (x, y)";
        match numbers(deserializer, EXPECTED)?[..] {
            [both] => Ok(Self(Vec2::splat(both))),
            [x, y] => Ok(Self(Vec2::new(x, y))),
            ref other => Err(de::Error::invalid_length(other.len(), &EXPECTED)),
        }
    }
}

/// A track of [`Pair`]s.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct PairTrack(Option<Track<Pair>>);

impl From<PairTrack> for Option<Track<Vec2>> {
    fn from(track: PairTrack) -> Self {
        let Track { keys, ease, play } = track.0?;
        Some(Track { keys: keys.into_iter().map(|(time, pair)| (time, pair.0)).collect(), ease, play })
    }
}

fn numbers<'de, D: Deserializer<'de>>(deserializer: D, expected: &'static str) -> Result<Vec<f32>, D::Error> {
    match deserializer.deserialize_any(WrittenVisitor(expected))? {
        Written::Number(number) => Ok(vec![number]),
        Written::Numbers(numbers) => Ok(numbers),
        Written::Text(text) => Err(de::Error::invalid_type(de::Unexpected::Str(&text), &expected)),
    }
}

/// The forms that a measure takes in a file.
enum Written {
    Number(f32),
    Numbers(Vec<f32>),
    Text(String),
}

struct WrittenVisitor(&'static str);

impl<'de> de::Visitor<'de> for WrittenVisitor {
    type Value = Written;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Written, E> {
        Ok(Written::Number(number as f32))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Written, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Written, E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Written, E> {
        Ok(Written::Text(text.into()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, seq: A) -> Result<Written, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(seq)).map(Written::Numbers)
    }
}
