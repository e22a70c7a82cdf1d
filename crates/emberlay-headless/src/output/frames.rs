//! The frames that a longer render left behind. A mark inside each frame tells them from other people's files.

use std::{
    fs::File,
    io::BufReader,
    path::{Path, PathBuf},
};

use super::{encoder::FRAME_KEYWORD, format::Output};

/// The files that are named as later frames of an output.
#[derive(Default)]
pub struct LaterFrames {
    /// Frames that an earlier render wrote.
    pub ours: Vec<PathBuf>,
    /// Files from elsewhere, which must be kept.
    pub others: Vec<PathBuf>,
}

impl Output {
    /// What lies in the places of these frames.
    pub fn later_frames(&self, frames: impl Iterator<Item = u32>) -> LaterFrames {
        let mut found = LaterFrames::default();
        if matches!(self, Self::Frames { .. }) {
            for (frame, path) in frames.map(|frame| (frame, self.path(frame))).filter(|(_, path)| path.is_file()) {
                let is_ours = !path.is_symlink() && marked_number(&path) == Some(frame + 1);
                (if is_ours { &mut found.ours } else { &mut found.others }).push(path);
            }
        }
        found
    }
}

fn marked_number(path: &Path) -> Option<u32> {
    let reader = png::Decoder::new(BufReader::new(File::open(path).ok()?)).read_info().ok()?;
    reader.info().uncompressed_latin1_text.iter().find(|text| text.keyword == FRAME_KEYWORD)?.text.parse().ok()
}
