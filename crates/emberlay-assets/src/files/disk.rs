//! The file system.

use std::{
    borrow::Cow,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

use super::{Files, FolderEntry, check_file_size, not_found};

/// The file system. Relative paths start at the working directory. Needs the `fs` feature.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiskFiles;

impl Files for DiskFiles {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        check_file_size(size_of_regular_file(path)?)?;
        fs::read(path).map(Cow::Owned)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        size_of_regular_file(path)?;
        Ok(Box::new(File::open(path)?))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        let entry = |entry: fs::DirEntry| {
            let kind = entry.file_type().ok()?;
            let is_folder = kind.is_dir() || (kind.is_symlink() && entry.path().is_dir());
            Some(FolderEntry { name: entry.file_name(), is_folder })
        };
        Ok(from_working_directory(folder).read_dir()?.flatten().filter_map(entry).collect())
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        from_working_directory(path).canonicalize()
    }
}

/// The system takes no empty path for the working directory.
fn from_working_directory(path: &Path) -> PathBuf {
    Path::new(".").join(path)
}

/// Anything but a regular file is an error, since a pipe or a device might never end.
fn size_of_regular_file(path: &Path) -> io::Result<u64> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(not_found_on_disk(path)),
        Err(error) => Err(error),
        Ok(entry) if entry.is_dir() => Err(io::Error::other("this is a folder, not a file")),
        Ok(entry) if !entry.is_file() => Err(io::Error::other("this is not a regular file")),
        Ok(entry) => Ok(entry.len()),
    }
}

/// Writes a temporary file in the folder of `path`, which is made if need be. Persisting it then replaces `path` at once.
pub fn write_beside(path: &Path, mut content: impl Read) -> io::Result<TempPath> {
    let folder = from_working_directory(path.parent().unwrap_or(path));
    fs::create_dir_all(&folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |new| create_to_replace(new, path))?;
    io::copy(&mut content, &mut file)?;
    Ok(file.into_temp_path())
}

/// Makes the file `new`, which is to take the place of `old`, with the permissions of that or else of any new file.
fn create_to_replace(new: &Path, old: &Path) -> io::Result<File> {
    let file = File::create_new(new)?;
    if let Ok(old) = old.metadata() {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only members may choose a group, and only root an owner. For the others the file becomes theirs.
            let _ = (fchown(&file, None, Some(old.gid())), fchown(&file, Some(old.uid()), None));
        }
        file.set_permissions(old.permissions()).or_else(|error| fs::remove_file(new).and(Err(error)))?;
    }
    Ok(file)
}

/// Looks for another spelling of the first part of `path` that does not exist.
fn not_found_on_disk(path: &Path) -> io::Error {
    let is_there = |part: &&Path| part.as_os_str().is_empty() || part.exists();
    let missing = path.ancestors().take_while(|part| !is_there(part)).last().unwrap_or(path);
    let folder = missing.parent().unwrap_or(missing);
    let entries = DiskFiles.list(folder).unwrap_or_default().into_iter();
    not_found(missing, entries.map(|entry| folder.join(entry.name)).filter(|other| other != missing))
}
