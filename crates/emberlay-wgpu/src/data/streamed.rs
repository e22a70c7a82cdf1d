//! The second area of the data texture: geometry that is new in every frame.
//!
//! Each byte is copied once on the CPU. A large geometry is written to the texture from where it lies. That call costs
//! too much for each of many small ones, so they are gathered straight into the queue's memory, and pass through a buffer.

use emberlay::DrawList;

use super::{ROW_BYTES, Room, placed_arrays, rectangles, texels_of, write};
use crate::{
    gpu::{self, Gpu},
    layout::{Address, DATA_WIDTH, NONE, TEXEL_BYTES},
};

/// From this many texels on, a geometry is written by itself.
const LARGE: u32 = 4 * DATA_WIDTH;
/// 64 MiB, which is well within any device's limit on a buffer.
const MAX_GATHERED: u32 = 1 << 22;

#[derive(Debug, Default)]
pub(super) struct Streamed {
    room: Room,
    start: Address,
    /// The small geometries, which come first.
    gathered: Vec<Placed>,
    gathered_texels: u32,
    large: Vec<Placed>,
    buffer: Option<wgpu::Buffer>,
}

#[derive(Clone, Copy, Debug)]
struct Placed {
    /// Among the list's shared geometries.
    index: usize,
    /// From the start of the area.
    offset: u32,
}

impl Streamed {
    /// Fills in the addresses that are [`NONE`], from `start` on. Returns the end of the area.
    pub fn place(&mut self, list: &DrawList, start: Address, addresses: &mut [Address]) -> Address {
        let geometries = list.shared_geometry();
        self.start = start;
        self.gathered.clear();
        self.large.clear();
        let mut end = 0_u32;
        for index in (0..geometries.len()).filter(|&index| addresses[index] == NONE) {
            let texels = texels_of(&geometries[index]);
            if texels < LARGE && end + texels <= MAX_GATHERED {
                self.gathered.push(Placed { index, offset: end });
                end += texels;
            } else {
                self.large.push(Placed { index, offset: 0 });
            }
        }
        self.gathered_texels = end;
        for placed in &mut self.large {
            placed.offset = end;
            end = end.saturating_add(texels_of(&geometries[placed.index]));
        }
        for placed in self.gathered.iter().chain(&self.large) {
            addresses[placed.index] = start.saturating_add(placed.offset);
        }
        if !self.room.suits(end) {
            self.room = Room::for_texels(end);
            self.buffer = None;
        }
        start.saturating_add(self.room.texels())
    }

    pub fn upload(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, list: &DrawList, to: &wgpu::TextureView) {
        let arrays = |placed: &Placed| placed_arrays(&list.shared_geometry()[placed.index], placed.offset);
        for (offset, array) in self.large.iter().flat_map(arrays) {
            write(gpu, to, self.start + offset, array);
        }

        let size = self.gathered_texels as usize * TEXEL_BYTES;
        self.buffer.take_if(|buffer| buffer.size() < size as u64);
        let Some(size) = wgpu::BufferSize::new(size as u64) else { return };
        let buffer = self.buffer.get_or_insert_with(|| {
            gpu.buffer("emberlay particles", size.get().next_power_of_two(), wgpu::BufferUsages::COPY_SRC)
        });
        // There is no such memory on a lost device.
        let Some(mut memory) = gpu.write_buffer_with(buffer, size) else { return };
        for (offset, array) in self.gathered.iter().flat_map(arrays).filter(|(_, array)| !array.is_empty()) {
            let first = offset as usize * TEXEL_BYTES;
            memory.slice(first..first + array.len()).copy_from_slice(array);
        }
        for part in rectangles(self.start, self.gathered_texels) {
            let layout = wgpu::TexelCopyBufferLayout {
                offset: part.bytes.start as u64,
                bytes_per_row: Some(ROW_BYTES as u32),
                rows_per_image: None,
            };
            let from = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_buffer_to_texture(from, gpu::place(to, part.origin), gpu::extent(part.size));
        }
    }
}
