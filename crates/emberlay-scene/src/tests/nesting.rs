//! Scenes in scenes.

use emberlay_assets::{Attempt, ErrorKind, FetchedFiles, Files, Request};

use super::*;
use crate::{SceneAsset, ScenePreset, SceneWidget};

const CARD: &str = r##"Scene(version: 1, size: (40, 20), background: "#f0f", children: [
    (name: "face", anchor: Fill, fill: "#f00"),
    (name: "gem", pos: (30, 10), size: (10, 10), fill: "#0f0"),
])"##;

/// A TGA file of one grey texel.
pub(super) fn grey(level: u8) -> Vec<u8> {
    vec![0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 8, 0, level]
}

fn of_children(children: &str) -> String {
    format!("Scene(version: 1, size: (200, 100), children: [\n{children}\n])")
}

fn with_files(children: &str, others: &[(&str, &str)]) -> MemoryFiles {
    let own = [("test.scene.ron", &*of_children(children)), ("card.scene.ron", CARD)]
        .map(|(path, text)| (path, text.as_bytes().to_vec()));
    let others = others.iter().map(|(path, text)| (*path, text.as_bytes().to_vec()));
    let images = [("a.tga", grey(50)), ("parts/a.tga", grey(150))];
    own.into_iter().chain(others).chain(images).fold(files(), |files, (path, bytes)| files.with(path, bytes))
}

fn try_nesting(children: &str, others: &[(&str, &str)]) -> Result<Scene, Error> {
    Scene::load(Loader::new(with_files(children, others)), "test.scene.ron")
}

fn nesting(children: &str, others: &[(&str, &str)]) -> Scene {
    try_nesting(children, others).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_scene_fits_its_holder_by_its_own_scaling() {
    for (size, scaling, face, gem) in [
        (r#"("auto", "auto")"#, "Expand", [40.0, 20.0], [35.0, 15.0, 10.0, 10.0]),
        (r#"(80, "auto")"#, "Expand", [80.0, 40.0], [65.0, 25.0, 20.0, 20.0]),
        ("(120, 40)", "Expand", [120.0, 40.0], [65.0, 25.0, 20.0, 20.0]),
        ("(120, 40)", "Shrink", [120.0, 40.0], [95.0, 35.0, 30.0, 30.0]),
        ("(120, 40)", "Constant", [120.0, 40.0], [35.0, 15.0, 10.0, 10.0]),
        ("(0, 40)", "Expand", [0.0, 0.0], [5.0, 5.0, 0.0, 0.0]),
    ] {
        let inner = CARD.replace("version: 1,", &format!("version: 1, scaling: {scaling},"));
        let holder = format!(r#"(name: "card", pos: (5, 5), size: {size}, scene: "inner.scene.ron")"#);
        let mut scene = nesting(&holder, &[("inner.scene.ron", &inner)]);
        assert_eq!(scene.place_of("card/face"), [5.0, 5.0, face[0], face[1]], "{size} {scaling}");
        assert_eq!(scene.place_of("card/gem"), gem, "{size} {scaling}");
        assert_eq!(alpha(&scene.painted(), 2, 2), 0.0);
    }
}

#[test]
fn holders_take_their_design_size_in_a_layout_and_their_children_lie_on_top() {
    let mut scene = nesting(
        r##"(layout: (flow: Row), children: [
            (name: "card {n}", repeat: 2, scene: "card.scene.ron", children: [(size: (5, 5), fill: "#00f")]),
        ])"##,
        &[],
    );
    assert_eq!(scene.place_of("card 2/gem"), [70.0, 10.0, 10.0, 10.0]);
    let list = scene.painted();
    assert_eq!([rgb(&list, 42, 2), rgb(&list, 50, 2), rgb(&list, 75, 15)], [[0, 0, 255], [255, 0, 0], [0, 255, 0]]);
}

#[test]
fn paths_are_relative_to_the_file_that_has_them() {
    let inner = r#"Scene(version: 1, size: (30, 10), children: [
        (size: (10, 10), image: "a.tga"),
        (pos: (10, 0), size: (10, 10), name: "given", image: "builtin:white"),
        (pos: (20, 0), scene: "../leaf.scene.ron"),
    ])"#;
    let leaf = r#"Scene(version: 1, size: (10, 10), children: [(anchor: Fill, image: "parts/a.tga")])"#;
    let holder = r#"(scene: (path: "parts/inner.scene.ron", with: {"given": (image: "a.tga")}))"#;
    let list = nesting(holder, &[("parts/inner.scene.ron", inner), ("leaf.scene.ron", leaf)]).painted();
    assert_eq!([5, 15, 25].map(|x| rgb(&list, x, 5)[0]), [150, 50, 150]);
}

