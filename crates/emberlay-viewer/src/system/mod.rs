//! All use of the disk, threads and the clock. Of egui this module takes only the context, to wake the window.

pub mod clock;
pub mod editing;
pub mod export;
pub mod fonts;
mod job;
pub mod listing;
pub mod live_file;
pub mod source;

pub use egui_emberlay::watch;
