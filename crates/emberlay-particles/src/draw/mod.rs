//! From particles, trails and props to sprites, strips and triangles.

mod bevel;
mod buffer;
mod context;
mod joining;
mod line;
mod mending;
mod particles;
mod pen;
mod props;
mod rescaled;
mod ribbons;
mod scratch;
mod slices;
mod sort;
mod sprites;
mod strips;
mod tracing;
mod trails;
mod unfold;

pub use self::{
    buffer::PartBuffer,
    context::{DrawContext, MAX_VERTICES},
    props::CompiledProp,
};
