//! Where bytes come from.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    io,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use emberlay::AssetPath;

use crate::{Error, ErrorKind};

/// A source of files: a disk, an archive, or bytes built into the program.
pub trait Files: Send + Sync {
    /// The whole of a file. One that does not exist gives [`io::ErrorKind::NotFound`].
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>>;
}

impl<F: Files + ?Sized> Files for Arc<F> {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        F::read(self, path)
    }
}

/// The file that `written` means in the file at `naming_file`: it is relative to that file's folder, and a
/// backslash is a slash. A `builtin:` name stays as it is.
///
/// ```
/// # use std::path::Path;
/// let texture = emberlay_assets::resolve("ui/fx/coins.effect.ron", r"..\art\coin.png");
/// assert_eq!(texture, Path::new("ui/art/coin.png"));
/// ```
pub fn resolve(naming_file: impl AsRef<Path>, written: &str) -> PathBuf {
    if AssetPath::from(written).is_builtin() {
        return written.into();
    }
    let folder = naming_file.as_ref().parent().unwrap_or(Path::new(""));
    normalize(&folder.join(written.replace('\\', "/")))
}

/// Works out `.` and `..` from the text alone, so that each file has one name.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match (component, normal.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}

/// The extension, in lower case.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Refuses the few lines that a clone holds in place of a file when Git LFS is not installed.
pub(crate) fn refuse_lfs_pointer(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
        let message = "this is a Git LFS pointer, not the file itself: run `git lfs pull` in its repository";
        return Err(Error::new(ErrorKind::LfsPointer, path, message));
    }
    Ok(())
}

/// `text` with every line ending in a line feed alone.
pub(crate) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The text of a UTF-8 file, without its byte-order mark.
pub(crate) fn text<'a>(path: &Path, bytes: &'a [u8]) -> Result<&'a str, Error> {
    refuse_lfs_pointer(path, bytes)?;
    let text = str::from_utf8(bytes).map_err(|error| {
        let line = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        Error::invalid(
            path,
            format_args!("line {line} is not UTF-8 text: if the file is UTF-16 or ANSI, save it as UTF-8"),
        )
    })?;
    Ok(text.trim_start_matches('\u{feff}'))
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

/// Files held in memory or built into the program.
///
/// ```
/// use emberlay_assets::{Files, MemoryFiles};
///
/// let files = MemoryFiles::new().with("fx/sparks.effect.ron", b"Effect(version: 1)");
/// assert!(files.read("fx/sparks.effect.ron".as_ref()).is_ok());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemoryFiles(BTreeMap<PathBuf, Cow<'static, [u8]>>);

impl MemoryFiles {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces it. Static bytes, as from `include_bytes!`, are not copied.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Cow<'static, [u8]>>) {
        self.0.insert(normalize(path.as_ref()), bytes.into());
    }

    /// The same files and one more.
    #[must_use]
    pub fn with(mut self, path: impl AsRef<Path>, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        self.insert(path, bytes);
        self
    }

    /// The file at `path`.
    pub fn get(&self, path: impl AsRef<Path>) -> Option<&[u8]> {
        self.0.get(&normalize(path.as_ref())).map(|bytes| &**bytes)
    }

    /// Every file, in order of path.
    pub fn iter(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.0.iter().map(|(path, bytes)| (&**path, &**bytes))
    }
}

impl<P: AsRef<Path>, B: Into<Cow<'static, [u8]>>> FromIterator<(P, B)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        files.into_iter().fold(Self::new(), |all, (path, bytes)| all.with(path, bytes))
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        self.get(path).map(Cow::Borrowed).ok_or_else(|| not_found(path, self.0.keys()))
    }
}

/// The file system. Relative paths start at the working directory. Needs the `fs` feature.
#[cfg(feature = "fs")]
#[derive(Clone, Copy, Debug, Default)]
pub struct DiskFiles;

#[cfg(feature = "fs")]
impl Files for DiskFiles {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        use crate::limits::FILE_BYTES;

        match std::fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(not_found_on_disk(path)),
            Err(error) => Err(error),
            Ok(entry) if entry.is_dir() => Err(io::Error::other("this is a folder, not a file")),
            // A pipe or a device might never end.
            Ok(entry) if !entry.is_file() => Err(io::Error::other("this is not a regular file")),
            Ok(entry) if entry.len() > FILE_BYTES => Err(io::Error::new(
                io::ErrorKind::FileTooLarge,
                format!("the file has {} MiB, but the limit is {} MiB", entry.len() >> 20, FILE_BYTES >> 20),
            )),
            Ok(_) => std::fs::read(path).map(Cow::Owned),
        }
    }
}

/// Makes the file `new`, which is to take the place of `old`, with the permissions of that or else of any new file.
#[cfg(feature = "fs")]
pub fn create_to_replace(new: &Path, old: &Path) -> io::Result<std::fs::File> {
    let file = std::fs::File::create_new(new)?;
    if let Ok(old) = old.metadata() {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only members may choose a group, and only root an owner. For the others the file becomes theirs.
            let _ = (fchown(&file, None, Some(old.gid())), fchown(&file, Some(old.uid()), None));
        }
        file.set_permissions(old.permissions()).or_else(|error| std::fs::remove_file(new).and(Err(error)))?;
    }
    Ok(file)
}

/// Looks for another spelling of the first part of `path` that does not exist.
#[cfg(feature = "fs")]
fn not_found_on_disk(path: &Path) -> io::Error {
    let is_there = |part: &&Path| part.as_os_str().is_empty() || part.exists();
    let missing = path.ancestors().take_while(|part| !is_there(part)).last().unwrap_or(path);
    let folder = missing.parent().unwrap_or(missing);
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    not_found(missing, entries.map(|entry| folder.join(entry.file_name())).filter(|other| other != missing))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_one_name_however_it_is_written() {
        for written in ["../art/火 花.png", r"..\art\火 花.png", "./../x/../art//火 花.png"] {
            assert_eq!(resolve("ui/fx/a.ron", written), Path::new("ui/art/火 花.png"));
        }
        assert_eq!(resolve("a.ron", "../../b.png"), Path::new("../../b.png"));
        assert_eq!(resolve("/a.ron", "../b.png"), Path::new("/b.png"));
    }

    #[test]
    fn a_difference_in_case_is_named() {
        let error = MemoryFiles::new().with("Spark.PNG", b"").read("spark.png".as_ref()).unwrap_err();
        assert!(error.to_string().contains("`Spark.PNG` differs only in letter case"), "{error}");
    }

    #[cfg(feature = "fs")]
    #[test]
    fn the_disk_says_why_a_file_cannot_be_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let error = |name: &str| Error::io(name, &DiskFiles.read(&path(name)).unwrap_err());
        std::fs::create_dir(path("Art")).unwrap();
        std::fs::write(path("Art/a.png"), "a").unwrap();
        std::fs::File::create(path("huge")).unwrap().set_len(crate::limits::FILE_BYTES + 1).unwrap();

        assert_eq!(&*DiskFiles.read(&path("Art/a.png")).unwrap(), b"a");
        assert_eq!(error("b.png").to_string(), "b.png: there is no such file");
        assert_eq!(error("Art").to_string(), "Art: this is a folder, not a file");
        assert_eq!(error("huge").kind(), ErrorKind::TooLarge);
        if !path("art").exists() {
            assert!(error("art/a.png").message().ends_with("Art` differs only in letter case"));
        }
    }
}
