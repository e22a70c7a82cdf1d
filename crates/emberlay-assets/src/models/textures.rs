//! The files that a model names, and the images made of them.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use emberlay::Image;
use percent_encoding::percent_decode_str;

use super::Reader;
use crate::{Error, ErrorKind, Pixels, StoredPixels, limits, resolve};

/// A texture in a file of its own or inside the model.
pub(super) struct TextureFile<'a> {
    /// For an embedded texture, a name that no other in the model has.
    pub path: PathBuf,
    pub embedded: Option<&'a [u8]>,
}

/// The images made so far, by their colour file and their opacity file. Those that failed are there too.
pub(super) type Textures = HashMap<[Option<PathBuf>; 2], Option<Image>>;

impl Reader<'_> {
    /// The file that `written` means in the model or material at `naming_file`.
    ///
    /// An absolute path is one on the artist's machine, and on this one it could name anything. So only its last part
    /// is used, as it is for a relative path that leads nowhere.
    pub(super) fn find(&self, naming_file: &Path, written: &str) -> PathBuf {
        let is_uri =
            written.contains("://") || written.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("file:"));
        let written = if is_uri { percent_decode_str(written).decode_utf8_lossy() } else { written.into() };
        let is_absolute = is_uri || written.starts_with(SLASHES) || written.split(SLASHES).any(starts_with_drive);
        let mut name = written.rsplit(SLASHES).next().unwrap_or_default();
        while starts_with_drive(name) {
            name = &name[2..];
        }
        let beside = resolve(naming_file, name);
        let relative = if is_absolute { beside.clone() } else { resolve(naming_file, &written) };
        let is_absent = |path| self.loader.bytes(path).is_err_and(|error| error.kind() != ErrorKind::Pending);
        if relative != beside && is_absent(&relative) && !is_absent(&beside) { beside } else { relative }
    }

    pub(super) fn texture_file(&self, naming_file: &Path, written: &str) -> TextureFile<'static> {
        TextureFile { path: self.find(naming_file, written), embedded: None }
    }

    /// The image with the colours of one file and the opacity of another. What does not load is left out, with a note.
    pub(super) fn texture(
        &mut self,
        color: Option<&TextureFile>,
        opacity: Option<&TextureFile>,
    ) -> Result<Option<Image>, Error> {
        // One file for both means its alpha channel.
        let opacity = opacity.filter(|opacity| color.is_none_or(|color| color.path != opacity.path));
        let key = [color, opacity].map(|file| file.map(|file| file.path.clone()));
        if let Some(known) = self.textures.get(&key) {
            return Ok(known.clone());
        }
        let image = match (color, opacity) {
            // The loader shares these with other models and effects.
            (Some(TextureFile { path, embedded: None }), None) => {
                let image = self.loader.texture(path);
                self.or_note(image)
            }
            _ => self.combined(color, opacity)?,
        };
        self.textures.insert(key, image.clone());
        Ok(image)
    }

    fn combined(&mut self, color: Option<&TextureFile>, opacity: Option<&TextureFile>) -> Result<Option<Image>, Error> {
        let pixels = match [color, opacity].map(|file| self.pixels(file?)) {
            [color, Some(opacity)] => with_opacity(color, &opacity),
            [Some(color), None] => color,
            [None, None] => return Ok(None),
        };
        self.size.pixels += u64::from(pixels.width) * u64::from(pixels.height);
        self.check_limit(self.size.pixels as usize, limits::MODEL_PIXELS as usize, "pixels in its images")?;
        pixels.to_image(self.path).map(Some)
    }

    fn pixels(&mut self, file: &TextureFile) -> Option<Pixels> {
        let bytes = file.embedded.map_or_else(|| self.loader.bytes(&file.path), |bytes| Ok(bytes.into()));
        let stored = bytes.and_then(|bytes| StoredPixels::decode(&file.path, &bytes));
        self.or_note(stored).map(|stored| stored.pixels)
    }
}

/// For an image that has no file, exporters write nothing, a full stop or a folder.
pub(super) fn names_a_file(written: &str) -> bool {
    !matches!(written.rsplit(SLASHES).next(), Some("" | "." | ".."))
}

const SLASHES: [char; 2] = ['/', '\\'];

fn starts_with_drive(part: &str) -> bool {
    matches!(part.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// The colours, or white, with the alpha that an opacity map gives: its own alpha, or if it has none its brightness.
fn with_opacity(color: Option<Pixels>, opacity: &Pixels) -> Pixels {
    let is_clear_somewhere = opacity.rgba.as_chunks::<4>().0.iter().any(|texel| texel[3] < 255);
    let area = |pixels: &Pixels| pixels.rgba.len();
    let &Pixels { width, height, .. } = color.as_ref().filter(|color| area(color) > area(opacity)).unwrap_or(opacity);
    let nearest = |pixels: &Pixels, x: u32, y: u32| -> [u8; 4] {
        let x = (2 * x + 1) * pixels.width / (2 * width);
        let y = (2 * y + 1) * pixels.height / (2 * height);
        pixels.rgba.as_chunks().0[(y * pixels.width + x) as usize]
    };
    let texel = |index: u32| {
        let x = index % width;
        let y = index / width;
        let [r, g, b, _] = color.as_ref().map_or([255; 4], |color| nearest(color, x, y));
        let [grey @ .., alpha] = nearest(opacity, x, y);
        [r, g, b, if is_clear_somewhere { alpha } else { (grey.map(u16::from).iter().sum::<u16>() / 3) as u8 }]
    };
    Pixels { width, height, rgba: (0..width * height).flat_map(texel).collect(), has_alpha: true }
}
