//! One file of a project or package.

use std::{borrow::Cow, path::PathBuf};

use super::{FileId, Value};

/// A file that has a GUID. [`Project`](super::Project) reads it.
#[derive(Clone, Debug)]
pub(crate) struct Asset {
    /// In the importer's files, or as the package names it. A package's name is only shown, and never opened.
    pub path: PathBuf,
    pub packed: Option<Packed>,
}

/// An asset's two files inside a package.
#[derive(Clone, Debug)]
pub(crate) struct Packed {
    pub content: Vec<u8>,
    pub meta: Vec<u8>,
}

impl Asset {
    /// An asset that is in no package.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), packed: None }
    }

    pub fn name(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }

    pub fn stem(&self) -> Cow<'_, str> {
        self.path.file_stem().unwrap_or_default().to_string_lossy()
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        emberlay_assets::extension(&self.path)
    }
}

/// The ids and names of the sprites or meshes in an asset, as far as its import settings list them.
pub(crate) fn name_table(settings: &Value) -> Vec<(FileId, &str)> {
    let old = settings.get("fileIDToRecycleName").entries().iter().map(|(id, name)| (id.parse().ok(), name));
    let new = settings.get("internalIDToNameTable").items().iter();
    let new =
        new.map(|entry| (entry.get("first").entries().first().and_then(|id| id.1.integer()), entry.get("second")));
    old.chain(new).filter_map(|(id, name)| Some((id?, name.text()))).collect()
}
