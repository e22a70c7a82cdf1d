//! Colours that may be random, or change over time.

use std::ops::Range;

use serde::{Deserialize, Serialize, Serializer, de, de::IntoDeserializer, ser::SerializeStruct};

use super::{
    Check, InvalidEffect, Rule,
    curve::check_key_times,
    loose::{Loose, deserialize_loosely},
};
use crate::{Color, color::looks_like_bytes};

/// A colour that changes along its keys, and holds the first and last colour beyond them.
///
/// In files it is `[(0, "#fff"), (1, "#f000")]`, or `(colors: [..], alphas: [(0, 1), (1, 0)], stepped: true)`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gradient {
    /// Times and their colours, in order of time. With none, the colour is white.
    pub colors: Vec<(f32, Color)>,
    /// Times and their opacities, in order of time, which multiply the colours' own.
    pub alphas: Vec<(f32, f32)>,
    /// Instead of blending, each key's colour holds from the key before up to its own time.
    pub stepped: bool,
}

impl Gradient {
    /// A blend through these times and colours.
    pub fn new(colors: impl IntoIterator<Item = (f32, Color)>) -> Self {
        Self { colors: colors.into_iter().collect(), ..Self::default() }
    }

    /// White, with these times and opacities.
    pub fn fade(alphas: impl IntoIterator<Item = (f32, f32)>) -> Self {
        Self::default().alphas(alphas)
    }

    /// The same colours with these times and opacities.
    #[must_use]
    pub fn alphas(self, alphas: impl IntoIterator<Item = (f32, f32)>) -> Self {
        Self { alphas: alphas.into_iter().collect(), ..self }
    }

    /// The same keys, stepped or blended.
    #[must_use]
    pub fn stepped(self, stepped: bool) -> Self {
        Self { stepped, ..self }
    }

    /// The colour at `time`.
    pub fn at(&self, time: f32) -> Color {
        let color = self.between(&self.colors, time).map_or(Color::WHITE, |(from, to, t)| from.lerp(to, t));
        let alpha = self.between(&self.alphas, time).map_or(1.0, |(from, to, t)| from + (to - from) * t);
        color.with_alpha(color.a * alpha)
    }

    /// The keys on either side of `time`, and how far it is from the first to the second.
    fn between<T: Copy>(&self, keys: &[(f32, T)], time: f32) -> Option<(T, T, f32)> {
        let next = keys.partition_point(|key| key.0 <= time);
        let (from, to) = (keys.get(next.saturating_sub(1))?, keys.get(next).or(keys.last())?);
        let blends = !self.stepped && from.0 < to.0;
        Some(if blends { (from.1, to.1, (time - from.0) / (to.0 - from.0)) } else { (to.1, to.1, 0.0) })
    }

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        fn keys<T, E: de::Error>(list: &Loose, read: fn(&Loose) -> Result<T, E>) -> Result<Vec<(f32, T)>, E> {
            let key = |key: &Loose| match key.items() {
                [time, value] => Ok((time.number()?, read(value)?)),
                _ => Err(key.unexpected("a time with its value, such as (0.5, \"#ffcc66\")")),
            };
            match list.items() {
                [] => Err(list.unexpected("a list of keys such as [(0, \"#fff\"), (1, \"#f000\")]")),
                items => items.iter().map(key).collect(),
            }
        }
        let [colors, alphas, stepped] = match loose {
            Loose::Fields(_) => loose.fields(&["colors", "alphas", "stepped"])?,
            _ => [Some(loose), None, None],
        };
        Ok(Self {
            colors: colors.map_or(Ok(Vec::new()), |list| keys(list, color_from_loose))?,
            alphas: alphas.map_or(Ok(Vec::new()), |list| keys(list, Loose::number).map(as_shares))?,
            stepped: stepped.map_or(Ok(false), Loose::flag)?,
        })
    }
}

