//! Filtered pictures that last from frame to frame.
//!
//! A new one stays on the sheet that it was drawn on. If the next frame wants it again, it is copied to a page before
//! that sheet is drawn over. So a picture that changes in every frame is never copied, and a list of cards shares a page.

use emberlay::{
    DrawList,
    list::{LayerKeeper, LayerTask, PictureId, TexelRect},
};
use etagere::{AllocId, AtlasAllocator};
use glam::UVec2;
use rustc_hash::FxHashMap;
use wgpu::{TextureFormat, TextureUsages};

use super::{TextureCopy, sheets::Placed};
use crate::{
    Background, Target,
    gpu::{self, Gpu},
};

/// The side of the first page. Each further one doubles, up to the largest.
const FIRST_PAGE_SIDE: u32 = 512;
const MAX_PAGE_SIDE: u32 = 2048;

#[derive(Default)]
pub(crate) struct KeptPictures {
    keeper: LayerKeeper,
    /// What the pictures were drawn for.
    target: Option<Target>,
    pictures: FxHashMap<PictureId, Kept>,
    pages: Vec<Page>,
}

impl std::fmt::Debug for KeptPictures {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("KeptPictures").field("pictures", &self.pictures.len()).finish_non_exhaustive()
    }
}

struct Kept {
    placed: Placed,
    home: Home,
    is_needed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Home {
    ThisFramesSheet,
    LastFramesSheet,
    Page(AllocId),
    /// For one that would fill a page.
    OwnTexture,
}

struct Page {
    texture: wgpu::TextureView,
    allocator: AtlasAllocator,
}

impl KeptPictures {
    pub fn clear(&mut self) {
        self.pictures.clear();
        self.pages.clear();
    }

    /// Fills `tasks` with one for each layer, and lets go of the pictures that none of them needs.
    pub fn plan(&mut self, list: &DrawList, target: Target, background: &Background, tasks: &mut Vec<LayerTask>) {
        if self.target.replace(target.layer()) != Some(target.layer()) {
            self.clear();
        }
        tasks.clear();
        tasks.extend(self.keeper.plan(list, background.steady_color(), |id| self.pictures.contains_key(&id)));
        for id in tasks.iter().filter_map(|task| task.kept()) {
            self.pictures.entry(id).and_modify(|kept| kept.is_needed = true);
        }
        self.pictures.retain(|_, kept| {
            if kept.home == Home::ThisFramesSheet {
                kept.home = Home::LastFramesSheet;
            } else if let (Home::Page(slot), false) = (kept.home, kept.is_needed) {
                let page = self.pages.iter_mut().find(|page| page.texture == kept.placed.texture);
                page.into_iter().for_each(|page| page.allocator.deallocate(slot));
            }
            std::mem::take(&mut kept.is_needed)
        });
        self.pages.retain(|page| !page.allocator.is_empty());
    }

    /// Notes a picture that this frame draws.
    pub fn insert(&mut self, id: PictureId, placed: Placed) {
        self.pictures.insert(id, Kept { placed, home: Home::ThisFramesSheet, is_needed: false });
    }

    /// Lets go of a picture that this frame has drawn.
    pub fn forget(&mut self, id: PictureId) {
        self.pictures.remove(&id);
    }

    /// Where a picture is, once `copies` have been made.
    pub fn reuse(&mut self, gpu: &Gpu, id: PictureId, copies: &mut Vec<TextureCopy>) -> Option<Placed> {
        let kept = self.pictures.get_mut(&id)?;
        if kept.home == Home::LastFramesSheet {
            let Placed { texture: sheet, region, .. } = kept.placed.clone();
            let format = sheet.texture().format();
            (kept.placed.texture, kept.placed.region.origin, kept.home) =
                allocate(&mut self.pages, gpu, region.size, format)
                    .unwrap_or_else(|| (new_texture(gpu, region.size, format), UVec2::ZERO, Home::OwnTexture));
            let TexelRect { origin, .. } = kept.placed.region;
            copies.push(TextureCopy { from: sheet, region, to: kept.placed.texture.clone(), origin });
        }
        Some(kept.placed.clone())
    }
}

fn allocate(
    pages: &mut Vec<Page>,
    gpu: &Gpu,
    size: UVec2,
    format: TextureFormat,
) -> Option<(wgpu::TextureView, UVec2, Home)> {
    let least_side = Some(2 * size.max_element().next_power_of_two()).filter(|&side| side <= MAX_PAGE_SIDE)?;
    let take = |page: &mut Page| {
        let slot = page.allocator.allocate(etagere::size2(size.x as i32, size.y as i32))?;
        let origin = UVec2::new(slot.rectangle.min.x as u32, slot.rectangle.min.y as u32);
        Some((page.texture.clone(), origin, Home::Page(slot.id)))
    };
    pages.iter_mut().filter(|page| page.texture.texture().format() == format).find_map(take).or_else(|| {
        let side = (FIRST_PAGE_SIDE << pages.len().min(2)).max(least_side);
        let allocator = AtlasAllocator::new(etagere::size2(side as i32, side as i32));
        pages.push(Page { texture: new_texture(gpu, UVec2::splat(side), format), allocator });
        take(pages.last_mut()?)
    })
}

fn new_texture(gpu: &Gpu, size: UVec2, format: TextureFormat) -> wgpu::TextureView {
    let mut description = gpu::describe("emberlay kept pictures", size, format);
    // A kept mask is copied on to the atlas.
    description.usage |= TextureUsages::COPY_SRC;
    gpu.texture(&description)
}
