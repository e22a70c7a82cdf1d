//! Validation: what each field allows, and the error that says where a description breaks it.

use std::fmt;

use glam::{UVec2, Vec2, Vec3};

use crate::{AssetPath, Color};

/// One step from a struct or list to what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PathStep {
    /// Into the field of this name.
    Field(&'static str),
    /// Into this entry of a list, from 0.
    Index(usize),
}

impl From<&'static str> for PathStep {
    fn from(name: &'static str) -> Self {
        Self::Field(name)
    }
}

impl From<usize> for PathStep {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// Where a field lies in a description. It prints as `emitters[0].lifetime`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FieldPath(Vec<PathStep>);

impl fmt::Display for FieldPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            PathStep::Field(name) if position == 0 => formatter.write_str(name),
            PathStep::Field(name) => write!(formatter, ".{name}"),
            PathStep::Index(index) => write!(formatter, "[{index}]"),
        })
    }
}

/// A field of a description holds something that it may not.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path} is {value}, but must be {allowed}")]
#[non_exhaustive]
pub struct InvalidEffect {
    /// The field.
    pub path: FieldPath,
    /// What it holds, as text.
    pub value: String,
    /// What it may hold, such as "above 0 seconds".
    pub allowed: String,
}

impl InvalidEffect {
    pub(crate) fn new(value: impl ToString, allowed: impl ToString) -> Self {
        Self { path: FieldPath::default(), value: value.to_string(), allowed: allowed.to_string() }
    }

    /// The same error, as seen from one step farther out.
    pub(crate) fn within(mut self, step: impl Into<PathStep>) -> Self {
        self.path.0.insert(0, step.into());
        self
    }
}

/// The numbers that a field allows.
#[derive(Clone, Copy)]
pub(crate) struct Rule {
    pub min: f32,
    max: f32,
    allowed: &'static str,
}

impl Rule {
    /// Far beyond any screen, and small enough that products of a few fields stay finite.
    const HUGE: f32 = 1e9;

    pub const ANY: Self = Self::new(-Self::HUGE, Self::HUGE, "a finite number");
    pub const AT_LEAST_0: Self = Self::new(0.0, Self::HUGE, "at least 0");
    pub const ABOVE_0: Self = Self::new(1e-9, Self::HUGE, "above 0");
    pub const SECONDS: Self = Self::new(1e-6, Self::HUGE, "above 0 seconds");
    pub const SHARE: Self = Self::new(0.0, 1.0, "from 0 to 1");

    pub const fn new(min: f32, max: f32, allowed: &'static str) -> Self {
        Self { min, max, allowed }
    }

    /// The same rule with no lower limit.
    pub const fn or_less(self) -> Self {
        Self { min: -Self::HUGE, ..self }
    }
}

/// Something that a description can hold. The rule applies to each number in it.
pub(crate) trait Check {
    fn check(&self, _: Rule) -> Result<(), InvalidEffect> {
        Ok(())
    }
}

impl Check for bool {}
impl Check for i32 {}
impl Check for u64 {}
impl Check for String {}

impl Check for f32 {
    fn check(&self, rule: Rule) -> Result<(), InvalidEffect> {
        if (rule.min..=rule.max).contains(self) {
            Ok(())
        } else if self.abs() > Rule::HUGE && rule.max == Rule::HUGE {
            Err(InvalidEffect::new(format_args!("{self:e}"), format_args!("{}, within ±1e9", rule.allowed)))
        } else {
            Err(InvalidEffect::new(self, rule.allowed))
        }
    }
}

impl Check for u32 {
    fn check(&self, rule: Rule) -> Result<(), InvalidEffect> {
        let within = (rule.min..=rule.max).contains(&(*self as f32).min(Rule::HUGE));
        if within { Ok(()) } else { Err(InvalidEffect::new(self, rule.allowed)) }
    }
}

impl<T: Check, const N: usize> Check for [T; N] {
    fn check(&self, rule: Rule) -> Result<(), InvalidEffect> {
        self.iter().try_for_each(|item| item.check(rule))
    }
}

impl Check for Vec2 {
    fn check(&self, rule: Rule) -> Result<(), InvalidEffect> {
        self.to_array().check(rule)
    }
}

impl Check for UVec2 {
    fn check(&self, rule: Rule) -> Result<(), InvalidEffect> {
        self.to_array().check(rule)
    }
}

impl Check for Vec3 {
    fn check(&self, rule: Rule) -> Result<(), InvalidEffect> {
        self.to_array().check(rule)
    }
}

impl Check for Color {
    fn check(&self, _: Rule) -> Result<(), InvalidEffect> {
        self.to_array().check(Rule::AT_LEAST_0)
    }
}

impl Check for AssetPath {
    fn check(&self, _: Rule) -> Result<(), InvalidEffect> {
        if self.as_str().is_empty() { Err(InvalidEffect::new("empty", "a file's path")) } else { Ok(()) }
    }
}

impl<T: Check> Check for Option<T> {
    fn check(&self, rule: Rule) -> Result<(), InvalidEffect> {
        self.iter().try_for_each(|item| item.check(rule))
    }
}

impl<T: Check> Check for Vec<T> {
    fn check(&self, rule: Rule) -> Result<(), InvalidEffect> {
        self.iter().enumerate().try_for_each(|(index, item)| item.check(rule).map_err(|error| error.within(index)))
    }
}
