//! Timelines on a scene's nodes, with each other and with changes from code.

use emberlay::motion::MotionEvent;

use super::*;

fn try_with_motion(children: &str, motion: &str) -> Result<Scene, Error> {
    try_load(&format!("Scene(version: 1, size: (200, 100), children: [\n{children}\n],\nmotion: {motion})"))
}

fn with_motion(children: &str, motion: &str) -> Scene {
    try_with_motion(children, motion).unwrap_or_else(|error| panic!("{error}"))
}

fn x_of(scene: &mut Scene, name: &str) -> f32 {
    scene.place_of(name)[0]
}

const SLIDE: &str = r#"(timelines: [
    (name: "slide", tracks: [(node: "box", property: "pos.x", keys: [(0, 0), (1, 100)])], markers: [(0.5, "half")]),
    (name: "rest"),
], transitions: [(to: "rest", trigger: "stop", fade: 1)])"#;

#[test]
fn keyframes_are_a_short_way_to_write_a_timeline() {
    let node = r##"size: (20, 20), fill: "#fff""##;
    let mut short = scene(&format!(
        r##"({node}, animate: (delay: 0.2, pos: (keys: [(0, (0, 0)), (0.7, (90, 50))], ease: Out), tint: (keys: [(0, "#f00"), (1, "#00f")], play: PingPong)))"##
    ));
    let mut long = scene(&format!(
        r##"({node}, motion: [(tracks: [
            (property: "pos", keys: [(0, 0), (0.7, (90, 50))], ease: CubicOut, play: Loop, delay: 0.2),
            (property: "tint", keys: [(0, "#f00"), (1, "#00f")], play: PingPong, delay: 0.2),
        ])])"##
    ));
    for _ in 0..4 {
        let [a, b] = [&mut short, &mut long].map(|scene| scene.play_frames(23));
        let [x, y, ..] = ink(&a).unwrap();
        assert_eq!((ink(&a), rgb(&a, x + 5, y + 5)), (ink(&b), rgb(&b, x + 5, y + 5)));
    }
}

