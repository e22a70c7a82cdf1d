//! The sources in some folders and packages, listed again when those change.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::Result;
use egui::Context;
use emberlay_headless::{
    input::{Opener, is_own_file},
    wording::count,
};
use emberlay_unity::is_unity_file;

use super::{
    job::Job,
    source::{Source, name_of},
    watch::Watch,
};

pub struct Listing {
    roots: Vec<PathBuf>,
    name: String,
    job: Option<Job<Vec<Source>>>,
}

impl Listing {
    /// `roots` are folders, packages or files, at least one.
    pub fn new(roots: Vec<PathBuf>) -> Self {
        let name = match &roots[..] {
            [root] => name_of(&root.canonicalize().unwrap_or_else(|_| root.clone())),
            roots => count(roots.len(), "file"),
        };
        Self { roots, name, job: None }
    }

    pub fn rename(&mut self, name: &str) {
        self.name = name.into();
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The path below which the sources are named.
    pub fn root(&self) -> &Path {
        &self.roots[0]
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Whether a change to this path may add or remove a source.
    pub fn depends_on(path: &Path) -> bool {
        is_own_file(path) || is_unity_file(path) || path.is_dir()
    }

    pub fn start(&mut self, ctx: &Context, watch: &mut Watch, opener: Opener) {
        watch.add(&self.roots);
        self.roots.iter().filter(|root| root.is_dir()).for_each(|folder| watch.add_folder(folder));
        let roots = self.roots.clone();
        self.job = Some(Job::start(ctx, move || {
            Ok(roots.iter().map(|root| Source::all_in(root, &opener)).collect::<Result<Vec<_>>>()?.concat())
        }));
    }

    /// Takes the sources once they are listed, and watches their folders.
    pub fn finish(&mut self, watch: &mut Watch) -> Option<Result<Vec<Source>>> {
        let outcome = Job::finish(&mut self.job)?;
        let folders: BTreeSet<_> = outcome.iter().flatten().filter_map(|source| source.file()?.parent()).collect();
        folders.into_iter().for_each(|folder| watch.add_folder(folder));
        Some(outcome)
    }
}
