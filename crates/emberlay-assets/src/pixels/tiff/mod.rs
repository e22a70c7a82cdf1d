//! TIFF. Crates undo the compression, and this module lays out the samples.
//!
//! `tiff` 0.11 refuses every file with a palette. `image` 0.25, which builds on it, also refuses grey with alpha, and
//! takes premultiplied alpha for straight.

mod chunk;
mod directory;

use std::{fmt, path::Path};

use image::metadata::Orientation;

use self::{
    chunk::{Format, JPEG},
    directory::{Directory, Tag},
};
use super::{Pixels, StoredPixels, check_size, damaged, rounded, straight};
use crate::{Error, ErrorKind, limits};

// Values of `Tag::PhotometricInterpretation`.
const WHITE_IS_ZERO: usize = 0;
const BLACK_IS_ZERO: usize = 1;
const RGB: usize = 2;
const PALETTE: usize = 3;
const CMYK: usize = 5;
const Y_CB_CR: usize = 6;

// Values of `Tag::ExtraSamples`.
const NOT_ALPHA: usize = 0;
const PREMULTIPLIED_ALPHA: usize = 1;

/// What a pixel's samples mean.
struct Channels {
    model: usize,
    /// How many samples make the colour.
    colors: usize,
    /// The index of the alpha sample.
    alpha: Option<usize>,
    is_premultiplied: bool,
    palette: Vec<[f32; 3]>,
}

impl Channels {
    fn read(tags: &Directory, samples: usize, bits: usize) -> Result<Self, Error> {
        let model = tags.get(Tag::PhotometricInterpretation).unwrap_or(if samples < 3 { BLACK_IS_ZERO } else { RGB });
        // The JPEG decoder gives RGB.
        let model = if model == Y_CB_CR && tags.get(Tag::Compression) == Some(JPEG) { RGB } else { model };
        let colors = match model {
            WHITE_IS_ZERO | BLACK_IS_ZERO => 1,
            PALETTE if bits <= 16 => 1,
            RGB => 3,
            Y_CB_CR if [0, 1].map(|axis| tags.nth(Tag::YCbCrSubSampling, axis)) == [Some(1); 2] => 3,
            CMYK => 4,
            _ => return Err(unsupported(tags.path, format_args!("colour model {model}"))),
        };
        if samples < colors {
            return Err(damaged(tags.path, "it has too few channels for its colour model"));
        }
        let extra = (0..samples - colors).find(|&extra| tags.nth(Tag::ExtraSamples, extra) != Some(NOT_ALPHA));
        let entries = if model == PALETTE { 1 << bits } else { 0 };
        let map = (0..3 * entries).map(|index| tags.require(Tag::ColorMap, index)).collect::<Result<Vec<_>, _>>()?;
        // Some programs fill the map with bytes, though it should hold 16-bit values.
        let full = if map.iter().all(|&value| value < 256) { 255.0 } else { 65_535.0 };
        Ok(Self {
            model,
            colors,
            alpha: extra.map(|extra| colors + extra),
            is_premultiplied: extra.and_then(|extra| tags.nth(Tag::ExtraSamples, extra)) == Some(PREMULTIPLIED_ALPHA),
            palette: (0..entries).map(|entry| [0, 1, 2].map(|rgb| map[rgb * entries + entry] as f32 / full)).collect(),
        })
    }

    /// How many of a pixel's samples are read.
    fn used(&self) -> usize {
        self.alpha.map_or(self.colors, |alpha| alpha + 1)
    }

    /// The pixel `x` of a row, which comes whole or as one row for each channel.
    fn pixel(&self, format: &Format, rows: &[&[u8]], x: usize) -> [u8; 4] {
        let sample = |channel: usize| match rows {
            [row] => format.sample(row, x * format.samples + channel),
            _ => format.sample(rows[channel], x),
        };
        let alpha = self.alpha.map_or(1.0, sample);
        let [r, g, b] = match self.model {
            WHITE_IS_ZERO => [1.0 - sample(0); 3],
            BLACK_IS_ZERO => [sample(0); 3],
            PALETTE => self.palette[format.stored_sample(rows[0], x * format.samples)],
            CMYK => [0, 1, 2].map(|ink| (1.0 - sample(ink)) * (1.0 - sample(3))),
            Y_CB_CR => rgb_of_y_cb_cr([0, 1, 2].map(sample)),
            _ => [sample(0), sample(1), sample(2)],
        };
        // What is multiplied is the samples, so those that count ink fade towards white.
        let matte = if matches!(self.model, WHITE_IS_ZERO | CMYK) { 1.0 } else { 0.0 };
        if self.is_premultiplied { straight([r, g, b, alpha], matte) } else { rounded([r, g, b, alpha]) }
    }
}

