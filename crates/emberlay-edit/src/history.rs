//! The steps to undo and to redo. A step is a whole text, so undoing gives back every byte.

use std::{collections::VecDeque, path::PathBuf, sync::Arc};

use crate::Place;

/// The memory that the steps may take. Beyond it, the oldest are forgotten.
const MAX_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    pub done: VecDeque<Step>,
    pub undone: Vec<Step>,
}

/// One document on the far side of a change.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    /// What the change is called in a menu.
    pub label: String,
    /// What was changed.
    pub place: Place,
    pub text: Arc<str>,
    /// Where the file was, which its paths are relative to.
    pub file: PathBuf,
    /// How many times the project had been moved.
    pub moves: usize,
}

impl History {
    pub fn record(&mut self, step: Step) {
        self.undone.clear();
        self.done.push_back(step);
        let mut bytes: usize = self.done.iter().map(|step| step.text.len()).sum();
        while bytes > MAX_BYTES
            && let Some(oldest) = self.done.pop_front()
        {
            bytes -= oldest.text.len();
        }
    }
}
