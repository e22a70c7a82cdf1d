//! Memory follows what shows, and the rest is refused.

use emberlay_assets::ErrorKind;

use super::*;
use crate::desc::MAX_BYTES;

const MIB: usize = 1 << 20;

impl Scene {
    /// Uses the budget up but for this many bytes, so that a test reaches its end quickly.
    fn leaving(mut self, bytes: usize) -> Self {
        self.tree_mut().budget.nodes += MAX_BYTES - self.bytes() - bytes;
        self
    }
}

#[test]
fn copies_of_a_large_text_share_their_glyphs() {
    let bytes = |copies: u32| {
        let mut scene =
            scene(&format!(r#"(repeat: {copies}, pos: (0, -400), text: (content: "ABCDEFGH", size: 600))"#));
        assert!(ink(&scene.painted()).is_some());
        scene.bytes()
    };
    assert!(bytes(1) > MIB / 2 && bytes(100) < bytes(1) + MIB, "{} {}", bytes(1), bytes(100));
}

#[test]
fn glyphs_of_sizes_that_no_longer_show_are_freed() {
    let mut scene = scene(r#"(name: "title", pos: (0, -400), text: "W")"#);
    for size in 600..660 {
        scene.edit(scene.id("title"), |title| title.text.as_mut().unwrap().size = size as f32).unwrap();
        assert!(!scene.painted().draws().is_empty() && scene.bytes() < 30 * MIB, "{size}");
    }
}

#[test]
fn texts_beyond_those_that_stay_shaped_wrap_and_draw_alike() {
    let mut scene = scene(
        r#"(name: "list", size: (120, 100), clip: (), scroll: (0, 0), layout: (flow: Column), children: [
            (name: "{n}", repeat: 6000, text: (content: "one two three four five six", align: Center)),
        ])"#,
    );
    let (top, height) = (alphas(&scene.painted()), scene.place_of("1")[3]);
    assert!(height > 30.0 && scene.place_of("6000")[3] == height);
    let down = scene.place_of("5990")[1];
    scene.set_scroll(scene.id("list"), vec2(0.0, down));
    assert!(top[..6000] == alphas(&scene.painted())[..6000]);
}

#[test]
fn scrolling_through_a_long_list_leaves_no_memory_behind() {
    let mut scene = scene(
        r#"(name: "list", anchor: Fill, clip: (), scroll: (0, 0), layout: (flow: Column), children: [(
            repeat: 4000, size: (200, 20), text: "Row {n}", effect: (path: "steady.effect.ron", rate: 20),
            line: (points: [(0, 0), (200, 9)], dashes: [2, 2]),
        )])"#,
    );
    let (list, at_first) = (scene.id("list"), scene.bytes());
    let mut painted = DrawList::default();
    for page in 0..800 {
        scene.set_scroll(list, vec2(0.0, page as f32 * 100.0));
        scene.update(0.3);
        scene.paint(&mut painted);
        assert!(scene.bytes() < at_first + 48 * MIB, "page {page}: {} more", scene.bytes() - at_first);
    }
    assert!(scene.check_budget().is_ok() && scene.particle_count() > 2000);
}

#[test]
fn what_grows_past_the_budget_is_left_out_and_reported() {
    for children in [
        r#"(repeat: 40, effect: (path: "steady.effect.ron", rate: 1000))"#,
        r#"(repeat: 64, effect: (path: "steady.effect.ron", rate: 1000, share: 64, delay: 0.01))"#,
        r#"(repeat: 40, anchor: Fill, model: "builtin:cube")"#,
        r#"(repeat: 200, line: (points: [(0, 0), (200, 100)], dashes: [0.5, 0.5]))"#,
        r#"(repeat: 40, children: [(pos: (0, -400), text: (content: "{n}", size: 700))])"#,
        r##"(repeat: 9000, size: (5, 5), fill: "#fff")"##,
    ] {
        let mut scene = scene(children).leaving(MIB);
        scene.play_frames(3);
        let error = scene.check_budget().expect_err(children);
        assert!(error.kind() == ErrorKind::TooLarge && error.message().contains("1024 MiB"), "{error}");
        assert!(scene.bytes() < MAX_BYTES + 2 * MIB, "{children}");
    }
}

#[test]
fn fast_forwarding_ends_where_the_budget_does_and_a_restart_forgets_that() {
    let mut scene = scene(r#"(repeat: 40, effect: (path: "steady.effect.ron", rate: 1000, delay: 2))"#).leaving(MIB);
    scene.fast_forward(3600.0);
    assert!(scene.check_budget().is_err() && (2.0..3.0).contains(&scene.time()));
    scene.restart();
    assert!(scene.check_budget().is_ok());
}

#[test]
fn a_change_past_the_budget_is_refused_and_a_removal_makes_room() {
    let mut scene = scene(r#"(name: "many", children: [(repeat: 3000)])"#).leaving(MIB);
    let (more, before) = (node("(children: [(repeat: 3000)])"), scene.bytes());
    assert!(scene.add(scene.root(), more.clone()).unwrap_err().to_string().contains("1024 MiB"));
    assert_eq!(scene.bytes(), before);
    scene.remove(scene.id("many"));
    assert!(scene.add(scene.root(), more).is_ok());
}

#[test]
fn a_file_past_the_budget_is_refused_by_name() {
    let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\n".to_owned() + &"f 1 2 3\n".repeat(60_000);
    let files = MemoryFiles::new().with("big.obj", obj.into_bytes());
    let mut scene = Scene::new(Loader::new(files), Default::default()).unwrap().leaving(MIB);
    let error = scene.add(scene.root(), node(r#"(mesh: "big.obj")"#)).unwrap_err().to_string();
    assert!(error.contains("big.obj") && error.contains("budget"), "{error}");
}

#[test]
fn one_burst_cannot_run_far_past_the_budget() {
    let burst = b"Effect(version: 1, emitters: [(rate: 0, bursts: [(count: 2000000)], max_particles: 2000000)])";
    let files = MemoryFiles::new().with("big.effect.ron", burst);
    let mut scene = Scene::new(Loader::new(files), Default::default()).unwrap().leaving(200 * MIB);
    scene.add(scene.root(), node(r#"(effect: "big.effect.ron")"#)).unwrap();
    scene.update(FRAME);
    assert!(scene.check_budget().is_err() && scene.particle_count() == 0);
}

#[test]
fn copies_of_a_ring_share_their_triangles() {
    let ring = "mesh: (ring: 0.5)";
    assert!(scene(&format!("(repeat: 1000, {ring})")).bytes() < 2 * scene("(repeat: 1000)").bytes());
}
