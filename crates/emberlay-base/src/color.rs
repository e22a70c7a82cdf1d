use std::{ops::Mul, str::FromStr};

use serde::{Serialize, Serializer, de};

use crate::describe::{
    Allowed, describe_vector,
    loose::{FromLoose, Loose, deserialize_loosely},
};

/// An sRGB colour with straight alpha. Channels are 0 to 1; a tint may go above 1.
///
/// In files it is `"#rgb"`, `"#rgba"`, `"#rrggbb"`, `"#rrggbbaa"`, or three or four numbers. Whole numbers
/// of which one is above 32 run to 255, as in `(255, 128, 0)` and `(255, 128, 0, 0.5)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity.
    pub a: f32,
}

impl Color {
    /// Opaque white, which changes nothing as a tint.
    pub const WHITE: Self = Self::new(1.0, 1.0, 1.0, 1.0);
    /// Opaque black.
    pub const BLACK: Self = Self::new(0.0, 0.0, 0.0, 1.0);
    /// Nothing at all.
    pub const TRANSPARENT: Self = Self::new(0.0, 0.0, 0.0, 0.0);

    /// What each channel may be, whatever the range of its field.
    pub const CHANNEL: Allowed = Allowed::NOT_NEGATIVE;

    /// A colour from its four channels.
    #[inline]
    pub const fn new(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour written as `0xrrggbb`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::from_rgba8([r, g, b, 255])
    }

    /// A colour from four bytes.
    #[inline]
    pub const fn from_rgba8([r, g, b, a]: [u8; 4]) -> Self {
        Self::new(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0, a as f32 / 255.0)
    }

    /// A colour from red, green, blue and alpha.
    #[inline]
    pub const fn from_array([r, g, b, a]: [f32; 4]) -> Self {
        Self::new(r, g, b, a)
    }

    /// The nearest four bytes.
    #[inline]
    pub fn to_rgba8(self) -> [u8; 4] {
        self.to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
    }

    /// `#rrggbb`, or `#rrggbbaa` if it is not opaque, where bytes can hold the colour exactly.
    pub fn to_hex(self) -> Option<String> {
        match self.to_rgba8() {
            bytes if Self::from_rgba8(bytes) != self => None,
            [r, g, b, 255] => Some(format!("#{r:02x}{g:02x}{b:02x}")),
            [r, g, b, a] => Some(format!("#{r:02x}{g:02x}{b:02x}{a:02x}")),
        }
    }

    /// Red, green, blue and alpha.
    #[inline]
    pub const fn to_array(self) -> [f32; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// The same colour with another opacity.
    #[inline]
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// Mixes each channel: `self` at 0 and `other` at 1.
    #[inline]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * t;
        Self::new(mix(self.r, other.r), mix(self.g, other.g), mix(self.b, other.b), mix(self.a, other.a))
    }

    /// The colour that four numbers in a file mean.
    fn as_written([r, g, b, a]: [f32; 4]) -> Self {
        let has_byte_alpha = looks_like_bytes(&[a]);
        let in_bytes = looks_like_bytes(&[r, g, b]) || (r.max(g).max(b) > 1.0 && looks_like_bytes(&[r, g, b, a]));
        let full = if in_bytes { 255.0 } else { 1.0 };
        Self::new(r / full, g / full, b / full, if has_byte_alpha || (in_bytes && a > 1.0) { a / 255.0 } else { a })
    }

    /// Whether no channel is infinite or NaN.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.to_array().iter().all(|channel| channel.is_finite())
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl Mul for Color {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::new(self.r * other.r, self.g * other.g, self.b * other.b, self.a * other.a)
    }
}

/// Text that is not a hex colour.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a colour: write \"#rgb\", \"#rgba\", \"#rrggbb\" or \"#rrggbbaa\"")]
pub struct ParseColorError(String);

