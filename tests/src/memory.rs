//! What a running scene allocates, from its update to its draw list.

use std::collections::VecDeque;

use emberlay::DrawList;
use emberlay_assets::{Document, Loader, MemoryFiles};
use emberlay_scene::{Scene, desc::NodeDesc};
use glam::vec2;

const FRAME: f32 = 1.0 / 60.0;

fn scene(children: &str) -> Scene {
    let text = format!("Scene(version: 1, size: (200, 200), children: [{children}])");
    let files = MemoryFiles::new()
        .with("a.scene.ron", text.into_bytes())
        .with("a.effect.ron", b"Effect(version: 1, emitters: [(rate: 30, lifetime: 0.5, speed: 30, trail: ())])");
    Scene::load(Loader::new(files), "a.scene.ron").unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_steady_frame_of_a_scrolling_list_allocates_nothing() {
    let mut scene = scene(
        r##"(name: "list", anchor: Fill, scroll: (0, 0), clip: (softness: (0, 12)), layout: (flow: Column), children: [
            (repeat: 12, size: (200, 50.3), fill: (color: "#234", radius: 8, border: (width: 2)), clip: (radius: 8), children: [
                (size: (40, 40), image: "builtin:coin", mask: (image: "builtin:circle"), effect: "a.effect.ron"),
                (pos: (50, 0), text: "Item {n}", sort: (order: 1)),
                (pos: (120, 0), effect: (path: "a.effect.ron", share: 2), opacity: 0.5, isolate: true),
                (line: (points: [(0, 45), (90, 40), (200, 45)], width: 3)),
            ]),
        ])"##,
    );
    let (view, mut list) = (scene.find("list").unwrap(), DrawList::default());
    let mut frame = |frame: u32| {
        scene.set_scroll(view, vec2(0.0, (frame % 200 * 2) as f32));
        scene.update(FRAME);
        scene.paint(&mut list);
        assert!(frame < 10 || list.draws().len() > 20);
    };
    (0..1000).for_each(&mut frame);
    assert_eq!(allocation_counter::measure(|| (1000..1400).for_each(frame)).count_total, 0);
}

#[test]
fn memory_stays_level_over_100_000_frames_of_nodes_coming_and_going() {
    const FRAMES_A_NODE: u32 = 20;
    let kinds = [
        r#"(name: "a {n}", effect: "a.effect.ron", clip: (radius: 4), size: (40, 40))"#,
        r##"(text: "Gold {n}", mask: (gradient: (stops: [(0, "#fff"), (1, "#fff0")])))"##,
        r#"(line: (points: [(0, 0), (50, {n})]), isolate: true)"#,
        r#"(effect: (path: "a.effect.ron", share: 2), size: (20, 20), image: "builtin:star")"#,
        r#"(size: (20, 20), model: "builtin:cube", mask: (shapes: [(shape: Path("M0 0 L9 0 L0 {n} Z"))]))"#,
    ];
    let (mut scene, mut list, mut nodes) = (scene(""), DrawList::default(), VecDeque::new());
    let mut frame = |frame: u32| {
        if frame.is_multiple_of(FRAMES_A_NODE) {
            // The numbers keep caches from meeting the same name, text or shape again soon.
            let number = frame / FRAMES_A_NODE;
            let text = kinds[number as usize % kinds.len()].replace("{n}", &format!("{}", 9.0 + number as f32 / 64.0));
            let node: NodeDesc = Document::new("node", text.as_bytes()).and_then(|node| node.parse()).unwrap();
            nodes.push_back(scene.add(scene.root(), node).unwrap());
            if nodes.len() > 3 {
                assert!(scene.remove(nodes.pop_front().unwrap()));
            }
        }
        scene.update(FRAME);
        scene.paint(&mut list);
    };
    (0..10_000).for_each(&mut frame);
    let grown = allocation_counter::measure(|| (10_000..100_000).for_each(frame)).bytes_current;
    // Four bytes left behind by each of those 4,500 nodes would be more.
    assert!(grown < 16_000, "{grown} bytes");
}
