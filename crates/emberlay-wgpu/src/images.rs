//! Textures that are bound one at a time: the host's, and images too large for the atlas.

use std::sync::{Arc, Weak};

use emberlay::list::Mips;
use glam::UVec3;
use rustc_hash::FxHashMap;

use crate::{
    atlas::first_level_within,
    gpu::{self, Gpu},
};

#[derive(Debug, Default)]
pub(crate) struct Images {
    pub hosts: FxHashMap<u64, wgpu::TextureView>,
    large: FxHashMap<u64, LargeImage>,
}

#[derive(Debug)]
pub(crate) struct LargeImage {
    mips: Weak<Mips>,
    pub texture: wgpu::TextureView,
    /// The larger levels are beyond the device's limit.
    pub first_level: u32,
}

impl Images {
    pub fn large(&mut self, gpu: &Gpu, mips: &Arc<Mips>) -> &LargeImage {
        self.large.entry(mips.id()).or_insert_with(|| {
            let first_level = first_level_within(mips, gpu.max_side);
            let levels = &mips.levels()[first_level..];
            let plain = gpu::describe("emberlay image", levels[0].size, wgpu::TextureFormat::Rgba8Unorm);
            let texture = gpu.texture(&wgpu::TextureDescriptor { mip_level_count: levels.len() as u32, ..plain });
            for (level, mip_level) in levels.iter().zip(0..) {
                let to = wgpu::TexelCopyTextureInfo { mip_level, ..gpu::place(&texture, UVec3::ZERO) };
                gpu.write(to, level.size, level.texels.as_flattened());
            }
            LargeImage { mips: Arc::downgrade(mips), texture, first_level: first_level as u32 }
        })
    }

    pub fn free_dropped(&mut self) {
        self.large.retain(|_, image| image.mips.strong_count() > 0);
    }
}
