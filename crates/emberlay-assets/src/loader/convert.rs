//! The seam by which other engines' files become effects.

use std::path::{Path, PathBuf};

use emberlay::{Resources, particles::Effect};

use crate::{Error, Files, Note};

/// Makes effects of files in another format. Give it to [`Loader::with_converter`](crate::Loader::with_converter).
pub trait Converter: Send + Sync {
    /// Whether the file is in this converter's format, going by its name.
    fn accepts(&self, path: &Path) -> bool;

    /// The effect that the file at `path` holds. What it reads from `files` is among the loader's files read.
    fn convert(&self, path: &Path, files: &dyn Files) -> Result<Converted, Error>;
}

/// What a [`Converter`] made of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Converted {
    /// The effect.
    pub effect: Effect,
    /// Images, meshes and shaders by the names that the effect uses. Its other names are loaded as files, relative to
    /// the converted one.
    pub resources: Resources,
    /// What differs from the original.
    pub notes: Vec<Note>,
    /// The files that it was made from, if they were read in some other way than through the loader's files.
    pub sources: Vec<PathBuf>,
}

impl Converted {
    /// An effect with no resources, notes or sources yet.
    pub fn new(effect: Effect) -> Self {
        Self { effect, resources: Resources::default(), notes: Vec::new(), sources: Vec::new() }
    }
}
