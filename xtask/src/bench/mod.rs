//! `cargo xtask bench`. Each workload is one file here, and one line in [`WORKLOADS`].

mod blur;
mod classic;
mod crowd;
mod fill;
mod gpu;
mod growth;
mod lines;
mod list;
mod measure;
mod modules;
mod prefabs;
mod w;

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, bail};
pub use measure::{Report, Target, interleaved, interleaved_on_this_thread, speedup};

type Workload = fn(&Options, &mut Report) -> Result<()>;

/// In the order in which they run.
const WORKLOADS: &[(&str, Workload)] = &[
    ("w", |_, report| w::run(report)),
    ("growth", |_, report| w::growth(report).and_then(|()| growth::run(report))),
    ("threads", |_, report| w::two_threads(report)),
    ("modules", |_, report| modules::run(report)),
    ("prefabs", |options, report| prefabs::run(&options.prefabs, report)),
    ("crowd", |_, report| crowd::run(report)),
    ("list", |_, report| list::run(report)),
    ("lines", |_, report| lines::run(report)),
    ("fill", |_, report| fill::run(report)),
    ("blur", |_, report| blur::run(report)),
    ("gpu", |_, report| gpu::run(report)),
    ("looks", |_, report| gpu::looks(report)),
];

#[derive(clap::Args)]
pub struct Options {
    /// Also writes the figures to this file, as one JSON object.
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// The Unity prefabs that the workload `prefabs` plays.
    #[arg(long, value_name = "DIR", default_value = "../shared/corpus/unity")]
    prefabs: PathBuf,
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
            workload(options, &mut report).with_context(|| format!("in the workload {name}"))?;
        }
    }
    if let Some(path) = &options.json {
        fs::write(path, report.to_json()?).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
