//! What a running scene allocates, from its update to its draw list.

use std::collections::VecDeque;

use emberlay::{DrawList, Painter, Viewport};
use emberlay_assets::{Document, Loader, MemoryFiles};
use emberlay_scene::{Scene, SceneAsset, SceneWidget, desc::NodeDesc};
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
fn a_steady_frame_of_a_hundred_widgets_allocates_nothing() {
    let file = br##"Scene(version: 1, size: (200, 20), children: [
        (name: "label", text: "Item", sort: (order: 1)),
        (name: "icon", size: (20, 20), image: "builtin:coin", effect: (preset: "shine"),
         motion: [(play: PingPong, tracks: [(property: "rotation", keys: [(0, 0), (1, 30)])])]),
    ])"##;
    let asset =
        SceneAsset::load(&mut Loader::new(MemoryFiles::new().with("a.scene.ron", file)), "a.scene.ron").unwrap();
    let mut widgets: Vec<_> = (0..100).map(|_| SceneWidget::new(&asset)).collect();
    let mut list = DrawList::default();
    let mut frame = |_| {
        let mut painter = Painter::new(&mut list, Viewport::new(200, 200));
        for widget in &mut widgets {
            widget.set_text("label", "Sword");
            widget.set("icon", "opacity", 0.5);
            widget.update(FRAME);
            widget.paint(&mut painter);
            painter.translate(vec2(0.0, 20.0));
        }
    };
    (0..600).for_each(&mut frame);
    assert_eq!(allocation_counter::measure(|| (0..100).for_each(frame)).count_total, 0);
    assert!(!widgets[9].is_asleep() && widgets[50].is_asleep() && widgets[0].errors().is_empty());
}

#[test]
fn a_hundred_playing_timelines_of_twenty_tracks_allocate_nothing() {
    let tracks = [
        ("", "pos.y", "9"),
        ("", "rotation", "20"),
        ("", "scale", "(0.5, 0.8)"),
        ("", "skew.x", "10"),
        ("", "opacity", "0.5"),
        ("", "tint", "\"#f80\""),
        ("", "size", "(18, 14)"),
        ("", "fill.color", "\"#48f\""),
        ("", "fill.radius", "6"),
        ("", "clip.radius", "5"),
        ("", "filters[0]", "0.9"),
        ("icon", "tilt.y", "40"),
        ("icon", "image.frame", "4"),
        ("icon", "image.material.intensity", "2"),
        ("icon", "mask.shapes[0].shape.amount", "0.9"),
        ("icon", "hidden", "true"),
        ("label", "text.color", "\"#0f0\""),
        ("label", "pos", "(3, 4)"),
        ("label", "effect.rate", "0.5"),
        ("label", "effect.tint", "\"#f0f\""),
    ];
    let tracks = tracks.map(|(node, property, value)| {
        let start = if value.starts_with('"') {
            "\"#fff\""
        } else if value == "true" {
            "false"
        } else {
            "1"
        };
        format!(r#"(node: "{node}", property: "{property}", keys: [(0, {start}), (0.3, {value})], ease: BackOut)"#)
    });
    let mut scene = scene(&format!(
        r##"(repeat: (count: 100, step: (1.5, 1.5), stagger: 0.003), size: (20, 20), fill: "#234", clip: (), filters: [Sepia(0.5)],
            children: [
                (name: "icon", size: (9, 9), image: (path: "builtin:coin", sheet: (2, 2), material: ()), mask: (shapes: [(shape: Wipe())])),
                (name: "label", text: "Gold", effect: "a.effect.ron"),
            ],
            motion: (
                timelines: [(name: "in", tracks: [{}], markers: [(0.2, "seen")]), (name: "out", tracks_of: "in", reverse: true)],
                transitions: [(from: "in", to: "out", fade: 0.1), (from: "out", to: "in", fade: 0.1)],
            ))"##,
        tracks.join(", ")
    ));
    let (mut markers, mut list) = (0, DrawList::default());
    let mut frame = |_| {
        scene.update(FRAME);
        scene.paint(&mut list);
        markers += scene.motion_events().iter().filter(|reported| reported.event.is_marker("seen")).count();
    };
    (0..360).for_each(&mut frame);
    assert_eq!(allocation_counter::measure(|| (0..72).for_each(frame)).count_total, 0);
    assert!(markers >= 1100, "{markers}");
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
