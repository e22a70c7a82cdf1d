//! Downloads, links, and the copy of the work that outlives a reload.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use anyhow::Result;
use egui::Context;
use emberlay_assets::{Files, MemoryFiles};
use emberlay_edit::{
    Description, DocumentId, Place, Project,
    bundle::{Bundle, LooseFiles, Packing},
};
use emberlay_scene::Scene;

use crate::{
    system::{
        Surroundings,
        browser::{Picker, page},
        opening,
        recovery::Slot,
        source::{Source, name_of},
    },
    ui::editor::{Destination, assets::extensions, commands::Command, panels::Panels, prompts},
};

pub struct Storage {
    pub(super) files: LooseFiles,
    /// The files that the work was last loaded from, some of which no description names.
    pub(super) read: BTreeSet<PathBuf>,
    /// The descriptions of which there is a copy.
    pub(super) kept: Vec<Arc<Description>>,
    /// Why the copy could not be made.
    failure: Option<String>,
    pub(super) question: Option<Question>,
    picker: Option<(Picker, Purpose)>,
    /// Where to go now.
    pub leaving: Option<Destination>,
    /// News for the status line.
    pub notice: Option<String>,
}

pub(super) enum Question {
    /// The texts that were dropped for open files.
    Reload(Vec<(DocumentId, Vec<u8>)>),
    DownloadBeforeLeaving(Destination),
    /// With the link's letters.
    CopyLink(String),
    DownloadInstead(String),
}

enum Purpose {
    Open,
    Add,
    Field(Place),
}

#[derive(Clone, Copy)]
enum Reply {
    Download,
    GoOn,
    Cancel,
}

impl Storage {
    pub fn new(_: &Context, surroundings: Surroundings, panels: &mut Panels, slot: Option<Slot>) -> Self {
        slot.iter().for_each(|slot| page::adopt(&slot.id));
        let (files, read) = slot.map_or((surroundings.files, Vec::new()), |slot| (slot.files, slot.paths));
        panels.assets.set_files(Arc::new(files.clone()));
        let read = read.into_iter().collect();
        Self { files, read, kept: Vec::new(), failure: None, question: None, picker: None, leaving: None, notice: None }
    }

    /// Why work may be lost.
    pub fn warning(&self) -> Option<String> {
        let cause = self.failure.clone().or_else(page::keeping_failure)?;
        Some(format!("Your work would not outlive a reload: {cause}"))
    }

    pub fn note_files_read(&mut self, panels: &Panels) {
        let read = panels.preview.files_read().into_iter().collect();
        if panels.preview.problem.is_none() && self.read != read {
            self.read = read;
            self.kept.clear();
        }
    }

    /// Takes the files that were chosen.
    pub fn follow_files(&mut self, _: &Context, panels: &mut Panels) {
        let Some(dropped) = self.picker.as_ref().and_then(|(picker, _)| picker.answer()) else { return };
        match self.picker.take() {
            Some((_, Purpose::Field(place))) => self.use_for_field(panels, dropped, place),
            Some((_, Purpose::Add)) => self.add_nodes(panels, dropped),
            // A phone has no other way to give a missing texture.
            _ if dropped.starts().is_empty() => self.take_dropped(panels, dropped),
            _ => self.leave(&panels.editor.project, Destination::Open(dropped)),
        }
    }

    /// Brings the copy for after a reload up to date.
    pub fn keep_copy(&mut self, project: &Project) {
        let now: Vec<_> = project.documents().map(|(_, document)| document.description().clone()).collect();
        let is_kept = self.kept.iter().map(Arc::as_ptr).eq(now.iter().map(Arc::as_ptr));
        if !is_kept && !project.has_open_step() && self.leaving.is_none() {
            let archive = project.bundle(self.beneath(), self.read.clone()).to_zip(Packing::Fast);
            self.failure = archive
                .map(|archive| page::keep(archive, project.has_unsaved_work()))
                .err()
                .map(|error| error.to_string());
            self.kept = now;
        }
    }

    pub(super) fn beneath(&self) -> Arc<dyn Files> {
        Arc::new(self.files.clone())
    }

    pub fn leave(&mut self, project: &Project, destination: Destination) {
        match project.has_unsaved_work() {
            true => self.question = Some(Question::DownloadBeforeLeaving(destination)),
            false => self.go(destination),
        }
    }

    fn go(&mut self, destination: Destination) {
        page::forget();
        self.leaving = Some(destination);
    }

    pub fn carry_out(&mut self, ctx: &Context, panels: &mut Panels, command: Command) {
        match command {
            Command::Open => self.picker = Some((Picker::open(ctx, &[]), Purpose::Open)),
            Command::AddFromFile => self.picker = Some((Picker::open(ctx, &[]), Purpose::Add)),
            Command::Save => self.download(panels),
            Command::Share => {
                self.question = Some(match self.bundle(panels).to_link() {
                    Ok(letters) => Question::CopyLink(letters),
                    Err(error) => Question::DownloadInstead(error.to_string()),
                });
            }
            Command::Paste => page::paste(),
            _ => {}
        }
    }

