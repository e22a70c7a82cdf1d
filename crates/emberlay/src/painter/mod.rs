//! The painter keeps a stack of states and a list of pending draws. When a layer ends, its draws are sorted and
//! batched.

mod batching;
mod coverage;
mod drawing;
mod drawn_masks;
mod embedding;
mod fills;
mod frames;
mod layers;
mod looks;
mod masking;
mod order;
mod outline_cache;
mod recordings;
mod replay;
mod seams;
mod snapping;
mod stages;
mod surface;

use std::sync::Arc;

use glam::Affine2;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::snapping::EDGE_ROUNDING;
use self::{
    batching::BatchKey,
    coverage::{ChainNode, Coverage},
    drawn_masks::ShownMask,
    embedding::{Embedding, Enclosure},
    frames::CutSheet,
    layers::{LayerPicture, OpenLayer},
    looks::{Looks, Side},
    order::{Group, Pending, Queued},
    outline_cache::OutlineCache,
    seams::Seams,
};
pub use self::{
    drawing::{Glyph, Overlaps},
    embedding::Embedded,
    looks::OwnCoverage,
    order::Sort,
    recordings::RecordingId,
};
use crate::{
    Batcher, DrawList, HitId, Rect, Segment, Viewport,
    list::{DrawCommand, Hit, LayerKind, LayerPlanner, ModelPicture},
};

/// Records one frame into a [`DrawList`].
///
/// The painter works like a canvas: [`save`](Self::save), change the state (transform, clip, mask, opacity, sort,
/// isolate, look), draw, [`restore`](Self::restore). Every draw gets the whole state, whatever it is. Draws go in the order
/// of the calls, unless [`sort`](Self::sort) says otherwise. Anything that is not finite draws nothing.
#[derive(Debug)]
pub struct Painter<'a> {
    list: &'a mut DrawList,
    viewport: Viewport,
    state: State,
    segment: Segment,
    /// How many saved states lie outside the innermost [`scoped`](Self::scoped), where `restore` cannot reach.
    floor: usize,
    is_resumed: bool,
    enclosure: Option<Enclosure>,
    embedding: Option<Embedding>,
}

#[derive(Clone, Copy, Debug)]
struct State {
    transform: Affine2,
    coverage: Coverage,
    opacity: f32,
    group: Group,
    hit: Option<HitId>,
    /// An index into [`Scratch::occluders`].
    occluder: Option<usize>,
    /// Target pixels that are added to the depth of what shares the occluder's.
    depth_offset: f32,
    side: Side,
    /// From where things would lie with no look around them to target space, which may be a look's own pixels.
    target_from_flat: Affine2,
    /// How many layers are open.
    layers: usize,
}

/// The painter's working memory, which lives in the list so that it lasts from frame to frame.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    saved: Vec<State>,
    open_layers: Vec<OpenLayer>,
    pending: Vec<Pending>,
    draws: Vec<DrawCommand>,
    hits: Vec<Hit>,
    groups: u32,
    chain_nodes: Vec<ChainNode>,
    occluders: Vec<(Arc<ModelPicture>, glam::Vec2)>,
    geometry_by_address: FxHashMap<usize, u32>,
    sheets: Vec<CutSheet>,
    outlines: OutlineCache,
    order: Vec<u32>,
    queue: Vec<Queued>,
    batcher: Batcher<BatchKey>,
    seams: Seams,
    looks: Looks,
    shown_masks: FxHashMap<u64, ShownMask>,
    /// `None` for one in which nothing was drawn.
    recordings: FxHashMap<RecordingId, Option<LayerPicture>>,
    /// The output of the list that was resumed, in order.
    earlier_output: Vec<(Segment, DrawCommand)>,
    /// Of all the layers so far.
    layer_texels: u64,
    layers_read: FxHashSet<usize>,
    new_texels: Vec<u64>,
    planner: LayerPlanner,
}

impl<'a> Painter<'a> {
    /// Empties the list and starts a frame. The list is complete once the painter is finished or dropped.
    pub fn new(list: &'a mut DrawList, viewport: Viewport) -> Self {
        list.clear();
        list.scratch.looks.begin_frame();
        Self::start(list, viewport)
    }

    fn start(list: &'a mut DrawList, viewport: Viewport) -> Self {
        list.size = viewport.size;
        let state = State {
            transform: Affine2::from_scale(glam::Vec2::splat(viewport.scale)),
            coverage: Coverage::within(Rect::from_size(viewport.size.as_vec2())),
            opacity: 1.0,
            group: Group::ROOT,
            hit: None,
            occluder: None,
            depth_offset: 0.0,
            side: Side::Front,
            target_from_flat: Affine2::IDENTITY,
            layers: 0,
        };
        Self {
            list,
            viewport,
            state,
            segment: Segment::default(),
            floor: 0,
            is_resumed: false,
            enclosure: None,
            embedding: None,
        }
    }

