//! The geometry of an emitter's particles or trails, from frame to frame.

use std::sync::Arc;

use emberlay_base::Rect;

use super::{
    context::{DrawContext, Request},
    particles::draw_particles,
    rescaled::{Rescaled, SCALE_TOLERANCE},
    trails::draw_trails,
};
use crate::{
    compile::CompiledEmitter,
    geometry::Geometry,
    part::{GeometryPart, PartSource},
    simulate::EmitterState,
    stroke::Metric,
};

/// The geometry of one part.
#[derive(Clone, Debug, Default)]
pub struct PartBuffer {
    /// `None` while a [`GeometryPart`] holds the geometry.
    geometry: Option<Arc<Geometry>>,
    /// For a host that holds one frame's geometry while the next is made.
    spare: Option<Arc<Geometry>>,
    /// How many vertices the parts behind it have left for it.
    room: usize,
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

impl PartBuffer {
    pub fn take_back(&mut self, geometry: Arc<Geometry>) {
        self.geometry = Some(geometry);
    }

    /// The bytes in the buffer, without what a [`GeometryPart`] holds.
    #[inline]
    pub fn bytes(&self) -> usize {
        let bytes = |geometry: &Arc<Geometry>| geometry.bytes();
        let others = self.smoothing.as_ref().map_or(0, |smoothing| smoothing.others.geometries().map(bytes).sum());
        self.geometry.as_ref().map_or(0, bytes) + self.spare.as_ref().map_or(0, bytes) + others
    }

    /// Forgets the primitives and keeps their memory, for a part that may be drawn in another way from now on.
    pub fn clear(&mut self) {
        for geometry in [&mut self.geometry, &mut self.spare] {
            match geometry.as_mut().and_then(Arc::get_mut) {
                Some(unshared) => unshared.clear(),
                None => *geometry = None,
            }
        }
    }

    pub fn free(&mut self) {
        self.trim(0);
        self.smoothing.iter_mut().for_each(|smoothing| smoothing.others = Rescaled::default());
    }

    /// Frees a geometry that takes more than this.
    pub fn trim(&mut self, max_bytes: usize) {
        for geometry in [&mut self.geometry, &mut self.spare] {
            geometry.take_if(|geometry| geometry.bytes() > max_bytes);
        }
    }

    /// Hands the geometry to a part. `index` is the buffer's own.
    pub fn lend(&mut self, index: usize, source: PartSource, emitter: &CompiledEmitter) -> GeometryPart {
        let space = match (source, &emitter.modules.trail) {
            (PartSource::Trails(_), Some(trail)) => trail.space,
            _ => emitter.spaces.space,
        };
        GeometryPart { source, space, geometry: self.geometry.take().unwrap_or_default(), buffer: index }
    }

    /// Call it in each frame, whether or not the part is drawn.
    #[inline]
    pub fn next_frame(&mut self) {
        if let Some(smoothing) = &mut self.smoothing {
            smoothing.others.next_frame();
            smoothing.made_for = smoothing.wanted;
        }
    }

    /// Draws the particles or trails of one emitter, and says whether there are any to see. The vertices are taken from
    /// `room`.
    #[inline]
    pub fn draw(
        &mut self,
        part: &mut GeometryPart,
        emitter: &CompiledEmitter,
        state: &mut EmitterState,
        context: &DrawContext,
        room: &mut usize,
    ) -> bool {
        let is_ours = |geometry: &Arc<Geometry>| Arc::strong_count(geometry) == 1;
        if !is_ours(&part.geometry) {
            let spare = self.spare.take().filter(is_ours).unwrap_or_default();
            self.spare = Some(std::mem::replace(&mut part.geometry, spare));
        }
        let geometry = Arc::make_mut(&mut part.geometry);
        self.room = *room;
        let mut request = Request { room: *room, metric: None };
        if let Some(smoothing) = &self.smoothing {
            request.metric = smoothing.wanted;
        }
        self.overflowed |= !fill(geometry, part.source, emitter, state, context, request);
        state.lookahead.note_draw(geometry);
        *room = room.saturating_sub(geometry.vertex_count());
        if geometry.is_empty() || !Rect::is_finite(geometry.bounds) {
            // A part that is not drawn is not painted, so a scale that has spoilt it would never be replaced.
            self.smoothing = self.smoothing.take().filter(|_| geometry.vertex_count() == 0);
            return false;
        }
        true
    }

    /// Strips that suit `metric`: the part's own if they can, or else another version.
    pub fn smoothed(
        &mut self,
        part: &mut GeometryPart,
        metric: Metric,
        emitter: &CompiledEmitter,
        state: &mut EmitterState,
        context: &DrawContext,
    ) -> Arc<Geometry> {
        let source = part.source;
        let request = Request { room: self.room, metric: Some(metric) };
        let mut draw = |geometry: &mut Geometry| _ = fill(geometry, source, emitter, state, context, request);
        let smoothing = self.smoothing.get_or_insert_default();
        let gap = smoothing.made_for.map_or(f32::INFINITY, |made_for| made_for.gap(&metric));
        // The first copy in a frame sets the scale. For the others a draw list holds the geometry already.
        if let Some(geometry) = Arc::get_mut(&mut part.geometry) {
            smoothing.wanted = Some(metric);
            if gap > SCALE_TOLERANCE {
                draw(geometry);
                smoothing.made_for = Some(metric);
            }
        } else if gap > SCALE_TOLERANCE
            && let Some((other, other_gap)) = smoothing.others.get(&metric, context, draw)
            && other_gap < gap
        {
            return other.clone();
        }
        part.geometry.clone()
    }
}

/// Overwrites the geometry, and says whether all of the part is in it.
#[inline]
fn fill(
    geometry: &mut Geometry,
    source: PartSource,
    emitter: &CompiledEmitter,
    state: &mut EmitterState,
    context: &DrawContext,
    request: Request,
) -> bool {
    match (source, &emitter.draw, &emitter.modules.trail) {
        (PartSource::Trails(_), _, Some(trail)) => draw_trails(trail, emitter, state, context, request, geometry),
        (_, Some(draw), _) => draw_particles(draw, emitter, state, context, request, geometry),
        _ => true,
    }
}
