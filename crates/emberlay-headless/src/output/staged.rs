//! Files that appear whole, together, or not at all.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, BufWriter, Read, Seek, Write},
    path::{Path, PathBuf, is_separator},
};

use emberlay_assets::write_beside;

use super::error::WriteError;
use crate::interrupt::uninterrupted;

/// The contents of several files, one after the other in a file with no name, which an interrupted run cannot leave
/// behind.
pub struct StagedFiles {
    spool: BufWriter<File>,
    /// Each finished file, and where in the spool it ends.
    files: Vec<(PathBuf, u64)>,
    stale: Vec<PathBuf>,
}

impl StagedFiles {
    /// Starts with no files.
    pub fn new() -> Result<Self, WriteError> {
        let spool = tempfile::tempfile()?;
        Ok(Self { spool: BufWriter::new(spool), files: Vec::new(), stale: Vec::new() })
    }

    /// Says that what was written since the last file is the file at `path`.
    pub fn end_file(&mut self, path: &Path) -> Result<(), WriteError> {
        self.files.push((path.into(), self.spool.stream_position()?));
        Ok(())
    }

    /// Says that these files go once the new ones are in place, but for those that are inputs or finished files.
    pub fn remove(&mut self, stale: Vec<PathBuf>, inputs: &[PathBuf]) {
        let kept = inputs.iter().chain(self.files.iter().map(|(path, _)| path));
        let kept: HashSet<_> = kept.flat_map(fs::canonicalize).collect();
        self.stale.extend(stale.into_iter().filter(|path| path.canonicalize().is_ok_and(|real| !kept.contains(&real))));
    }

    /// Puts every file in its place, once all are written next to theirs.
    pub fn commit(self) -> Result<(), WriteError> {
        uninterrupted(|| self.put_in_place())
    }

    fn put_in_place(self) -> Result<(), WriteError> {
        let mut spool = self.spool.into_inner().map_err(io::Error::from)?;
        spool.rewind()?;
        let mut ready = Vec::new();
        for (path, end) in &self.files {
            let length = end - spool.stream_position()?;
            let beside = stage_or_stream(path, (&mut spool).take(length)).map_err(cannot_write(path))?;
            ready.extend(beside);
        }
        for (beside, path) in ready {
            beside.persist(&path).map_err(io::Error::from).map_err(cannot_write(&path))?;
        }
        self.stale
            .into_iter()
            .try_for_each(|path| fs::remove_file(&path).map_err(|error| WriteError::Remove(path, error)))
    }
}

impl Write for StagedFiles {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.spool.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.spool.flush()
    }
}

/// Fails now, and not after a long render, if `path` cannot be written.
pub fn check_writable(path: &Path) -> Result<(), WriteError> {
    if path.is_dir() || path.to_string_lossy().ends_with(is_separator) {
        return Err(WriteError::IsFolder(path.into()));
    }
    if !is_standard_output(path) && !is_device(path) {
        let nearest = folder_of(path).ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
        tempfile::tempfile_in(nearest).map_err(cannot_write(path))?;
    }
    Ok(())
}

/// Refuses an output that is one of the inputs, or is named twice.
pub fn check_distinct(outputs: impl Iterator<Item = PathBuf>, inputs: &[PathBuf]) -> Result<(), WriteError> {
    let inputs: HashSet<_> = inputs.iter().flat_map(fs::canonicalize).collect();
    let mut seen = HashSet::new();
    for path in outputs {
        let real = fs::canonicalize(&path).or_else(|_| std::path::absolute(&path)).map_err(cannot_write(&path))?;
        if inputs.contains(&real) {
            return Err(WriteError::IsInput(path));
        }
        if !seen.insert(real) {
            return Err(WriteError::NamedTwice(path));
        }
    }
    Ok(())
}

/// Returns a temporary file with the content, and the path that it should replace. A device is written at once.
fn stage_or_stream(path: &Path, mut content: impl Read) -> io::Result<Option<(tempfile::TempPath, PathBuf)>> {
    if is_standard_output(path) {
        return io::copy(&mut content, &mut io::stdout()).map(|_| None);
    } else if is_device(path) {
        return io::copy(&mut content, &mut File::create(path)?).map(|_| None);
    }
    // Replacing a link would leave the file that it names unchanged.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    Ok(Some((write_beside(&path, content)?, path)))
}

/// Standard output may be redirected to a file, which must be added to and not replaced.
fn is_standard_output(path: &Path) -> bool {
    ["-", "/dev/stdout"].map(Path::new).contains(&path)
}

/// Whether the path is something like `/dev/null`, which must be written to and not replaced.
fn is_device(path: &Path) -> bool {
    path.exists() && !path.is_file() && !path.is_dir()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> WriteError {
    move |error| WriteError::Write(path.into(), error)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stage(paths: &[PathBuf]) -> StagedFiles {
        let mut staged = StagedFiles::new().unwrap();
        for (index, path) in paths.iter().enumerate() {
            write!(staged, "file {index}").unwrap();
            staged.end_file(path).unwrap();
        }
        staged
    }

    #[test]
    fn each_file_gets_its_own_content() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a", "new/b"].map(|name| folder.path().join(name));
        stage(&paths).commit().unwrap();
        assert_eq!(paths.map(|path| fs::read_to_string(path).unwrap()), ["file 0", "file 1"]);
    }

    #[test]
    fn a_failure_leaves_every_file_as_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a", "a/below_a_file"].map(|name| folder.path().join(name));
        fs::write(&paths[0], "old").unwrap();
        assert!(stage(&paths).commit().is_err());
        assert_eq!(fs::read_to_string(&paths[0]).unwrap(), "old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
