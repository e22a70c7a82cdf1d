//! The value of each channel at a time: layer over layer, and through cross-fades.

use std::ops::Range;

use super::{
    Jump,
    asset::Machine,
    binding::Bindings,
    channel::{AT_REST, Sample, over},
    layer::{Layer, Run},
    track::BoundTrack,
};

/// Seconds on either side of a change of timeline.
const INSTANT: f64 = 1e-7;

/// A sample for each channel, and room to work on them.
#[derive(Debug, Default)]
pub(super) struct Mixer {
    pub samples: Vec<Sample>,
    /// What the lower layers give, during a fade.
    below: Vec<Sample>,
    /// What the timeline that fades in gives.
    incoming: Vec<Sample>,
}

/// What is mixed.
#[derive(Clone, Copy)]
pub(super) struct Score<'a> {
    pub machine: &'a Machine,
    pub bindings: &'a Bindings,
    pub layers: &'a [Layer],
}

impl Mixer {
    pub fn new(channels: usize, may_fade: bool) -> Self {
        let room = || Vec::with_capacity(if may_fade { channels } else { 0 });
        Self { samples: vec![AT_REST; channels], below: room(), incoming: room() }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Sample>() * (self.samples.len() + self.below.capacity() + self.incoming.capacity())
    }

    pub fn mix(&mut self, score: Score, time: f64) {
        self.samples.fill(AT_REST);
        for Layer { runs, .. } in score.layers {
            // A first run that has not begun holds its first pose.
            let runs = &runs[..runs.partition_point(|run| run.entered <= time).max(1).min(runs.len())];
            let whole = runs.iter().rposition(|run| run.entrance.fade == 0.0 || run.faded_in() <= time);
            let fading = &runs[whole.map_or(0, |whole| whole + 1)..];
            if !fading.is_empty() {
                self.below.clone_from(&self.samples);
            }
            if let Some(whole) = whole {
                score.lay(&runs[whole], time, &mut self.samples);
            }
            for run in fading {
                self.incoming.clone_from(&self.below);
                score.lay(run, time, &mut self.incoming);
                let share = run.entrance.ease.at((time - run.entered) / run.entrance.fade);
                for ((sample, incoming), channel) in
                    self.samples.iter_mut().zip(&self.incoming).zip(&score.bindings.channels)
                {
                    *sample = channel.mix(*sample, *incoming, share);
                }
            }
        }
    }
}

impl<'a> Score<'a> {
    fn tracks(self, timeline: usize) -> impl Iterator<Item = &'a BoundTrack> {
        self.machine.sources(timeline).flat_map(|source| &self.bindings.timelines[source].tracks)
    }

    /// Lays a run's pose over the samples.
    fn lay(self, run: &Run, time: f64, samples: &mut [Sample]) {
        let mut lay = |timeline: usize, elapsed: f64, least: f64| {
            let timing = &self.bindings.timelines[timeline].timing;
            let position = timing.position(elapsed.max(least));
            for track in self.tracks(timeline) {
                samples[track.channel] = over(track.sample(timing, elapsed, position), samples[track.channel]);
            }
        };
        run.kept.iter().for_each(|pose| lay(pose.timeline, pose.elapsed, 0.0));
        lay(run.timeline, run.elapsed(time), run.offset());
    }

    /// Visits the jumps of the frame of this number, which covers these times.
    pub fn jumps(self, frame: u64, times: Range<f64>, mut visit: impl FnMut(Jump<'a>)) {
        let mut report = |track: &BoundTrack, times| {
            let channel = &self.bindings.channels[track.channel];
            visit(Jump { node: channel.node, property: &channel.property, times });
        };
        for Layer { runs, .. } in self.layers {
            for (index, run) in runs.iter().enumerate() {
                let timing = &self.bindings.timelines[run.timeline].timing;
                let hidden_from = runs.get(index + 1).map_or(f64::INFINITY, Run::faded_in);
                let from = if index == 0 { times.start } else { times.start.max(run.entered) };
                let elapsed = run.elapsed(from)..run.elapsed(times.end.min(hidden_from));
                for track in self.tracks(run.timeline).filter(|_| !elapsed.is_empty()) {
                    track.jumps(timing, elapsed.clone(), |jump| {
                        report(track, run.time_at(jump.start)..run.time_at(jump.end))
                    });
                }
                // What cannot be mixed changes in no time at the start of a fade, or at its end.
                let fades = run.entrance.fade > 0.0;
                let start = (run.first_frame == Some(frame)).then_some(run.entered);
                let end = Some(run.faded_in()).filter(|&end| fades && times.start < end && end <= times.end);
                for time in start.into_iter().chain(end) {
                    let before = &runs[..index];
                    let kept = before.iter().flat_map(|run| &run.kept).map(|pose| pose.timeline);
                    let timelines = kept.chain(before.iter().chain([run]).map(|run| run.timeline));
                    let cuts =
                        |track: &&BoundTrack| !fades || !self.bindings.channels[track.channel].property.is_numeric();
                    for track in timelines.flat_map(|timeline| self.tracks(timeline)).filter(cuts) {
                        report(track, time - INSTANT..time + INSTANT);
                    }
                }
            }
        }
    }
}
