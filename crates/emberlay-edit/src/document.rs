//! One file that is being edited.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use emberlay::describe::FieldPath;
use emberlay_assets::Error;

use crate::{Description, EditError};

/// One of a project's documents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DocumentId(pub(crate) usize);

impl DocumentId {
    /// The file that was opened. The others are effects that it names.
    pub const MAIN: Self = Self(0);
}

/// A value in one of a project's documents. The default is the whole of the main one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    /// The document.
    pub document: DocumentId,
    /// The way from its outermost struct.
    pub path: FieldPath,
}

impl Place {
    /// The place at a path.
    pub fn new(document: DocumentId, path: impl Into<FieldPath>) -> Self {
        Self { document, path: path.into() }
    }
}

/// A file's text, and its description with the edits that are not in the text yet.
#[derive(Clone, Debug)]
pub struct Document {
    pub(crate) path: PathBuf,
    pub(crate) text: Arc<str>,
    /// What the file held when it was last read or written. `None` if there is no such file yet.
    pub(crate) saved: Option<Arc<[u8]>>,
    /// Whether another program has removed the file since.
    pub(crate) is_gone: bool,
    /// What the text says.
    written: Arc<Description>,
    description: Arc<Description>,
}

impl Document {
    pub(crate) fn read(path: PathBuf, bytes: &[u8]) -> Result<Self, Error> {
        let description = Arc::new(Description::parse(&path, bytes)?);
        // Parsing has refused all but UTF-8.
        let text = String::from_utf8_lossy(bytes).into();
        Ok(Self { path, text, saved: Some(bytes.into()), is_gone: false, written: description.clone(), description })
    }

    /// A document whose file is still to be made.
    pub(crate) fn unsaved(path: PathBuf, text: &str) -> Result<Self, Error> {
        Ok(Self { saved: None, ..Self::read(path, text.as_bytes())? })
    }

    /// Where the file is, or will be.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What saving would write, as of the last [commit](crate::Project::commit).
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The description with every edit. It is another `Arc` after each, as long as a clone of the last one is held.
    pub fn description(&self) -> &Arc<Description> {
        &self.description
    }

    /// Whether the file differs from the description, or is not there.
    pub fn is_modified(&self) -> bool {
        self.is_gone || self.has_edits()
    }

    /// Whether the description differs from what was last read or written.
    pub fn has_edits(&self) -> bool {
        self.has_draft() || !self.was_saved_as(self.text.as_bytes())
    }

    /// Whether the file has never been read or written.
    pub fn is_new(&self) -> bool {
        self.saved.is_none()
    }

    /// Whether the file was there and is no longer.
    pub fn is_gone(&self) -> bool {
        self.is_gone
    }

    /// Whether these are the bytes that were last read from the file or written to it.
    pub fn was_saved_as(&self, bytes: &[u8]) -> bool {
        self.saved.as_deref() == Some(bytes)
    }

    fn has_draft(&self) -> bool {
        !Arc::ptr_eq(&self.description, &self.written)
    }

    pub(crate) fn description_mut(&mut self) -> &mut Description {
        Arc::make_mut(&mut self.description)
    }

    /// Carries the edits into the text. Edits that the text would not give back exactly are dropped, with an error.
    pub(crate) fn write_draft(&mut self) -> Result<(), EditError> {
        if !self.has_draft() {
            return Ok(());
        }
        let draft = std::mem::replace(&mut self.description, self.written.clone());
        let text = draft.rewrite(&self.text, &self.written)?;
        let read = Description::parse(&self.path, text.as_bytes())?;
        // A key's number is held more exactly than a file has it.
        if read != *draft && read.to_ron()? != draft.to_ron()? {
            return Err(EditError::Unwritable);
        }
        self.set(text.into(), read);
        Ok(())
    }

    pub(crate) fn set_text(&mut self, text: Arc<str>) -> Result<(), Error> {
        let read = Description::parse(&self.path, text.as_bytes())?;
        self.set(text, read);
        Ok(())
    }

    fn set(&mut self, text: Arc<str>, description: Description) {
        self.text = text;
        self.written = description.into();
        self.description = self.written.clone();
    }
}
