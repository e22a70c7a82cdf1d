//! [`Value`]s, alone and in threes, in the form that kernels read.

use glam::Vec2;

use super::{
    compiled_curve::{CompiledCurve, When},
    value::{Angles, Size, Value, Vector},
};
use crate::{
    lanes::{Bits, F, Simd, V3, dispatch},
    random::Channel,
};

/// The compiled form of [`Value`].
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum CompiledValue {
    Constant(f32),
    Range(RandomRange),
    Curve { first: CompiledCurve, second: Option<Box<CompiledCurve>>, channel: Channel },
}

/// A number that each particle picks once.
#[derive(Clone, Copy, Debug)]
pub struct RandomRange {
    from: f32,
    span: f32,
    channel: Channel,
}

impl RandomRange {
    #[inline(always)]
    pub fn of<S: Simd>(self, id: Bits<S>) -> F<S> {
        self.channel.lanes(id) * self.span + self.from
    }
}

impl CompiledValue {
    pub fn new(value: &Value, channel: Channel) -> Self {
        let curve = |first, second: Option<_>| Self::Curve {
            first: CompiledCurve::of_curve(first),
            second: second.map(CompiledCurve::of_curve).map(Box::new),
            channel,
        };
        match (value, value.limits()) {
            (_, (min, max)) if min == max => Self::Constant(min),
            (Value::Constant(value), _) => Self::Constant(*value),
            (Value::Range(from, to), _) => Self::Range(RandomRange { from: *from, span: to - from, channel }),
            (Value::Curve(only), _) => curve(only, None),
            (Value::Curves(first, second), _) => curve(first, Some(second)),
        }
    }

    pub fn unless_zero(value: &Value, channel: Channel) -> Option<Self> {
        (!value.is_zero()).then(|| Self::new(value, channel))
    }

    pub fn changes_with_time(&self) -> bool {
        matches!(self, Self::Curve { .. })
    }

    /// The value as a range, which a kernel reads with no branch. `None` for a curve.
    #[inline(always)]
    pub fn range(&self) -> Option<RandomRange> {
        match *self {
            Self::Constant(from) => Some(RandomRange { from, span: 0.0, channel: const { Channel::new(0, 0) } }),
            Self::Range(range) => Some(range),
            Self::Curve { .. } => None,
        }
    }

    /// The curve, if this is one curve with few keys.
    pub fn short_curve(&self) -> Option<&CompiledCurve> {
        match self {
            Self::Curve { first, second: None, .. } => Some(first).filter(|curve| curve.is_short()),
            _ => None,
        }
    }

    /// `time` is from 0 to 1. A curve costs a call, which keeps the long kernels small.
    #[inline(always)]
    pub fn at<S: Simd>(&self, time: impl When<S>, id: Bits<S>) -> F<S> {
        match self {
            Self::Curve { first, second, channel } => {
                // Only this branch then saves the kernel's registers.
                std::hint::cold_path();
                between_curves(first, second.as_deref(), *channel, time, id)
            }
            _ => self.fixed(id),
        }
    }

    /// The value, which must not change with time.
    #[inline(always)]
    pub fn fixed<S: Simd>(&self, id: Bits<S>) -> F<S> {
        let simd = id.reinterpret().simd();
        match self {
            Self::Constant(value) => F::splat(simd, *value),
            Self::Range(range) => range.of(id),
            Self::Curve { .. } => F::splat(simd, 0.0),
        }
    }
}

#[inline(never)]
fn between_curves<S: Simd>(
    first: &CompiledCurve,
    second: Option<&CompiledCurve>,
    mix: Channel,
    time: impl When<S>,
    id: Bits<S>,
) -> F<S> {
    let simd = id.reinterpret().simd();
    dispatch!(@on simd => {
        let value = time.read(first);
        let Some(second) = second else { return value };
        value + (time.read(second) - value) * mix.lanes(id)
    })
}

/// The compiled form of [`Vector`] and of [`Size`]: a value for each axis, or one for them all.
#[derive(Clone, Debug)]
pub struct CompiledVector {
    pub x: CompiledValue,
    others: Option<Box<[CompiledValue; 2]>>,
}

impl CompiledVector {
    fn new([x, y, z]: &[Value; 3], channel: impl Fn(usize) -> Channel) -> Self {
        let others = Box::new([CompiledValue::new(y, channel(1)), CompiledValue::new(z, channel(2))]);
        Self { x: CompiledValue::new(x, channel(0)), others: Some(others) }
    }

    pub fn size(size: &Size, channel: Channel) -> Self {
        match size {
            Size::Uniform(value) => Self { x: CompiledValue::new(value, channel), others: None },
            Size::Axes(values) => Self::new(values, |_| channel),
        }
    }

    /// `channel` gives each axis its own random mix.
    pub fn vector(vector: &Vector, channel: impl Fn(usize) -> Channel) -> Self {
        Self::new(&vector.0, channel)
    }

    pub fn is_uniform(&self) -> bool {
        self.others.is_none()
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, time: impl When<S>, id: Bits<S>) -> V3<S> {
        self.each_at([time; 3], id)
    }

    /// With a time of its own for each axis. One number for them all is read at the first.
    #[inline(always)]
    pub fn each_at<S: Simd>(&self, time: [impl When<S>; 3], id: Bits<S>) -> V3<S> {
        let x = self.x.at(time[0], id);
        match self.others.as_deref() {
            Some([y, z]) => V3::new(x, y.at(time[1], id), z.at(time[2], id)),
            None => V3::all(x),
        }
    }
}

/// The compiled form of [`Angles`], without the parts that are zero.
#[derive(Clone, Debug)]
pub struct CompiledAngles {
    pub roll: Option<CompiledValue>,
    /// About x, and about y.
    pub tumble: Option<Box<[CompiledValue; 2]>>,
}

impl CompiledAngles {
    pub fn new(Angles([x, y, z]): &Angles, channel: Channel) -> Self {
        let tumble =
            (!x.is_zero() || !y.is_zero()).then(|| Box::new([x, y].map(|value| CompiledValue::new(value, channel))));
        Self { roll: CompiledValue::unless_zero(z, channel), tumble }
    }

    /// `base` plus the angles times `factor`.
    #[inline(always)]
    pub fn add_to<S: Simd>(&self, mut base: V3<S>, factor: F<S>, time: impl When<S>, id: Bits<S>) -> V3<S> {
        if let Some(roll) = &self.roll {
            base.z = base.z + roll.at(time, id) * factor;
        }
        if let Some([x, y]) = self.tumble.as_deref() {
            base.x = base.x + x.at(time, id) * factor;
            base.y = base.y + y.at(time, id) * factor;
        }
        base
    }
}

/// Maps a range of speeds to times from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct SpeedRange {
    slowest: f32,
    per_speed: f32,
}

impl SpeedRange {
    pub fn new(range: Vec2) -> Self {
        /// Makes an empty range a step from 0 to 1, where an infinite slope would give NaN.
        const MAX_SLOPE: f32 = 1e9;
        Self { slowest: range.x, per_speed: (1.0 / (range.y - range.x)).clamp(-MAX_SLOPE, MAX_SLOPE) }
    }

    #[inline(always)]
    pub fn time<S: Simd>(self, speed: F<S>) -> F<S> {
        ((speed - self.slowest) * self.per_speed).saturate()
    }
}
