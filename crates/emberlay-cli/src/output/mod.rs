//! Frames to files: PNG, APNG, GIF and numbered PNGs.

mod frames;
mod gif;
mod palette;
mod staged;

use std::path::{Path, PathBuf, is_separator};

use anyhow::Result;
pub use staged::{Staged, check_distinct, check_writable};

use self::gif::GifWriter;

/// Where frames go, and in which format.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// One picture, or an APNG if a duration is asked for.
    Png(PathBuf),
    Apng(PathBuf),
    Gif(PathBuf),
    Frames {
        prefix: String,
        digits: usize,
        suffix: String,
    },
}

/// The frames of a picture or an animation.
pub struct Film {
    pub size: [u32; 2],
    pub frames: u32,
    pub fps: f64,
    pub opaque: bool,
}

impl Output {
    /// Chooses the format by the name.
    pub fn parse(name: &str) -> Result<Self, String> {
        let path = PathBuf::from(name);
        if name.ends_with(is_separator) || path.is_dir() {
            let prefix = path.join("").to_string_lossy().into();
            return Ok(Self::Frames { prefix, digits: 4, suffix: ".png".into() });
        }
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::numbered(name).unwrap_or(Self::Png(path))),
            Some("apng") => Ok(Self::Apng(path)),
            Some("gif") => Ok(Self::Gif(path)),
            _ => Err("name a .png, .apng or .gif file, numbered frames as in frame_%04d.png, or a folder/".into()),
        }
    }

    /// Frames, if the name holds `%d` or the like of `%04d`.
    fn numbered(name: &str) -> Option<Self> {
        let (prefix, rest) = name.rsplit_once('%')?;
        let (digits, suffix) = rest.split_once('d')?;
        let digits = match digits.as_bytes() {
            [] => 1,
            [b'0', digit @ b'1'..=b'9'] => usize::from(digit - b'0'),
            _ => return None,
        };
        Some(Self::Frames { prefix: prefix.into(), digits, suffix: suffix.into() })
    }

    /// The file that holds a frame.
    pub fn path(&self, frame: u32) -> PathBuf {
        match self {
            Self::Png(path) | Self::Apng(path) | Self::Gif(path) => path.clone(),
            Self::Frames { prefix, digits, suffix } => format!("{prefix}{:0digits$}{suffix}", frame + 1).into(),
        }
    }

    /// Encodes the film. `next_frame` gives sRGB bytes with straight alpha.
    pub fn write(
        &self,
        film: &Film,
        staged: &mut Staged,
        mut next_frame: impl FnMut() -> Result<Vec<u8>>,
    ) -> Result<()> {
        match self {
            Self::Png(path) | Self::Apng(path) => write_png(path, film, None, staged, &mut next_frame),
            Self::Frames { .. } => (0..film.frames).try_for_each(|frame| {
                write_png(&self.path(frame), &Film { frames: 1, ..*film }, Some(frame + 1), staged, &mut next_frame)
            }),
            Self::Gif(path) => {
                let mut writer = GifWriter::new(staged, film.size, film.fps, film.opaque)?;
                for _ in 0..film.frames {
                    writer.push(next_frame()?.as_chunks().0)?;
                }
                Ok(writer.finish()?.end_file(path)?)
            }
        }
    }
}

/// `number` is that of a numbered frame.
fn write_png(
    path: &Path,
    film: &Film,
    number: Option<u32>,
    staged: &mut Staged,
    mut next: impl FnMut() -> Result<Vec<u8>>,
) -> Result<()> {
    let mut encoder = png::Encoder::new(&mut *staged, film.size[0], film.size[1]);
    encoder.set_color(png::ColorType::Rgba);
    if let Some(number) = number {
        encoder.add_text_chunk(frames::MARK.into(), number.to_string())?;
    }
    if film.frames > 1 {
        encoder.set_animated(film.frames, 0)?;
        encoder.set_frame_delay(100, (film.fps * 100.0).round() as u16)?;
    }
    let mut writer = encoder.write_header()?;
    for _ in 0..film.frames {
        writer.write_image_data(&next()?)?;
    }
    writer.finish()?;
    Ok(staged.end_file(path)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_chooses_the_format() {
        let tenth = |name| Output::parse(name).unwrap().path(9);
        assert_eq!(Output::parse("a.GIF"), Ok(Output::Gif("a.GIF".into())));
        assert_eq!(Output::parse("50% done.png"), Ok(Output::Png("50% done.png".into())));
        assert_eq!(tenth("f_%03d.png"), Path::new("f_010.png"));
        assert_eq!(tenth("%d.png"), Path::new("10.png"));
        assert_eq!(tenth("frames/"), Path::new("frames/0010.png"));
        assert!(Output::parse("a.mp4").is_err());
    }
}
