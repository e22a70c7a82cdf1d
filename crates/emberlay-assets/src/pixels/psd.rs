//! The flattened picture that a Photoshop file holds after its layers.
//!
//! It is stored one channel after another, raw or in PackBits runs. Reading it here, not with zune-psd, covers files
//! that are uncompressed, 16-bit, grey with alpha, or have spare channels.

use std::path::Path;

use super::{Pixels, check_size};
use crate::{Error, ErrorKind};

struct Reader<'a> {
    path: &'a Path,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.rest.split_off(..count).ok_or_else(|| Error::invalid(self.path, "the image is damaged: it ends early"))
    }

    fn number(&mut self, bytes: usize) -> Result<usize, Error> {
        Ok(self.take(bytes)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    fn section(&mut self) -> Result<&'a [u8], Error> {
        let length = self.number(4)?;
        self.take(length)
    }

    fn unpack(&mut self, length: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        while bytes.len() < length {
            match self.number(1)? {
                128 => {}
                count @ ..128 => bytes.extend(self.take(count + 1)?),
                count => bytes.resize(bytes.len() + 257 - count, self.take(1)?[0]),
            }
        }
        Ok(bytes)
    }
}

pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<Pixels, Error> {
    const GREY: usize = 1;
    const RGB: usize = 3;

    let mut file = Reader { path, rest: bytes };
    file.take(4)?;
    let version = file.number(2)?;
    file.take(6)?;
    let (channels, height, width) = (file.number(2)?, file.number(4)?, file.number(4)?);
    let (depth, mode) = (file.number(2)?, file.number(2)?);
    let unsupported = || Error::new(ErrorKind::Unsupported, path, "save it as an 8- or 16-bit RGB or greyscale PSD");
    if version != 1 || !matches!((depth, mode), (8 | 16, GREY | RGB)) || channels < mode {
        return Err(unsupported());
    }
    check_size(path, width as u32, height as u32)?;
    let (_palette, _resources, layers) = (file.section()?, file.section()?, file.section()?);

    let colors = if mode == RGB { 3 } else { 1 };
    let has_alpha = channels > colors;
    let (sample_bytes, used) = (depth / 8, colors + usize::from(has_alpha));
    let plane = width * height * sample_bytes;
    let planes = match file.number(2)? {
        0 => file.take(plane * used)?.to_vec(),
        1 => {
            let _row_lengths = file.take(height * channels * 2)?;
            file.unpack(plane * used)?
        }
        _ => return Err(unsupported()),
    };

    // A negative layer count says that the first spare channel is the picture's transparency. The colours were then
    // flattened onto white. Any other spare channel is one that the artist painted.
    let on_white = matches!(layers, [a, b, c, d, count, ..] if a | b | c | d != 0 && *count >= 128);
    let rgba = (0..width * height).flat_map(|pixel| {
        let sample = |channel: usize| planes[channel * plane + pixel * sample_bytes];
        let alpha = if has_alpha { sample(colors) } else { 255 };
        let color = |channel: usize| match sample(channel % colors) {
            mixed if on_white && alpha > 0 => 255 - (u32::from(255 - mixed) * 255 / u32::from(alpha)).min(255) as u8,
            plain => plain,
        };
        [color(0), color(1), color(2), alpha]
    });
    Ok(Pixels { width: width as u32, height: height as u32, rgba: rgba.collect(), has_alpha })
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
    }

    #[test]
    fn a_cut_file_is_an_error() {
        let whole = file(2, 8, 1, &[], &[0, 1, 0, 2, 0, 3, 255, 204, 1, 51, 255]);
        assert!((0..whole.len()).all(|cut| Pixels::decode("a.psd", &whole[..cut]).is_err()));
    }
}
