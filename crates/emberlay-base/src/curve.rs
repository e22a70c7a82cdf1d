use serde::{Serialize, de};

use crate::{
    CurveSegment, Key, Span,
    describe::{
        Allowed, Describe, InvalidValue, Schema,
        loose::{FromLoose, Loose, deserialize_loosely},
    },
    keys::{check_key_count, check_key_times},
};

/// A number that changes along its keys, and holds the first and last value beyond them.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Curve {
    /// In order of time. There must be at least one.
    pub keys: Vec<Key>,
}

impl Curve {
    /// The most keys that a curve or gradient may have.
    pub const MAX_KEYS: usize = 1024;

    /// A curve through these keys.
    pub fn new(keys: impl IntoIterator<Item: Into<Key>>) -> Self {
        Self { keys: keys.into_iter().map(Into::into).collect() }
    }

    /// A straight line from `start` at 0 to `end` at 1.
    pub fn line(start: f32, end: f32) -> Self {
        Self::new([(0.0, start), (1.0, end)])
    }

    /// The same curve with its values multiplied. Steps stay steps.
    #[must_use]
    pub fn scaled(mut self, factor: f32) -> Self {
        for key in &mut self.keys {
            key.value *= factor;
            for slope in [&mut key.in_slope, &mut key.out_slope].into_iter().flatten().filter(|s| s.is_finite()) {
                *slope *= factor;
            }
        }
        self
    }

    /// The value at `time`.
    pub fn at(&self, time: f32) -> f32 {
        Span::around(&self.keys, time).map_or(0.0, |span| span.value(span.progress(time)))
    }

    /// Two numbers that every value lies between, the smaller first.
    pub fn limits(&self) -> (f32, f32) {
        let handles = self.keys.windows(2).flat_map(|pair| CurveSegment::between(&pair[0], &pair[1]).values);
        let values = self.keys.iter().map(|key| key.value).chain(handles);
        values.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
    }
}

impl FromLoose for Curve {
    const EXPECTED: &str = "a list of keys such as [(0, 1), (1, 0)]";

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        match loose.items() {
            [] => Err(loose.unexpected(Self::EXPECTED)),
            keys => Ok(Self { keys: keys.iter().map(Key::from_loose).collect::<Result<_, E>>()? }),
        }
    }
}

deserialize_loosely!(Curve);

impl Describe for Curve {
    fn schema() -> Schema {
        Schema::Whole("Curve")
    }

    /// A curve may dip below the least value, where the simulation cuts it off.
    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        check_key_count(self.keys.len())?;
        check_key_times(&self.keys)?;
        self.keys.iter().try_for_each(|key| key.check(allowed.or_less()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn curves_follow_their_keys() {
        let smooth = Curve::new([(0.0, 0.0, 0.0), (2.0, 1.0, 0.0)]);
        assert_eq!([-1.0, 0.5, 1.0, 3.0].map(|time| smooth.at(time)), [0.0, 0.15625, 0.5, 1.0]);

        let step = Curve::new([Key::new(0.0, 3.0).slopes(0.0, f32::INFINITY), Key::new(0.5, 7.0)]);
        assert_eq!([0.49, 0.5].map(|time| step.at(time)), [3.0, 7.0]);

        // Half way along this Bézier, time is 3/8 (0.9 + 2/3) + 1/8 and the value is a half.
        let mut weighted = Curve::new([(0.0, 0.0, 0.0), (1.0, 1.0, 0.0)]);
        weighted.keys[0].out_weight = Some(0.9);
        assert!((weighted.at(0.7125) - 0.5).abs() < 1e-5);
    }
}
