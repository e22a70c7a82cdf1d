//! The first area of the data texture: geometry that stays from frame to frame.
//!
//! A geometry moves here when a second frame shows it, so a line that changes in every frame is only ever streamed.

use emberlay::DrawList;
use rustc_hash::FxHashMap;

use super::{Room, placed_arrays, texels_of, write};
use crate::{
    gpu::Gpu,
    layout::{Address, NONE, TEXEL_BYTES},
};

#[derive(Debug, Default)]
pub(super) struct Kept {
    room: Room,
    /// By id, for all that the frame shows. One that it is the first to show has no address yet.
    addresses: FxHashMap<u64, Option<Address>>,
    earlier_addresses: FxHashMap<u64, Option<Address>>,
    /// New geometry goes here. What is no longer shown leaves a hole until the area is full.
    end: Address,
    uploaded_end: Address,
}

impl Kept {
    /// Pushes each shared geometry's address, or [`NONE`] if it is not kept. Returns the end of the area.
    pub fn place(&mut self, list: &DrawList, addresses: &mut Vec<Address>) -> Address {
        std::mem::swap(&mut self.addresses, &mut self.earlier_addresses);
        self.addresses.clear();
        let geometries = || list.shared_geometry().iter().zip(list.shared_geometry_ids());
        let mut all_texels = 0_u32;
        let mut new_texels = 0_u32;
        for (geometry, id) in geometries() {
            if let Some(address) = id.and_then(|id| self.earlier_addresses.get(&id)) {
                all_texels = all_texels.saturating_add(texels_of(geometry));
                new_texels = new_texels.saturating_add(if address.is_none() { texels_of(geometry) } else { 0 });
            }
        }
        if self.end.saturating_add(new_texels) > self.room.texels() || !self.room.suits(all_texels) {
            self.room = Room::for_texels(all_texels);
            self.earlier_addresses.values_mut().for_each(|address| *address = None);
            self.end = 0;
            self.uploaded_end = 0;
        }
        for (geometry, &id) in geometries() {
            let address = id.and_then(|id| {
                let earlier = self.earlier_addresses.get(&id).copied();
                let address = earlier.map(|address| address.unwrap_or_else(|| self.take(texels_of(geometry))));
                self.addresses.insert(id, address);
                address
            });
            addresses.push(address.unwrap_or(NONE));
        }
        self.room.texels()
    }

    fn take(&mut self, texels: u32) -> Address {
        let end = self.end.saturating_add(texels);
        std::mem::replace(&mut self.end, end)
    }

    pub fn forget_upload(&mut self) {
        self.uploaded_end = 0;
    }

    /// Writes all that is new, in one piece.
    pub fn upload(&mut self, gpu: &Gpu, list: &DrawList, texture: &wgpu::TextureView) {
        let start = std::mem::replace(&mut self.uploaded_end, self.end);
        let mut bytes = vec![0; (self.end - start) as usize * TEXEL_BYTES];
        for (geometry, id) in list.shared_geometry().iter().zip(list.shared_geometry_ids()) {
            let Some(offset) = id.and_then(|id| self.addresses[&id]?.checked_sub(start)) else { continue };
            for (offset, array) in placed_arrays(geometry, offset) {
                bytes[offset as usize * TEXEL_BYTES..][..array.len()].copy_from_slice(array);
            }
        }
        write(gpu, texture, start, &bytes);
    }
}
