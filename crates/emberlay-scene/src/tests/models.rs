//! Models that follow their descriptions and timelines, and effects on their bones.

use emberlay::{
    Model,
    model::{AnimationClip, Channel, ModelData, Node, Part},
};
use glam::Vec4;

use super::*;
use crate::{SceneAsset, SceneEventKind, SceneWidget};

/// A square of side 1 on the bone "body". In a second, "right" slides it 8 to the right and "up" 4 up.
fn slider() -> Model {
    let mut data = ModelData::default();
    data.nodes.push(Node::default());
    data.nodes[0].name = "body".into();
    data.parts.push(Part::new(emberlay::builtin::mesh("builtin:quad").unwrap()));
    data.parts[0].node = Some(0);
    for (name, end) in [("right", 8.0 * Vec4::X), ("up", 4.0 * Vec4::Y)] {
        let (mut clip, mut channel) = (AnimationClip::default(), Channel::default());
        channel.times = vec![0.0, 1.0];
        channel.values = vec![Vec4::ZERO, end];
        clip.name = name.into();
        clip.channels.push(channel);
        data.animations.push(clip);
    }
    Model::new(data).unwrap()
}

/// The node "hero" fills the scene, and shows the slider at 10 pixels to a unit.
fn loader(fields: &str, motion: &str) -> Loader {
    let text = format!(
        r#"Scene(version: 1, size: (200, 100), children: [
            (name: "hero", anchor: Fill, model: (path: "slider", scale: 10, {fields}), motion: {motion})])"#
    );
    let mut loader = Loader::new(files().with("test.scene.ron", text.into_bytes()));
    loader.insert_model("slider", slider());
    loader
}

fn try_hero(fields: &str, motion: &str) -> Result<Scene, Error> {
    Scene::load(loader(fields, motion), "test.scene.ron")
}

fn hero(fields: &str, motion: &str) -> Scene {
    try_hero(fields, motion).unwrap_or_else(|error| panic!("{error}"))
}

/// Effects in the model's units that show where the bone is.
const MARKER: &str = r#"effects: [(path: "square.effect.ron", scale: 0.01, bone: "body")]"#;

impl Scene {
    /// The clips that end within a second, in frames of which there are `fps`.
    fn ends_in_a_second(&mut self, fps: u32) -> Vec<String> {
        let frame = |_| {
            self.update(1.0 / fps as f32);
            self.ended_animations().iter().map(|ended| ended.animation.clone()).collect::<Vec<_>>()
        };
        (0..fps).flat_map(frame).collect()
    }

    /// In the model's units, with y up.
    #[track_caller]
    fn assert_body_at(&mut self, x: f32, y: f32) {
        self.lay_out();
        let found = (self.particle_bounds(self.id("hero")).center() - vec2(100.0, 50.0)) / vec2(10.0, -10.0);
        assert!(found.abs_diff_eq(vec2(x, y), 2e-3), "{found}, not ({x}, {y})");
    }
}

#[test]
fn keys_change_clips_at_their_own_times_at_any_frame_rate_and_after_a_restart() {
    let keys = r#"[(tracks: [(property: "model.animation", keys: [(0, "right"), (0.7, "up"), (0.72, "right"), (0.8, "up")])])]"#;
    let mut scene = hero(&format!("fade: 0.5, {MARKER}"), keys);
    let blended = vec2(8.0 * 0.9, 0.0).lerp(vec2(0.0, 4.0 * 0.2), 0.4).lerp(vec2(8.0 * 0.18, 0.0), 0.36);
    let expected = blended.lerp(vec2(0.0, 4.0 * 0.1), 0.2);
    for frames in [3, 7, 54, 200] {
        (0..frames).for_each(|_| scene.update(0.9 / frames as f32));
        scene.assert_body_at(expected.x, expected.y);
        scene.restart();
    }
    scene.fast_forward(0.9);
    scene.assert_body_at(expected.x, expected.y);
}

