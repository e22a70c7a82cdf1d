//! `emberlay import`: Unity's files as our own.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Result, anyhow, ensure};
use emberlay_assets::DiskFiles;
use emberlay_headless::{blank, input::UnityOptions, interrupt::uninterrupted, wording::printable};
use emberlay_unity::{Cause, Existing, is_unity_file};

const EXAMPLES: &str = "\
Examples:
  emberlay import Assets/Effects/Fire.prefab -o fx      Writes fx/Fire.effect.ron and its textures
  emberlay import Pack.unitypackage --list              What the package holds
  emberlay import Pack.unitypackage -o fx               All of its prefabs and scenes
  emberlay import Pack.unitypackage -o fx --entry Fire  One of them";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .prefab, .unity or .unitypackage file
    input: PathBuf,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR", required_unless_present = "list")]
    output: Option<PathBuf>,
    /// Replaces an effect or scene of the same name
    #[arg(long)]
    force: bool,
    /// Prints the paths of a package's files, and writes nothing
    #[arg(long, conflicts_with_all = ["output", "force"])]
    list: bool,
    #[command(flatten)]
    unity: UnityOptions,
}

impl Args {
    pub fn run(self) -> Result<()> {
        ensure!(is_unity_file(&self.input), "{}: this is not a .prefab, .unity or .unitypackage", self.input.display());
        let importer = self.unity.importer();
        let mut stdout = io::stdout().lock();
        let Some(folder) = self.output else {
            for path in importer.contents(&DiskFiles, &self.input)? {
                writeln!(stdout, "{}", printable(&path))?;
            }
            return Ok(());
        };
        let conversion = importer.convert_all(&DiskFiles, &self.input)?;
        let existing = if self.force { Existing::Replace } else { Existing::Refuse };
        let paths = uninterrupted(|| conversion.save(&folder, existing)).map_err(|error| match error.cause {
            Cause::Exists => anyhow!("{}: it already exists; add --force to replace it", error.path.display()),
            _ => error.into(),
        })?;
        let blank = conversion.scene().ok().and_then(|mut scene| blank::explain(&mut scene, &self.input));
        for note in blank.iter().chain(&conversion.notes) {
            writeln!(io::stderr(), "{note}")?;
        }
        for path in paths {
            writeln!(stdout, "{}", path.display())?;
        }
        Ok(())
    }
}