#[test]
fn a_scene_tells_of_markers_once_and_then_rests() {
    let mut scene = with_motion(r#"(name: "box")"#, SLIDE);
    let mut heard = Vec::new();
    for _ in 0..9 {
        assert_eq!(scene.has_playing_timelines(), scene.time() < 1.0);
        scene.update(0.3);
        heard.extend(scene.motion_events().iter().map(|reported| reported.event.clone()));
    }
    let slide = || "slide".into();
    assert_eq!(heard, [MotionEvent::Started(slide()), MotionEvent::Marker("half".into()), MotionEvent::Ended(slide())]);

    scene.trigger("stop").unwrap();
    scene.update(0.25);
    assert_eq!(x_of(&mut scene, "box"), 75.0, "a trigger after a rest starts at its beginning");
    scene.restart();
    scene.update(0.25);
    assert_eq!(x_of(&mut scene, "box"), 25.0);
}

#[test]
fn an_outer_timeline_wins_over_an_inner_one_and_fades_back_to_it() {
    let inner = r#"(name: "box", animate: (pos: (keys: [(0, (0, 0)), (10, (10, 20))])))"#;
    let mut scene = with_motion(inner, SLIDE);
    scene.fast_forward(2.0);
    assert_eq!(scene.place_of("box")[..2], [100.0, 4.0]);
    scene.trigger("stop").unwrap();
    scene.fast_forward(0.5);
    assert_eq!(scene.place_of("box")[..2], [51.25, 5.0]);
    scene.fast_forward(1.5);
    assert_eq!(scene.place_of("box")[..2], [4.0, 8.0]);
}

#[test]
fn code_changes_the_values_at_rest_while_a_timeline_plays_on() {
    let mut scene = with_motion(r#"(name: "box"), (name: "other")"#, SLIDE);
    let id = scene.id("box");
    scene.fast_forward(0.5);
    scene.edit(id, |desc| assert_eq!(desc.pos, Vec2::ZERO)).unwrap();
    scene.set_pos(id, vec2(7.0, 8.0));
    assert_eq!(scene.place_of("box")[..2], [50.0, 8.0]);
    scene.set("box", "pos.x", 20).unwrap();
    let second = scene.add(scene.id("other"), node(r#"(name: "box", pos: (0, 30))"#)).unwrap();
    scene.fast_forward(0.25);
    assert_eq!(scene.place_of("box")[..2], [75.0, 8.0]);
    assert_eq!(scene.node(second).unwrap().desc().pos.round(), vec2(75.0, 30.0));

    scene.remove(second);
    scene.play("rest").unwrap();
    assert_eq!(scene.place_of("box")[..2], [20.0, 8.0]);
    scene.remove(id);
    scene.play("slide").unwrap();
    scene.play_frames(31);
    assert!(scene.motion_events().len() <= 1 && scene.has_playing_timelines());
}

#[test]
fn an_edit_with_a_bad_motion_changes_nothing() {
    let mut scene = with_motion(r#"(name: "box")"#, SLIDE);
    scene.fast_forward(0.5);
    let bad = node(r#"(motion: [(name: "slide", tracks: [(property: "opactiy", keys: [(0, 1)])])])"#).motion;
    assert!(scene.edit(scene.root(), |root| root.motion = bad).is_err());
    assert_eq!(x_of(&mut scene, "box"), 50.0);
}

#[test]
fn cues_start_the_motions_of_other_nodes_at_the_same_times_at_any_frame_rate() {
    let cards = r#"(name: "card {n}", repeat: 3, motion: (
        timelines: [(name: "down"), (name: "flip", tracks: [(property: "pos.x", keys: [(0, 0), (1, 100)])])],
        transitions: [(to: "flip", trigger: "flip")]))"#;
    let deal = r#"[(cues: [(time: 0.41, node: "card *", action: Trigger("flip"), stagger: 0.1)])]"#;
    for frames in [4, 13, 60, 144] {
        let mut scene = with_motion(cards, deal);
        (0..frames).for_each(|_| scene.update(1.0 / frames as f32));
        assert_eq!([1, 2, 3].map(|card| x_of(&mut scene, &format!("card {card}"))), [59.0, 49.0, 39.0]);
        scene.trigger("card 2/flip").unwrap();
        assert_eq!([1, 2].map(|card| x_of(&mut scene, &format!("card {card}"))), [59.0, 0.0]);
    }
}

#[test]
fn a_cue_bursts_an_effect_once_in_each_lap() {
    let sparks = r#"(name: "sparks", effect: (path: "coins.effect.ron", autoplay: false))"#;
    for frames in [4, 30, 144] {
        let mut scene =
            with_motion(sparks, r#"[(play: Loop, duration: 0.2, cues: [(time: 0.1, node: "sparks", action: Burst)])]"#);
        (0..frames).for_each(|_| scene.update(1.0 / frames as f32));
        assert_eq!(scene.particle_count(), 5 * 7);
    }
}

#[test]
fn a_change_of_state_that_moves_a_node_emits_nothing_along_the_way() {
    let motion = r#"(timelines: [
        (name: "top", duration: 0.21),
        (name: "bottom", tracks: [(node: "dust", property: "pos.y", keys: [(0, 90)])]),
    ], transitions: [(from: "top", to: "bottom"), (to: "top", trigger: "again")])"#;
    let mut scene = with_motion(r#"(name: "dust", pos: (10, 10), effect: "dust.effect.ron")"#, motion);
    scene.play_frames(20);
    assert_eq!(scene.place_of("dust")[1], 90.0);
    scene.trigger("again").unwrap();
    scene.painted();
    scene.play_frames(20);
    assert_eq!(scene.particle_count(), 0);
}

#[test]
fn seeking_wakes_an_effect_that_a_timeline_brings_into_view_as_playing_does() {
    let grow = r#"[(tracks: [(node: "it", property: "scale", keys: [(0.1, 0), (0.3, 1)])])]"#;
    let [mut played, mut sought] =
        [(); 2].map(|()| with_motion(r#"(name: "it", pos: (100, 50), effect: "steady.effect.ron")"#, grow));
    played.painted();
    let shown = played.play_frames(90);
    sought.fast_forward(1.5);
    assert_eq!(sought.particle_count(), played.particle_count());
    assert!(ink(&shown).is_some() && alphas(&sought.painted()) == alphas(&shown));
}

#[test]
fn a_reloaded_scene_stays_in_its_state() {
    let mut old = with_motion(r#"(name: "box")"#, SLIDE);
    old.fast_forward(3.0);
    old.play("slide").unwrap();
    old.fast_forward(0.75);
    let mut new = with_motion(r#"(name: "box")"#, &SLIDE.replace("100", "40"));
    assert!(new.play_on_from(&mut old));
    new.update(0.125);
    assert_eq!(x_of(&mut new, "box"), 35.0);
    assert_eq!(new.motion_events(), []);
}

#[test]
fn a_fault_in_a_motion_has_its_position_and_the_nearest_name() {
    let children = r#"(name: "title", text: "Hi"), (name: "icon", image: "builtin:star", effect: "square.effect.ron")"#;
    for (timeline, field, words) in [
        (
            r#"tracks: [(node: "titel", property: "opacity", keys: [(0, 1)])]"#,
            "tracks[0].node",
            r#"did you mean "title"?"#,
        ),
        (
            r#"tracks: [(node: "title", property: "text.colour", keys: [(0, 1)])]"#,
            "tracks[0].property",
            "did you mean `color`?",
        ),
        (
            r#"tracks: [(node: "title", property: "fill.color", keys: [(0, 1)])]"#,
            "tracks[0].property",
            "`fill` is left out",
        ),
        (
            r#"tracks: [(node: "title", property: "rotation", keys: [(0, 1), (1, true)])]"#,
            "tracks[0].keys[1]",
            "takes a number",
        ),
        (r#"tracks: [(property: "rotation", keys: [(1, 1), (0, 1)])]"#, "tracks[0].keys[1]", "in order of time"),
        (r#"tracks: [(property: "children[0].opacity", keys: [(0, 1)])]"#, "tracks[0].property", "name one of those"),
        (r#"tracks: [(node: "icon", property: "effect.seed", keys: [(0, 1)])]"#, "tracks[0].property", "write a cue"),
        (
            r#"tracks: [(node: "icon", property: "image.path", keys: [(1, "gone.png")])]"#,
            "tracks[0].keys[0]",
            "no such file",
        ),
        (r#"cues: [(node: "title", action: Burst)]"#, "cues[0].action", "has no effect"),
        (r#"cues: [(node: "title", action: Trigger("go"))]"#, "cues[0].action", "has no motion"),
    ] {
        let error = try_with_motion(children, &format!("(timelines: [\n({timeline})])")).unwrap_err();
        assert_eq!(error.location().map(|place| place.line), Some(5), "{error}");
        assert!(error.field().unwrap().starts_with(&format!("motion.timelines[0].{field}")), "{error}");
        assert!(error.message().contains(words), "{error}");
    }
    let error = try_scene(
        r#"(), (children: [(motion: [(tracks: [
        (property: "scael", keys: [(0, 1)])])])])"#,
    )
    .unwrap_err();
    assert_eq!(error.location().map(|place| place.line), Some(3), "{error}");
}

#[test]
fn a_node_that_restarts_on_show_does_so_at_the_moment_of_its_key() {
    let children = r#"(name: "popup", hidden: true, restart_on_show: true, children: [
        (name: "box", effect: "blink.effect.ron", motion: [(tracks: [(property: "pos.x", keys: [(0, 0), (1, 100)])])]),
    ])"#;
    let motion = r#"[(tracks: [(node: "popup", property: "hidden", keys: [(0, true), (1.63, false)])])]"#;
    for frames in [7, 60, 145] {
        let mut scene = with_motion(children, motion);
        (0..frames).for_each(|_| scene.update(2.0 / frames as f32));
        assert_eq!(x_of(&mut scene, "box"), 37.0, "in {frames} frames");
        assert!(ink(&scene.painted()).is_some(), "in {frames} frames");
    }
    let mut scene = scene(children);
    scene.play_frames(90);
    scene.set_hidden(scene.id("popup"), false);
    assert!(ink(&scene.play_frames(6)).is_some());
    assert_eq!(x_of(&mut scene, "box"), 10.0);
}

#[test]
fn a_cross_fade_does_not_mix_the_regions_of_sprites() {
    let region =
        |name, x| format!(r#"(name: "{name}", tracks: [(property: "image.region", keys: [(0, ({x}, 0, 2, 2))])])"#);
    let mut scene =
        scene(&format!(r#"(name: "it", image: "builtin:white", motion: [{}, {}])"#, region("a", 0), region("b", 2)));
    scene.cross_fade("b", 1.0).unwrap();
    scene.fast_forward(0.5);
    assert_eq!(scene.node(scene.id("it")).unwrap().desc().image.as_ref().unwrap().region, Some([2, 0, 2, 2]));
}