    pub fn choose_for_field(&mut self, ctx: &Context, panels: &mut Panels) {
        if let Some((place, kind)) = panels.assets.browsing.take() {
            self.picker = Some((Picker::open(ctx, extensions(kind)), Purpose::Field(place)));
        }
    }

    /// The project with what a game would read. If it does not load, with what it last did.
    fn bundle(&self, panels: &Panels) -> Bundle {
        let project = &panels.editor.project;
        let loader = opening::loader(project, self.beneath(), &panels.opener);
        let read = Scene::load(loader, project.main().path()).map(|scene| scene.loader().files_read());
        project.bundle(self.beneath(), read.unwrap_or_else(|_| self.read.iter().cloned().collect()))
    }

    /// Has open files take other texts, each as a step to undo.
    pub(super) fn reload(&mut self, panels: &mut Panels, texts: &[(DocumentId, Vec<u8>)]) {
        for (id, bytes) in texts {
            if let Err(error) = panels.editor.project.reload(*id, bytes) {
                self.notice = Some(format!("Not reloaded: {error}"));
            }
        }
        panels.editor.keep_places_true();
    }

    fn download(&mut self, panels: &mut Panels) {
        let main = panels.editor.project.main().path().to_owned();
        let (name, bytes) = match as_one_file(&self.bundle(panels), main) {
            Ok(file) => file,
            Err(error) => return self.notice = Some(format!("Not downloaded: {error}")),
        };
        page::download(&name, bytes);
        // What counts as saved is read from beneath the project from now on.
        let mut saved = MemoryFiles::new();
        for file in panels.editor.project.unsaved_files() {
            saved.insert(&file.path, file.bytes.to_vec());
            panels.editor.project.note_saved(&file.path, Some(file.bytes));
        }
        self.add_files(panels, saved);
        let remark = if panels.preview.problem.is_some() { ", but it does not load yet" } else { "" };
        self.notice = Some(format!("Downloaded {name}{remark}"));
    }

    pub fn show_questions(&mut self, ctx: &Context, panels: &mut Panels) {
        let Some(reply) = self.question.as_ref().and_then(|question| ask(ctx, question, panels)) else { return };
        match (reply, self.question.take()) {
            (Reply::Download, question) => {
                self.download(panels);
                // A page is not told whether a download was cancelled, so leaving takes another answer.
                self.question = question.filter(|question| matches!(question, Question::DownloadBeforeLeaving(_)));
            }
            (Reply::GoOn, Some(Question::DownloadBeforeLeaving(destination))) => self.go(destination),
            (Reply::GoOn, Some(Question::Reload(texts))) => self.reload(panels, &texts),
            (Reply::GoOn, Some(Question::CopyLink(letters))) => {
                page::copy_link(&letters);
                self.notice = Some("Paste the link wherever you like.".into());
            }
            _ => {}
        }
        ctx.request_repaint();
    }
}

fn ask(ctx: &Context, question: &Question, panels: &Panels) -> Option<Reply> {
    use Reply::{Cancel, Download, GoOn};
    let project = &panels.editor.project;
    match question {
        Question::DownloadBeforeLeaving(_) if project.has_unsaved_work() => {
            let text = format!("{} has changes that only this page has.", name_of(project.main().path()));
            prompts::ask(
                ctx,
                "Download your changes?",
                &text,
                &[("Download", Download), ("Discard", GoOn), ("Cancel", Cancel)],
            )
        }
        Question::DownloadBeforeLeaving(_) => prompts::ask(
            ctx,
            "Downloaded",
            "Go on once your browser has saved the file.",
            &[("Go on", GoOn), ("Cancel", Cancel)],
        ),
        Question::Reload(texts) => {
            let names: Vec<_> = texts.iter().map(|(id, _)| name_of(project.document(*id).path())).collect();
            let text = format!(
                "You have dropped another {}, and have edits that are not downloaded. After reloading, Undo brings them back.",
                names.join(" and ")
            );
            prompts::ask(ctx, "The file has changed", &text, &[("Reload", GoOn), ("Keep my edits", Cancel)])
        }
        Question::CopyLink(letters) => {
            let remark = if panels.preview.problem.is_some() { "\n\nThe work does not load yet." } else { "" };
            let text = format!(
                "The link holds the files themselves, in {} characters, so nothing is uploaded. Later edits need a new link.{remark}",
                letters.len()
            );
            prompts::ask(ctx, "Share as a link", &text, &[("Copy the link", GoOn), ("Cancel", Cancel)])
        }
        Question::DownloadInstead(cause) => {
            let text = format!("With its textures and other files, {cause}.");
            prompts::ask(ctx, "Too large for a link", &text, &[("Download", Download), ("Cancel", Cancel)])
        }
    }
}

/// The name and the bytes of the main file if it needs no other, and else those of an archive.
fn as_one_file(bundle: &Bundle, main: PathBuf) -> Result<(String, Vec<u8>)> {
    Ok(match bundle.files.iter().collect::<Vec<_>>()[..] {
        [(path, bytes)] => (name_of(path), bytes.into()),
        _ => (format!("{}.zip", Source::File(main).stem()), bundle.to_zip(Packing::Small)?),
    })
}
