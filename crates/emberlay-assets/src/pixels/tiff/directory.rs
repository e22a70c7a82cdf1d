//! The tags that describe the first picture of a TIFF or BigTIFF file.

use std::{collections::HashMap, path::Path};

use super::super::{
    bytes::{Bytes, cut_short, whole_number},
    damaged,
};
use crate::Error;

#[derive(Clone, Copy, Debug)]
pub(super) enum Tag {
    ImageWidth = 256,
    ImageLength = 257,
    BitsPerSample = 258,
    Compression = 259,
    PhotometricInterpretation = 262,
    FillOrder = 266,
    StripOffsets = 273,
    Orientation = 274,
    SamplesPerPixel = 277,
    RowsPerStrip = 278,
    StripByteCounts = 279,
    PlanarConfiguration = 284,
    Predictor = 317,
    ColorMap = 320,
    TileWidth = 322,
    TileLength = 323,
    TileOffsets = 324,
    TileByteCounts = 325,
    ExtraSamples = 338,
    SampleFormat = 339,
    JpegTables = 347,
    YCbCrSubSampling = 530,
}

pub(super) struct Directory<'a> {
    pub path: &'a Path,
    pub file: &'a [u8],
    pub is_big_endian: bool,
    fields: HashMap<usize, Field<'a>>,
}

/// A list of whole numbers.
struct Field<'a> {
    number_bytes: usize,
    bytes: &'a [u8],
}

impl<'a> Directory<'a> {
    pub fn read(path: &'a Path, file: &'a [u8]) -> Result<Self, Error> {
        const BIG_TIFF: usize = 43;

        let is_big_endian = file.starts_with(b"MM");
        let number =
            |from: &mut Bytes, bytes| if is_big_endian { from.big_endian(bytes) } else { from.little_endian(bytes) };
        let at = |offset: usize| Bytes { path, rest: file.get(offset..).unwrap_or_default() };
        let (count_bytes, offset_bytes) = if number(&mut at(2), 2)? == BIG_TIFF { (8, 8) } else { (2, 4) };
        let mut entries = at(number(&mut at(offset_bytes), offset_bytes)?);
        let mut fields = HashMap::new();
        for _ in 0..number(&mut entries, count_bytes)? {
            let tag = number(&mut entries, 2)?;
            let kind = number(&mut entries, 2)?;
            let count = number(&mut entries, offset_bytes)?;
            let mut value = Bytes { path, rest: entries.take(offset_bytes)? };
            let number_bytes = match kind {
                // BYTE, SBYTE and UNDEFINED; SHORT and SSHORT; LONG and SLONG; LONG8.
                1 | 6 | 7 => 1,
                3 | 8 => 2,
                4 | 9 => 4,
                16 => 8,
                // Text and fractions say nothing about the pixels.
                _ => continue,
            };
            let length = count.saturating_mul(number_bytes);
            if length > offset_bytes {
                value = at(number(&mut value, offset_bytes)?);
            }
            // A list that the file cuts short matters only if it is read.
            fields.insert(tag, Field { number_bytes, bytes: value.take(length).unwrap_or_default() });
        }
        Ok(Self { path, file, is_big_endian, fields })
    }

    pub fn bytes(&self, tag: Tag) -> &'a [u8] {
        self.fields.get(&(tag as usize)).map_or(&[], |field| field.bytes)
    }

    pub fn nth(&self, tag: Tag, index: usize) -> Option<usize> {
        let field = self.fields.get(&(tag as usize))?;
        field.bytes.chunks_exact(field.number_bytes).nth(index).map(|bytes| self.number(bytes))
    }

    pub fn get(&self, tag: Tag) -> Option<usize> {
        self.nth(tag, 0)
    }

    pub fn require(&self, tag: Tag, index: usize) -> Result<usize, Error> {
        self.nth(tag, index).ok_or_else(|| damaged(self.path, format_args!("its {tag:?} is missing or cut short")))
    }

    /// A number in the file's byte order.
    pub fn number(&self, bytes: &[u8]) -> usize {
        if self.is_big_endian { whole_number(bytes.iter()) } else { whole_number(bytes.iter().rev()) }
    }

    /// The stored bytes of a strip or a tile.
    pub fn chunk(&self, offsets: Tag, lengths: Tag, index: usize) -> Result<&'a [u8], Error> {
        let rest = self.file.get(self.require(offsets, index)?..).ok_or_else(|| cut_short(self.path))?;
        Ok(self.nth(lengths, index).and_then(|length| rest.get(..length)).unwrap_or(rest))
    }
}
