//! Rates and bursts: when particles are born.

use std::ops::Range;

use emberlay_base::describe::Describe;

use super::{Purpose, emitter::Emitter};
use crate::{
    numeric::floor,
    random::combine,
    step::{Budget, Cell, EDGE, LoopClock},
    values::Value,
};

/// Particles that are born together.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Burst {
    /// Seconds into the loop.
    #[describe(range = 0.., unit = Seconds)]
    pub time: f32,
    /// How many.
    #[describe(default = Value::Constant(10.0), range = 0..)]
    pub count: Value,
    /// How often it fires in one loop. 0 repeats until the loop ends.
    #[describe(default = 1)]
    pub cycles: u32,
    /// Seconds between cycles.
    #[describe(default = 0.1, range = 1e-4.., unit = Seconds)]
    pub interval: f32,
    /// The chance that a cycle fires.
    #[describe(default = 1.0, range = 0..=1)]
    pub probability: f32,
}

impl Burst {
    /// `count` particles, `time` seconds into each loop.
    pub fn at(time: f32, count: impl Into<Value>) -> Self {
        Self::new().time(time).count(count)
    }
}

/// The compiled form of an emitter's rates and bursts.
#[derive(Clone, Debug)]
pub struct CompiledEmission {
    pub clock: LoopClock,
    /// The time at which emission begins: 0, or less if the emitter is prewarmed.
    pub begin: f64,
    /// Whether a parameter drives a rate. One that is 0 for now then does not end the emission early.
    pub has_driven_rate: bool,
    rate: Value,
    pub per_distance: Option<Value>,
    bursts: Vec<Burst>,
}

/// An interval of an emitter's clock.
#[derive(Clone, Copy)]
pub struct EmissionSpan {
    pub from: f64,
    pub to: f64,
    /// The length of a loop.
    pub duration: f64,
    /// How far the emitter moves meanwhile.
    pub distance: f32,
    /// Multiplies rates and counts.
    pub factor: f32,
    /// Tells this emitter's random choices from those of others.
    pub key: u32,
}

/// Particles that are born at even intervals.
#[derive(Clone, Copy, Debug)]
pub struct Births {
    pub count: u32,
    /// The time of the first.
    pub first: f64,
    /// 0 in a burst.
    pub interval: f64,
    /// What a sub-emitter keys the random numbers of the first by. The others count up from it.
    pub number: u32,
}

impl Births {
    fn by_time(&self, other: &Self) -> std::cmp::Ordering {
        self.first.total_cmp(&other.first)
    }

    pub fn burst(count: u32, time: f64) -> Self {
        Self { count, first: time, interval: 0.0, number: 0 }
    }

    /// Those that a steady rate gives in this time. `fraction` carries the fraction of a particle over.
    #[inline]
    fn at_rate(rate: f64, time: Range<f64>, fraction: &mut f64) -> Option<Self> {
        /// At a very high rate, `EDGE` would otherwise pull whole particles forward.
        const MAX_EARLY_BIRTHS: f64 = 0.01;
        let before = *fraction;
        let after = before + rate * (time.end - time.start);
        let due = after + (rate * EDGE).min(MAX_EARLY_BIRTHS);
        if due < 1.0 {
            *fraction = after;
            return None;
        }
        let count = floor(due).max(0.0);
        *fraction = if after.is_finite() { (after - count).min(1.0) } else { 0.0 };
        let interval = 1.0 / rate;
        let first = time.start + (1.0 - before) * interval;
        (count >= 1.0 && rate > 0.0).then_some(Self { count: count as u32, first, interval, number: 0 })
    }

    pub fn time_of(&self, index: u32) -> f64 {
        self.first + f64::from(index) * self.interval
    }

    /// How many come before this time. They must be no burst.
    pub fn count_before(&self, time: f64) -> u32 {
        (-floor((self.first - time) / self.interval) as u32).min(self.count)
    }

