//! The pages and their widgets.

mod app;
mod controls;
mod details;
mod display;
mod editor;
mod export_dialog;
mod grid;
mod motion;
mod notice;
mod problem_card;
mod scene;
mod stage;
pub mod theme;
mod transport;

pub use app::App;
#[cfg(not(target_family = "wasm"))]
pub(crate) use app::Page;
pub use editor::Destination;
