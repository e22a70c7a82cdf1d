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
//! | `system` | Loading, watching and saving files | The disk, threads and the clock, or a browser's page, but no widget |
//! | `ui` | The pages and their widgets | egui |
//! | `window`, or `playground` in a browser | The native window, or the canvas | eframe |

#[cfg(target_family = "wasm")]
mod playground;
mod state;
mod system;
mod ui;
#[cfg(not(target_family = "wasm"))]
mod window;

#[cfg(target_family = "wasm")]
pub use playground::Playground;
pub use ui::App;
#[cfg(not(target_family = "wasm"))]
pub use window::{Start, ViewerOptions, WindowError, run};
