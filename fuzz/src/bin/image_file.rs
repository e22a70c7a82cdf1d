//! Image files. The content chooses the format, and the name makes all the rest TGA.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = emberlay_assets::Pixels::decode("input.tga", bytes).map_err(|error| error.to_string());
});
