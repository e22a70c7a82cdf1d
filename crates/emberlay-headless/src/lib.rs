//! Opens any of Emberlay's or Unity's files as a scene, and renders scenes to picture files, with no window.
//!
//! The `emberlay` program and the viewer are both built on this crate. An [`Opener`](input::Opener) makes a scene of a
//! path, a [`Backend`](backend::Backend) draws its frames, and an [`Output`](output::Output) encodes them.
//!
//! ```
//! use emberlay::DrawList;
//! use emberlay_headless::{
//!     backend::{Backend, BackendChoice},
//!     demo,
//!     output::{FrameSequence, Output, StagedFiles},
//! };
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("demo.png");
//! let mut scene = demo::scene()?;
//! let mut list = DrawList::default();
//! scene.paint(&mut list);
//!
//! let mut backend = Backend::new(BackendChoice::Cpu, list.size(), Vec::new())?;
//! let still = FrameSequence { size: list.size(), frames: 1, fps: 30.0, opaque: true };
//! let mut files = StagedFiles::new()?;
//! Output::Png(path.clone()).write::<Box<dyn std::error::Error>>(&still, &mut files, || {
//!     Ok(backend.render(&list, scene.background(), scene.color_space())?)
//! })?;
//! files.commit()?;
//! assert!(path.is_file());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(not(target_family = "wasm"))]
pub mod backend;
#[cfg(not(target_family = "wasm"))]
pub mod blank;
pub mod demo;
pub mod input;
#[cfg(not(target_family = "wasm"))]
pub mod interrupt;
pub mod motion;
pub mod output;
pub mod wording;
