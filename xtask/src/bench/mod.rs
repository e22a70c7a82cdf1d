//! `cargo xtask bench`. Each workload is one file here, and one line in [`WORKLOADS`].

mod classic;
mod crowd;
mod fill;
#[cfg(feature = "gpu")]
mod gpu;
mod lines;
mod list;
mod measure;
mod modules;
mod w;

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, bail};
pub use measure::{Report, Target, interleaved, interleaved_on_this_thread};

type Workload = fn(&mut Report) -> Result<()>;

const WORKLOADS: &[(&str, Workload)] = &[
    // One a line, in the order in which they run.
    ("w", w::run),
    ("growth", w::growth),
    ("threads", w::two_threads),
    ("modules", modules::run),
    ("crowd", crowd::run),
    ("list", list::run),
    ("lines", lines::run),
    #[cfg(feature = "gpu")]
    ("gpu", gpu::run),
    ("fill", fill::run),
];

#[derive(clap::Args)]
pub struct Options {
    /// Also writes the figures to this file, as one JSON object.
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// The workloads to run. Left out: all of them.
    names: Vec<String>,
}

pub fn run(options: &Options) -> Result<()> {
    let known: Vec<_> = WORKLOADS.iter().map(|&(name, _)| name).collect();
    if let Some(name) = options.names.iter().find(|name| !known.contains(&name.as_str())) {
        bail!("there is no workload named {name:?}: choose from {}", known.join(", "));
    }
    let mut report = Report::default();
    for &(name, workload) in WORKLOADS {
        if options.names.is_empty() || options.names.iter().any(|wanted| wanted == name) {
            println!("{name}");
            workload(&mut report).with_context(|| format!("in the workload {name}"))?;
        }
    }
    if let Some(path) = &options.json {
        fs::write(path, report.to_json()?).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
