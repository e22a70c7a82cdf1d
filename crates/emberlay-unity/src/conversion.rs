//! What a conversion gives, and how it gets to the disk.

use std::{
    collections::HashSet,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use emberlay_assets::MemoryFiles;
use tempfile::NamedTempFile;

use crate::{Cause, Error, Note};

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

/// What [`Conversion::save`] does about a file that is there already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Existing {
    /// It fails, and writes nothing. A texture or mesh that has the right content already is no obstacle.
    Refuse,
    /// It replaces the file, unless that is one of the conversion's sources.
    Replace,
}

impl Conversion {
    /// Writes the files into `folder`, which is made if need be.
    ///
    /// It follows no link below `folder`, and replaces nothing before every file has been written in full.
    pub fn save(&self, folder: impl AsRef<Path>, existing: Existing) -> Result<(), Error> {
        let folder = folder.as_ref();
        let sources: HashSet<_> = self.sources.iter().flat_map(fs::canonicalize).collect();
        let mut changed = Vec::new();
        for (name, bytes) in self.files.iter() {
            let mut steps = name.ancestors().filter(|step| !step.as_os_str().is_empty()).map(|step| folder.join(step));
            if let Some(link) = steps.find(|step| step.is_symlink()) {
                return Err(Cause::Link.at(link));
            }
            let path = folder.join(name);
            if let Ok(real) = fs::canonicalize(&path) {
                if name != self.main && fs::read(&real).is_ok_and(|old| old == bytes) {
                    continue;
                } else if sources.contains(&real) {
                    return Err(Cause::IsInput.at(path));
                } else if existing == Existing::Refuse {
                    return Err(Cause::Exists.at(path));
                }
            }
            changed.push((path, bytes));
        }
        let stage = |(path, bytes): &(PathBuf, &[u8])| write_beside(path, bytes).map_err(|e| Cause::Io(e).at(path));
        let staged: Vec<_> =
            changed.iter().map(|file| stage(file).map(NamedTempFile::into_temp_path)).collect::<Result<_, _>>()?;
        for (temporary, (path, _)) in staged.into_iter().zip(&changed) {
            temporary.persist(path).map_err(|failure| Cause::Io(failure.error).at(path))?;
        }
        Ok(())
    }
}

fn write_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |new| emberlay_assets::create_to_replace(new, path))?;
    file.write_all(bytes)?;
    Ok(file)
}