    /// Completes the list, restoring whatever is still saved.
    pub fn finish(self) {}

    /// What the frame is painted for.
    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    /// Replaces [`Viewport::time`] for the rest of the frame, for a host whose nodes run by different clocks.
    pub fn set_time(&mut self, seconds: f32) {
        self.viewport.time = seconds;
    }

    /// Remembers the state until the matching [`restore`](Self::restore).
    pub fn save(&mut self) {
        self.list.scratch.saved.push(self.state);
    }

    /// Returns to the state of the matching [`save`](Self::save). Without one it does nothing.
    pub fn restore(&mut self) {
        if self.list.scratch.saved.len() > self.floor
            && let Some(saved) = self.list.scratch.saved.pop()
        {
            self.return_to(saved);
        }
    }

    /// Runs `paint`, and then returns to the present state, whatever `paint` saved or restored.
    pub fn scoped<R>(&mut self, paint: impl FnOnce(&mut Self) -> R) -> R {
        let state = self.state;
        let depth = self.list.scratch.saved.len();
        let outer_floor = std::mem::replace(&mut self.floor, depth);
        let result = paint(self);
        self.floor = outer_floor;
        self.list.scratch.saved.truncate(depth);
        self.return_to(state);
        result
    }

    fn return_to(&mut self, state: State) {
        self.close_layers_above(state.layers);
        self.state = State { layers: self.list.scratch.open_layers.len(), ..state };
    }

    /// Places what follows: `transform` leads from its coordinates to the present ones.
    pub fn transform(&mut self, transform: Affine2) {
        self.state.transform *= transform;
    }

    /// Moves what follows.
    pub fn translate(&mut self, offset: glam::Vec2) {
        self.transform(Affine2::from_translation(offset));
    }

    /// From the present coordinates to target space, with the viewport's scale.
    pub fn target_from_local(&self) -> Affine2 {
        self.state.transform
    }

    /// From the UI's logical pixels, as they lie with no tilt, to target space.
    pub(crate) fn target_from_ui(&self) -> Affine2 {
        let scaled = Affine2::from_scale(glam::Vec2::splat(self.viewport.scale));
        self.state.target_from_flat * self.embedding.map_or(scaled, |embedding| embedding.flat_from_ui)
    }

    /// Replaces the transform, as when clipping by a node that is no ancestor. Clips and masks stay where they are.
    pub fn set_target_from_local(&mut self, transform: Affine2) {
        self.state.transform = transform;
    }

    /// Fades each draw that follows. Opacities multiply.
    pub fn opacity(&mut self, opacity: f32) {
        self.state.opacity *= if opacity > 0.0 { opacity.min(1.0) } else { 0.0 };
    }

    /// What each draw that follows is faded by. It is 1 again inside an isolated group.
    pub fn current_opacity(&self) -> f32 {
        self.state.opacity
    }

    /// The pixels of the target that the clips and masks may leave visible.
    pub fn visible_rect(&self) -> Rect {
        self.state.coverage.visible
    }

    /// Whether any of a rectangle in the present coordinates may be visible. Opacity does not count.
    pub fn is_visible(&self, rect: Rect) -> bool {
        rect.transform(self.state.transform).overlaps(self.visible_rect())
    }

    /// Starts a new segment of the output, which a host can paint by itself between draws of its own.
    ///
    /// Nothing is sorted or batched across segments. Draws before the first call are in the default segment, and an
    /// isolated group belongs to the segment in which it ends.
    pub fn split(&mut self) -> Segment {
        self.segment.0 += 1;
        self.segment
    }
}

impl Drop for Painter<'_> {
    fn drop(&mut self) {
        self.close_layers_above(0);
        self.queue_pending(0);
        self.end_layer(LayerKind::Color, Rect::from_size(self.viewport.size.as_vec2()), true);
        self.collect_hits();
        let mut planner = std::mem::take(&mut self.list.scratch.planner);
        planner.plan(self.list);
        let scratch = &mut self.list.scratch;
        scratch.planner = planner;
        scratch.layer_texels = 0;
        scratch.looks.end_frame();
        scratch.shown_masks.clear();
        scratch.recordings.clear();
        scratch.earlier_output.clear();
        scratch.saved.clear();
        scratch.draws.clear();
        scratch.hits.clear();
        scratch.groups = 0;
        scratch.chain_nodes.clear();
        scratch.occluders.clear();
        scratch.sheets.clear();
        scratch.geometry_by_address.clear();
        scratch.outlines.forget_unused(self.is_resumed);
    }
}
