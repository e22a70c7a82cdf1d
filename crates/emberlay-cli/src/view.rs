//! `emberlay view`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use emberlay_headless::input::{Opener, UnityOptions, preset_name};
use emberlay_viewer::{Start, ViewerOptions};

use crate::messages;

const EXAMPLES: &str = "\
Examples:
  emberlay view menu.scene.ron          Plays it, and again whenever it is saved
  emberlay view Fire.prefab             A Unity prefab, with what differs from Unity
  emberlay view preset:card-reveal      A ready scene or effect
  emberlay view Assets/Effects          Every effect in a folder, side by side
  emberlay view                         An empty window to drop files on";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A scene, an effect, Unity's .prefab, .unity or .unitypackage, a folder of those, or preset:NAME for a ready one
    input: Option<PathBuf>,
    #[command(flatten)]
    unity: UnityOptions,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.input.iter().try_for_each(|path| check_name(path, &self.unity))?;
        open_window(self.input.map_or(Start::Empty, Start::Path), self.unity)
    }
}

/// A broken file is shown in the window, to be mended there. A wrong name has nothing to wait for.
pub fn check_name(path: &Path, unity: &UnityOptions) -> Result<()> {
    match preset_name(path) {
        Some(_) => _ = Opener::new(unity).open(path)?,
        None => _ = path.metadata().map_err(|error| emberlay_assets::Error::io(path, &error))?,
    }
    Ok(())
}

/// Plays the built-in scene.
pub fn demo() -> Result<()> {
    open_window(Start::Demo, UnityOptions::default())
}

fn open_window(start: Start, unity: UnityOptions) -> Result<()> {
    let instead = if matches!(start, Start::Demo) { "demo -o demo.gif" } else { "render INPUT -o out.png" };
    emberlay_viewer::run(ViewerOptions { start, unity, on_load_error: messages::error, ..Default::default() })
        .map_err(|cause| anyhow!("{cause}; `emberlay {instead}` needs neither a display nor a GPU"))
}
