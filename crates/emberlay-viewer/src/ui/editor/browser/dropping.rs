//! Takes the files that are given to the editor into its work.

use std::path::Path;

use emberlay_assets::MemoryFiles;
use emberlay_edit::{
    Place,
    bundle::{Arrival, Recipient},
};
use emberlay_headless::wording::count;

use super::storage::{Question, Storage};
use crate::{
    state::editor::Editor,
    system::{Dropped, source::name_of},
    ui::editor::{Destination, panels::Panels},
};

impl Storage {
    pub fn take_dropped(&mut self, panels: &mut Panels, dropped: Dropped) {
        let is_one_part = dropped.paths().count() == 1 && dropped.main.is_none();
        if let Some(field) = panels.assets.drop_target.take().filter(|_| is_one_part) {
            return self.use_for_field(panels, dropped, field);
        }
        match self.recipient(panels).receive(&dropped) {
            Some(arrival) => self.take(panels, arrival, Editor::take_file),
            None => self.leave(&panels.editor.project, Destination::Open(dropped)),
        }
    }

    pub(super) fn use_for_field(&mut self, panels: &mut Panels, dropped: Dropped, field: Place) {
        self.take(panels, self.recipient(panels).add(&dropped), |editor, file| {
            editor.set_file(field.clone(), file);
            true
        });
    }

    pub(super) fn add_nodes(&mut self, panels: &mut Panels, dropped: Dropped) {
        self.take(panels, self.recipient(panels).add(&dropped), Editor::add_file);
    }

    fn recipient<'a>(&'a self, panels: &'a Panels) -> Recipient<'a> {
        Recipient { project: &panels.editor.project, beneath: &self.files, read: &self.read }
    }

    /// `put_to_use` returns whether a new file has a use.
    fn take(
        &mut self,
        panels: &mut Panels,
        Arrival { files, renewed, new }: Arrival,
        put_to_use: impl Fn(&mut Editor, &Path) -> bool,
    ) {
        let project = &mut panels.editor.project;
        renewed.iter().for_each(|path| project.forget_resource(path));
        let open = project.documents().filter(|(_, document)| renewed.iter().any(|path| path == document.path()));
        let texts: Vec<_> =
            open.filter_map(|(id, document)| Some((id, files.get(document.path())?.to_vec()))).collect();
        let would_lose_edits = !texts.is_empty() && project.has_unsaved_work();
        self.add_files(panels, files);

        let unused: Vec<_> = new.iter().filter(|file| !put_to_use(&mut panels.editor, file)).collect();
        self.notice = match (unused.first(), renewed.len(), new.len()) {
            (Some(file), ..) => Some(format!("What is selected has no use for {}.", name_of(file))),
            (None, 0, 0) => Some("None of those files is new to this work.".into()),
            (None, renewed, 0) => Some(format!("Took {}", count(renewed, "file"))),
            _ => None,
        };
        match would_lose_edits {
            true => self.question = Some(Question::Reload(texts)),
            false => self.reload(panels, &texts),
        }
    }

    pub(super) fn add_files(&mut self, panels: &mut Panels, files: MemoryFiles) {
        self.files.add(files);
        self.kept.clear();
        self.question.take_if(|question| matches!(question, Question::CopyLink(_)));
        panels.assets.set_files(self.beneath());
        panels.opener = panels.opener.refreshed();
        panels.preview.reload();
    }
}
