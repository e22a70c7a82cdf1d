//! Types that a field is read through, with `read_as`, so that files may write it in more ways.

use glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::{Allowed, Describe, InvalidValue, Schema, loose::deserialize_loosely};
use crate::{Animatable, Key, Track, TrackKey};

/// Implements `FromLoose` for types that are written as one number or a tuple of them.
macro_rules! from_numbers {
    ($($type:ty, $expected:literal, { $($numbers:pat => $value:expr),+ $(,)? })+) => {$(
        impl $crate::describe::loose::FromLoose for $type {
            const EXPECTED: &str = $expected;

            fn from_loose<E: serde::de::Error>(loose: &$crate::describe::loose::Loose) -> Result<Self, E> {
                match loose.numbers()?[..] {
                    $($numbers => Ok($value),)+
                    _ => Err(loose.unexpected($expected)),
                }
            }
        }
    )+};
}
pub(crate) use from_numbers;

/// A position in an effect, whose z may be left out.
pub struct Position(Vec3);

/// A scale in an effect: one factor for all axes, those for x and y, or all three.
pub struct Factors(Vec3);

/// `(x, y)`, or one number for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Pair(Vec2);

/// An optional track of [`Pair`]s.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct PairTrack(Option<Track<Pair>>);

from_numbers! {
    Vec2, "two numbers in round brackets", { [x, y] => Self::new(x, y) }
    Vec3, "three numbers in round brackets", { [x, y, z] => Self::new(x, y, z) }
    Vec4, "four numbers in round brackets", { [x, y, z, w] => Self::new(x, y, z, w) }
    Position, "(x, y) or (x, y, z)", {
        [x, y] => Self(Vec3::new(x, y, 0.0)),
        [x, y, z] => Self(Vec3::new(x, y, z)),
    }
    Factors, "one factor, (x, y) or (x, y, z)", {
        [all] => Self(Vec3::splat(all)),
        [x, y] => Self(Vec3::new(x, y, 1.0)),
        [x, y, z] => Self(Vec3::new(x, y, z)),
    }
    Pair, "one number, or (x, y)", {
        [both] => Self(Vec2::splat(both)),
        [x, y] => Self(Vec2::new(x, y)),
    }
}

deserialize_loosely!(Position, Factors, Pair);

impl From<Position> for Vec3 {
    fn from(position: Position) -> Self {
        position.0
    }
}

impl From<Factors> for Vec3 {
    fn from(factors: Factors) -> Self {
        factors.0
    }
}

impl From<Pair> for Vec2 {
    fn from(pair: Pair) -> Self {
        pair.0
    }
}

impl From<PairTrack> for Option<Track<Vec2>> {
    fn from(track: PairTrack) -> Self {
        let Track { keys, ease, play } = track.0?;
        let key = |TrackKey { key, ease }| {
            let Key { time, value: Pair(value), in_slope, out_slope, in_weight, out_weight } = key;
            TrackKey { key: Key { time, value, in_slope, out_slope, in_weight, out_weight }, ease }
        };
        Some(Track { keys: keys.into_iter().map(key).collect(), ease, play })
    }
}

impl Describe for Pair {
    fn schema() -> Schema {
        Schema::Whole("Pair")
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        self.0.check(allowed)
    }
}

impl Animatable for Pair {
    type Slope = Vec2;
    const CHANNELS: usize = Vec2::CHANNELS;

    fn channel(self, index: usize) -> f32 {
        self.0[index]
    }

    fn from_channels(channel: impl FnMut(usize) -> f32) -> Self {
        Self(Vec2::from_channels(channel))
    }
}
