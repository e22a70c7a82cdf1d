//! Converts Unity prefabs, scenes and packages to Emberlay's effects and scenes.
//!
//! A [`Conversion`] is a set of Emberlay's own files in memory, with [`Note`]s on what differs from Unity. Load it
//! from there as any other files, or [`save`](Conversion::save) it.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let prefab = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/Assets/Torch.prefab");
//! # let folder = tempfile::tempdir()?;
//! use emberlay_unity::{Existing, Importer};
//!
//! let conversion = Importer::new().convert(prefab)?;
//! for note in &conversion.notes {
//!     eprintln!("{note}");
//! }
//! assert_eq!(conversion.main.to_str(), Some("Torch.effect.ron"));
//! conversion.save(folder.path(), Existing::Refuse)?;
//! # Ok(()) }
//! ```

mod assets;
mod conversion;
mod effect;
mod error;
mod importer;
mod report;
mod save;
mod script;
mod source;
#[cfg(test)]
mod tests;
mod ui;

pub use conversion::Conversion;
pub use emberlay_assets::{self, Level, Note};
pub use error::{Cause, Error};
pub use importer::{Importer, is_unity_file};
pub use save::Existing;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/unity.md")]
struct Manual;
