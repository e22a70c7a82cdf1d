//! A node that has filters, a backdrop, a tilt, a face or a blend.

use std::mem;

use emberlay::{
    OwnCoverage, Painter, RoundedRect,
    look::{LookBox, LookView},
};
use glam::DAffine2;
use slotmap::Key;

use super::{MAX_EXACT_LENGTH, OwnClip, PaintWalk, PlacedBox};
use crate::{NodeId, budget::painted_look, tree::Node};

impl PaintWalk<'_> {
    /// Paints a node's content and children under its look, clip and mask.
    pub(super) fn with_look(&mut self, painter: &mut Painter, id: NodeId, target_from_local: DAffine2) {
        let look = self.tree[id].look();
        let flattens = look.flattens();
        if !self.tree.budget.draw(painted_look(look)) {
            return;
        }
        let target_from_scene = self.target_from_scene;
        let was_back_seen = self.is_back_seen;
        let moved = self.enter_look(painter, id, target_from_local);
        // With nothing in view the painter opens no layer, which an unmasked child would then be drawn outside.
        if !(flattens && painter.visible_rect().is_empty()) {
            let node = &self.tree[id];
            // A look's layer is all the isolation that is needed, unless the node's own coverage is inside it.
            let is_covered = node.desc.clip.is_some() || node.desc.mask.is_some();
            let isolates = match flattens {
                true => is_covered && (node.desc.isolate || node.has_unmasked_children()),
                false => node.desc.isolate,
            };
            if isolates {
                painter.isolate();
            }
            let inner_from_local = inner_from_local(painter, node, moved * target_from_local);
            self.target_from_scene = moved * target_from_scene;
            painter.set_target_from_local(inner_from_local.as_affine2());
            self.inside(painter, id, inner_from_local);
        }
        self.target_from_scene = target_from_scene;
        self.is_back_seen = was_back_seen;
    }

    /// Gives the transform from the target's pixels to those that the look is painted in.
    fn enter_look(&mut self, painter: &mut Painter, id: NodeId, target_from_local: DAffine2) -> DAffine2 {
        let node = &mut self.tree[id];
        let frame = PlacedBox::new(node.size, target_from_local);
        let look_box = LookBox::new(RoundedRect::new(frame.rect, node.shape().radius)).with_id(id.data().as_ffi());
        let LookView { tilt, face, blend, .. } = node.look();
        // A drawn mask is painted while the painter holds the filters, and needs the whole tree.
        let [filters, backdrop] = [&mut node.desc.filters, &mut node.desc.backdrop].map(mem::take);
        let look = LookView { filters: &filters, backdrop: &backdrop, tilt, face, blend };
        if !tilt.is_flat() {
            self.is_back_seen = tilt.shows_back();
        }

        let target_from_scene = self.target_from_scene;
        painter.set_target_from_local(frame.target_from_local);
        let moved = painter.look_with(look, look_box, self.filter_resources, |painter, part, moved| {
            let moved = moved.as_daffine2();
            self.target_from_scene = moved * target_from_scene;
            let inner_from_local = inner_from_local(painter, &self.tree[id], moved * target_from_local);
            match part {
                OwnCoverage::Mask => self.mask(painter, id, inner_from_local, OwnClip::Pending),
                OwnCoverage::Clip => self.clip(painter, id, inner_from_local),
            }
        });
        let desc = &mut self.tree[id].desc;
        desc.filters = filters;
        desc.backdrop = backdrop;
        moved.as_daffine2()
    }
}

/// From a node to its look's pixels, given that transform as it was worked out through the outer ones.
///
/// That one is rounded differently wherever the node lies, so a picture could not be kept. The painter's own is the
/// same everywhere, but too coarse for a long node.
fn inner_from_local(painter: &Painter, node: &Node, through_outer: DAffine2) -> DAffine2 {
    if node.size.max_element() > MAX_EXACT_LENGTH { through_outer } else { painter.target_from_local().as_daffine2() }
}
