//! The data texture, which stands in for the storage buffers that WebGL2 lacks. An address counts texels of 16 bytes.
//!
//! It has three areas, and each is uploaded in the way that suits how it changes:
//!
//! | Area | Holds | Uploaded |
//! |---|---|---|
//! | [`Kept`] | Lines and meshes | Once |
//! | [`Streamed`] | Particles | In every frame, with one copy |
//! | The rest | The meshes of effects, fills, text, records, links and views | Where it differs from the last frame's |

mod kept;
mod streamed;

use std::ops::Range;

use bytemuck::Pod;
use emberlay::{DrawList, Geometry};
use glam::{UVec2, UVec3};

use self::{kept::Kept, streamed::Streamed};
use crate::{
    Error,
    gpu::{self, Gpu},
    layout::{Address, DATA_WIDTH, TEXEL_BYTES},
};

const ROW_BYTES: usize = DATA_WIDTH as usize * TEXEL_BYTES;
/// The texture is replaced once it has this many times the rows that it needs, counted as at least `FEW_ROWS`.
const MAX_OVERSIZE: u32 = 16;
const FEW_ROWS: u32 = 16;

/// A frame's data texture, and what is known of its contents.
#[derive(Debug, Default)]
pub(crate) struct Data {
    texture: Option<wgpu::TextureView>,
    kept: Kept,
    streamed: Streamed,
    /// The address of `rest`.
    base: Address,
    rest: Vec<u8>,
    /// What the texture holds from `base` on.
    uploaded_rest: Vec<u8>,
}

impl Data {
    /// Starts a frame, and fills `addresses` with that of each of the list's shared geometries.
    pub fn begin(&mut self, list: &DrawList, addresses: &mut Vec<Address>) {
        addresses.clear();
        let kept_end = self.kept.place(list, addresses);
        let base = self.streamed.place(list, kept_end, addresses);
        if std::mem::replace(&mut self.base, base) != base {
            self.uploaded_rest.clear();
        }
        self.rest.clear();
    }

    /// The address of whatever is pushed next.
    pub fn next_address(&self) -> Address {
        self.base.saturating_add(texels_in(&self.rest))
    }

    /// Adds an array, starting on a texel.
    pub fn push<T: Pod>(&mut self, items: &[T]) -> Address {
        let address = self.next_address();
        self.rest.extend_from_slice(bytemuck::cast_slice(items));
        self.rest.resize(self.rest.len().next_multiple_of(TEXEL_BYTES), 0);
        address
    }

    /// Adds a geometry's [`arrays`], one after another.
    pub fn push_geometry(&mut self, geometry: &Geometry) -> Address {
        let address = self.next_address();
        arrays(geometry).into_iter().for_each(|array| _ = self.push(array));
        address
    }

    /// Brings the texture up to date, and replaces it if it is too small or far too large.
    pub fn upload(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        list: &DrawList,
    ) -> Result<wgpu::TextureView, Error> {
        let rows = self.next_address().div_ceil(DATA_WIDTH).max(1);
        if rows > gpu.max_side {
            return Err(Error::TooMuchGeometry);
        }
        self.texture.take_if(|view| !(rows..=rows.max(FEW_ROWS) * MAX_OVERSIZE).contains(&view.texture().height()));
        let texture = self.texture.get_or_insert_with(|| {
            self.kept.forget_upload();
            self.uploaded_rest.clear();
            let size = UVec2::new(DATA_WIDTH, rows.next_power_of_two().min(gpu.max_side));
            gpu.texture(&gpu::describe("emberlay data", size, wgpu::TextureFormat::Rgba32Uint))
        });
        self.kept.upload(gpu, list, texture);
        self.streamed.upload(gpu, encoder, list, texture);
        for span in changes(&self.uploaded_rest, &self.rest) {
            write(gpu, texture, self.base + (span.start / TEXEL_BYTES) as u32, &self.rest[span]);
        }
        std::mem::swap(&mut self.rest, &mut self.uploaded_rest);
        Ok(texture.clone())
    }
}

const ARRAYS: usize = 7;

/// A geometry's arrays, in the order in which they lie in the texture. Each starts on a texel.
fn arrays(geometry: &Geometry) -> [&[u8]; ARRAYS] {
    [
        bytemuck::cast_slice(&geometry.sprites),
        bytemuck::cast_slice(&geometry.sprite_data),
        bytemuck::cast_slice(&geometry.vertices),
        bytemuck::cast_slice(&geometry.indices),
        bytemuck::cast_slice(&geometry.sections),
        bytemuck::cast_slice(&geometry.copies),
        bytemuck::cast_slice(&geometry.copy_data),
    ]
}

/// Where the arrays of a geometry lie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ArrayAddresses {
    pub sprites: Address,
    pub sprite_data: Address,
    pub vertices: Address,
    pub indices: Address,
    pub sections: Address,
    pub copies: Address,
    pub copy_data: Address,
}

