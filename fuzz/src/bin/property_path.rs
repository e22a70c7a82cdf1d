//! A track on a node that has a part of each kind. The input's lines are its property and the values of its two keys.
#![no_main]

use emberlay::describe::FieldPath;
use emberlay_assets::MemoryFiles;

const EFFECT: &[u8] = br#"Effect(version: 1, emitters: [(rate: 30, trail: (), noise: (), shape: (), bursts: [()])])"#;
const NODE: &str = r##"size: (20, 20), tilt: (0, 10), fill: (gradient: (stops: [(0, "#f00"), (1, "#00f")]), border: ()),
    clip: (), mask: (shapes: [(shape: Wipe())]), layout: (), item: (), filters: [Transition(), Shadow(), Blur(1)], backdrop: [Blur(1)],
    text: (content: "{}", number: 5), image: (path: "builtin:star", material: ()), line: (points: [(0, 0), (5, 9), (9, 0)]),
    model: (path: "builtin:cube"), effect: (path: "a.effect.ron", material: ())"##;

fn play(property: &str, [from, to]: [&str; 2]) -> Result<(), emberlay_assets::Error> {
    let track = format!("(property: {property:?}, keys: [(0, {from}), (0.2, {to})])");
    let scene = format!("Scene(version: 1, size: (32, 32), children: [Node({NODE}, motion: [(tracks: [{track}])])])");
    let files = MemoryFiles::new().with("a.scene.ron", scene.into_bytes()).with("a.effect.ron", EFFECT);
    emberlay_fuzz::play(files, "a.scene.ron".as_ref())
}

libfuzzer_sys::fuzz_target!(init: play("opacity", ["1", "0"]).expect("the node loads"), |text: &str| {
    let mut lines = text.lines();
    let [property, from, to] = [(); 3].map(|()| lines.next().unwrap_or("1"));
    let _ = FieldPath::from(property).to_string();
    let _ = play(property, [from, to]).map_err(|error| error.to_string());
});
