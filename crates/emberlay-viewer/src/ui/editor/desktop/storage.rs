//! The editor's dealings with the disk: saving, following other programs' saves, and asking before work is lost.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::{Context, ViewportCommand};
use emberlay::AssetKind;
use emberlay_assets::{extension, is_unity_file};
use emberlay_edit::{Description, DocumentId, Place, Project};

use super::file_choice::{Choice, FileChoice};
use crate::{
    system::{
        Dropped, Surroundings,
        desktop::{
            dialog::Request,
            recent,
            saving::{self, OnConflict, SaveError},
        },
        in_real_folder,
        recovery::{Keeper, Slot},
        source::{Source, name_of},
        watch::{Watch, WatchedFiles},
    },
    ui::editor::{Destination, assets::extensions, commands::Command, panels::Panels, prompts},
};

pub struct Storage {
    surroundings: Surroundings,
    watch: Watch,
    watched: WatchedFiles,
    keeper: Keeper,
    /// The descriptions of which there is a copy. Empty if no work is unsaved.
    kept: Option<Vec<Arc<Description>>>,
    question: Option<Question>,
    /// The documents that have unsaved edits and have changed on the disk too.
    conflicts: Vec<DocumentId>,
    /// Why a file on the disk is not the one that is shown.
    unread: Option<String>,
    /// Where to go once the work is saved.
    after_saving: Option<Destination>,
    /// Where to go now.
    pub leaving: Option<Destination>,
    /// News for the status line.
    pub notice: Option<String>,
}

enum Question {
    SaveBeforeLeaving(Destination),
    Overwrite(Vec<PathBuf>),
    SaveFailed(String),
    File(FileChoice, Purpose),
}

enum Purpose {
    Open,
    SaveAs,
    Add,
    Field(Place),
}

#[derive(Clone, Copy)]
enum Reply {
    Save,
    SaveAs,
    Overwrite,
    Discard,
    Cancel,
}

impl Storage {
    pub fn new(ctx: &Context, surroundings: Surroundings, panels: &mut Panels, slot: Option<Slot>) -> Self {
        let mut storage = Self {
            keeper: Keeper::new(surroundings.state_folder.clone(), slot),
            surroundings,
            watch: Watch::new(ctx),
            watched: WatchedFiles::default(),
            kept: None,
            question: None,
            conflicts: Vec::new(),
            unread: None,
            after_saving: None,
            leaving: None,
            notice: None,
        };
        storage.remember(&panels.editor.project);
        storage.check_documents(panels);
        storage
    }

    pub fn carry_out(&mut self, ctx: &Context, panels: &mut Panels, command: Command) {
        let project = &panels.editor.project;
        match command {
            Command::Open => self.choose(ctx, Request::to_open(project.main().path().into()), Purpose::Open),
            Command::AddFromFile => self.choose_to_add(ctx, project),
            Command::Save => self.save(ctx, panels, OnConflict::Refuse),
            Command::SaveAs => self.choose_place(ctx, project),
            Command::Reload => {
                self.read_files_again(panels);
                self.check_documents(panels);
            }
            Command::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            _ => {}
        }
    }

    pub fn take_dropped(&mut self, panels: &mut Panels, mut files: Dropped) {
        let Panels { editor, assets, .. } = panels;
        match (assets.drop_target.take(), &files[..]) {
            (Some(field), [file]) => return editor.set_file(field, &in_real_folder(file)),
            _ => files.retain(|file| !editor.take_file(&in_real_folder(file))),
        }
        let can_open = |file: &PathBuf| file.is_dir() || extension(file) == "ron" || is_unity_file(file);
        if let Some(useless) = files.iter().find(|file| !can_open(file)) {
            self.notice = Some(format!("What is selected has no use for {}.", name_of(useless)));
        } else if !files.is_empty() {
            panels.commands.give(Command::Leave(Destination::Open(files)));
        }
    }

    fn read_files_again(&self, panels: &mut Panels) {
        panels.preview.reload();
        panels.assets.set_files(self.surroundings.files());
    }

    fn remember(&mut self, project: &Project) {
        if !project.main().is_new() {
            recent::add(self.surroundings.state_folder.as_deref(), project.main().path());
        }
    }

    /// Why work may be lost, or a change go unnoticed.
    pub fn warning(&self) -> Option<String> {
        let no_copy = self.keeper.failure().map(|cause| format!("Unsaved work would not outlive a crash: {cause}"));
        self.unread.clone().or(no_copy).or(self
            .watch
            .failure
            .as_ref()
            .map(|cause| format!("Other programs' saves may go unnoticed: {cause}")))
    }

    /// Watches the project's files and those that the scene has read.
    pub fn note_files_read(&mut self, panels: &Panels) {
        let documents = panels.editor.project.documents().map(|(_, document)| document.path().to_owned());
        self.watched = self.watch.add(documents.chain(panels.preview.files_read()));
    }

