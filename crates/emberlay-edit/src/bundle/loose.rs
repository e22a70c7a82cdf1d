//! Files that were dropped on a page, which may have lost their folders on the way.

use std::{
    borrow::Cow,
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use emberlay_assets::{Files, FolderEntry, MemoryFiles};

/// Files that are found by the ends of their paths, so that `coin.png` serves as `art/coin.png`. Clones share their bytes.
#[derive(Clone, Debug, Default)]
pub struct LooseFiles {
    /// From the oldest.
    layers: Vec<Arc<MemoryFiles>>,
}

impl LooseFiles {
    /// Adds files, in place of any at the same paths.
    pub fn add(&mut self, files: MemoryFiles) {
        self.layers.push(files.into());
    }

    fn get(&self, path: &Path) -> Option<&[u8]> {
        self.layers.iter().rev().find_map(|layer| layer.get(path))
    }

    /// The file at a path, or else the one that has the most of its end. Letter case counts last, as Windows and macOS ignore it.
    pub fn find(&self, path: &Path) -> Option<&[u8]> {
        let ends = || (0..path.iter().count()).map(|skipped| path.iter().skip(skipped).collect::<PathBuf>());
        let all = || self.layers.iter().rev().flat_map(|layer| layer.iter());
        let in_any_case = |end: PathBuf| Some(all().find(|(own, _)| own.as_os_str().eq_ignore_ascii_case(&end))?.1);
        ends().find_map(|end| self.get(&end)).or_else(|| ends().find_map(in_any_case))
    }
}

impl From<MemoryFiles> for LooseFiles {
    fn from(files: MemoryFiles) -> Self {
        Self { layers: vec![files.into()] }
    }
}

impl Files for LooseFiles {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        let absent = || {
            io::Error::new(io::ErrorKind::NotFound, "the file is missing: drop it here, or the folder that it is in")
        };
        self.find(path).map(Cow::Borrowed).ok_or_else(absent)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        let entries: BTreeSet<_> = self.layers.iter().flat_map(|layer| layer.list(folder)).flatten().collect();
        if entries.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(entries.into_iter().collect()) }
    }
}
