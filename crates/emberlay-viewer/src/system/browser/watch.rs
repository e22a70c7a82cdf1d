//! A page has copies of files, which no other program can change. So a watch has nothing to report.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use egui::Context;

pub struct Watch {
    pub failure: Option<String>,
}

#[derive(Default)]
pub struct WatchedFiles {}

impl WatchedFiles {
    pub fn includes(&self, _: &Path) -> bool {
        false
    }

    pub fn extend(&mut self, _: Self) {}
}

impl Watch {
    pub fn new(_: &Context) -> Self {
        Self { failure: None }
    }

    pub fn add(&mut self, _: impl IntoIterator<Item = impl AsRef<Path>>) -> WatchedFiles {
        WatchedFiles {}
    }

    pub fn add_folder(&mut self, _: &Path) {}

    pub fn changes(&mut self, _: &Context, _: impl Fn(&Path) -> bool) -> BTreeSet<PathBuf> {
        BTreeSet::new()
    }
}
