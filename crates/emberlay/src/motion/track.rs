//! A track on one node, with keys of its property's type.

use std::ops::Range;

use emberlay_base::Span;
use glam::{DVec4, Vec4};

use super::{
    KeyValue, Property, PropertyKey, PropertyTrack,
    channel::{AT_REST, Channel, Sample},
    timing::Timing,
};
use crate::{
    Ease, Key, Play, Track, TrackKey,
    describe::{Describe, InvalidValue},
};

#[derive(Debug)]
pub(super) struct BoundTrack {
    pub channel: usize,
    keys: Track<Vec4>,
    /// The keys' values again. Far down a long list, an `f32` between two would be off by a part of a pixel.
    samples: Vec<Sample>,
    /// The seconds of the timeline by which the keys lag.
    lag: f64,
    has_own_laps: bool,
    /// Whether the value jumps anywhere, the timeline's own laps aside.
    has_jumps: bool,
}

impl BoundTrack {
    pub const KEY_BYTES: usize = size_of::<TrackKey<Vec4>>() + size_of::<Sample>();

    /// `property` says which of the channel's numbers the track drives.
    pub fn new(
        desc: &PropertyTrack,
        property: &Property,
        (index, channel): (usize, &mut Channel),
        lag: f64,
    ) -> Result<Self, InvalidValue> {
        let mut samples = Vec::with_capacity(desc.keys.len());
        let mut keys = Vec::with_capacity(desc.keys.len());
        for (place, key) in desc.keys.iter().enumerate() {
            let bound = if property.is_numeric() { numeric_key(key, property) } else { choice_key(key, channel) };
            let (key, sample) = bound.map_err(|error| error.within(place).within("keys"))?;
            keys.push(key);
            samples.push(sample);
        }
        let keys = Track::new(keys).ease(desc.ease).play(desc.play.unwrap_or(Play::Once));
        let has_jumps = keys.jumps(-1.0, 0.0).chain(keys.jumps(0.0, 2.5 * desc.end())).next().is_some();
        Ok(Self { channel: index, keys, samples, lag, has_own_laps: desc.play.is_some(), has_jumps })
    }

    pub fn key_count(&self) -> usize {
        self.samples.len()
    }

    /// The value after the timeline has played for so many of its seconds, which leave it at `position`.
    pub fn sample(&self, timing: &Timing, elapsed: f64, position: f64) -> Sample {
        self.at(if self.has_own_laps { timing.unwrapped(elapsed) } else { position })
    }

    fn at(&self, position: f64) -> Sample {
        let Some(([from, to], progress)) = self.keys.keys_at(position - self.lag) else { return AT_REST };
        let span = Span { from: &self.keys.keys[from].key, to: &self.keys.keys[to].key };
        let [from, to] = [from, to].map(|index| self.samples[index]);
        if span.is_straight() {
            return from + (to - from) * progress;
        }
        DVec4::select(from.is_nan_mask(), AT_REST, span.value(progress as f32).as_dvec4())
    }

    /// Visits a moment around each jump while the timeline plays through `elapsed`. Of many laps, two count.
    pub fn jumps(&self, timing: &Timing, elapsed: Range<f64>, mut visit: impl FnMut(Range<f64>)) {
        let mut between = |positions: [f64; 2], elapsed_at: &dyn Fn(f64) -> f64| {
            let [from, to] = sorted(positions).map(|position| position - self.lag);
            for jump in self.keys.jumps(from, to) {
                let [start, end] = sorted([jump.start, jump.end].map(|time| elapsed_at(time + self.lag)));
                visit(start..end);
            }
        };
        let ends = [elapsed.start, elapsed.end];
        if self.has_own_laps {
            if self.has_jumps {
                between(ends.map(|elapsed| timing.unwrapped(elapsed)), &|position| timing.unwrapped(position));
            }
            return;
        }
        let [first, last] = ends.map(|elapsed| timing.lap(elapsed));
        for lap in [first, last].into_iter().take(if last > first { 2 } else { 1 }).filter(|_| self.has_jumps) {
            between(ends.map(|end| timing.position_in_lap(end, lap)), &|position| timing.elapsed_at(position, lap));
        }
        let differs = |[start, end]: [Sample; 2]| (start - end).abs().cmpgt(DVec4::ZERO).any();
        if timing.play == Play::Loop && last > first && differs([0.0, timing.length].map(|end| self.at(end))) {
            for wrap in [first + 1.0, last].map(|lap| lap * timing.length) {
                visit(wrap - timing.slack()..wrap + timing.slack());
            }
        }
    }
}

fn sorted([a, b]: [f64; 2]) -> [f64; 2] {
    [a.min(b), a.max(b)]
}

fn single(sample: Sample) -> Vec4 {
    DVec4::select(sample.is_nan_mask(), DVec4::ZERO, sample).as_vec4()
}

fn numeric_key(desc: &PropertyKey, property: &Property) -> Result<(TrackKey<Vec4>, Sample), InvalidValue> {
    let sample = property.checked_numbers(&desc.value)?;
    let slope = |slope: &Option<KeyValue>| slope.as_ref().map(|slope| property.numbers(slope).map(single)).transpose();
    let mut key = Key::new(desc.time, single(sample));
    key.in_slope = slope(&desc.in_slope)?;
    key.out_slope = slope(&desc.out_slope)?;
    key.in_weight = desc.in_weight;
    key.out_weight = desc.out_weight;
    let mut for_its_curve = key;
    for_its_curve.value = Vec4::ZERO;
    for_its_curve.validate()?;
    Ok((desc.ease.map_or(key.into(), |ease| key.ease(ease)), sample))
}

/// A key that holds one of the channel's choices until the next.
fn choice_key(desc: &PropertyKey, channel: &mut Channel) -> Result<(TrackKey<Vec4>, Sample), InvalidValue> {
    channel.choices.push(channel.property.with_key(&*channel.rest, &desc.value)?);
    let sample = AT_REST.with_x((channel.choices.len() - 1) as f64);
    Ok((Key::new(desc.time, single(sample)).ease(Ease::Step), sample))
}
