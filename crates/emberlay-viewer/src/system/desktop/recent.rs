//! The files that were edited last.

use std::{
    fs,
    path::{Path, PathBuf},
};

use emberlay_assets::{Document, to_ron, write_beside};

const FILE: &str = "recent.ron";
const MAX_FILES: usize = 10;

/// Those that are still there, from the latest.
pub fn list(state_folder: Option<&Path>) -> Vec<PathBuf> {
    let read =
        |folder: &Path| Document::new(FILE, &fs::read(folder.join(FILE)).ok()?).ok()?.parse::<Vec<PathBuf>>().ok();
    state_folder.and_then(read).unwrap_or_default().into_iter().filter(|path| path.is_file()).collect()
}

/// Puts a file first. The list is only a convenience, so a failure to write it is passed over.
pub fn add(state_folder: Option<&Path>, file: &Path) {
    let others = list(state_folder).into_iter().filter(|other| other != file);
    let files: Vec<_> = [file.into()].into_iter().chain(others).take(MAX_FILES).collect();
    if let Some((path, text)) = state_folder.map(|folder| folder.join(FILE)).zip(to_ron(&files).ok()) {
        _ = write_beside(&path, text.as_bytes()).map(|temporary| temporary.persist(&path));
    }
}
