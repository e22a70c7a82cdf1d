//! Timelines and code that drive a node's effect: its parameters and its cues.

use super::*;

/// One white square of side 20, which `size` scales, `shift` moves and `paint` colours.
const TUNABLE: &str = r##"Effect(version: 1,
    parameters: {
        "size": (default: 1, drives: ["emitters.square.size_over_life"]),
        "shift": (default: (0, 0, 0), drives: ["emitters.square.position"]),
        "paint": (default: "#fff", drives: ["emitters.square.color_over_life"]),
    },
    emitters: [(name: "square", looping: false, rate: 0, bursts: [(count: 1)], lifetime: 100, speed: 0, size: 20,
        size_over_life: 1, color_over_life: "#fff", material: (texture: "builtin:white"))],
)"##;

fn try_tunable(fields: &str, tracks: &str) -> Result<Scene, Error> {
    let text = format!(
        r#"Scene(version: 1, size: (200, 100), children: [
            (name: "fx", anchor: Fill, effect: (path: "tunable.effect.ron", {fields}), motion: [(tracks: [{tracks}])])])"#
    );
    let files = files().with("tunable.effect.ron", TUNABLE.as_bytes()).with("test.scene.ron", text.into_bytes());
    Scene::load(Loader::new(files), "test.scene.ron")
}

#[test]
fn a_file_and_code_set_parameters_and_the_effect_plays_on() {
    let mut scene = try_tunable(r#"parameters: {"size": 2, "emitters[0].size": 10}"#, "").unwrap();
    assert_eq!(ink(&scene.play_frames(2)), Some([90, 40, 20, 20]));
    scene.set("fx", "effect.parameters.size", 3.0).unwrap();
    scene.set("fx", "effect.emitters.square.position.x", 40.0).unwrap();
    scene.set("fx", "effect.parameters.shift.y", 10.0).unwrap();
    scene.set("fx", "effect.parameters.paint", "#00f").unwrap();
    let list = scene.play_frames(1);
    // The parameter `shift` acts after the path, and so sets the whole position.
    assert_eq!((ink(&list), rgb(&list, 100, 40)), (Some([85, 25, 30, 30]), [0, 0, 255]));
}

#[test]
fn tracks_drive_parameters_and_values_by_path_and_seeking_equals_playing() {
    let tracks = r##"(property: "effect.parameters.size", keys: [(0, 1), (1, 3)]),
        (property: "effect.parameters.shift.x", keys: [(0, 0), (1, 100)]),
        (property: "effect.emitters[0].material.tint", keys: [(0, "#f00"), (0.5, "#0f0")])"##;
    let mut scene = try_tunable("share: 1", tracks).unwrap();
    let played = scene.play_frames(30);
    assert_eq!((ink(&played), rgb(&played, 150, 50)), (Some([130, 30, 40, 40]), [0, 255, 0]));
    scene.play_frames(60);
    scene.restart();
    scene.fast_forward(0.5);
    assert_eq!(alphas(&scene.painted()), alphas(&played));
}

#[test]
fn a_track_can_take_an_effect_into_view() {
    let tracks = r#"(property: "pos.x", keys: [(0, 1000)]), (property: "effect.parameters.shift.x", keys: [(0.5, 0), (1, -1000)])"#;
    let mut scene = try_tunable("", tracks).unwrap();
    assert_eq!(ink(&scene.play_frames(20)), None);
    assert_eq!(ink(&scene.play_frames(45)), Some([90, 40, 20, 20]));
}

#[test]
fn a_wrong_parameter_is_an_error_with_its_place_and_the_nearest_name() {
    let track = |property: &str, value: &str| format!(r#"(property: "effect.{property}", keys: [(0, {value})])"#);
    for (fields, tracks, words) in [
        (
            r#"parameters: {"sise": 1}"#,
            String::new(),
            r#"parameters["sise"]: is no parameter of the effect: did you mean `size`?"#,
        ),
        (r#"parameters: {"paint": 1}"#, String::new(), r#"parameters["paint"]: is a number, but must be a colour"#),
        (r#"bone: "hand""#, String::new(), "effect.bone: is only for one of a model's"),
        ("", track("parameters.sise", "1"), "did you mean `size`?"),
        ("", track("emitters[0].rat", "1"), "did you mean `rate`?"),
        ("", track("emitters.sqare.rate", "1"), "did you mean `square`?"),
        ("", track("parameters.size", r##""#fff""##), "takes a number"),
    ] {
        let error = try_tunable(fields, &tracks).unwrap_err();
        assert!(error.to_string().contains(words) && error.location().is_some_and(|place| place.line == 2), "{error}");
    }
}

#[test]
fn a_cue_bursts_at_its_own_time_and_place_at_any_frame_rate() {
    for frames in [3, 10, 60] {
        let mut scene = scene(
            r#"(name: "fx", pos: (0, 50), size: (0, 0), effect: (path: "world.effect.ron", autoplay: false, seed: 1),
                motion: [(tracks: [(property: "pos.x", keys: [(0, 0), (1, 200)])], cues: [(time: 0.45, action: Burst)])])"#,
        );
        for _ in 0..frames {
            scene.update(1.0 / frames as f32);
        }
        assert_eq!(ink(&scene.painted()), Some([80, 40, 20, 20]), "{frames}");
        let burst = scene.tree().effects.pool.all_players().next().unwrap();
        assert!((burst.time() - 0.55).abs() < 1e-5, "{}", burst.time());
    }
}
