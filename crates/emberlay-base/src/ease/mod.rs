//! How a change speeds up and slows down.

mod formulas;
mod reading;
#[cfg(test)]
mod tests;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use self::formulas::{back, bounce, circ, elastic, expo, in_out, out, power, sine, slow_elastic, strong_back};
pub use self::reading::{FlightEase, TrackEase};
use crate::{CurveSegment, describe::Describe};

/// How a change speeds up and slows down on its way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Ease {
    /// At a steady speed.
    #[default]
    Linear,
    /// Starts and ends slowly, along a cubic.
    SmoothStep,
    /// Starts slowly, along a quarter of a sine wave.
    SineIn,
    /// Ends as `SineIn` starts.
    SineOut,
    /// `SineIn` and then `SineOut`.
    SineInOut,
    /// Starts slowly, with the square of the time.
    QuadIn,
    /// Ends as `QuadIn` starts.
    QuadOut,
    /// `QuadIn` and then `QuadOut`.
    QuadInOut,
    /// Starts slowly, with the third power of the time.
    CubicIn,
    /// Ends as `CubicIn` starts.
    CubicOut,
    /// `CubicIn` and then `CubicOut`.
    CubicInOut,
    /// Starts slowly, with the fourth power of the time.
    QuartIn,
    /// Ends as `QuartIn` starts.
    QuartOut,
    /// `QuartIn` and then `QuartOut`.
    QuartInOut,
    /// Starts slowly, with the fifth power of the time.
    QuintIn,
    /// Ends as `QuintIn` starts.
    QuintOut,
    /// `QuintIn` and then `QuintOut`.
    QuintInOut,
    /// Starts slowly and doubles its speed ten times.
    ExpoIn,
    /// Ends as `ExpoIn` starts.
    ExpoOut,
    /// `ExpoIn` and then `ExpoOut`.
    ExpoInOut,
    /// Starts slowly, along a quarter of a circle.
    CircIn,
    /// Ends as `CircIn` starts.
    CircOut,
    /// `CircIn` and then `CircOut`.
    CircInOut,
    /// Draws back by a tenth before it sets off.
    BackIn,
    /// Goes a tenth too far, and comes back.
    BackOut,
    /// Draws back, and goes too far.
    BackInOut,
    /// Swings ever wider before it sets off.
    ElasticIn,
    /// Swings about its end, and settles.
    ElasticOut,
    /// Swings about both ends.
    ElasticInOut,
    /// Hops ever higher before it sets off.
    BounceIn,
    /// Lands, and bounces three times.
    BounceOut,
    /// Bounces at both ends.
    BounceInOut,
    /// CSS's `cubic-bezier`: the time and the value of one handle, and then of the other.
    Bezier(
        #[describe(default = 0.25, range = 0..=1)] f32,
        #[describe(default = 0.1, range = -100..=100)] f32,
        #[describe(default = 0.25, range = 0..=1)] f32,
        #[describe(default = 1.0, range = -100..=100)] f32,
    ),
    /// Stays until the time is up, and then jumps.
    Step,
    /// CSS's `steps`: so many equal jumps, of which the last is at the end.
    Steps(#[describe(default = 4, range = 1..=100_000)] u32),
}

impl Ease {
    /// The share of the way that is done after a share of the time. It is 0 up to 0, and 1 from 1 on.
    pub fn at(self, progress: f64) -> f64 {
        let t = progress;
        if t <= 0.0 || t >= 1.0 {
            return t.clamp(0.0, 1.0);
        }
        match self {
            Self::Linear => t,
            Self::SmoothStep => t * t * (3.0 - 2.0 * t),
            Self::SineIn => sine(t),
            Self::SineOut => out(sine, t),
            Self::SineInOut => in_out(sine, t),
            Self::QuadIn => power::<2>(t),
            Self::QuadOut => out(power::<2>, t),
            Self::QuadInOut => in_out(power::<2>, t),
            Self::CubicIn => power::<3>(t),
            Self::CubicOut => out(power::<3>, t),
            Self::CubicInOut => in_out(power::<3>, t),
            Self::QuartIn => power::<4>(t),
            Self::QuartOut => out(power::<4>, t),
            Self::QuartInOut => in_out(power::<4>, t),
            Self::QuintIn => power::<5>(t),
            Self::QuintOut => out(power::<5>, t),
            Self::QuintInOut => in_out(power::<5>, t),
            Self::ExpoIn => expo(t),
            Self::ExpoOut => out(expo, t),
            Self::ExpoInOut => in_out(expo, t),
            Self::CircIn => circ(t),
            Self::CircOut => out(circ, t),
            Self::CircInOut => in_out(circ, t),
            Self::BackIn => back(t),
            Self::BackOut => out(back, t),
            Self::BackInOut => in_out(strong_back, t),
            Self::ElasticIn => elastic(t),
            Self::ElasticOut => out(elastic, t),
            Self::ElasticInOut => in_out(slow_elastic, t),
            Self::BounceIn => bounce(t),
            Self::BounceOut => out(bounce, t),
            Self::BounceInOut => in_out(bounce, t),
            Self::Bezier(x1, y1, x2, y2) => {
                let curve = CurveSegment { values: [0.0, y1, y2, 1.0], handle_times: Some(Vec2::new(x1, x2)) };
                curve.at(t as f32).into()
            }
            Self::Step | Self::Steps(_) => (t * f64::from(self.steps())).floor() / f64::from(self.steps()),
        }
    }

    /// How often the value jumps on its way. A smooth ease has 0.
    pub fn steps(self) -> u32 {
        match self {
            Self::Step => 1,
            Self::Steps(count) => count.max(1),
            _ => 0,
        }
    }

    /// For a cubic ease that stays between its ends: with the share `r` of the time left, `a r + b r² + c r³` of the
    /// way is left. This form stays exact close to the end.
    pub fn way_left(self) -> Option<[f64; 3]> {
        match self {
            Self::Linear => Some([1.0, 0.0, 0.0]),
            Self::QuadIn => Some([2.0, -1.0, 0.0]),
            Self::QuadOut => Some([0.0, 1.0, 0.0]),
            Self::CubicIn => Some([3.0, -3.0, 1.0]),
            Self::CubicOut => Some([0.0, 0.0, 1.0]),
            Self::SmoothStep => Some([0.0, 3.0, -2.0]),
            _ => None,
        }
    }
}
