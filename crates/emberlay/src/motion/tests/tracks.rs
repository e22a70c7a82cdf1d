use super::*;
use crate::{Blend, glam::vec2};

#[test]
fn tracks_reach_each_kind_of_value() {
    let mut stage = stage(
        r##"[(tracks: [
            (property: "pos", keys: [(0, 0), (2, (8, 4))]),
            (property: "pos.y", keys: [(0, 10), (2, 20)], ease: QuadIn),
            (property: "color", keys: [(0, "#000"), (2, (1, 0, 1))]),
            (property: "cutoff", keys: [(0, 0), (2, 1)]),
            (property: "frame", keys: [(0, 0), (2, 7)]),
            (property: "hidden", keys: [(0, false), (1, true)]),
            (property: "label", keys: [(0, "a"), (0.9, "b"), (1.1, "c")]),
            (property: "blend", keys: [(0, "Additive")]),
            (property: "padding.top", keys: [(0, 0, 0), (2, 8, 0)]),
            (property: "filters[0]", keys: [(time: 0, value: 0, ease: CubicIn), (2, 8)]),
            (property: "opacity", keys: [(0, 0), (1.2, 1)], ease: BackOut),
        ])]"##,
    );
    let wanted = Actor::new()
        .name("root")
        .pos(vec2(4.0, 12.5))
        .color(Color::from_array([0.5, 0.0, 0.5, 1.0]))
        .cutoff(0.5)
        .frame(3)
        .hidden(true)
        .label("b")
        .blend(Blend::Additive)
        .padding(Sides { top: 4.0, ..Sides::default() });
    assert_eq!(*stage.advance(1.0), wanted);

    stage.player.release(|change| change.write(&mut stage.troupe.0[0]));
    assert_eq!(stage.troupe.0[0], Actor::new().name("root"));
}

#[test]
fn a_timeline_loops_turns_back_and_runs_late_fast_or_in_reverse() {
    type Formula = fn(f64) -> f64;
    let cases: [(&str, Formula); 7] = [
        ("", |t| t.min(2.0)),
        ("play: Loop", |t| t % 2.0),
        ("play: PingPong", |t| 2.0 - (t % 4.0 - 2.0).abs()),
        ("reverse: true", |t| (2.0 - t).max(0.0)),
        ("play: Loop, speed: 1.5, delay: 0.5", |t| (t - 0.5).max(0.0) * 1.5 % 2.0),
        ("play: PingPong, reverse: true", |t| (t % 4.0 - 2.0).abs()),
        ("play: Loop, duration: 3", |t| (t % 3.0).min(2.0)),
    ];
    for (fields, formula) in cases {
        let mut stage = stage(&format!(r#"[(tracks: [(property: "x", keys: [(0, 0), (2, 2)])], {fields})]"#));
        for frame in 1..40 {
            assert_near(stage.advance(0.173).x, formula(f64::from(frame) * 0.173));
        }
    }
}

#[test]
fn a_stagger_makes_each_node_lag_and_the_timeline_longer() {
    let text = r#"[(name: "in", tracks: [(node: "star *", property: "x", keys: [(0, 0), (1, 10)], delay: 0.1, stagger: 0.25)])]"#;
    let mut stage = stage(text);
    stage.advance(0.8);
    for (actor, wanted) in stage.troupe.0.iter().zip([0.0, 7.0, 4.5, 2.0]) {
        assert_near(actor.x, wanted);
    }
    stage.advance(0.79);
    assert_eq!(stage.heard, ["+in"]);
    stage.advance(0.02);
    assert_eq!(stage.heard, ["+in", "-in"]);
}

#[test]
fn a_track_with_laps_of_its_own_goes_on_after_the_others() {
    let mut stage = stage(
        r#"[(tracks: [(property: "x", keys: [(0, 0), (1, 1)], play: Loop), (property: "pos.x", keys: [(0, 0), (3, 3)])])]"#,
    );
    let actor = stage.advance(7.25);
    assert_eq!((actor.x, actor.pos.x), (0.25, 3.0));
    assert!(!stage.player.is_at_rest());
}

#[test]
fn a_player_at_rest_sets_nothing() {
    let mut stage = stage(r#"[(tracks: [(property: "x", keys: [(0, 0), (1, 1)])])]"#);
    stage.advance(0.99);
    assert!(!stage.player.is_at_rest());
    assert_eq!(stage.advance(0.02).x, 1.0);
    assert!(stage.player.is_at_rest());
    stage.player.advance(1.0);
    stage.player.apply(|change| panic!("{change:?} at rest"));
}

#[test]
fn jumps_are_told_in_just_the_frames_that_have_one() {
    let cases: [(&str, &str, &[f64]); 5] = [
        ("(0, 0), (1, 5)", "", &[]),
        ("(0, 0), (1, 5)", "play: Loop", &[1.0, 2.0]),
        ("(0, 0), (0.5, 5), (1, 0)", "play: Loop", &[]),
        ("(0, 0), (0.3, 1), (0.3, 5), (1, 5)", "play: PingPong", &[0.3, 1.7, 2.3]),
        ("(0, 0), (0.3, 1), (0.3, 5), (1, 5)", "reverse: true, speed: 2, delay: 1", &[1.35]),
    ];
    for (keys, fields, wanted) in cases {
        let mut stage = stage(&format!(r#"[(tracks: [(property: "x", keys: [{keys}])], {fields})]"#));
        let mut jumps = Vec::new();
        for _ in 0..20 {
            stage.advance(0.123);
            stage.player.jumps(|jump| jumps.push(((jump.times.start + jump.times.end) * 500.0).round() / 1000.0));
        }
        jumps.dedup();
        assert_eq!(jumps, wanted, "{keys} with {fields}");
    }
}

#[test]
fn a_motion_is_read_back_as_it_was_written() {
    let motion = parse(
        r##"(timelines: [(name: "a", markers: [(1, "m")], cues: [(time: 1, action: Emit(3))], tracks: [
            (property: "pos", keys: [(0, 1.5), (time: 1, value: (1, 2), ease: BackOut), (2, (0, 0), (1, inf))]),
            (property: "label", keys: [(0, "#fff"), (1, true)]),
        ])], transitions: [(to: "a", when: [Is("f"), Above("v", 2)])], flags: {"f": true}, values: {"v": 1})"##,
    );
    assert_eq!(parse(&ron::to_string(&motion).unwrap()), motion);
}

#[test]
fn each_preset_moves_a_widget_and_leaves_it_as_its_name_says() {
    for preset in Preset::ALL {
        let mut pose = WidgetPose::default();
        let mut player = MotionPlayer::new(&preset.asset());
        player.bind(&mut pose, NodeKey(0)).unwrap();
        let [midway, last] = [0.1, 5.0].map(|seconds| {
            player.advance(seconds);
            player.apply(|change| change.write(&mut pose));
            pose.clone()
        });
        assert_ne!(midway, last, "{preset:?}");
        assert_eq!(player.events().any(|event| event.is_end_of(preset.name())), preset != Preset::Breathe);
        match preset {
            Preset::PopOut | Preset::FadeOut => assert_eq!(last.opacity, 0.0),
            Preset::FlipOver => assert_eq!(last.tilt, vec2(0.0, 180.0)),
            Preset::Breathe => assert!(!player.is_at_rest()),
            _ => assert_eq!(last, WidgetPose::default(), "{preset:?}"),
        }
    }
}
