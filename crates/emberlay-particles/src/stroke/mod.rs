//! What trails share with the lines of the `emberlay` crate: the size of a pixel, and the quads of a stroke.
//!
//! A stroke is a row of *sections*, each two vertices that follow each other, with a quad between neighbours. Its
//! outline lies half a device pixel outside the true edge, and [`Vertex::edge`](crate::Vertex::edge) holds the distances
//! to its two sides.

mod metric;
mod quads;

pub use metric::Metric;
pub use quads::Slicer;
