//! Colours that may be random, or change over time.

use std::ops::Range;

use emberlay_base::{
    Color, Gradient, check_key_count,
    describe::{
        Allowed, Describe, InvalidValue, Schema,
        loose::{FromLoose, Loose, deserialize_loosely},
    },
};
use serde::{Serialize, de};

/// A colour that may differ between particles, and change over time as a [`Value`](crate::Value) does.
///
/// A particle's colour has 8 bits a channel. For more light than that, use its material's tint or intensity.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum ColorValue {
    /// `"#ffcc66"`
    Constant(Color),
    /// `("#f00", "#ff0")`: anywhere between the two.
    Range(Color, Color),
    /// `[(0, "#fff"), (1, "#f000")]`
    Gradient(Gradient),
    /// A pair of gradients: anywhere between the two.
    Gradients(Gradient, Gradient),
    /// `(random: [(0, "#f00"), (1, "#00f")])`: the colour at a random time of the gradient.
    Random {
        /// What to pick from.
        random: Gradient,
    },
    /// `(pick: ["#f00", "#0f0", "#00f"])`: one of these, each as likely as the others.
    Pick {
        /// What to pick from.
        pick: Vec<Color>,
    },
}

impl ColorValue {
    /// Opaque white.
    pub const WHITE: Self = Self::Constant(Color::WHITE);

    /// One of these colours for each particle.
    pub fn pick(colors: impl IntoIterator<Item = Color>) -> Self {
        Self::Pick { pick: colors.into_iter().collect() }
    }

    /// The colour at `time` for a particle whose random mix, from 0 to 1, is `mix`.
    pub fn at(&self, time: f32, mix: f32) -> Color {
        match self {
            Self::Constant(color) => *color,
            Self::Range(first, second) => first.lerp(*second, mix),
            Self::Gradient(gradient) => gradient.at(time),
            Self::Gradients(first, second) => first.at(time).lerp(second.at(time), mix),
            Self::Random { random } => random.at(mix),
            Self::Pick { pick } => {
                pick.get((mix * pick.len() as f32) as usize).or(pick.last()).copied().unwrap_or_default()
            }
        }
    }

    /// Lets `change` have each colour. A gradient with no colours first gets the white that it stands for.
    pub(super) fn change_colors(&mut self, change: impl Fn(&mut Color)) {
        let change_keys = |gradient: &mut Gradient| {
            if gradient.colors.is_empty() {
                gradient.colors.push((0.0, Color::WHITE));
            }
            gradient.colors.iter_mut().for_each(|(_, color)| change(color));
        };
        match self {
            Self::Constant(color) => change(color),
            Self::Range(first, second) => [first, second].into_iter().for_each(&change),
            Self::Gradient(gradient) | Self::Random { random: gradient } => change_keys(gradient),
            Self::Gradients(first, second) => [first, second].into_iter().for_each(change_keys),
            Self::Pick { pick } => pick.iter_mut().for_each(&change),
        }
    }
}

impl Default for ColorValue {
    fn default() -> Self {
        Self::WHITE
    }
}

impl FromLoose for ColorValue {
    const EXPECTED: &str =
        "a colour, a pair of colours, a gradient such as [(0, \"#fff\"), (1, \"#f000\")], or (pick: [..])";

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        let is_color = |loose: &Loose| {
            matches!(loose, Loose::Text(_)) || matches!(loose.items(), [Loose::Number(_), Loose::Number(_), ..])
        };
        let is_key = |loose: &Loose| matches!(loose.items(), [Loose::Number(_), _]);
        match (loose, loose.items()) {
            (Loose::Fields(_), _) => match loose.fields(&["random", "pick", "colors", "alphas", "stepped"])? {
                [Some(random), None, None, None, None] => Ok(Self::Random { random: Gradient::from_loose(random)? }),
                [None, Some(pick), None, None, None] => {
                    Ok(Self::Pick { pick: pick.items().iter().map(Color::from_loose).collect::<Result<_, E>>()? })
                }
                _ => Gradient::from_loose(loose).map(Self::Gradient),
            },
            (_, [first, ..]) if is_key(first) => Gradient::from_loose(loose).map(Self::Gradient),
            _ if is_color(loose) => Color::from_loose(loose).map(Self::Constant),
            (_, [first, second]) if is_color(first) => {
                Ok(Self::Range(Color::from_loose(first)?, Color::from_loose(second)?))
            }
            (_, [first, second]) => Ok(Self::Gradients(Gradient::from_loose(first)?, Gradient::from_loose(second)?)),
            _ => Err(loose.unexpected(Self::EXPECTED)),
        }
    }
}

deserialize_loosely!(ColorValue);

impl Describe for ColorValue {
    fn schema() -> Schema {
        Schema::Whole("ColorValue")
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        match self {
            Self::Constant(color) => color.check(allowed),
            Self::Range(first, second) => [*first, *second].check(allowed),
            Self::Gradient(gradient) | Self::Random { random: gradient } => gradient.check(allowed),
            Self::Gradients(first, second) => first.check(allowed).and(second.check(allowed)),
            Self::Pick { pick } => check_key_count(pick.len()).and(pick.check(allowed)),
        }
    }
}

impl From<Color> for ColorValue {
    fn from(color: Color) -> Self {
        Self::Constant(color)
    }
}

impl From<Range<Color>> for ColorValue {
    fn from(range: Range<Color>) -> Self {
        Self::Range(range.start, range.end)
    }
}

impl From<Gradient> for ColorValue {
    fn from(gradient: Gradient) -> Self {
        Self::Gradient(gradient)
    }
}

impl<const N: usize> From<[(f32, Color); N]> for ColorValue {
    fn from(keys: [(f32, Color); N]) -> Self {
        Self::Gradient(Gradient::new(keys))
    }
}
