//! Chores: benchmarks, art and the gallery.

mod bench;

use clap::Parser;

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Measures speed, as ratios to a baseline in the same run.
    Bench(bench::Options),
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Bench(options) => bench::run(&options),
    }
}
