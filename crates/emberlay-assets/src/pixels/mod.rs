//! Image files to pixels.

mod bytes;
mod jpeg;
#[cfg(feature = "psd")]
mod psd;
#[cfg(test)]
mod tests;
mod tga;
mod tiff;

use std::{fmt, io::Cursor, path::Path};

use emberlay::Image;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage, metadata::Orientation};

use crate::{
    Error, ErrorKind,
    files::{extension, refuse_lfs_pointer},
    limits,
};

/// A decoded image, open to change before it becomes an `Image`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pixels {
    /// At least 1.
    pub width: u32,
    /// At least 1.
    pub height: u32,
    /// Four bytes a pixel, in rows from the top: sRGB with straight alpha.
    pub rgba: Vec<u8>,
    /// Whether the file has an alpha channel.
    pub has_alpha: bool,
}

impl Pixels {
    /// Decodes PNG, JPEG, WebP, BMP, TGA, TIFF, or with the `psd` feature PSD, of any depth, and turns the picture
    /// upright as its EXIF orientation says.
    ///
    /// `path` names the file in errors, and its extension marks a TGA file, whose content does not.
    pub fn decode(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, Error> {
        StoredPixels::decode(path.as_ref(), bytes).map(StoredPixels::upright)
    }

    /// Transparent black, if the size is within the limits.
    fn clear(path: &Path, width: usize, height: usize, has_alpha: bool) -> Result<Self, Error> {
        check_size(path, width, height)?;
        Ok(Self { width: width as u32, height: height as u32, rgba: vec![0; width * height * 4], has_alpha })
    }

    fn oriented(self, orientation: Orientation) -> Self {
        let stored = RgbaImage::from_raw(self.width, self.height, self.rgba).expect("decoders fill every pixel");
        let mut image = DynamicImage::from(stored);
        image.apply_orientation(orientation);
        Self { width: image.width(), height: image.height(), rgba: image.into_bytes(), has_alpha: self.has_alpha }
    }

    /// The pixels as an image to draw. It fails, naming `path`, if `rgba` no longer fits the size.
    pub fn to_image(&self, path: impl AsRef<Path>) -> Result<Image, Error> {
        Image::from_rgba8(self.width, self.height, &self.rgba).map_err(|error| Error::invalid(path.as_ref(), error))
    }

    /// The pixels as a PNG file. It fails if `rgba` no longer fits the size.
    #[cfg(test)]
    pub(crate) fn to_png(&self) -> Result<Vec<u8>, Error> {
        let name = Path::new("PNG");
        let pixels = image::ImageBuffer::<image::Rgba<u8>, _>::from_raw(self.width, self.height, &self.rgba[..]);
        let pixels = pixels.ok_or_else(|| Error::invalid(name, "there are too few pixels for the size"))?;
        let mut png = Vec::new();
        let encoder = image::codecs::png::PngEncoder::new(&mut png);
        pixels.write_with_encoder(encoder).map_err(|error| Error::invalid(name, error))?;
        Ok(png)
    }
}

/// An image file's pixels before its EXIF orientation is applied.
///
/// 3D programs do not read EXIF, so texture coordinates refer to these pixels.
#[doc(hidden)]
#[derive(Debug)]
pub struct StoredPixels {
    pub pixels: Pixels,
    orientation: Orientation,
}

impl StoredPixels {
    /// Reads the formats that [`Pixels::decode`] lists.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        Error::guard(path, || Self::decode_unguarded(path, bytes))
    }

    /// Whether the EXIF orientation leaves the pixels as they are.
    pub fn is_upright(&self) -> bool {
        self.orientation == Orientation::NoTransforms
    }

    pub(crate) fn upright(self) -> Pixels {
        self.pixels.oriented(self.orientation)
    }

    fn new(pixels: Pixels, orientation: Option<Orientation>) -> Self {
        Self { pixels, orientation: orientation.unwrap_or(Orientation::NoTransforms) }
    }

    fn decode_unguarded(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        refuse_lfs_pointer(path, bytes)?;
        let unsupported = |message| Err(Error::new(ErrorKind::Unsupported, path, message));
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => decode_with_image(path, bytes, ImageFormat::Png),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => {
                decode_with_image(path, bytes, ImageFormat::WebP)
            }
            [b'B', b'M', ..] => decode_with_image(path, bytes, ImageFormat::Bmp),
            [0xff, 0xd8, 0xff, ..] => jpeg::decode(path, bytes),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => tiff::decode(path, bytes),
            #[cfg(feature = "psd")]
            [b'8', b'B', b'P', b'S', ..] => psd::decode(path, bytes).map(|pixels| Self::new(pixels, None)),
            #[cfg(not(feature = "psd"))]
            [b'8', b'B', b'P', b'S', ..] => unsupported("reading PSD needs the cargo feature `psd`"),
            _ if extension(path) == "tga" => tga::decode(path, bytes).map(|pixels| Self::new(pixels, None)),
            _ => unsupported("this is not a PNG, JPEG, WebP, BMP, TGA, TIFF or PSD image"),
        }
    }
}

fn decode_with_image(path: &Path, bytes: &[u8], format: ImageFormat) -> Result<StoredPixels, Error> {
    let failed = |error: ImageError| match error {
        ImageError::Limits(_) => Error::new(ErrorKind::TooLarge, path, "the image is too large"),
        ImageError::Unsupported(error) => Error::new(ErrorKind::Unsupported, path, error),
        error => damaged(path, error),
    };
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(failed)?;
    let (width, height) = decoder.dimensions();
    check_size(path, width as usize, height as usize)?;
    let has_alpha = decoder.color_type().has_alpha();
    let orientation = decoder.orientation().ok();
    let rgba = DynamicImage::from_decoder(decoder).map_err(failed)?.into_rgba8().into_raw();
    Ok(StoredPixels::new(Pixels { width, height, rgba, has_alpha }, orientation))
}

fn check_size(path: &Path, width: usize, height: usize) -> Result<(), Error> {
    if width == 0 || height == 0 {
        return Err(Error::invalid(path, "the image has no pixels"));
    }
    if width.max(height) > limits::IMAGE_SIDE as usize || (width * height) as u64 > limits::IMAGE_PIXELS {
        let side = limits::IMAGE_SIDE;
        let square = limits::IMAGE_PIXELS.isqrt();
        let message =
            format!("the image is {width}x{height}, but the limit is {side} a side and {square}x{square} in all");
        return Err(Error::new(ErrorKind::TooLarge, path, message));
    }
    Ok(())
}

fn damaged(path: &Path, cause: impl fmt::Display) -> Error {
    Error::invalid(path, format_args!("the image is damaged: {cause}"))
}

/// Channels from 0 to 1 as bytes.
fn rounded(rgba: [f32; 4]) -> [u8; 4] {
    rgba.map(|channel| (channel * 255.0 + 0.5) as u8)
}

/// The pixel with straight alpha that gives this colour when it is laid over the grey `matte`.
fn straight([r, g, b, alpha]: [f32; 4], matte: f32) -> [u8; 4] {
    rounded([unmixed(r, alpha, matte), unmixed(g, alpha, matte), unmixed(b, alpha, matte), alpha])
}

fn unmixed(channel: f32, alpha: f32, matte: f32) -> f32 {
    if alpha > 0.0 { matte + (channel - matte) / alpha } else { channel }
}
