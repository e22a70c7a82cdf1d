//! From particles to sprites and triangles.

mod body;
mod look;
mod meshes;
mod props;
mod sort;
mod sprites;
mod streak;
mod strips;

use std::{cell::Cell, sync::Arc};

pub use body::Body;
pub use look::{Look, Looks};
pub use props::build_prop;
pub use streak::Streak;

use crate::{
    Geometry, Part, PartSource, Rect,
    compile::Plan,
    simulate::{Pose, System},
};

/// The most vertices in one part. Mesh particles and trails beyond it are left out.
const MOST_VERTICES: usize = 1 << 23;

/// What drawing needs to know of the node.
pub struct Stage<'a> {
    pub pose: &'a Pose,
    /// In the node's units. 0 if it is not known.
    pub viewport_width: f32,
}

/// The geometry of one part.
#[derive(Clone, Debug, Default)]
pub struct Canvas {
    /// It is away while it is in a [`Part`].
    geometry: Option<Arc<Geometry>>,
    /// For a host that holds one frame's geometry while the next is made.
    spare: Option<Arc<Geometry>>,
    /// Whether something has been left out, for having too many vertices.
    pub overflowed: bool,
}

/// Working memory. All emitters on a thread share it, so it stays in the cache.
#[derive(Default)]
struct Scratch {
    sorter: sort::Sorter,
    meshes: meshes::Instances,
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

impl Canvas {
    pub fn take_back(&mut self, geometry: Arc<Geometry>) {
        self.geometry = Some(geometry);
    }

    /// The particles or trails of one emitter, if there are any to see.
    pub fn draw(&mut self, source: PartSource, plan: &Plan, system: &mut System, stage: &Stage) -> Option<Part> {
        if system.is_empty() {
            return None;
        }
        let is_ours = |geometry: &Arc<Geometry>| Arc::strong_count(geometry) == 1;
        if self.geometry.as_ref().is_some_and(|geometry| !is_ours(geometry)) {
            std::mem::swap(&mut self.geometry, &mut self.spare);
        }
        let mut shared = self.geometry.take().filter(is_ours).unwrap_or_default();
        let geometry = Arc::make_mut(&mut shared);
        let (space, whole) = match (source, &plan.body, &plan.streak) {
            (PartSource::Trails(_), _, Some(streak)) => {
                (streak.space(plan), Scratch::with(|scratch| streak.draw(plan, system, stage, scratch, geometry)))
            }
            (_, Some(body), _) => (plan.spaces.space, body.draw(plan, system, stage, geometry)),
            _ => return None,
        };
        self.overflowed |= !whole;
        if geometry.is_empty() || !Rect::is_finite(geometry.bounds) {
            self.geometry = Some(shared);
            return None;
        }
        Some(Part { source, space, geometry: shared })
    }
}

/// Sets the length of a list that is about to be overwritten. It grows with room to spare, since counts waver.
#[inline]
fn fit<T: bytemuck::Pod>(list: &mut Vec<T>, len: usize) {
    if len > list.capacity() {
        list.reserve_exact(len + len / 4 + 16 - list.len());
    }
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
