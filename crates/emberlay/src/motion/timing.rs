//! How a timeline runs through its laps.
//!
//! *Elapsed* is how many of its own seconds a timeline has played, and its *position* is the time of the keys that show.

use crate::Play;

#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    /// The seconds of one lap.
    pub length: f64,
    pub play: Play,
    pub reverse: bool,
    /// The elapsed seconds from which nothing moves. For a loop they are infinite.
    pub settles: f64,
}

impl Timing {
    pub fn loops(&self) -> bool {
        self.play != Play::Once && self.length > 0.0
    }

    /// By how much times may be off that were written in single precision, and added up from frames.
    pub fn slack(&self) -> f64 {
        2.0 * f64::from(f32::EPSILON) * self.length.max(1.0)
    }

    pub fn lap(&self, elapsed: f64) -> f64 {
        if self.loops() { (elapsed / self.length).floor().max(0.0) } else { 0.0 }
    }

    pub fn runs_backward(&self, lap: f64) -> bool {
        self.reverse != (self.play == Play::PingPong && lap % 2.0 != 0.0)
    }

    pub fn position(&self, elapsed: f64) -> f64 {
        self.position_in_lap(elapsed, self.lap(elapsed))
    }

    pub fn position_in_lap(&self, elapsed: f64, lap: f64) -> f64 {
        let in_lap = (elapsed - lap * self.length).clamp(0.0, self.length);
        if self.runs_backward(lap) { self.length - in_lap } else { in_lap }
    }

    /// When a lap passes a position.
    pub fn elapsed_at(&self, position: f64, lap: f64) -> f64 {
        lap * self.length + if self.runs_backward(lap) { self.length - position } else { position }
    }

    /// The position as if the first lap had no ends, for a track with laps of its own. It is its own inverse.
    pub fn unwrapped(&self, elapsed: f64) -> f64 {
        if self.reverse { self.length - elapsed } else { elapsed }
    }
}
