//! `emberlay edit`.

use std::path::PathBuf;

use anyhow::Result;
use emberlay_headless::input::{UnityOptions, is_own_file};
use emberlay_viewer::{Start, ViewerOptions};

use crate::view::check_name;

const EXAMPLES: &str = "\
Examples:
  emberlay edit                         A gallery of ready pieces to start from
  emberlay edit menu.scene.ron          A scene, with the effect files that it plays
  emberlay edit sparks.effect.ron       An effect. If there is no such file, saving makes it
  emberlay edit preset:reward-popup     A copy of a ready scene or effect
  emberlay edit Fire.prefab             A Unity file, to save as Emberlay's own";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A scene, an effect, Unity's .prefab, .unity or .unitypackage, a folder of those, or preset:NAME for a ready one
    file: Option<PathBuf>,
    #[command(flatten)]
    unity: UnityOptions,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.file.iter().filter(|path| !is_own_file(path)).try_for_each(|path| check_name(path, &self.unity))?;
        let start = self.file.map_or(Start::Empty, Start::Path);
        Ok(emberlay_viewer::run(ViewerOptions { start, edits: true, unity: self.unity, ..Default::default() })?)
    }
}
