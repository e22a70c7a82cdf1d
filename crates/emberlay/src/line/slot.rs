use super::Line;

/// Where a host keeps a [`Line`] whose description may change, or be wrong, in any frame.
#[derive(Clone, Debug, Default)]
pub struct LineSlot {
    line: Option<Line>,
    has_failed: bool,
}

impl LineSlot {
    /// Brings the line up to date. `refresh` is given the line so far, to keep, change or replace.
    ///
    /// A failure empties the slot. Only the first of a run of failures is returned, so a host can log each error that
    /// it gets, and still try again in every frame.
    pub fn update<E>(&mut self, refresh: impl FnOnce(Option<Line>) -> Result<Line, E>) -> Result<(), E> {
        let refreshed = refresh(self.line.take()).map(|line| self.line = Some(line));
        let had_failed = std::mem::replace(&mut self.has_failed, refreshed.is_err());
        if had_failed { Ok(()) } else { refreshed }
    }

    /// The line, unless the last update failed.
    pub fn get(&self) -> Option<&Line> {
        self.line.as_ref()
    }

    /// The line to change or paint, unless the last update failed.
    pub fn get_mut(&mut self) -> Option<&mut Line> {
        self.line.as_mut()
    }
}
