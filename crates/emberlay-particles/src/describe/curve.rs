use glam::Vec2;
use serde::{Serialize, Serializer, de, ser::SerializeStruct};

use super::{
    Check, InvalidEffect, Rule,
    loose::{Loose, deserialize_loosely},
};

/// A point that a [`Curve`] passes through.
///
/// In files it is `(time, value)`, `(time, value, slope)`, `(time, value, in_slope, out_slope)`, or named fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Key {
    /// Where on the curve, usually from 0 to 1.
    pub time: f32,
    /// The curve's value there.
    pub value: f32,
    /// The slope on arriving, per unit of time. Left out: straight from the key before. Infinite: a step.
    pub in_slope: Option<f32>,
    /// The slope on leaving. Left out: straight to the next key. Infinite: the value holds until the next key.
    pub out_slope: Option<f32>,
    /// How far back the arriving slope reaches, as a share of the segment. Left out: a third.
    pub in_weight: Option<f32>,
    /// How far on the leaving slope reaches, as a share of the segment. Left out: a third.
    pub out_weight: Option<f32>,
}

impl Key {
    /// A corner between straight lines.
    pub const fn new(time: f32, value: f32) -> Self {
        Self { time, value, in_slope: None, out_slope: None, in_weight: None, out_weight: None }
    }

    /// The same key with these slopes.
    #[must_use]
    pub const fn slopes(self, in_slope: f32, out_slope: f32) -> Self {
        Self { in_slope: Some(in_slope), out_slope: Some(out_slope), ..self }
    }

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        let [time, value, in_slope, out_slope, in_weight, out_weight] = match loose.items() {
            [time, value] => [Some(time), Some(value), None, None, None, None],
            [time, value, slope] => [Some(time), Some(value), Some(slope), Some(slope), None, None],
            [time, value, arriving, leaving] => [Some(time), Some(value), Some(arriving), Some(leaving), None, None],
            _ if matches!(loose, Loose::Fields(_)) => loose.fields(&Self::FIELDS)?,
            _ => return Err(loose.unexpected("a key such as (0.5, 1), or (0.5, 1, 0) with a slope")),
        }
        .map(|field| field.map(Loose::number::<E>).transpose());
        Ok(Self {
            time: time?.ok_or_else(|| E::missing_field("time"))?,
            value: value?.ok_or_else(|| E::missing_field("value"))?,
            in_slope: in_slope?,
            out_slope: out_slope?,
            in_weight: in_weight?,
            out_weight: out_weight?,
        })
    }

    const FIELDS: [&'static str; 6] = ["time", "value", "in_slope", "out_slope", "in_weight", "out_weight"];
}

impl From<(f32, f32)> for Key {
    fn from((time, value): (f32, f32)) -> Self {
        Self::new(time, value)
    }
}

impl From<(f32, f32, f32)> for Key {
    fn from((time, value, slope): (f32, f32, f32)) -> Self {
        Self::new(time, value).slopes(slope, slope)
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { time, value, in_slope, out_slope, in_weight, out_weight } = *self;
        match (in_slope, out_slope, in_weight.or(out_weight)) {
            (None, None, None) => (time, value).serialize(serializer),
            (Some(arriving), Some(leaving), None) if arriving == leaving => {
                (time, value, leaving).serialize(serializer)
            }
            (Some(arriving), Some(leaving), None) => (time, value, arriving, leaving).serialize(serializer),
            _ => {
                let numbers = [Some(time), Some(value), in_slope, out_slope, in_weight, out_weight];
                let mut fields = serializer.serialize_struct("Key", numbers.iter().flatten().count())?;
                for (name, number) in Self::FIELDS.into_iter().zip(numbers) {
                    number.iter().try_for_each(|number| fields.serialize_field(name, number))?;
                }
                fields.end()
            }
        }
    }
}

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
        let next = self.keys.partition_point(|key| key.time <= time);
        match (next.checked_sub(1).map(|index| &self.keys[index]), self.keys.get(next)) {
            (Some(from), Some(to)) => Segment::between(from, to).at((time - from.time) / (to.time - from.time)),
            (Some(key), None) | (None, Some(key)) => key.value,
            (None, None) => 0.0,
        }
    }

    /// Two numbers that every value lies between.
    pub(crate) fn limits(&self) -> (f32, f32) {
        let handles = self.keys.windows(2).flat_map(|pair| Segment::between(&pair[0], &pair[1]).values);
        let values = self.keys.iter().map(|key| key.value).chain(handles);
        values.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
    }

    pub(super) fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        match loose.items() {
            [] => Err(loose.unexpected("a list of keys such as [(0, 1), (1, 0)]")),
            keys => Ok(Self { keys: keys.iter().map(Key::from_loose).collect::<Result<_, E>>()? }),
        }
    }
}

