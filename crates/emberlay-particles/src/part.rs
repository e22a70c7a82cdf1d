//! What a simulation gives out: parts to draw, events, and particles to inspect.

use std::sync::Arc;

use glam::Vec3;

use crate::{geometry::Geometry, space::Space};

/// Primitives that share a material. Draw a simulation's parts in the order given.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GeometryPart {
    /// Whose material, sheet and mask it takes.
    pub source: PartSource,
    /// Whether the part is placed by the node or by the world. Both are in effect units with y up, and the view is applied.
    pub space: Space,
    /// The primitives, with true bounds. Let go of it before the next frame, and its memory is used again.
    pub geometry: Arc<Geometry>,
    /// The index of its source among the program's.
    pub(crate) buffer: usize,
}

/// What a [`GeometryPart`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PartSource {
    /// The particles of the emitter with this index. Sprites and copies name a frame of its sheet.
    Particles(usize),
    /// The trails of the emitter with this index.
    Trails(usize),
    /// The prop with this index, in its colour. A mesh's one frame is the [`cell`](crate::Region::cell) of its region.
    Prop(usize),
}

/// Something that happened while a simulation advanced.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Nothing is alive, and nothing more will be emitted.
    Finished,
    /// One particle has reached the target.
    #[non_exhaustive]
    Arrived {
        /// The index of its emitter.
        emitter: usize,
    },
}

/// One live particle, as Unity reports it: in its emitter's own axes and without its scale, unless it is in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// Seconds since the particle's birth.
    pub age: f32,
    /// The age at which the particle dies.
    pub lifetime: f32,
    /// The particle's position.
    pub position: Vec3,
    /// The particle's own velocity plus what the modules add, in units a second.
    pub velocity: Vec3,
    /// The present size along each axis.
    pub size: Vec3,
    /// Degrees about each axis.
    pub rotation: Vec3,
    /// The present colour: sRGB with straight alpha.
    pub color: [u8; 4],
}
