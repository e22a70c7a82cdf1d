//! The engine of the npm package in `web/`. It loads, plays and draws, and the package's elements say what and where.
//!
//! It is built twice: without features for a page's first effect, and with `full` for all the rest. The light one is
//! then cut into parts, along the classes that it exports.
#![cfg(target_family = "wasm")]

mod console;
mod cpu;
mod effect;
mod gpu;
mod loading;
mod objects;
#[cfg(feature = "full")]
mod scene;
mod stage;
