//! The one error of this crate.

use std::{
    fmt::{self, Write},
    io,
    ops::Range,
    path::{Path, PathBuf},
};

// A file chooses the text that ends up in messages, so each part is cut to a length that a terminal can show.
pub(crate) const MAX_MESSAGE_CHARS: usize = 1000;
pub(crate) const MAX_PLACE_CHARS: usize = 400;
const MAX_FIELD_CHARS: usize = 120;

/// Why a file did not load, and where in it the fault lies.
///
/// An error displays as one line: `coins.effect.ron:14:19: emitters[0].lifetime: must be above 0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    path: PathBuf,
    location: Option<Location>,
    field: Option<String>,
    message: String,
    cause: Option<Error>,
}

/// The sorts of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no such file.
    NotFound,
    /// The file is there, but could not be read.
    Unreadable,
    /// The file is a Git LFS pointer, which stands in for the content.
    LfsPointer,
    /// The content is broken, or holds a value that is not allowed.
    Invalid,
    /// The format is unknown, or needs a cargo feature that is off.
    Unsupported,
    /// The file was written for a later release.
    NewerVersion,
    /// The file is past one of the [`limits`](crate::limits).
    TooLarge,
    /// Something that the load needs has not arrived yet. See [`FetchedFiles`](crate::FetchedFiles).
    Pending,
}

impl Error {
    /// An error about the file at `path` as a whole.
    pub fn new(kind: ErrorKind, path: impl Into<PathBuf>, message: impl fmt::Display) -> Self {
        let message = shorten(&message.to_string(), MAX_MESSAGE_CHARS);
        Self(Box::new(Details { kind, path: path.into(), location: None, field: None, message, cause: None }))
    }

    /// The error for a failure to read `path`.
    pub fn io(path: impl Into<PathBuf>, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound if error.get_ref().is_none() => {
                Self::new(ErrorKind::NotFound, path, "there is no such file")
            }
            io::ErrorKind::NotFound => Self::new(ErrorKind::NotFound, path, error),
            io::ErrorKind::WouldBlock => Self::pending(path),
            io::ErrorKind::FileTooLarge => Self::new(ErrorKind::TooLarge, path, error),
            _ => Self::new(ErrorKind::Unreadable, path, error),
        }
    }

    /// The error of a load of `path` that must be run again when more has arrived.
    pub fn pending(path: impl Into<PathBuf>) -> Self {
        Self::new(ErrorKind::Pending, path, "the load waits for files that have not arrived")
    }

    pub(crate) fn invalid(path: &Path, message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid, path, message)
    }

    /// Runs the decoder of the file at `path`, and makes an error of its panic.
    #[doc(hidden)]
    pub fn guard<T>(path: &Path, decode: impl FnOnce() -> Result<T, Self>) -> Result<T, Self> {
        emberlay::guard::decoding(decode).unwrap_or_else(|panic| Err(Self::invalid(path, panic)))
    }

    pub(crate) fn at(mut self, location: Location, field: &str) -> Self {
        self.0.location = Some(location);
        self.0.field = (!field.is_empty()).then(|| shorten(field, MAX_FIELD_CHARS));
        self
    }

    /// The error of the file at `path`, which names the file that this error is about.
    pub(crate) fn named_by(self, path: &Path) -> Self {
        let mut outer = Self::new(self.kind(), path, &self);
        outer.0.cause = Some(self);
        outer
    }

    /// The sort of fault. A file that names a faulty file has that file's kind.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file that did not load.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// Where the fault lies, in a text file.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// The field at fault, such as `emitters[0].lifetime`.
    pub fn field(&self) -> Option<&str> {
        self.0.field.as_deref()
    }

    /// What is wrong and what is allowed, without the file, place or field.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The first fault: this error, or that of the file which this one names, and so on.
    pub fn root_cause(&self) -> &Self {
        self.0.cause.as_ref().map_or(self, Self::root_cause)
    }

    /// The file whose absence is the cause, if that is the cause.
    pub fn missing_file(&self) -> Option<&Path> {
        (self.kind() == ErrorKind::NotFound).then(|| self.root_cause().path())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&shorten(&self.path().to_string_lossy(), MAX_PLACE_CHARS))?;
        if let Some(location) = self.location() {
            write!(formatter, ":{}:{}", location.line, location.column)?;
        }
        if let Some(field) = self.field() {
            write!(formatter, ": {field}")?;
        }
        write!(formatter, ": {}", self.message())
    }
}

impl std::error::Error for Error {}

/// A place in a text file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// The line, cut to the fault's surroundings when long, and without control characters. Only a RON file is
    /// quoted: for any other this is empty.
    pub excerpt: String,
    /// The bytes of `excerpt` that are at fault.
    pub highlight: Range<usize>,
}

impl Location {
    /// How many characters an excerpt keeps of each of the fault, what precedes it and what follows it.
    const CONTEXT: usize = 48;

    /// The place alone, for a file whose content must stay out of messages.
    pub(crate) fn new(text: &str, span: Range<usize>) -> Self {
        Self { excerpt: String::new(), highlight: 0..0, ..Self::quoted(text, span) }
    }

    /// The place with its line.
    pub(crate) fn quoted(text: &str, span: Range<usize>) -> Self {
        let (before, after) = text.split_at(span.start);
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let rest = after.lines().next().unwrap_or_default();
        let (fault, trail) = rest.split_at(span.len().min(rest.len()));
        let column = lead.chars().count() + 1;
        let printable = |text: &str| shorten(&text.replace('\t', " "), Self::CONTEXT + 1);

        let mut excerpt = match lead.char_indices().rev().nth(Self::CONTEXT - 1) {
            Some((cut, _)) if cut > 0 => format!("…{}", printable(&lead[cut..])),
            _ => printable(lead),
        };
        let start = excerpt.len();
        excerpt += &printable(fault);
        let highlight = start..excerpt.len();
        if fault.chars().count() <= Self::CONTEXT {
            excerpt += &printable(trail);
        }
        Self { line: before.matches('\n').count() + 1, column, excerpt, highlight }
    }
}

/// At most `limit` characters of text from a file, made safe for a terminal.
pub(crate) fn shorten(text: &str, limit: usize) -> String {
    let mut short = String::new();
    for (count, character) in text.chars().enumerate() {
        if count == limit {
            short.push('…');
            break;
        } else if character.is_control() {
            let _ = write!(short, "{}", character.escape_default());
        } else {
            short.push(character);
        }
    }
    short
}
