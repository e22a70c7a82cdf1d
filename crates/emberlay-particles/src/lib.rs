//! Particle effect descriptions and their SIMD simulation.
//!
//! An [`Effect`] is what a file or a builder describes. It is compiled once into a [`Program`], which any number of
//! [`Simulation`]s play. A simulation knows no screen and no clock: it is given time, and gives [`GeometryPart`]s to draw.
//!
//! ```
//! use emberlay_particles::{Color, Emitter, Event, Gradient, Program, Shape, Simulation};
//!
//! let sparks = Emitter::named("sparks")
//!     .once(40)
//!     .shape(Shape::circle(8.0))
//!     .speed(80..200)
//!     .lifetime(0.4..0.8)
//!     .gravity(300)
//!     .color(Color::hex(0xffcc66))
//!     .color_over_life(Gradient::fade([(0.5, 1.0), (1.0, 0.0)]))
//!     .size_over_life([(0.0, 1.0), (1.0, 0.2)]);
//! let program = Program::new(sparks)?;
//!
//! let mut simulation = Simulation::new(&program, 7);
//! simulation.advance(1.0 / 60.0);
//! assert_eq!(simulation.draw()[0].geometry.sprites.len(), 40);
//!
//! while !simulation.events().contains(&Event::Finished) {
//!     simulation.advance(1.0 / 60.0);
//! }
//! assert!(simulation.draw().is_empty());
//! # Ok::<(), emberlay_particles::InvalidValue>(())
//! ```
//!
//! Lengths are effect units, with x to the right, y up and z into the screen. Times are seconds and angles degrees.
//!
//! The `threads` feature spreads large emitters, and [`Simulation::advance_all`], over rayon's threads.

mod compile;
mod copies;
mod describe;
mod draw;
mod geometry;
mod inputs;
mod lanes;
mod lookahead;
mod modules;
mod numeric;
mod parallel;
mod part;
mod pool;
mod program;
mod random;
mod section;
mod simulate;
mod simulation;
mod sorting;
mod space;
mod step;
#[doc(hidden)]
pub mod stroke;
mod values;

pub use copies::{CopyFace, Feathering, MeshCopy, MeshSet, MeshSides};
pub use describe::{Drive, Effect, Parameter, Prop, PropLine};
pub use emberlay_base::{
    AssetKind, AssetPath, Blend, Color, Curve, DissolveDesc, Ease, Filter, Gradient, Key, MaterialDesc, Rect,
    ShaderDesc, Wrap, describe::InvalidValue,
};
pub use geometry::{FrameBlend, Geometry, Sprite, Vertex};
pub use glam;
pub use inputs::{Fan, Inputs, InstancedFace, InstancedMesh, InstancedVertex, Spoke, Triangles};
pub use modules::*;
pub use part::{Event, GeometryPart, PartSource, Particle};
pub use program::Program;
pub use section::Section;
pub use simulation::Simulation;
pub use space::{Scaling, Space, View};
pub use step::Stepping;
pub use values::{Angles, ColorValue, DriveMode, ParameterValue, ParameterValues, Region, Size, Value, Vector};

#[cfg(test)]
mod tests;
