//! Copies of unsaved work, which are offered back after a crash or a kill.
//!
//! Each window holds a lock on a file of its own. The system frees it however the program ends, so a copy whose lock is
//! free has no window.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Sender},
    },
    thread::JoinHandle,
    time::SystemTime,
};

use anyhow::Result;
use emberlay_edit::Project;

use super::{Surroundings, job::STACK_BYTES, saving::write_durably};

const FOLDER: &str = "unsaved";
const COPY: &str = "project";
const LOCK: &str = "lock";

/// The place of one copy, which no other window uses while this is held.
pub struct Slot {
    lock_path: PathBuf,
    _lock: File,
}

impl Slot {
    fn new(state_folder: &Path) -> Result<Self> {
        let folder = state_folder.join(FOLDER);
        fs::create_dir_all(&folder)?;
        let (lock, lock_path) =
            tempfile::Builder::new().prefix("").suffix(&format!(".{LOCK}")).tempfile_in(folder)?.keep()?;
        lock.lock()?;
        Ok(Self { lock_path, _lock: lock })
    }

    fn copy_path(&self) -> PathBuf {
        self.lock_path.with_extension(COPY)
    }

    pub fn discard(self) {
        _ = [self.copy_path(), self.lock_path].map(fs::remove_file);
    }
}

/// Unsaved work whose window is gone.
pub struct Orphan {
    pub project: Project,
    pub kept_at: SystemTime,
    pub slot: Slot,
}

/// From the newest.
pub fn orphans(surroundings: &Surroundings) -> Vec<Orphan> {
    let Some(state_folder) = &surroundings.state_folder else { return Vec::new() };
    let adopt = |copy: PathBuf| {
        let lock_path = copy.with_extension(LOCK);
        let lock = File::options().write(true).create(true).truncate(false).open(&lock_path).ok()?;
        lock.try_lock().ok()?;
        let project = Project::from_bytes(&fs::read(&copy).ok()?).ok()?;
        Some(Orphan { project, kept_at: copy.metadata().ok()?.modified().ok()?, slot: Slot { lock_path, _lock: lock } })
    };
    let files = fs::read_dir(state_folder.join(FOLDER)).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found: Vec<_> = files.filter(|path| path.extension() == Some(COPY.as_ref())).filter_map(adopt).collect();
    found.sort_by_key(|orphan| std::cmp::Reverse(orphan.kept_at));
    found
}

/// Keeps one window's copy up to date, on a thread of its own. Dropping it leaves the copy, as a panic must.
pub struct Keeper {
    orders: Option<Sender<Option<Project>>>,
    thread: Option<JoinHandle<()>>,
    failure: Arc<Mutex<Option<String>>>,
}

impl Keeper {
    /// `slot` is that of the copy that the window's work came from.
    pub fn new(state_folder: Option<PathBuf>, mut slot: Option<Slot>) -> Self {
        let (orders, received) = mpsc::channel::<Option<Project>>();
        let failure = Arc::new(Mutex::new(None));
        let reported = failure.clone();
        let work = move || {
            while let Ok(first) = received.recv() {
                let outcome = match received.try_iter().last().unwrap_or(first) {
                    Some(project) => write(&project, state_folder.as_deref(), &mut slot),
                    None => {
                        slot.take().into_iter().for_each(Slot::discard);
                        Ok(())
                    }
                };
                *reported.lock().unwrap_or_else(PoisonError::into_inner) =
                    outcome.err().map(|error| format!("{error:#}"));
            }
        };
        Self {
            orders: Some(orders),
            thread: std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).ok(),
            failure,
        }
    }

    /// Replaces the copy. `None` removes it.
    pub fn keep(&self, project: Option<Project>) {
        self.orders.iter().for_each(|orders| _ = orders.send(project.clone()));
    }

    /// Why there is no copy of the latest work.
    pub fn failure(&self) -> Option<String> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.orders = None;
        self.thread.take().into_iter().for_each(|thread| _ = thread.join());
    }
}

fn write(project: &Project, state_folder: Option<&Path>, slot: &mut Option<Slot>) -> Result<()> {
    let slot = match slot {
        Some(slot) => slot,
        None => slot.insert(Slot::new(state_folder.ok_or_else(|| anyhow::anyhow!("the user has no home folder"))?)?),
    };
    Ok(write_durably(&slot.copy_path(), &project.to_bytes()?)?.persist(slot.copy_path())?)
}
