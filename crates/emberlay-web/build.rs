//! Has the linker say what the light engine's functions and constants refer to, for `xtask/src/web/split` to cut it by.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_wasm = env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32");
    if is_wasm && !cfg!(feature = "full") {
        println!("cargo::rustc-link-arg-cdylib=--emit-relocs");
    }
}
