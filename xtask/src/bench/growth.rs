//! How a scene's frame grows with its nodes and its masks, all of them in view.

use std::hint::black_box;

use anyhow::{Result, ensure};
use emberlay::DrawList;
use emberlay_assets::{Loader, MemoryFiles};
use emberlay_scene::Scene;

use super::{Report, Target, interleaved, w::FRAME};

const NODE: &str = r##"fill: "#283048", image: "builtin:coin""##;
const MASKED: &str = r##"fill: "#283048", image: "builtin:coin", clip: (radius: 3), mask: (image: "builtin:star")"##;

pub fn run(report: &mut Report) -> Result<()> {
    for (name, fields) in [("nodes", NODE), ("masks", MASKED)] {
        let [few, many] = interleaved([&mut frames(1_000, fields)?, &mut frames(10_000, fields)?]);
        report.target(format!("growth_1k_to_10k_{name}"), many / few, Target::AtMost(12.0));
    }
    Ok(())
}

fn frames(count: usize, fields: &str) -> Result<impl FnMut()> {
    let file = format!(
        "Scene(version: 1, size: (1000, 1000), layout: (flow: Grid, cell: (10, 10)), children: [(repeat: {count}, {fields})])"
    );
    let mut scene = Scene::load(Loader::new(MemoryFiles::new().with("a.scene.ron", file.into_bytes())), "a.scene.ron")?;
    let mut list = DrawList::default();
    scene.paint(&mut list);
    ensure!(list.draws().len() >= count, "only {} draws for {count} nodes", list.draws().len());
    Ok(move || {
        scene.update(FRAME);
        scene.paint(&mut list);
        black_box(&list);
    })
}
