//! [`Describe`] for flags, text, numbers and vectors.

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::{Allowed, Describe, InvalidValue, Schema};

impl Describe for bool {
    fn schema() -> Schema {
        Schema::Flag
    }

    fn check(&self, _: Allowed) -> Result<(), InvalidValue> {
        Ok(())
    }
}

impl Describe for String {
    fn schema() -> Schema {
        Schema::Text
    }

    fn check(&self, _: Allowed) -> Result<(), InvalidValue> {
        Ok(())
    }
}

macro_rules! describe_numbers {
    ($schema:ident, $check:ident as $checked:ty, $round:expr; $($type:ty),+) => {$(
        impl Describe for $type {
            fn schema() -> Schema {
                Schema::$schema
            }

            #[inline]
            fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
                allowed.$check(*self as $checked)
            }

            fn to_number(&self) -> Option<f64> {
                Some(*self as f64)
            }

            fn set_to_number(&mut self, number: f64) -> bool {
                *self = $round(number) as Self;
                true
            }
        }
    )+};
}

describe_numbers!(Number, check_number as f32, std::convert::identity; f32, f64);
describe_numbers!(Integer, check_integer as i128, f64::floor; i32, u32, u64);

/// Describes a type that is a few named numbers. They keep to their field's range, or to one that is given here.
macro_rules! describe_vector {
    ($type:ident of $number:ty: $($part:ident),+ $(; always $allowed:expr)?) => {
        impl $crate::describe::Describe for $type {
            fn schema() -> $crate::describe::Schema {
                let part = <$number as $crate::describe::Describe>::schema;
                $crate::describe::Schema::Vector { name: stringify!($type), parts: &[$(stringify!($part)),+], part }
            }

            fn check(&self, allowed: $crate::describe::Allowed) -> Result<(), $crate::describe::InvalidValue> {
                [$(self.$part),+].check([$($allowed,)? allowed][0])
            }

            fn part(&self, index: usize) -> Option<&dyn $crate::describe::Describe> {
                Some([$(&self.$part),+].into_iter().nth(index)?)
            }

            fn part_mut(&mut self, index: usize) -> Option<&mut dyn $crate::describe::Describe> {
                let mut indices = 0..;
                $(if indices.next() == Some(index) {
                    return Some(&mut self.$part);
                })+
                None
            }
        }
    };
}
pub(crate) use describe_vector;

describe_vector!(UVec2 of u32: x, y);
describe_vector!(Vec2 of f32: x, y);
describe_vector!(Vec3 of f32: x, y, z);
describe_vector!(Vec4 of f32: x, y, z, w);