    pub fn follow_files(&mut self, ctx: &Context, panels: &mut Panels) {
        // A change from outside waits for the end of a drag.
        if panels.editor.project.has_open_step() {
            return;
        }
        let changed = self.watch.changes(ctx, |path| self.watched.includes(path));
        let is_document =
            |path: &PathBuf| panels.editor.project.documents().any(|(_, document)| document.path() == path);
        if !changed.iter().all(is_document) {
            self.read_files_again(panels);
        }
        if !changed.is_empty() {
            self.check_documents(panels);
        }
    }

    /// Reloads each document that another program has written, unless that would replace edits.
    fn check_documents(&mut self, panels: &mut Panels) {
        self.unread = None;
        let project = &mut panels.editor.project;
        let placed = project
            .documents()
            .filter(|(id, document)| project.is_placed() && (*id == DocumentId::MAIN || !document.is_new()));
        for id in placed.map(|(id, _)| id).collect::<Vec<_>>() {
            let document = project.document(id);
            let path = document.path().to_owned();
            match saving::read(&path) {
                Ok(None) if document.is_new() || document.is_gone() => {}
                Ok(Some(there)) if document.was_saved_as(&there) || there == document.text().as_bytes() => {
                    project.note_saved(&path, Some(there.into()))
                }
                Ok(Some(_)) if document.has_edits() && project.has_unsaved_work() => {
                    self.conflicts.extend((!self.conflicts.contains(&id)).then_some(id))
                }
                Ok(Some(there)) => self.reload(project, id, &there),
                Ok(None) => {
                    project.note_saved(&path, None);
                    self.notice = Some(format!("{} is gone from the disk. Saving writes it again.", name_of(&path)));
                }
                Err(error) => self.unread = Some(format!("{} cannot be read: {error}", name_of(&path))),
            }
        }
        panels.editor.keep_places_true();
    }

    fn reload(&mut self, project: &mut Project, id: DocumentId, bytes: &[u8]) {
        match project.reload(id, bytes) {
            Ok(()) => self.notice = Some(format!("Reloaded {}", name_of(project.document(id).path()))),
            Err(error) => self.unread = Some(format!("Not reloaded: {error}")),
        }
    }

    /// Brings the copy for after a crash up to date.
    pub fn keep_copy(&mut self, project: &Project) {
        let descriptions = project.documents().map(|(_, document)| document.description().clone());
        let unsaved: Vec<_> = descriptions.filter(|_| project.has_unsaved_work()).collect();
        let is_kept =
            |kept: &Vec<_>| kept.len() == unsaved.len() && kept.iter().zip(&unsaved).all(|(a, b)| Arc::ptr_eq(a, b));
        if !project.has_open_step() && self.leaving.is_none() && !self.kept.as_ref().is_some_and(is_kept) {
            self.keeper.keep((!unsaved.is_empty()).then(|| project.clone()));
            self.kept = Some(unsaved);
        }
    }

    pub fn leave(&mut self, project: &Project, destination: Destination) {
        match project.has_unsaved_work() {
            true => self.question = Some(Question::SaveBeforeLeaving(destination)),
            false => self.go(destination),
        }
    }

    fn go(&mut self, destination: Destination) {
        self.keeper.keep(None);
        self.leaving = Some(destination);
    }

    fn save(&mut self, ctx: &Context, panels: &mut Panels, on_conflict: OnConflict) {
        if !panels.editor.project.is_placed() {
            return self.choose_place(ctx, &panels.editor.project);
        }
        let outcome = saving::save(&mut panels.editor.project, on_conflict);
        self.conclude(panels, outcome);
    }

    /// The project moves only if it can be saved there.
    fn save_as(&mut self, panels: &mut Panels, path: &Path) {
        let path = in_real_folder(path);
        let mut moved = match panels.editor.project.moved_to(&path, &self.surroundings.files()) {
            Ok(moved) => moved,
            Err(error) => return self.question = Some(Question::SaveFailed(format!("{}: {error}", path.display()))),
        };
        match saving::save(&mut moved, OnConflict::Refuse) {
            Err(error @ SaveError::Io(..)) => self.conclude(panels, Err(error)),
            outcome => {
                panels.editor.project = moved;
                panels.preview.reload();
                self.conclude(panels, outcome);
            }
        }
    }

    fn conclude(&mut self, panels: &mut Panels, outcome: Result<(), SaveError>) {
        let project = &panels.editor.project;
        match outcome {
            Ok(()) => {
                let remark = if panels.preview.problem.is_some() { ", but it does not load yet" } else { "" };
                self.notice = Some(format!("Saved {}{remark}", project.main().path().display()));
                self.conflicts.clear();

                self.remember(project);
                self.note_files_read(panels);
                self.check_documents(panels);
                self.after_saving.take().into_iter().for_each(|destination| self.go(destination));
            }
            Err(SaveError::Conflict(paths)) => self.question = Some(Question::Overwrite(paths)),
            Err(error) => self.question = Some(Question::SaveFailed(error.to_string())),
        }
    }

