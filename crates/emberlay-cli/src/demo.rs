//! `emberlay demo`.

use std::io::Read;

use anyhow::{Context, Result};
use emberlay_assets::{Loader, MemoryFiles};
use emberlay_scene::Scene;

use crate::{output::Output, render};

/// examples/inventory.scene.ron and all that it names, as `cargo xtask art` packs them.
const ARCHIVE: &[u8] = include_bytes!("../demo.tar");

#[derive(clap::Args)]
#[command(after_help = "Example:\n  emberlay demo -o demo.gif")]
pub struct Args {
    /// A .png, .gif or .apng file, numbered frames as in frame_%04d.png, or a folder/ for them
    #[arg(short, long, value_name = "OUT", value_parser = Output::parse)]
    output: Option<Output>,
    #[command(flatten)]
    options: render::Options,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let output = self.output.context("this build has no window: name a file, as in `emberlay demo -o demo.gif`")?;
        self.options.render(scene()?, &output)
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
