//! All use of files, threads and the clock. Of egui this module takes only the context, to wake the window.
//!
//! `desktop` and `browser` each have what differs between the two, under the same names.

#[cfg(target_family = "wasm")]
pub mod browser;
pub mod clock;
#[cfg(not(target_family = "wasm"))]
pub mod desktop;
pub mod export;
pub mod listing;
pub mod live_file;
pub mod opening;
pub mod source;

#[cfg(target_family = "wasm")]
use browser as platform;
#[cfg(not(target_family = "wasm"))]
use desktop as platform;
pub use platform::{Dropped, Surroundings, in_real_folder, recovery, watch};
use platform::{encoder, job};

/// For what differs only in words or in a menu.
pub const IN_BROWSER: bool = cfg!(target_family = "wasm");
