//! Truevision TGA.
//!
//! `image` 0.25 gets alpha wrong. It takes any fourth channel for straight alpha, whatever the file says of it, drops
//! the alpha bit of 16-bit colour, and refuses a 24-bit file whose header counts alpha bits.

use std::path::Path;

use image::metadata::Orientation;

use super::{
    Pixels,
    bytes::{Bytes, whole_number},
    damaged, straight,
};
use crate::Error;

// The image types, and the bit of one that says it is stored in runs.
const MAPPED: u8 = 1;
const TRUE_COLOR: u8 = 2;
const GREY: u8 = 3;
const RUNS: u8 = 8;

/// What a file says of the bits beside a pixel's colour.
#[derive(Clone, Copy, PartialEq)]
enum Attribute {
    NotAlpha,
    /// The header alone cannot be trusted: some programs write real alpha without counting its bits, and others count
    /// bits that they leave at zero.
    AlphaUnlessEmpty,
    Alpha,
    PremultipliedAlpha,
}

pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<Pixels, Error> {
    let mut file = Bytes { path, rest: bytes };
    let id_length = file.byte()?;
    let has_map = file.byte()? == 1;
    let image_type = file.byte()?;
    let first_entry = file.little_endian(2)?;
    let entries = file.little_endian(2)?;
    let entry_bits = file.byte()?;
    let _origin = file.take(4)?;
    let width = file.little_endian(2)?;
    let height = file.little_endian(2)?;
    let pixel_bits = file.byte()?;
    let descriptor = file.byte()?;
    let kind = image_type & !RUNS;
    let color_bits = match (kind, pixel_bits, entry_bits) {
        (MAPPED, 8 | 16, 15 | 16 | 24 | 32) if has_map => entry_bits,
        (TRUE_COLOR, 15 | 16 | 24 | 32, _) | (GREY, 8 | 16, _) => pixel_bits,
        _ => return Err(damaged(path, "its header is not that of a TGA file")),
    };
    let mut pixels = Pixels::clear(path, width, height, false)?;
    file.take(id_length.into())?;
    let pixel_bytes = usize::from(pixel_bits.div_ceil(8));
    let entry_bytes = usize::from(entry_bits.div_ceil(8));
    let map = file.take(if has_map { entries * entry_bytes } else { 0 })?;

    let length = width * height * pixel_bytes;
    let stored = if image_type & RUNS == 0 { file.take(length)?.to_vec() } else { unpack(file, length, pixel_bytes)? };
    let rgba = pixels.rgba.as_chunks_mut().0;
    for (pixel, stored) in rgba.iter_mut().zip(stored.chunks_exact(pixel_bytes)) {
        *pixel = match kind {
            GREY => [stored[0], stored[0], stored[0], stored.get(1).copied().unwrap_or(255)],
            TRUE_COLOR => color(stored),
            _ => {
                let index = whole_number(stored.iter().rev()).checked_sub(first_entry);
                let entry = index.and_then(|index| map.chunks_exact(entry_bytes).nth(index));
                color(entry.ok_or_else(|| damaged(path, "a pixel names a colour that its palette does not have"))?)
            }
        };
    }

    let attribute = match (color_bits, descriptor & 0xf) {
        (8 | 15 | 24, _) => Attribute::NotAlpha,
        (16, 0) if kind != GREY => Attribute::NotAlpha,
        (_, alpha_bits) => declared_attribute(bytes).unwrap_or(match alpha_bits {
            8 => Attribute::Alpha,
            _ => Attribute::AlphaUnlessEmpty,
        }),
    };
    pixels.has_alpha = match attribute {
        Attribute::AlphaUnlessEmpty => rgba.iter().any(|pixel| pixel[3] != 0),
        other => other != Attribute::NotAlpha,
    };
    if !pixels.has_alpha {
        rgba.iter_mut().for_each(|pixel| pixel[3] = 255);
    } else if attribute == Attribute::PremultipliedAlpha {
        rgba.iter_mut().for_each(|pixel| *pixel = straight(pixel.map(|byte| f32::from(byte) / 255.0), 0.0));
    }
    // Rows are stored from the bottom left unless these two bits say otherwise.
    Ok(pixels.oriented(match descriptor >> 4 & 3 {
        0 => Orientation::FlipVertical,
        1 => Orientation::Rotate180,
        2 => Orientation::NoTransforms,
        _ => Orientation::FlipHorizontal,
    }))
}

fn unpack(mut file: Bytes, length: usize, pixel_bytes: usize) -> Result<Vec<u8>, Error> {
    let mut stored = Vec::new();
    while stored.len() < length {
        match usize::from(file.byte()?) {
            count @ ..128 => stored.extend(file.take((count + 1) * pixel_bytes)?),
            count => stored.extend(file.take(pixel_bytes)?.iter().cycle().take((count - 127) * pixel_bytes)),
        }
    }
    Ok(stored)
}

fn color(stored: &[u8]) -> [u8; 4] {
    match *stored {
        [b, g, r, a] => [r, g, b, a],
        [b, g, r] => [r, g, b, 255],
        _ => {
            let bits = whole_number(stored.iter().rev());
            let [r, g, b] = [10, 5, 0].map(|shift| (((bits >> shift & 31) * 255 + 15) / 31) as u8);
            [r, g, b, if bits >> 15 == 0 { 0 } else { 255 }]
        }
    }
}

/// The last field of the extension area, which the footer of a version 2 file may point to.
fn declared_attribute(bytes: &[u8]) -> Option<Attribute> {
    const ATTRIBUTE_TYPE: usize = 494;
    let pointers: &[u8; 8] = bytes.strip_suffix(b"TRUEVISION-XFILE.\0")?.last_chunk()?;
    let area = Some(whole_number(pointers[..4].iter().rev())).filter(|&offset| offset != 0)?;
    match bytes.get(area..)?.get(ATTRIBUTE_TYPE)? {
        0..=2 => Some(Attribute::NotAlpha),
        3 => Some(Attribute::Alpha),
        4 => Some(Attribute::PremultipliedAlpha),
        _ => None,
    }
}
