use emberlay_base::describe::InvalidValue;

use crate::MissingResource;

/// What is wrong with a [`LineDesc`](super::LineDesc).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LineError {
    /// A field holds something that it may not.
    #[error("line: {0}")]
    Invalid(#[from] InvalidValue),
    /// The line's material names an image or shader that is not there.
    #[error("line: {0}")]
    Missing(#[from] MissingResource),
}
