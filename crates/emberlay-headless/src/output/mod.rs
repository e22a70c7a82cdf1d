//! Frames to files: PNG, APNG, GIF and numbered PNGs. A browser has the encoders, and nothing that touches a disk.

mod encoder;
mod error;
#[cfg(not(target_family = "wasm"))]
mod format;
#[cfg(not(target_family = "wasm"))]
mod frames;
mod gif;
mod palette;
#[cfg(not(target_family = "wasm"))]
mod staged;

pub use self::{
    encoder::{DEFAULT_GIF_FPS, DEFAULT_SECONDS, FrameSequence, encode_png},
    error::WriteError,
    gif::GifWriter,
};
#[cfg(not(target_family = "wasm"))]
pub use self::{
    format::Output,
    frames::LaterFrames,
    staged::{StagedFiles, check_distinct, check_writable},
};
