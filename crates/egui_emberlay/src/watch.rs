//! Noticing that files were saved.
//!
//! Folders are watched, not files: an editor that renames a new file into place ends any watch on the old one.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use egui::Context;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// How long the files must have been left alone, so that a save in several steps is read once, and whole.
const DEBOUNCE: Duration = Duration::from_millis(80);

/// Collects changes to files on a thread of its own, and wakes the UI for them.
pub struct Watch {
    watcher: notify::Result<RecommendedWatcher>,
    events: Receiver<PathBuf>,
    changed: BTreeSet<PathBuf>,
    last_change: Instant,
    /// Why some saves will go unnoticed.
    pub failure: Option<String>,
}

/// Files, under the names that a [`Watch`] reports.
#[derive(Clone, Default)]
pub struct WatchedFiles(BTreeSet<PathBuf>);

impl WatchedFiles {
    /// Whether the path is one of the files, or a folder that one is in.
    pub fn includes(&self, path: &Path) -> bool {
        self.0.range(path.to_owned()..).next().is_some_and(|file| file.starts_with(path))
    }

    /// Adds the files of another set.
    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

impl Watch {
    /// A watch that requests a repaint for any change in its folders.
    pub fn new(ctx: &Context) -> Self {
        Self::only(ctx, |_| true)
    }

    /// A watch that ignores the paths for which `matters` is false. `matters` runs on the watch's thread.
    pub fn only(ctx: &Context, matters: impl Fn(&Path) -> bool + Send + 'static) -> Self {
        let ctx = ctx.clone();
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Loading the files is an event too.
            if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
                for path in event.paths.into_iter().filter(|path| matters(path)) {
                    drop(sender.send(path));
                    ctx.request_repaint();
                }
            }
        });
        let failure = watcher.as_ref().err().map(ToString::to_string);
        Self { watcher, events, changed: BTreeSet::new(), last_change: Instant::now(), failure }
    }

    /// Watches these files too. The files and their folders need not exist yet.
    pub fn add(&mut self, files: impl IntoIterator<Item = impl AsRef<Path>>) -> WatchedFiles {
        let mut names = BTreeSet::new();
        let mut folders = BTreeSet::new();
        for file in files {
            // A link's own folder counts, and so does its target's.
            for file in [std::path::absolute(&file), file.as_ref().canonicalize()].into_iter().flatten() {
                let existing = |folder: &Path| Some((folder.canonicalize().ok()?, file.strip_prefix(folder).ok()?));
                if let Some((folder, rest)) = file.ancestors().skip(1).find_map(existing) {
                    names.insert(folder.join(rest));
                    folders.insert(folder);
                }
            }
        }
        folders.iter().for_each(|folder| self.add_folder(folder));
        WatchedFiles(names)
    }

    /// Watches all that is directly in a folder.
    pub fn add_folder(&mut self, folder: &Path) {
        if let (Ok(watcher), Ok(folder)) = (&mut self.watcher, folder.canonicalize())
            && let Err(error) = watcher.watch(&folder, RecursiveMode::NonRecursive)
        {
            self.failure = Some(error.to_string());
        }
    }

    /// The paths that matter and have changed, once they have come to rest.
    pub fn changes(&mut self, ctx: &Context, matters: impl Fn(&Path) -> bool) -> BTreeSet<PathBuf> {
        for path in self.events.try_iter().filter(|path| matters(path)) {
            self.changed.insert(path);
            self.last_change = Instant::now();
        }
        match DEBOUNCE.checked_sub(self.last_change.elapsed()) {
            Some(wait) if !self.changed.is_empty() => {
                ctx.request_repaint_after(wait);
                BTreeSet::new()
            }
            _ => std::mem::take(&mut self.changed),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// Waits for the next changes to the files.
    fn next(watch: &mut Watch, files: &WatchedFiles) -> Vec<String> {
        let (ctx, start) = (Context::default(), Instant::now());
        while start.elapsed() < Duration::from_secs(20) {
            let changes = watch.changes(&ctx, |path| files.includes(path));
            if !changes.is_empty() {
                return changes.iter().map(|path| path.file_name().unwrap().to_string_lossy().into()).collect();
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Vec::new()
    }

    #[test]
    fn it_sees_saves_in_place_and_by_renaming_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        fs::write(at("a.ron"), "1").unwrap();
        let mut watch = Watch::new(&Context::default());
        let files = watch.add([at("a.ron"), at("art/b.png")]);

        for _ in 0..2 {
            fs::write(at("a.ron.tmp"), "2").unwrap();
            fs::rename(at("a.ron.tmp"), at("a.ron")).unwrap();
            assert_eq!(next(&mut watch, &files), ["a.ron"]);
        }
        fs::write(at("a.ron"), "3").unwrap();
        assert_eq!(next(&mut watch, &files), ["a.ron"]);

        fs::read(at("a.ron")).unwrap();
        fs::create_dir(at("art")).unwrap();
        assert_eq!(next(&mut watch, &files), ["art"]);
    }
}
