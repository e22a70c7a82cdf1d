//! Turns bytes into Emberlay's effects, images and models.
//!
//! A [`Loader`] reads from any [`Files`], loads each file once, and says where in a file a fault lies.
//!
//! ```
//! use emberlay_assets::{Loader, MemoryFiles};
//!
//! let files = MemoryFiles::new()
//!     .with("sparks.effect.ron", b"Effect(version: 1, emitters: [Emitter(rate: 40)])")
//!     .with("smoke.effect.ron", b"Effect(version: 1, pixels_per_unit: -1)");
//! let mut loader = Loader::new(files);
//!
//! assert!(loader.effect("sparks.effect.ron").is_ok());
//! let error = loader.effect("smoke.effect.ron").unwrap_err();
//! assert_eq!(error.to_string(), "smoke.effect.ron:1:37: pixels_per_unit: is -1, but must be above 0 pixels");
//! ```
//!
//! Where bytes arrive later, as over a network, [`FetchedFiles`] lets a load pause and resume.
//!
//! The cargo features, all off by default, are `fs` for `DiskFiles`, `psd` and `fbx`.

mod document;
mod error;
mod files;
pub mod limits;
mod loader;
mod models;
mod note;
mod pixels;

#[doc(hidden)]
pub use document::Format;
pub use document::{Document, rewrite, to_ron};
pub use emberlay;
pub use error::{Error, ErrorKind, Location};
#[cfg(feature = "fs")]
pub use files::DiskFiles;
#[cfg(feature = "fs")]
#[doc(hidden)]
pub use files::write_beside;
pub use files::{Attempt, FetchedFiles, Files, FolderEntry, MemoryFiles, Request, resolve};
#[doc(hidden)]
pub use files::{MODEL_EXTENSIONS, RecordedFiles, extension, is_named_as, is_unity_file, refuse_lfs_pointer};
pub use loader::{Converted, Converter, LoadedEffect, LoadedMotion, Loader};
#[cfg(feature = "fbx")]
#[doc(hidden)]
pub use models::fbx::authored;
pub use note::{Impact, Level, Note};
pub use pixels::Pixels;
#[doc(hidden)]
pub use pixels::StoredPixels;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/loading.md")]
struct Manual;