#[test]
fn inner_names_are_closed() {
    let mut scene = nesting(
        r##"(name: "card", scene: "card.scene.ron"),
            (anchor: Fill, fill: "#00f", clip: (node: "card/gem")),
            (name: "gem", pos: (100, 0), size: (10, 10), children: [()]),
            (pos: (0, 0), children: [(scene: "card.scene.ron"), (size: (200, 100), fill: "#fff", clip: (node: "gem"))])"##,
        &[],
    );
    assert_eq!(scene.find("face"), None);
    assert_eq!(scene.place_of("gem")[0], 100.0);
    assert_eq!(rgb(&scene.painted(), 105, 5), [255; 3]);

    let error = try_nesting(r#"(name: "card", scene: "card.scene.ron"), (clip: (node: "gem"))"#, &[]).unwrap_err();
    assert!(error.message().contains("no node has that name"), "{error}");
    let prying = [("in.scene.ron", r#"Scene(version: 1, children: [(clip: (node: "outer"))])"#)];
    let error = try_nesting(r#"(name: "outer", scene: "in.scene.ron")"#, &prying).unwrap_err();
    assert_eq!(error.root_cause().field(), Some("children[0].clip.node"), "{error}");
}

#[test]
fn a_reference_reaches_an_inner_node_through_its_holder() {
    let children =
        r##"(name: "card", scene: "card.scene.ron"), (anchor: Fill, fill: "#00f", clip: (node: "card/gem"))"##;
    let list = nesting(children, &[]).painted();
    assert_eq!([rgb(&list, 35, 15), rgb(&list, 25, 15)], [[0, 0, 255], [255, 0, 0]]);
}

#[test]
fn a_repeat_varies_the_scene_and_what_is_in_it() {
    let label = r#"Scene(version: 1, size: (40, 20), children: [(name: "face", text: "{n}")])"#;
    let mut scene = nesting(
        r##"(name: "card {n}", scene: "card.scene.ron", repeat: (step: (50, 0), each: [
            {},
            {"card {n}/gem": (fill: "#00f")},
            {"card {n}": (scene: "label.scene.ron")},
            {"card {n}": (scene: (path: "label.scene.ron", with: {"face": "No. {n}"}))},
        ]))"##,
        &[("label.scene.ron", label)],
    );
    let list = scene.painted();
    assert_eq!([rgb(&list, 35, 15), rgb(&list, 85, 15)], [[0, 255, 0], [0, 0, 255]]);
    let text = |name| scene.node(scene.id(name)).unwrap().desc().text.as_ref().unwrap().content.clone();
    assert_eq!([text("card 3/face"), text("card 4/face")], ["{n}", "No. 4"]);
}

#[test]
fn a_scene_can_be_put_into_a_slot_of_its_own_kind() {
    let holder = r#"(name: "a", scene: (path: "card.scene.ron", with: {"gem": (scene: "card.scene.ron")}))"#;
    assert_eq!(nesting(holder, &[]).place_of("a/gem/gem"), [37.5, 12.5, 2.5, 2.5]);
}

#[test]
fn inner_sorting_and_unmasking_stay_inside() {
    let inner = r##"Scene(version: 1, size: (40, 20), children: [
        (anchor: Fill, fill: "#f00", sort: (order: 5), unmasked: true),
        (anchor: Fill, fill: "#0f0"),
    ])"##;
    let children =
        r##"(size: (30, 20), clip: (), children: [(scene: "in.scene.ron")]), (size: (10, 10), fill: "#00f")"##;
    let list = nesting(children, &[("in.scene.ron", inner)]).painted();
    assert_eq!([5, 20, 35].map(|x| rgb(&list, x, 5)), [[0, 0, 255], [255, 0, 0], [0; 3]]);
}

