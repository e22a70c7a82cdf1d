//! The key of curves and tracks, and the way from one to the next.

use glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{
    Color, Ease, Keyed, Span, WrittenKey,
    describe::{
        Allowed, Describe, InvalidValue, Schema,
        loose::{self, FromLoose, Loose},
    },
};

/// A value that keys can change: a few numbers, each of which follows a curve of its own.
pub trait Animatable: Describe + Copy + Default + PartialEq + Serialize + FromLoose {
    /// A change in each channel.
    type Slope: Animatable;
    /// How many numbers it has.
    const CHANNELS: usize;

    /// One of its numbers, from 0.
    fn channel(self, index: usize) -> f32;

    /// The value with these numbers.
    fn from_channels(channel: impl FnMut(usize) -> f32) -> Self;
}

impl Animatable for f32 {
    type Slope = Self;
    const CHANNELS: usize = 1;

    #[inline]
    fn channel(self, _: usize) -> f32 {
        self
    }

    #[inline]
    fn from_channels(mut channel: impl FnMut(usize) -> f32) -> Self {
        channel(0)
    }
}

macro_rules! animatable_vectors {
    ($($type:ty: $channels:literal, $slope:ty;)+) => {$(
        impl Animatable for $type {
            type Slope = $slope;
            const CHANNELS: usize = $channels;

            fn channel(self, index: usize) -> f32 {
                self.to_array()[index]
            }

            fn from_channels(channel: impl FnMut(usize) -> f32) -> Self {
                Self::from_array(std::array::from_fn(channel))
            }
        }
    )+};
}

animatable_vectors! {
    Vec2: 2, Vec2;
    Vec3: 3, Vec3;
    Vec4: 4, Vec4;
    Color: 4, Vec4;
}

/// A point that a [`Curve`](crate::Curve) or a [`Track`](crate::Track) passes through.
///
/// In files it is `(time, value)`, `(time, value, slope)`, `(time, value, in_slope, out_slope)`, or named fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Key<T: Animatable = f32> {
    /// Where on the curve: usually from 0 to 1, and on a track in seconds.
    pub time: f32,
    /// The value there.
    pub value: T,
    /// The slope on arriving, per unit of time. Left out: straight from the key before. Infinite: a step.
    pub in_slope: Option<T::Slope>,
    /// The slope on leaving. Left out: straight to the next key. Infinite: the value holds until the next key.
    pub out_slope: Option<T::Slope>,
    /// How far back the arriving slope reaches, as a share of the segment. Left out: a third.
    pub in_weight: Option<f32>,
    /// How far on the leaving slope reaches, as a share of the segment. Left out: a third.
    pub out_weight: Option<f32>,
}

impl<T: Animatable> Key<T> {
    /// A corner between straight lines.
    pub const fn new(time: f32, value: T) -> Self {
        Self { time, value, in_slope: None, out_slope: None, in_weight: None, out_weight: None }
    }

    /// The same key with these slopes.
    #[must_use]
    pub const fn slopes(self, in_slope: T::Slope, out_slope: T::Slope) -> Self {
        Self { in_slope: Some(in_slope), out_slope: Some(out_slope), ..self }
    }

    /// The key of one channel's curve.
    #[inline]
    fn channel(&self, index: usize) -> Key {
        let Self { time, value, in_slope, out_slope, in_weight, out_weight } = *self;
        let [in_slope, out_slope] = [in_slope, out_slope].map(|slope| slope.map(|slope| slope.channel(index)));
        Key { time, value: value.channel(index), in_slope, out_slope, in_weight, out_weight }
    }
}

impl<T: Animatable> Keyed for Key<T> {
    fn time(&self) -> f32 {
        self.time
    }
}

impl<T: Animatable> Span<'_, Key<T>> {
    /// Whether the value goes from the first key to the second in a straight line.
    #[inline]
    pub fn is_straight(&self) -> bool {
        self.from.out_slope.is_none() && self.to.in_slope.is_none()
    }

    /// Whether an infinite slope holds a channel at the first key's value.
    pub fn is_step(&self) -> bool {
        (0..T::CHANNELS).any(|index| holds(&self.from.channel(index), &self.to.channel(index)))
    }

    /// The value at a [`progress`](Self::progress).
    #[inline]
    pub fn value(&self, progress: f32) -> T {
        T::from_channels(|index| {
            let [from, to] = [self.from, self.to].map(|key| key.channel(index));
            match self.is_straight() {
                true => from.value + (to.value - from.value) * progress,
                false => CurveSegment::between(&from, &to).at(progress),
            }
        })
    }
}

