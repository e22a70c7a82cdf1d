//! `emberlay check`.

use std::path::PathBuf;

use anyhow::Result;

use crate::input;

#[derive(clap::Args)]
pub struct Args {
    /// Files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.paths.iter().try_for_each(|path| input::open(path).map(drop))
    }
}
