//! The data texture, which stands in for the storage buffers that WebGL2 lacks. An address counts texels of 16 bytes.

use bytemuck::Pod;
use glam::{UVec2, UVec3};

use crate::{
    Error,
    gpu::{self, Gpu},
    layout::{Address, DATA_WIDTH, TEXEL_BYTES},
};

const ROW_BYTES: usize = DATA_WIDTH as usize * TEXEL_BYTES;
/// From this many rows on, a write of an array's own costs less than copying the array.
const LARGE_ROWS: usize = 4;
/// The texture is replaced once it has this many times the rows that a frame needs, counted as at least `FEW_ROWS`.
const MAX_OVERSIZE: u32 = 16;
const FEW_ROWS: u32 = 16;

/// Gathers a frame's data. Large arrays come first, each on rows of its own, and go to the GPU from where they lie.
#[derive(Debug)]
pub(crate) struct Data<'a> {
    large: Vec<(Address, &'a [u8])>,
    /// The address of `small`.
    base: Address,
    small: &'a mut Vec<u8>,
}

impl<'a> Data<'a> {
    /// `arrays` are those that may be large. The others are copied whatever their size.
    pub fn new(staging: &'a mut Vec<u8>, arrays: impl Iterator<Item = &'a [u8]>) -> Self {
        staging.clear();
        let mut data = Self { large: Vec::new(), base: 0, small: staging };
        for bytes in arrays.filter(|bytes| is_large(bytes)) {
            data.large.push((data.base, bytes));
            data.base = data.base.saturating_add((bytes.len().div_ceil(ROW_BYTES) as u32).saturating_mul(DATA_WIDTH));
        }
        data
    }

    /// The address of whatever is pushed next.
    pub fn next_address(&mut self) -> Address {
        self.small.resize(self.small.len().next_multiple_of(TEXEL_BYTES), 0);
        self.base.saturating_add((self.small.len() / TEXEL_BYTES) as u32)
    }

    /// Adds an array, starting on a texel.
    pub fn push<T: Pod>(&mut self, items: &[T]) -> Address {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        if is_large(bytes)
            && let Some(&(address, _)) = self.large.iter().find(|(_, known)| std::ptr::eq(*known, bytes))
        {
            return address;
        }
        let address = self.next_address();
        self.small.extend_from_slice(bytes);
        address
    }

    /// Writes all the data to `texture`, which is replaced if it is too small or far too large.
    pub fn upload(mut self, gpu: &Gpu, texture: &mut Option<wgpu::TextureView>) -> Result<wgpu::TextureView, Error> {
        let rows = self.next_address().div_ceil(DATA_WIDTH).max(1);
        if rows > gpu.max_side {
            return Err(Error::TooMuchGeometry);
        }
        texture.take_if(|view| !(rows..=rows.max(FEW_ROWS) * MAX_OVERSIZE).contains(&view.texture().height()));
        let size = UVec2::new(DATA_WIDTH, rows.next_power_of_two().min(gpu.max_side));
        let texture = texture
            .get_or_insert_with(|| gpu.texture(&gpu::describe("emberlay data", size, wgpu::TextureFormat::Rgba32Uint)));
        for &(address, bytes) in self.large.iter().chain([&(self.base, &self.small[..])]) {
            write_rows(gpu, texture, address / DATA_WIDTH, bytes);
        }
        Ok(texture.clone())
    }
}

/// Whether an array is written from where it lies. One that ends inside a texel needs the copy's padding.
fn is_large(bytes: &[u8]) -> bool {
    bytes.len() >= LARGE_ROWS * ROW_BYTES && bytes.len().is_multiple_of(TEXEL_BYTES)
}

fn write_rows(gpu: &Gpu, texture: &wgpu::TextureView, first_row: u32, bytes: &[u8]) {
    let rows = bytes.len() / ROW_BYTES;
    let (whole, rest) = bytes.split_at(rows * ROW_BYTES);
    let rows = rows as u32;
    let rest_texels = (rest.len() / TEXEL_BYTES) as u32;
    for (row, size, bytes) in [(0, UVec2::new(DATA_WIDTH, rows), whole), (rows, UVec2::new(rest_texels, 1), rest)] {
        if !bytes.is_empty() {
            gpu.write(gpu::place(texture, UVec3::new(0, first_row + row, 0)), size, bytes);
        }
    }
}
