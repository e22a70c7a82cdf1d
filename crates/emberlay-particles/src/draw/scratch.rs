//! Working memory for drawing, which a steady frame never grows.

use std::cell::Cell;

use super::{joining::JoiningLists, ribbons::Ribbons, sort::Sorter, strips::Strips, trails::Tracer};

/// Working memory. All emitters on a thread share it, so it stays in the cache.
#[derive(Default)]
pub struct Scratch {
    pub sorter: Sorter,
    pub strips: Strips,
    pub ribbons: Ribbons,
    pub tracer: Tracer,
    pub joining: JoiningLists,
}

impl Scratch {
    pub fn with<R>(work: impl FnOnce(&mut Self) -> R) -> R {
        thread_local!(static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });
        // Taken and not borrowed: a thread that waits for others may draw another emitter meanwhile.
        let mut scratch = SCRATCH.take().unwrap_or_default();
        let result = work(&mut scratch);
        SCRATCH.set(Some(scratch));
        result
    }
}

/// Makes room for `len` entries, with some to spare, since counts waver.
#[inline]
pub fn reserve<T>(list: &mut Vec<T>, len: usize) {
    /// Beyond a quarter more, for lists that are very short.
    const MIN_SPARE: usize = 16;
    if len > list.capacity() {
        list.reserve_exact(len + len / 4 + MIN_SPARE - list.len());
    }
}

/// Sets the length of a list that is about to be overwritten.
#[inline]
pub fn fit<T: bytemuck::Pod>(list: &mut Vec<T>, len: usize) {
    reserve(list, len);
    list.resize(len, T::zeroed());
}

/// Like [`fit`], for a list that is about as long as it was in the last frame.
#[inline]
pub fn lengthen<T: bytemuck::Pod>(list: &mut Vec<T>, len: usize) {
    /// Adding a fixed number takes no loop, whose length the CPU would mispredict.
    const USUAL_GROWTH: usize = 12;
    reserve(list, len.max(list.len() + USUAL_GROWTH));
    list.extend(std::iter::repeat_n(T::zeroed(), USUAL_GROWTH));
    list.resize(len, T::zeroed());
}

/// The first `len` entries of a working list, which never shrinks, so that it is seldom cleared.
#[inline]
pub fn at_least<T: bytemuck::Pod>(list: &mut Vec<T>, len: usize) -> &mut [T] {
    if len > list.len() {
        fit(list, len);
    }
    &mut list[..len]
}
