//! What differs from Unity.

use std::{cell::RefCell, collections::HashSet};

use crate::{Level, Note};

/// Collects notes in order, each once.
#[derive(Debug, Default)]
pub(crate) struct Report(RefCell<Vec<Note>>);

impl Report {
    pub fn add(&self, level: Level, place: impl Into<String>, what: impl Into<String>) {
        self.0.borrow_mut().push(Note::new(level, place.into(), what.into()));
    }

    pub fn finish(self) -> Vec<Note> {
        let mut seen = HashSet::new();
        self.0.into_inner().into_iter().filter(|note| seen.insert(note.clone())).collect()
    }
}
