//! Node properties that change with time.

use std::{f64::consts::PI, ops::Range};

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

    /// The value after `time` seconds.
    pub(crate) fn at(&self, time: f64, mix: impl Fn(T, T, f32) -> T) -> T
    where
        T: Copy,
    {
        let (from, to, share) = self.span_at(time);
        if share == 0.0 { from } else { mix(from, to, share as f32) }
    }

    /// The two values that it is between after `time` seconds, and how far it has come from the first.
    pub(crate) fn span_at(&self, time: f64) -> (T, T, f64)
    where
        T: Copy,
    {
        let time = self.time_in_lap(time, self.lap(time));
        let next = self.keys_passed(time);
        let (start, from) = self.keys[next.saturating_sub(1)];
        match self.keys.get(next) {
            Some(&(stop, to)) if next > 0 => {
                (from, to, self.ease.apply((time - f64::from(start)).max(0.0) / f64::from(stop - start)))
            }
            _ => (from, from, 0.0),
        }
    }

    /// A moment around each jump of its value between two times. Of many laps, only the first and the last count.
    pub(crate) fn jumps(&self, from: f64, to: f64) -> impl Iterator<Item = Range<f64>>
    where
        T: PartialEq,
    {
        let (first, last, end) = (self.lap(from), self.lap(to), self.end());
        let wraps = self.play == Play::Loop && last > first && self.keys[0].1 != self.keys[self.keys.len() - 1].1;
        let at_wraps = [(first + 1.0) * end, last * end].into_iter().filter(move |_| wraps);
        let at_keys = [first, last].into_iter().take(if last > first { 2 } else { 1 }).flat_map(move |lap| {
            let [a, b] = [from, to].map(|time| self.keys_passed(self.time_in_lap(time, lap)));
            let is_sudden = |&key: &usize| {
                let (before, after) = (&self.keys[key - 1], &self.keys[key]);
                before.1 != after.1 && (self.ease == Ease::Step || before.0 == after.0)
            };
            (a.min(b).max(1)..a.max(b)).filter(is_sudden).map(move |key| {
                let time = f64::from(self.keys[key].0);
                lap * end + if self.runs_backward(lap) { end - time } else { time }
            })
        });
        // Keys are passed in single precision.
        let margin = (end * f64::from(f32::EPSILON)).max(1e-7);
        at_wraps.chain(at_keys).map(move |time| time - margin..time + margin)
    }

    /// The time of the last key, which a valid track has.
    fn end(&self) -> f64 {
        self.keys[self.keys.len() - 1].0.into()
    }

    /// How often it has run through its keys.
    fn lap(&self, time: f64) -> f64 {
        if self.play != Play::Once && self.end() > 0.0 { time.div_euclid(self.end()) } else { 0.0 }
    }

    fn runs_backward(&self, lap: f64) -> bool {
        self.play == Play::PingPong && lap % 2.0 != 0.0
    }

    fn time_in_lap(&self, time: f64, lap: f64) -> f64 {
        let time = time - lap * self.end();
        if self.runs_backward(lap) { self.end() - time } else { time }
    }

    fn keys_passed(&self, time: f64) -> usize {
        self.keys.partition_point(|key| key.0 <= time as f32)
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
    fn apply(self, t: f64) -> f64 {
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
