//! Reads and writes the fields that a [`ParameterValue`] can drive.
//!
//! A write keeps each number within its field's range, since an ease may overshoot in any frame.

use emberlay_base::{
    Color, Curve,
    describe::{Allowed, Describe},
};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Angles, ColorValue, ParameterValue, Size, Value, Vector};

/// What a [`Drive`](crate::Drive) does to its field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum DriveMode {
    /// Replaces the field's value.
    #[default]
    Set,
    /// Multiplies it: every key of a curve or a gradient, and both ends of a range.
    Multiply,
}

/// The value that stands for what a field holds. `None` if no parameter can drive the field.
///
/// Setting a field to this value changes nothing.
pub fn read(field: &dyn Describe) -> Option<ParameterValue> {
    use ParameterValue as P;
    let axes = |values: &[Value; 3]| P::Vector(values.each_ref().map(greatest).into());
    (field.to_number().map(|number| P::Number(number as f32)))
        .or_else(|| field.downcast_ref().copied().map(P::Pair))
        .or_else(|| field.downcast_ref().copied().map(P::Vector))
        .or_else(|| field.downcast_ref().copied().map(P::Color))
        .or_else(|| field.downcast_ref().map(|value| P::Number(greatest(value))))
        .or_else(|| field.downcast_ref().map(|color| P::Color(mean_color(color))))
        .or_else(|| field.downcast_ref().map(|Vector(values)| axes(values)))
        .or_else(|| field.downcast_ref().map(|Angles([.., z])| P::Number(greatest(z))))
        .or_else(|| field.downcast_ref().map(|size| P::Number(greatest_side(size))))
}

/// Returns whether the field takes a value of this type.
pub fn write(field: &mut dyn Describe, value: ParameterValue, mode: DriveMode, allowed: Allowed) -> bool {
    if mode == DriveMode::Set && read(field) == Some(value) {
        return true;
    }
    let writer = Writer { mode, allowed };
    match value {
        ParameterValue::Number(number) => writer.write_number(field, number),
        ParameterValue::Pair(pair) => writer.write_pair(field, pair),
        ParameterValue::Vector(vector) => writer.write_vector(field, vector),
        ParameterValue::Color(color) => writer.write_color(field, color),
    }
}

/// The limit that is farthest from 0.
fn greatest(value: &Value) -> f32 {
    let (min, max) = value.limits();
    if max >= -min { max } else { min }
}

fn greatest_side(size: &Size) -> f32 {
    size.values().iter().take(2).map(greatest).fold(f32::MIN, f32::max)
}

fn mean_color(value: &ColorValue) -> Color {
    const SAMPLES: u8 = 7;
    if let ColorValue::Constant(color) = value {
        return *color;
    }
    let shares = (0..SAMPLES).map(|index| (f32::from(index) + 0.5) / f32::from(SAMPLES));
    let sum: glam::Vec4 = shares.map(|share| glam::Vec4::from(value.at(share, share).to_array())).sum();
    Color::from_array((sum / f32::from(SAMPLES)).into())
}

#[derive(Clone, Copy)]
struct Writer {
    mode: DriveMode,
    allowed: Allowed,
}

impl Writer {
    fn write_number(self, field: &mut dyn Describe, number: f32) -> bool {
        if let Some(old) = field.to_number() {
            field.set_to_number(self.combine(old as f32, number).into());
        } else if let Some(value) = field.downcast_mut() {
            self.write_value(value, number);
        } else if let Some(size) = field.downcast_mut::<Size>() {
            let side = greatest_side(size);
            match (size, self.mode) {
                (Size::Uniform(value), _) => self.write_value(value, number),
                (Size::Axes(values), DriveMode::Set) if side != 0.0 => self.scale_all(values, number / side),
                (Size::Axes(values), _) => self.write_axes(values, Vec3::splat(number)),
            }
        } else if let Some(Angles(values)) = field.downcast_mut() {
            match self.mode {
                DriveMode::Set => self.write_value(&mut values[2], number),
                DriveMode::Multiply => self.scale_all(values, number),
            }
        } else if field.downcast_ref::<Vec2>().is_some() {
            return self.write_pair(field, Vec2::splat(number));
        } else {
            return self.write_vector(field, Vec3::splat(number));
        }
        true
    }

