//! The array texture that holds every shared image, so that images break no batch. Each mip level has a slot of its
//! own.

use std::sync::{Arc, Weak};

use emberlay::list::{Mips, SHARED_SIDE};
use etagere::{AllocId, AtlasAllocator};
use glam::{UVec2, UVec3};
use rustc_hash::FxHashMap;

use crate::{
    gpu::{self, Gpu},
    layout,
};

/// With this many pages, images that no frame shows make room before the atlas grows.
const EVICTION_PAGES: usize = 4;
/// As many as a pixel can tell apart: 64 pages of 16 MiB, a gibibyte in all.
const MAX_PAGES: usize = 1 << (u32::BITS - layout::PAGE_SHIFT);

/// A place in the atlas, which stays as it is for as long as a frame holds it.
#[derive(Debug)]
pub(crate) struct Allocation {
    /// The image; gone for a tile of a drawn mask.
    mips: Weak<Mips>,
    /// The larger levels fit no page.
    pub first_level: u32,
    pub slots: Vec<Slot>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    /// `z` is the page.
    pub origin: UVec3,
    id: AllocId,
}

#[derive(Default)]
pub(crate) struct Atlas {
    pages: Vec<AtlasAllocator>,
    texture: Option<wgpu::TextureView>,
    images: FxHashMap<u64, Arc<Allocation>>,
    tiles: Vec<Arc<Allocation>>,
    /// Images that have a place and have yet to be written to it.
    unwritten: Vec<Arc<Allocation>>,
    warned: bool,
}

impl std::fmt::Debug for Atlas {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Atlas").field("pages", &self.pages.len()).finish_non_exhaustive()
    }
}

/// The first level with no side above `max_side`, or the last.
pub(crate) fn first_level_within(mips: &Mips, max_side: u32) -> usize {
    mips.levels().partition_point(|level| level.size.max_element() > max_side).min(mips.levels().len() - 1)
}

impl Atlas {
    /// The place of an image, or none if the atlas is full.
    pub fn image(&mut self, mips: &Arc<Mips>) -> Option<Arc<Allocation>> {
        if let Some(known) = self.images.get(&mips.id()) {
            return Some(known.clone());
        }
        let first_level = first_level_within(mips, SHARED_SIDE);
        let slots = self.allocate_all(mips.levels()[first_level..].iter().map(|level| level.size))?;
        let allocation = Arc::new(Allocation { mips: Arc::downgrade(mips), first_level: first_level as u32, slots });
        self.images.insert(mips.id(), allocation.clone());
        self.unwritten.push(allocation.clone());
        Some(allocation)
    }

    /// A place for a part of a drawn mask to be copied to.
    pub fn tile(&mut self, size: UVec2) -> Option<Arc<Allocation>> {
        let allocation = Arc::new(Allocation { mips: Weak::new(), first_level: 0, slots: self.allocate_all([size])? });
        self.tiles.push(allocation.clone());
        Some(allocation)
    }

    /// Frees what no frame holds and no list can name again.
    pub fn free_dropped(&mut self) {
        self.free_unheld(|allocation| allocation.mips.strong_count() == 0);
    }

    fn free_unheld(&mut self, is_spare: impl Fn(&Allocation) -> bool) {
        let pages = &mut self.pages;
        let mut keep = |allocation: &mut Arc<Allocation>| {
            let frees = Arc::strong_count(allocation) == 1 && is_spare(allocation);
            if frees {
                release(pages, &allocation.slots);
            }
            !frees
        };
        self.tiles.retain_mut(&mut keep);
        self.images.retain(|_, allocation| keep(allocation));
    }

    fn allocate_all(&mut self, sizes: impl IntoIterator<Item = UVec2>) -> Option<Vec<Slot>> {
        let mut slots = Vec::new();
        for size in sizes {
            let Some(slot) = self.allocate(size) else {
                release(&mut self.pages, &slots);
                if !std::mem::replace(&mut self.warned, true) {
                    log::warn!("a frame's images need more than {MAX_PAGES} atlas pages, so some are not drawn");
                }
                return None;
            };
            slots.push(slot);
        }
        Some(slots)
    }

