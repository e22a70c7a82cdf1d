//! Files in memory.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    io,
    path::{Component, Path, PathBuf},
};

use super::{Files, FolderEntry, normalize, not_found};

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

    /// Adds or replaces a file. Static bytes, as from `include_bytes!`, are not copied.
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

    /// A folder exists if a file lies below it.
    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        let folder = normalize(folder);
        // Paths are ordered part by part, so those below one folder are neighbours.
        let below = self.0.range(folder.clone()..).map_while(|(path, _)| path.strip_prefix(&folder).ok());
        let entry = |path: &Path| {
            let mut parts = path.components();
            let Component::Normal(name) = parts.next()? else { return None };
            Some(FolderEntry { name: name.into(), is_folder: parts.next().is_some() })
        };
        let mut entries: Vec<_> = below.filter_map(entry).collect();
        entries.dedup();
        if entries.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(entries) }
    }
}