impl FromStr for Color {
    type Err = ParseColorError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let error = || ParseColorError(text.chars().take(24).collect());
        let hex = text.strip_prefix('#').ok_or_else(error)?;
        let digits: Option<Vec<u8>> = hex.chars().take(9).map(|c| Some(c.to_digit(16)? as u8)).collect();
        let digits = digits.ok_or_else(error)?;
        let per_channel = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => return Err(error()),
        };
        let mut bytes = [255; 4];
        for (byte, digits) in bytes.iter_mut().zip(digits.chunks(per_channel)) {
            *byte = digits[0] * 16 + digits[per_channel - 1];
        }
        Ok(Self::from_rgba8(bytes))
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // The smallest change tells light of that strength from a colour that is written in bytes.
        if Self::as_written(self.to_array()) != *self {
            let nudged = |channel: f32| if channel > 1.0 { channel.next_up() } else { channel };
            return self.to_array().map(nudged).serialize(serializer);
        }
        match self.to_hex() {
            Some(hex) => serializer.serialize_str(&hex),
            None => self.to_array().serialize(serializer),
        }
    }
}

impl FromLoose for Color {
    const EXPECTED: &str = "a colour such as \"#ffcc66\" or (1, 0.8, 0.4, 1)";

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        if let Loose::Text(text) = loose {
            return text.parse().map_err(E::custom);
        }
        let channels = match loose.numbers()?[..] {
            [r, g, b] => [r, g, b, 1.0],
            [r, g, b, a] => [r, g, b, a],
            _ => return Err(loose.unexpected(Self::EXPECTED)),
        };
        if !channels.iter().all(|channel| (0.0..f32::INFINITY).contains(channel)) {
            return Err(E::custom("a colour's channels must be finite and at least 0"));
        }
        Ok(Self::as_written(channels))
    }
}

deserialize_loosely!(Color);
describe_vector!(Color of f32: r, g, b, a; always Color::CHANNEL);

/// Whether the channels were most likely meant to run from 0 to 255.
pub(crate) fn looks_like_bytes(channels: &[f32]) -> bool {
    /// Tints for glowing light stay below this, and bytes of any but the darkest colours go above.
    const BRIGHTEST_LIGHT: f32 = 32.0;
    channels.iter().all(|&channel| channel.fract() == 0.0 && channel <= 255.0)
        && channels.iter().any(|&channel| channel > BRIGHTEST_LIGHT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_hex_form_gives_the_same_colour() {
        for text in ["#fc6", "#FC6F", "#ffcc66", "#FFCC66ff"] {
            assert_eq!(text.parse(), Ok(Color::hex(0xffcc66)), "{text}");
        }
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", "#", "ffcc66", "#ffcc6", "#ffcc66001", "#+fcc66", "#红红"] {
            assert!(text.parse::<Color>().is_err(), "{text}");
        }
    }

    #[test]
    fn bytes_are_told_from_light() {
        let orange = Color::hex(0xff8000);
        for (text, color) in [
            ("(255, 128, 0)", orange),
            ("(255, 128, 0, 1)", orange),
            ("rgba(255, 128, 0, 0.5)", orange.with_alpha(0.5)),
            ("(255, 128, 0, 17)", Color::from_rgba8([255, 128, 0, 17])),
            ("(16, 16, 24, 255)", Color::hex(0x101018)),
            ("(1, 0.5, 0, 51)", Color::new(1.0, 0.5, 0.0, 0.2)),
            ("(1, 1, 1, 255)", Color::WHITE),
            ("(8, 4, 1, 2)", Color::new(8.0, 4.0, 1.0, 2.0)),
            ("(64, 23.5, 2)", Color::new(64.0, 23.5, 2.0, 1.0)),
        ] {
            assert_eq!(ron::from_str(text), Ok(color), "{text}");
        }
        let light: Color = ron::from_str(&ron::to_string(&Color::new(0.0, 64.0, 0.0, 0.5)).unwrap()).unwrap();
        assert!((light.g - 64.0).abs() < 1e-4 && (light.r, light.a) == (0.0, 0.5), "{light:?}");
    }

    #[test]
    fn saving_loses_nothing() {
        for color in [Color::hex(0x123456), Color::from_rgba8([1, 2, 3, 4]), Color::new(2.5, 0.3, 0.0, 1.0)] {
            assert_eq!(ron::from_str::<Color>(&ron::to_string(&color).unwrap()).unwrap(), color);
        }
    }
}
