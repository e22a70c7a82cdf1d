//! From particles to sprites and triangles.

mod body;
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

use std::{cell::Cell, sync::Arc};

pub use body::Body;
pub use line::StillLine;
pub use look::{Look, Looks};
pub use props::build_prop;
pub use streak::Streak;

use self::rescaled::{NEAR, Rescaled};
use crate::{
    Geometry, Part, PartSource, Rect,
    compile::Plan,
    simulate::{Pose, System},
    stroke::Metric,
};

/// The most vertices in one part. Mesh particles and trails beyond it are left out.
pub const MOST_VERTICES: usize = 1 << 23;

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
    /// For strips that have been painted.
    smoothing: Option<Box<Smoothing>>,
}

/// The scales that a part's strips are painted at.
#[derive(Clone, Debug, Default)]
struct Smoothing {
    /// What the part's geometry was made for.
    made_for: Option<Metric>,
    /// What the next frame's will be made for.
    wanted: Option<Metric>,
    others: Rescaled,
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

    /// All that it holds, without what is away in a [`Part`].
    pub fn geometries(&self) -> impl Iterator<Item = &Arc<Geometry>> {
        let others = self.smoothing.iter().flat_map(|smoothing| smoothing.others.geometries());
        self.geometry.iter().chain(&self.spare).chain(others)
    }

    /// Frees its geometry.
    pub fn free(&mut self) {
        (self.geometry, self.spare) = (None, None);
        self.smoothing.iter_mut().for_each(|smoothing| smoothing.others = Rescaled::default());
    }

    /// Begins a frame for a prop, whose geometry the program has.
    pub fn keep_still(&mut self) {
        self.geometry = None;
        self.smoothing.iter_mut().for_each(|smoothing| smoothing.others.next_frame(false));
    }

    /// Strips that suit `metric`: the part's `own` if they can, or else another version. `draw` makes them.
    pub fn smoothed<'a>(
        &'a mut self,
        own: &'a mut Arc<Geometry>,
        metric: Metric,
        draw: impl FnOnce(&mut Geometry),
    ) -> &'a Arc<Geometry> {
        let smoothing = self.smoothing.get_or_insert_default();
        let gap = smoothing.made_for.map_or(f32::INFINITY, |made_for| made_for.gap(&metric));
        // The first copy in a frame sets the scale. For the others a draw list holds the geometry already.
        if let Some(geometry) = Arc::get_mut(own) {
            smoothing.wanted = Some(metric);
            if gap > NEAR {
                draw(geometry);
                smoothing.made_for = Some(metric);
            }
        } else if gap > NEAR {
            return smoothing.others.get(&metric, own, gap, draw);
        }
        own
    }

    /// The particles or trails of one emitter, if there are any to see. `index` is the canvas's own.
    pub fn draw(
        &mut self,
        index: usize,
        source: PartSource,
        plan: &Plan,
        system: &mut System,
        stage: &Stage,
    ) -> Option<Part> {
        let metric = self.smoothing.as_mut().and_then(|smoothing| {
            smoothing.others.next_frame(true);
            smoothing.made_for = smoothing.wanted;
            smoothing.wanted
        });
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
                (streak.space(plan), streak.draw(plan, system, stage, metric.as_ref(), geometry))
            }
            (_, Some(body), _) => (plan.spaces.space, body.draw(plan, system, stage, geometry)),
            _ => return None,
        };
        self.overflowed |= !whole;
        if geometry.is_empty() || !Rect::is_finite(geometry.bounds) {
            // A part that is not drawn is not painted, so a scale that has spoilt it would never be replaced.
            self.smoothing.take_if(|_| !geometry.is_empty());
            self.geometry = Some(shared);
            return None;
        }
        let strip_canvas = matches!(source, PartSource::Trails(_)).then_some(index);
        Some(Part { source, space, geometry: shared, strip_canvas })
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
