//! Layers: isolated groups, drawn masks, and strokes that must blend once.

use glam::Affine2;

use super::{
    Painter, State,
    batching::BatchKey,
    coverage::Coverage,
    order::{Item, Pending},
};
use crate::{
    Filter, Rect,
    list::{Batch, Blending, Draw, Layer, LayerKind, Source, Texture},
};

#[derive(Debug)]
pub(super) struct OpenLayer {
    /// The state in which it began, and in which it is drawn when it ends.
    pub outer: State,
    pub kind: LayerKind,
    role: Role,
    first_pending: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Role {
    /// It is drawn, with this blending.
    Picture(Blending),
    Mask,
}

impl Painter<'_> {
    /// Flattens what follows, until the state is restored, into one picture that is then clipped, masked and faded once.
    ///
    /// Call it after the clips, masks and opacity that should act on the group. Sort groups inside are ordered inside.
    /// It costs a render pass, unless nothing in it is visible.
    pub fn isolate(&mut self) {
        self.open_layer(Role::Picture(Blending::Over));
    }

    pub(super) fn open_layer(&mut self, role: Role) {
        let outer = self.state;
        let (kind, shows) = match role {
            Role::Mask => (LayerKind::Mask, true),
            Role::Picture(_) => (self.layer_kind(), outer.opacity > 0.0),
        };
        let scratch = &mut self.list.scratch;
        scratch.open_layers.push(OpenLayer { outer, kind, role, first_pending: scratch.pending.len() });
        self.state = State {
            coverage: Coverage::within(outer.coverage.visible),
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

    /// Ends the innermost layer and returns to the state in which it began. Gives its texture, if anything is in it.
    pub(super) fn close_layer(&mut self) -> Option<(Texture, Rect)> {
        let OpenLayer { outer, kind, role, first_pending } = self.list.scratch.open_layers.pop()?;
        self.state = outer;
        let bounds = self.end_layer(first_pending, kind, None)?;
        let source = Source::Layer(self.list.layers.len() as u32 - 1);
        let texture = Texture { filter: Filter::Nearest, ..Texture::whole(source, bounds.size().as_uvec2()) };
        if let Role::Picture(blending) = role {
            self.state.hit = None;
            self.draw_picture(texture.clone(), bounds, |draw| draw.blending = blending);
        }
        Some((texture, bounds))
    }

    /// Draws a texture whose texels are the target's pixels in `bounds`.
    pub(super) fn draw_picture(&mut self, texture: Texture, bounds: Rect, adjust: impl FnOnce(&mut Draw)) {
        let Some(mut draw) = self.begin_draw(bounds, Affine2::IDENTITY) else { return };
        draw.primitives = self.push_box_sprite(bounds);
        draw.texture = Some(self.push_texture(texture));
        adjust(&mut draw);
        self.submit(&mut draw);
    }

    /// Sorts and batches the pending draws from `first` on into a layer, and returns its bounds. Unless those are given,
    /// a layer with no draws is left out. Hit areas stay pending, in order, as a part of the present group.
    pub(super) fn end_layer(&mut self, first: usize, kind: LayerKind, bounds: Option<Rect>) -> Option<Rect> {
        self.sort_pending(first);
        let list = &mut *self.list;
        let scratch = &mut list.scratch;
        let (end, mut drawn) = (scratch.pending.len(), Rect::NOTHING);
        let segment = if scratch.open_layers.is_empty() { self.segment } else { Default::default() };
        scratch.batcher.clear();
        for &index in &scratch.order {
            let pending = &scratch.pending[index as usize];
            match pending.item {
                Item::Draw(at) => {
                    let draw = &scratch.draws[at as usize];
                    let key = BatchKey::of(draw, pending.segment, &list.textures, &list.extras);
                    scratch.batcher.add(at, key, draw.bounds);
                    drawn = drawn.union(draw.bounds);
                }
                hit => scratch.pending.push(Pending { segment, group: self.state.group, item: hit }),
            }
        }
        let first_batch = list.batches.len() as u32;
        for batch in scratch.batcher.batches() {
            let start = list.draws.len() as u32;
            // The usual frame is one batch in the order of painting, and needs no copy.
            if bounds.is_some()
                && start == 0
                && batch.members.iter().map(|member| member.draw).eq(0..scratch.draws.len() as u32)
            {
                std::mem::swap(&mut list.draws, &mut scratch.draws);
            } else {
                list.draws.extend(batch.members.iter().map(|member| scratch.draws[member.draw as usize].clone()));
            }
            list.batches.push(Batch { draws: start..list.draws.len() as u32, segment: batch.key.segment });
        }
        scratch.pending.drain(first..end);
        let bounds = bounds.or((!drawn.is_empty()).then_some(drawn))?;
        list.layers.push(Layer { bounds, kind, batches: first_batch..list.batches.len() as u32 });
        Some(bounds)
    }
}
