//! The window of `emberlay view` and `emberlay edit`: plays files, follows them as they are saved, and edits them.
//!
//! ```no_run
//! use emberlay_viewer::{Start, ViewerOptions};
//!
//! emberlay_viewer::run(ViewerOptions { start: Start::Path("menu.scene.ron".into()), ..Default::default() })?;
//! # Ok::<(), emberlay_viewer::WindowError>(())
//! ```
//!
//! The crate has four parts, and each uses only those above it:
//!
//! | Module | Holds | Knows |
//! |---|---|---|
//! | `state` | The scene, the selection, the playhead, the overlays, and the editor's commands and handles | No egui, disk, thread or clock |
//! | `system` | Loading, watching and saving files | The disk, threads and the clock, but no widget |
//! | `ui` | The pages and their widgets | egui |
//! | `window` | The native window | eframe |

mod state;
mod system;
mod ui;
mod window;

pub use ui::{App, Start, ViewerOptions};
pub use window::{WindowError, run};
