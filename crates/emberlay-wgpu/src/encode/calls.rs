//! Turns a layer's batches into draw calls, each with the quickest [`Variant`](crate::variant::Variant) that suits it.
//!
//! A batch is one call, unless that would make many pixels wait for what a few draws need. Then a rare draw, or a crowd
//! of particles, has a call of its own.

use std::ops::Range;

use emberlay::{
    DrawList, Segment, Shader,
    list::{Batch, Blending, DrawCommand, GeometryRef, Kernel, Layer, LayerContent, Primitives, Source, Step},
};

use super::{Canvas, Encoder, coverage::Slots, draws::EncodedDraw};
use crate::{
    Background,
    frame::Call,
    layout::{SMOOTH, flag},
    pipelines::BlendMode,
    variant::Needs,
};

/// Fewer pixels than this beside a rare draw lose less in its variant than another call would cost.
const MIN_PIXELS_APART: f32 = 256.0 * 256.0;
/// This many particles in a row are a crowd.
const MIN_CROWD: u32 = 2000;
/// Trails with this many points in a row are drawn apart from their particles too.
const MIN_TRAIL_POINTS: u32 = 10_000;
/// What a primitive costs by itself, counted in pixels.
const PIXELS_PER_PRIMITIVE: f32 = 64.0;

/// A draw on its way into a call.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlannedDraw {
    /// Among the list's draws.
    index: u32,
    segment: Segment,
    kind: Kind,
    /// A guess at its cost.
    pixels: f32,
    primitives: u32,
}

/// Neighbours of one kind share a call.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Plain,
    Particles,
    Trails,
    /// It has extras, or is drawn with a neighbour that has.
    Rare,
}

/// What a batch binds. Neighbours that agree in it, which only a segment's end keeps apart, are planned together.
#[derive(Clone)]
struct BatchState<'a> {
    mode: BlendMode,
    shader: Option<&'a Shader>,
    bindings: wgpu::BindGroup,
}

impl BatchState<'_> {
    /// Such a batch is drawn twice, and must be finished before the next begins.
    fn replaces(&self) -> bool {
        self.mode == BlendMode::Whole(Blending::Replace)
    }
}

impl PartialEq for BatchState<'_> {
    fn eq(&self, other: &Self) -> bool {
        let key = |state: &Self| (state.mode, state.shader.map(Shader::id));
        key(self) == key(other) && self.bindings == other.bindings
    }
}

impl PlannedDraw {
    fn new(list: &DrawList, index: u32, draw: &DrawCommand, segment: Segment) -> Self {
        let (primitives, kind) = match &draw.primitives {
            Primitives::Sprites(range) if draw.geometry != GeometryRef::Own => (range.len(), Kind::Particles),
            Primitives::Sprites(range) => (range.len(), Kind::Plain),
            Primitives::Triangles(range) => (range.len() / 3, Kind::Plain),
            Primitives::Strips(range) => (range.len(), Kind::Trails),
            Primitives::Copies(..) => (draw.triangle_numbers(list.geometry(draw.geometry)).len(), Kind::Particles),
        };
        let kind = if draw.extras.is_some() { Kind::Rare } else { kind };
        let pixels = draw.bounds.size().element_product() + PIXELS_PER_PRIMITIVE * primitives as f32;
        Self { index, segment, kind, pixels, primitives: primitives as u32 }
    }
}

fn is_of_quads(draw: &DrawCommand) -> bool {
    match draw.primitives {
        Primitives::Sprites(_) | Primitives::Strips(_) => true,
        Primitives::Triangles(_) | Primitives::Copies(..) => false,
    }
}

/// Changes the kinds of the draws that are not worth a call of their own.
fn join_small_runs(draws: &mut [PlannedDraw]) {
    let count = draws.len();
    let set_kind = |run: &mut [PlannedDraw], kind| run.iter_mut().for_each(|draw| draw.kind = kind);
    for (kind, least, instead) in
        [(Kind::Trails, MIN_TRAIL_POINTS, Kind::Particles), (Kind::Particles, MIN_CROWD, Kind::Plain)]
    {
        for run in draws.chunk_by_mut(|a, b| a.kind == b.kind).filter(|run| run[0].kind == kind) {
            if run.iter().map(|draw| draw.primitives).fold(0, u32::saturating_add) < least {
                set_kind(run, instead);
            }
        }
    }
    for run in draws.chunk_by_mut(|a, b| (a.kind == Kind::Rare) == (b.kind == Kind::Rare)) {
        if run.len() < count && run.iter().map(|draw| draw.pixels).sum::<f32>() < MIN_PIXELS_APART {
            set_kind(run, Kind::Rare);
        }
    }
}

impl<'a> Encoder<'a> {
    pub(super) fn calls(&mut self, layer: &Layer, canvas: Canvas) {
        let list = self.list;
        let mut planned = std::mem::take(self.planned);
        let mut state = None;
        for batch in list.batches_of(layer) {
            let Some(next) = self.batch_state(batch, canvas) else { continue };
            if let Some(state) = state.replace(next.clone()).filter(|state| *state != next || state.replaces()) {
                self.flush(&mut planned, &state, canvas);
            }
            let draws = batch.draws.clone().zip(list.draws_in(batch));
            planned.extend(draws.map(|(index, draw)| PlannedDraw::new(list, index, draw, batch.segment)));
        }
        if let Some(state) = state {
            self.flush(&mut planned, &state, canvas);
        }
        *self.planned = planned;
    }

