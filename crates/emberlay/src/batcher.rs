//! Reorders draws so that fewer changes of state lie between them.

use crate::Rect;

/// How many batches and rectangles an item looks at before it settles, which keeps batching linear.
const SEARCH_BUDGET: usize = 256;

/// What the items of one batch have in common.
pub trait BatchState: Copy {
    /// The state that serves both, if there is one.
    fn merged(self, other: Self) -> Option<Self>;
}

/// Puts each item in the earliest batch that it can reach without passing anything that it overlaps.
///
/// The painter batches its draws with this. A host that draws widgets of its own between ours can sort both with it, and
/// so needs few [splits](crate::Painter::split).
#[derive(Debug)]
pub struct Batcher<S> {
    /// The batches from `open` on are spare, and kept for their memory.
    batches: Vec<Batch<S>>,
    open: usize,
    /// The batches before this take no more items.
    sealed: usize,
}

#[derive(Debug)]
struct Batch<S> {
    state: S,
    items: Vec<u32>,
    item_bounds: Vec<Rect>,
    bounds: Rect,
}

impl<S> Default for Batcher<S> {
    fn default() -> Self {
        Self { batches: Vec::new(), open: 0, sealed: 0 }
    }
}

impl<S: BatchState> Batcher<S> {
    /// Removes every batch, and keeps the memory.
    pub fn clear(&mut self) {
        self.open = 0;
        self.sealed = 0;
    }

    /// Keeps the items that follow out of the batches so far.
    pub fn seal(&mut self) {
        self.sealed = self.open;
    }

    /// Each batch's state and items, in the order in which to draw them.
    pub fn batches(&self) -> impl Iterator<Item = (S, &[u32])> {
        self.batches[..self.open].iter().map(|batch| (batch.state, &*batch.items))
    }

    /// Adds an item, which lies over those before it and draws only within `bounds`.
    #[inline]
    pub fn add(&mut self, item: u32, state: S, bounds: Rect) {
        let (index, state) = self.find(state, bounds).unwrap_or_else(|| (self.start(state), state));
        let batch = &mut self.batches[index];
        batch.state = state;
        batch.bounds = batch.bounds.union(bounds);
        batch.items.push(item);
        batch.item_bounds.push(bounds);
    }

    #[inline]
    fn find(&self, state: S, bounds: Rect) -> Option<(usize, S)> {
        let fit = |index: usize| Some((index, self.batches[index].state.merged(state)?));
        let earliest = (self.sealed.max(self.open.saturating_sub(SEARCH_BUDGET))..self.open).find_map(fit)?;
        let mut reached = None;
        let mut budget = SEARCH_BUDGET;
        for index in (earliest.0 + 1..self.open).rev() {
            reached = fit(index).or(reached);
            let batch = &self.batches[index];
            let near: &[Rect] = if batch.bounds.overlaps(bounds) { &batch.item_bounds } else { &[] };
            match budget.checked_sub(1 + near.len()) {
                Some(left) if !near.iter().rev().any(|other| other.overlaps(bounds)) => budget = left,
                _ => return reached,
            }
        }
        Some(earliest)
    }

    fn start(&mut self, state: S) -> usize {
        if self.open == self.batches.len() {
            self.batches.push(Batch { state, items: Vec::new(), item_bounds: Vec::new(), bounds: Rect::NOTHING });
        }
        let batch = &mut self.batches[self.open];
        batch.items.clear();
        batch.item_bounds.clear();
        batch.bounds = Rect::NOTHING;
        self.open += 1;
        self.open - 1
    }
}
