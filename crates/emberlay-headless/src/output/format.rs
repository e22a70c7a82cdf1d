//! The formats, and their names on a command line.

use std::path::{Path, PathBuf, is_separator};

use super::{
    encoder::{FrameSequence, start_png},
    error::WriteError,
    gif::GifWriter,
    staged::StagedFiles,
};

/// Where frames go, and in which format.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// One picture, or an APNG if a duration is asked for.
    Png(PathBuf),
    /// An animated PNG.
    Apng(PathBuf),
    /// An animated GIF.
    Gif(PathBuf),
    /// A PNG for each frame, numbered from 1.
    Frames {
        /// The path up to the number.
        prefix: String,
        /// The least digits of the number, which is padded with zeros.
        digits: usize,
        /// The path after the number.
        suffix: String,
    },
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

    /// Encodes an animation. `next_frame` gives sRGB bytes with straight alpha.
    pub fn write<E: From<WriteError>>(
        &self,
        animation: &FrameSequence,
        files: &mut StagedFiles,
        mut next_frame: impl FnMut() -> Result<Vec<u8>, E>,
    ) -> Result<(), E> {
        match self {
            Self::Png(path) | Self::Apng(path) => write_png(path, animation, None, files, &mut next_frame),
            Self::Frames { .. } => (0..animation.frames).try_for_each(|frame| {
                let still = FrameSequence { frames: 1, ..*animation };
                write_png(&self.path(frame), &still, Some(frame + 1), files, &mut next_frame)
            }),
            Self::Gif(path) => {
                let mut writer = GifWriter::new(files, animation.size, animation.fps, animation.opaque)?;
                for _ in 0..animation.frames {
                    writer.push(next_frame()?.as_chunks().0)?;
                }
                Ok(writer.finish()?.end_file(path)?)
            }
        }
    }
}

/// `number` is that of a numbered frame.
fn write_png<E: From<WriteError>>(
    path: &Path,
    animation: &FrameSequence,
    number: Option<u32>,
    files: &mut StagedFiles,
    mut next_frame: impl FnMut() -> Result<Vec<u8>, E>,
) -> Result<(), E> {
    let mut writer = start_png(animation, number, &mut *files)?;
    for _ in 0..animation.frames {
        writer.write_image_data(&next_frame()?).map_err(WriteError::from)?;
    }
    writer.finish().map_err(WriteError::from)?;
    Ok(files.end_file(path)?)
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
