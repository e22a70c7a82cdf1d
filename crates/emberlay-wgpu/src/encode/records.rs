//! One record for each draw. All draws number their vertices in one row, and a vertex finds its record by its number.

use std::ops::Range;

use crate::{
    Error,
    data::Data,
    layout::{CallHeader, Record, VERTICES_PER_BLOCK, VERTICES_PER_QUAD},
};

/// Well within the signed 32 bits in which GL counts vertices.
const MAX_VERTICES: u32 = 1 << 30;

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

    /// Adds a draw of these vertices of its geometry, and sets the record's `vertex_shift`.
    pub fn push(&mut self, record: Record, vertices: Range<u32>) {
        self.records.push(Record { vertex_shift: vertices.start.wrapping_sub(self.next_vertex), ..record });
        self.starts.push(self.next_vertex);
        self.next_vertex = self.next_vertex.saturating_add(vertices.len() as u32);
    }

    /// Starts the next draw where a quad of [`QuadIndices`](crate::quads::QuadIndices) does.
    pub fn align_to_quad(&mut self) {
        self.next_vertex = self.next_vertex.checked_next_multiple_of(VERTICES_PER_QUAD).unwrap_or(u32::MAX);
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// The numbers of these records' vertices.
    pub fn vertices(&self, records: Range<usize>) -> Range<u32> {
        let start = |record| self.starts.get(record).copied().unwrap_or(self.next_vertex);
        start(records.start)..start(records.end)
    }

    /// Writes the records and the tables that lead to them, and tells each call where they are.
    pub fn write<'a>(&mut self, data: &mut Data, calls: impl Iterator<Item = &'a mut CallHeader>) -> Result<(), Error> {
        if self.next_vertex > MAX_VERTICES {
            return Err(Error::TooMuchGeometry);
        }
        let mut draw = 0;
        for block in 0..=self.next_vertex.div_ceil(VERTICES_PER_BLOCK) {
            while self.starts.get(draw + 1).is_some_and(|&start| start <= block * VERTICES_PER_BLOCK) {
                draw += 1;
            }
            self.blocks.push(draw as u32);
        }
        // The blocks come last, since their number changes with that of the particles.
        let records = data.push(&self.records);
        let starts = data.push(&self.starts);
        let blocks = data.push(&self.blocks);
        calls.for_each(|call| *call = CallHeader { blocks, starts, records, ..*call });
        Ok(())
    }
}
