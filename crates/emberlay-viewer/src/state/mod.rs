//! What the artist is looking at and has done, with no widget, disk, thread or clock.

pub mod appearance;
pub mod diagnosis;
pub mod editor;
pub mod nodes;
pub mod orders;
pub mod overlay;
pub mod playback;
pub mod problem;
pub mod screen;
pub mod session;
#[cfg(test)]
pub mod tests;
