//! Particle effect descriptions and their SIMD simulation.

mod color;
mod describe;
mod geometry;
mod inputs;
mod part;
mod program;
mod simulation;

pub use color::{Color, ParseColorError};
pub use describe::*;
pub use geometry::{Geometry, Rect, Sprite, Vertex};
pub use inputs::{Inputs, Triangles};
pub use part::{Event, Part, PartSource, Particle};
pub use program::Program;
pub use simulation::Simulation;
