//! What a simulation has allocated, and when it gives that back.

use super::Simulation;
use crate::{draw::Canvas, simulate::System};

/// So many bytes are kept while it rests, so that a small effect comes and goes without allocating.
const KEPT_BYTES: usize = 32 << 10;

impl Simulation {
    /// The bytes that it has allocated for particles and trails, without their geometry.
    pub fn state_bytes(&self) -> usize {
        self.systems.iter().map(System::bytes).sum()
    }

    /// The bytes that it has allocated for geometry. That of props belongs to the program.
    pub fn geometry_bytes(&self) -> usize {
        let drawn = self.parts.iter().filter(|part| !matches!(part.source, crate::PartSource::Prop(_)));
        let kept = self.canvases.iter().flat_map(Canvas::geometries);
        drawn.map(|part| &part.geometry).chain(kept).map(|geometry| geometry.bytes()).sum()
    }

    /// Frees what it has no use for while it sleeps, or once it has finished.
    pub(super) fn rest(&mut self) {
        if self.geometry_bytes() > KEPT_BYTES {
            self.parts.clear();
            self.canvases.iter_mut().for_each(Canvas::free);
            self.drawn = false;
        }
        if self.announced && self.state_bytes() > KEPT_BYTES {
            self.systems.iter_mut().for_each(System::free);
        }
    }
}
