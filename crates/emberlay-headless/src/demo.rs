//! The inventory scene that is built in.

use std::io::{self, Read};

use emberlay_assets::{Error, Loader, MemoryFiles};
use emberlay_scene::Scene;

/// examples/inventory.scene.ron and all that it names, as `cargo xtask art` packs them.
const ARCHIVE: &[u8] = include_bytes!("../demo.tar");

/// Loads the scene, with no use of the disk.
pub fn scene() -> Result<Scene, Error> {
    let files = files().map_err(|error| Error::io("demo.tar", &error))?;
    Scene::load(Loader::new(files), MAIN_FILE)
}

/// The name of the scene among the [`files`].
pub const MAIN_FILE: &str = "inventory.scene.ron";

/// The scene's file and all that it names.
pub fn files() -> io::Result<MemoryFiles> {
    let mut files = MemoryFiles::new();
    for entry in tar::Archive::new(ARCHIVE).entries()? {
        let mut entry = entry?;
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes)?;
        files.insert(entry.path()?, bytes);
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use emberlay::{DrawList, Pixmap};

    use super::*;

    #[test]
    fn the_embedded_files_are_those_of_the_example() {
        let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
        for (path, bytes) in files().unwrap().iter() {
            assert!(fs::read(examples.join(path)).unwrap() == bytes, "{path:?} has changed: run `cargo xtask art`");
        }
    }

    #[test]
    fn the_loop_has_no_seam() {
        let mut scene = scene().unwrap();
        let (start, duration) = (scene.start_time(), scene.duration().unwrap());
        let [first, middle, last] = [start, duration / 2.0, duration / 2.0].map(|seconds| {
            let (mut list, mut pixmap) = (DrawList::default(), Pixmap::default());
            scene.fast_forward(seconds.into());
            scene.paint(&mut list);
            emberlay_cpu::Renderer::new().render(&list, scene.background(), scene.color_space(), &mut pixmap).unwrap();
            pixmap.to_rgba8()
        });
        let differing = |other: &[u8]| first.iter().zip(other).filter(|(a, b)| a.abs_diff(**b) > 8).count();
        assert!(differing(&last) < 50 && differing(&middle) > 50_000, "{} {}", differing(&last), differing(&middle));
    }
}
