//! Frames to files: PNG, APNG, GIF and numbered PNGs.

mod error;
mod format;
mod frames;
mod gif;
mod palette;
mod staged;

pub use error::WriteError;
pub use format::{DEFAULT_GIF_FPS, DEFAULT_SECONDS, FrameSequence, Output};
pub use frames::LaterFrames;
pub use staged::{StagedFiles, check_distinct, check_writable};
