//! The editor's use of the disk: opening, saving, file dialogs, and what outlives the window.

pub mod dialog;
pub mod opening;
pub mod recent;
pub mod recovery;
pub mod saving;

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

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
