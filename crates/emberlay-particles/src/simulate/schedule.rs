//! When particles are born.

use super::Budget;
use crate::{
    Burst, Emitter, Value,
    random::{Purpose, combine},
};

/// A burst on the edge between two steps belongs to the later one, however their lengths were rounded.
const EDGE: f64 = 1e-5;

/// An emitter's rates and bursts.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub duration: f64,
    pub looping: bool,
    /// The time at which it begins to emit: 0, or less if it is prewarmed.
    pub begin: f64,
    rate: Value,
    pub per_distance: Option<Value>,
    bursts: Vec<Burst>,
}

/// A stretch of an emitter's clock.
#[derive(Clone, Copy)]
pub struct Span {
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
#[derive(Clone, Copy)]
pub struct Births {
    pub count: u32,
    /// The time of the first.
    pub first: f64,
    /// It is 0 in a burst.
    pub interval: f64,
}

impl Births {
    pub fn burst(count: u32, time: f64) -> Self {
        Self { count, first: time, interval: 0.0 }
    }
}

/// `f64::floor` is a library call on plain x86-64.
#[inline]
pub fn floor(number: f64) -> f64 {
    let whole = number as i64 as f64;
    if whole > number { whole - 1.0 } else { whole }
}

impl Schedule {
    pub fn new(emitter: &Emitter) -> Self {
        Self {
            duration: emitter.duration.into(),
            looping: emitter.looping,
            begin: 0.0,
            rate: emitter.rate.clone(),
            per_distance: Some(emitter.rate_over_distance.clone()).filter(|rate| !rate.is_zero()),
            bursts: emitter.bursts.clone(),
        }
    }

    /// The time after which nothing is born.
    pub fn end(&self) -> f64 {
        let last_cycle = |burst: &Burst| match burst.cycles {
            0 => self.duration,
            cycles => f64::from(burst.time) + f64::from(burst.interval) * f64::from(cycles - 1) + 2.0 * EDGE,
        };
        if self.looping {
            f64::INFINITY
        } else if self.rate.is_zero() && self.per_distance.is_none() {
            self.bursts.iter().map(last_cycle).fold(0.0, f64::max).min(self.duration)
        } else {
            self.duration
        }
    }

    /// How far through its loop the emitter is.
    #[inline]
    pub fn phase(&self, time: f64, duration: f64) -> f32 {
        let loops = time / duration;
        (if self.looping { loops - floor(loops) } else { loops.clamp(0.0, 1.0) }) as f32
    }

    /// Reports the births in a span. `owed` carries the fraction of a particle from span to span.
    #[inline]
    pub fn due(&self, span: &Span, owed: &mut f32, budget: &mut Budget, mut born: impl FnMut(Births, &mut Budget)) {
        if !self.bursts.is_empty() {
            self.bursts_due(span, budget, &mut born);
        }
        let (from, to) = (span.from.max(self.begin), if self.looping { span.to } else { span.to.min(span.duration) });
        if to <= from {
            return;
        }
        let read = |value: &Value| match value {
            Value::Constant(value) => f64::from(*value),
            _ => {
                let mix = Purpose::Emission.channel().of(combine(span.key, (from as f32).to_bits()));
                f64::from(value.at(self.phase((from + to) / 2.0, span.duration), mix).max(0.0))
            }
        };
        let mut rate = read(&self.rate);
        if let Some(per_distance) = &self.per_distance {
            rate += read(per_distance) * f64::from(span.distance) / (span.to - span.from);
        }
        rate *= f64::from(span.factor);
        let (before, after) = (f64::from(*owed), f64::from(*owed) + rate * (to - from));
        *owed = ((after - floor(after)) as f32).clamp(0.0, 1.0);
        if after >= 1.0 && rate > 0.0 {
            let interval = 1.0 / rate;
            born(Births { count: after as u32, first: from + (1.0 - before) * interval, interval }, budget);
        }
    }

    fn bursts_due(&self, span: &Span, budget: &mut Budget, born: &mut dyn FnMut(Births, &mut Budget)) {
        let (from, to) = ((span.from - EDGE).max(self.begin), span.to - EDGE);
        let first_loop = if self.looping { floor(from / span.duration) as i64 } else { 0 };
        let last_loop = if self.looping { floor(to / span.duration) as i64 } else { 0 };
        for lap in first_loop..=last_loop {
            let lap_start = lap as f64 * span.duration;
            let until = (to - lap_start).min(span.duration - EDGE / 2.0);
            for (index, burst) in self.bursts.iter().enumerate() {
                if lap > first_loop && !budget.spend_effort() {
                    return;
                }
                let (time, interval) = (f64::from(burst.time), f64::from(burst.interval));
                let first = -floor((time - (from - lap_start)) / interval) as u32;
                for cycle in first..if burst.cycles == 0 { u32::MAX } else { burst.cycles } {
                    let time = time + f64::from(cycle) * interval;
                    if time >= until || !budget.spend_effort() {
                        break;
                    }
                    let id = combine(combine(combine(span.key, lap as u32), index as u32), cycle);
                    let count = Self::count(burst, (time / span.duration) as f32, span.factor, id);
                    // As in Unity, only the first cycle keeps its exact moment.
                    let moment = if cycle == 0 { lap_start + time } else { lap_start + f64::from(burst.time) };
                    born(Births::burst(count, moment.max(span.from)), budget);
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