impl ArrayAddresses {
    pub fn of(geometry: &Geometry, address: Address) -> Self {
        let [sprites, sprite_data, vertices, indices, sections, copies, copy_data] =
            placed_arrays(geometry, address).map(|at| at.0);
        Self { sprites, sprite_data, vertices, indices, sections, copies, copy_data }
    }
}

/// The arrays of a geometry that lies at this address, each with its own.
fn placed_arrays(geometry: &Geometry, mut next: Address) -> [(Address, &[u8]); ARRAYS] {
    arrays(geometry).map(|array| {
        let address = next;
        next = next.saturating_add(texels_in(array));
        (address, array)
    })
}

fn texels_in(bytes: &[u8]) -> u32 {
    bytes.len().div_ceil(TEXEL_BYTES).try_into().unwrap_or(u32::MAX)
}

fn texels_of(geometry: &Geometry) -> u32 {
    arrays(geometry).into_iter().map(texels_in).fold(0, u32::saturating_add)
}

/// The rows of an area. It has some to spare, since all that lies after it is uploaded again when it grows.
#[derive(Clone, Copy, Debug, Default)]
struct Room {
    rows: u32,
}

impl Room {
    /// More would lower the limit on a frame's sprites noticeably.
    const MAX_SPARE_ROWS: u32 = 64;

    fn for_texels(texels: u32) -> Self {
        let rows = texels.div_ceil(DATA_WIDTH);
        Self { rows: rows + rows.min(Self::MAX_SPARE_ROWS / 2) }
    }

    fn suits(self, texels: u32) -> bool {
        self.rows.checked_sub(texels.div_ceil(DATA_WIDTH)).is_some_and(|spare| spare <= Self::MAX_SPARE_ROWS)
    }

    fn texels(self) -> u32 {
        self.rows.saturating_mul(DATA_WIDTH)
    }
}

/// The spans of `new` that differ from `old`.
fn changes<'a>(old: &'a [u8], new: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
    const BLOCK: usize = 256;
    /// A write costs about as much as copying this many bytes more.
    const MAX_GAP: usize = 8192;
    let blocks = (0..new.len()).step_by(BLOCK).map(|start| start..new.len().min(start + BLOCK));
    let mut changed = blocks.filter(|block| old.get(block.clone()) != new.get(block.clone())).peekable();
    std::iter::from_fn(move || {
        let mut span = changed.next()?;
        while let Some(next) = changed.next_if(|next| next.start - span.end <= MAX_GAP) {
            span.end = next.end;
        }
        Some(span)
    })
}

/// Writes through the queue, so that the texels arrive even if the frame's encoder is never submitted.
fn write(gpu: &Gpu, texture: &wgpu::TextureView, address: Address, bytes: &[u8]) {
    let (whole, partial) = bytes.as_chunks::<TEXEL_BYTES>();
    for block in rectangles(address, whole.len() as u32) {
        gpu.write(gpu::place(texture, block.origin), block.size, &bytes[block.bytes]);
    }
    if !partial.is_empty() {
        let mut padded = [0; TEXEL_BYTES];
        padded[..partial.len()].copy_from_slice(partial);
        write(gpu, texture, address + whole.len() as u32, &padded);
    }
}

/// A part of a run of texels that one copy can take.
struct Rectangle {
    origin: UVec3,
    size: UVec2,
    /// Of the run's bytes.
    bytes: Range<usize>,
}

/// A run of texels as the end of a row, whole rows, and the start of a row.
fn rectangles(address: Address, texels: u32) -> impl Iterator<Item = Rectangle> {
    let head = texels.min(address.next_multiple_of(DATA_WIDTH) - address);
    let rest = texels - head;
    let sizes = [UVec2::new(head, 1), UVec2::new(DATA_WIDTH, rest / DATA_WIDTH), UVec2::new(rest % DATA_WIDTH, 1)];
    sizes.into_iter().filter(|size| size.element_product() > 0).scan(0, move |done, size| {
        let first = std::mem::replace(done, *done + size.element_product());
        let origin = UVec3::new((address + first) % DATA_WIDTH, (address + first) / DATA_WIDTH, 0);
        Some(Rectangle { origin, size, bytes: first as usize * TEXEL_BYTES..*done as usize * TEXEL_BYTES })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_changes_are_one_span_and_growth_is_a_change() {
        let old = vec![0; 40_000];
        let mut new = vec![0; 40_016];
        assert_eq!(changes(&old, &old).count(), 0);
        [new[300], new[5000], new[20_000]] = [1; 3];
        assert_eq!(changes(&old, &new).collect::<Vec<_>>(), [256..5120, 19_968..20_224, 39_936..40_016]);
    }

    #[test]
    fn a_run_is_cut_at_the_ends_of_rows() {
        let cut = |address, texels| -> Vec<_> {
            rectangles(address, texels).map(|part| (part.origin.truncate().into(), part.size.into())).collect()
        };
        assert_eq!(cut(2000, 10), [([2000, 0], [10, 1])]);
        assert_eq!(cut(2000, 48 + 4096 + 5), [([2000, 0], [48, 1]), ([0, 1], [2048, 2]), ([0, 3], [5, 1])]);
    }
}
