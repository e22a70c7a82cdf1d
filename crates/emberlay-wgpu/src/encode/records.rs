//! One record for each draw. All draws number their vertices in one row, and a vertex finds its record by its number.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::{
    Error,
    data::{Address, Data},
};

pub(super) const SPRITES: u32 = 1;
pub(super) const TEXTURE_FRAMES: u32 = 2;
pub(super) const RADIAL: u32 = 4;
pub(super) const ADDITIVE: u32 = 8;
pub(super) const BLENDS_LINEAR: u32 = 16;
pub(super) const CLAMPS: u32 = 32;
pub(super) const TRANSLUCENT: u32 = 64;
pub(super) const FADES: u32 = 128;

/// Vertices for each entry of the table that narrows the search.
const BLOCK: u32 = 512;
const MOST_VERTICES: u32 = 1 << 30;

/// `ElRecord`, as it is stored.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Record {
    pub transform: [f32; 6],
    pub opacity: f32,
    pub flags: u32,
    pub clip: [f32; 4],
    pub tint: [f32; 4],
    pub primitives: Address,
    pub vertices: Address,
    /// For sprites, the bits of the width below which their edges are anti-aliased.
    pub vertex_count: u32,
    pub custom_data: Address,
    pub texture: Address,
    pub frames: u32,
    pub chain: Address,
    pub chain_length: u32,
    pub uv_transform: [f32; 6],
    pub extras: Address,
    /// From a vertex's number in the frame to that in its geometry, wrapping. [`Records::push`] sets it.
    pub vertex_shift: u32,
    pub picture: [f32; 4],
}

/// `ElTables`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tables {
    blocks: Address,
    starts: Address,
    records: Address,
    unused: u32,
}

#[derive(Debug, Default)]
pub(super) struct Records {
    records: Vec<Record>,
    starts: Vec<u32>,
    blocks: Vec<u32>,
    /// The number of the next draw's first vertex.
    pub next_vertex: u32,
}

impl Records {
    pub fn clear(&mut self) {
        self.records.clear();
        self.starts.clear();
        self.blocks.clear();
        self.next_vertex = 0;
    }

    /// Adds a draw of these vertices of its geometry.
    pub fn push(&mut self, record: Record, vertices: Range<u32>) {
        self.records.push(Record { vertex_shift: vertices.start.wrapping_sub(self.next_vertex), ..record });
        self.starts.push(self.next_vertex);
        self.next_vertex = self.next_vertex.saturating_add(vertices.len() as u32);
    }

    pub fn write(&mut self, data: &mut Data) -> Result<Tables, Error> {
        if self.next_vertex > MOST_VERTICES {
            return Err(Error::TooMuchGeometry);
        }
        let mut draw = 0;
        for block in 0..=self.next_vertex.div_ceil(BLOCK) {
            while self.starts.get(draw + 1).is_some_and(|&start| start <= block * BLOCK) {
                draw += 1;
            }
            self.blocks.push(draw as u32);
        }
        let (blocks, starts) = (data.push(&self.blocks), data.push(&self.starts));
        Ok(Tables { blocks, starts, records: data.push(&self.records), unused: 0 })
    }
}
