//! The assets that one conversion can reach. All of the importer's reading starts here.

use std::{
    borrow::Cow,
    cell::OnceCell,
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use emberlay_assets::{Files, RecordedFiles, refuse_lfs_pointer};

use super::{
    Asset, Guid, Value,
    package::read_package,
    parse_objects, parse_yaml,
    search::{SearchRoot, meta_of},
};
use crate::{Cause, ImportError, error::guarded};

/// A project's or package's assets.
pub(super) type Index = HashMap<Guid, Asset>;

/// The indexes that outlive a conversion. Making one holds the lock, so that two threads never make the same.
#[derive(Debug, Default)]
pub(crate) struct IndexCache {
    folders: Mutex<HashMap<SearchRoot, Arc<Index>>>,
    packages: Mutex<HashMap<PathBuf, Arc<Index>>>,
}

impl IndexCache {
    pub fn clear(&self) {
        lock(&self.folders).clear();
        lock(&self.packages).clear();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The assets that can refer to each other. A folder is indexed when the first GUID is looked up.
pub(crate) struct Project<'a> {
    files: RecordedFiles<&'a dyn Files>,
    cache: &'a IndexCache,
    /// A package has none, and is indexed from the start.
    root: Option<SearchRoot>,
    index: OnceCell<Arc<Index>>,
}

impl<'a> Project<'a> {
    /// The project that `file` belongs to, or else the one in `named_folder`.
    pub fn around(
        files: &'a dyn Files,
        cache: &'a IndexCache,
        file: &Path,
        named_folder: Option<&Path>,
    ) -> Result<Self, ImportError> {
        let files = RecordedFiles::new(files);
        let root = match named_folder {
            Some(folder) => SearchRoot::named(&files, folder).map_err(|cause| cause.at(folder))?,
            None => SearchRoot::around(&files, file),
        };
        let project = Self { files, cache, root: Some(root), index: OnceCell::new() };
        // A root that was guessed from incomplete answers could send the search through any number of files.
        project.check_complete().map_err(|cause| cause.at(file))?;
        Ok(project)
    }

    /// The assets in the package at `path`.
    pub fn in_package(files: &'a dyn Files, cache: &'a IndexCache, path: &Path) -> Result<Self, ImportError> {
        let mut packages = lock(&cache.packages);
        let index = match packages.get(path) {
            Some(known) => known.clone(),
            None => Arc::new(guarded(path, || read_package(files, path).map_err(|cause| cause.at(path)))?),
        };
        packages.insert(path.into(), index.clone());
        let files = RecordedFiles::new(files);
        files.record(path);
        Ok(Self { files, cache, root: None, index: index.into() })
    }

    pub fn assets(&self) -> &Index {
        self.index.get_or_init(|| self.root.as_ref().map(|root| self.index_of(root)).unwrap_or_default())
    }

    fn index_of(&self, root: &SearchRoot) -> Arc<Index> {
        let mut folders = lock(&self.cache.folders);
        if let Some(known) = folders.get(root) {
            return known.clone();
        }
        let pending_before = self.files.pending_count();
        let index = Arc::new(root.index(&self.files));
        if self.files.pending_count() == pending_before {
            folders.insert(root.clone(), index.clone());
        }
        index
    }

    pub fn find(&self, guid: Guid) -> Option<&Asset> {
        self.assets().get(&guid)
    }

    /// An asset's content.
    pub fn read<'b>(&'b self, asset: &'b Asset) -> Result<Cow<'b, [u8]>, Cause> {
        let bytes = match &asset.packed {
            Some(packed) => Cow::Borrowed(&*packed.content),
            None => self.files.read(&asset.path).map_err(Cause::unreadable)?,
        };
        refuse_lfs_pointer(&asset.path, &bytes)?;
        Ok(bytes)
    }

    /// One section of an asset's `.meta` file: the content of `TextureImporter`, say.
    pub fn import_settings(&self, asset: &Asset, importer: &str) -> Result<Value, Cause> {
        let meta = match &asset.packed {
            Some(packed) => parse_yaml(&packed.meta),
            None => parse_yaml(&self.files.read(&meta_of(&asset.path)).map_err(Cause::unreadable)?),
        };
        let meta = meta.map_err(|cause| Cause::Invalid(format!("its .meta file is damaged: {cause}")))?;
        Ok(meta.get(importer).clone())
    }

    /// The object in `ProjectSettings/<name>.asset`, if the project has that as text.
    pub fn settings(&self, name: &str) -> Value {
        let read = |root: &SearchRoot| {
            let bytes = self.files.read(&root.folder.join(format!("ProjectSettings/{name}.asset"))).ok()?;
            Some(parse_objects(&bytes).ok()?.into_iter().next()?.body)
        };
        self.root.as_ref().and_then(read).unwrap_or_default()
    }

    /// Fails if anything that was asked for has not arrived. All that was made meanwhile took it for missing.
    pub fn check_complete(&self) -> Result<(), Cause> {
        if self.files.pending_count() == 0 { Ok(()) } else { Err(Cause::Pending) }
    }

    /// The files that were read, or looked for in vain. Those that were only scanned for their GUID are left out.
    pub fn sources(&self) -> Vec<PathBuf> {
        self.files.paths_read().iter().cloned().collect()
    }
}
