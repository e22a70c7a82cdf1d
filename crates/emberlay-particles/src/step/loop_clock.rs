//! An emitter's loop, and values whose curves run over it.

use crate::{numeric::floor, values::Value};

/// On the edge between two steps, a burst belongs to the later and a rate's birth to the earlier, however their
/// lengths were rounded.
pub const EDGE: f64 = 1e-5;
/// A value that changes over the loop holds for cells of about this many seconds, so no step reads it differently.
const CELL: f64 = 1.0 / 120.0;
/// So that a curve keeps its form in a very short loop.
const MIN_CELLS_IN_A_LOOP: f64 = 16.0;
/// Only a replay takes steps that need wider cells for this.
const MAX_CELLS_IN_A_STEP: f64 = 64.0;

/// How an emitter's time is cut into loops.
#[derive(Clone, Debug)]
pub struct LoopClock {
    /// The length of one loop, in seconds.
    pub duration: f64,
    pub looping: bool,
    /// Whether the stepping is exact, and not Unity's.
    pub exact: bool,
}

/// The part of a cell that lies in a span.
pub struct Cell {
    pub from: f64,
    pub to: f64,
    /// How far through its loop the emitter is in the middle of the whole cell.
    pub phase: f32,
    pub number: u32,
}

impl LoopClock {
    /// How far through its loop the emitter is.
    #[inline]
    pub fn phase(&self, time: f64, duration: f64) -> f32 {
        let loops = time / duration;
        (if self.looping { (loops - floor((time + EDGE) / duration)).max(0.0) } else { loops.clamp(0.0, 1.0) }) as f32
    }

    /// The cells between two times.
    pub fn cells(&self, from: f64, to: f64, duration: f64) -> impl Iterator<Item = Cell> {
        let in_loop = (-floor(-duration / CELL)).max(MIN_CELLS_IN_A_LOOP);
        let width = (duration / in_loop).max((to - from) / MAX_CELLS_IN_A_STEP);
        (floor(from / width) as i64..=floor(to / width) as i64).map(move |number| {
            let start = number as f64 * width;
            let phase = self.phase(start + width / 2.0, duration);
            Cell { from: start.max(from), to: (start + width).min(to), phase, number: number as u32 }
        })
    }

    /// What a value over the loop is in a step: its mean, or in Unity what it is at the end.
    #[inline]
    pub fn during(&self, value: &Value, mix: f32, from: f64, to: f64) -> f32 {
        if !value.is_curve() {
            return value.at(0.0, mix);
        }
        if !self.exact || to <= from {
            return value.at(self.phase(to, self.duration), mix);
        }
        let area = |cell: Cell| f64::from(value.at(cell.phase, mix)) * (cell.to - cell.from);
        (self.cells(from, to, self.duration).map(area).sum::<f64>() / (to - from)) as f32
    }
}
