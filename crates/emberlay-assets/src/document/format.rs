//! Effect and scene files, as opposed to any RON.

use emberlay::describe::Describe;
use serde::de::DeserializeOwned;

use super::{Document, even_keys::KeyTimes, explain::explain, lints::lint, options, outline::Item};
use crate::{Error, ErrorKind, Level, Location, Note, limits};

/// One of our own file formats.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// The name of its outermost struct.
    pub name: &'static str,
    /// The newest version that this release reads.
    pub version: u32,
}

impl Document {
    /// Parses an effect or a scene. Any file can be named as one, so an error quotes only a file that looks like one.
    #[doc(hidden)]
    pub fn parse_as<T: Describe + DeserializeOwned>(&self, format: Format) -> Result<T, Error> {
        let outline = Item::parse(&self.text);
        let parsed = self.check_version(format.version).and_then(|()| self.parse_with_even_keys(&outline));
        parsed.map_err(|error| {
            if self.looks_like_ours(&outline) {
                return error;
            }
            let Format { name, version } = format;
            let kind = name.to_ascii_lowercase();
            let start = format!("`{name}(version: {version},`");
            match self.text.trim().is_empty() {
                true => Error::invalid(&self.path, format_args!("the file is empty, but must start with {start}")),
                false => Error::invalid(&self.path, format_args!("this is no {kind} file: one starts with {start}")),
            }
        })
    }

    /// Notes on the values that parse, but were most likely meant otherwise.
    #[doc(hidden)]
    pub fn lints(&self) -> Vec<Note> {
        let outline = Item::parse(&self.text);
        let mut notes = Vec::new();
        outline.visit(&mut |path, item| {
            if notes.len() < limits::DOCUMENT_NOTES
                && let Some(what) = lint(&self.text, path, item)
            {
                notes.push(self.note(Level::Approximated, item, &outline.around(item.span.start).1, what));
            }
        });
        notes
    }

    /// Notes that these fields are without effect, each with its reason.
    pub(crate) fn dropped(&self, fields: impl Iterator<Item = (String, String)>) -> Vec<Note> {
        let outline = Item::parse(&self.text);
        let note = |(field, why): (String, _)| self.note(Level::Dropped, outline.find(&field), &field, why);
        fields.take(limits::DOCUMENT_NOTES).map(note).collect()
    }

    fn note(&self, level: Level, item: &Item, field: &str, what: String) -> Note {
        let Location { line, column, .. } = Location::new(&self.text, item.span.clone());
        Note::new(level, format!("{}:{line}:{column}: {field}", self.path.display()), what)
    }

    fn parse_with_even_keys<T: Describe + DeserializeOwned>(&self, outline: &Item) -> Result<T, Error> {
        let keys = KeyTimes::of(outline, T::schema());
        let text = keys.apply(&self.text);
        options().from_str(&text).map_err(|error| {
            let fault = explain(&text, &Item::parse(&text), &error);
            let span = keys.written_offset(fault.span.start)..keys.written_offset(fault.span.end);
            self.error(ErrorKind::Invalid, span, &fault.field, fault.message)
        })
    }

    /// The name is not enough, since a link of that name may lead to any file.
    fn looks_like_ours(&self, outline: &Item) -> bool {
        let name = self.path.to_string_lossy().to_ascii_lowercase();
        let is_named = [".effect.ron", ".scene.ron", ".motion.ron"].iter().any(|end| name.ends_with(end));
        let has_our_fields = ["emitters", "props", "children"].iter().any(|field| outline.field(field).is_some());
        let is_struct = outline.bracket == "(" && outline.key.is_none();
        is_struct && (is_named || ["Effect", "Scene", "Motion"].contains(&outline.word) || has_our_fields)
    }
}
