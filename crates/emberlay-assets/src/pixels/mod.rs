//! Image files to pixels.

#[cfg(feature = "psd")]
mod psd;

use std::{io::Cursor, path::Path};

use emberlay::Image;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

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

/// Markers in a JPEG file.
const START_OF_SCAN: u8 = 0xda;
const END_OF_IMAGE: u8 = 0xd9;

impl Pixels {
    /// Decodes PNG, JPEG, TGA, TIFF, or with the `psd` feature PSD, of any depth. As in game engines, an
    /// EXIF orientation is ignored.
    ///
    /// `path` names the file in errors, and its extension marks a TGA file, whose content does not.
    pub fn decode(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, Error> {
        let path = path.as_ref();
        refuse_lfs_pointer(path, bytes)?;
        if bytes.starts_with(b"8BPS") {
            #[cfg(feature = "psd")]
            return psd::decode(path, bytes);
            #[cfg(not(feature = "psd"))]
            return Err(Error::new(ErrorKind::Unsupported, path, "reading PSD needs the cargo feature `psd`"));
        }
        let unknown = || Error::new(ErrorKind::Unsupported, path, "this is not a PNG, JPEG, TGA, TIFF or PSD image");
        let failed = |error: ImageError| match error {
            ImageError::Limits(_) => Error::new(ErrorKind::TooLarge, path, "the image is too large"),
            ImageError::Unsupported(error) => Error::new(ErrorKind::Unsupported, path, error),
            error => Error::invalid(path, format_args!("the image is damaged: {error}")),
        };
        let format = match image::guess_format(bytes) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Tiff)) => format,
            _ if extension(path) == "tga" => ImageFormat::Tga,
            _ => return Err(unknown()),
        };
        // The decoder would fill in the rest with grey.
        let last = |marker: u8| bytes.windows(2).rposition(|pair| pair == [0xff, marker]);
        if format == ImageFormat::Jpeg && last(END_OF_IMAGE) < last(START_OF_SCAN) {
            return Err(Error::invalid(path, "the image is damaged: the file is cut short"));
        }
        let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(failed)?;
        let (width, height) = decoder.dimensions();
        check_size(path, width, height)?;
        let has_alpha = decoder.color_type().has_alpha();
        let rgba = DynamicImage::from_decoder(decoder).map_err(failed)?.into_rgba8().into_raw();
        Ok(Self { width, height, rgba, has_alpha })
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

fn check_size(path: &Path, width: u32, height: u32) -> Result<(), Error> {
    if width == 0 || height == 0 {
        return Err(Error::invalid(path, "the image has no pixels"));
    }
    if width.max(height) > limits::IMAGE_SIDE || u64::from(width) * u64::from(height) > limits::IMAGE_PIXELS {
        let (side, square) = (limits::IMAGE_SIDE, limits::IMAGE_PIXELS.isqrt());
        let message =
            format!("the image is {width}x{height}, but the limit is {side} a side and {square}x{square} in all");
        return Err(Error::new(ErrorKind::TooLarge, path, message));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use image::{ImageBuffer, LumaA, Rgb, Rgba};

    use super::*;

    fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        image.into().write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn lossless_formats_give_the_same_pixels() {
        let source = ImageBuffer::from_fn(3, 2, |x, y| Rgba([x as u8 * 100, y as u8 * 200, 7, 128]));
        for (name, format) in [("a.jpg", ImageFormat::Png), ("a.TGA", ImageFormat::Tga), ("a.tif", ImageFormat::Tiff)] {
            let pixels = Pixels::decode(name, &encode(source.clone(), format)).unwrap();
            assert_eq!((pixels.width, pixels.height, &pixels.rgba), (3, 2, source.as_raw()), "{name}");
            assert_eq!(Pixels::decode("b.png", &pixels.to_png().unwrap()).unwrap(), pixels);
        }
    }

    #[test]
    fn other_depths_and_channels_become_rgba8() {
        let grey = encode(ImageBuffer::from_pixel(1, 1, LumaA([0x8080_u16, 0x4040])), ImageFormat::Png);
        assert_eq!(Pixels::decode("a.png", &grey).unwrap().rgba, [128, 128, 128, 64]);
        let photo = encode(ImageBuffer::from_pixel(8, 8, Rgb([90_u8; 3])), ImageFormat::Jpeg);
        let photo = Pixels::decode("a.jpg", &photo).unwrap();
        assert_eq!((&photo.rgba[..4], photo.has_alpha), (&[90, 90, 90, 255][..], false));
    }

    #[test]
    fn bad_images_are_refused_by_cause() {
        let kind = |name, bytes: &[u8]| Pixels::decode(name, bytes).unwrap_err().kind();
        let png = encode(ImageBuffer::from_pixel(9, 9, Rgb([1_u8, 2, 3])), ImageFormat::Png);
        let huge_tga = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x40, 0, 0x40, 32, 8];
        assert_eq!(kind("a.png", &png[..png.len() / 2]), ErrorKind::Invalid);
        let jpeg = encode(ImageBuffer::from_pixel(64, 64, Rgb([1_u8, 2, 3])), ImageFormat::Jpeg);
        assert!(Pixels::decode("a.jpg", &jpeg).is_ok());
        assert_eq!(kind("a.jpg", &jpeg[..jpeg.len() - 9]), ErrorKind::Invalid);
        assert_eq!(kind("a.tga", &huge_tga), ErrorKind::TooLarge);
        assert_eq!(kind("a.png", b"GIF89a"), ErrorKind::Unsupported);
        assert_eq!(kind("a.png", b"version https://git-lfs.github.com/spec/v1\noid"), ErrorKind::LfsPointer);
    }
}
