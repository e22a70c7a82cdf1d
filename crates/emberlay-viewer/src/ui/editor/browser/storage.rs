//! Downloads, links, and the copy of the work that outlives a reload.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use anyhow::Result;
use egui::Context;
use emberlay_assets::{Files, MemoryFiles};
use emberlay_edit::{
    Description, Place, Project,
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
    /// The files to keep though no description may name them: those that were read, and those that were given to this work.
    pub(super) extras: BTreeSet<PathBuf>,
    /// The descriptions of which there is a copy.
    pub(super) kept: Vec<Arc<Description>>,
    /// Why the copy could not be made.
    failure: Option<String>,
    question: Option<Question>,
    picker: Option<(Picker, Purpose)>,
    /// Where to go now.
    pub leaving: Option<Destination>,
    /// News for the status line.
    pub notice: Option<String>,
}

enum Question {
    DownloadBeforeLeaving(Destination),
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
    Discard,
    CopyLink,
    Cancel,
}

impl Storage {
    pub fn new(_: &Context, surroundings: Surroundings, panels: &mut Panels, slot: Option<Slot>) -> Self {
        slot.iter().for_each(|slot| page::adopt(&slot.id));
        let (files, extras) = slot.map_or((surroundings.files, Vec::new()), |slot| (slot.files, slot.paths));
        panels.assets.set_files(Arc::new(files.clone()));
        let extras = extras.into_iter().collect();
        Self {
            files,
            extras,
            kept: Vec::new(),
            failure: None,
            question: None,
            picker: None,
            leaving: None,
            notice: None,
        }
    }

    /// Why work may be lost.
    pub fn warning(&self) -> Option<String> {
        let cause = self.failure.clone().or_else(page::keeping_failure)?;
        Some(format!("Your work would not outlive a reload: {cause}"))
    }

    pub fn note_files_read(&mut self, panels: &Panels) {
        let known = self.extras.len();
        self.extras.extend(panels.preview.files_read());
        if self.extras.len() > known {
            self.kept.clear();
        }
    }

    /// Takes the files that were chosen.
    pub fn follow_files(&mut self, _: &Context, panels: &mut Panels) {
        let Some(dropped) = self.picker.as_ref().and_then(|(picker, _)| picker.answer()) else { return };
        match self.picker.take() {
            Some((_, Purpose::Field(place))) => self.use_for_field(panels, dropped, place),
            Some((_, Purpose::Add)) => self.add_nodes(panels, dropped),
            _ => self.leave(&panels.editor.project, Destination::Open(dropped)),
        }
    }

    /// Brings the copy for after a reload up to date.
    pub fn keep_copy(&mut self, project: &Project) {
        let now: Vec<_> = project.documents().map(|(_, document)| document.description().clone()).collect();
        let is_kept = self.kept.iter().map(Arc::as_ptr).eq(now.iter().map(Arc::as_ptr));
        if !is_kept && !project.has_open_step() && self.leaving.is_none() {
            let archive = project.bundle(self.beneath(), self.extras.clone()).to_zip(Packing::Fast);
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
            Command::Save => _ = self.download(panels),
            Command::Share => {
                self.question = Some(match self.bundle(panels).to_link() {
                    Ok(letters) => Question::CopyLink(page::link(&letters)),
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

    /// The project with what a game would read. If it does not load, with all that it may need.
    fn bundle(&self, panels: &Panels) -> Bundle {
        let project = &panels.editor.project;
        let loader = opening::loader(project, self.beneath(), &panels.opener);
        let read = Scene::load(loader, project.main().path()).map(|scene| scene.loader().files_read());
        project.bundle(self.beneath(), read.unwrap_or_else(|_| self.extras.iter().cloned().collect()))
    }

    /// Returns whether the browser has been given the file.
    fn download(&mut self, panels: &mut Panels) -> bool {
        let main = panels.editor.project.main().path().to_owned();
        let (name, bytes) = match as_one_file(&self.bundle(panels), main) {
            Ok(file) => file,
            Err(error) => {
                self.notice = Some(format!("Not downloaded: {error}"));
                return false;
            }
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
        true
    }

    pub fn show_questions(&mut self, ctx: &Context, panels: &mut Panels) {
        let reply = match &self.question {
            None => return,
            Some(Question::DownloadBeforeLeaving(_)) => {
                let text =
                    format!("{} has changes that only this page has.", name_of(panels.editor.project.main().path()));
                let replies = [("Download", Reply::Download), ("Discard", Reply::Discard), ("Cancel", Reply::Cancel)];
                prompts::ask(ctx, "Download your changes?", &text, &replies)
            }
            Some(Question::CopyLink(link)) => {
                let text = format!(
                    "The link holds the files themselves, in {} characters, so nothing is uploaded. Later edits need a new link.",
                    link.len()
                );
                prompts::ask(
                    ctx,
                    "Share as a link",
                    &text,
                    &[("Copy the link", Reply::CopyLink), ("Cancel", Reply::Cancel)],
                )
            }
            Some(Question::DownloadInstead(cause)) => {
                let text = format!("With its textures and other files, {cause}.");
                prompts::ask(
                    ctx,
                    "Too large for a link",
                    &text,
                    &[("Download", Reply::Download), ("Cancel", Reply::Cancel)],
                )
            }
        };
        let Some(reply) = reply else { return };
        let goes_on = match reply {
            Reply::Download => self.download(panels),
            Reply::Discard | Reply::CopyLink => true,
            Reply::Cancel => false,
        };
        match self.question.take().filter(|_| goes_on) {
            Some(Question::DownloadBeforeLeaving(destination)) => self.go(destination),
            Some(Question::CopyLink(link)) => {
                ctx.copy_text(link);
                self.notice = Some("The link is in the clipboard.".into());
            }
            _ => {}
        }
        ctx.request_repaint();
    }
}

/// The name and the bytes of the main file if it needs no other, and else those of an archive.
fn as_one_file(bundle: &Bundle, main: PathBuf) -> Result<(String, Vec<u8>)> {
    Ok(match bundle.files.iter().collect::<Vec<_>>()[..] {
        [(path, bytes)] => (name_of(path), bytes.into()),
        _ => (format!("{}.zip", Source::File(main).stem()), bundle.to_zip(Packing::Small)?),
    })
}
