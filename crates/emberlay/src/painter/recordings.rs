//! Layers that are drawn once, and then used by name any number of times in the same frame.

use super::{
    Painter,
    fills::share_of,
    layers::{LayerPicture, LayerRole},
};
use crate::{Rect, list::LayerKind};

/// The host's name for a recording, which lasts until the painter is finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RecordingId(pub u64);

impl Painter<'_> {
    /// Keeps whatever `draw` paints as the coverage of [`MaskShape::recorded`](crate::MaskShape::recorded).
    ///
    /// Coverage is that of [`mask_by_drawing`](Self::mask_by_drawing). It costs one render pass, however many masks
    /// read it. While `draw` runs, the recording is empty.
    pub fn record_mask(&mut self, id: RecordingId, draw: impl FnOnce(&mut Self)) {
        self.record(id, LayerRole::Mask, draw);
    }

    /// Flattens whatever `draw` paints into a picture for [`draw_recorded`](Self::draw_recorded).
    ///
    /// Groups that do not overlap can so share one render pass, and still be masked and faded each by itself.
    pub fn record_picture(&mut self, id: RecordingId, draw: impl FnOnce(&mut Self)) {
        self.record(id, LayerRole::Recording, draw);
    }

    /// Draws these pixels of a recorded picture, where they were painted.
    pub fn draw_recorded(&mut self, id: RecordingId, pixels: Rect) {
        let Some(layer) = self.recording(id, self.layer_kind()) else { return };
        let part = pixels.round_out().intersect(layer.bounds);
        if !part.is_empty() {
            self.draw_picture(layer.texture(), part, |draw| draw.uv_transform = share_of(layer.bounds, part));
        }
    }

    pub(super) fn is_recorded(&self, id: RecordingId) -> bool {
        self.list.scratch.recordings.contains_key(&id)
    }

    /// A recording that has anything in it, if it is of this kind.
    pub(super) fn recording(&self, id: RecordingId, kind: LayerKind) -> Option<LayerPicture> {
        self.list.scratch.recordings.get(&id)?.filter(|layer| layer.kind(self.list) == kind)
    }

    fn record(&mut self, id: RecordingId, role: LayerRole, draw: impl FnOnce(&mut Self)) {
        self.list.scratch.recordings.insert(id, None);
        self.open_layer(role);
        self.scoped(draw);
        let layer = self.close_layer();
        self.list.scratch.recordings.insert(id, layer);
    }
}
