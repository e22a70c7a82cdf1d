//! What a conversion gives.

use std::path::PathBuf;

use emberlay_assets::MemoryFiles;

use crate::Note;

/// A Unity file as Emberlay's own files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conversion {
    /// The file to open, among `files`: a `.effect.ron` or a `.scene.ron`.
    pub main: PathBuf,
    /// That file, and the effects, textures and meshes that it names.
    pub files: MemoryFiles,
    /// All that is approximated, dropped or missing.
    pub notes: Vec<Note>,
    /// The emitters in all of its effects.
    pub emitters: usize,
    /// The files on disk that it was made from.
    pub sources: Vec<PathBuf>,
}
