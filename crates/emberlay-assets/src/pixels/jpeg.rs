//! JPEG, as a file or inside a TIFF file.
//!
//! This calls `zune-jpeg` itself. Through the `image` crate, a file that is cut short ends in grey with no error.

use std::path::Path;

use image::metadata::Orientation;
use zune_jpeg::{
    JpegDecoder,
    errors::DecodeErrors,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

use super::{Pixels, StoredPixels, bytes::cut_short, check_size, damaged};
use crate::Error;

/// A JPEG stream whose headers have been read.
pub(super) struct Jpeg<'a> {
    path: &'a Path,
    decoder: JpegDecoder<ZCursor<&'a [u8]>>,
    pub width: usize,
    pub height: usize,
}

impl<'a> Jpeg<'a> {
    pub fn open(path: &'a Path, bytes: &'a [u8]) -> Result<Self, Error> {
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options());
        // In this mode the end of the input is an error. Otherwise the rest of the picture would be grey.
        decoder.set_incremental_mode(true);
        decoder.decode_headers().map_err(|error| explain(path, &error))?;
        let (width, height) = decoder.dimensions().unwrap_or_default();
        check_size(path, width, height)?;
        Ok(Self { path, decoder, width, height })
    }

    /// Three bytes a pixel.
    pub fn rgb(self) -> Result<Vec<u8>, Error> {
        self.decode(ColorSpace::RGB)
    }

    /// The components as they are stored.
    pub fn components(self) -> Result<Vec<u8>, Error> {
        let stored = self.decoder.input_colorspace().unwrap_or(ColorSpace::RGB);
        self.decode(stored)
    }

    fn decode(mut self, space: ColorSpace) -> Result<Vec<u8>, Error> {
        self.decoder.set_options(options().jpeg_set_out_colorspace(space));
        self.decoder.decode().map_err(|error| explain(self.path, &error))
    }
}

pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<StoredPixels, Error> {
    let jpeg = Jpeg::open(path, bytes)?;
    let orientation = jpeg.decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let mut pixels = Pixels::clear(path, jpeg.width, jpeg.height, false)?;
    for (pixel, &[r, g, b]) in pixels.rgba.as_chunks_mut().0.iter_mut().zip(jpeg.rgb()?.as_chunks().0) {
        *pixel = [r, g, b, 255];
    }
    Ok(StoredPixels::new(pixels, orientation))
}

fn options() -> DecoderOptions {
    DecoderOptions::default().set_strict_mode(false).set_max_width(usize::MAX).set_max_height(usize::MAX)
}

fn explain(path: &Path, error: &DecodeErrors) -> Error {
    if error.is_recoverable_eof() { cut_short(path) } else { damaged(path, error.to_string().trim()) }
}
