//! What differs from Unity.

use std::{cell::RefCell, collections::HashMap};

use crate::{Impact, Level, Note, source::Hierarchy};

/// Collects notes.
#[derive(Debug, Default)]
pub(crate) struct Report {
    notes: RefCell<Vec<Note>>,
    /// For each path of game objects, whether all that have it are inactive.
    is_inactive: RefCell<HashMap<String, bool>>,
}

impl Report {
    pub fn add(&self, level: Level, place: impl Into<String>, what: impl Into<String>) {
        self.push(Note::new(level, place.into(), what.into()));
    }

    pub fn push(&self, note: Note) {
        self.notes.borrow_mut().push(note);
    }

    /// Learns which game objects are inactive, since a note on one of those changes no picture yet.
    pub fn weigh_by(&self, hierarchy: &Hierarchy) {
        // A file's only root is shown even if it is saved as inactive.
        let is_alone = hierarchy.roots.len() == 1;
        let mut is_inactive = self.is_inactive.borrow_mut();
        for object in &hierarchy.nodes {
            let is_shown = hierarchy.ancestry(object.id).all(|it| it.active || (is_alone && it.parent.is_none()));
            *is_inactive.entry(object.path.clone()).or_insert(true) &= !is_shown;
        }
    }

    /// The notes in groups, the weightiest first.
    pub fn finish(self) -> Vec<Note> {
        let (mut notes, is_inactive) = (self.notes.into_inner(), self.is_inactive.into_inner());
        for note in notes.iter_mut().filter(|note| note.impact == Impact::Visible) {
            if note.place.rsplit_once(": ").is_some_and(|(path, _)| is_inactive.get(path) == Some(&true)) {
                note.impact = Impact::Hidden;
            }
        }
        Note::summarize(&notes)
    }
}
