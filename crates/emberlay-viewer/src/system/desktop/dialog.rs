//! The system's own file dialogs. The window plays on while one is open.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use egui::Context;
use rfd::{AsyncFileDialog, FileHandle};

use super::job::Job;

/// rfd reports a dialog that could not be shown as one that was cancelled. Nobody cancels one this fast.
const SHORTEST_LOOK: Duration = Duration::from_millis(400);

#[derive(Clone)]
pub struct Request {
    pub title: &'static str,
    /// The file to offer, or for opening any file in the folder to start in.
    pub start: PathBuf,
    pub extensions: Vec<&'static str>,
    pub saves: bool,
}

impl Request {
    /// For any file that the editor opens.
    pub fn to_open(start: PathBuf) -> Self {
        Self { title: "Open", start, extensions: vec!["ron", "prefab", "unity", "unitypackage"], saves: false }
    }
}

pub enum Answer {
    Chosen(PathBuf),
    Cancelled,
    /// The system has no dialog to show, as on a Linux with neither a desktop portal nor zenity.
    Unavailable,
}

pub struct Dialog(Option<Job<Answer>>);

impl Dialog {
    pub fn open(ctx: &Context, Request { title, start, extensions, saves }: &Request) -> Self {
        let dialog = AsyncFileDialog::new().set_title(*title).add_filter(extensions.join(", "), extensions);
        let dialog = dialog.set_directory(start.parent().unwrap_or(Path::new(".")));
        let name = start.file_name().unwrap_or_default().to_string_lossy();
        // macOS wants a dialog begun on the main thread, so only the waiting is done elsewhere.
        match saves {
            true => Self::wait_for(ctx, dialog.set_file_name(name).save_file()),
            false => Self::wait_for(ctx, dialog.pick_file()),
        }
    }

    fn wait_for(ctx: &Context, choice: impl Future<Output = Option<FileHandle>> + Send + 'static) -> Self {
        let start = Instant::now();
        Self(Some(Job::start(ctx, move || {
            Ok(match pollster::block_on(choice) {
                Some(file) => Answer::Chosen(file.path().into()),
                None if start.elapsed() < SHORTEST_LOOK => Answer::Unavailable,
                None => Answer::Cancelled,
            })
        })))
    }

    pub fn finish(&mut self) -> Option<Answer> {
        Some(Job::finish(&mut self.0)?.unwrap_or(Answer::Unavailable))
    }
}
