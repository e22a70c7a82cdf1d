//! What drawing is told, and its limits.

use crate::{space::Pose, stroke::Metric};

/// The most vertices in the mesh particles and trails of one effect. Those beyond it are left out.
pub const MAX_VERTICES: usize = 1 << 23;

/// What drawing needs to know of the node and the effect.
pub struct DrawContext<'a> {
    pub pose: &'a Pose,
    /// In the node's units. 0 if it is not known.
    pub viewport_width: f32,
    /// How many parts the effect may have.
    pub parts: usize,
}

impl DrawContext<'_> {
    /// One part's share of a limit on the whole effect.
    pub fn share_of(&self, limit: usize) -> usize {
        limit / self.parts.max(1)
    }
}

/// How one part's triangles are to be made.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// The most vertices, not counting those that smooth it.
    pub room: usize,
    /// The pixels to smooth it for. Without them it has its true outline.
    pub metric: Option<Metric>,
}
