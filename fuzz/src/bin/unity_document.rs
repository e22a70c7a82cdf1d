//! Unity's text prefabs and scenes, through conversion to a first frame.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| emberlay_fuzz::import("input.prefab", bytes));
