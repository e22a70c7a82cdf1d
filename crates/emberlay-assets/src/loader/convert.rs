//! How other engines' files become effects.

use std::{path::Path, sync::Arc};

use emberlay::{Resources, particles::Effect};

use crate::{Error, Files, Note};

/// Makes effects of files in another format. See [`Loader::with_converter`](crate::Loader::with_converter).
pub trait Converter: Send + Sync {
    /// Whether the file is in this converter's format, going by its name.
    fn accepts(&self, path: &Path) -> bool;

    /// The effect that the file at `path` holds. All reading goes through `files`, which are the loader's.
    ///
    /// If any call on `files` finds that content has not arrived, the loader discards the result and asks again later.
    fn convert(&self, path: &Path, files: &dyn Files) -> Result<Converted, Error>;

    /// Forgets what the converter has kept of earlier files. [`Loader::clear`](crate::Loader::clear) calls this.
    fn clear(&self) {}
}

/// Lets several loaders share what one converter has indexed.
impl<C: Converter + ?Sized> Converter for Arc<C> {
    fn accepts(&self, path: &Path) -> bool {
        C::accepts(self, path)
    }

    fn convert(&self, path: &Path, files: &dyn Files) -> Result<Converted, Error> {
        C::convert(self, path, files)
    }

    fn clear(&self) {
        C::clear(self);
    }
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
}

impl Converted {
    /// An effect with no resources or notes yet.
    pub fn new(effect: Effect) -> Self {
        Self { effect, resources: Resources::default(), notes: Vec::new() }
    }
}