fn holds(from: &Key, to: &Key) -> bool {
    [from.out_slope, to.in_slope].iter().flatten().any(|slope| slope.is_infinite())
}

/// The cubic Bézier between two keys, with time running from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct CurveSegment {
    /// The values of the first key, the two handles and the second key.
    pub values: [f32; 4],
    /// The times of the two handles, unless they lie at the thirds, where the value is a cubic in time.
    pub handle_times: Option<Vec2>,
}

impl CurveSegment {
    /// The segment from one key to the next.
    pub fn between(from: &Key, to: &Key) -> Self {
        if holds(from, to) {
            return Self { values: [from.value; 4], handle_times: None };
        }
        let duration = to.time - from.time;
        let rise = to.value - from.value;
        let [leaving, arriving] = [from.out_slope, to.in_slope].map(|slope| slope.map_or(rise, |s| s * duration));
        let [out_weight, in_weight] = [from.out_weight, to.in_weight].map(|weight| weight.unwrap_or(1.0 / 3.0));
        Self {
            values: [from.value, from.value + leaving * out_weight, to.value - arriving * in_weight, to.value],
            handle_times: from.out_weight.or(to.in_weight).map(|_| Vec2::new(out_weight, 1.0 - in_weight)),
        }
    }

    /// The value at a time from 0 to 1.
    pub fn at(&self, time: f32) -> f32 {
        /// As many as an `f32` below 1 can tell apart, after the first guess.
        const HALVINGS: usize = 22;
        let Some(handles) = self.handle_times else { return bezier(self.values, time) };
        // Time never runs backward along the segment, so halving finds the parameter.
        let mut parameter = 0.5;
        let mut stride = 0.25;
        for _ in 0..HALVINGS {
            parameter += if bezier([0.0, handles.x, handles.y, 1.0], parameter) < time { stride } else { -stride };
            stride /= 2.0;
        }
        bezier(self.values, parameter)
    }
}

fn bezier([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    a + t * (3.0 * (b - a) + t * (3.0 * ((c - b) - (b - a)) + t * ((d - a) - 3.0 * (c - b))))
}

impl<T: Animatable> From<(f32, T)> for Key<T> {
    fn from((time, value): (f32, T)) -> Self {
        Self::new(time, value)
    }
}

impl From<(f32, f32, f32)> for Key {
    fn from((time, value, slope): (f32, f32, f32)) -> Self {
        Self::new(time, value).slopes(slope, slope)
    }
}

impl<T: Animatable> Describe for Key<T> {
    fn schema() -> Schema {
        Schema::Whole("Key")
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        self.time.validate()?;
        self.value.check(allowed)?;
        let slopes = (0..T::CHANNELS).map(|index| self.channel(index)).flat_map(|key| [key.in_slope, key.out_slope]);
        slopes.flatten().filter(|slope| !slope.is_infinite()).try_for_each(|slope| slope.validate())?;
        match [self.in_weight, self.out_weight].iter().flatten().find(|weight| !(0.0..=1.0).contains(*weight)) {
            Some(weight) => Err(InvalidValue::new(weight, "a curve with weights from 0 to 1")),
            None => Ok(()),
        }
    }
}

impl<T: Animatable> FromLoose for Key<T> {
    const EXPECTED: &str = WrittenKey::<T, T::Slope>::EXPECTED;

    fn from_loose<E: de::Error>(loose: &Loose) -> Result<Self, E> {
        WrittenKey::from_loose(loose).map(Self::from)
    }
}

impl<'de, T: Animatable> Deserialize<'de> for Key<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        loose::read(deserializer)
    }
}

impl<T: Animatable> Serialize for Key<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.written(None).serialize(serializer)
    }
}

impl<T: Animatable> Key<T> {
    pub(crate) fn written(self, ease: Option<Ease>) -> WrittenKey<T, T::Slope> {
        let Self { time, value, in_slope, out_slope, in_weight, out_weight } = self;
        WrittenKey { time, value, ease, in_slope, out_slope, in_weight, out_weight }
    }
}

impl<T: Animatable> From<WrittenKey<T, T::Slope>> for Key<T> {
    fn from(key: WrittenKey<T, T::Slope>) -> Self {
        let WrittenKey { time, value, ease: _, in_slope, out_slope, in_weight, out_weight } = key;
        Self { time, value, in_slope, out_slope, in_weight, out_weight }
    }
}
