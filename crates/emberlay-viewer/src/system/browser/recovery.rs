//! Copies of work in the browser's storage, which come back after a reload and are offered after a tab was closed.

use std::path::PathBuf;

use anyhow::{Context, Result};
use emberlay_edit::{
    Project,
    bundle::{Bundle, LooseFiles},
};
use web_time::{Duration, SystemTime};

use super::{
    Surroundings,
    page::{self, KeptWork},
};

/// A copy, and the files that it has.
pub struct Slot {
    pub id: String,
    pub files: LooseFiles,
    pub paths: Vec<PathBuf>,
}

impl Slot {
    pub fn discard(self) {
        page::discard(&self.id);
    }
}

/// Work whose page is gone.
pub struct Orphan {
    pub project: Project,
    pub kept_at: SystemTime,
    pub slot: Slot,
}

impl Orphan {
    pub fn read(copy: &KeptWork) -> Result<Self> {
        let Bundle { files, main } = Bundle::from_zip(&copy.archive())?;
        let main = main.context("the copy names no file to open")?;
        let mut project = Project::open(&main, files.get(&main).unwrap_or_default())?;
        project.open_named_effects(&files);
        // With no file that has the changes, the work counts as unsaved again.
        if copy.is_unsaved() {
            project.note_saved(&main, None);
        }
        let paths = files.iter().map(|(path, _)| path.into()).collect();
        let kept_at = SystemTime::UNIX_EPOCH + Duration::from_millis(copy.kept_at() as u64);
        Ok(Self { project, kept_at, slot: Slot { id: copy.id(), files: files.into(), paths } })
    }
}

/// From the newest.
pub fn orphans(_: &Surroundings) -> Vec<Orphan> {
    page::orphans().iter().flat_map(Orphan::read).collect()
}
