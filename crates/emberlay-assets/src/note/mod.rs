//! What loaded, but not quite as it was made.

mod summary;

use std::fmt;

use crate::error::{MAX_MESSAGE_CHARS, MAX_PLACE_CHARS, shorten};

/// How many further names a group's text lists.
const MAX_LISTED_NAMES: usize = 8;

/// How far something that loaded departs from its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

/// What a difference does to the picture, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Impact {
    /// Nothing shows at all, and the note says why.
    Blank,
    /// It changes what shows.
    Visible,
    /// It changes something that is switched off.
    Hidden,
    /// It cannot be known to matter, as with most scripts.
    Unknown,
}

/// One difference between a file and what was made of it, or the first of a [group](Note::summarize) of like ones.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Note {
    /// How large the difference is.
    pub level: Level,
    /// The file, or the object and its field, such as `Torch/Sparks: ParticleSystem.LightsModule`.
    pub place: String,
    /// What differs.
    pub what: String,
    /// What the difference does to the picture.
    pub impact: Impact,
    /// The rest of the note's group.
    pub alike: Vec<Note>,
}

impl Note {
    /// A note on `place`.
    pub fn new(level: Level, place: impl Into<String>, what: impl Into<String>) -> Self {
        Self { level, place: place.into(), what: what.into(), impact: Impact::Visible, alike: Vec::new() }
    }

    /// The note with another impact than [`Impact::Visible`].
    #[must_use]
    pub fn with_impact(self, impact: Impact) -> Self {
        Self { impact, ..self }
    }

    /// How many differences the note stands for.
    pub fn count(&self) -> usize {
        1 + self.alike.len()
    }

    /// The note, and the rest of its group.
    pub fn each(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.alike)
    }

    /// The [`place`](Self::place), and how many more the group has.
    pub fn group_place(&self) -> String {
        let place = shorten(&self.place, MAX_PLACE_CHARS);
        if self.alike.is_empty() { place } else { format!("{place} (and {} more)", self.alike.len()) }
    }

    /// [`what`](Self::what) differs, and the other names that the group says it of.
    pub fn group_what(&self) -> String {
        let names = self.other_names();
        let (listed, rest) = names.split_at(names.len().min(MAX_LISTED_NAMES));
        let mut what = self.what.clone();
        if !listed.is_empty() {
            what += &format!("; likewise {}", listed.join(", "));
        }
        if !rest.is_empty() {
            what += &format!(" and {} more", rest.len());
        }
        shorten(&what, MAX_MESSAGE_CHARS)
    }
}

/// One line that is safe for a terminal.
impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}: {}", self.level, self.group_place(), self.group_what())
    }
}
