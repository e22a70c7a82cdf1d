//! Assets that views name by their paths: loaded once for a whole context, and again after a save.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::{Context, Ui, ViewportIdSet, mutex::Mutex};
use emberlay_assets::{DiskFiles, Error, Loader};

use crate::{
    source::Asset,
    watch::{Watch, WatchedFiles},
};

/// Frees the scenes and motions that were loaded by their paths, and stops watching their files.
///
/// A view that still names one loads it again. The watch holds on to the context, so call this before dropping a
/// context in a program that goes on running.
pub fn forget_files(ctx: &Context) {
    // The watch's thread may be waiting to request a repaint, so it is ended with nothing locked.
    drop(ctx.with_plugin(|files: &mut Files| std::mem::take(&mut *files.0.lock())));
}

/// The last asset that loaded from a path, and what is wrong with the file now.
pub(crate) fn load<A: Asset>(ctx: &Context, path: &Path) -> (Option<A::File>, Option<Error>) {
    let plugin = ctx.plugin_or_default::<Files>();
    let files = plugin.lock();
    let mut cache = files.0.lock();
    let file = cache.get::<A>(ctx, path);
    (file.asset.as_ref().and_then(|asset| asset.downcast_ref().cloned()), file.error.clone())
}

/// The lock is there because a plugin must be `Sync`, which a watch is not.
#[derive(Default)]
struct Files(Mutex<Cache>);

#[derive(Default)]
struct Cache {
    files: HashMap<(TypeId, PathBuf), File>,
    watch: Option<Watch>,
    /// What any of the files depends on. Other writes to their folders, such as a log's, must not wake the app.
    watched: Arc<Mutex<WatchedFiles>>,
}

#[derive(Default)]
struct File {
    asset: Option<Box<dyn Any + Send + Sync>>,
    error: Option<Error>,
    /// What the asset was made from, and what may mend the loads that have failed since.
    sources: WatchedFiles,
    is_current: bool,
    /// The viewports that have shown the asset since it was last saved.
    viewports: ViewportIdSet,
}

impl Cache {
    fn get<A: Asset>(&mut self, ctx: &Context, path: &Path) -> &File {
        let file = self.files.entry((TypeId::of::<A>(), path.into())).or_default();
        file.viewports.insert(ctx.viewport_id());
        if std::mem::replace(&mut file.is_current, true) {
            return file;
        }
        let watch = self.watch.get_or_insert_with(|| {
            let watched = self.watched.clone();
            Watch::only(ctx, move |path| watched.lock().includes(path))
        });
        let mut watch_files = |paths: Vec<PathBuf>| {
            let added = watch.add(paths);
            self.watched.lock().extend(added.clone());
            added
        };
        // A save during the load must count.
        watch_files(vec![path.into()]);
        let mut loader = Loader::new(DiskFiles);
        let loaded = A::load(&mut loader, path);
        let sources = watch_files(loader.files_read());
        if let Some(failure) = watch.failure.take() {
            log::warn!("{} may not reload when it is saved: {failure}", path.display());
        }
        loader.notes().iter().for_each(|note| log::warn!("{note}"));
        file.update(loaded, sources);
        file
    }
}

impl File {
    fn update(&mut self, loaded: Result<impl Any + Send + Sync, Error>, sources: WatchedFiles) {
        match loaded {
            Ok(asset) => {
                self.asset = Some(Box::new(asset));
                self.error = None;
                self.sources = sources;
            }
            Err(error) => {
                if self.error.as_ref() != Some(&error) {
                    log::error!("{error}");
                }
                self.error = Some(error);
                self.sources.extend(sources);
            }
        }
    }
}

impl egui::Plugin for Files {
    fn debug_name(&self) -> &'static str {
        "Emberlay's files"
    }

    fn on_begin_pass(&mut self, ui: &mut Ui) {
        let Cache { files, watch: Some(watch), .. } = &mut *self.0.lock() else { return };
        let saved = watch.changes(ui.ctx(), |_| true);
        for file in files.values_mut().filter(|file| saved.iter().any(|path| file.sources.includes(path))) {
            file.is_current = false;
            file.viewports.drain().for_each(|viewport| ui.ctx().request_repaint_of(viewport));
        }
    }
}
