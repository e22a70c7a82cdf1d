//! What values a description may hold.

use std::collections::BTreeMap;

use emberlay::{
    AssetPath, Blend, Color, Filter, MaterialDesc,
    line::{LineDesc, LineError},
};
use glam::{Vec2, Vec3};

/// A value that a description does not allow.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field} {problem}")]
#[non_exhaustive]
pub struct InvalidValue {
    /// The way to the value, such as `children[2].clip.radius`.
    pub field: String,
    /// What it is, and what is allowed.
    pub problem: String,
}

impl InvalidValue {
    pub(crate) fn new(field: &str, problem: impl Into<String>) -> Self {
        Self { field: field.into(), problem: problem.into() }
    }

    pub(crate) fn within(mut self, outer: &str) -> Self {
        self.field = field_within(&self.field, outer);
        self
    }
}

pub(crate) fn field_within(field: &str, outer: &str) -> String {
    let dot = if outer.is_empty() || field.is_empty() || field.starts_with('[') { "" } else { "." };
    format!("{outer}{dot}{field}")
}

pub(crate) type Checked = Result<(), InvalidValue>;

pub(crate) fn require(holds: bool, field: &str, problem: &str) -> Checked {
    if holds { Ok(()) } else { Err(InvalidValue::new(field, problem)) }
}

/// The smallest and greatest number allowed.
#[derive(Clone, Copy)]
pub(crate) struct Allowed(pub f32, pub f32);

const HUGE: f32 = 1e9;
pub(crate) const ANY: Allowed = Allowed(-HUGE, HUGE);
pub(crate) const NOT_NEGATIVE: Allowed = Allowed(0.0, HUGE);
pub(crate) const POSITIVE: Allowed = Allowed(1e-6, HUGE);
pub(crate) const FRACTION: Allowed = Allowed(0.0, 1.0);

pub(crate) trait Check {
    /// Checks the plain numbers in a value against `allowed`. A description has rules of its own.
    fn check(&self, allowed: Allowed) -> Checked;
}

impl Check for f32 {
    fn check(&self, Allowed(min, max): Allowed) -> Checked {
        if (min..=max).contains(self) {
            Ok(())
        } else {
            Err(InvalidValue::new("", format!("is {self}, but must be from {min} to {max}")))
        }
    }
}

impl Check for u32 {
    fn check(&self, allowed: Allowed) -> Checked {
        (*self as f32).check(allowed)
    }
}

impl<T: Check, const N: usize> Check for [T; N] {
    fn check(&self, allowed: Allowed) -> Checked {
        self.iter().try_for_each(|item| item.check(allowed))
    }
}

impl Check for Vec2 {
    fn check(&self, allowed: Allowed) -> Checked {
        self.to_array().check(allowed)
    }
}

impl Check for Vec3 {
    fn check(&self, allowed: Allowed) -> Checked {
        self.to_array().check(allowed)
    }
}

impl Check for Color {
    fn check(&self, _: Allowed) -> Checked {
        self.to_array().check(NOT_NEGATIVE)
    }
}

impl Check for AssetPath {
    fn check(&self, _: Allowed) -> Checked {
        require(!self.as_str().is_empty(), "", "is empty, but must name a file")
    }
}

impl Check for MaterialDesc {
    fn check(&self, _: Allowed) -> Checked {
        let field = |name, value: &dyn Check, allowed| value.check(allowed).map_err(|error| error.within(name));
        field("intensity", &self.intensity, NOT_NEGATIVE)?;
        field("cutoff", &self.cutoff, FRACTION)?;
        field("tiling", &self.tiling, ANY)?;
        field("offset", &self.offset, ANY)?;
        field("scroll", &self.scroll, ANY)
    }
}

impl Check for LineDesc {
    fn check(&self, allowed: Allowed) -> Checked {
        self.validate().map_err(|error| {
            let field = match &error {
                LineError::Value { field, .. } | LineError::Style { field, .. } if !field.contains(' ') => field,
                LineError::Point { strip: 0, .. } | LineError::PointCount { strip: 0, .. } => "points",
                LineError::Point { .. } | LineError::PointCount { .. } => "strips",
                _ => "",
            };
            let message = error.to_string();
            InvalidValue::new(field, message.strip_prefix("line: ").unwrap_or(&message))
        })?;
        self.material.check(allowed).map_err(|error| error.within("material"))
    }
}

impl<T: Check> Check for Option<T> {
    fn check(&self, allowed: Allowed) -> Checked {
        self.as_ref().map_or(Ok(()), |value| value.check(allowed))
    }
}

impl<T: Check> Check for Box<T> {
    fn check(&self, allowed: Allowed) -> Checked {
        T::check(self, allowed)
    }
}

impl<T: Check> Check for Vec<T> {
    fn check(&self, allowed: Allowed) -> Checked {
        (self.iter().enumerate())
            .try_for_each(|(index, item)| item.check(allowed).map_err(|error| error.within(&format!("[{index}]"))))
    }
}

impl<T: Check> Check for BTreeMap<String, T> {
    fn check(&self, allowed: Allowed) -> Checked {
        self.iter().try_for_each(|(key, item)| item.check(allowed).map_err(|error| error.within(&format!("[{key:?}]"))))
    }
}

/// Keys and stops: values at rising times or positions.
impl<T: Check> Check for (f32, T) {
    fn check(&self, allowed: Allowed) -> Checked {
        self.0.check(NOT_NEGATIVE).and(self.1.check(allowed))
    }
}

/// Implements [`Check`] for types that have no wrong value.
macro_rules! always_valid {
    ($($type:ty),*) => {$(
        impl $crate::desc::check::Check for $type {
            fn check(&self, _: $crate::desc::check::Allowed) -> $crate::desc::check::Checked {
                Ok(())
            }
        }
    )*};
}
pub(crate) use always_valid;

always_valid!(bool, i32, u64, String, Blend, Filter);
