//! From particles to sprites and triangles.

mod body;
mod canvas;
mod feather;
mod joining;
mod line;
mod look;
mod meshes;
mod props;
mod rescaled;
mod sort;
mod sprites;
mod streak;
mod strips;
mod unfold;
mod welded;

use std::cell::Cell;

pub use body::Body;
pub use canvas::Canvas;
pub use look::{Look, Looks};
pub use props::StillProp;
pub use streak::Streak;
pub use welded::Welded;

use crate::{simulate::Pose, stroke::Metric};

/// The most vertices in the mesh particles and trails of one effect. Those beyond it are left out.
pub const MOST_VERTICES: usize = 1 << 23;
/// Toward that limit, so many indices count as a vertex, if that gives more.
pub const INDICES_PER_VERTEX: usize = 6;

/// What drawing needs to know of the node and the effect.
pub struct Stage<'a> {
    pub pose: &'a Pose,
    /// In the node's units. 0 if it is not known.
    pub viewport_width: f32,
    /// How many parts the effect may have.
    pub parts: usize,
}

impl Stage<'_> {
    /// One part's share of a limit on the whole effect.
    fn share_of(&self, limit: usize) -> usize {
        limit / self.parts.max(1)
    }
}

/// How one part's triangles are to be made.
#[derive(Clone, Copy, Debug, Default)]
struct Request {
    /// The most vertices, not counting those that smooth it.
    room: usize,
    /// The pixels to smooth it for. Without them it has its true outline.
    metric: Option<Metric>,
}

/// Working memory. All emitters on a thread share it, so it stays in the cache.
#[derive(Default)]
struct Scratch {
    sorter: sort::Sorter,
    meshes: meshes::Instances,
    feather: feather::Feather,
    strips: strips::Strips,
    /// Each particle's ribbon above its slot.
    ribbons: Vec<u64>,
}

impl Scratch {
    fn with<R>(work: impl FnOnce(&mut Self) -> R) -> R {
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
fn reserve<T>(list: &mut Vec<T>, len: usize) {
    if len > list.capacity() {
        list.reserve_exact(len + len / 4 + 16 - list.len());
    }
}

/// Sets the length of a list that is about to be overwritten.
#[inline]
fn fit<T: bytemuck::Pod>(list: &mut Vec<T>, len: usize) {
    reserve(list, len);
    list.resize(len, T::zeroed());
}

/// The first `len` entries of a working list, which never shrinks, so that it is seldom cleared.
#[inline]
fn room<T: bytemuck::Pod>(list: &mut Vec<T>, len: usize) -> &mut [T] {
    if len > list.len() {
        fit(list, len);
    }
    &mut list[..len]
}