deserialize_loosely!(Key, Curve);

impl Check for Curve {
    /// A curve may dip below the rule's least value, where the simulation cuts it off.
    fn check(&self, rule: Rule) -> Result<(), InvalidEffect> {
        check_key_times(self.keys.iter().map(|key| key.time))?;
        self.keys.iter().try_for_each(|key| {
            key.value.check(rule.or_less())?;
            [key.in_slope, key.out_slope].map(|slope| slope.filter(|slope| !slope.is_infinite())).check(Rule::ANY)?;
            [key.in_weight, key.out_weight].check(Rule::new(0.0, 1.0, "a curve with weights from 0 to 1"))
        })
    }
}

pub(super) fn check_key_times(mut times: impl ExactSizeIterator<Item = f32> + Clone) -> Result<(), InvalidEffect> {
    if !(1..=Curve::MAX_KEYS).contains(&times.len()) {
        let allowed = format!("a list of 1 to {} keys", Curve::MAX_KEYS);
        return Err(InvalidEffect::new(format_args!("a list of {} keys", times.len()), allowed));
    }
    times.clone().try_for_each(|time| time.check(Rule::ANY))?;
    let first = times.next().unwrap_or_default();
    let in_order = times.try_fold(first, |before, time| if time < before { Err((before, time)) } else { Ok(time) });
    in_order.map(drop).map_err(|(before, time)| {
        InvalidEffect::new(format_args!("a list with time {time} after time {before}"), "in order of time")
    })
}

/// The cubic Bézier between two keys, with time running from 0 to 1.
pub(crate) struct Segment {
    pub values: [f32; 4],
    /// The times of the two handles, unless they lie at the thirds, where the value is a cubic in time.
    pub handle_times: Option<Vec2>,
}

impl Segment {
    pub fn between(from: &Key, to: &Key) -> Self {
        let (duration, rise) = (to.time - from.time, to.value - from.value);
        if [from.out_slope, to.in_slope].iter().flatten().any(|slope| slope.is_infinite()) {
            return Self { values: [from.value; 4], handle_times: None };
        }
        let [leaving, arriving] = [from.out_slope, to.in_slope].map(|slope| slope.map_or(rise, |s| s * duration));
        let [out_weight, in_weight] = [from.out_weight, to.in_weight].map(|weight| weight.unwrap_or(1.0 / 3.0));
        Self {
            values: [from.value, from.value + leaving * out_weight, to.value - arriving * in_weight, to.value],
            handle_times: from.out_weight.or(to.in_weight).map(|_| Vec2::new(out_weight, 1.0 - in_weight)),
        }
    }

    pub fn at(&self, time: f32) -> f32 {
        let Some(handles) = self.handle_times else { return bezier(self.values, time) };
        // Time never runs backward along the segment, so halving finds the parameter.
        let (mut parameter, mut stride) = (0.5, 0.25);
        for _ in 0..22 {
            parameter += if bezier([0.0, handles.x, handles.y, 1.0], parameter) < time { stride } else { -stride };
            stride /= 2.0;
        }
        bezier(self.values, parameter)
    }
}

fn bezier([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    a + t * (3.0 * (b - a) + t * (3.0 * ((c - b) - (b - a)) + t * ((d - a) - 3.0 * (c - b))))
}
