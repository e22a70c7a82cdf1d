//! A scene's description, with what it takes to point at a fault in it.

use std::path::{Path, PathBuf};

use emberlay_assets::{Document, Error, ErrorKind, Format, Loader, extension};

use crate::{content::BuildError, desc::SceneDesc, scene::stage};

pub(crate) struct SceneFile {
    pub desc: SceneDesc,
    pub origin: Origin,
}

/// Where a description was written.
pub(crate) enum Origin {
    Text(Document),
    /// In code, as if in the file at this path.
    Code(PathBuf),
}

impl SceneFile {
    /// Reads a scene file, or makes the scene that shows an effect's file.
    pub fn read(loader: &mut Loader, path: &Path) -> Result<Self, Error> {
        if extension(path) == "ron" && !loader.converts(path) {
            let document = loader.document(path)?;
            if !document.is_effect() {
                return Self::parse(loader, document);
            }
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self::new(stage(name.into(), &loader.effect(path)?), Origin::Code(path.into()))
    }

    /// The loader gets the notes on the file.
    pub fn parse(loader: &mut Loader, document: Document) -> Result<Self, Error> {
        let desc = document.parse_as(Format { name: "Scene", version: 1 })?;
        document.lints().into_iter().for_each(|note| loader.note(note));
        Self::new(desc, Origin::Text(document))
    }

    pub fn new(desc: SceneDesc, origin: Origin) -> Result<Self, Error> {
        desc.validate().map_err(|invalid| origin.place(BuildError::Value(invalid)))?;
        Ok(Self { desc, origin })
    }
}

impl Origin {
    pub fn path(&self) -> &Path {
        match self {
            Self::Text(document) => document.path(),
            Self::Code(path) => path,
        }
    }

    /// Gives an error its position.
    pub fn place(&self, error: BuildError) -> Error {
        match self {
            Self::Text(document) => error.in_document(document),
            Self::Code(path) => error.in_code(path),
        }
    }
}

impl BuildError {
    fn in_document(self, document: &Document) -> Error {
        match self {
            Self::Value(value) => document.error_at(&value.path.to_string(), value.problem),
            Self::TooLarge(value) => {
                document.error_of_kind_at(ErrorKind::TooLarge, &value.path.to_string(), value.problem)
            }
            Self::File { field, written, cause } => {
                document.error_in_named_file(&field.to_string(), written.as_str(), cause)
            }
        }
    }

    pub fn in_code(self, file: &Path) -> Error {
        match self {
            Self::Value(value) => Error::new(ErrorKind::Invalid, file, value),
            Self::TooLarge(value) => Error::new(ErrorKind::TooLarge, file, value),
            Self::File { cause, .. } => cause,
        }
    }

    /// Whether the build must be run again when more files have arrived.
    pub fn is_pending(&self) -> bool {
        matches!(self, Self::File { cause, .. } if cause.kind() == ErrorKind::Pending)
    }
}
