//! The textures that a frame's passes draw into. Layers take turns with them, and models and filtered pictures keep theirs.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use emberlay::{DrawList, list::SHARED_SIDE};
use glam::UVec2;
use rustc_hash::FxHashMap;
use wgpu::{TextureFormat, TextureView};

use super::{kept::KeptPictures, models::ModelTextures};
use crate::{
    atlas::{Allocation, Atlas},
    gpu::Gpu,
    pool::Pool,
};

/// Once a frame's textures or tiles have this many texels, further ones come in few sizes, so that they are reused.
const COARSE_SIZES_FROM: u64 = 16 << 20;

#[derive(Debug, Default)]
pub(crate) struct Pictures {
    pub(super) pool: Pool,
    /// Layers and depth buffers, which last for one frame.
    transient: Vec<Pooled<TextureView>>,
    transient_texels: u64,
    tiles: Vec<Pooled<Arc<Allocation>>>,
    tile_texels: u64,
    pub(super) models: FxHashMap<u64, ModelTextures>,
    pub(super) kept: KeptPictures,
    /// Whether a model or a kept picture was drawn since the last [`redraw_if_unsubmitted`](Self::redraw_if_unsubmitted).
    pub(super) has_new_pictures: bool,
    /// Set when an encoder that drew such pictures is dropped unsubmitted.
    lost: Arc<AtomicBool>,
}

/// A texture or a tile that one pass after another uses.
#[derive(Debug)]
struct Pooled<T> {
    item: T,
    size: UVec2,
    /// The index of the first layer that may have the item next.
    free_from: u32,
}

/// When a texture or a tile is taken and given up, as indices of layers.
#[derive(Clone, Copy)]
pub(super) struct Lifetime {
    pub first: u32,
    pub free_from: u32,
}

impl Lifetime {
    /// For what a model's pass needs only while it lasts. Those come before the first layer.
    pub const ONE_MODEL: Self = Self { first: 0, free_from: 0 };

    /// From `first` until the last reader of a layer is drawn.
    pub fn until_read(first: u32, list: &DrawList, layer: u32) -> Self {
        Self { first, free_from: list.layers()[layer as usize].last_reader + 1 }
    }
}

impl Pictures {
    pub(super) fn begin_frame(&mut self) {
        self.tiles.clear();
        self.pool.give_back(self.transient.drain(..).map(|pooled| pooled.item));
        self.transient_texels = 0;
        self.tile_texels = 0;
        if self.lost.swap(false, Ordering::Relaxed) {
            self.models.clear();
            self.kept.clear();
        }
    }

    /// A texture of at least this size. The size of a shared one wavers more, as layers come and go.
    pub(super) fn layer(
        &mut self,
        gpu: &Gpu,
        size: UVec2,
        format: TextureFormat,
        lifetime: Lifetime,
        is_shared: bool,
    ) -> TextureView {
        let size = Pool::rounded(gpu, coarse_if(is_shared || self.transient_texels > COARSE_SIZES_FROM, size));
        self.exact(gpu, size, format, lifetime)
    }

    /// A texture of the size that the pool gives for this one, as a depth buffer must be.
    pub(super) fn exact(&mut self, gpu: &Gpu, size: UVec2, format: TextureFormat, lifetime: Lifetime) -> TextureView {
        let size = Pool::rounded(gpu, size);
        reuse(&mut self.transient, size, lifetime, |view| view.texture().format() == format).unwrap_or_else(|| {
            let item = self.pool.take(gpu, size, format);
            self.transient_texels += size.as_u64vec2().element_product();
            self.transient.push(Pooled { item: item.clone(), size, free_from: lifetime.free_from });
            item
        })
    }

    /// A place in the atlas for a part of a drawn mask. Images never take it in mid-frame: they are written first.
    pub(super) fn tile(&mut self, atlas: &mut Atlas, size: UVec2, lifetime: Lifetime) -> Option<Arc<Allocation>> {
        let size = coarse_if(self.tile_texels > COARSE_SIZES_FROM, size).min(UVec2::splat(SHARED_SIDE));
        reuse(&mut self.tiles, size, lifetime, |_| true).or_else(|| {
            let item = atlas.tile(size)?;
            self.tile_texels += size.as_u64vec2().element_product();
            self.tiles.push(Pooled { item: item.clone(), size, free_from: lifetime.free_from });
            Some(item)
        })
    }

    /// Has the models and kept pictures drawn again if this encoder, which draws some, is never submitted.
    pub fn redraw_if_unsubmitted(&mut self, encoder: &wgpu::CommandEncoder) {
        if std::mem::take(&mut self.has_new_pictures) {
            let unsubmitted = SetOnDrop(Some(self.lost.clone()));
            encoder.on_submitted_work_done(move || unsubmitted.cancel());
        }
    }
}

fn coarse_if(is_crowded: bool, size: UVec2) -> UVec2 {
    // Two sizes for each doubling.
    let coarse = |side: u32| side.next_multiple_of((side.next_power_of_two() / 4).max(1));
    if is_crowded { size.map(coarse) } else { size }
}

fn reuse<T: Clone>(all: &mut [Pooled<T>], size: UVec2, lifetime: Lifetime, suits: impl Fn(&T) -> bool) -> Option<T> {
    let free = all
        .iter_mut()
        .find(|pooled| pooled.free_from <= lifetime.first && pooled.size == size && suits(&pooled.item))?;
    free.free_from = lifetime.free_from;
    Some(free.item.clone())
}

struct SetOnDrop(Option<Arc<AtomicBool>>);

impl SetOnDrop {
    fn cancel(mut self) {
        self.0 = None;
    }
}

impl Drop for SetOnDrop {
    fn drop(&mut self) {
        self.0.iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
    }
}
