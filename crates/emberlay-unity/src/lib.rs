//! Converts Unity prefabs, scenes and packages to Emberlay's effects and scenes.
//!
//! An [`Importer`] reads from any [`Files`](emberlay_assets::Files): a disk, a dropped package, or bytes that arrive
//! later. Its [`Conversion`] holds Emberlay's own descriptions, with [`Note`]s on what differs from Unity.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let bytes = include_bytes!("../fixtures/Assets/Torch.prefab");
//! use emberlay_assets::MemoryFiles;
//! use emberlay_unity::Importer;
//!
//! let files = MemoryFiles::new().with("Torch.prefab", bytes);
//! let conversion = Importer::new().convert(&files, "Torch.prefab")?;
//! for note in &conversion.notes {
//!     eprintln!("{note}");
//! }
//! assert_eq!(conversion.main.to_str(), Some("Torch.effect.ron"));
//! let torch = conversion.loader().effect(&conversion.main)?;
//! # Ok(()) }
//! ```
//!
//! The cargo features `fbx` for meshes, `fs` for the disk and `threads` are on by default. `screens`, for uGUI screens,
//! is off, since it brings in layout and text.

#[cfg(feature = "screens")]
mod animation;
mod assets;
mod conversion;
mod effect;
mod error;
mod importer;
mod report;
#[cfg(feature = "fs")]
mod save;
mod script;
mod source;
#[cfg(all(test, feature = "fbx", feature = "fs"))]
mod tests;
#[cfg(feature = "screens")]
mod ui;
mod unknown_scripts;
mod widgets;

pub use conversion::Conversion;
#[doc(inline)]
pub use emberlay_assets::is_unity_file;
pub use emberlay_assets::{self, Impact, Level, Note};
pub use error::{Cause, ImportError};
pub use importer::Importer;
#[cfg(feature = "fs")]
pub use save::Existing;

#[cfg(all(doctest, feature = "screens"))]
#[doc = include_str!("../../../docs/unity.md")]
struct Manual;
