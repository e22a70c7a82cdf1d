//! A source that is loaded in the background, and knows which saves outdate it.

use std::path::Path;

use egui::Context;
use emberlay_headless::input::{OpenError, Opener, error_to_mend};
use emberlay_scene::Scene;

use super::{
    job::Job,
    source::{Source, name_of},
    watch::{Watch, WatchedFiles},
};
use crate::state::problem::Problem;

pub struct LiveFile {
    source: Source,
    /// What the last scene was made from, and what may mend the loads that have failed since.
    files: WatchedFiles,
    loading: Option<Job<Scene>>,
    problem: Option<Problem>,
}

impl LiveFile {
    pub fn new(source: Source) -> Self {
        Self { source, files: WatchedFiles::default(), loading: None, problem: None }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Why the last load failed.
    pub fn problem(&self) -> Option<&Problem> {
        self.problem.as_ref()
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Whether a change to this path calls for another load.
    pub fn uses(&self, path: &Path) -> bool {
        self.files.includes(path)
    }

    /// Starts to load. `prepare` runs in the background too. The outcome of a load that is under way is discarded.
    pub fn load(&mut self, ctx: &Context, watch: &mut Watch, opener: Opener, prepare: fn(&mut Scene)) {
        self.files.extend(watch.add(self.source.file()));
        let source = self.source.clone();
        self.loading = Some(Job::start(ctx, move || {
            let mut scene = source.load(&opener)?;
            prepare(&mut scene);
            Ok(scene)
        }));
    }

    /// Takes the outcome of a load, once there is one.
    pub fn finish(&mut self, watch: &mut Watch) -> Option<anyhow::Result<Scene>> {
        let outcome = Job::finish(&mut self.loading)?;
        match &outcome {
            Ok(scene) => self.files = watch.add(self.source.files_of(scene)),
            Err(error) => self.files.extend(watch.add(error.downcast_ref().map_or(Vec::new(), OpenError::files))),
        }
        self.files.extend(watch.add(self.source.file()));
        self.problem = outcome.as_ref().err().map(problem_of);
        Some(outcome)
    }
}

pub fn problem_of(error: &anyhow::Error) -> Problem {
    if let Some(OpenError::Asset(error)) = error.downcast_ref()
        && let error = error_to_mend(error)
        && let Some(at) = error.location()
    {
        let field = error.field().map(|field| format!("{field}: ")).unwrap_or_default();
        return Problem::in_file(field + error.message(), &name_of(error.path()), at);
    }
    Problem::new(error)
}
