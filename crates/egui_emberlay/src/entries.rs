//! Finds a view's state again in each pass, by its widget's `Id`.

use egui::{Id, IdMap};

use crate::state::State;

#[derive(Default)]
pub(crate) struct Entries(IdMap<Vec<Entry>>);

struct Entry {
    state: State,
    is_shown: bool,
}

/// Names a state until the end of the pass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Drawing {
    widget: Id,
    index: usize,
}

impl Entries {
    /// The first state of this widget that `fits` and that no view has had in this pass, or else a new one.
    ///
    /// So a widget can have any number of views, and one of them can come and go without disturbing the others.
    pub fn claim(
        &mut self,
        widget: Id,
        fits: impl Fn(&State) -> bool,
        new: impl FnOnce() -> State,
    ) -> (Drawing, &mut State) {
        let entries = self.0.entry(widget).or_default();
        let index = entries.iter().position(|entry| !entry.is_shown && fits(&entry.state)).unwrap_or_else(|| {
            entries.push(Entry { state: new(), is_shown: false });
            entries.len() - 1
        });
        entries[index].is_shown = true;
        (Drawing { widget, index }, &mut entries[index].state)
    }

    pub fn get(&self, drawing: Drawing) -> Option<&State> {
        Some(&self.0.get(&drawing.widget)?.get(drawing.index)?.state)
    }

    pub fn get_mut(&mut self, drawing: Drawing) -> Option<&mut State> {
        Some(&mut self.0.get_mut(&drawing.widget)?.get_mut(drawing.index)?.state)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut State> {
        self.0.values_mut().flatten().map(|entry| &mut entry.state)
    }

    /// The states of the views that have been shown in this pass.
    pub fn shown(&self) -> impl Iterator<Item = &State> {
        self.0.values().flatten().filter(|entry| entry.is_shown).map(|entry| &entry.state)
    }

    /// Hands over the state of the views that were not shown in this pass.
    pub fn remove_unshown(&mut self, mut removed: impl FnMut(State)) {
        self.0.retain(|_, entries| {
            entries.extract_if(.., |entry| !entry.is_shown).for_each(|entry| removed(entry.state));
            !entries.is_empty()
        });
    }

    pub fn end_pass(&mut self) {
        self.0.values_mut().flatten().for_each(|entry| entry.is_shown = false);
    }

    pub fn len(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }
}
