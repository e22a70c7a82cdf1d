//! Keys that play over seconds.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{
    Animatable, Ease, Key, Span, TrackEase,
    describe::{Describe, InvalidValue, require},
    keys::{check_key_times, keys_passed},
};

/// The values of one property over time.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(own_new, check = Self::check_times)]
#[non_exhaustive]
pub struct Track<T: Animatable> {
    /// Seconds, in rising order, with the value at each.
    #[describe(required, inherits_range, default = vec![Key::default()])]
    pub keys: Vec<Key<T>>,
    /// How the value moves from each key to the next.
    #[describe(read_as = TrackEase)]
    pub ease: Ease,
    /// What happens after the last key.
    pub play: Play,
}

/// What a track does after its last key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Play {
    /// Starts again.
    #[default]
    Loop,
    /// Runs backward, then forward again.
    PingPong,
    /// Stays there.
    Once,
}

impl<T: Animatable> Track<T> {
    /// A linear track that loops.
    pub fn new(keys: impl IntoIterator<Item: Into<Key<T>>>) -> Self {
        Self::default().keys(keys)
    }

    /// The value after `time` seconds.
    pub fn at(&self, time: f64) -> T {
        self.span_at(time).map_or_else(T::default, |(span, progress)| span.value(progress as f32))
    }

    /// The keys that the track is between after `time` seconds, and its eased progress. With no keys there are none.
    pub fn span_at(&self, time: f64) -> Option<(Span<'_, Key<T>>, f64)> {
        let time = self.time_in_lap(time, self.lap(time));
        let span = Span::around(&self.keys, time as f32)?;
        let duration = f64::from(span.to.time - span.from.time);
        let since = (time - f64::from(span.from.time)).max(0.0);
        Some((span, if duration > 0.0 && since > 0.0 { self.ease.at(since / duration) } else { 0.0 }))
    }

    /// A moment around each jump of the value between two times. Of many laps, only the first and the last count.
    pub fn jumps(&self, from: f64, to: f64) -> impl Iterator<Item = Range<f64>> {
        /// Keeps the moment from being empty on a track that ends at 0.
        const LEAST_MARGIN: f64 = 1e-7;
        let [first, last] = [from, to].map(|time| self.lap(time));
        let end = self.end();
        let [first_value, last_value] = [self.keys.first(), self.keys.last()].map(|key| key.map(|key| key.value));
        let wraps = self.play == Play::Loop && last > first && first_value != last_value;
        let at_wraps = [(first + 1.0) * end, last * end].into_iter().filter(move |_| wraps);
        let at_keys = [first, last].into_iter().take(if last > first { 2 } else { 1 }).flat_map(move |lap| {
            let [a, b] = [from, to].map(|time| keys_passed(&self.keys, self.time_in_lap(time, lap) as f32));
            (a.min(b).max(1)..a.max(b)).filter(|&key| self.jumps_at(key)).map(move |key| {
                let time = f64::from(self.keys[key].time);
                lap * end + if self.runs_backward(lap) { end - time } else { time }
            })
        });
        // Keys are passed in single precision.
        let margin = (end * f64::from(f32::EPSILON)).max(LEAST_MARGIN);
        at_wraps.chain(at_keys).map(move |time| time - margin..time + margin)
    }

    /// Whether the value jumps on reaching a key other than the first.
    fn jumps_at(&self, key: usize) -> bool {
        let span = Span { from: &self.keys[key - 1], to: &self.keys[key] };
        span.from.value != span.to.value
            && (self.ease == Ease::Step || span.from.time == span.to.time || span.is_step())
    }

    fn end(&self) -> f64 {
        self.keys.last().map_or(0.0, |key| key.time.into())
    }

    /// How often the track has run through its keys.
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

    fn check_times(&self) -> Result<(), InvalidValue> {
        let starts = self.keys.first().is_some_and(|key| key.time >= 0.0);
        require(starts, "keys", "must hold at least one (seconds, value), from 0 seconds on")?;
        check_key_times(&self.keys).map_err(|error| error.within("keys"))
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, vec2};

    use super::*;
    use crate::{Color, Curve};

    #[test]
    fn each_channel_of_a_track_is_the_curve_through_its_keys() {
        let track: Track<Vec2> =
            ron::from_str("(keys: [(0, (0, 4), (0, -8)), (2, (1, 0), (0, inf))], play: Once)").unwrap();
        let x = Curve::new([(0.0, 0.0, 0.0), (2.0, 1.0, 0.0)]);
        for time in [0.0, 0.5, 1.3, 1.99] {
            assert_eq!(track.at(time.into()), vec2(x.at(time), 4.0));
        }
        assert_eq!(track.at(5.0), Vec2::X);
        assert_eq!(track.jumps(1.5, 2.5).map(|moment| moment.contains(&2.0)).collect::<Vec<_>>(), [true]);
    }

    #[test]
    fn a_track_loops_turns_back_or_stays() {
        let track = Track::new([(0.0, Color::BLACK), (2.0, Color::WHITE)]);
        let after_end = [Play::Loop, Play::PingPong, Play::Once].map(|play| track.clone().play(play).at(2.5).r);
        assert_eq!(after_end, [0.25, 0.75, 1.0]);
    }
}
