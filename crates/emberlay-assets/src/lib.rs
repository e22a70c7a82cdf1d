//! Turns bytes into Emberlay's effects, images and models.

mod document;
mod error;
mod files;
pub mod limits;
mod pixels;

pub use document::{Document, to_ron};
pub use error::{Error, ErrorKind, Location};
#[cfg(feature = "fs")]
pub use files::DiskFiles;
pub use files::{Files, MemoryFiles, resolve};
pub use pixels::Pixels;
