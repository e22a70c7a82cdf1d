//! From particles, trails and props to sprites and triangles.

mod buffer;
mod context;
mod feather;
mod joining;
mod line;
mod meshes;
mod particles;
mod props;
mod rescaled;
mod scratch;
mod sort;
mod sprites;
mod strips;
mod trails;
mod unfold;

pub use self::{
    buffer::PartBuffer,
    context::{DrawContext, MAX_VERTICES},
    props::CompiledProp,
};
