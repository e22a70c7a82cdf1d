//! The key of a track, which may have an ease of its own.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    Animatable, Ease, Key, Keyed, WrittenKey,
    describe::{Allowed, Describe, InvalidValue, Schema},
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
        self.key.written(self.ease).serialize(serializer)
    }
}

impl<'de, T: Animatable> Deserialize<'de> for TrackKey<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        WrittenKey::deserialize(deserializer).map(Self::from)
    }
}

impl<T: Animatable> From<WrittenKey<T, T::Slope>> for TrackKey<T> {
    fn from(key: WrittenKey<T, T::Slope>) -> Self {
        Self { ease: key.ease, key: key.into() }
    }
}
