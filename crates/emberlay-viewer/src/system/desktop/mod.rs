//! The disk, threads, and the system's dialogs and fonts.

pub mod dialog;
pub(super) mod encoder;
pub mod fonts;
pub(super) mod job;
pub mod recent;
pub mod recovery;
pub mod saving;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::Context;
pub use egui_emberlay::watch;
use emberlay_assets::{DiskFiles, Files};
use etcetera::BaseStrategy;

/// Files that were dropped or chosen.
pub type Dropped = Vec<PathBuf>;

/// The files that were dropped on the window in this frame.
pub fn dropped_on(ctx: &Context) -> Option<Dropped> {
    let paths: Vec<_> = ctx.input(|input| input.raw.dropped_files.iter().flat_map(|file| file.path.clone()).collect());
    Some(paths).filter(|paths| !paths.is_empty())
}

/// What the editor uses of the user's system.
#[derive(Clone)]
pub struct Surroundings {
    /// For recent files and copies of unsaved work.
    pub state_folder: Option<PathBuf>,
    pub uses_system_dialogs: bool,
}

impl Surroundings {
    pub fn files(&self) -> Arc<dyn Files> {
        Arc::new(DiskFiles)
    }

    /// The paths to open for what was dropped.
    pub fn take(&mut self, dropped: Dropped) -> Vec<PathBuf> {
        dropped
    }

    pub fn recent(&self) -> Vec<PathBuf> {
        recent::list(self.state_folder.as_deref())
    }
}

/// The user's own folder for recent files and for copies of unsaved work.
pub fn default_state_folder() -> Option<PathBuf> {
    let user = etcetera::base_strategy::choose_native_strategy().ok()?;
    Some(user.state_dir().unwrap_or_else(|| user.data_dir()).join("emberlay"))
}

/// The full path of a file, through no link to a folder. Only between such paths does `..` mean what it says.
pub fn in_real_folder(path: &Path) -> PathBuf {
    let full = super::export::absolute(path);
    let real = full.parent().and_then(|folder| dunce::canonicalize(folder).ok());
    real.zip(full.file_name()).map_or_else(|| full.clone(), |(folder, name)| folder.join(name))
}
