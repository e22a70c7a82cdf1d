//! The kinds of filter, and how far each reaches.

use glam::Vec2;

use super::{
    Bloom, Custom, Detail, EdgeShine, Edges, Fill, Glow, Haze, MAX_GAIN, MAX_LENGTH, MAX_WIDTH, Map, Mix, Outline,
    Reflection, Shadow, Shine, Transition, limited, signed,
};
use crate::{Rect, describe::Describe, list::Taps};

/// One step of a [`Look`](super::Look).
///
/// From code, a number outside its range counts as the nearest end of it.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub enum Filter {
    /// A Gaussian blur of this deviation.
    Blur(#[describe(default = 4.0, range = 0..=MAX_LENGTH, unit = Pixels)] f32),
    /// The picture's shape, moved and blurred, beneath it.
    #[describe(flat)]
    Shadow(Shadow),
    /// A line around the picture's shape.
    #[describe(flat)]
    Outline(Outline),
    /// A soft halo around the picture's shape, or inside it.
    #[describe(flat)]
    Glow(Glow),
    /// Light that spills from what is bright.
    #[describe(flat)]
    Bloom(Bloom),
    /// Takes this share of the colour away.
    Grayscale(#[describe(default = 1.0, range = 0..=1)] f32),
    /// Multiplies the saturation.
    Saturate(#[describe(default = 1.0, range = 0..=MAX_GAIN)] f32),
    /// Turns this far towards the browns of an old photograph.
    Sepia(#[describe(default = 1.0, range = 0..=1)] f32),
    /// Turns the hue.
    HueRotate(#[describe(unit = Degrees)] f32),
    /// Goes this far towards the negative.
    Invert(#[describe(default = 1.0, range = 0..=1)] f32),
    /// Multiplies the colour.
    Brightness(#[describe(default = 1.0, range = 0..=MAX_GAIN)] f32),
    /// Multiplies the distance from mid grey.
    Contrast(#[describe(default = 1.0, range = 0..=MAX_GAIN)] f32),
    /// Leaves this many levels of each channel.
    Posterize(#[describe(default = 4.0, range = 2..=256)] f32),
    /// Turns this share of the picture into light, which adds to what lies beneath and hides none of it.
    Light(#[describe(default = 1.0, range = 0..=1)] f32),
    /// A colour or a gradient on the picture's shape.
    #[describe(flat)]
    Fill(Fill),
    /// A second texture on the picture's shape, which can scroll.
    #[describe(flat)]
    Detail(Detail),
    /// A band of light that sweeps across.
    #[describe(flat)]
    Shine(Shine),
    /// Arcs of light that run around the edge.
    #[describe(flat)]
    EdgeShine(EdgeShine),
    /// Takes the picture away, or changes it, part by part.
    #[describe(flat)]
    Transition(Transition),
    /// Shows squares of this size.
    Pixelate(#[describe(default = 8.0, range = 0..=MAX_LENGTH, unit = Pixels)] f32),
    /// Moves red this far to the right, and blue as far to the left.
    RgbShift(#[describe(default = 3.0, range = -MAX_LENGTH..=MAX_LENGTH, unit = Pixels)] f32),
    /// Keeps only the picture's edges.
    #[describe(flat)]
    Edges(Edges),
    /// A fading mirror image below the box.
    #[describe(flat)]
    Reflection(Reflection),
    /// Bends the picture as hot air does.
    #[describe(flat)]
    Haze(Haze),
    /// A WGSL function.
    #[describe(flat)]
    Custom(Custom),
}

impl Default for Filter {
    fn default() -> Self {
        Self::Blur(4.0)
    }
}

impl Filter {
    /// Whether the filter changes nothing. Then it costs nothing.
    pub fn is_neutral(&self) -> bool {
        let is_none = |amount: f32| limited(amount, 0.0, 1.0) == 0.0;
        match *self {
            Self::Blur(amount)
            | Self::Grayscale(amount)
            | Self::Sepia(amount)
            | Self::Invert(amount)
            | Self::Light(amount)
            | Self::Pixelate(amount) => is_none(amount),
            Self::Saturate(factor) | Self::Brightness(factor) | Self::Contrast(factor) => {
                factor == 1.0 || factor.is_nan()
            }
            Self::HueRotate(angle) => !angle.is_finite() || angle % 360.0 == 0.0,
            Self::Posterize(levels) => levels >= 256.0 || levels.is_nan(),
            Self::RgbShift(distance) => is_none(distance.abs()),
            Self::Shadow(ref shadow) => is_none(shadow.color.a),
            Self::Outline(Outline { inside: true, mix: Mix::Mask, .. }) => false,
            Self::Outline(ref outline) => is_none(outline.width) || is_none(outline.color.a),
            Self::Glow(ref glow) => is_none(glow.strength) || is_none(glow.color.a),
            Self::Bloom(ref bloom) => is_none(bloom.strength),
            Self::Fill(ref fill) => is_none(fill.amount),
            Self::Detail(ref detail) => is_none(detail.amount),
            Self::Shine(Shine { mix: Mix::Mask, .. }) | Self::EdgeShine(EdgeShine { mix: Mix::Mask, .. }) => false,
            Self::Shine(ref shine) => {
                is_none(shine.color.a) || shine.position.is_some_and(|at| is_none(at) || at >= 1.0)
            }
            Self::EdgeShine(ref shine) => is_none(shine.color.a) || is_none(shine.width),
            Self::Transition(ref transition) => transition.is_neutral(),
            Self::Edges(_) | Self::Custom(_) => false,
            Self::Reflection(ref reflection) => is_none(reflection.opacity) || is_none(reflection.length),
            Self::Haze(ref haze) => is_none(haze.amount),
        }
    }

    /// Whether the filter changes with the time.
    pub fn is_animated(&self) -> bool {
        let moves = match self {
            Self::Fill(fill) => fill.gradient.is_some() && (fill.speed != 0.0 || fill.by.is_animated()),
            Self::Detail(detail) => detail.scroll != Vec2::ZERO,
            Self::Shine(shine) => shine.position.is_none(),
            Self::EdgeShine(shine) => shine.position.is_none(),
            Self::Transition(transition) => transition.speed != 0.0 || transition.map().is_some_and(Map::is_animated),
            Self::Haze(haze) => haze.speed != 0.0,
            Self::Custom(custom) => custom.animated,
            _ => false,
        };
        moves && !self.is_neutral()
    }

    /// How far from a point the filter reads, across and down, in the node's units.
    pub(crate) fn reach(&self, node: Rect) -> Vec2 {
        let blurred = |deviation: f32| Vec2::splat(Taps::DEVIATIONS * limited(deviation, 0.0, MAX_LENGTH));
        let wide = |width: f32| Vec2::splat(limited(width, 0.0, MAX_WIDTH));
        let far = |length: f32| Vec2::splat(limited(length, 0.0, MAX_LENGTH));
        match self {
            Self::Blur(deviation) => blurred(*deviation),
            Self::Shadow(shadow) => blurred(shadow.blur) + shadow.offset.map(|side| signed(side, MAX_LENGTH)).abs(),
            Self::Outline(outline) => wide(outline.width),
            Self::Glow(glow) => blurred(glow.blur),
            Self::Bloom(bloom) => blurred(bloom.blur),
            Self::EdgeShine(shine) => wide(shine.width),
            Self::Transition(transition) => Vec2::Y * transition.slide(node).abs(),
            Self::Pixelate(size) => far(*size),
            Self::RgbShift(distance) => far(distance.abs()) * Vec2::X,
            Self::Edges(edges) => wide(edges.width),
            Self::Reflection(reflection) => Vec2::Y * reflection.reach(node),
            Self::Haze(haze) => far(haze.amount),
            Self::Custom(custom) => far(custom.reach),
            Self::Grayscale(_)
            | Self::Saturate(_)
            | Self::Sepia(_)
            | Self::HueRotate(_)
            | Self::Invert(_)
            | Self::Brightness(_)
            | Self::Contrast(_)
            | Self::Posterize(_)
            | Self::Light(_)
            | Self::Fill(_)
            | Self::Detail(_)
            | Self::Shine(_) => Vec2::ZERO,
        }
    }

    /// What the filter may draw on, given the bounds of the picture that it gets.
    pub(super) fn bounds(&self, node: Rect, picture: Rect) -> Rect {
        match self {
            _ if picture.is_empty() => picture,
            Self::Reflection(reflection) => picture.union(reflection.area(node, picture)),
            _ => picture.expand(self.reach(node)),
        }
    }
}
