//! What the targets share. An input may be refused, but must not panic, hang or take memory without bound.

use std::path::Path;

use emberlay::{DrawList, Pixmap, glam::uvec2};
use emberlay_assets::{Loader, MemoryFiles};
use emberlay_scene::Scene;
use emberlay_unity::Importer;

/// Loads a scene or an effect, and draws its first frames.
pub fn play(files: MemoryFiles, main: &Path) -> Result<(), emberlay_assets::Error> {
    let mut scene = Scene::load(Loader::new(files), main)?;
    scene.resize(uvec2(32, 32), 1.0);
    let (mut list, mut pixmap) = (DrawList::default(), Pixmap::default());
    for seconds in [1.0 / 60.0, 0.3] {
        scene.update(seconds);
        scene.paint(&mut list);
    }
    emberlay_cpu::Renderer::new()
        .render(&list, scene.background(), scene.color_space(), &mut pixmap)
        .expect("it is small");
    Ok(())
}

/// Converts one of Unity's files, and plays it. What the importer writes must load.
pub fn import(name: &str, bytes: &[u8]) {
    import_among(&MemoryFiles::new().with(name, bytes.to_vec()), name);
}

/// The same for a file that names others.
pub fn import_among(files: &MemoryFiles, name: &str) {
    if let Ok(conversion) = Importer::new().convert(files, name) {
        let written = conversion.to_files().unwrap_or_else(|error| panic!("{error}"));
        play(written, &conversion.main).unwrap_or_else(|error| panic!("{error}"));
    }
}