/// Opacities from 0 to 1, of those that are written in percent or in bytes.
fn as_shares(keys: Vec<(f32, f32)>) -> Vec<(f32, f32)> {
    let full = match keys.iter().map(|key| key.1).fold(0.0, f32::max) {
        100.0 => 100.0,
        most if looks_like_bytes(&[most]) => 255.0,
        _ => return keys,
    };
    keys.into_iter().map(|(time, alpha)| (time, alpha / full)).collect()
}

fn color_from_loose<E: de::Error>(loose: &Loose) -> Result<Color, E> {
    match loose {
        Loose::Text(text) => text.parse().map_err(E::custom),
        Loose::List(channels) => {
            Color::deserialize(channels.iter().map(Loose::number).collect::<Result<Vec<_>, E>>()?.into_deserializer())
        }
        _ => Err(loose.unexpected("a colour such as \"#ffcc66\"")),
    }
}

impl Serialize for Gradient {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (has_colors, has_alphas) = (!self.colors.is_empty(), !self.alphas.is_empty());
        if has_colors && !has_alphas && !self.stepped {
            return self.colors.serialize(serializer);
        }
        let says_stepped = self.stepped || !has_alphas;
        let count = [has_colors, has_alphas, says_stepped].into_iter().map(usize::from).sum();
        let mut fields = serializer.serialize_struct("Gradient", count)?;
        if has_colors {
            fields.serialize_field("colors", &self.colors)?;
        }
        if has_alphas {
            fields.serialize_field("alphas", &self.alphas)?;
        }
        if says_stepped {
            fields.serialize_field("stepped", &self.stepped)?;
        }
        fields.end()
    }
}

impl Check for Gradient {
    fn check(&self, rule: Rule) -> Result<(), InvalidEffect> {
        if !self.colors.is_empty() {
            check_key_times(self.colors.iter().map(|key| key.0))?;
        }
        if !self.alphas.is_empty() {
            check_key_times(self.alphas.iter().map(|key| key.0))?;
        }
        self.colors.iter().try_for_each(|key| key.1.check(rule))?;
        self.alphas.iter().try_for_each(|key| key.1.check(Rule::AT_LEAST_0))
    }
}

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

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        let is_color = |loose: &Loose| {
            matches!(loose, Loose::Text(_)) || matches!(loose.items(), [Loose::Number(_), Loose::Number(_), ..])
        };
        let is_key = |loose: &Loose| matches!(loose.items(), [Loose::Number(_), _]);
        match (loose, loose.items()) {
            (Loose::Fields(_), _) => match loose.fields(&["random", "pick", "colors", "alphas", "stepped"])? {
                [Some(random), None, None, None, None] => Ok(Self::Random { random: Gradient::from_loose(random)? }),
                [None, Some(pick), None, None, None] => {
                    Ok(Self::Pick { pick: pick.items().iter().map(color_from_loose).collect::<Result<_, E>>()? })
                }
                _ => Gradient::from_loose(loose).map(Self::Gradient),
            },
            (_, [first, ..]) if is_key(first) => Gradient::from_loose(loose).map(Self::Gradient),
            _ if is_color(loose) => color_from_loose(loose).map(Self::Constant),
            (_, [first, second]) if is_color(first) => {
                Ok(Self::Range(color_from_loose(first)?, color_from_loose(second)?))
            }
            (_, [first, second]) => Ok(Self::Gradients(Gradient::from_loose(first)?, Gradient::from_loose(second)?)),
            _ => Err(loose.unexpected(
                "a colour, a pair of colours, a gradient such as [(0, \"#fff\"), (1, \"#f000\")], or (pick: [..])",
            )),
        }
    }
}

deserialize_loosely!(Gradient, ColorValue);

impl Check for ColorValue {
    fn check(&self, rule: Rule) -> Result<(), InvalidEffect> {
        match self {
            Self::Constant(color) => color.check(rule),
            Self::Range(first, second) => [*first, *second].check(rule),
            Self::Gradient(gradient) | Self::Random { random: gradient } => gradient.check(rule),
            Self::Gradients(first, second) => first.check(rule).and(second.check(rule)),
            Self::Pick { pick } => check_key_times(pick.iter().map(|_| 0.0)).and(pick.check(rule)),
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
