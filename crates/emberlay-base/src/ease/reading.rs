//! Reads eases, with the words that version 1 files have for them.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeSeed, VariantAccess, value},
};

use super::Ease;
use crate::describe::loose::Name;

/// Reads a track's [`Ease`].
#[doc(hidden)]
pub struct TrackEase(Ease);

/// Reads a flight's [`Ease`].
#[doc(hidden)]
pub struct FlightEase(Ease);

impl<'de> Deserialize<'de> for TrackEase {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const WORDS: &[(&str, Ease)] =
            &[("In", Ease::CubicIn), ("Out", Ease::CubicOut), ("InOut", Ease::SineInOut), ("Overshoot", Ease::BackOut)];
        deserializer.deserialize_enum("Ease", &[], EaseVisitor { version_1_words: WORDS }).map(Self)
    }
}

impl<'de> Deserialize<'de> for FlightEase {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const WORDS: &[(&str, Ease)] = &[("In", Ease::QuadIn), ("Out", Ease::QuadOut), ("InOut", Ease::SmoothStep)];
        deserializer.deserialize_enum("Ease", &[], EaseVisitor { version_1_words: WORDS }).map(Self)
    }
}

impl From<TrackEase> for Ease {
    fn from(ease: TrackEase) -> Self {
        ease.0
    }
}

impl From<FlightEase> for Ease {
    fn from(ease: FlightEase) -> Self {
        ease.0
    }
}

struct EaseVisitor {
    version_1_words: &'static [(&'static str, Ease)],
}

impl<'de> de::Visitor<'de> for EaseVisitor {
    type Value = Ease;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the name of an ease")
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, data: A) -> Result<Ease, A::Error> {
        let (Name::Any(name), rest) = data.variant()?;
        match self.version_1_words.iter().find(|(word, _)| *word == name) {
            Some(&(_, ease)) => rest.unit_variant().map(|()| ease),
            None => Ease::deserialize(value::EnumAccessDeserializer::new(NamedVariant { name, rest })),
        }
    }
}

/// A variant whose name has been read already.
struct NamedVariant<V> {
    name: String,
    rest: V,
}

impl<'de, V: VariantAccess<'de>> de::EnumAccess<'de> for NamedVariant<V> {
    type Error = V::Error;
    type Variant = V;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, V), V::Error> {
        Ok((seed.deserialize(value::StringDeserializer::new(self.name))?, self.rest))
    }
}
