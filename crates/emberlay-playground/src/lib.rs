//! The editor as a WebAssembly module, for the site in `web/`.
#![cfg(target_family = "wasm")]

pub use emberlay_viewer::Playground;