    /// Takes the first few away.
    pub fn split_off(&mut self, count: u32) -> Self {
        let taken = Self { count, ..*self };
        self.first = self.time_of(count);
        self.count -= count;
        self.number = self.number.wrapping_add(count);
        taken
    }
}

impl CompiledEmission {
    pub fn new(emitter: &Emitter, exact: bool) -> Self {
        let mut emission = Self {
            clock: LoopClock { duration: emitter.duration.into(), looping: emitter.looping, exact },
            begin: 0.0,
            has_driven_rate: false,
            rate: Value::ZERO,
            per_distance: None,
            bursts: Vec::new(),
        };
        emission.set_counts(emitter);
        emission
    }

    /// Takes the rates and the bursts.
    pub fn set_counts(&mut self, emitter: &Emitter) {
        self.rate = emitter.rate.clone();
        self.per_distance = Some(emitter.rate_over_distance.clone()).filter(|rate| !rate.is_zero());
        self.bursts.clone_from(&emitter.bursts);
    }

    /// The time after which nothing is born.
    pub fn end(&self) -> f64 {
        let last_cycle = |burst: &Burst| match burst.cycles {
            0 => self.clock.duration,
            cycles => f64::from(burst.time) + f64::from(burst.interval) * f64::from(cycles - 1) + 2.0 * EDGE,
        };
        if self.clock.looping {
            f64::INFINITY
        } else if self.rate.is_zero() && self.per_distance.is_none() && !self.has_driven_rate {
            self.bursts.iter().map(last_cycle).fold(0.0, f64::max).min(self.clock.duration)
        } else {
            self.clock.duration
        }
    }

    /// Reports the births in a span in the order of their times, so that the steps do not change their numbers.
    ///
    /// `fraction` carries the fraction of a particle from span to span, and `bursts` is working memory.
    #[inline]
    pub fn due(
        &self,
        span: &EmissionSpan,
        fraction: &mut f64,
        bursts: &mut Vec<Births>,
        budget: &mut Budget,
        mut born: impl FnMut(Births, &mut Budget),
    ) {
        bursts.clear();
        if !self.bursts.is_empty() {
            self.bursts_due(span, budget, bursts);
            bursts.sort_by(Births::by_time);
        }
        let mut bursts = bursts.iter().copied().peekable();
        self.rates_due(span, fraction, |mut births| {
            let last = births.time_of(births.count - 1);
            while let Some(burst) = bursts.next_if(|burst| burst.first + EDGE < last) {
                born(births.split_off(births.count_before(burst.first + EDGE)), budget);
                born(burst, budget);
            }
            born(births, budget);
        });
        bursts.for_each(|burst| born(burst, budget));
    }

    /// Like [`due`](Self::due), for a span that has no bursts.
    #[inline]
    pub fn rates_due(&self, span: &EmissionSpan, fraction: &mut f64, mut born: impl FnMut(Births)) {
        let from = if span.from < self.begin { self.begin } else { span.from };
        let to = if self.clock.looping || span.to < span.duration { span.to } else { span.duration };
        if to <= from {
            return;
        }
        match (&self.rate, &self.per_distance) {
            (&Value::Constant(rate), None) => {
                if let Some(births) = Births::at_rate(f64::from(rate) * f64::from(span.factor), from..to, fraction) {
                    born(births);
                }
            }
            _ => self.varying_rates_due(span, from..to, fraction, &mut born),
        }
    }

