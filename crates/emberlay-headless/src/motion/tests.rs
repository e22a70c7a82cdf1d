use emberlay_assets::{Loader, MemoryFiles};
use emberlay_scene::Scene;

use super::*;

/// Slides in for a second, waits for two unless it is pinned, and slides out in half a second.
const NOTICE: &str = r#"(flags: {"pinned": false}, timelines: [
    (name: "open", tracks: [(property: "pos.x", keys: [(0, 0), (1, 100)])]),
    (name: "idle", keep: true, duration: 2),
    (name: "close", tracks_of: "open", reverse: true, speed: 2),
], transitions: [
    (from: "open", to: "idle"), (from: "idle", to: "close", exit_time: 1, when: [Not("pinned")]), (to: "close", trigger: "close"),
])"#;

fn scene(fields: &str) -> Scene {
    let file = format!(r#"(version: 1, children: [(name: "it", {fields})])"#).into_bytes();
    Scene::load(Loader::new(MemoryFiles::new().with("a.scene.ron", file)), "a.scene.ron").unwrap()
}

fn x(scene: &mut Scene) -> f32 {
    scene.lay_out();
    scene.node(scene.find("it").unwrap()).unwrap().bounds().min.x.round()
}

#[test]
fn an_order_acts_at_its_own_time_whatever_the_frames() {
    for frames in [1, 7, 90] {
        let scene = &mut scene(&format!("motion: {NOTICE}"));
        let mut script = Script::new([(1.31, Order::Trigger("close".into())), (0.2, Order::Play("open".into()))]);
        (0..frames).for_each(|_| script.play(scene, 1.5 / f64::from(frames), Scene::fast_forward));
        assert_eq!((x(scene), script.given().len()), (62.0, 2));
    }
}

#[test]
fn playing_a_timeline_shows_its_hidden_node_until_the_rewind() {
    let scene = &mut scene(&format!("hidden: true, motion: {NOTICE}"));
    let is_shown = |scene: &Scene| scene.node(scene.find("it").unwrap()).unwrap().is_shown();
    let mut script = Script::new([(0.5, Order::Play("open".into()))]);
    script.play(scene, 1.0, Scene::fast_forward);
    assert_eq!((is_shown(scene), x(scene)), (true, 50.0));
    script.rewind(scene);
    assert!(!is_shown(scene));
}

#[test]
fn a_check_names_the_nearest_and_leaves_no_flag_set() {
    let scene = &mut scene(&format!("motion: {NOTICE}"));
    let mut script = Script::new([(8.0, Order::Flag("pinned".into(), true)), (9.0, Order::Trigger("clsoe".into()))]);
    assert_eq!(script.check(scene).unwrap_err().nearest.as_deref(), Some("close"));
    script.play(scene, 3.25, Scene::fast_forward);
    assert_eq!(x(scene), 50.0);
}

#[test]
fn the_ending_follows_the_script() {
    let ending = |fields: &str, orders: &[(f64, Order)]| {
        let scene = &mut scene(fields);
        let ending = Ending::find(scene, &mut Script::new(orders.to_vec()));
        assert_eq!(scene.time(), 0.0);
        let halves = |time: f64| (2.0 * time).round() / 2.0;
        ending.map(|ending| (halves(ending.still), ending.end.map(halves)))
    };
    let notice = &format!("motion: {NOTICE}");
    assert_eq!(ending(notice, &[]), Some((1.0, Some(4.0))));
    assert_eq!(ending(notice, &[(0.0, Order::Flag("pinned".into(), true))]), Some((1.0, Some(3.5))));
    assert_eq!(ending(notice, &[(2.0, Order::Trigger("close".into()))]), Some((2.5, Some(3.0))));

    let beat = r#"(name: "beat", play: Loop, duration: 1, markers: [(0, "beat")])"#;
    let then_beat =
        format!(r#"motion: (timelines: [(name: "in", duration: 1), {beat}], transitions: [(from: "in", to: "beat")])"#);
    assert_eq!(ending(&then_beat, &[]), Some((1.0, None)));
    assert_eq!(ending(&format!("motion: [{beat}]"), &[]), None);
    assert_eq!(ending("animate: (opacity: (keys: [(0, 0), (1, 1)], play: Once))", &[]), None);
}
