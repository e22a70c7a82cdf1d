//! Unity's curves and gradients, in the shortest form that means the same.

use emberlay::particles::{Angles, Color, ColorValue, Curve, Gradient, Key, Size, Value, Vector};

use crate::source::Field;

const DEGREES: f32 = 180.0 / std::f32::consts::PI;

// The `minMaxState` of a `MinMaxCurve`, and of a `MinMaxGradient`. Any other is a constant.
const ONE_CURVE: i64 = 1;
const TWO_CURVES: i64 = 2;
const TWO_CONSTANTS: i64 = 3;
const ONE_GRADIENT: i64 = 1;
const TWO_COLORS: i64 = 2;
const TWO_GRADIENTS: i64 = 3;
const RANDOM_COLOR: i64 = 4;
// What a curve does beyond its ends.
const WRAP_PING_PONG: i64 = 0;
const WRAP_LOOP: i64 = 1;
const WRAP_CLAMP: i64 = 2;
// The `m_Mode` of a gradient.
const GRADIENT_FIXED: i64 = 1;
const GRADIENT_PERCEPTUAL: i64 = 2;

/// Unity has room for this many colours, and as many opacities.
const MAX_GRADIENT_KEYS: u32 = 8;
/// A gradient's times are saved as 16-bit integers.
const GRADIENT_END: f32 = u16::MAX as f32;
/// A slope this steep is a step.
const STEP_SLOPE: f32 = 1e7;
/// How far a slope may miss the next key, as a share of the rise, and still be a straight line.
const STRAIGHT_TOLERANCE: f32 = 1e-4;

/// Rounds away the noise that arithmetic leaves in the last digits.
pub(crate) fn tidy(number: f32) -> f32 {
    format!("{number:.5e}").parse().unwrap_or(number) + 0.0
}

