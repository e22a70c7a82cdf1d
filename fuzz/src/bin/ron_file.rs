//! Scene and effect files, through validation to a first frame.
#![no_main]

use emberlay_assets::MemoryFiles;

const EFFECT: &[u8] = b"Effect(version: 1, emitters: [(rate: 30, trail: ())])";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = MemoryFiles::new()
        .with("input.ron", bytes.to_vec())
        .with("square.effect.ron", EFFECT)
        .with("steady.effect.ron", EFFECT)
        .with("shader.wgsl", b"");
    let _ = emberlay_fuzz::play(files, "input.ron".as_ref()).map_err(|error| error.to_string());
});
