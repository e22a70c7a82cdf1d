//! One record for each draw. All draws number their vertices in one row, and a vertex finds its record by its number.

use std::ops::Range;

use crate::{
    Error,
    data::Data,
    layout::{Record, Tables, VERTICES_PER_BLOCK},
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

    pub fn write(&mut self, data: &mut Data) -> Result<Tables, Error> {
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
        let blocks = data.push(&self.blocks);
        let starts = data.push(&self.starts);
        Ok(Tables { blocks, starts, records: data.push(&self.records), padding: 0 })
    }
}
