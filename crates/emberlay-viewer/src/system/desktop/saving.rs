//! Writing a project's files, and noticing when someone else has.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use emberlay_assets::{DiskFiles, Files, write_beside};
use emberlay_edit::{Project, UnsavedFile};
use tempfile::TempPath;

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("another program has changed {0:?}")]
    Conflict(Vec<PathBuf>),
    #[error("{}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
}

/// What to do about a file that someone else has written since it was read.
#[derive(Clone, Copy, PartialEq)]
pub enum OnConflict {
    Refuse,
    Overwrite,
}

/// What a file holds. `None` if it is not there.
pub fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match DiskFiles.read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(|bytes| Some(bytes.into())),
    }
}

/// Writes the files that differ. None is replaced before all are on the disk in full, and each is replaced at once.
pub fn save(project: &mut Project, on_conflict: OnConflict) -> Result<(), SaveError> {
    let files = project.unsaved_files();
    let mut foreign = Vec::new();
    for file in files.iter().filter(|_| on_conflict == OnConflict::Refuse) {
        let there = read(&file.path).map_err(|error| SaveError::Io(file.path.clone(), error))?;
        let is_foreign = |there: &[u8]| Some(there) != file.replaces.as_deref() && there != &*file.bytes;
        foreign.extend(there.as_deref().is_some_and(is_foreign).then(|| file.path.clone()));
    }
    if !foreign.is_empty() {
        return Err(SaveError::Conflict(foreign));
    }
    let staged: Vec<_> = files.iter().map(stage).collect::<Result<_, _>>()?;
    for (file, (temporary, target)) in files.into_iter().zip(staged) {
        temporary.persist(target).map_err(|failure| SaveError::Io(file.path.clone(), failure.error))?;
        project.note_saved(&file.path, Some(file.bytes));
    }
    Ok(())
}

/// Returns the temporary file and the one that it is to replace.
fn stage(file: &UnsavedFile) -> Result<(TempPath, PathBuf), SaveError> {
    let failed = |error| SaveError::Io(file.path.clone(), error);
    // A link stays, and its target is replaced.
    let target = fs::canonicalize(&file.path).unwrap_or_else(|_| file.path.clone());
    // Renaming would replace the file all the same, but version control marks files so to be asked first.
    if target.metadata().is_ok_and(|entry| entry.permissions().readonly()) {
        return Err(failed(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only")));
    }
    Ok((write_durably(&target, &file.bytes).map_err(failed)?, target))
}

/// A temporary file beside `path` whose bytes have reached the disk, so that a power cut after renaming it finds them.
pub fn write_durably(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let temporary = write_beside(path, bytes)?;
    File::options().write(true).open(&temporary)?.sync_all()?;
    Ok(temporary)
}
