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
    /// By id, for all that the frame shows.
    places: FxHashMap<u64, Place>,
    earlier_places: FxHashMap<u64, Place>,
    /// New geometry goes here. What is no longer shown leaves a hole until the area is full.
    end: Address,
    uploaded_end: Address,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    /// It moves here if the next frame shows it too.
    Streamed,
    Kept(Address),
}

impl Kept {
    /// Pushes each shared geometry's address, or [`NONE`] if it is not kept. Returns the end of the area.
    pub fn place(&mut self, list: &DrawList, addresses: &mut Vec<Address>) -> Address {
        std::mem::swap(&mut self.places, &mut self.earlier_places);
        self.places.clear();
        let geometries = || list.shared_geometry().iter().zip(list.shared_geometry_ids());
        let mut all_texels = 0_u32;
        let mut new_texels = 0_u32;
        for (geometry, id) in geometries() {
            let Some(&place) = id.and_then(|id| self.earlier_places.get(&id)) else { continue };
            all_texels = all_texels.saturating_add(texels_of(geometry));
            if place == Place::Streamed {
                new_texels = new_texels.saturating_add(texels_of(geometry));
            }
        }
        if self.end.saturating_add(new_texels) > self.room.texels() || !self.room.suits(all_texels) {
            self.room = Room::for_texels(all_texels);
            self.earlier_places.values_mut().for_each(|place| *place = Place::Streamed);
            self.end = 0;
            self.uploaded_end = 0;
        }
        for (geometry, &id) in geometries() {
            let place = match id.and_then(|id| self.earlier_places.get(&id)) {
                None => Place::Streamed,
                Some(Place::Streamed) => Place::Kept(self.take(texels_of(geometry))),
                Some(&kept @ Place::Kept(_)) => kept,
            };
            self.places.extend(id.map(|id| (id, place)));
            addresses.push(if let Place::Kept(address) = place { address } else { NONE });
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
            let Some(Place::Kept(address)) = id.map(|id| self.places[&id]) else { continue };
            let Some(offset) = address.checked_sub(start) else { continue };
            for (offset, array) in placed_arrays(geometry, offset) {
                bytes[offset as usize * TEXEL_BYTES..][..array.len()].copy_from_slice(array);
            }
        }
        write(gpu, texture, start, &bytes);
    }
}
