//! What becomes of files that are dropped on an open project: they mend or renew its files, join it, or are opened instead.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use emberlay_assets::{Files, MODEL_EXTENSIONS, MemoryFiles, extension, is_named_as, is_unity_file};

use super::{Bundle, LooseFiles};
use crate::{Project, paths::free_name};

/// How many folders are tried for files that clash with others.
const MAX_FOLDERS: usize = 1000;

/// Dropped files, at the paths that they get in a project.
#[derive(Debug, Default)]
pub struct Arrival {
    /// To put beneath the project.
    pub files: MemoryFiles,
    /// The files that the project named already, and that were missing or have other bytes now.
    pub renewed: Vec<PathBuf>,
    /// The files to put to use. The others may be their parts.
    pub new: Vec<PathBuf>,
}

impl Bundle {
    /// Those that are not hidden, as the `._` twins in an archive from macOS are.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        self.files.iter().map(|(path, _)| path).filter(move |path| !is_hidden(path))
    }

    /// The files that could be opened. Beside a single scene, the others are taken for its parts.
    pub fn starts(&self) -> Vec<&Path> {
        let scenes: Vec<_> = self.paths().filter(|path| is_named_as(path, "scene")).collect();
        let can_open = |path: &&Path| (extension(path) == "ron" && !is_named_as(path, "motion")) || is_unity_file(path);
        match &self.main {
            Some(main) => vec![main],
            None if scenes.len() == 1 => scenes,
            None => self.paths().filter(can_open).collect(),
        }
    }

    /// The files that could be opened, or else the models, or else all that came in no folder.
    fn leading(&self) -> Vec<&Path> {
        let loose: Vec<_> = self.paths().filter(|path| path.iter().count() == 1).collect();
        let is_model = |path: &&Path| MODEL_EXTENSIONS.contains(&&*extension(path));
        let models = self.paths().filter(is_model).collect();
        [self.starts(), models, loose].into_iter().find(|paths| !paths.is_empty()).unwrap_or_default()
    }
}

/// An open project, and what lies beneath it.
pub struct Recipient<'a> {
    /// The project.
    pub project: &'a Project,
    /// The files that it has not changed.
    pub beneath: &'a LooseFiles,
    /// What loading it has read.
    pub read: &'a BTreeSet<PathBuf>,
}

impl Recipient<'_> {
    /// Where dropped files go. `None` says that they are another piece of work, to be opened.
    pub fn receive(&self, dropped: &Bundle) -> Option<Arrival> {
        let named = self.named(&Arrival::default());
        let namesake = |file: &Path| closest(file, named.iter().map(PathBuf::as_path));
        let other_work: Vec<_> = dropped.starts().into_iter().filter(|start| namesake(start).is_none()).collect();
        if dropped.main.is_some() || other_work.iter().any(|start| !is_named_as(start, "effect")) {
            return None;
        }
        let mut arrival = Arrival::default();
        self.fill_gaps(dropped, &mut arrival);
        // A folder that has a missing file may have other effects too.
        if !other_work.is_empty() && arrival.renewed.is_empty() {
            return self.project.main().description().as_scene().map(|_| self.add(dropped));
        }
        let pairs: Vec<_> = dropped.paths().filter_map(|file| Some((namesake(file)?, file))).collect();
        for &(path, file) in &pairs {
            let bytes = dropped.files.get(file).unwrap_or_default();
            if closest(path, dropped.paths()) == Some(file) && self.has_other(path, bytes) {
                arrival.renew(path, bytes);
            }
        }
        // One file that changes nothing is meant to be used again.
        if arrival.renewed.is_empty() && (pairs.is_empty() || dropped.paths().count() == 1) {
            return Some(self.add(dropped));
        }
        // Only loading tells which of the rest a model needs.
        let rest = dropped.files.iter().filter(|(file, _)| self.bytes_at(file).is_none() && namesake(file).is_none());
        rest.for_each(|(file, bytes)| arrival.files.insert(file, bytes.to_vec()));
        Some(arrival)
    }

    /// Puts files beside the main one, and changes none that is there.
    pub fn add(&self, dropped: &Bundle) -> Arrival {
        let folder = self.project.main().path().with_file_name("");
        let clashes =
            |folder: &Path| dropped.files.iter().any(|(file, bytes)| self.has_other(&folder.join(file), bytes));
        let leading = dropped.leading();
        let mut arrival = Arrival::default();
        if let [(file, bytes)] = dropped.files.iter().collect::<Vec<_>>()[..] {
            let path = free_name(&folder.join(file), |path| self.has_other(path, bytes));
            arrival.files.insert(&path, bytes.to_vec());
            arrival.new.push(path);
        } else {
            // Files that name each other cannot be renamed, so they go to a folder together.
            let numbered = (1_u32..).map(|number| folder.join(format!("added-{number}")));
            let folder = [folder.clone()]
                .into_iter()
                .chain(numbered)
                .take(MAX_FOLDERS)
                .find(|folder| !clashes(folder))
                .unwrap_or(folder);
            arrival.files = dropped.files.iter().map(|(file, bytes)| (folder.join(file), bytes.to_vec())).collect();
            arrival.new = leading.iter().map(|file| folder.join(file)).collect();
        }
        self.fill_gaps(dropped, &mut arrival);
        arrival
    }

    /// Gives each missing file the dropped one that is most like it, also those that are named by such a file.
    fn fill_gaps(&self, dropped: &Bundle, arrival: &mut Arrival) {
        loop {
            let files = self.project.files(self.beneath_with(arrival));
            let missing = self.named(arrival).into_iter().filter(|path| files.open(path).is_err());
            let found: Vec<_> = missing.filter_map(|path| Some((closest(&path, dropped.paths())?, path))).collect();
            if found.is_empty() {
                return;
            }
            found
                .into_iter()
                .for_each(|(file, path)| arrival.renew(&path, dropped.files.get(file).unwrap_or_default()));
        }
    }

    fn beneath_with(&self, arrival: &Arrival) -> Arc<dyn Files> {
        let mut files = self.beneath.clone();
        files.add(arrival.files.clone());
        Arc::new(files)
    }

    fn named(&self, arrival: &Arrival) -> BTreeSet<PathBuf> {
        self.project.named_files(self.beneath_with(arrival), self.read.iter().chain(&arrival.new).cloned())
    }

    /// What the project's own file was when it was last saved, or what lies beneath.
    fn bytes_at(&self, path: &Path) -> Option<&[u8]> {
        let document = self.project.documents.iter().find(|document| document.path == path);
        let own = document.map(|document| document.saved.as_deref().unwrap_or(document.text.as_bytes()));
        own.or(self.project.resources.get(path).map(|bytes| &**bytes)).or_else(|| self.beneath.find(path))
    }

    fn has_other(&self, path: &Path, bytes: &[u8]) -> bool {
        self.bytes_at(path).is_some_and(|there| there != bytes)
    }
}

impl Arrival {
    fn renew(&mut self, path: &Path, bytes: &[u8]) {
        self.files.insert(path, bytes.to_vec());
        self.renewed.push(path.into());
    }
}

/// The one of `others` that shares the most of a path's end, which is at least its name, in any letter case. A tie gives none.
fn closest<'a>(path: &Path, others: impl Iterator<Item = &'a Path>) -> Option<&'a Path> {
    let shared =
        |other: &Path| path.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    let alike: Vec<_> = others.map(|other| (shared(other), other)).filter(|(parts, _)| *parts > 0).collect();
    let &(most, best) = alike.iter().max()?;
    (alike.iter().filter(|(parts, _)| *parts == most).count() == 1).then_some(best)
}
