//! The one error of all descriptions.

use std::fmt::{self, Display};

use super::FieldPath;

/// A field of a description holds something that it may not.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct InvalidValue {
    /// The field. A loader finds its position in the file by this.
    pub path: FieldPath,
    /// The rest of a sentence that starts with the field, such as "is -1, but must be above 0 seconds".
    pub problem: String,
}

impl InvalidValue {
    /// The error "is `value`, but must be `allowed`". [`within`](Self::within) gives it its path.
    pub fn new(value: impl Display, allowed: impl Display) -> Self {
        Self::at(FieldPath::default(), format_args!("is {value}, but must be {allowed}"))
    }

    /// Any other problem with a field.
    pub fn at(path: impl Into<FieldPath>, problem: impl Display) -> Self {
        Self { path: path.into(), problem: problem.to_string() }
    }

    /// The same error, as seen from farther out.
    #[must_use]
    pub fn within(self, outer: impl Into<FieldPath>) -> Self {
        Self { path: outer.into().join(self.path), ..self }
    }
}

impl Display for InvalidValue {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.path.steps() {
            [] => write!(formatter, "the value {}", self.problem),
            _ => write!(formatter, "{} {}", self.path, self.problem),
        }
    }
}

/// An error at `field` unless a rule between fields holds.
pub fn require(holds: bool, field: &str, problem: &str) -> Result<(), InvalidValue> {
    if holds { Ok(()) } else { Err(InvalidValue::at(field, problem)) }
}

/// The name that a misspelt one most likely stands for, if any is near.
pub fn nearest_name<'a>(written: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// Longer than any name, so that comparing a long text takes no time.
    const LETTERS: usize = 64;
    /// Below this Jaro-Winkler likeness, a suggestion is more often wrong than right.
    const NEAR: f64 = 0.75;
    let written = written.chars().take(LETTERS).collect::<String>().to_ascii_lowercase();
    let likenesses = names.into_iter().map(|name| (strsim::jaro_winkler(&written, &name.to_ascii_lowercase()), name));
    likenesses.filter(|(likeness, _)| *likeness > NEAR).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}
