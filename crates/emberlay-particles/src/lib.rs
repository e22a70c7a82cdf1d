//! Particle effect descriptions and their SIMD simulation.

mod color;
mod describe;
mod geometry;

pub use color::{Color, ParseColorError};
pub use describe::*;
pub use geometry::{Geometry, Rect, Sprite, Vertex};