#[test]
fn a_state_that_fades_in_starts_its_clip_at_its_own_start() {
    let states = r#"(timelines: [
        (name: "wait", duration: 0.45),
        (name: "jump", duration: 5, tracks: [(property: "model.animation", keys: [(0, "up")])]),
    ], transitions: [(from: "wait", to: "jump", exit_time: 1, fade: 0.1)])"#;
    for fps in [3, 60] {
        let mut scene = hero(&format!(r#"animation: "right", {MARKER}"#), states);
        scene.ends_in_a_second(fps);
        scene.assert_body_at(0.0, 4.0 * 0.55);
    }
}

#[test]
fn a_clip_that_plays_once_ends_once_even_just_before_the_next() {
    let keys = r#"[(tracks: [(property: "model.animation", keys: [(0, "right"), (0.26, "up"), (0.4, "right")])])]"#;
    for fps in [3, 60, 500] {
        let mut scene = hero("looping: false, speed: 4", keys);
        assert_eq!(scene.ends_in_a_second(fps), ["right", "right"]);
        assert!(scene.ends_in_a_second(fps).is_empty() && !scene.tree().has_clips_to_end());
        assert_eq!(ink(&scene.painted()), Some([175, 45, 10, 10]));
    }
}

#[test]
fn a_widget_that_sleeps_changes_clips_and_tells_of_their_end_on_time() {
    let keys = r#"[(tracks: [(property: "model.animation", keys: [(0, ""), (0.55, "up")])])]"#;
    let asset = SceneAsset::load(&mut loader("looping: false", keys), "test.scene.ron").unwrap();
    let mut widget = SceneWidget::new(&asset);
    let ends = (1..=30).filter(|_| {
        widget.update(0.1);
        widget.events().iter().any(|event| event.kind == SceneEventKind::AnimationEnded("up".into()))
    });
    assert_eq!(ends.collect::<Vec<_>>(), [16]);
    assert!(widget.is_asleep() && !widget.is_moving());
}

#[test]
fn a_node_that_restarts_when_it_is_shown_plays_its_clip_from_then() {
    let blink =
        r#"[(tracks: [(property: "hidden", keys: [(0, false), (0.1, true), (0.75, false)])])], restart_on_show: true"#;
    for fps in [3, 60] {
        let mut scene = hero(r#"animation: "right""#, blink);
        scene.ends_in_a_second(fps);
        assert_eq!(ink(&scene.painted()), Some([115, 45, 10, 10]));
    }
}

#[test]
fn a_speed_that_changes_evenly_gives_the_same_pose_at_any_frame_rate() {
    for fps in [3, 60] {
        let ramp = r#"[(tracks: [(property: "model.speed", keys: [(0, 0), (1, 1)])])]"#;
        let mut scene = hero(&format!(r#"animation: "right", {MARKER}"#), ramp);
        scene.ends_in_a_second(fps);
        scene.assert_body_at(4.0, 0.0);
    }
}

#[test]
fn tracks_and_edits_change_the_view_while_the_clip_plays_on() {
    let tracks = r##"[(tracks: [
        (property: "model.light.intensity", keys: [(0, 0)]),
        (property: "model.light.ambient", keys: [(0, 0), (0.5, 1)]),
        (property: "model.light.ambient_color", keys: [(0, "#f00")]),
        (property: "model.rotation.z", keys: [(0, 0), (0.5, 180)]),
    ])]"##;
    let mut scene = hero(&format!(r#"animation: "right", fade: 0.5, {MARKER}"#), tracks);
    let list = scene.play_frames(30);
    assert_eq!((ink(&list), rgb(&list, 57, 47)), (Some([55, 45, 10, 10]), [255, 0, 0]));

    scene.set("hero", "model.animation", "up").unwrap();
    scene.play_frames(15);
    scene.assert_body_at(-0.5 * 8.0 * 0.75, -0.5 * 4.0 * 0.25);
}

#[test]
fn a_framing_that_follows_a_bone_keeps_it_at_the_centre() {
    let mut scene = hero(r#"animation: "right", framing: (bone: "body", follow: true)"#, "[]");
    assert_eq!(ink(&scene.play_frames(30)), Some([95, 45, 10, 10]));
}

#[test]
fn an_unknown_clip_or_bone_is_an_error_with_the_nearest_name() {
    let key = r#"[(tracks: [(property: "model.animation", keys: [(0, ""), (1, "rihgt")])])]"#;
    for (fields, motion, words) in [
        ("", key, r#"keys[1]: is "rihgt", but the model's clips are ["right", "up"]: did you mean "right"?"#),
        (r#"framing: (bone: "bodi")"#, "[]", r#"model.framing.bone: names "bodi", but no bone has that name: did you"#),
        (&MARKER.replace("body", "bodi"), "[]", r#"model.effects[0].bone: names "bodi""#),
    ] {
        let error = try_hero(fields, motion).unwrap_err();
        assert!(error.to_string().contains(words) && error.location().is_some_and(|place| place.line == 2), "{error}");
    }
}