    fn allocate(&mut self, size: UVec2) -> Option<Slot> {
        if let Some(slot) = self.allocate_in_pages(size) {
            return Some(slot);
        }
        if self.pages.len() >= EVICTION_PAGES {
            self.free_unheld(|_| true);
        }
        self.allocate_in_pages(size).or_else(|| {
            self.grow();
            self.allocate_in_pages(size)
        })
    }

    fn allocate_in_pages(&mut self, size: UVec2) -> Option<Slot> {
        self.pages.iter_mut().zip(0..).find_map(|(allocator, page)| {
            let found = allocator.allocate(etagere::size2(size.x as i32, size.y as i32))?;
            Some(Slot {
                origin: UVec3::new(found.rectangle.min.x as u32, found.rectangle.min.y as u32, page),
                id: found.id,
            })
        })
    }

    /// Powers of two from 2, because GL takes one layer for a plain texture and a multiple of six for cubes.
    fn grow(&mut self) {
        let side = SHARED_SIDE as i32;
        let count = (2 * self.pages.len()).clamp(2, MAX_PAGES);
        self.pages.resize_with(count, || AtlasAllocator::new(etagere::size2(side, side)));
    }

    /// The texture, with every image written to it. Frames that were prepared earlier keep the one they had.
    pub fn flush(&mut self, gpu: &Gpu) -> wgpu::TextureView {
        if self.pages.is_empty() {
            self.grow();
        }
        let pages = self.pages.len() as u32;
        self.texture.take_if(|view| view.texture().depth_or_array_layers() != pages);
        let texture = self.texture.get_or_insert_with(|| {
            self.unwritten.clear();
            self.unwritten.extend(self.images.values().cloned());
            let mut description =
                gpu::describe("emberlay atlas", UVec2::splat(SHARED_SIDE), wgpu::TextureFormat::Rgba8Unorm);
            description.size.depth_or_array_layers = pages;
            gpu.texture(&description)
        });
        for allocation in self.unwritten.drain(..) {
            let Some(mips) = allocation.mips.upgrade() else { continue };
            for (level, slot) in mips.levels()[allocation.first_level as usize..].iter().zip(&allocation.slots) {
                gpu.write(gpu::place(texture, slot.origin), level.size, level.texels.as_flattened());
            }
        }
        texture.clone()
    }
}

fn release(pages: &mut [AtlasAllocator], slots: &[Slot]) {
    for slot in slots {
        pages[slot.origin.z as usize].deallocate(slot.id);
    }
}

#[cfg(test)]
mod tests {
    use emberlay::{Image, list::Source};

    use super::*;

    fn mips(side: u32) -> Arc<Mips> {
        let image = Image::from_alpha8(side, side, &vec![0; (side * side) as usize]).unwrap();
        let Source::Mips(mips) = &image.texture().source else { unreachable!() };
        mips.clone()
    }

    #[test]
    fn images_that_come_and_go_leave_its_size_alone() {
        let mut atlas = Atlas::default();
        for _ in 0..200 {
            atlas.image(&mips(300)).unwrap();
            atlas.unwritten.clear();
            atlas.free_dropped();
        }
        assert_eq!((atlas.pages.len(), atlas.images.len()), (2, 0));
    }

    #[test]
    fn images_that_no_frame_shows_make_room() {
        let (mut atlas, kept) = (Atlas::default(), mips(64));
        atlas.image(&kept).unwrap();
        atlas.unwritten.clear();
        let held: Vec<_> = (0..EVICTION_PAGES).map(|_| atlas.tile(UVec2::splat(SHARED_SIDE)).unwrap()).collect();
        assert_eq!((atlas.pages.len(), atlas.images.len(), held.len()), (EVICTION_PAGES, 0, EVICTION_PAGES));
    }

    #[test]
    fn a_full_atlas_refuses_and_recovers() {
        let mut atlas = Atlas::default();
        let held: Vec<_> = std::iter::from_fn(|| atlas.tile(UVec2::splat(SHARED_SIDE))).collect();
        assert_eq!(held.len(), MAX_PAGES);
        assert!(atlas.image(&mips(8)).is_none());
        drop(held);
        assert!(atlas.image(&mips(8)).is_some());
    }
}
