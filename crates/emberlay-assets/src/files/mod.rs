//! Where bytes come from.

mod content;
#[cfg(feature = "fs")]
mod disk;
mod fetched;
mod memory;
mod paths;
mod recorded;
#[cfg(test)]
mod tests;

use std::{
    borrow::Cow,
    ffi::OsString,
    io::{self, Cursor, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

#[cfg(feature = "fs")]
pub use self::disk::{DiskFiles, write_beside};
pub use self::{
    content::refuse_lfs_pointer,
    fetched::{Attempt, FetchedFiles, Request},
    memory::MemoryFiles,
    paths::{MODEL_EXTENSIONS, extension, is_named_as, is_unity_file, resolve},
    recorded::RecordedFiles,
};
pub(crate) use self::{
    content::{text, with_line_feeds},
    paths::normalize,
};
use crate::limits::FILE_BYTES;

/// A source of files: a disk, an archive, a network, or bytes built into the program.
///
/// Emberlay's own formats need only [`read`](Self::read). The other methods serve converters that search a project.
///
/// Every method gives [`io::ErrorKind::NotFound`] for a path that does not exist, and [`io::ErrorKind::WouldBlock`]
/// for one whose content has not arrived yet. See [`FetchedFiles`].
pub trait Files: Send + Sync {
    /// The whole of a file.
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>>;

    /// A file as a stream, to scan its start or to unpack an archive that is too large to read whole.
    ///
    /// A file that is only opened is not among [`Loader::files_read`](crate::Loader::files_read).
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(Cursor::new(self.read(path)?)))
    }

    /// The files and folders directly in `folder`, in any order. The empty path is where relative paths start.
    fn list(&self, _folder: &Path) -> io::Result<Vec<FolderEntry>> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "this source of files cannot list a folder"))
    }

    /// The one name that a file or folder has, whichever links lead there.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(normalize(path))
    }
}

/// A file or folder, as [`Files::list`] gives it. A link counts as its target.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FolderEntry {
    /// The last part of the path.
    pub name: OsString,
    /// Whether the entry can be listed in turn.
    pub is_folder: bool,
}

macro_rules! forward_files {
    ($($pointer:ty),*) => {$(
        impl<F: Files + ?Sized> Files for $pointer {
            fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
                F::read(self, path)
            }

            fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
                F::open(self, path)
            }

            fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
                F::list(self, folder)
            }

            fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
                F::real_path(self, path)
            }
        }
    )*};
}

forward_files!(&F, Arc<F>);

/// Refuses a file of more than [`FILE_BYTES`].
fn check_file_size(bytes: u64) -> io::Result<()> {
    if bytes > FILE_BYTES {
        let message = format!("the file has {} MiB, but the limit is {} MiB", bytes >> 20, FILE_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(())
}

/// The error for a missing file, which names one of `others` that differs only in letter case.
fn not_found(path: &Path, mut others: impl Iterator<Item = impl AsRef<Path>>) -> io::Error {
    let lower = |path: &Path| path.to_string_lossy().to_lowercase();
    let wanted = lower(path);
    match others.find(|other| lower(other.as_ref()) == wanted) {
        Some(other) => io::Error::new(
            io::ErrorKind::NotFound,
            format!("there is no such file, but `{}` differs only in letter case", other.as_ref().display()),
        ),
        None if wanted.contains(char::is_control) => io::Error::new(
            io::ErrorKind::NotFound,
            r"there is no such file: a backslash in text starts an escape, so in a path write `/` or `\\`",
        ),
        None => io::ErrorKind::NotFound.into(),
    }
}
