//! What loaded, but not quite as it was made.

use std::fmt;

use crate::error::{MAX_MESSAGE_CHARS, MAX_PLACE_CHARS, shorten};

/// How far something that loaded departs from its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Something similar is shown.
    Approximated,
    /// The thing is left out.
    Dropped,
    /// A file or object that the thing needs is absent or unreadable.
    Missing,
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Approximated => "approximated",
            Self::Dropped => "dropped",
            Self::Missing => "missing",
        })
    }
}

/// One difference between a file and what was made of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Note {
    /// How large the difference is.
    pub level: Level,
    /// The file, or the object and its field, such as `Torch/Sparks: ParticleSystem.LightsModule`.
    pub place: String,
    /// What differs.
    pub what: String,
}

impl Note {
    /// A note on `place`.
    pub fn new(level: Level, place: impl Into<String>, what: impl Into<String>) -> Self {
        Self { level, place: place.into(), what: what.into() }
    }
}

/// One line that is safe for a terminal.
impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let place = shorten(&self.place, MAX_PLACE_CHARS);
        write!(formatter, "{}: {place}: {}", self.level, shorten(&self.what, MAX_MESSAGE_CHARS))
    }
}
