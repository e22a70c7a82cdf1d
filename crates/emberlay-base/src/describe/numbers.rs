//! [`Describe`] for flags, text, numbers and vectors.

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::{Allowed, Describe, InvalidValue, Schema};

macro_rules! describe_plain {
    ($($type:ty: $schema:ident, $check:expr;)+) => {$(
        impl Describe for $type {
            fn schema() -> Schema {
                Schema::$schema
            }

            #[inline]
            fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
                let check: fn(&Self, Allowed) -> _ = $check;
                check(self, allowed)
            }
        }
    )+};
}

describe_plain! {
    bool: Flag, |_, _| Ok(());
    String: Text, |_, _| Ok(());
    f32: Number, |number, allowed| allowed.check_number(*number);
    i32: Integer, |number, allowed| allowed.check_integer((*number).into());
    u32: Integer, |number, allowed| allowed.check_integer((*number).into());
    u64: Integer, |number, allowed| allowed.check_integer((*number).into());
}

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