    /// `time` is the part of the span in which the emitter emits.
    fn varying_rates_due(
        &self,
        span: &EmissionSpan,
        time: Range<f64>,
        fraction: &mut f64,
        born: &mut dyn FnMut(Births),
    ) {
        let mut emit = |cell: Cell| {
            let read = |value: &Value| match value {
                Value::Constant(value) => f64::from(*value),
                _ => {
                    let mix = Purpose::Emission.channel().of(combine(span.key, cell.number));
                    f64::from(value.at(cell.phase, mix).max(0.0))
                }
            };
            let mut rate = read(&self.rate);
            if let Some(per_distance) = &self.per_distance {
                rate += read(per_distance) * f64::from(span.distance) / (span.to - span.from);
            }
            if let Some(births) = Births::at_rate(rate * f64::from(span.factor), cell.from..cell.to, fraction) {
                born(births);
            }
        };
        if self.per_distance.iter().chain([&self.rate]).all(|value| matches!(value, Value::Constant(_))) {
            emit(Cell { from: time.start, to: time.end, phase: 0.0, number: 0 });
        } else {
            self.clock.cells(time.start, time.end, span.duration).for_each(emit);
        }
    }

    /// An interval of the emitter's clock that starts now, and in which no span has a burst. It may be empty.
    pub fn time_without_bursts(&self, now: f64) -> Range<f64> {
        let LoopClock { duration, looping, .. } = self.clock;
        // A span reaches back by `EDGE`, and as much again covers rounding.
        let from = now - 2.0 * EDGE;
        let loop_start = if looping { floor(from / duration) * duration } else { 0.0 };
        let next_cycle = |burst: &Burst| {
            let (first, interval) = (f64::from(burst.time), f64::from(burst.interval));
            let cycle = (-floor((first - (from - loop_start)) / interval)).max(0.0);
            let time = first + cycle * interval;
            ((burst.cycles == 0 || cycle < f64::from(burst.cycles)) && time < duration).then_some(time)
        };
        let next_loop = if looping && !self.bursts.is_empty() { duration } else { f64::INFINITY };
        now..loop_start + self.bursts.iter().filter_map(next_cycle).fold(next_loop, f64::min)
    }

    fn bursts_due(&self, span: &EmissionSpan, budget: &mut Budget, due: &mut Vec<Births>) {
        let from = (span.from - EDGE).max(self.begin);
        let to = span.to - EDGE;
        let first_loop = if self.clock.looping { floor(from / span.duration) as i64 } else { 0 };
        let last_loop = if self.clock.looping { floor(to / span.duration) as i64 } else { 0 };
        for loop_index in first_loop..=last_loop {
            let loop_start = loop_index as f64 * span.duration;
            let until = (to - loop_start).min(span.duration - EDGE / 2.0);
            for (index, burst) in self.bursts.iter().enumerate() {
                if loop_index > first_loop && !budget.spend_burst_cycle() {
                    return;
                }
                let time = f64::from(burst.time);
                let interval = f64::from(burst.interval);
                let first = -floor((time - (from - loop_start)) / interval) as u32;
                for cycle in first..if burst.cycles == 0 { u32::MAX } else { burst.cycles } {
                    let time = time + f64::from(cycle) * interval;
                    if time >= until || !budget.spend_burst_cycle() {
                        break;
                    }
                    let id = combine(combine(combine(span.key, loop_index as u32), index as u32), cycle);
                    let count = Self::count(burst, (time / span.duration) as f32, span.factor, id);
                    // In Unity, only the first cycle keeps its exact moment.
                    let moment = if self.clock.exact || cycle == 0 { loop_start + time } else { span.from };
                    due.push(Births::burst(count, moment));
                }
            }
        }
    }

    /// The size of each burst, when an event fires them all at once.
    pub fn burst_counts(&self, factor: f32, key: u32) -> impl Iterator<Item = u32> {
        self.bursts.iter().zip(0..).map(move |(burst, index)| Self::count(burst, 0.0, factor, combine(key, index)))
    }

    fn count(burst: &Burst, phase: f32, factor: f32, id: u32) -> u32 {
        let fires = Purpose::Emission.axis(1).of(id) < burst.probability;
        if fires { (burst.count.at(phase, Purpose::Emission.axis(2).of(id)) * factor + 0.5) as u32 } else { 0 }
    }
}
