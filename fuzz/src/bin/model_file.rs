//! Models, through to a first frame. An input is tried as glTF, and as an OBJ file that is its own MTL file.
#![no_main]

use emberlay_assets::MemoryFiles;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["input.gltf", "input.obj"] {
        let scene = format!("Scene(version: 1, children: [(anchor: Fill, model: {name:?})])");
        let files = MemoryFiles::new()
            .with("main.scene.ron", scene.into_bytes())
            .with(name, bytes.to_vec())
            .with("input.mtl", bytes.to_vec());
        let _ = emberlay_fuzz::play(files, "main.scene.ron".as_ref()).map_err(|error| error.to_string());
    }
});
