//! Widths and heights.

use emberlay_base::describe::{
    Allowed, Describe, InvalidValue, Schema,
    loose::{FromLoose, Loose, deserialize_loosely},
};
use glam::Vec2;
use serde::{Deserialize, Serialize, Serializer, de};

/// A width or a height. In files a length is a number, `"50%"` or `"auto"`.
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

/// A width and a height. In files a size is a pair, such as `(300, "auto")`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[Length; 2]", into = "[Length; 2]")]
pub struct NodeSize {
    /// Across.
    pub width: Length,
    /// Down.
    pub height: Length,
}

impl NodeSize {
    /// A size in logical pixels.
    pub const fn px(width: f32, height: f32) -> Self {
        Self { width: Length::Px(width), height: Length::Px(height) }
    }
}

impl From<Vec2> for NodeSize {
    fn from(size: Vec2) -> Self {
        Self::px(size.x, size.y)
    }
}

impl From<[Length; 2]> for NodeSize {
    fn from([width, height]: [Length; 2]) -> Self {
        Self { width, height }
    }
}

impl From<NodeSize> for [Length; 2] {
    fn from(size: NodeSize) -> Self {
        [size.width, size.height]
    }
}

impl Describe for NodeSize {
    fn schema() -> Schema {
        Schema::Vector { name: "NodeSize", parts: &["width", "height"], part: Length::schema }
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        [self.width, self.height].check(allowed)
    }

    fn part(&self, index: usize) -> Option<&dyn Describe> {
        Some([&self.width, &self.height].into_iter().nth(index)?)
    }

    fn part_mut(&mut self, index: usize) -> Option<&mut dyn Describe> {
        Some([&mut self.width, &mut self.height].into_iter().nth(index)?)
    }
}

impl Describe for Length {
    fn schema() -> Schema {
        Schema::Whole("Length")
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        match self {
            Self::Auto => Ok(()),
            Self::Px(number) | Self::Percent(number) => number.check(allowed),
        }
    }

    fn to_number(&self) -> Option<f64> {
        if let Self::Px(pixels) = *self { Some(pixels.into()) } else { None }
    }

    fn set_to_number(&mut self, pixels: f64) -> bool {
        *self = Self::Px(pixels as f32);
        true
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

impl FromLoose for Length {
    const EXPECTED: &str = "a length: a number, \"50%\" or \"auto\"";

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        let length = match loose {
            Loose::Number(pixels) => Some(Self::Px(*pixels)),
            Loose::Text(text) if text == "auto" => Some(Self::Auto),
            Loose::Text(text) => {
                text.strip_suffix('%').and_then(|number| number.trim().parse().ok()).map(Self::Percent)
            }
            _ => None,
        };
        length.ok_or_else(|| loose.unexpected(Self::EXPECTED))
    }
}

deserialize_loosely!(Length);