    fn write_pair(self, field: &mut dyn Describe, pair: Vec2) -> bool {
        let range = Value::Range(self.clamp(pair.x), self.clamp(pair.y));
        if let Some(old) = field.downcast_mut::<Vec2>() {
            *old = Vec2::new(self.combine(old.x, pair.x), self.combine(old.y, pair.y));
        } else if let Some(old) = field.downcast_mut::<Vec3>() {
            *old = Vec3::new(self.combine(old.x, pair.x), self.combine(old.y, pair.y), old.z);
        } else {
            let is_set = self.mode == DriveMode::Set;
            return is_set
                && (field.assign(&range)
                    || field.assign(&Size::from(range.clone()))
                    || field.assign(&Angles::from(range)));
        }
        true
    }

    fn write_vector(self, field: &mut dyn Describe, vector: Vec3) -> bool {
        if let Some(old) = field.downcast_mut::<Vec3>() {
            *old = Vec3::from([0, 1, 2].map(|axis| self.combine(old[axis], vector[axis])));
        } else if let Some(Vector(values)) = field.downcast_mut() {
            self.write_axes(values, vector);
        } else if let Some(Angles(values)) = field.downcast_mut() {
            self.write_axes(values, vector);
        } else if let Some(size) = field.downcast_mut::<Size>() {
            let mut values = match std::mem::take(size) {
                Size::Uniform(value) => [value.clone(), value.clone(), value],
                Size::Axes(values) => values,
            };
            self.write_axes(&mut values, vector);
            *size = Size::Axes(values);
        } else {
            return false;
        }
        true
    }

    fn write_color(self, field: &mut dyn Describe, color: Color) -> bool {
        let channels = Self { allowed: Color::CHANNEL, ..self };
        let write = |old: &mut Color| {
            let [before, new] = [old.to_array(), color.to_array()];
            *old = Color::from_array([0, 1, 2, 3].map(|index| channels.combine(before[index], new[index])));
        };
        if let Some(old) = field.downcast_mut() {
            write(old);
            return true;
        }
        let Some(value) = field.downcast_mut::<ColorValue>() else { return false };
        if self.mode == DriveMode::Set {
            *value = ColorValue::WHITE;
        }
        value.change_colors(write);
        true
    }

    fn write_axes(self, values: &mut [Value; 3], vector: Vec3) {
        values.iter_mut().zip(vector.to_array()).for_each(|(value, number)| self.write_value(value, number));
    }

    fn write_value(self, value: &mut Value, number: f32) {
        match (self.mode, &*value) {
            (DriveMode::Multiply, _) => self.scale(value, number),
            (DriveMode::Set, Value::Range(..) | Value::Curve(_) | Value::Curves(..)) if !value.is_zero() => {
                self.scale(value, number / greatest(value));
            }
            (DriveMode::Set, _) => *value = Value::Constant(self.clamp(number)),
        }
    }

    fn scale_all(self, values: &mut [Value; 3], factor: f32) {
        values.iter_mut().for_each(|value| self.scale(value, factor));
    }

    fn scale(self, value: &mut Value, factor: f32) {
        // An infinite factor would turn a key of 0 into NaN.
        let factor = factor.clamp(Allowed::ANY.min, Allowed::ANY.max);
        let clamp_keys = |curve: &mut Curve| curve.keys.iter_mut().for_each(|key| key.value = self.clamp(key.value));
        *value = std::mem::take(value).scaled(factor);
        match value {
            Value::Constant(number) => *number = self.clamp(*number),
            Value::Range(first, second) => [first, second].into_iter().for_each(|end| *end = self.clamp(*end)),
            Value::Curve(curve) => clamp_keys(curve),
            Value::Curves(first, second) => [first, second].into_iter().for_each(clamp_keys),
        }
    }

    fn combine(self, old: f32, new: f32) -> f32 {
        self.clamp(if self.mode == DriveMode::Set { new } else { old * new })
    }

    fn clamp(self, number: f32) -> f32 {
        number.clamp(self.allowed.min, self.allowed.max)
    }
}
