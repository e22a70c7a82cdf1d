//! Timing and reporting, shared by every workload.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use cpu_time::ThreadTime;

/// The median seconds that one call of each contender takes.
///
/// They take short turns, so that a change in the machine's load meets them all alike. A turn's first call only warms
/// the caches that the others have taken over.
pub fn interleaved<const N: usize>(contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let start = Instant::now();
    medians(contenders, || start.elapsed())
}

/// Like [`interleaved`], in this thread's CPU time, which leaves out what other programs take.
pub fn interleaved_on_this_thread<const N: usize>(contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    medians(contenders, || ThreadTime::now().as_duration())
}

fn medians<const N: usize>(mut contenders: [&mut dyn FnMut(); N], clock: impl Fn() -> Duration) -> [f64; N] {
    const ROUNDS: usize = 15;
    const TURN: Duration = Duration::from_millis(15);

    let mut samples = [const { Vec::new() }; N];
    for _ in 0..ROUNDS {
        for (contender, samples) in contenders.iter_mut().zip(&mut samples) {
            contender();
            let turn = clock();
            loop {
                let call = clock();
                contender();
                samples.push((clock() - call).as_secs_f64());
                if clock() - turn >= TURN {
                    break;
                }
            }
        }
    }
    samples.map(median)
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    let middle = samples.len() / 2;
    *samples.select_nth_unstable_by(middle, f64::total_cmp).1
}

/// What a figure should be.
#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

/// The figures of one run. Each is printed as it comes.
#[derive(Default)]
pub struct Report(BTreeMap<String, f64>);

impl Report {
    /// A figure with no target.
    pub fn figure(&mut self, key: impl Into<String>, value: f64, unit: &str) {
        let key = key.into();
        println!("  {key:<44}{value:>12.2}  {unit}");
        self.0.insert(key, value);
    }

    /// A figure that is held to a target. A miss is printed, and is no error.
    pub fn target(&mut self, key: impl Into<String>, value: f64, target: Target) {
        let (words, limit, met) = match target {
            Target::AtLeast(limit) => ("at least", limit, value >= limit),
            Target::AtMost(limit) => ("at most", limit, value <= limit),
        };
        self.figure(key, value, &format!("target {words} {limit}: {}", if met { "met" } else { "MISSED" }));
    }

    pub(super) fn to_json(&self) -> serde_json::Result<String> {
        serde_json::to_string_pretty(&self.0).map(|text| text + "\n")
    }
}
