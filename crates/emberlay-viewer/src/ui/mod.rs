//! The pages and their widgets.

mod app;
mod controls;
mod display;
mod grid;
mod problem_card;
mod scene;
pub mod theme;

pub use app::{App, Start, ViewerOptions};
