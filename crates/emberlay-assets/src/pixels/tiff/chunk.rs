//! From the stored bytes of a strip or a tile to its samples.

use std::{borrow::Cow, io::Read};

use super::{
    super::{
        bytes::{Bytes, cut_short, whole_number},
        damaged,
        jpeg::Jpeg,
    },
    Y_CB_CR,
    directory::{Directory, Tag},
    unsupported,
};
use crate::Error;

// Values of `Tag::Compression`.
const UNCOMPRESSED: usize = 1;
const FAX_GROUP_4: usize = 4;
const LZW: usize = 5;
pub(super) const JPEG: usize = 7;
const DEFLATE: usize = 8;
const PACK_BITS: usize = 32_773;
const OLD_DEFLATE: usize = 32_946;

/// How the strips or tiles of a picture are stored.
pub(super) struct Format<'a> {
    pub tags: &'a Directory<'a>,
    /// In pixels. The last ones may reach past the picture.
    pub width: usize,
    pub height: usize,
    /// For each pixel: 1 where each channel has chunks of its own.
    pub samples: usize,
    pub bits: usize,
    pub is_float: bool,
}

impl Format<'_> {
    pub fn row_bytes(&self) -> usize {
        (self.width * self.samples * self.bits).div_ceil(8)
    }

    /// The first `rows` rows of a chunk.
    pub fn unpack(&self, stored: &[u8], rows: usize) -> Result<Vec<u8>, Error> {
        let stored: Cow<[u8]> = match self.tags.get(Tag::FillOrder) {
            Some(2) => stored.iter().map(|byte| byte.reverse_bits()).collect(),
            _ => stored.into(),
        };
        let path = self.tags.path;
        let length = rows * self.row_bytes();
        let mut file = Bytes { path, rest: &stored };
        let compression = self.tags.get(Tag::Compression).unwrap_or(UNCOMPRESSED);
        let mut bytes = match compression {
            UNCOMPRESSED => file.take(length)?.to_vec(),
            PACK_BITS => file.unpack_bits(length)?,
            LZW => self.lzw(&stored, length)?,
            DEFLATE | OLD_DEFLATE => {
                let mut stream = flate2::bufread::ZlibDecoder::new(&*stored).take(length as u64);
                let mut bytes = Vec::new();
                stream.read_to_end(&mut bytes).map_err(|error| damaged(path, error))?;
                bytes
            }
            JPEG if self.bits == 8 => self.jpeg(&stored)?,
            FAX_GROUP_4 if self.bits * self.samples == 1 => self.fax(&stored, rows),
            _ => return Err(unsupported(path, format_args!("compression {compression}"))),
        };
        if bytes.len() < length {
            return Err(cut_short(path));
        }
        if matches!(compression, LZW | DEFLATE | OLD_DEFLATE) && self.bits.is_multiple_of(8) {
            let rows = bytes.chunks_exact_mut(self.row_bytes());
            match self.tags.get(Tag::Predictor) {
                Some(2) => rows.for_each(|row| self.add_differences(row)),
                Some(3) => rows.for_each(|row| self.add_float_differences(row)),
                _ => {}
            }
        }
        Ok(bytes)
    }

    /// The bits of a row's sample of this index.
    pub fn stored_sample(&self, row: &[u8], index: usize) -> usize {
        let first = index * self.bits;
        let end = (index + 1) * self.bits;
        let bytes = &row[first / 8..end.div_ceil(8)];
        match bytes {
            &[byte] if self.bits == 8 => byte.into(),
            _ if self.bits.is_multiple_of(8) => self.tags.number(bytes),
            _ => whole_number(bytes.iter()) >> (end.next_multiple_of(8) - end) & self.full(),
        }
    }

    /// A row's sample, where 1 is full.
    pub fn sample(&self, row: &[u8], index: usize) -> f32 {
        let bits = self.stored_sample(row, index);
        match (self.is_float, self.bits) {
            (false, _) => bits as f32 / self.full() as f32,
            // A half's exponent has a bias of 15, which is 112 less than a float's.
            (true, 16) => f32::from_bits(((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) as u32) * 2.0_f32.powi(112),
            (true, _) => f32::from_bits(bits as u32),
        }
    }

    fn full(&self) -> usize {
        (u32::MAX >> (32 - self.bits)) as usize
    }

    fn lzw(&self, mut stored: &[u8], length: usize) -> Result<Vec<u8>, Error> {
        let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
        let (mut bytes, mut block) = (Vec::new(), [0; 4096]);
        while bytes.len() < length {
            let step = decoder.decode_bytes(stored, &mut block);
            stored = &stored[step.consumed_in..];
            bytes.extend(&block[..step.consumed_out]);
            match step.status {
                Err(error) if bytes.len() < length => return Err(damaged(self.tags.path, error)),
                _ if step.consumed_in + step.consumed_out == 0 => break,
                _ => {}
            }
        }
        Ok(bytes)
    }

    fn jpeg(&self, stored: &[u8]) -> Result<Vec<u8>, Error> {
        // The tables that all chunks share are a stream of their own: its end marker and the chunk's start marker go.
        let stream = match (self.tags.bytes(Tag::JpegTables), stored) {
            ([tables @ .., _, _], [_, _, picture @ ..]) => [tables, picture].concat(),
            _ => stored.to_vec(),
        };
        let jpeg = Jpeg::open(self.tags.path, &stream)?;
        if jpeg.width != self.width || jpeg.height > self.height {
            return Err(damaged(self.tags.path, "a strip or tile has the wrong size"));
        }
        if self.tags.get(Tag::PhotometricInterpretation) == Some(Y_CB_CR) { jpeg.rgb() } else { jpeg.components() }
    }

    /// As many rows as can be read.
    fn fax(&self, stored: &[u8], rows: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        fax::decoder::decode_g4(stored.iter().copied(), self.width as u16, Some(rows as u16), |changes| {
            let start = bytes.len();
            bytes.resize(start + self.row_bytes(), 0);
            for (x, color) in fax::decoder::pels(changes, self.width as u16).take(self.width).enumerate() {
                bytes[start + x / 8] |= u8::from(color == fax::Color::Black) << (7 - x % 8);
            }
        });
        bytes
    }

    /// Each sample is stored as its difference from that of the pixel before.
    fn add_differences(&self, row: &mut [u8]) {
        let size = self.bits / 8;
        for index in self.samples..row.len() / size {
            let sum = self.stored_sample(row, index).wrapping_add(self.stored_sample(row, index - self.samples));
            let sample = &mut row[index * size..][..size];
            sample.copy_from_slice(&sum.to_le_bytes()[..size]);
            if self.tags.is_big_endian {
                sample.reverse();
            }
        }
    }

    /// A row holds the most significant byte of every sample, then the next of every sample, all as differences.
    fn add_float_differences(&self, row: &mut [u8]) {
        for index in self.samples..row.len() {
            row[index] = row[index].wrapping_add(row[index - self.samples]);
        }
        let planes = row.to_vec();
        let size = self.bits / 8;
        for (index, byte) in row.iter_mut().enumerate() {
            let plane = if self.tags.is_big_endian { index % size } else { size - 1 - index % size };
            *byte = planes[plane * (planes.len() / size) + index / size];
        }
    }
}
