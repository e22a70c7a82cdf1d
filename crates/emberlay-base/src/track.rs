//! Keys that play over seconds.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{
    Animatable, Ease, Key, Span, TrackEase, TrackKey,
    describe::{Describe, InvalidValue, require},
    keys::{check_key_times, keys_passed},
};

/// The values of one property over time.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(own_new, check = Self::check_times)]
#[non_exhaustive]
pub struct Track<T: Animatable> {
    /// Seconds, in rising order, with the value at each.
    #[describe(required, inherits_range, default = vec![TrackKey::default()])]
    pub keys: Vec<TrackKey<T>>,
    /// How the value moves on from each key that has no ease of its own.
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
    pub fn new(keys: impl IntoIterator<Item: Into<TrackKey<T>>>) -> Self {
        Self::default().keys(keys)
    }

    /// The value after `time` seconds.
    pub fn at(&self, time: f64) -> T {
        let Some((indices, progress)) = self.keys_at(time) else { return T::default() };
        self.span_between(indices).0.value(progress as f32)
    }

    /// The indices of the keys that the track is between after `time` seconds, and its eased progress.
    pub fn keys_at(&self, time: f64) -> Option<([usize; 2], f64)> {
        let time = self.time_in_lap(time, self.lap(time));
        let indices = Span::indices_around(&self.keys, time as f32)?;
        let (span, ease) = self.span_between(indices);
        Some((indices, ease.at(exact_progress(&span, time))))
    }

    fn span_between(&self, indices: [usize; 2]) -> (Span<'_, Key<T>>, Ease) {
        let [from, to] = indices.map(|index| &self.keys[index]);
        (Span { from: &from.key, to: &to.key }, from.ease.unwrap_or(self.ease))
    }

    /// A moment around each jump of the value between two times. Of many laps or steps, only the first and the last count.
    pub fn jumps(&self, from: f64, to: f64) -> impl Iterator<Item = Range<f64>> {
        /// Keeps the moment from being empty on a track that ends at 0.
        const LEAST_MARGIN: f64 = 1e-7;
        let [first, last] = [from, to].map(|time| self.lap(time));
        let end = self.end();
        let [first_value, last_value] = [self.keys.first(), self.keys.last()].map(|key| key.map(|key| key.key.value));
        let wraps = self.play == Play::Loop && last > first && first_value != last_value;
        let at_wraps = [(first + 1.0) * end, last * end].into_iter().filter(move |_| wraps);
        let in_laps = [first, last].into_iter().take(if last > first { 2 } else { 1 }).flat_map(move |lap| {
            let [a, b] = [from, to].map(|time| self.time_in_lap(time, lap));
            let times = self.jumps_in_lap(a.min(b), a.max(b));
            times.map(move |time| lap * end + if self.runs_backward(lap) { end - time } else { time })
        });
        // Keys are passed in single precision.
        let margin = (end * f64::from(f32::EPSILON)).max(LEAST_MARGIN);
        at_wraps.chain(in_laps).map(move |time| time - margin..time + margin)
    }

    /// The times of the first and the last jump between each two keys, from an earlier time to a later one.
    fn jumps_in_lap(&self, from: f64, to: f64) -> impl Iterator<Item = f64> {
        let [passed_before, passed] = [from, to].map(|time| keys_passed(&self.keys, time as f32));
        (passed_before.max(1)..(passed + 1).min(self.keys.len())).flat_map(move |next| {
            let (span, ease) = self.span_between([next - 1, next]);
            let [start, end] = [span.from.time, span.to.time].map(f64::from);
            let count = if start == end || span.is_step() { 1.0 } else { f64::from(ease.steps()) };
            let taken = |time: f64, passed: usize| match next < passed {
                true => count,
                false => (exact_progress(&span, time) * count).floor().min(count - 1.0).max(0.0),
            };
            let [first, last] = [taken(from, passed_before) + 1.0, taken(to, passed)];
            let moves = span.from.value != span.to.value || (count > 1.0 && !span.is_straight());
            let jumps = if moves { (last - first + 1.0) as usize } else { 0 };
            [first, last].into_iter().take(jumps).map(move |step| start + (end - start) * step / count)
        })
    }

    fn end(&self) -> f64 {
        self.keys.last().map_or(0.0, |last| last.key.time.into())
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
        let starts = self.keys.first().is_some_and(|first| first.key.time >= 0.0);
        require(starts, "keys", "must hold at least one (seconds, value), from 0 seconds on")?;
        check_key_times(&self.keys).map_err(|error| error.within("keys"))
    }
}

/// [`Span::progress`] in double precision.
fn exact_progress<T: Animatable>(span: &Span<Key<T>>, time: f64) -> f64 {
    let duration = f64::from(span.to.time - span.from.time);
    if duration > 0.0 { (time - f64::from(span.from.time)) / duration } else { 0.0 }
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
    fn a_key_has_an_ease_of_its_own_or_the_tracks() {
        let text = "(keys:[(time:0.0,value:0.0,ease:Steps(4)),(1.0,8.0),(time:2.0,value:0.0,ease:Linear),(3.0,8.0)],ease:QuadIn)";
        let track: Track<f32> = ron::from_str(text).unwrap();
        assert_eq!([0.6, 1.5, 2.5].map(|time| track.at(time)), [4.0, 6.0, 4.0]);
        assert_eq!(ron::to_string(&track).unwrap(), text);
    }

    #[test]
    fn a_bad_key_is_an_error_that_says_what_it_may_be() {
        let error = |key: &str| ron::from_str::<TrackKey>(key).unwrap_err().to_string();
        assert!(error("(time: 0, value: 1, eas: Linear)").contains("`ease`"));
        assert!(error("(time: 0, value: 1, ease: Linear, ease: Step)").contains("duplicate"));
        let invalid = Track::new([(0.0, 0.0, Ease::Steps(0))]).validate().unwrap_err();
        assert!(invalid.to_string().starts_with("keys[0].ease"), "{invalid}");
    }

    #[test]
    fn a_track_jumps_in_just_the_frames_in_which_it_takes_a_step() {
        for play in [Play::Once, Play::Loop, Play::PingPong] {
            let track = Track::new([(0.0, 0.0, Ease::Steps(5)), (1.0, 10.0, Ease::Step), (1.5, 20.0, Ease::Linear)]);
            let track = track.play(play);
            for frame in 0..200 {
                let [from, to] = [frame, frame + 1].map(|frame| 0.0011 + f64::from(frame) / 37.0);
                let moments: Vec<_> = track.jumps(from, to).collect();
                let turns = play == Play::PingPong && (from..to).contains(&(1.5 + 3.0 * (from / 3.0).floor()));
                assert_eq!(!moments.is_empty(), turns || track.at(from) != track.at(to), "{play:?} from {from}");
                assert!(moments.iter().all(|moment| from < moment.start && moment.end < to), "{play:?} from {from}");
            }
        }
    }

    #[test]
    fn a_track_loops_turns_back_or_stays() {
        let track = Track::new([(0.0, Color::BLACK), (2.0, Color::WHITE)]);
        let after_end = [Play::Loop, Play::PingPong, Play::Once].map(|play| track.clone().play(play).at(2.5).r);
        assert_eq!(after_end, [0.25, 0.75, 1.0]);
    }
}
