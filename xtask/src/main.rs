//! Chores: benchmarks, art, the gallery and the web build.

mod art;
mod bench;
mod gallery;
mod web;

use clap::Parser;

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Measures speed, as ratios to a baseline in the same run.
    Bench(bench::Options),
    /// Draws the examples' art, and packs the inventory for `emberlay demo`.
    Art,
    /// Renders the examples into docs/gallery.md.
    Gallery(gallery::Options),
    /// Builds the npm package and the playground in target/web.
    Web,
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Bench(options) => bench::run(&options),
        Chore::Web => web::run(),
        Chore::Art => art::run(),
        Chore::Gallery(options) => gallery::run(&options),
    }
}
