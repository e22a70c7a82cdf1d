//! What a load asked its files for.

use std::{
    borrow::Cow,
    collections::BTreeSet,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
};

use super::{Files, FolderEntry};

/// Files that record which paths were read, and how often content had not arrived yet.
#[derive(Debug)]
pub struct RecordedFiles<F> {
    files: F,
    read: Mutex<BTreeSet<PathBuf>>,
    pending_count: AtomicUsize,
}

impl<F> RecordedFiles<F> {
    /// Starts with an empty record.
    pub fn new(files: F) -> Self {
        Self { files, read: Mutex::default(), pending_count: AtomicUsize::new(0) }
    }

    /// The paths given to [`Files::read`] or [`record`](Self::record), whether or not they exist.
    pub fn paths_read(&self) -> MutexGuard<'_, BTreeSet<PathBuf>> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts a file as read.
    pub fn record(&self, path: &Path) {
        self.paths_read().insert(path.into());
    }

    /// How many calls have asked for something that had not arrived. Work during which this grew is incomplete.
    pub fn pending_count(&self) -> usize {
        self.pending_count.load(Ordering::Relaxed)
    }

    fn count_if_pending<T>(&self, result: io::Result<T>) -> io::Result<T> {
        if result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock) {
            self.pending_count.fetch_add(1, Ordering::Relaxed);
        }
        result
    }
}

impl<F: Clone> Clone for RecordedFiles<F> {
    fn clone(&self) -> Self {
        Self {
            files: self.files.clone(),
            read: Mutex::new(self.paths_read().clone()),
            pending_count: AtomicUsize::new(self.pending_count()),
        }
    }
}

impl<F: Files> Files for RecordedFiles<F> {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        self.record(path);
        self.count_if_pending(self.files.read(path))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.count_if_pending(self.files.open(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        self.count_if_pending(self.files.list(folder))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.count_if_pending(self.files.real_path(path))
    }
}
