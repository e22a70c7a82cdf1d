//! `emberlay demo`.

use std::io::Read;

use anyhow::Result;
use emberlay_assets::{Loader, MemoryFiles};
use emberlay_scene::Scene;

use crate::{output::Output, render};

/// examples/inventory.scene.ron and all that it names, as `cargo xtask art` packs them.
const ARCHIVE: &[u8] = include_bytes!("../demo.tar");

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  emberlay demo\n  emberlay demo -o demo.gif")]
// The window has controls of its own, so these would be ignored.
#[command(mut_group("Options", |options| options.requires("output")))]
pub struct Args {
    /// A .png, .gif or .apng file, numbered frames as in frame_%04d.png, or a folder/ for them
    #[arg(short, long, value_name = "OUT", value_parser = Output::parse)]
    output: Option<Output>,
    #[command(flatten)]
    options: render::Options,
}

impl Args {
    pub fn run(self) -> Result<()> {
        match &self.output {
            Some(output) => self.options.render(scene()?, output),
            #[cfg(feature = "viewer")]
            None => crate::view::demo(),
            #[cfg(not(feature = "viewer"))]
            None => anyhow::bail!("this build has no window: name a file, as in `emberlay demo -o demo.gif`"),
        }
    }
}

pub fn scene() -> Result<Scene> {
    Ok(Scene::load(Loader::new(files()?), "inventory.scene.ron")?)
}

fn files() -> Result<MemoryFiles> {
    let mut files = MemoryFiles::new();
    for entry in tar::Archive::new(ARCHIVE).entries()? {
        let (mut entry, mut bytes) = (entry?, Vec::new());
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
