//! Textures to draw layers and models into, reused from one frame to the next.

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use crate::gpu::{self, Gpu};

/// Sides are rounded up to this, so that a layer whose size wavers keeps its texture.
const STEP: u32 = 64;

#[derive(Debug, Default)]
pub(crate) struct Pool {
    spare: Vec<wgpu::TextureView>,
}

impl Pool {
    /// The size of the texture that the pool gives for this one.
    pub fn rounded(gpu: &Gpu, size: UVec2) -> UVec2 {
        size.map(|side| side.max(1).next_multiple_of(STEP).min(gpu.max_side))
    }

    /// A texture of at least this size, which must be within the device's limit. Equal sizes give equal textures.
    pub fn take(&mut self, gpu: &Gpu, size: UVec2, format: TextureFormat) -> wgpu::TextureView {
        let rounded = Self::rounded(gpu, size);
        let fits =
            |view: &wgpu::TextureView| view.texture().format() == format && gpu::size_of_texture(view) == rounded;
        if let Some(index) = self.spare.iter().rposition(fits) {
            return self.spare.remove(index);
        }
        let read = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        let usage =
            TextureUsages::RENDER_ATTACHMENT | if format.has_depth_aspect() { TextureUsages::empty() } else { read };
        gpu.texture(&wgpu::TextureDescriptor { usage, ..gpu::describe("emberlay layer", rounded, format) })
    }

    /// Offers textures in the order in which they are likely to be taken again.
    pub fn give_back(&mut self, textures: impl DoubleEndedIterator<Item = wgpu::TextureView>) {
        self.spare.extend(textures.rev());
    }

    /// Frees what this frame had no use for.
    pub fn clear(&mut self) {
        self.spare.clear();
    }
}
