//! Transitions: a band moves through the values of a map, and the picture changes as it passes.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{ImageMap, Map, Mix, Noise, limited};
use crate::{Color, Rect, describe::Describe, particles::Gradient};

/// Takes a picture away part by part, first where a map is lowest.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct Transition {
    /// From 0, before it begins, to 1, after it ends.
    #[describe(default = 0.5, range = 0..=1)]
    pub amount: f32,
    /// What happens to the picture.
    pub style: TransitionStyle,
    /// The order in which the parts go. Left out: a `Melt` drips, a `Shine` or a `Band` moves along `angle`, and the rest
    /// go by noise.
    pub by: Option<Map>,
    /// Whether they go in the opposite order.
    pub reverse: bool,
    /// The share of the order that comes from a sweep across the box. A tiled map then opens like a row of shutters.
    #[describe(range = 0..=1)]
    pub sweep: f32,
    /// The direction of that sweep. 0 is to the right and 90 down.
    #[describe(unit = Degrees)]
    pub angle: f32,
    /// The width of the band, as a share of the map's range. Left out: one that suits the style.
    #[describe(range = 0..=1)]
    pub width: Option<f32>,
    /// The share of the band that fades.
    #[describe(default = 0.5, range = 0..=1)]
    pub softness: f32,
    /// The band's colour, which multiplies a gradient. With neither, a `Dissolve` or a `Burn` has the colours of fire, a
    /// `Melt` has none, and the rest are a translucent white.
    pub color: Option<Color>,
    /// The band's colours, from the side that comes first.
    pub gradient: Option<Gradient>,
    /// How the band's colour combines with the picture.
    pub mix: Mix,
    /// Added to `amount` each second, which then starts again at 1.
    #[describe(unit = PerSecond)]
    pub speed: f32,
}

/// What a [`Transition`] does to a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum TransitionStyle {
    /// The picture fades out over the whole range of the map.
    Fade,
    /// The picture is cut away along a hard edge.
    Cutoff,
    /// The picture is gone behind a coloured band.
    #[default]
    Dissolve,
    /// As `Dissolve`, while the picture runs down.
    Melt,
    /// As `Dissolve`, while the picture chars and rises.
    Burn,
    /// The band only colours the picture as it passes.
    Shine,
    /// The picture keeps the band's colour behind it.
    Tint,
    /// The picture shows only within the band.
    Band,
}

impl Transition {
    pub(super) fn is_neutral(&self) -> bool {
        limited(self.amount, 0.0, 1.0) == 0.0 && self.speed == 0.0 && self.style != TransitionStyle::Band
    }

    /// The map that is given, or else the style's own. Without either, the band moves along `angle`.
    pub(crate) fn map(&self) -> Option<&Map> {
        static NOISE: LazyLock<Map> = LazyLock::new(|| Noise::new().into());
        static DRIPS: LazyLock<Map> = LazyLock::new(|| ImageMap::new().path("builtin:map-drips").into());
        self.by.as_ref().or_else(|| match self.style {
            TransitionStyle::Shine | TransitionStyle::Band => None,
            TransitionStyle::Melt => Some(&DRIPS),
            _ => Some(&NOISE),
        })
    }

    pub(crate) fn band_width(&self) -> f32 {
        let own = match self.style {
            TransitionStyle::Melt => 1.0,
            TransitionStyle::Band => 0.5,
            TransitionStyle::Burn | TransitionStyle::Shine => 0.3,
            _ => 0.16,
        };
        limited(self.width.unwrap_or(own), 0.0, 1.0)
    }

    /// How far down the picture moves before it is gone, at most.
    pub(crate) fn slide(&self, node: Rect) -> f32 {
        let share = match self.style {
            TransitionStyle::Melt => 0.5,
            TransitionStyle::Burn => -0.15,
            _ => 0.0,
        };
        share * limited(node.size().y, 0.0, super::MAX_LENGTH)
    }
}
