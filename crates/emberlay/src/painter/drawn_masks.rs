//! Masks of whatever a closure paints.

use super::{
    Painter,
    layers::{LayerPicture, LayerRole},
};
use crate::{DrawnCoverage, Rect, Threshold, list::LayerKind};

/// A shown mask that has been drawn in this frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct ShownMask {
    /// What was visible then.
    visible: Rect,
    layer: Option<LayerPicture>,
}

impl Painter<'_> {
    /// Scales what follows by whatever `draw` paints: text, an effect, a line. That is not itself drawn.
    ///
    /// The mask's coverage is its alpha, or its brightest channel where it adds light. It costs a render pass.
    pub fn mask_by_drawing(&mut self, coverage: DrawnCoverage, draw: impl FnOnce(&mut Self)) {
        let layer = self.draw_mask_layer(draw);
        self.mask_by_layer(layer, coverage);
    }

    /// Short for [`mask_by_drawing`](Self::mask_by_drawing): shows what follows only where `draw` paints.
    pub fn drawn_mask(&mut self, threshold: Threshold, draw: impl FnOnce(&mut Self)) {
        self.mask_by_drawing(threshold.into(), draw);
    }

    /// Short for [`mask_by_drawing`](Self::mask_by_drawing): hides what follows where `draw` paints.
    pub fn drawn_mask_inverted(&mut self, threshold: Threshold, draw: impl FnOnce(&mut Self)) {
        self.mask_by_drawing(DrawnCoverage { threshold, inverted: true }, draw);
    }

    /// Like [`mask_by_drawing`](Self::mask_by_drawing), but what `draw` paints is drawn too, beneath what follows.
    ///
    /// Calls in one frame with the same `key` must paint the same, and share one pass. So shown masks inside each
    /// other cost a pass each.
    pub fn shown_mask(&mut self, key: u64, coverage: impl Into<DrawnCoverage>, mut draw: impl FnMut(&mut Self)) {
        let key = self.own_id(key);
        let visible = self.visible_rect();
        let known = self.list.scratch.shown_masks.get(&key).filter(|known| known.visible == visible).copied();
        let layer = known.map_or_else(|| self.draw_mask_layer(&mut draw), |known| known.layer);
        self.list.scratch.shown_masks.insert(key, ShownMask { visible, layer });
        match (self.layer_kind(), layer) {
            (LayerKind::Color, _) => self.scoped(draw),
            // Inside a mask nothing is hit and blending is the same, so the layer can stand for its draws.
            (LayerKind::Mask, Some(layer)) => self.draw_picture(layer.texture(), layer.bounds, |_| {}),
            (LayerKind::Mask, None) => {}
        }
        self.mask_by_layer(layer, coverage.into());
    }

    pub(super) fn draw_mask_layer(&mut self, draw: impl FnOnce(&mut Self)) -> Option<LayerPicture> {
        self.open_layer(LayerRole::Mask);
        self.scoped(draw);
        self.close_layer()
    }
}