impl Field<'_> {
    /// A `MinMaxCurve`, or in old files a plain number.
    pub(super) fn value(&self, key: &str, default: f32) -> Value {
        self.scaled_value(key, default, 1.0)
    }

    pub(super) fn scaled_value(&self, key: &str, default: f32, factor: f32) -> Value {
        let field = self.get(key);
        field.as_value(field.integer("minMaxState", 0), default, factor)
    }

    /// A value that keeps within limits, as Unity's inspector would hold it.
    pub(super) fn value_within(&self, key: &str, default: f32, min: f32, max: f32) -> Value {
        let limit = |mut curve: Curve| {
            curve.keys.iter_mut().for_each(|key| key.value = key.value.min(max));
            curve
        };
        match self.value(key, default) {
            Value::Constant(number) => Value::Constant(number.clamp(min, max)),
            Value::Range(first, second) => Value::Range(first.clamp(min, max), second.clamp(min, max)),
            Value::Curve(curve) => Value::Curve(limit(curve)),
            Value::Curves(first, second) => Value::Curves(limit(first), limit(second)),
            other => other,
        }
    }

    pub(super) fn amount(&self, key: &str, default: f32) -> Value {
        self.value_within(key, default, 0.0, f32::MAX)
    }

    /// This `MinMaxCurve`, read in the given mode.
    pub(super) fn as_value(&self, mode: i64, default: f32, factor: f32) -> Value {
        if self.value.entries().is_empty() {
            return Value::Constant(tidy(self.as_number(default) * factor));
        }
        let scalar = self.number("scalar", default) * factor;
        let curve = |key| self.get(key).as_curve(scalar);
        let first_key = |key| self.get(key).get("m_Curve").items().next().map_or(1.0, |key| key.number("value", 1.0));
        let range = |low: f32, high: f32| {
            if low == high { Value::Constant(tidy(low)) } else { Value::Range(tidy(low), tidy(high)) }
        };
        match mode {
            ONE_CURVE => simplest_value(curve("maxCurve")),
            TWO_CURVES => match [curve("minCurve"), curve("maxCurve")] {
                [low, high] if low == high => simplest_value(high),
                [low, high] => constant_value(&low)
                    .zip(constant_value(&high))
                    .map_or(Value::Curves(low, high), |(low, high)| range(low, high)),
            },
            TWO_CONSTANTS if self.get("minScalar").exists() => {
                range(self.number("minScalar", default) * factor, scalar)
            }
            TWO_CONSTANTS => range(scalar * first_key("minCurve"), scalar * first_key("maxCurve")),
            _ => Value::Constant(tidy(scalar)),
        }
    }

    /// This `AnimationCurve`, multiplied.
    pub(crate) fn as_curve(&self, factor: f32) -> Curve {
        let read = |saved: Field| {
            let slope = |name| match saved.text(name).parse::<f32>() {
                Ok(slope) if slope.abs() >= STEP_SLOPE => f32::INFINITY,
                _ => tidy(saved.number(name, 0.0) * factor),
            };
            let weight =
                |bit, name| (saved.integer("weightedMode", 0) & bit != 0).then(|| saved.fraction(name, 1.0 / 3.0));
            let mut key = Key::new(tidy(saved.number("time", 0.0)), tidy(saved.number("value", 0.0) * factor));
            key.in_weight = weight(1, "inWeight");
            key.out_weight = weight(2, "outWeight");
            key.slopes(slope("inSlope"), slope("outSlope"))
        };
        let mut keys: Vec<_> = self.get("m_Curve").items().take(Curve::MAX_KEYS + 1).map(read).collect();
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        if keys.is_empty() {
            keys.push(Key::new(0.0, 0.0));
        }
        let repeats = |end, cycle: &[Key]| match self.integer(end, WRAP_CLAMP) {
            WRAP_PING_PONG => repeated(cycle, Repeat::PingPong),
            WRAP_LOOP => repeated(cycle, Repeat::Loop),
            _ => Vec::new(),
        };
        let mut before = backward(&repeats("m_PreInfinity", &backward(&keys, 1.0)), 1.0);
        before.iter_mut().for_each(|key| key.time = tidy(key.time).min(keys[0].time));
        let after = repeats("m_PostInfinity", &keys);
        let mut keys = [before, keys, after].concat();
        if keys.len() > Curve::MAX_KEYS {
            self.approximated(format!("a curve has at most {} keys, with its repeats", Curve::MAX_KEYS));
            keys.truncate(Curve::MAX_KEYS);
        }
        Curve::new((0..keys.len()).map(|index| without_redundant_slopes(&keys, index)))
    }

    pub(super) fn vector(&self, keys: [&str; 3], factor: f32) -> Vector {
        Vector(keys.map(|key| self.scaled_value(key, 0.0, factor)))
    }

    pub(super) fn degrees(&self, keys: [&str; 3]) -> Vector {
        self.vector(keys, DEGREES)
    }

    /// Angles in radians. Only that about z counts, unless the flag `separate` is set.
    pub(super) fn angles(&self, separate: &str, keys: [&str; 3]) -> Angles {
        let Vector([x, y, z]) = self.degrees(keys);
        if self.flag(separate, false) { Angles([x, y, z]) } else { z.into() }
    }

    /// A size. That along x counts for all, unless the flag `separate` is set.
    pub(super) fn size(&self, separate: &str, keys: [&str; 3]) -> Size {
        let [x, y, z] = keys.map(|key| self.value(key, 1.0));
        if self.flag(separate, false) && (x != y || x != z) { Size::Axes([x, y, z]) } else { x.into() }
    }

    /// A `MinMaxGradient`.
    pub(super) fn color_value(&self, key: &str) -> ColorValue {
        let field = self.get(key);
        let color = |key| field.color(key, Color::WHITE);
        let gradient = |key| field.get(key).as_gradient();
        match field.integer("minMaxState", 0) {
            ONE_GRADIENT => simplest_color(gradient("maxGradient")),
            TWO_COLORS => ColorValue::Range(color("minColor"), color("maxColor")),
            TWO_GRADIENTS => ColorValue::Gradients(gradient("minGradient"), gradient("maxGradient")),
            RANDOM_COLOR => ColorValue::Random { random: gradient("maxGradient") },
            _ => ColorValue::Constant(color("maxColor")),
        }
    }

    /// This `Gradient`. Key N holds colour N, and in its alpha the unrelated opacity N.
    pub(crate) fn as_gradient(&self) -> Gradient {
        let keys = |count: &str, time: &str| {
            let key = |index| {
                let time = self.number(&format!("{time}{index}"), 0.0) / GRADIENT_END;
                ((time * 1e4).round() / 1e4, self.color(&format!("key{index}"), Color::WHITE))
            };
            let mut keys: Vec<_> = (0..self.count(count, 2).min(MAX_GRADIENT_KEYS)).map(key).collect();
            keys.sort_by(|a, b| a.0.total_cmp(&b.0));
            keys
        };
        let opaque = |(time, color): (f32, Color)| (time, Field::snapped_to_bytes(color.with_alpha(1.0)));
        let mut gradient = Gradient::new(keys("m_NumColorKeys", "ctime").into_iter().map(opaque))
            .alphas(
                keys("m_NumAlphaKeys", "atime").into_iter().map(|(time, color)| (time, (color.a * 1e3).round() / 1e3)),
            )
            .stepped(self.integer("m_Mode", 0) == GRADIENT_FIXED);
        if self.integer("m_Mode", 0) == GRADIENT_PERCEPTUAL {
            self.get("m_Mode").approximated("a perceptual gradient blends as an ordinary one");
        }
        if gradient.colors.iter().all(|key| key.1 == Color::WHITE) {
            gradient.colors.clear();
        }
        if gradient.alphas.iter().all(|key| key.1 == 1.0) {
            gradient.alphas.clear();
        }
        gradient
    }
}

