use serde::{Serialize, Serializer, de, ser::SerializeStruct};

use crate::{
    Color, Span,
    color::looks_like_bytes,
    describe::{
        Allowed, Describe, InvalidValue, Schema,
        loose::{FromLoose, Loose, deserialize_loosely},
    },
    keys::{check_key_count, check_key_times},
};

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

    /// The values on either side of `time`, and how far it is from the first to the second.
    fn between<T: Copy>(&self, keys: &[(f32, T)], time: f32) -> Option<(T, T, f32)> {
        let span = Span::around(keys, time)?;
        Some(if self.stepped { (span.to.1, span.to.1, 0.0) } else { (span.from.1, span.to.1, span.progress(time)) })
    }
}

impl FromLoose for Gradient {
    const EXPECTED: &str = "a list of keys such as [(0, \"#fff\"), (1, \"#f000\")]";

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        fn keys<T: FromLoose, E: de::Error>(list: &Loose) -> Result<Vec<(f32, T)>, E> {
            let key = |key: &Loose| match key.items() {
                [time, value] => Ok((f32::from_loose(time)?, T::from_loose(value)?)),
                _ => Err(key.unexpected("a time with its value, such as (0.5, \"#ffcc66\")")),
            };
            match list.items() {
                [] => Err(list.unexpected(Gradient::EXPECTED)),
                items => items.iter().map(key).collect(),
            }
        }
        let [colors, alphas, stepped] = match loose {
            Loose::Fields(_) => loose.fields(&["colors", "alphas", "stepped"])?,
            _ => [Some(loose), None, None],
        };
        Ok(Self {
            colors: colors.map_or(Ok(Vec::new()), keys)?,
            alphas: alphas.map_or(Ok(Vec::new()), |list| keys(list).map(as_shares))?,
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

deserialize_loosely!(Gradient);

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

impl Describe for Gradient {
    fn schema() -> Schema {
        Schema::Whole("Gradient")
    }

    fn check(&self, _: Allowed) -> Result<(), InvalidValue> {
        fn check_keys(keys: &[(f32, impl Describe)]) -> Result<(), InvalidValue> {
            if !keys.is_empty() {
                check_key_count(keys.len())?;
            }
            check_key_times(keys)?;
            keys.iter().try_for_each(|(_, value)| value.check(Allowed::NOT_NEGATIVE))
        }
        check_keys(&self.colors).and_then(|()| check_keys(&self.alphas))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gradients_blend_or_step() {
        let gradient = Gradient::new([(0.5, Color::BLACK), (1.0, Color::WHITE)]).alphas([(0.0, 0.0), (1.0, 1.0)]);
        assert_eq!(gradient.at(0.75), Color::new(0.5, 0.5, 0.5, 0.75));
        assert_eq!([0.25, 0.75].map(|time| gradient.clone().stepped(true).at(time)), [Color::BLACK, Color::WHITE]);
    }
}
