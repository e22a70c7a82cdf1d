//! Mask layers that are drawn once, and then used by name any number of times in the same frame.

use super::{Painter, layers::LayerPicture};

/// The host's name for a recording, which lasts until the painter is finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RecordingId(pub u64);

impl Painter<'_> {
    /// Keeps whatever `draw` paints as the coverage of [`MaskShape::recorded`](crate::MaskShape::recorded).
    ///
    /// Coverage is that of [`mask_by_drawing`](Self::mask_by_drawing). It costs one render pass, however many masks
    /// read it. While `draw` runs, the recording is empty. Recording under the same name again changes only the masks
    /// that follow.
    pub fn record_mask(&mut self, id: RecordingId, draw: impl FnOnce(&mut Self)) {
        self.list.scratch.recordings.insert(id, None);
        let layer = self.draw_mask_layer(draw);
        self.list.scratch.recordings.insert(id, layer);
    }

    pub(super) fn is_recorded(&self, id: RecordingId) -> bool {
        self.list.scratch.recordings.contains_key(&id)
    }

    /// A recording that has anything in it.
    pub(super) fn recording(&self, id: RecordingId) -> Option<LayerPicture> {
        *self.list.scratch.recordings.get(&id)?
    }
}
