//! When particles are born.

use super::Budget;
use crate::{
    Burst, Emitter, Value,
    random::{Purpose, combine},
};

/// On the edge between two steps, a burst belongs to the later and a rate's birth to the earlier, however their
/// lengths were rounded.
const EDGE: f64 = 1e-5;
/// A value that changes over the loop holds for cells of about this many seconds, so no step reads it differently.
const CELL: f64 = 1.0 / 120.0;
const FEWEST_CELLS_IN_A_LOOP: f64 = 16.0;
/// Only a replay takes steps that need wider cells for this.
const MOST_CELLS_IN_A_STEP: f64 = 64.0;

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
    /// Whether the stepping is exact, and not Unity's.
    exact: bool,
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

/// The part of a cell that lies in a span.
struct Cell {
    from: f64,
    to: f64,
    /// How far through its loop the emitter is in the middle of the whole cell.
    phase: f32,
    number: u32,
}

/// Particles that are born at even intervals.
#[derive(Clone, Copy, Debug)]
pub struct Births {
    pub count: u32,
    /// The time of the first.
    pub first: f64,
    /// It is 0 in a burst.
    pub interval: f64,
    /// What a sub-emitter keys the random numbers of the first by. The others count up from it.
    pub number: u32,
}

impl Births {
    pub fn burst(count: u32, time: f64) -> Self {
        Self { count, first: time, interval: 0.0, number: 0 }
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
        (self.count, self.first, self.number) =
            (self.count - count, self.time_of(count), self.number.wrapping_add(count));
        taken
    }
}

/// `f64::floor` is a library call on plain x86-64.
#[inline]
pub fn floor(number: f64) -> f64 {
    let whole = number as i64 as f64;
    if whole > number { whole - 1.0 } else { whole }
}

impl Schedule {
    pub fn new(emitter: &Emitter, exact: bool) -> Self {
        Self {
            duration: emitter.duration.into(),
            looping: emitter.looping,
            begin: 0.0,
            rate: emitter.rate.clone(),
            per_distance: Some(emitter.rate_over_distance.clone()).filter(|rate| !rate.is_zero()),
            bursts: emitter.bursts.clone(),
            exact,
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
        (if self.looping { (loops - floor((time + EDGE) / duration)).max(0.0) } else { loops.clamp(0.0, 1.0) }) as f32
    }

    fn cells(&self, from: f64, to: f64, duration: f64) -> impl Iterator<Item = Cell> {
        let in_loop = (-floor(-duration / CELL)).max(FEWEST_CELLS_IN_A_LOOP);
        let width = (duration / in_loop).max((to - from) / MOST_CELLS_IN_A_STEP);
        (floor(from / width) as i64..=floor(to / width) as i64).map(move |number| {
            let start = number as f64 * width;
            let phase = self.phase(start + width / 2.0, duration);
            Cell { from: start.max(from), to: (start + width).min(to), phase, number: number as u32 }
        })
    }

    /// What a value over the loop is in a step: its mean, or in Unity what it is at the end.
    #[inline]
    pub fn during(&self, value: &Value, mix: f32, from: f64, to: f64) -> f32 {
        if !matches!(value, Value::Curve(_) | Value::Curves(..)) {
            return value.at(0.0, mix);
        }
        if !self.exact || to <= from {
            return value.at(self.phase(to, self.duration), mix);
        }
        let area = |cell: Cell| f64::from(value.at(cell.phase, mix)) * (cell.to - cell.from);
        (self.cells(from, to, self.duration).map(area).sum::<f64>() / (to - from)) as f32
    }

    /// Reports the births in a span in the order of their times, so that the steps do not change their numbers.
    ///
    /// `owed` carries the fraction of a particle from span to span, and `bursts` is working memory.
    #[inline]
    pub fn due(
        &self,
        span: &Span,
        owed: &mut f64,
        bursts: &mut Vec<Births>,
        budget: &mut Budget,
        mut born: impl FnMut(Births, &mut Budget),
    ) {
        bursts.clear();
        if !self.bursts.is_empty() {
            self.bursts_due(span, budget, bursts);
            bursts.sort_by(|first, second| first.first.total_cmp(&second.first));
        }
        let mut bursts = bursts.iter().copied().peekable();
        self.rates_due(span, owed, |mut births| {
            let last = births.time_of(births.count - 1);
            while let Some(burst) = bursts.next_if(|burst| burst.first + EDGE < last) {
                born(births.split_off(births.count_before(burst.first + EDGE)), budget);
                born(burst, budget);
            }
            born(births, budget);
        });
        bursts.for_each(|burst| born(burst, budget));
    }

    #[inline]
    fn rates_due(&self, span: &Span, owed: &mut f64, mut born: impl FnMut(Births)) {
        let (from, to) = (span.from.max(self.begin), if self.looping { span.to } else { span.to.min(span.duration) });
        if to <= from {
            return;
        }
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
            rate *= f64::from(span.factor);
            let (before, after) = (*owed, *owed + rate * (cell.to - cell.from));
            let count = floor(after + (rate * EDGE).min(0.01)).max(0.0);
            *owed = if after.is_finite() { (after - count).min(1.0) } else { 0.0 };
            if count >= 1.0 && rate > 0.0 {
                let interval = 1.0 / rate;
                born(Births { count: count as u32, first: cell.from + (1.0 - before) * interval, interval, number: 0 });
            }
        };
        if self.per_distance.iter().chain([&self.rate]).all(|value| matches!(value, Value::Constant(_))) {
            emit(Cell { from, to, phase: 0.0, number: 0 });
        } else {
            self.cells(from, to, span.duration).for_each(emit);
        }
    }

    fn bursts_due(&self, span: &Span, budget: &mut Budget, due: &mut Vec<Births>) {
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
                    // In Unity, only the first cycle keeps its exact moment.
                    let moment = if self.exact || cycle == 0 { lap_start + time } else { span.from };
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
