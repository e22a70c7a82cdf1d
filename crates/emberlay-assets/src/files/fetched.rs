//! Files that arrive later: how a load pauses and resumes.
//!
//! Loading is ordinary synchronous code. A file that has not arrived reads as an error and is put on a list of
//! requests. The host fetches those in its own way and runs the load again, which then gets further.

use std::{
    borrow::Cow,
    collections::{BTreeSet, HashMap},
    fmt,
    io::{self, Cursor, Read},
    mem,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{Files, FolderEntry, check_file_size, normalize};

/// Files that a host supplies as a load asks for them: from a network, or from an engine's asynchronous reader.
///
/// Clones share their files. A [`Loader`](crate::Loader) keeps whatever it has completed, so a load that resumes
/// decodes nothing twice.
///
/// ```
/// # fn main() -> Result<(), emberlay_assets::Error> {
/// # fn fetch(_: &std::path::Path) -> std::io::Result<Vec<u8>> { Ok(b"Effect(version: 1)".into()) }
/// use emberlay_assets::{Attempt, FetchedFiles, Loader, Request};
///
/// let files = FetchedFiles::new();
/// let mut loader = Loader::new(files.clone());
/// let effect = loop {
///     let requests = match files.attempt(|| loader.effect("fx/sparks.effect.ron")) {
///         Attempt::Done(result) => break result?,
///         Attempt::Paused(requests) => requests,
///     };
///     // A host awaits its fetches here, or comes back in a later frame.
///     for request in requests {
///         match request {
///             Request::File(path) => files.supply_file(&path, fetch(&path)),
///             Request::Folder(path) => files.supply_folder(&path, Ok(Vec::new())),
///         }
///     }
/// };
/// # Ok(()) }
/// ```
#[derive(Clone, Default)]
pub struct FetchedFiles(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    files: HashMap<PathBuf, io::Result<Arc<[u8]>>>,
    folders: HashMap<PathBuf, io::Result<Vec<FolderEntry>>>,
    /// What the running attempt has asked for in vain.
    requests: BTreeSet<Request>,
}

/// How far a load got.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Attempt<T> {
    /// The load had all that it asked for, and this is its result.
    Done(T),
    /// The load must be run again once these are supplied. There is at least one, and they can be fetched together.
    Paused(Vec<Request>),
}

/// Something that a paused load waits for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Request {
    /// A file's bytes, for [`FetchedFiles::supply_file`].
    File(PathBuf),
    /// A folder's entries, for [`FetchedFiles::supply_folder`]. Only converters that search a project ask for one.
    Folder(PathBuf),
}

impl FetchedFiles {
    /// Files of which none has arrived yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs `load`, which reads from these files. Its result counts only if nothing was lacking.
    ///
    /// Several loads can take turns, but no two attempts on the same files may run at once.
    pub fn attempt<T>(&self, load: impl FnOnce() -> T) -> Attempt<T> {
        self.state().requests.clear();
        let result = load();
        let requests = mem::take(&mut self.state().requests);
        if requests.is_empty() { Attempt::Done(result) } else { Attempt::Paused(requests.into_iter().collect()) }
    }

    /// Gives a file its bytes, or the reason why it has none: [`io::ErrorKind::NotFound`] if it does not exist.
    pub fn supply_file(&self, path: impl AsRef<Path>, bytes: io::Result<Vec<u8>>) {
        self.state().files.insert(normalize(path.as_ref()), bytes.map(Arc::from));
    }

    /// Gives a folder its entries, or the reason why it cannot be listed.
    pub fn supply_folder(&self, path: impl AsRef<Path>, entries: io::Result<Vec<FolderEntry>>) {
        self.state().folders.insert(normalize(path.as_ref()), entries);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn file(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let path = normalize(path);
        let mut state = self.state();
        state.files.get(&path).map(copy_of).unwrap_or_else(|| Err(state.request(Request::File(path))))
    }
}

impl State {
    fn request(&mut self, request: Request) -> io::Error {
        self.requests.insert(request);
        io::ErrorKind::WouldBlock.into()
    }
}

/// An `io::Error` cannot be cloned.
fn copy_of<T: Clone>(supplied: &io::Result<T>) -> io::Result<T> {
    supplied.as_ref().cloned().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::ErrorKind::NotFound.into(),
        // The host's answer is final, so it must not read as a further wait.
        io::ErrorKind::WouldBlock => io::Error::other(error.to_string()),
        kind => io::Error::new(kind, error.to_string()),
    })
}

impl Files for FetchedFiles {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        let bytes = self.file(path)?;
        check_file_size(bytes.len() as u64)?;
        Ok(bytes.to_vec().into())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(Cursor::new(self.file(path)?)))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        let folder = normalize(folder);
        let mut state = self.state();
        state.folders.get(&folder).map(copy_of).unwrap_or_else(|| Err(state.request(Request::Folder(folder))))
    }
}

impl fmt::Debug for FetchedFiles {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("FetchedFiles").field("files", &self.state().files.keys()).finish_non_exhaustive()
    }
}
