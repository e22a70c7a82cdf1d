//! Particle effect descriptions and their SIMD simulation.

mod color;
mod geometry;
mod material;

pub use color::{Color, ParseColorError};
pub use geometry::{Geometry, Rect, Sprite, Vertex};
pub use material::{AssetPath, Blend, DissolveDesc, Filter, MaterialDesc, ShaderDesc, Wrap};
