//! Layers: isolated groups, looks, drawn masks, and strokes that must blend once.

use glam::Affine2;

use super::{Painter, State, batching::BatchKey, coverage::Coverage, order::Queued};
use crate::{
    Filter, Rect,
    list::{Batch, Blending, DrawCommand, Layer, LayerContent, LayerKind, Source, Texture},
};

#[derive(Debug)]
pub(super) struct OpenLayer {
    /// The state in which the layer began, and in which it is drawn when it ends.
    pub outer: State,
    pub kind: LayerKind,
    /// Whole pixels of the layer's own space, outside which nothing is drawn.
    pub room: Rect,
    /// The index of a [`HitSpace`](crate::list::HitSpace), if the layer has pixels of its own.
    pub hit_space: Option<u32>,
    role: LayerRole,
    first_pending: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum LayerRole {
    /// The layer is drawn, with this blending.
    Picture(Blending),
    Mask,
    /// The layer is filtered or tilted, and then drawn.
    Look,
}

/// A layer that has ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct LayerPicture {
    pub index: u32,
    pub bounds: Rect,
}

impl LayerPicture {
    pub fn texture(self) -> Texture {
        Texture { filter: Filter::Nearest, ..Texture::whole(Source::Layer(self.index), self.bounds.size().as_uvec2()) }
    }
}

impl Painter<'_> {
    /// Flattens what follows, until the state is restored, into one picture that is then clipped, masked and faded
    /// once.
    ///
    /// Call this after the clips, masks and opacity that should act on the group. Sort groups inside are ordered
    /// inside. The group costs a render pass, unless nothing in it is visible.
    pub fn isolate(&mut self) {
        self.open_layer(LayerRole::Picture(Blending::Over));
    }

    pub(super) fn open_layer(&mut self, role: LayerRole) {
        self.open_layer_over(role, self.visible_rect(), None);
    }

    pub(super) fn open_layer_over(&mut self, role: LayerRole, room: Rect, hit_space: Option<u32>) {
        let outer = self.state;
        let (kind, shows) = match role {
            LayerRole::Mask => (LayerKind::Mask, true),
            LayerRole::Picture(_) | LayerRole::Look => (self.layer_kind(), outer.opacity > 0.0),
        };
        let scratch = &mut self.list.scratch;
        scratch.open_layers.push(OpenLayer {
            outer,
            kind,
            room,
            hit_space,
            role,
            first_pending: scratch.pending.len(),
        });
        self.state = State {
            coverage: Coverage::within(room),
            opacity: if shows { 1.0 } else { 0.0 },
            layers: scratch.open_layers.len(),
            ..outer
        };
    }

    pub(super) fn layer_kind(&self) -> LayerKind {
        self.list.scratch.open_layers.last().map_or(LayerKind::Color, |layer| layer.kind)
    }

    pub(super) fn close_layers_above(&mut self, count: usize) {
        while self.list.scratch.open_layers.len() > count {
            self.close_layer();
        }
    }

    /// Ends the innermost layer and returns to the state in which it began. Gives its picture, if anything is in it.
    #[inline(never)]
    pub(super) fn close_layer(&mut self) -> Option<LayerPicture> {
        let OpenLayer { outer, kind, room, hit_space: _, role, first_pending } = self.list.scratch.open_layers.pop()?;
        self.state = outer;
        self.queue_pending(first_pending);
        if let LayerRole::Look = role {
            self.close_look(kind);
            return None;
        }
        let outline = matches!(role, LayerRole::Picture(Blending::Over)).then(|| self.lift_edges()).flatten();
        let picture = self.end_layer(kind, room, false)?;
        if let LayerRole::Picture(blending) = role {
            self.state.hit = None;
            self.draw_picture(picture.texture(), picture.bounds, |draw| {
                draw.blending = blending;
                draw.clip = draw.clip.intersect(outline.unwrap_or(Rect::EVERYTHING));
                draw.is_fill = outline.is_some();
            });
        }
        Some(picture)
    }

    /// Draws a texture whose texels are the target's pixels in `bounds`.
    pub(super) fn draw_picture(&mut self, texture: Texture, bounds: Rect, adjust: impl FnOnce(&mut DrawCommand)) {
        let Some(mut draw) = self.begin_draw(bounds, Affine2::IDENTITY) else { return };
        draw.primitives = self.push_box_sprite(bounds);
        draw.texture = Some(self.push_texture(texture));
        draw.has_no_overlaps = true;
        adjust(&mut draw);
        self.submit(&mut draw);
    }

    /// Makes a layer of the queue, and gives its picture. One with no draws is left out, unless it is the output, which
    /// fills its `room`.
    pub(super) fn end_layer(&mut self, kind: LayerKind, room: Rect, is_output: bool) -> Option<LayerPicture> {
        let mut queue = std::mem::take(&mut self.list.scratch.queue);
        // Plain effects pass all three by, so a web page need not fetch their code.
        if queue.iter().any(|queued| self.list.scratch.draws[queued.draw as usize].is_fill) {
            self.mend_seams(&mut queue);
        }
        if self.has_pending_backdrops() {
            self.resolve_backdrops(&mut queue, kind, room, is_output);
        }
        if self.list.scratch.layer_texels > self.list.unplanned_texels() {
            self.flatten_in_stages(&mut queue, kind, is_output);
        }
        let picture = self.push_layer(&queue, kind, is_output.then_some(room));
        self.list.scratch.queue = queue;
        picture
    }

    /// Batches draws into a layer, which has their bounds unless it is given others.
    pub(super) fn push_layer(
        &mut self,
        queue: &[Queued],
        kind: LayerKind,
        bounds: Option<Rect>,
    ) -> Option<LayerPicture> {
        let list = &mut *self.list;
        let scratch = &mut list.scratch;
        let mut drawn = Rect::NOTHING;
        scratch.batcher.clear();
        let mut segment = None;
        for queued in queue {
            let draw = &scratch.draws[queued.draw as usize];
            // A deferred backdrop has yet to read the draws before it, also those that it does not overlap.
            let is_deferred = scratch.looks.defers_backdrops && draw.blending == Blending::Replace;
            if segment.replace(queued.segment) != Some(queued.segment) || is_deferred {
                scratch.batcher.seal();
            }
            scratch.batcher.add(
                queued.draw,
                BatchKey::of(draw, queued.segment, &list.textures, &list.extras),
                draw.bounds,
            );
            drawn = drawn.union(draw.bounds);
        }
        let first_batch = list.batches.len() as u32;
        for (key, members) in scratch.batcher.batches() {
            let start = list.draws.len() as u32;
            // The usual frame is one batch in the order of painting, and needs no copy.
            if bounds.is_some() && start == 0 && members.iter().copied().eq(0..scratch.draws.len() as u32) {
                std::mem::swap(&mut list.draws, &mut scratch.draws);
            } else {
                list.draws.extend(members.iter().map(|&draw| scratch.draws[draw as usize].clone()));
            }
            list.batches.push(Batch { draws: start..list.draws.len() as u32, segment: key.segment });
        }
        let bounds = bounds.or((!drawn.is_empty()).then_some(drawn))?;
        let layer = Layer::new(bounds, kind, LayerContent::Draws, first_batch..list.batches.len() as u32);
        scratch.layer_texels += layer.texels();
        list.layers.push(layer);
        Some(LayerPicture { index: list.layers.len() as u32 - 1, bounds })
    }
}
