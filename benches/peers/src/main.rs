//! Times whole Bevy frames, GPU included, with each way of putting particles in a UI.
//!
//! Every contender is an app of its own, and they take turns. `docs/performance.md` describes the workloads.

mod enoki;
mod hanabi;
mod ours;
mod stage;
mod workload;

use std::path::PathBuf;

use bevy::prelude::*;
use clap::Parser;

use crate::{
    stage::Stage,
    workload::{Cameras, Workload},
};

const ROUNDS: usize = 9;
const FRAMES_A_TURN: usize = 40;

#[derive(Parser)]
struct Options {
    /// Also saves each contender's last frame here, to check that they draw the same.
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
}

struct Contender {
    name: &'static str,
    stage: Stage,
    milliseconds: Vec<f64>,
}

fn contenders(workload: Workload) -> Vec<Contender> {
    let enter =
        |name, add: &dyn Fn(&mut App)| Contender { name, stage: Stage::new(workload, add), milliseconds: vec![] };
    let mut all = vec![
        enter("emberlay", &ours::add),
        enter("no effects", &|_| ()),
        enter("bevy_enoki, one camera", &|app| enoki::add(app, Cameras::One)),
        enter("bevy_hanabi, one camera", &|app| hanabi::add(app, Cameras::One)),
    ];
    if workload == Workload::List {
        all.push(enter("emberlay with masks", &ours::add_with_masks));
        all.push(enter("bevy_enoki, a camera each", &|app| enoki::add(app, Cameras::Each)));
        all.push(enter("bevy_hanabi, a camera each", &|app| hanabi::add(app, Cameras::Each)));
    }
    all
}

fn main() -> Result {
    let options = Options::parse();
    for workload in [Workload::List, Workload::Large] {
        let mut contenders = contenders(workload);
        for _ in 0..ROUNDS {
            for contender in &mut contenders {
                // The first frames of a turn only warm the caches that the others have taken over.
                contender.milliseconds.extend((0..FRAMES_A_TURN + 5).map(|_| contender.stage.frame()).skip(5));
            }
        }
        println!("\n{workload:?}, on {}\n", contenders[0].stage.adapter());
        println!("| Contender | Median frame, ms | Times ours |\n|---|---|---|");
        let ours = median(&mut contenders[0].milliseconds);
        for Contender { name, stage, milliseconds } in &mut contenders {
            let frame = median(milliseconds);
            println!("| {name} | {frame:.2} | {:.2} |", frame / ours);
            if let Some(folder) = &options.pictures {
                stage.save(folder.join(format!("{workload:?}-{}.png", name.replace([',', ' '], "-"))));
            }
        }
    }
    Ok(())
}

fn median(samples: &mut [f64]) -> f64 {
    *samples.select_nth_unstable_by(samples.len() / 2, f64::total_cmp).1
}
