use emberlay_assets::ErrorKind;

use super::*;

#[test]
fn an_error_names_the_line_the_field_and_what_is_allowed() {
    for (node, field, words) in [
        ("(opacity: 2)", "children[0].opacity", "from 0 to 1"),
        ("(clip: (radus: 2))", "children[0].clip", "`radius`"),
        ("(size: (\"wide\", 1))", "children[0].size", "\"50%\""),
        ("(pos: (NaN, 0))", "children[0].pos", "is NaN"),
        ("(repeat: (each: [{}, {\"lable\": \"a\"}]))", "children[0].repeat.each[1]", "\"lable\""),
        ("(mask: ())", "children[0].mask.image", "just one"),
        ("(children: [(), (clip: (node: \"x\"))])", "children[0].children[1].clip.node", "no node has that name"),
        ("(effect: (preset: \"fyre\"))", "children[0].effect.preset", "fire"),
        ("(effect: \"gone.effect.ron\")", "children[0].effect", "no such file"),
        ("(text: \"gone.png\"), (image: \"gone.png\")", "children[1].image", "no such file"),
        ("(image: (path: \"builtin:white\", region: (2, 2, 9, 9)))", "children[0].image.region", "4x4"),
        ("(line: (path: Bezier, points: [(0, 0), (1, 1)]))", "children[0].line", "3n + 1"),
        ("(line: (width: -1))", "children[0].line.width", "at least 0 pixels"),
        ("(line: (from: \"a\", path: Smooth, detail: Segments(4000000000)))", "children[0].line", "at most"),
        ("(fill: (255, 128))", "children[0].fill", "a colour such as"),
        ("(effect: \"fire\")", "children[0].effect", "(preset: \"fire\")"),
        ("(mask: \"gone.png\")", "children[0].mask", "no such file"),
        ("(mask: (shapes: [(shape: Path(\"M 0 0 L 1 1 x\"))]))", "children[0].mask.shapes[0].shape", "SVG"),
        ("(model: (path: \"builtin:cube\", animation: \"run\"))", "children[0].model.animation", "clips"),
        ("(animate: (opacity: (keys: [(1, 0), (0, 1)])))", "children[0].animate.opacity.keys", "in order of time"),
    ] {
        let error = try_scene(node).unwrap_err();
        assert_eq!(error.location().map(|place| place.line), Some(2), "{error}");
        assert!(
            error.field().is_some_and(|named| named.starts_with(field)) && error.message().contains(words),
            "{error}"
        );
    }
}

#[test]
fn a_newer_file_says_to_upgrade() {
    assert_eq!(try_load("Scene(version: 2, novelty: 1)").unwrap_err().kind(), ErrorKind::NewerVersion);
}

#[test]
fn repeats_past_a_limit_are_refused_before_they_are_made() {
    let nested = "(repeat: 200000, children: [".repeat(9) + &"])".repeat(9);
    let wordy = format!("(repeat: 100000, text: \"{}\")", "a".repeat(5000));
    let shown_twice = "(mask: (show: true, drawn: [".repeat(30) + "()" + &"]))".repeat(30);
    for children in [
        &nested,
        &wordy,
        &shown_twice,
        "(repeat: 150000, children: [(repeat: 150000, children: [(repeat: 0)])])",
        "(layout: (flow: Grid), children: [(repeat: 200000, item: (span: (1, 1000)))])",
        "(line: (points: [(0, 0), (9, 9)], resample: PerLine(4000000)))",
        "(repeat: 99, line: (points: [(0, 0), (9, 9)], resample: PerLine(1000000)))",
        "(repeat: 999, line: (points: [(0, 0), (200000, 0)], dashes: [1, 1]))",
    ] {
        let error = try_scene(children).unwrap_err();
        assert!(error.kind() == ErrorKind::TooLarge && error.message().contains("1024 MiB"), "{error}");
    }
}

#[test]
fn a_million_nodes_that_are_written_out_are_refused_before_they_are_parsed() {
    let error = try_scene(&"(),".repeat(1 << 20)).unwrap_err();
    assert!(error.kind() == ErrorKind::TooLarge && error.message().contains("1048576 structs"), "{error}");
}

#[test]
fn a_limit_is_reported_at_the_node_that_is_past_it() {
    for (children, field, line) in [
        ("(),\n(children: [(),\n(repeat: 9000, children: [(repeat: 9000)])])", "children[1].children[1]", 4),
        ("(mask: (drawn: [\n(repeat: 150000, children: [(repeat: 99)])]))", "children[0].mask.drawn[0]", 3),
        (
            "(\nchildren: [(repeat: 100000, children: [(repeat: 7)]), (repeat: 100000, children: [(repeat: 7)])])",
            "children[0].children",
            3,
        ),
    ] {
        let error = try_scene(children).unwrap_err();
        assert_eq!((error.field(), error.location().map(|place| place.line)), (Some(field), Some(line)), "{error}");
    }
    let mut scene = scene("");
    let error =
        scene.add(scene.root(), node("(children: [(), (repeat: 150000, children: [(repeat: 99)])])")).unwrap_err();
    assert!(error.to_string().contains(": children[1] would make"), "{error}");
}

#[test]
fn a_missing_font_is_a_note_and_a_broken_one_an_error() {
    let mut scene = scene(r#"(text: (content: "H", size: 60, font: "No Such Sans"))"#);
    assert!(scene.loader().notes()[0].what.contains("No Such Sans") && ink(&scene.painted()).is_some());
    let error = try_load(r#"(version: 1, fonts: ["square.effect.ron"])"#).unwrap_err();
    assert_eq!((error.field(), error.message()), (Some("fonts[0]"), "is not a TrueType or OpenType font"));
}

#[test]
fn extreme_values_spoil_no_other_node() {
    let content = r##"fill: (color: "#f00", softness: 1e9), text: (content: "a", size: 2000, outline: (width: 1e9)),
        image: (path: "builtin:dot", fit: Tile, texel_size: 0.000001, border: 1e9), mesh: (ring: 1), model: "builtin:cube",
        effect: (preset: "sparkle", attractor: "good"), line: (to: "good"), layout: (flow: Grid, cell: (1, 1))"##;
    for extreme in [
        "scale: (0, 0)",
        "scale: (1e9, 1e-30)",
        "size: (1e9, 1e9), children: [()]",
        "size: (-5, -5)",
        "pos: (1e9, 1e9)",
    ] {
        let mut scene = scene(&format!(r##"({extreme}, {content}), (name: "good", size: (10, 10), fill: "#0f0")"##));
        assert_eq!(rgb(&scene.play_frames(2), 5, 5), [0, 255, 0], "{extreme}");
        scene.resize(glam::UVec2::ZERO, f32::NAN);
        assert!(scene.play_frames(1).draws().is_empty());
    }
}
