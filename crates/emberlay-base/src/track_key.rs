//! The key of a track, which may have an ease of its own.

use std::{collections::BTreeMap, fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, value::SeqAccessDeserializer},
};

use crate::{
    Animatable, Ease, Key, Keyed, TrackEase,
    describe::{
        Allowed, Describe, InvalidValue, Schema,
        loose::{FromLoose, Loose, LooseReader, Name},
    },
    key::FIELDS,
};

/// A point that a [`Track`](crate::Track) passes through.
///
/// In files it is a [`Key`], whose named fields may include `ease`: `(time: 0, value: 1, ease: BackOut)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TrackKey<T: Animatable = f32> {
    /// The time, the value and the slopes.
    pub key: Key<T>,
    /// How the value moves on to the next key. Left out: by the track's ease.
    pub ease: Option<Ease>,
}

impl<T: Animatable> Key<T> {
    /// A track's key, from which the value moves on by this ease.
    pub const fn ease(self, ease: Ease) -> TrackKey<T> {
        TrackKey { key: self, ease: Some(ease) }
    }
}

impl<T: Animatable> From<Key<T>> for TrackKey<T> {
    fn from(key: Key<T>) -> Self {
        Self { key, ease: None }
    }
}

impl<T: Animatable> From<(f32, T)> for TrackKey<T> {
    fn from(key: (f32, T)) -> Self {
        Key::from(key).into()
    }
}

impl<T: Animatable> From<(f32, T, Ease)> for TrackKey<T> {
    fn from((time, value, ease): (f32, T, Ease)) -> Self {
        Key::new(time, value).ease(ease)
    }
}

impl<T: Animatable> Keyed for TrackKey<T> {
    fn time(&self) -> f32 {
        self.key.time
    }
}

impl<T: Animatable> Describe for TrackKey<T> {
    fn schema() -> Schema {
        Schema::Whole("TrackKey")
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        self.key.check(allowed)?;
        self.ease.validate().map_err(|error| error.within("ease"))
    }
}

impl<T: Animatable> Serialize for TrackKey<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.ease {
            Some(_) => self.key.serialize_named(self.ease, serializer),
            None => self.key.serialize(serializer),
        }
    }
}

impl<'de, T: Animatable> Deserialize<'de> for TrackKey<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(KeyVisitor(PhantomData))
    }
}

/// A loose value has no variant's name, so the ease is read by its type.
struct KeyVisitor<T>(PhantomData<T>);

impl<T: Animatable> KeyVisitor<T> {
    const READER: LooseReader = LooseReader { expected: Key::<T>::EXPECTED };
}

impl<'de, T: Animatable> de::Visitor<'de> for KeyVisitor<T> {
    type Value = TrackKey<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a key such as (0.5, 1), or (time: 0.5, value: 1, ease: BackOut)")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        Key::deserialize(SeqAccessDeserializer::new(entries)).map(TrackKey::from)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        const ALL_FIELDS: &[&str] = &[FIELDS[0], FIELDS[1], "ease", FIELDS[2], FIELDS[3], FIELDS[4], FIELDS[5]];
        let mut fields = BTreeMap::new();
        let mut ease = None;
        while let Some(Name::Any(name)) = map.next_key()? {
            let Some(&name) = ALL_FIELDS.iter().find(|field| **field == name) else {
                return Err(de::Error::unknown_field(&name, ALL_FIELDS));
            };
            let was_there = match name {
                "ease" => ease.replace(map.next_value::<TrackEase>()?.into()).is_some(),
                _ => fields.insert(name.into(), map.next_value_seed(Self::READER)?).is_some(),
            };
            if was_there {
                return Err(de::Error::duplicate_field(name));
            }
        }
        Ok(TrackKey { key: Key::from_loose(&Loose::Fields(fields))?, ease })
    }
}
