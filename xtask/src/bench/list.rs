//! List: 1,000 items, each with an icon, a label, a rounded clip and its own effect, in a soft-edged view that shows 40.

use std::hint::black_box;

use anyhow::{Result, ensure};
use emberlay::{DrawList, glam::vec2};
use emberlay_assets::{Loader, MemoryFiles};
use emberlay_scene::{NodeId, Scene};

use super::{Report, Target, interleaved, w::FRAME};

const ITEMS: u32 = 1000;
const VISIBLE: u32 = 40;
const COLUMNS: u32 = 8;
const CELL: f32 = 120.0;
/// Pixels a second. A row of items wakes in every 24th frame.
const SCROLL_SPEED: f32 = 300.0;

const EFFECT: &[u8] = br##"Effect(version: 1, emitters: [(
    prewarm: true, rate: 50, lifetime: 1, speed: (20, 40), size: (8, 16), shape: (kind: Circle, radius: 12),
    color_over_life: [(0, "#ffd070"), (1, "#ff602000")], material: (blend: Additive),
)])"##;

struct List {
    scene: Scene,
    view: NodeId,
    draws: DrawList,
}

impl List {
    /// It shows rows from the middle, where there are items on both sides.
    fn new(items: u32) -> Result<Self> {
        let (width, height) = (COLUMNS as f32 * CELL, (VISIBLE / COLUMNS) as f32 * CELL);
        let scroll = ((items - VISIBLE) / COLUMNS / 2) as f32 * CELL;
        let file = format!(
            r##"Scene(version: 1, size: ({width}, {height}), children: [(
                name: "view", anchor: Fill, scroll: (0, {scroll}), clip: (softness: (0, 24)),
                layout: (flow: Grid, columns: {COLUMNS}, cell: ({CELL}, {CELL})),
                children: [(repeat: {items}, item: (margin: 4), clip: (radius: 16), fill: "#283048", children: [
                    (anchor: Center, size: (56, 56), image: "builtin:coin"),
                    (anchor: Bottom, pos: (0, -6), text: (content: "Item {{n}}", size: 14)),
                    (anchor: Center, effect: "item.effect.ron"),
                ])],
            )])"##
        );
        let files = MemoryFiles::new().with("list.scene.ron", file.into_bytes()).with("item.effect.ron", EFFECT);
        let scene = Scene::load(Loader::new(files), "list.scene.ron")?;
        let view = scene.find("view").unwrap_or(scene.root());
        let mut list = Self { scene, view, draws: DrawList::default() };
        (0..90).for_each(|_| list.frame());
        Ok(list)
    }

    fn frame(&mut self) {
        self.scene.update(FRAME);
        self.scene.paint(&mut self.draws);
        black_box(&self.draws);
    }

    /// Scrolls down past 20 rows, and starts over.
    fn scrolling_frame(&mut self) {
        self.scene.set_scroll(self.view, vec2(0.0, self.scene.time() as f32 * SCROLL_SPEED % (20.0 * CELL)));
        self.frame();
    }
}

/// One steady frame.
pub fn painted() -> Result<DrawList> {
    Ok(List::new(ITEMS)?.draws)
}

pub fn run(report: &mut Report) -> Result<()> {
    let (mut long, mut short, mut moving) = (List::new(ITEMS)?, List::new(VISIBLE)?, List::new(ITEMS)?);
    let particles = short.scene.particle_count();
    ensure!(particles.abs_diff(50 * VISIBLE as usize) <= VISIBLE as usize, "40 items have {particles} particles");

    // A median would hide the frames in which a row wakes, so each sample is as long as it takes one to do so.
    let frames = (CELL / SCROLL_SPEED / FRAME).round();
    let [long_seconds, short_seconds, moving_seconds] = interleaved([
        &mut || (0..frames as u32).for_each(|_| long.frame()),
        &mut || (0..frames as u32).for_each(|_| short.frame()),
        &mut || (0..frames as u32).for_each(|_| moving.scrolling_frame()),
    ])
    .map(|seconds| seconds / f64::from(frames));
    report.figure("list_frame", long_seconds * 1e6, "us to update and paint");
    report.figure("list_frame_scrolling", moving_seconds * 1e6, "us, with 48 items in view");
    report.target("list_cost_vs_visible_only", long_seconds / short_seconds, Target::AtMost(1.5));
    report.target("list_draw_calls", long.draws.batches().len() as f64, Target::AtMost(4.0));
    report.target("list_passes", long.draws.layers().len() as f64, Target::AtMost(1.0));
    report_upload(&mut long, report)
}

fn report_upload(list: &mut List, report: &mut Report) -> Result<()> {
    let Ok(mut gpu) = emberlay_wgpu::Offscreen::new() else {
        println!("  skipped: list_uploaded_kb needs a wgpu adapter, which may be a software one");
        return Ok(());
    };
    let (mut pixmap, mut uploaded) = (emberlay::Pixmap::default(), 0);
    // The first frame uploads the textures too.
    for _ in 0..2 {
        list.frame();
        uploaded =
            gpu.render(&list.draws, list.scene.background(), list.scene.color_space(), &mut pixmap)?.uploaded_bytes;
    }
    report.target("list_uploaded_kb", uploaded as f64 / 1000.0, Target::AtMost(200.0));
    Ok(())
}
