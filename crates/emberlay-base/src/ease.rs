//! How a change speeds up and slows down.

use std::{f64::consts::PI, fmt};

use serde::{Deserialize, Deserializer, Serialize, de, de::VariantAccess};

use crate::describe::{Describe, loose::Name};

/// How a change speeds up and slows down on its way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Ease {
    /// At a steady speed.
    #[default]
    Linear,
    /// Starts slowly.
    QuadIn,
    /// Ends slowly.
    QuadOut,
    /// Starts more slowly than `QuadIn`, and ends faster.
    CubicIn,
    /// Starts faster than `QuadOut`, and ends more slowly.
    CubicOut,
    /// Starts and ends slowly, along a cubic.
    SmoothStep,
    /// Starts and ends slowly, along half a cosine wave.
    SineInOut,
    /// Goes a tenth too far, and comes back.
    Overshoot,
    /// Stays until the time is up, and then jumps.
    Step,
}

impl Ease {
    /// The share of the way that is done after a share of the time, from 0 to 1.
    pub fn at(self, progress: f64) -> f64 {
        let rest = 1.0 - progress;
        match self.way_left() {
            Some([a, b, c]) => 1.0 - rest * (a + rest * (b + rest * c)),
            None if self == Self::Step => progress.floor(),
            None => 0.5 - 0.5 * (PI * progress).cos(),
        }
    }

    /// For an ease that is a cubic: with the share `r` of the time left, `a r + b r² + c r³` of the way is left.
    /// This form stays exact close to the end.
    pub fn way_left(self) -> Option<[f64; 3]> {
        /// The customary strength of a "back" ease, which overshoots by a tenth.
        const BACK: f64 = 1.7;
        match self {
            Self::Linear => Some([1.0, 0.0, 0.0]),
            Self::QuadIn => Some([2.0, -1.0, 0.0]),
            Self::QuadOut => Some([0.0, 1.0, 0.0]),
            Self::CubicIn => Some([3.0, -3.0, 1.0]),
            Self::CubicOut => Some([0.0, 0.0, 1.0]),
            Self::SmoothStep => Some([0.0, 3.0, -2.0]),
            Self::Overshoot => Some([0.0, -BACK, 1.0 + BACK]),
            Self::SineInOut | Self::Step => None,
        }
    }
}

/// Reads a track's [`Ease`]. In version 1 files, `In`, `Out` and `InOut` there are `CubicIn`, `CubicOut` and `SineInOut`.
#[doc(hidden)]
pub struct TrackEase(Ease);

/// Reads a flight's [`Ease`]. In version 1 files, `In`, `Out` and `InOut` there are `QuadIn`, `QuadOut` and `SmoothStep`.
#[doc(hidden)]
pub struct FlightEase(Ease);

impl<'de> Deserialize<'de> for TrackEase {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_ease(deserializer, [Ease::CubicIn, Ease::CubicOut, Ease::SineInOut]).map(Self)
    }
}

impl<'de> Deserialize<'de> for FlightEase {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_ease(deserializer, [Ease::QuadIn, Ease::QuadOut, Ease::SmoothStep]).map(Self)
    }
}

impl From<TrackEase> for Ease {
    fn from(ease: TrackEase) -> Self {
        ease.0
    }
}

impl From<FlightEase> for Ease {
    fn from(ease: FlightEase) -> Self {
        ease.0
    }
}

/// `bare` is what `In`, `Out` and `InOut` stand for.
fn read_ease<'de, D: Deserializer<'de>>(deserializer: D, bare: [Ease; 3]) -> Result<Ease, D::Error> {
    deserializer.deserialize_enum("Ease", &[], EaseVisitor { bare })
}

struct EaseVisitor {
    bare: [Ease; 3],
}

impl<'de> de::Visitor<'de> for EaseVisitor {
    type Value = Ease;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the name of an ease")
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, data: A) -> Result<Ease, A::Error> {
        let (Name::Any(name), variant) = data.variant()?;
        let ease = match ["In", "Out", "InOut"].iter().position(|bare| *bare == name) {
            Some(index) => self.bare[index],
            None => Ease::deserialize(de::value::StringDeserializer::<A::Error>::new(name))?,
        };
        variant.unit_variant().map(|()| ease)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_ease_follows_its_formula() {
        for t in (0..20).map(|step| f64::from(step) / 20.0) {
            let rest = 1.0 - t;
            for (ease, expected) in [
                (Ease::Linear, t),
                (Ease::QuadIn, t * t),
                (Ease::QuadOut, 1.0 - rest * rest),
                (Ease::CubicIn, t.powi(3)),
                (Ease::CubicOut, 1.0 - rest.powi(3)),
                (Ease::SmoothStep, t * t * (3.0 - 2.0 * t)),
                (Ease::SineInOut, (t * PI / 2.0).sin().powi(2)),
                (Ease::Overshoot, 1.0 + 2.7 * (t - 1.0).powi(3) + 1.7 * (t - 1.0).powi(2)),
                (Ease::Step, 0.0),
            ] {
                assert!((ease.at(t) - expected).abs() < 1e-12, "{ease:?} at {t}");
                assert_eq!(ease.at(1.0), 1.0);
            }
        }
    }

    #[test]
    fn version_1_words_keep_the_meaning_that_they_have_in_their_field() {
        let read = |name| [ron::from_str::<TrackEase>(name).unwrap().0, ron::from_str::<FlightEase>(name).unwrap().0];
        assert_eq!(read("In"), [Ease::CubicIn, Ease::QuadIn]);
        assert_eq!(read("Out"), [Ease::CubicOut, Ease::QuadOut]);
        assert_eq!(read("InOut"), [Ease::SineInOut, Ease::SmoothStep]);
        assert_eq!(read("QuadIn"), [Ease::QuadIn; 2]);
        assert!(ron::from_str::<TrackEase>("Bounce").is_err_and(|error| error.to_string().contains("Overshoot")));
    }
}
