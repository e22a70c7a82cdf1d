//! Scenes from text, judged by their boxes, their players and the draw list's own reference pixels.

mod adjusting;
mod budget;
mod changes;
mod coverage;
mod effects;
mod errors;
mod files;
mod jumps;
mod layout;
mod long_lists;
mod looks;
mod models;
mod motion;
mod nesting;
mod parameters;
mod presets;
mod properties;
mod text;
mod versions;
mod widgets;

use emberlay::{Color, ColorSpace, DrawList, Rect};
use emberlay_assets::{Document, Error, Loader, MemoryFiles};
use glam::{Vec2, vec2};

use crate::{NodeId, Scene, desc::NodeDesc};

const FRAME: f32 = 1.0 / 60.0;

fn files() -> MemoryFiles {
    let effect = |emitter: &str| {
        let common = r#"speed: 0, size: 20, material: (texture: "builtin:white")"#;
        format!("Effect(version: 1, emitters: [({common}, {emitter})])").into_bytes()
    };
    let small = |emitter: &str| {
        let common = r#"space: World, size: 3, lifetime: 12, material: (texture: "builtin:white")"#;
        format!("Effect(version: 1, emitters: [({common}, {emitter})])").into_bytes()
    };
    let once = "looping: false, rate: 0, bursts: [(count: 1)]";
    MemoryFiles::new()
        .with("square.effect.ron", effect(&format!("{once}, lifetime: 100")))
        .with("world.effect.ron", effect(&format!("{once}, lifetime: 100, space: World")))
        .with("blink.effect.ron", effect(&format!("{once}, lifetime: 0.5, duration: 0.1")))
        .with("coins.effect.ron", effect("looping: false, rate: 0, bursts: [(count: 7)], lifetime: 5"))
        .with("dust.effect.ron", small("rate: 0, rate_over_distance: 1, speed: 0"))
        .with("drift.effect.ron", small("rate: 9, speed: 2, prewarm: true, shape: (kind: Circle, radius: 1)"))
        .with("comet.effect.ron", effect(&format!("{once}, lifetime: 100, trail: (space: World, lifetime: 0.02)")))
        .with("steady.effect.ron", effect("rate: 30, lifetime: 1, shape: (kind: Circle, radius: 10)"))
}

fn try_load(text: &str) -> Result<Scene, Error> {
    Scene::load(Loader::new(files().with("test.scene.ron", text.as_bytes().to_vec())), "test.scene.ron")
}

/// A scene of 200 by 100 with these children.
fn try_scene(children: &str) -> Result<Scene, Error> {
    try_load(&format!("Scene(version: 1, size: (200, 100), children: [\n{children}\n])"))
}

fn scene(children: &str) -> Scene {
    try_scene(children).unwrap_or_else(|error| panic!("{error}"))
}

fn node(text: &str) -> NodeDesc {
    Document::new("node", text.as_bytes()).and_then(|document| document.parse()).unwrap()
}

impl Scene {
    fn id(&self, name: &str) -> NodeId {
        self.find(name).unwrap_or_else(|| panic!("there is no {name}"))
    }

    fn painted(&mut self) -> DrawList {
        let mut list = DrawList::default();
        self.paint(&mut list);
        list
    }

    fn play_frames(&mut self, frames: u32) -> DrawList {
        let mut list = DrawList::default();
        for _ in 0..frames {
            self.update(FRAME);
            self.paint(&mut list);
        }
        list
    }

    /// The x, y, width and height of a node on the output, to a hundredth.
    fn place_of(&mut self, name: &str) -> [f32; 4] {
        self.lay_out();
        let bounds = self.node(self.id(name)).unwrap().bounds();
        [bounds.min.x, bounds.min.y, bounds.size().x, bounds.size().y].map(|length| (length * 100.0).round() / 100.0)
    }

    fn name_at(&mut self, x: f32, y: f32) -> Option<String> {
        let list = self.painted();
        let top = self.nodes_at(&list, vec2(x, y), 0.5).next()?;
        Some(self.node(top)?.desc().name.clone())
    }
}

fn alpha(list: &DrawList, x: u32, y: u32) -> f32 {
    list.alpha_at(vec2(x as f32, y as f32) + 0.5)
}

fn rgb(list: &DrawList, x: u32, y: u32) -> [u8; 3] {
    let color = list.color_at(vec2(x as f32, y as f32) + 0.5, Color::BLACK, ColorSpace::Gamma);
    color.truncate().to_array().map(|channel| (channel * 255.0).round() as u8)
}

fn pixels(list: &DrawList) -> impl Iterator<Item = (u32, u32)> + use<> {
    let size = list.size();
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| (x, y)))
}

fn alphas(list: &DrawList) -> Vec<f32> {
    pixels(list).map(|(x, y)| alpha(list, x, y)).collect()
}

/// The x, y, width and height of the pixels that are more than half covered.
fn ink(list: &DrawList) -> Option<[u32; 4]> {
    let covered = pixels(list).filter(|&(x, y)| alpha(list, x, y) > 0.5);
    let Rect { min, max } = Rect::from_points(covered.map(|(x, y)| vec2(x as f32, y as f32)));
    let size = max - min + Vec2::ONE;
    min.is_finite().then(|| [min.x, min.y, size.x, size.y].map(|length| length as u32))
}
