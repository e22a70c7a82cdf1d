//! Random scenes whose timelines drive filters, tilts and effects.

use emberlay::{ColorSpace, DrawList, Pixmap, Rect};
use emberlay_assets::{Loader, MemoryFiles};
use emberlay_scene::Scene;
use fastrand::Rng;
use glam::vec2;

use super::SEEDS;
use crate::harness::{Picture, render};

const CARDS: usize = 4;
/// Each property of a card, and the values that its keys lie between.
const PROPERTIES: [(&str, f32, f32); 10] = [
    ("pos.x", -20.0, 80.0),
    ("rotation", -90.0, 90.0),
    ("scale", 0.3, 1.8),
    ("opacity", 0.2, 1.0),
    ("tilt.x", -60.0, 60.0),
    ("tilt.y", -180.0, 180.0),
    ("filters[0]", 0.0, 4.0),
    ("filters[1].offset.y", -12.0, 12.0),
    ("filters[2].amount", 0.0, 0.7),
    ("effect.rate", 0.0, 2.0),
];

fn track(random: &mut Rng) -> String {
    let (property, low, high) = PROPERTIES[random.usize(..PROPERTIES.len())];
    let keys = [0.0, 0.3, 0.6]
        .map(|start| format!("({}, {})", start + 0.29 * random.f32(), low + (high - low) * random.f32()));
    let ease = random.choice(["Linear", "BackOut", "SineInOut"]).unwrap();
    let node = random.choice(["card *", "card 0", "card 1", "card 2"]).unwrap();
    format!(r#"(node: "{node}", property: "{property}", keys: [{}], ease: {ease}, stagger: 0.07)"#, keys.join(", "))
}

/// Cards in a list, whose clip is 96 pixels wide and lies in the middle of 128.
fn scene(seed: u64) -> Scene {
    let random = &mut Rng::with_seed(seed);
    let cards: [_; CARDS] = std::array::from_fn(|index| {
        format!(
            r##"(name: "card {index}", pos: ({}, {}), size: (44, 36), fill: (color: "#{:06x}", radius: 6), effect: (preset: "sparkle", autoplay: false),
                filters: [Blur(0), Shadow(color: "#f80"), Transition(amount: 0)])"##,
            random.i32(-10..60),
            random.i32(-10..70),
            random.u32(..1 << 24) | 0x404040,
        )
    });
    let [open, idle] = [(); 2].map(|()| [(); 6].map(|()| track(random)).join(", "));
    let text = format!(
        r#"Scene(version: 1, size: (128, 128), children: [(pos: (16, 16), size: (96, 96), clip: (), children: [{}])], motion: (
            timelines: [
                (name: "open", tracks: [{open}], cues: [(time: 0.21, node: "card *", action: Play, stagger: 0.1)]),
                (name: "idle", play: PingPong, tracks: [{idle}]),
            ],
            transitions: [(from: "open", to: "idle", fade: 0.3)],
        ))"#,
        cards.join(", ")
    );
    Scene::load(Loader::new(MemoryFiles::new().with("a.scene.ron", text.into_bytes())), "a.scene.ron").unwrap()
}

fn draw(renderer: &mut emberlay_cpu::Renderer, list: &DrawList) -> Picture {
    let mut pixmap = Pixmap::default();
    renderer.render(list, emberlay::Color::BLACK, ColorSpace::Gamma, &mut pixmap).unwrap();
    Picture { name: String::new(), pixmap }
}

#[test]
fn seeking_gives_the_picture_that_playing_does_and_none_leaves_its_clip() {
    for seed in SEEDS {
        let frames = 20 + 11 * seed;
        let (mut played, mut list, mut renderer) = (scene(seed), DrawList::default(), emberlay_cpu::Renderer::new());
        for _ in 0..frames {
            played.update(1.0 / 60.0);
            played.paint(&mut list);
            draw(&mut renderer, &list);
        }
        // A picture that has moved by a part of a pixel is made again once it rests.
        played.paint(&mut list);
        let shown = draw(&mut renderer, &list);

        let (mut sought, mut list) = (scene(seed), DrawList::default());
        sought.fast_forward(frames as f64 / 60.0);
        sought.paint(&mut list);
        let pictures = render(&format!("random-timeline-{seed}"), &list);
        let difference = pictures.0[0].difference(&shown);
        assert!(difference.most <= 2, "{seed}: {difference:?}");
        assert!(shown.places().any(|(x, y)| shown.rgb(x, y) != [0; 3]));
        let clip = Rect::xywh(16.0, 16.0, 96.0, 96.0);
        pictures.assert_pixels_within(0, |x, y| (!clip.contains(vec2(x as f32, y as f32) + 0.5)).then_some([0; 3]));
    }
}
