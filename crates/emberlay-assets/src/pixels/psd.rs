//! The flattened picture that a Photoshop file holds after its layers.
//!
//! It is stored one channel after another, raw or in PackBits runs. `image` reads no PSD. Reading it here, not with
//! `zune-psd`, covers files that are uncompressed, 16-bit, grey with alpha, or have spare channels.

use std::path::Path;

use emberlay::ColorSpace;

use super::{Pixels, bytes::Bytes, damaged, rounded, unmixed};
use crate::{Error, ErrorKind};

// The colour modes.
const GREY: usize = 1;
const INDEXED: usize = 2;
const RGB: usize = 3;
const CMYK: usize = 4;

/// The version of Photoshop's large format, PSB, in which some lengths take twice the bytes.
const LARGE: usize = 2;
const PALETTE_ENTRIES: usize = 256;

impl<'a> Bytes<'a> {
    /// A part of the file that starts with its length, a number of this many bytes.
    fn section(&mut self, length_bytes: usize) -> Result<Bytes<'a>, Error> {
        let length = self.big_endian(length_bytes)?;
        Ok(Bytes { path: self.path, rest: self.take(length)? })
    }
}

pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<Pixels, Error> {
    let mut file = Bytes { path, rest: bytes };
    file.take(4)?;
    let version = file.big_endian(2)?;
    file.take(6)?;
    let channels = file.big_endian(2)?;
    let height = file.big_endian(4)?;
    let width = file.big_endian(4)?;
    let depth = file.big_endian(2)?;
    let mode = file.big_endian(2)?;
    let unsupported = || Error::new(ErrorKind::Unsupported, path, "save it as an 8- or 16-bit RGB or greyscale PSD");
    let (row_length_bytes, layer_length_bytes) = match version {
        1 => (2, 4),
        LARGE => (4, 8),
        _ => return Err(unsupported()),
    };
    let colors = match (mode, depth) {
        (GREY, 8 | 16 | 32) | (INDEXED, 8) => 1,
        (RGB, 8 | 16 | 32) => 3,
        (CMYK, 8 | 16) => 4,
        _ => return Err(unsupported()),
    };
    let mut pixels = Pixels::clear(path, width, height, channels > colors)?;
    let palette = file.section(4)?.rest;
    let resources = file.section(4)?;
    let layers = file.section(layer_length_bytes)?;
    if channels < colors || (mode == INDEXED && palette.len() < 3 * PALETTE_ENTRIES) {
        return Err(damaged(path, "it lacks a channel or the palette of its colour mode"));
    }

    let has_spare = pixels.has_alpha;
    let sample_bytes = depth / 8;
    let plane = width * height * sample_bytes;
    let used = colors + usize::from(has_spare);
    let planes = match file.big_endian(2)? {
        0 => file.take(plane * used)?.to_vec(),
        1 => {
            let _row_lengths = file.take(height * channels * row_length_bytes)?;
            file.unpack_bits(plane * used)?
        }
        _ => return Err(unsupported()),
    };

    let planes = Planes { bytes: planes, pixels: width * height, sample_bytes, colors };
    // Any other spare channel is one that the artist painted, and the colours under it are as they were painted.
    let on_white =
        has_spare && has_transparency(layers, layer_length_bytes).unwrap_or(false) && planes.can_be_on_white();
    let clear_index = if mode == INDEXED { transparent_index(resources).ok() } else { None };
    pixels.has_alpha |= clear_index.is_some();
    for (index, pixel) in pixels.rgba.as_chunks_mut().0.iter_mut().enumerate() {
        let entry = usize::from(planes.bytes[index]);
        let alpha = if has_spare { planes.sample(colors, index) } else { f32::from(clear_index != Some(entry)) };
        let sample = |channel| match planes.sample(channel, index) {
            mixed if on_white => unmixed(mixed, alpha, 1.0),
            plain => plain,
        };
        let [r, g, b] = [0, 1, 2].map(|channel| match mode {
            INDEXED => f32::from(palette[channel * PALETTE_ENTRIES + entry]) / 255.0,
            // Inks are stored inverted.
            CMYK => sample(channel).max(0.0) * sample(3),
            // Floats are linear light.
            _ if depth == 32 => ColorSpace::Linear.encode(sample(channel % colors)),
            _ => sample(channel % colors),
        });
        *pixel = rounded([r, g, b, alpha]);
    }
    Ok(pixels)
}

