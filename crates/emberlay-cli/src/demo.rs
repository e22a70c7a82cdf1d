//! `emberlay demo`.

use anyhow::Result;
use emberlay_headless::{demo, output::Output};

use crate::render;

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
            Some(output) => self.options.render(demo::scene()?, None, output),
            #[cfg(feature = "viewer")]
            None => crate::view::demo(),
            #[cfg(not(feature = "viewer"))]
            None => anyhow::bail!("this build has no window: name a file, as in `emberlay demo -o demo.gif`"),
        }
    }
}