/// By the full-range BT.601 matrix, which is TIFF's default and JPEG's.
fn rgb_of_y_cb_cr([y, cb, cr]: [f32; 3]) -> [f32; 3] {
    let [cb, cr] = [cb, cr].map(|chroma| chroma - 128.0 / 255.0);
    [y + 1.402 * cr, y - 0.344_136 * cb - 0.714_136 * cr, y + 1.772 * cb]
}

pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<StoredPixels, Error> {
    let tags = &Directory::read(path, bytes)?;
    let width = tags.require(Tag::ImageWidth, 0)?;
    let height = tags.require(Tag::ImageLength, 0)?;
    let mut pixels = Pixels::clear(path, width, height, false)?;
    let samples = tags.get(Tag::SamplesPerPixel).unwrap_or(1);
    let format = chunk_format(tags, samples, width, height)?;
    let channels = Channels::read(tags, samples, format.bits)?;
    pixels.has_alpha = channels.alpha.is_some();

    let (offsets, lengths) = match tags.get(Tag::TileOffsets) {
        Some(_) => (Tag::TileOffsets, Tag::TileByteCounts),
        None => (Tag::StripOffsets, Tag::StripByteCounts),
    };
    let across = width.div_ceil(format.width);
    let per_plane = across * height.div_ceil(format.height);
    let plane_count = if format.samples == samples { 1 } else { channels.used() };
    for chunk in 0..per_plane {
        let left = chunk % across * format.width;
        let top = chunk / across * format.height;
        let columns = format.width.min(width - left);
        let rows = format.height.min(height - top);
        let unpack = |plane| format.unpack(tags.chunk(offsets, lengths, plane * per_plane + chunk)?, rows);
        let planes = (0..plane_count).map(unpack).collect::<Result<Vec<_>, _>>()?;
        for y in 0..rows {
            let stored: Vec<_> = planes.iter().map(|plane| &plane[y * format.row_bytes()..]).collect();
            let row = &mut pixels.rgba.as_chunks_mut().0[(top + y) * width + left..][..columns];
            row.iter_mut().enumerate().for_each(|(x, pixel)| *pixel = channels.pixel(&format, &stored, x));
        }
    }
    let orientation = tags.get(Tag::Orientation).and_then(|value| Orientation::from_exif(value.try_into().ok()?));
    Ok(StoredPixels::new(pixels, orientation))
}

fn chunk_format<'a>(tags: &'a Directory, samples: usize, width: usize, height: usize) -> Result<Format<'a>, Error> {
    const UNSIGNED: usize = 1;
    const FLOAT: usize = 3;
    const PLANAR: usize = 2;
    /// Photoshop's limit, beside the colours.
    const MAX_SAMPLES: usize = 64;

    let bits = tags.get(Tag::BitsPerSample).unwrap_or(1);
    let number = tags.get(Tag::SampleFormat).unwrap_or(UNSIGNED);
    if !matches!((number, bits), (UNSIGNED, 1..=16 | 24 | 32) | (FLOAT, 16 | 32)) {
        return Err(unsupported(tags.path, format_args!("{bits}-bit samples of format {number}")));
    }
    if !(1..=MAX_SAMPLES).contains(&samples) {
        return Err(unsupported(tags.path, format_args!("{samples} channels")));
    }
    let strip_rows = tags.get(Tag::RowsPerStrip).map_or(height, |rows| rows.min(height));
    let (width, height) = tags.get(Tag::TileWidth).zip(tags.get(Tag::TileLength)).unwrap_or((width, strip_rows));
    check_size(tags.path, width, height)?;
    if (width * height) as u64 * (samples * bits) as u64 / 8 > limits::FILE_BYTES {
        let message = format!("a strip or tile unpacks to more than {} MiB", limits::FILE_BYTES >> 20);
        return Err(Error::new(ErrorKind::TooLarge, tags.path, message));
    }
    let samples = if tags.get(Tag::PlanarConfiguration) == Some(PLANAR) { 1 } else { samples };
    Ok(Format { tags, width, height, samples, bits, is_float: number == FLOAT })
}

fn unsupported(path: &Path, what: impl fmt::Display) -> Error {
    Error::new(
        ErrorKind::Unsupported,
        path,
        format_args!("a TIFF file with {what} cannot be read: save it as RGB with LZW"),
    )
}
