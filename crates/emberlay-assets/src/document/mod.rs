//! Reading and writing RON.

mod brackets;
mod even_keys;
mod explain;
mod format;
mod lints;
mod outline;
mod rewrite;
#[cfg(test)]
mod tests;
mod write;

use std::{
    fmt,
    ops::Range,
    path::{Path, PathBuf},
};

pub use format::Format;
pub use rewrite::rewrite;
use serde::de::DeserializeOwned;
pub use write::to_ron;

use self::outline::{Item, tokens};
use crate::{
    Error, ErrorKind, Location,
    files::{text, with_line_feeds},
    limits,
};

/// The text of a RON file, kept so that faults found after parsing can be placed in it too.
///
/// `Some` and the names of structs may be left out.
///
/// ```
/// # fn main() -> Result<(), emberlay_assets::Error> {
/// #[derive(serde::Deserialize)]
/// struct Level { lives: Option<i32> }
///
/// let document = emberlay_assets::Document::new("level.ron", b"(\n    lives: -1,\n)")?;
/// assert_eq!(document.parse::<Level>()?.lives, Some(-1));
/// let error = document.error_at("lives", "must be at least 1");
/// assert_eq!(error.to_string(), "level.ron:2:12: lives: must be at least 1");
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Document {
    path: PathBuf,
    text: String,
}

impl Document {
    /// Takes UTF-8, with or without a byte-order mark. `path` names the file in errors.
    pub fn new(path: impl Into<PathBuf>, bytes: &[u8]) -> Result<Self, Error> {
        let path = path.into();
        if bytes.len() > limits::DOCUMENT_BYTES {
            let size = bytes.len() >> 20;
            let limit = limits::DOCUMENT_BYTES >> 20;
            let message = format!("the file has {size} MiB, but the limit for RON is {limit} MiB");
            return Err(Error::new(ErrorKind::TooLarge, path, message));
        }
        let document = Self { text: with_line_feeds(text(&path, bytes)?), path };
        document.check_size().map(|()| document)
    }

    /// Refuses what would take too much stack or memory to parse.
    fn check_size(&self) -> Result<(), Error> {
        let (mut depth, mut values, mut structs, mut before) = (0_usize, 0, 0, "");
        for token in tokens(&self.text) {
            depth = (depth + usize::from(token.opens())).saturating_sub(token.closes().into());
            values += usize::from(token.text == ",");
            structs += usize::from(
                before == "(" && token.text.starts_with(|first: char| first == ')' || first.is_alphabetic()),
            );
            before = token.text;
            let message = if depth > limits::DOCUMENT_DEPTH {
                format!("brackets are nested more than {} deep", limits::DOCUMENT_DEPTH)
            } else if values > limits::DOCUMENT_VALUES {
                format!("the file has more than {} values, which is the limit", limits::DOCUMENT_VALUES)
            } else if structs > limits::DOCUMENT_STRUCTS {
                format!("the file has more than {} structs, which is the limit", limits::DOCUMENT_STRUCTS)
            } else {
                continue;
            };
            let location = Location::new(&self.text, token.span());
            return Err(Error::new(ErrorKind::TooLarge, &self.path, message).at(location, ""));
        }
        Ok(())
    }

    /// The file's name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The name before the outermost bracket, such as `Scene`, if one is written.
    #[doc(hidden)]
    pub fn struct_name(&self) -> Option<&str> {
        Some(Item::parse(&self.text).word).filter(|word| !word.is_empty())
    }

    /// Whether the file holds an effect and not a scene, by what it starts with, its fields or else its name.
    #[doc(hidden)]
    pub fn is_effect(&self) -> bool {
        match self.struct_name() {
            Some(name @ ("Effect" | "Scene")) => name == "Effect",
            _ if self.has_field("emitters") => true,
            _ => self.path.to_string_lossy().to_ascii_lowercase().ends_with(".effect.ron"),
        }
    }

    /// Whether the outermost struct has this field written out.
    #[doc(hidden)]
    pub fn has_field(&self, name: &str) -> bool {
        Item::parse(&self.text).field(name).is_some()
    }

    /// Refuses a file whose `version` field is above `newest`. Call it before [`parse`](Self::parse), which would
    /// only complain of the fields that came later.
    fn check_version(&self, newest: u32) -> Result<(), Error> {
        let outline = Item::parse(&self.text);
        match outline.field("version").and_then(|item| Some((item.word.parse::<u64>().ok()?, item))) {
            Some((version, item)) if version > newest.into() => {
                let message = format!("the file is version {version}, but this release reads up to {newest}");
                let message = format!("{message}: upgrade Emberlay");
                Err(self.error(ErrorKind::NewerVersion, item.span.clone(), "version", message))
            }
            _ => Ok(()),
        }
    }

    /// The value that the file holds.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        options().from_str(&self.text).map_err(|error| {
            let fault = explain::explain(&self.text, &Item::parse(&self.text), &error);
            self.error(ErrorKind::Invalid, fault.span, &fault.field, fault.message)
        })
    }

    /// An error about a field, named as in `emitters[0].lifetime`. For a field that the file leaves out, it points
    /// at the nearest value around it.
    pub fn error_at(&self, field: &str, message: impl fmt::Display) -> Error {
        self.error_of_kind_at(ErrorKind::Invalid, field, message)
    }

    /// As [`error_at`](Self::error_at), for any kind.
    #[doc(hidden)]
    pub fn error_of_kind_at(&self, kind: ErrorKind, field: &str, message: impl fmt::Display) -> Error {
        self.error(kind, Item::parse(&self.text).find(field).span.clone(), field, message)
    }

    /// An error that points at where this file has the text `written`, the name of a file that failed with `cause`.
    /// Of several such places it takes the first in `field`, if there is one.
    #[doc(hidden)]
    pub fn error_in_named_file(&self, field: &str, written: &str, cause: Error) -> Error {
        let error = cause.named_by(&self.path);
        let is_name = |text| options().from_str::<String>(text).is_ok_and(|name| name == written);
        let outline = Item::parse(&self.text);
        let expected = &outline.find(field).span;
        let places = tokens(&self.text).filter(|token| token.text.contains('"') && is_name(token.text));
        match places.min_by_key(|token| !expected.contains(&token.start)) {
            Some(token) => error.at(Location::quoted(&self.text, token.span()), &outline.around(token.start).1),
            None => error,
        }
    }

    fn error(&self, kind: ErrorKind, span: Range<usize>, field: &str, message: impl fmt::Display) -> Error {
        Error::new(kind, &self.path, message).at(Location::quoted(&self.text, span), field)
    }
}

fn options() -> ron::Options {
    // The parser counts up to three levels for a bracket: the value, its `Some` and its content.
    ron::Options::default()
        .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
        .with_recursion_limit(4 * limits::DOCUMENT_DEPTH)
}
