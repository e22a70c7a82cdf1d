//! `emberlay view`.

use std::path::PathBuf;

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
        // A broken file is shown in the window, to be mended there. A wrong name has nothing to wait for.
        match &self.input {
            Some(path) if preset_name(path).is_some() => _ = Opener::new(&self.unity).open(path)?,
            Some(path) => _ = path.metadata().map_err(|error| emberlay_assets::Error::io(path, &error))?,
            None => {}
        }
        open_window(self.input.map_or(Start::Empty, Start::Path), self.unity)
    }
}

/// Plays the built-in scene.
pub fn demo() -> Result<()> {
    open_window(Start::Demo, UnityOptions::default())
}

fn open_window(start: Start, unity: UnityOptions) -> Result<()> {
    let instead = if matches!(start, Start::Demo) { "demo -o demo.gif" } else { "render INPUT -o out.png" };
    emberlay_viewer::run(ViewerOptions { start, unity, on_load_error: messages::error })
        .map_err(|cause| anyhow!("{cause}; `emberlay {instead}` needs neither a display nor a GPU"))
}
