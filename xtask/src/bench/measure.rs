//! Timing and reporting, shared by every workload.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use cpu_time::{ProcessTime, ThreadTime};

/// The seconds that one call of each contender takes.
///
/// They take short turns, so that a change in the machine's load meets them all alike. A turn's first call only warms
/// the caches that the others have taken over.
pub fn interleaved<const N: usize>(contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let start = Instant::now();
    in_turns(contenders, [&|| start.elapsed(); N])
}

/// Like [`interleaved`], in this thread's CPU time, which leaves out what other programs take.
pub fn interleaved_on_this_thread<const N: usize>(contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    in_turns(contenders, [&|| ThreadTime::now().as_duration(); N])
}

/// How many times as fast some work is on several threads as on one.
///
/// The one thread is timed in CPU time. By the wall clock, its waits for other programs would count as the others' gain.
pub fn speedup(on_one_thread: &mut dyn FnMut(), on_several: &mut dyn FnMut()) -> f64 {
    let start = Instant::now();
    let [one, several] =
        in_turns([on_one_thread, on_several], [&|| ProcessTime::now().as_duration(), &|| start.elapsed()]);
    one / several
}

type Clock<'a> = &'a dyn Fn() -> Duration;

fn in_turns<const N: usize>(mut contenders: [&mut dyn FnMut(); N], clocks: [Clock; N]) -> [f64; N] {
    const ROUNDS: usize = 15;

    let mut round = || -> [f64; N] { std::array::from_fn(|index| take_turn(contenders[index], clocks[index])) };
    paired_medians(&(0..ROUNDS).map(|_| round()).collect::<Vec<_>>())
}

/// The first contender's median, and for each other that times its median ratio to the first within a round.
///
/// A machine's speed can swing twofold, and medians that were taken apart could come from either side of a swing.
pub fn paired_medians<const N: usize>(rounds: &[[f64; N]]) -> [f64; N] {
    let first = median(rounds.iter().map(|round| round[0]).collect());
    std::array::from_fn(|index| first * median(rounds.iter().map(|round| round[index] / round[0]).collect()))
}

/// The median seconds of one call.
fn take_turn(contender: &mut dyn FnMut(), clock: Clock) -> f64 {
    const TURN: Duration = Duration::from_millis(15);

    contender();
    let turn = clock();
    let mut calls = Vec::new();
    while calls.is_empty() || clock() - turn < TURN {
        let call = clock();
        contender();
        calls.push((clock() - call).as_secs_f64());
    }
    median(calls)
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_unstable_by(f64::total_cmp);
    samples[samples.len() / 2]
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

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_swing_in_the_speed_of_the_machine_changes_no_ratio() {
        for calls_before_swing in 0..64 {
            let (now, calls) = (Cell::new(Duration::ZERO), Cell::new(0));
            let work = |milliseconds: u64| {
                let slowdown = if calls.replace(calls.get() + 1) < calls_before_swing { 2 } else { 1 };
                now.set(now.get() + Duration::from_millis(milliseconds * slowdown));
            };
            let [slow, fast] = in_turns([&mut || work(32), &mut || work(16)], [&|| now.get(); 2]);
            assert!((slow / fast - 2.0).abs() < 1e-9, "{slow} and {fast}, with a swing at call {calls_before_swing}");
        }
    }
}