    fn batch_state(&mut self, batch: &Batch, canvas: Canvas) -> Option<BatchState<'a>> {
        let list = self.list;
        let draws = list.draws_in(batch);
        let first = draws.first()?;
        let mut textures = draws.iter().filter_map(|draw| Some(&list.textures()[draw.texture? as usize]));
        let own = textures.find(|texture| !texture.is_shared()).and_then(|texture| self.bound_texture(texture));
        let occluder = draws.iter().find_map(|draw| list.extras(draw)?.occluder.as_ref());
        let occluder =
            occluder.and_then(|occluder| self.frame.pictures.models.get(&occluder.picture.id)?.depth.as_ref());
        let bind = || self.pipelines.bind_batch(self.gpu, own.as_ref(), occluder, None);
        let bindings = match &own {
            Some(own) if occluder.is_none() => self.written.bindings.entry(own.clone()).or_insert_with(bind).clone(),
            Some(_) | None => bind(),
        };
        Some(BatchState {
            mode: match draws {
                [only] if self.overwrites(only, canvas) => BlendMode::Overwrite,
                _ => BlendMode::Whole(first.blending.on_background(canvas.is_opaque)),
            },
            shader: list.extras(first).and_then(|extras| Some(&extras.shader.as_ref()?.shader)),
            bindings,
        })
    }

    /// Whether a draw is a backdrop that leaves nothing of the pixels that it touches.
    fn overwrites(&self, draw: &DrawCommand, canvas: Canvas) -> bool {
        let is_uncovered = draw.opacity >= 1.0 && draw.chain.is_empty() && draw.clip == draw.bounds;
        draw.blending == Blending::Replace && is_uncovered && (!canvas.is_opaque || self.shows_opaque_blur(draw))
    }

    /// Whether a draw shows a background that is known, and only blurred.
    fn shows_opaque_blur(&self, draw: &DrawCommand) -> bool {
        let list = self.list;
        let source = draw.texture.map(|texture| &list.textures()[texture as usize].source);
        let Some(&Source::Layer(mut layer)) = source.filter(|_| draw.extras.is_none()) else { return false };
        while let LayerContent::Step(step) = list.layers()[layer as usize].content {
            let Step { input, kernel: Kernel::Resample(_), ops, base: None } = &list.steps()[step as usize] else {
                return false;
            };
            if !ops.ops.is_empty() {
                return false;
            }
            layer = input.layer;
        }
        !matches!(self.background, Background::Unknown)
    }

    fn flush(&mut self, planned: &mut Vec<PlannedDraw>, state: &BatchState, canvas: Canvas) {
        join_small_runs(planned);
        if state.replaces() {
            self.call(planned, &BatchState { mode: BlendMode::Erase, ..state.clone() }, canvas);
        }
        planned.chunk_by(|a, b| a.kind == b.kind).for_each(|run| self.call(run, state, canvas));
        planned.clear();
    }

    /// Encodes draws that share a pipeline and a uniform. Each segment's are a [`Call`], which joins its neighbours
    /// when they are painted together.
    fn call(&mut self, run: &[PlannedDraw], state: &BatchState, canvas: Canvas) {
        let list = self.list;
        let draw_of = |planned: &PlannedDraw| &list.draws()[planned.index as usize];
        let mut slots = Slots::default();
        slots.uniform.header.picture = canvas.picture;
        // The largest draw has the first pick of the slots.
        if let Some(largest) = run.iter().max_by(|a, b| a.pixels.total_cmp(&b.pixels)).filter(|_| run.len() > 1) {
            self.place_coverage(draw_of(largest), canvas.bounds, &mut slots);
        }
        let are_quads = run.iter().all(|planned| is_of_quads(draw_of(planned)));
        if are_quads {
            self.records.align_to_quad();
        }
        let mut needs = Needs::default();
        let first_record = self.records.len();
        for planned in run {
            let white = (state.mode == BlendMode::Erase).then(|| DrawCommand {
                texture: None,
                extras: None,
                ..draw_of(planned).clone()
            });
            let EncodedDraw { mut record, vertices, view_flags } =
                self.draw(white.as_ref().unwrap_or(draw_of(planned)), canvas.target);
            self.cover(draw_of(planned), canvas.bounds, &mut slots, &mut record);
            needs.flags |= record.flags | view_flags | flag(draw_of(planned).smooth_below > 0.0, SMOOTH);
            needs.copies |= matches!(draw_of(planned).primitives, Primitives::Copies(..));
            self.records.push(record, vertices);
        }
        let pipeline = self.pipelines.drawing(self.gpu, canvas.target, state.mode, needs, state.shader);
        let uniform = self.frame.uniforms.push(self.gpu, slots.uniform);
        let mut records: Range<usize> = first_record..first_record;
        for part in run.chunk_by(|a, b| a.segment == b.segment) {
            records = records.end..records.end + part.len();
            self.frame.calls.push(Call {
                pipeline: pipeline.clone(),
                bindings: state.bindings.clone(),
                uniform,
                are_quads,
                vertices: self.records.vertices(records.clone()),
                segment: part[0].segment,
            });
        }
    }
}
