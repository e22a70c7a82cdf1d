//! The way from a description to a value in it.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Allowed, Describe, InvalidValue, Schema};

/// One step from a value to one of its parts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PathStep {
    /// `.lifetime`: a struct's field, one of a vector's numbers, or an entry of a map.
    Field(String),
    /// `[0]`: an entry of a list or tuple.
    Index(usize),
    /// `["label"]`: an entry of a map.
    Key(String),
}

/// Where a value lies in a description, written as `emitters[0].noise.frequency`.
///
/// Any text converts to a path: a malformed step is the name of a field that nothing has. Converting allocates, and
/// using a path does not, so keep one that is used in every frame.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FieldPath(Vec<PathStep>);

impl FieldPath {
    /// From the outside in.
    pub fn steps(&self) -> &[PathStep] {
        &self.0
    }

    /// This path, and then the other.
    #[must_use]
    pub fn join(mut self, inner: impl Into<Self>) -> Self {
        self.0.extend(inner.into().0);
        self
    }

    /// The first steps, of which there must be so many.
    pub fn prefix(&self, steps: usize) -> Self {
        Self(self.0[..steps].into())
    }

    /// The rest of the way from `outer`, if the path leads there or through there.
    pub fn strip_prefix(&self, outer: &Self) -> Option<Self> {
        self.0.strip_prefix(&outer.0[..]).map(|rest| Self(rest.into()))
    }

    /// The path to the value that holds this one, and the step from there.
    pub fn split_last(&self) -> Option<(Self, &PathStep)> {
        self.0.split_last().map(|(last, holder)| (Self(holder.into()), last))
    }
}

impl From<&str> for FieldPath {
    fn from(mut text: &str) -> Self {
        let mut steps = Vec::new();
        while let Some(first) = text.chars().next() {
            let key = text.strip_prefix("[\"").and_then(|rest| rest.split_once("\"]"));
            let index = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
            let (step, rest) = if let Some((key, rest)) = key {
                (PathStep::Key(key.into()), rest)
            } else if let Some((Ok(index), rest)) = index.map(|(digits, rest)| (digits.parse(), rest)) {
                (PathStep::Index(index), rest)
            } else {
                let after_first = first.len_utf8();
                let end = text[after_first..].find(['.', '[']).map_or(text.len(), |end| end + after_first);
                (PathStep::Field(text[..end].into()), &text[end..])
            };
            steps.push(step);
            text = rest.strip_prefix('.').unwrap_or(rest);
        }
        Self(steps)
    }
}

impl FromIterator<PathStep> for FieldPath {
    fn from_iter<I: IntoIterator<Item = PathStep>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

impl From<usize> for FieldPath {
    fn from(index: usize) -> Self {
        PathStep::Index(index).into()
    }
}

impl From<PathStep> for FieldPath {
    fn from(step: PathStep) -> Self {
        Self(vec![step])
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            PathStep::Field(name) if position == 0 => formatter.write_str(name),
            PathStep::Field(name) => write!(formatter, ".{name}"),
            PathStep::Index(index) => write!(formatter, "[{index}]"),
            PathStep::Key(key) => write!(formatter, "[{key:?}]"),
        })
    }
}

impl Serialize for FieldPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for FieldPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        /// Far longer than the way to any field. Reading takes time by the square of the length.
        const LONGEST: usize = 4096;
        match String::deserialize(deserializer)? {
            text if text.len() > LONGEST => Err(serde::de::Error::invalid_length(text.len(), &"a field's path")),
            text => Ok(text.as_str().into()),
        }
    }
}

impl Describe for FieldPath {
    fn schema() -> Schema {
        Schema::Whole("FieldPath")
    }

    fn check(&self, _: Allowed) -> Result<(), InvalidValue> {
        Ok(())
    }
}
