//! Node properties that change with time.

use std::f32::consts::PI;

use emberlay::Color;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{
    check::{Allowed, Check, Checked, FRACTION, require},
    macros::description,
};

description! {
    /// Keyframes for a node. Each track replaces the property of the same name, unless it says otherwise.
    pub struct Animation as "Animation" {
        /// Seconds by which all tracks lag.
        delay: f32,
        /// The node's offset.
        pos: Option<Track<Vec2>>,
        /// Its size, in logical pixels. Each change lays its neighbours and children out again.
        size: Option<Track<Vec2>>,
        /// Its rotation.
        rotation: Option<Track<f32>>,
        /// Its scale.
        scale: Option<Track<Vec2>> as super::measure::PairTrack,
        /// How far its children are scrolled.
        scroll: Option<Track<Vec2>>,
        /// Its opacity.
        opacity: Option<Track<f32>> => FRACTION,
        /// Multiplies the colour of all that the node itself draws.
        tint: Option<Track<Color>>,
        /// The `threshold` of its mask.
        threshold: Option<Track<Vec2>> => FRACTION,
        /// The dissolve amount of its image, mesh, line or effect.
        dissolve: Option<Track<f32>> => FRACTION,
        /// The `rotation` of its model.
        pose: Option<Track<Vec3>>,
        /// The visible range of its line, from 0 to 1.
        range: Option<Track<Vec2>> => FRACTION,
        /// How far along the line it rides, from 0 to 1.
        along: Option<Track<f32>> => FRACTION,
    }
}

/// The values of one property over time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Track<T> {
    /// Seconds, in rising order, with the value at each.
    pub keys: Vec<(f32, T)>,
    /// How it moves from each key to the next.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ease: Ease,
    /// What happens after the last key.
    #[serde(default, skip_serializing_if = "is_default")]
    pub play: Play,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl<T> Track<T> {
    /// A linear track that loops.
    pub fn new(keys: impl Into<Vec<(f32, T)>>) -> Self {
        Self { keys: keys.into(), ease: Ease::default(), play: Play::default() }
    }

    /// The value after `time` seconds. A valid track has a key.
    pub(crate) fn at(&self, time: f64, mix: impl Fn(T, T, f32) -> T) -> T
    where
        T: Copy,
    {
        let end = f64::from(self.keys[self.keys.len() - 1].0);
        let time = match self.play {
            Play::Loop if end > 0.0 => time.rem_euclid(end),
            Play::PingPong if end > 0.0 => end - (time.rem_euclid(2.0 * end) - end).abs(),
            _ => time,
        } as f32;
        let next = self.keys.partition_point(|key| key.0 <= time);
        let (start, from) = self.keys[next.saturating_sub(1)];
        match self.keys.get(next) {
            Some(&(stop, to)) if next > 0 => mix(from, to, self.ease.apply((time - start) / (stop - start))),
            _ => from,
        }
    }
}

impl<T: Check> Check for Track<T> {
    fn check(&self, allowed: Allowed) -> Checked {
        self.keys.check(allowed).map_err(|error| error.within("keys"))?;
        let rising = !self.keys.is_empty() && self.keys.is_sorted_by_key(|key| key.0);
        require(rising, "keys", "must hold at least one (seconds, value), in rising order of time")
    }
}

/// How a value moves between two keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ease {
    /// At a steady speed.
    #[default]
    Linear,
    /// It starts slowly.
    In,
    /// It ends slowly.
    Out,
    /// It starts and ends slowly.
    InOut,
    /// It goes a little too far, and comes back.
    Overshoot,
    /// It jumps at each key.
    Step,
}

impl Ease {
    fn apply(self, t: f32) -> f32 {
        let rest = 1.0 - t;
        match self {
            Self::Linear => t,
            Self::In => t * t * t,
            Self::Out => 1.0 - rest * rest * rest,
            Self::InOut => 0.5 - 0.5 * (PI * t).cos(),
            Self::Overshoot => 1.0 - rest * rest * (2.7 * rest - 1.7),
            Self::Step => 0.0,
        }
    }
}

/// What a track does after its last key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Play {
    /// It starts again.
    #[default]
    Loop,
    /// It runs backward, then forward again.
    PingPong,
    /// It stays there.
    Once,
}
