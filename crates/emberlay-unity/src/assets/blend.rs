//! Unity's blend factors, and the blending that a pair of them gives.

use emberlay::particles::Blend;

/// How a shader's output meets what lies beneath.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Blending {
    Opaque,
    Blend(Blend),
    /// Takes light away.
    Subtract,
}

/// The blend operation that takes a colour from what lies beneath.
pub(super) const REVERSE_SUBTRACT: f32 = 2.0;

/// ShaderLab's names of the factors, in the order of their numbers.
pub(super) const FACTOR_NAMES: [&str; 11] = [
    "Zero",
    "One",
    "DstColor",
    "SrcColor",
    "OneMinusDstColor",
    "SrcAlpha",
    "OneMinusSrcColor",
    "DstAlpha",
    "OneMinusDstAlpha",
    "SrcAlphaSaturate",
    "OneMinusSrcAlpha",
];
const ZERO: i64 = 0;
const ONE: i64 = 1;
const DST_COLOR: i64 = 2;
const SRC_COLOR: i64 = 3;
const ONE_MINUS_DST_COLOR: i64 = 4;
const SRC_ALPHA: i64 = 5;
const ONE_MINUS_SRC_COLOR: i64 = 6;
const ONE_MINUS_SRC_ALPHA: i64 = 10;

/// The two factors of a `Blend` line, by their numbers. A material can hold any number.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct BlendFactors {
    pub source: i64,
    pub destination: i64,
}

impl BlendFactors {
    pub const OPAQUE: Self = Self { source: ONE, destination: ZERO };
    pub const ALPHA: Self = Self { source: SRC_ALPHA, destination: ONE_MINUS_SRC_ALPHA };
    pub const PREMULTIPLIED: Self = Self { source: ONE, destination: ONE_MINUS_SRC_ALPHA };
    pub const ADDITIVE: Self = Self { source: SRC_ALPHA, destination: ONE };
    pub const MULTIPLY: Self = Self { source: DST_COLOR, destination: ZERO };

    /// `None` if no blending of ours comes close.
    pub fn blending(self) -> Option<Blending> {
        Some(Blending::Blend(match (self.source, self.destination) {
            (ONE, ZERO) => return Some(Blending::Opaque),
            (SRC_ALPHA, ONE_MINUS_SRC_ALPHA) => Blend::Alpha,
            (ONE, ONE_MINUS_SRC_ALPHA) => Blend::Premultiplied,
            (ONE | SRC_COLOR | SRC_ALPHA, ONE) => Blend::Additive,
            (ONE | SRC_ALPHA, ONE_MINUS_SRC_COLOR) | (ONE_MINUS_DST_COLOR, ONE) => Blend::SoftAdditive,
            (DST_COLOR, ZERO | SRC_COLOR | ONE_MINUS_SRC_ALPHA) | (ZERO, SRC_COLOR) => Blend::Multiply,
            _ => return None,
        }))
    }
}