#[test]
fn inner_fonts_serve_the_inner_texts_alone() {
    let text = r#"(name: "t", text: "iiiiiiii")"#;
    let inner = format!(r#"Scene(version: 1, fonts: ["mono.ttf"], children: [{text}])"#);
    let files =
        with_files(&format!(r#"(name: "a", scene: "parts/in.scene.ron"), {text}"#), &[("parts/in.scene.ron", &inner)]);
    let files = files.with("parts/mono.ttf", epaint_default_fonts::HACK_REGULAR);
    let mut outer = Scene::load(Loader::new(files), "test.scene.ron").unwrap();
    assert_eq!(outer.place_of("t")[2], scene(text).place_of("t")[2]);
    assert!(outer.place_of("a/t")[2] > 2.0 * outer.place_of("t")[2]);
    assert_eq!(outer.loader().notes(), []);
}

#[test]
fn an_inner_error_has_its_position_in_the_inner_file() {
    for (fault, field) in [
        ("(opacity: 2)", "children[1].opacity"),
        (r#"(image: "gone.png")"#, "children[1].image"),
        (r#"(effect: (preset: "fyre"))"#, "children[1].effect.preset"),
    ] {
        let inner = format!("Scene(version: 1, children: [\n(),\n\n{fault}])");
        let error = try_nesting(r#"(), (scene: "parts/in.scene.ron")"#, &[("parts/in.scene.ron", &inner)]).unwrap_err();
        assert_eq!((error.location().unwrap().line, error.field()), (2, Some("children[1].scene")), "{error}");
        assert!(error.message().starts_with("parts/in.scene.ron:4:") && error.message().contains(field), "{error}");
    }
}

#[test]
fn a_fault_in_the_holder_is_placed_in_the_outer_file() {
    for (scene, field, words) in [
        (r#""gone.scene.ron""#, "scene", "no such file"),
        (r#"(preset: "tost")"#, "scene.preset", "toast"),
        (r#"(path: "card.scene.ron", with: {"gems": "a"})"#, "scene.with", "did you mean \"gem\"?"),
        (r#"(path: "card.scene.ron", with: {"gem": (image: "gone.png")})"#, "scene.with", "no such file"),
        ("()", "scene.path", "or preset"),
    ] {
        let error = try_nesting(&format!("(scene: {scene})"), &[]).unwrap_err();
        let is_placed = error.field().is_some_and(|named| named.starts_with(&format!("children[0].{field}")));
        assert!(is_placed && error.message().contains(words) && !error.message().starts_with("card"), "{error}");
    }
}

#[test]
fn a_scene_that_holds_itself_is_an_error_that_names_the_chain() {
    let error = try_nesting(r#"(scene: "./test.scene.ron")"#, &[]).unwrap_err();
    assert!(error.to_string().ends_with("holds itself: test.scene.ron holds test.scene.ron"), "{error}");

    let (a, b) = (
        of_children(r#"(scene: "parts/b.scene.ron")"#),
        of_children(r#"(repeat: (each: [{"": (scene: "../a.scene.ron")}]))"#),
    );
    let error =
        try_nesting(r#"(scene: "a.scene.ron")"#, &[("a.scene.ron", &a), ("parts/b.scene.ron", &b)]).unwrap_err();
    assert!(error.to_string().ends_with("a.scene.ron holds parts/b.scene.ron holds a.scene.ron"), "{error}");
}

#[test]
fn files_that_multiply_or_nest_without_end_are_refused_before_they_are_made() {
    let tenfold: fn(&str) -> String = |next| format!("(scene: {next:?}),").repeat(10);
    let varied: fn(&str) -> String =
        |next| format!("(repeat: (each: [{}]))", format!(r#"{{"": (scene: {next:?})}},"#).repeat(10));
    let single: fn(&str) -> String = |next| format!("(scene: {next:?})");
    for (children, levels) in [(tenfold, 12), (varied, 12), (single, 100)] {
        let texts: Vec<_> = (0..=levels)
            .map(|level| {
                let next = if level < levels { children(&format!("{}.scene.ron", level + 1)) } else { String::new() };
                (format!("{level}.scene.ron"), of_children(&next))
            })
            .collect();
        let others: Vec<_> = texts.iter().map(|(path, text)| (&**path, &**text)).collect();
        let error = try_nesting(r#"(scene: "0.scene.ron")"#, &others).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
    }
}

#[test]
fn an_edit_swaps_the_scene_and_a_refused_one_changes_nothing() {
    let plain = r##"Scene(version: 1, size: (10, 10), children: [(anchor: Fill, fill: "#00f")])"##;
    let broken = r#"Scene(version: 1, children: [(), (image: "gone.png")])"#;
    let mut scene = nesting(
        r##"(name: "a", scene: "card.scene.ron", children: [(size: (2, 2), fill: "#fff")])"##,
        &[("plain.scene.ron", plain), ("broken.scene.ron", broken)],
    );
    let mut swap = |text: &str| {
        let edited = scene.edit(scene.id("a"), |holder| {
            let NodeDesc { scene, image, .. } = node(text);
            holder.scene = scene;
            holder.image = image;
        });
        let list = scene.painted();
        (edited.is_ok(), ink(&list), rgb(&list, 1, 1), rgb(&list, 5, 5))
    };
    for refused in [r#"(scene: "broken.scene.ron")"#, r#"(scene: "plain.scene.ron", image: "gone.png")"#] {
        assert_eq!(swap(refused), (false, Some([0, 0, 40, 20]), [255; 3], [255, 0, 0]), "{refused}");
    }
    assert_eq!(swap(r#"(scene: "plain.scene.ron")"#), (true, Some([0, 0, 10, 10]), [255; 3], [0, 0, 255]));
    assert_eq!(swap("()"), (true, Some([0, 0, 2, 2]), [255; 3], [0; 3]));
}

#[test]
fn a_paused_load_gets_each_level_at_once_and_its_copies_need_no_file() {
    let part = |image| format!(r#"Scene(version: 1, size: (9, 9), children: [(anchor: Fill, image: "{image}")])"#);
    let server = with_files(
        r#"(scene: "parts/a.scene.ron"), (pos: (9, 0), scene: "parts/b.scene.ron"), (effect: "square.effect.ron")"#,
        &[("parts/a.scene.ron", &part("a.tga")), ("parts/b.scene.ron", &part("../a.tga"))],
    );
    let files = FetchedFiles::new();
    let mut loader = Loader::new(files.clone());
    let mut rounds = Vec::new();
    let asset = loop {
        match files.attempt(|| SceneAsset::load(&mut loader, "test.scene.ron")) {
            Attempt::Done(asset) => break asset.unwrap(),
            Attempt::Paused(requests) => {
                rounds.push(requests.len());
                for request in requests {
                    let Request::File(path) = request else { panic!("{request:?}") };
                    files.supply_file(&path, server.read(&path).map(Into::into));
                }
            }
        }
    };
    assert_eq!(rounds, [1, 3, 2]);
    assert_eq!((loader.files_read().len(), loader.budget()), (6, usize::MAX));
    let Attempt::Done(mut widget) = files.attempt(|| SceneWidget::new(&asset)) else {
        panic!("a copy has read a file")
    };
    assert_eq!(rgb(&widget.scene_mut().unwrap().painted(), 15, 5), [50; 3]);
}

#[test]
fn every_ready_scene_loads_by_itself_and_in_a_holder() {
    for preset in ScenePreset::ALL {
        assert!(preset.asset().is_same(&preset.name().parse::<ScenePreset>().unwrap().asset()));
        let mut scene = scene(&format!(r#"(anchor: Fill, scene: (preset: "{preset}"))"#));
        assert!(ink(&scene.play_frames(40)).is_some() && scene.loader().notes().is_empty(), "{preset}");
    }
}

const FLIPPER: &str = r#"Scene(version: 1, size: (10, 10), children: [(name: "face", anchor: Fill, image: "builtin:white")],
    motion: (
        timelines: [
            (name: "down"),
            (name: "up", markers: [(0, "flipped")], tracks: [
                (node: "face", property: "image.path", keys: [(0, "a.tga")]), (property: "pos.y", keys: [(0, 10)]),
            ]),
        ],
        transitions: [(to: "up", trigger: "flip")],
    ))"#;

#[test]
fn an_inner_motion_is_reached_through_its_holder_and_reports_by_that_name() {
    let files = with_files(
        r#"(name: "card {n}", size: (20, 20), scene: "parts/in.scene.ron", repeat: (count: 2, step: (20, 0)))"#,
        &[("parts/in.scene.ron", FLIPPER)],
    );
    let mut widget = SceneWidget::new(&SceneAsset::load(&mut Loader::new(files), "test.scene.ron").unwrap());
    widget.trigger("card 2/flip");
    widget.update(FRAME);
    let markers: Vec<_> = widget.events().iter().filter_map(|event| Some((&*event.node, event.marker()?))).collect();
    assert_eq!((markers, widget.errors()), (vec![("card 2", "flipped")], &[][..]));
    let list = widget.scene_mut().unwrap().painted();
    assert_eq!([(5, 5), (25, 5), (25, 35)].map(|(x, y)| rgb(&list, x, y)[0]), [255, 0, 150]);
    assert_eq!(widget.hit(vec2(25.0, 35.0)).unwrap().names().collect::<Vec<_>>(), ["card 2/face", "card 2"]);

    widget.trigger("flip");
    widget.set_hidden("face", true);
    assert_eq!(widget.errors().len(), 2);
}

#[test]
fn outer_tracks_and_cues_reach_inner_nodes_and_the_holders_own_children() {
    let mut scene = nesting(
        r##"(name: "card", scene: "parts/in.scene.ron", children: [(name: "badge", size: (4, 4), fill: "#f00")],
            motion: (timelines: [(cues: [(time: 0, node: "card", action: Trigger("flip"))], tracks: [
                (node: "card/face", property: "pos.x", keys: [(0, 20)]), (node: "badge", property: "pos.x", keys: [(0, 50)]),
            ])]))"##,
        &[("parts/in.scene.ron", FLIPPER)],
    );
    let list = scene.play_frames(2);
    assert_eq!([rgb(&list, 25, 15), rgb(&list, 52, 2)], [[150; 3], [255, 0, 0]]);
    assert_eq!((scene.find_all("badge").unwrap().len(), scene.find_all("face").is_err()), (1, true));
}

#[test]
fn a_missing_file_in_an_inner_key_is_placed_in_the_inner_file() {
    let inner = FLIPPER.replace("a.tga", "gone.png");
    let error = try_nesting(r#"(scene: "parts/in.scene.ron")"#, &[("parts/in.scene.ron", &inner)]).unwrap_err();
    assert!(error.message().starts_with("parts/in.scene.ron:6:"), "{error}");
    assert_eq!(error.missing_file(), Some("parts/gone.png".as_ref()));
}
