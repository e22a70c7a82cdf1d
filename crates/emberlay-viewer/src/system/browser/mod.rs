//! A page's files, downloads and storage. There is no disk and no other thread.

pub mod dropped;
pub(super) mod encoder;
pub(super) mod job;
pub mod page;
pub mod recovery;
pub mod watch;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use emberlay_assets::Files;
use emberlay_edit::bundle::LooseFiles;

pub use self::dropped::{Dropped, Picker};

/// The files that the open work came with.
#[derive(Clone, Default)]
pub struct Surroundings {
    pub files: LooseFiles,
}

impl Surroundings {
    pub fn files(&self) -> Arc<dyn Files> {
        Arc::new(self.files.clone())
    }

    /// Has the dropped files take the place of all others, and returns those to open.
    pub fn take(&mut self, dropped: Dropped) -> Vec<PathBuf> {
        let mut paths = dropped.starts().into_iter().map(PathBuf::from).collect::<Vec<_>>();
        // Opening any other file says what can be opened.
        if paths.is_empty() {
            paths.extend(dropped.paths().take(1).map(Into::into));
        }
        self.files = dropped.files.into();
        paths
    }

    /// A page is never told where a file came from.
    pub fn recent(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// A page's paths have no links, and no folder to start in.
pub fn in_real_folder(path: &Path) -> PathBuf {
    path.into()
}