    fn choose_place(&mut self, ctx: &Context, project: &Project) {
        let main = project.main();
        let request = Request {
            title: "Save as",
            start: main.path().into(),
            extensions: vec![main.description().extension()],
            saves: true,
        };
        self.choose(ctx, request, Purpose::SaveAs);
    }

    fn choose_to_add(&mut self, ctx: &Context, project: &Project) {
        let extensions =
            [AssetKind::Image, AssetKind::Model, AssetKind::Effect, AssetKind::Scene].map(extensions).concat();
        self.choose(
            ctx,
            Request { title: "Add a file", start: project.main().path().into(), extensions, saves: false },
            Purpose::Add,
        );
    }

    pub fn choose_for_field(&mut self, ctx: &Context, panels: &mut Panels) {
        let Some((place, kind)) = panels.assets.browsing.take() else { return };
        let start = panels.editor.project.document(place.document).path().into();
        self.choose(
            ctx,
            Request { title: "Choose a file", start, extensions: extensions(kind).into(), saves: false },
            Purpose::Field(place),
        );
    }

    fn choose(&mut self, ctx: &Context, request: Request, purpose: Purpose) {
        self.question =
            Some(Question::File(FileChoice::new(ctx, request, self.surroundings.uses_system_dialogs), purpose));
    }

    pub fn show_questions(&mut self, ctx: &Context, panels: &mut Panels) {
        let name = name_of(panels.editor.project.main().path());
        let reply = match &mut self.question {
            None => return self.ask_about_conflict(ctx, panels),
            Some(Question::File(choice, _)) => {
                return choice.show(ctx).into_iter().for_each(|choice| self.take_choice(panels, choice));
            }
            Some(Question::SaveBeforeLeaving(_)) => {
                let replies = [("Save", Reply::Save), ("Don't save", Reply::Discard), ("Cancel", Reply::Cancel)];
                prompts::ask(ctx, "Save your changes?", &format!("{name} has changes that are not saved."), &replies)
            }
            Some(Question::Overwrite(paths)) => {
                let files: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
                let text = format!("Saving would replace what another program has written to:\n\n{}", files.join("\n"));
                let replies = [("Save as…", Reply::SaveAs), ("Overwrite", Reply::Overwrite), ("Cancel", Reply::Cancel)];
                prompts::ask(ctx, "The file has changed", &text, &replies)
            }
            Some(Question::SaveFailed(cause)) => {
                let replies = [("Save as…", Reply::SaveAs), ("Try again", Reply::Save), ("Close", Reply::Cancel)];
                prompts::ask(ctx, "Not saved", &format!("{cause}\n\nYour edits are still here."), &replies)
            }
        };
        let Some(reply) = reply else { return };
        if let Some(Question::SaveBeforeLeaving(destination)) = self.question.take() {
            self.after_saving = Some(destination);
        }
        match reply {
            Reply::Save => self.save(ctx, panels, OnConflict::Refuse),
            Reply::Overwrite => self.save(ctx, panels, OnConflict::Overwrite),
            Reply::SaveAs => self.choose_place(ctx, &panels.editor.project),
            Reply::Discard => self.after_saving.take().into_iter().for_each(|destination| self.go(destination)),
            Reply::Cancel => self.after_saving = None,
        }
        ctx.request_repaint();
    }

    fn take_choice(&mut self, panels: &mut Panels, choice: Choice) {
        let (Some(Question::File(_, purpose)), Choice::File(path)) = (self.question.take(), choice) else {
            return self.after_saving = None;
        };
        match purpose {
            Purpose::Open => self.leave(&panels.editor.project, Destination::Edit(Source::File(path))),
            Purpose::SaveAs => self.save_as(panels, &path),
            Purpose::Add if panels.editor.add_file(&in_real_folder(&path)) => {}
            Purpose::Add => self.notice = Some(format!("{} is no image, model, effect or scene.", name_of(&path))),
            Purpose::Field(place) => panels.editor.set_file(place, &in_real_folder(&path)),
        }
    }

    fn ask_about_conflict(&mut self, ctx: &Context, panels: &mut Panels) {
        let Some(&id) = self.conflicts.first() else { return };
        let path = panels.editor.project.document(id).path().to_owned();
        let text = format!(
            "Another program has written {}, and you have unsaved edits. After reloading, Undo brings them back.",
            name_of(&path)
        );
        let Some(reloads) =
            prompts::ask(ctx, "The file has changed", &text, &[("Reload", true), ("Keep my edits", false)])
        else {
            return;
        };
        self.conflicts.remove(0);
        // Keeping the edits leaves the question of overwriting for when they are saved.
        if let Some(there) = saving::read(&path).ok().flatten().filter(|_| reloads) {
            self.reload(&mut panels.editor.project, id, &there);
            panels.editor.keep_places_true();
        }
    }
}