/// The colour channels, and then perhaps a spare one.
struct Planes {
    bytes: Vec<u8>,
    pixels: usize,
    sample_bytes: usize,
    colors: usize,
}

impl Planes {
    fn sample(&self, channel: usize, pixel: usize) -> f32 {
        match self.bytes[(channel * self.pixels + pixel) * self.sample_bytes..][..self.sample_bytes] {
            [a, b, c, d] => f32::from_be_bytes([a, b, c, d]),
            [a, b] => f32::from(u16::from_be_bytes([a, b])) / 65_535.0,
            ref byte => f32::from(byte[0]) / 255.0,
        }
    }

    /// Photoshop flattens a transparent picture onto white, and ImageMagick does not. On white, no pixel is darker than
    /// the white that shows through it.
    fn can_be_on_white(&self) -> bool {
        const ROUNDING: f32 = 0.02;
        (0..self.pixels).all(|pixel| {
            let darkest = 1.0 - self.sample(self.colors, pixel) - ROUNDING;
            (0..self.colors).all(|channel| self.sample(channel, pixel) >= darkest)
        })
    }
}

/// Whether the first spare channel is the picture's transparency.
///
/// A negative count of layers says so. A 16- or 32-bit file keeps its layers in a tagged block, and has a tag of its
/// own for this too.
fn has_transparency(mut layers: Bytes, length_bytes: usize) -> Result<bool, Error> {
    let count_is_negative = |list: &[u8]| list.first().is_some_and(|&high_byte| high_byte >= 128);
    if count_is_negative(layers.section(length_bytes)?.rest) {
        return Ok(true);
    }
    let _global_mask = layers.section(4)?;
    loop {
        let _signature = layers.take(4)?;
        let key = layers.take(4)?;
        match key {
            b"Mtrn" | b"Mt16" | b"Mt32" => return Ok(true),
            b"Layr" | b"Lr16" | b"Lr32" => {
                if count_is_negative(layers.section(length_bytes)?.rest) {
                    return Ok(true);
                }
            }
            _ => _ = layers.section(4)?,
        }
        // Programs pad a block with zeros to different multiples.
        layers.take(layers.rest.iter().take_while(|&&byte| byte == 0).count())?;
    }
}

