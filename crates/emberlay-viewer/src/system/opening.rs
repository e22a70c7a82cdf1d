//! From a source to a project.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use egui::Context;
use emberlay::effect::Preset;
use emberlay_assets::{Error, Files, Loader, MemoryFiles, Note, extension, is_named_as, to_ron};
use emberlay_edit::Project;
use emberlay_headless::{
    demo,
    input::{self, OpenError, Opener},
};
use emberlay_scene::ScenePreset;
use emberlay_unity::{Conversion, is_unity_file};

use crate::{
    state::{
        editor::new_items::{BLANK_EFFECT, BLANK_SCENE},
        problem::Problem,
    },
    system::{
        in_real_folder,
        job::Job,
        live_file::problem_of,
        source::Source,
        watch::{Watch, WatchedFiles},
    },
};

pub struct Opened {
    pub project: Project,
    /// What an import could not carry over.
    pub notes: Vec<Note>,
}

/// A source on its way to the editor. One that fails is tried again when its file is saved.
pub struct Opening {
    source: Source,
    opener: Opener,
    watch: Watch,
    files: WatchedFiles,
    job: Option<Job<Opened>>,
    pub problem: Option<Problem>,
}

impl Opening {
    pub fn new(ctx: &Context, source: Source, opener: Opener) -> Self {
        let mut watch = Watch::new(ctx);
        let mut opening = Self { files: watch.add(source.file()), source, opener, watch, job: None, problem: None };
        opening.start(ctx);
        opening
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    fn start(&mut self, ctx: &Context) {
        let (source, opener) = (self.source.clone(), self.opener.clone());
        self.job = Some(Job::start(ctx, move || open(&source, &opener)));
    }

    pub fn finish(&mut self, ctx: &Context) -> Option<Opened> {
        if !self.watch.changes(ctx, |path| self.files.includes(path)).is_empty() {
            self.start(ctx);
        }
        Job::finish(&mut self.job)?.inspect_err(|error| self.problem = Some(problem_of(error))).ok()
    }
}

fn open(source: &Source, opener: &Opener) -> Result<Opened> {
    let files = opener.files();
    let mut project = match source {
        Source::Demo => untitled(Path::new(demo::MAIN_FILE), &demo::files()?)?,
        Source::Entry { package, entry } => {
            return import(opener.importer().convert_entry(files, package, entry)?);
        }
        Source::File(path) if is_unity_file(path) => return import(opener.importer().convert(files, path)?),
        Source::File(path) => match input::preset_name(path) {
            Some(name) => preset(name)?,
            None => own_file(&in_real_folder(path), files)?,
        },
    };
    project.open_named_effects(files);
    Ok(Opened { project, notes: Vec::new() })
}

/// A file that is not there yet starts blank.
fn own_file(path: &Path, files: &dyn Files) -> Result<Project, OpenError> {
    if input::is_motion_file(path) {
        return Err(OpenError::Motion(path.into()));
    } else if extension(path) != "ron" {
        return Err(OpenError::UnknownFormat(path.into()));
    }
    let is_effect = is_named_as(path, "effect");
    Ok(match files.read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound && input::is_own_file(path) => {
            Project::create(path, if is_effect { BLANK_EFFECT } else { BLANK_SCENE })?
        }
        bytes => Project::open(path, &bytes.map_err(|error| Error::io(path, &error))?)?,
    })
}

fn preset(name: &str) -> Result<Project, OpenError> {
    if let Ok(scene) = name.parse::<ScenePreset>() {
        return Ok(of_text(&format!("{name}.scene.ron"), scene.text())?);
    }
    let effect: Preset = name.parse().map_err(|_| OpenError::UnknownPreset(name.into()))?;
    Ok(of_text(&format!("{name}.effect.ron"), &to_ron(&effect.effect())?)?)
}

fn import(conversion: Conversion) -> Result<Opened> {
    Ok(Opened { project: untitled(&conversion.main, &conversion.to_files()?)?, notes: conversion.notes })
}

/// A project of one file that has no place yet.
pub fn of_text(name: &str, text: &str) -> Result<Project, Error> {
    untitled(Path::new(name), &MemoryFiles::new().with(name, text.as_bytes().to_vec()))
}

fn untitled(main: &Path, files: &MemoryFiles) -> Result<Project, Error> {
    let folder: PathBuf = in_real_folder(Path::new("untitled")).parent().unwrap_or(Path::new("")).into();
    Project::untitled(&folder, main, files)
}

/// A loader of a project's files as they would be saved, of those beneath, and of Unity's prefabs.
pub fn loader(project: &Project, beneath: Arc<dyn Files>, opener: &Opener) -> Loader {
    Loader::new(project.files(beneath)).with_converter(opener.shared_importer())
}
