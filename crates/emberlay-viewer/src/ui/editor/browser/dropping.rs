//! What becomes of files that are given to the editor: they mend the work, join it, or are opened.

use std::path::{Path, PathBuf};

use emberlay_assets::{Files, MemoryFiles, extension};
use emberlay_edit::{Place, bundle::LooseFiles};
use emberlay_headless::{input::is_named_as, wording::count};

use super::Storage;
use crate::{
    state::editor::new_items::MODEL_EXTENSIONS,
    system::{Dropped, source::name_of},
    ui::editor::{Destination, panels::Panels},
};

impl Storage {
    pub fn take_dropped(&mut self, panels: &mut Panels, dropped: Dropped) {
        let project = &panels.editor.project;
        let named = project.named_files(self.beneath(), self.extras.clone());
        let is_named = |path: &Path| named.iter().any(|named| named.ends_with(path));
        let starts = dropped.starts();
        let is_missing = |named: &&PathBuf| project.files(self.beneath()).open(named).is_err();
        let mends = named.iter().filter(is_missing).any(|named| dropped.paths().any(|path| named.ends_with(path)));
        // A folder that has a missing file may have other effects too.
        let belongs = |start: &PathBuf| is_named(start) || (mends && is_named_as(start, "effect"));
        let has_scene = project.main().description().as_scene().is_some();

        if dropped.is_project() {
            self.leave(project, Destination::Open(dropped));
        } else if let Some(field) = panels.assets.drop_target.take().filter(|_| dropped.paths().count() == 1) {
            self.use_for_field(panels, dropped, field);
        } else if dropped.paths().any(is_named) && starts.iter().all(belongs) {
            self.replace(panels, dropped, named);
        } else if starts.iter().all(|start| has_scene && is_named_as(start, "effect")) {
            let leading = self.add_beside(panels, dropped);
            let unused: Vec<_> = leading.iter().filter(|file| !panels.editor.take_file(file)).collect();
            self.note_unused(panels, unused.first().copied());
        } else {
            self.leave(project, Destination::Open(dropped));
        }
    }

    pub(super) fn use_for_field(&mut self, panels: &mut Panels, dropped: Dropped, field: Place) {
        if let Some(file) = self.add_beside(panels, dropped).first() {
            panels.editor.set_file(field, file);
        }
    }

    pub(super) fn add_nodes(&mut self, panels: &mut Panels, dropped: Dropped) {
        let leading = self.add_beside(panels, dropped);
        let unused: Vec<_> = leading.iter().filter(|file| !panels.editor.add_file(file)).collect();
        self.note_unused(panels, unused.first().copied());
    }

    /// A file that has no use may be the one that a model lacked.
    fn note_unused(&mut self, panels: &Panels, file: Option<&PathBuf>) {
        if let Some(file) = file.filter(|_| panels.preview.problem.is_none()) {
            self.notice = Some(format!("What is selected has no use for {}.", name_of(file)));
        }
    }

    /// Gives each path that the work names its dropped file. One that is being edited is reloaded, as a step to undo.
    fn replace(&mut self, panels: &mut Panels, dropped: Dropped, named: impl IntoIterator<Item = PathBuf>) {
        let project = &mut panels.editor.project;
        let given = LooseFiles::from(dropped.files().clone());
        let mut files = dropped.into_files();
        self.notice = Some(format!("Took {}", count(files.iter().count(), "file")));
        for (path, bytes) in named.into_iter().filter_map(|path| given.find(&path).map(|bytes| (path, bytes))) {
            let open = project.documents().find(|(_, document)| document.path() == path).map(|(id, _)| id);
            match open.map(|id| project.reload(id, bytes)) {
                Some(Err(error)) => self.notice = Some(format!("Not reloaded: {error}")),
                Some(Ok(())) => {}
                None => project.forget_resource(&path),
            }
            files.insert(path, bytes.to_vec());
        }
        panels.editor.keep_places_true();
        self.add_files(panels, files);
    }

    /// Puts files beside the main one. Returns those to use: the effects, or else the models, or else all that came in no folder.
    fn add_beside(&mut self, panels: &mut Panels, dropped: Dropped) -> Vec<PathBuf> {
        let main = panels.editor.project.main().path().to_owned();
        let loose: Vec<PathBuf> = dropped.paths().filter(|path| path.iter().count() == 1).map(Into::into).collect();
        let models = loose.iter().filter(|path| MODEL_EXTENSIONS.contains(&&*extension(path))).cloned().collect();
        let leading = [dropped.starts(), models, loose].into_iter().find(|paths| !paths.is_empty()).unwrap_or_default();
        let beside: MemoryFiles =
            dropped.files().iter().map(|(path, bytes)| (main.with_file_name(path), bytes.to_vec())).collect();
        beside.iter().for_each(|(path, _)| panels.editor.project.forget_resource(path));
        self.add_files(panels, beside);
        leading.into_iter().map(|path| main.with_file_name(path)).collect()
    }

    pub(super) fn add_files(&mut self, panels: &mut Panels, files: MemoryFiles) {
        self.extras.extend(files.iter().map(|(path, _)| path.into()));
        self.files.add(files);
        self.kept.clear();
        panels.assets.set_files(self.beneath());
        panels.opener = panels.opener.refreshed();
        panels.preview.reload();
    }
}