/// The palette entry that is clear.
fn transparent_index(mut resources: Bytes) -> Result<usize, Error> {
    const TRANSPARENCY_INDEX: usize = 1047;
    loop {
        let _signature = resources.take(4)?;
        let id = resources.big_endian(2)?;
        let name_length = resources.big_endian(1)?;
        // The name with its length byte, and then the data, are each padded to an even length.
        resources.take(name_length | 1)?;
        let mut data = resources.section(4)?;
        if id == TRANSPARENCY_INDEX {
            return data.big_endian(2);
        }
        resources.take(data.rest.len() % 2)?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A file of two pixels side by side.
    fn file(channels: u8, depth: u8, mode: u8, layers: &[u8], picture: &[u8]) -> Vec<u8> {
        let header = [0, channels, 0, 0, 0, 1, 0, 0, 0, 2, 0, depth, 0, mode];
        [b"8BPS\0\x01\0\0\0\0\0\0", &header[..], &[0; 11], &[layers.len() as u8], layers, picture].concat()
    }

    #[test]
    fn raw_packed_and_deep_files_decode() {
        let rgba = |bytes: Vec<u8>| Pixels::decode("a.psd", &bytes).unwrap().rgba;
        assert_eq!(rgba(file(3, 8, 3, &[], &[0, 0, 1, 2, 3, 4, 5, 6])), [1, 3, 5, 255, 2, 4, 6, 255]);
        assert_eq!(rgba(file(1, 16, 1, &[], &[0, 0, 9, 1, 8, 1])), [9, 9, 9, 255, 8, 8, 8, 255]);
        let packed = [0, 1, 0, 2, 0, 3, 255, 204, 1, 51, 255];
        assert_eq!(rgba(file(2, 8, 1, &[], &packed)), [204, 204, 204, 51, 204, 204, 204, 255]);
        let transparent = [0, 0, 0, 2, 255, 255];
        assert_eq!(rgba(file(2, 8, 1, &transparent, &packed)), [0, 0, 0, 51, 204, 204, 204, 255]);
        let never_on_white = [0, 0, 9, 230, 51, 51];
        assert_eq!(rgba(file(2, 8, 1, &transparent, &never_on_white)), [9, 9, 9, 51, 230, 230, 230, 51]);
    }

    #[test]
    fn deep_files_lose_their_white_matte() {
        // Grey 0.25 at alphas of 1/2 and 1/256, flattened onto white.
        let picture = [0, 0, 0x9f, 0xff, 0xff, 0x3f, 0x80, 0, 1, 0];
        for blocks in [&b"8BIMMt16\0\0\0\0"[..], b"8BIMPatt\0\0\0\x01x\0\0\x008BIMLr16\0\0\0\x02\xff\xfe"] {
            let pixels = Pixels::decode("a.psd", &file(2, 16, 1, &[&[0; 8], blocks].concat(), &picture)).unwrap();
            assert_eq!(pixels.rgba, [64, 64, 64, 128, 64, 64, 64, 1]);
        }
        let painted = file(2, 16, 1, b"\0\0\0\0\0\0\0\x008BIMLr16\0\0\0\x02\0\x01", &picture);
        assert_eq!(Pixels::decode("a.psd", &painted).unwrap().rgba[..4], [159, 159, 159, 128]);
    }

    #[test]
    fn inks_floats_and_palettes_decode() {
        let rgba = |bytes: Vec<u8>| Pixels::decode("a.psd", &bytes).unwrap().rgba;
        assert_eq!(
            rgba(file(4, 8, 4, &[], &[0, 0, 0, 255, 255, 255, 255, 0, 255, 51])),
            [0, 255, 255, 255, 51, 51, 0, 255]
        );
        let floats = [&[0, 0][..], &0.215_86_f32.to_be_bytes(), &9.0_f32.to_be_bytes()].concat();
        assert_eq!(rgba(file(1, 32, 1, &[], &floats)), [128, 128, 128, 255, 255, 255, 255, 255]);
        let palette: Vec<_> = (0..768).map(|index| (index / 256 * 10 + index % 2) as u8).collect();
        let resources = b"\0\0\0\x0e8BIM\x04\x17\0\0\0\0\0\x02\0\x01";
        let indexed = [&file(1, 8, 2, &[], &[])[..26], &[0, 0, 3, 0], &palette, resources, &[0; 6], &[0, 1]].concat();
        assert_eq!(rgba(indexed), [0, 10, 20, 255, 1, 11, 21, 0]);
    }

    #[test]
    fn the_large_format_has_longer_lengths() {
        let layers = [&10_u64.to_be_bytes()[..], &2_u64.to_be_bytes(), &[255, 255]].concat();
        let packed = [0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 255, 204, 1, 51, 255];
        let mut large = [&file(2, 8, 1, &[], &[])[..34], &layers, &packed].concat();
        large[5] = LARGE as u8;
        assert_eq!(Pixels::decode("a.psb", &large).unwrap().rgba, [0, 0, 0, 51, 204, 204, 204, 255]);
    }

    #[test]
    fn a_cut_file_is_an_error() {
        let whole = file(2, 8, 1, &[], &[0, 1, 0, 2, 0, 3, 255, 204, 1, 51, 255]);
        assert!((0..whole.len()).all(|cut| Pixels::decode("a.psd", &whole[..cut]).is_err()));
    }
}
