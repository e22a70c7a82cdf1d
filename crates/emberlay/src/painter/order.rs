//! Sort groups, and the order of draws and hit areas.

use std::cmp::Ordering;

use super::Painter;
use crate::Segment;

/// Takes what follows out of the order of painting, as a group that is drawn whole.
///
/// Groups go by `queue`, then `order`, then `z`, and then in the order in which they began. What is in no group is the
/// first one. A group keeps the clips, masks and opacity that it began under.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sort {
    /// Greater is later. `None` keeps the enclosing group's, which starts as 3000.
    pub queue: Option<i32>,
    /// Greater is later. `None` keeps the enclosing group's, which starts as 0.
    pub order: Option<i32>,
    /// Greater is farther, and so earlier. It adds to the enclosing group's.
    pub z: f32,
}

impl Sort {
    /// Sets the queue.
    pub fn with_queue(self, queue: i32) -> Self {
        Self { queue: Some(queue), ..self }
    }

    /// Sets the order.
    pub fn with_order(self, order: i32) -> Self {
        Self { order: Some(order), ..self }
    }

    /// Sets the depth.
    pub fn with_z(self, z: f32) -> Self {
        Self { z, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    queue: i32,
    order: i32,
    z: f32,
    index: u32,
}

impl Group {
    /// The queue is that of Unity's transparent materials.
    pub const ROOT: Self = Self { queue: 3000, order: 0, z: 0.0, index: 0 };

    fn compare(&self, other: &Self) -> Ordering {
        let by_depth = other.z.total_cmp(&self.z);
        (self.queue, self.order).cmp(&(other.queue, other.order)).then(by_depth).then(self.index.cmp(&other.index))
    }
}

/// Something that waits for its layer to end, and so for its place in the order.
#[derive(Clone, Debug)]
pub(super) struct Pending {
    pub segment: Segment,
    pub group: Group,
    pub item: PendingItem,
}

/// An index into the draws or the hit areas of [`Scratch`](super::Scratch), which are too large to move about.
#[derive(Clone, Copy, Debug)]
pub(super) enum PendingItem {
    Draw(u32),
    Hit(u32),
}

/// A draw that has its place in the order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Queued {
    /// An index into the draws of [`Scratch`](super::Scratch).
    pub draw: u32,
    pub segment: Segment,
}

impl Painter<'_> {
    /// Starts a sort group, which lasts until the state is restored.
    pub fn sort(&mut self, sort: Sort) {
        self.list.scratch.groups += 1;
        let outer = self.state.group;
        self.state.group = Group {
            queue: sort.queue.unwrap_or(outer.queue),
            order: sort.order.unwrap_or(outer.order),
            z: outer.z + if sort.z.is_finite() { sort.z } else { 0.0 },
            index: self.list.scratch.groups,
        };
    }

    #[inline]
    pub(super) fn enqueue(&mut self, item: PendingItem) {
        let segment = if self.list.scratch.open_layers.is_empty() { self.segment } else { Segment::default() };
        self.list.scratch.pending.push(Pending { segment, group: self.state.group, item });
    }

    /// Moves the pending draws from `first` on to the queue, in order. Hit areas stay pending, in order, as a part of
    /// the present group.
    pub(super) fn queue_pending(&mut self, first: usize) {
        self.sort_pending(first);
        let end = self.list.scratch.pending.len();
        self.list.scratch.queue.clear();
        for place in 0..end - first {
            let scratch = &mut self.list.scratch;
            match scratch.pending[scratch.order[place] as usize] {
                Pending { item: PendingItem::Draw(draw), segment, .. } => scratch.queue.push(Queued { draw, segment }),
                Pending { item: hit, .. } => self.enqueue(hit),
            }
        }
        self.list.scratch.pending.drain(first..end);
    }

    /// Rearranges the pending items from `first` on as they are drawn.
    pub(super) fn put_pending_in_order(&mut self, first: usize) {
        self.sort_pending(first);
        let super::Scratch { pending, order, .. } = &mut self.list.scratch;
        let end = pending.len();
        for &index in order.iter() {
            pending.push(pending[index as usize].clone());
        }
        pending.drain(first..end);
    }

    /// Fills [`Scratch::order`](super::Scratch) with the indices of the pending items from `first` on, as they are
    /// drawn.
    fn sort_pending(&mut self, first: usize) {
        let super::Scratch { pending, order, groups, .. } = &mut self.list.scratch;
        order.clear();
        order.extend(first as u32..pending.len() as u32);
        if *groups == 0 {
            return;
        }
        // Unstable, with the index as the last key, because a stable sort allocates.
        order.sort_unstable_by(|&a, &b| {
            let left = &pending[a as usize];
            let right = &pending[b as usize];
            left.segment.cmp(&right.segment).then_with(|| left.group.compare(&right.group)).then(a.cmp(&b))
        });
    }

    /// Moves the output's hit areas, which [`Painter::queue_pending`] left pending in order, to the list.
    pub(super) fn collect_hits(&mut self) {
        for pending in self.list.scratch.pending.drain(..) {
            if let PendingItem::Hit(hit) = pending.item {
                self.list.hits.push(self.list.scratch.hits[hit as usize].clone());
            }
        }
    }
}
