//! The plugin in a real, headless app. It needs a wgpu adapter; a software one will do.

mod assets;
mod backdrops;
mod bsn;
mod cameras;
mod drawn_masks;
mod effects;
mod layout;
mod likeness;
mod lines_and_models;
mod look_costs;
mod looks;
mod masks;
mod motions;
mod passes;
#[cfg(feature = "picking")]
mod picking;
mod processed;
mod rewards;
#[cfg(feature = "text")]
mod scenes;
mod stage;
mod tilts;