/// The value of a curve that never changes.
fn constant_value(curve: &Curve) -> Option<f32> {
    let (low, high) = Value::Curve(curve.clone()).limits();
    (low == high).then_some(low)
}

pub(super) fn simplest_value(curve: Curve) -> Value {
    constant_value(&curve).map_or(Value::Curve(curve), Value::Constant)
}

pub(super) fn simplest_color(gradient: Gradient) -> ColorValue {
    let is_constant = gradient.colors.windows(2).all(|pair| pair[0].1 == pair[1].1)
        && gradient.alphas.windows(2).all(|pair| pair[0].1 == pair[1].1);
    if is_constant { Field::snapped_to_bytes(gradient.at(0.0)).into() } else { gradient.into() }
}

#[derive(PartialEq)]
enum Repeat {
    Loop,
    PingPong,
}

/// The same curve, run from time `from` back to 0.
fn backward(keys: &[Key], from: f32) -> Vec<Key> {
    let mut keys: Vec<_> = keys.iter().rev().copied().collect();
    for key in &mut keys {
        (key.in_slope, key.out_slope) = (key.out_slope.map(|slope| -slope), key.in_slope.map(|slope| -slope));
        (key.time, key.in_weight, key.out_weight) = (from - key.time, key.out_weight, key.in_weight);
    }
    keys
}

/// The keys that follow a repeating curve's last one, up to time 1.
fn repeated(cycle: &[Key], how: Repeat) -> Vec<Key> {
    let start = cycle[0].time;
    let end = cycle[cycle.len() - 1].time;
    let mut cycle = cycle.to_vec();
    let mut keys = Vec::<Key>::new();
    let mut shift = end - start;
    while end > start && start + shift < 1.0 && keys.len() < Curve::MAX_KEYS {
        if how == Repeat::PingPong {
            cycle = backward(&cycle, start + end);
        }
        for mut key in cycle.iter().copied() {
            key.time = tidy(key.time + shift).max(keys.last().map_or(end, |last| last.time));
            keys.push(key);
        }
        shift += end - start;
    }
    keys
}

/// A key without the slopes that say nothing: those of straight lines, and those beyond the curve's ends.
fn without_redundant_slopes(keys: &[Key], index: usize) -> Key {
    let mut key = keys[index];
    let before = index.checked_sub(1).map(|index| &keys[index]);
    let after = keys.get(index + 1);
    let is_straight = |slope: Option<f32>, other: Option<&Key>| {
        slope.zip(other).is_none_or(|(slope, other)| {
            let rise = other.value - key.value;
            (slope * (other.time - key.time) - rise).abs() <= STRAIGHT_TOLERANCE * rise.abs()
        })
    };
    (key.in_slope, key.out_slope) = match (before, after) {
        _ if is_straight(key.in_slope, before) && is_straight(key.out_slope, after) => (None, None),
        (None, _) => (key.out_slope, key.out_slope),
        (_, None) => (key.in_slope, key.in_slope),
        _ => (key.in_slope, key.out_slope),
    };
    key
}
