//! The end of a long list looks as its start does.

use super::*;

const ROWS: u32 = 100_000;

/// The greatest difference in alpha between two pictures, of which the first must show something.
fn difference(first: &DrawList, second: &DrawList) -> f32 {
    let (first, second) = (alphas(first), alphas(second));
    assert!(first.iter().filter(|&&alpha| alpha > 0.2).count() > 50);
    first.iter().zip(&second).map(|(first, second)| (first - second).abs()).fold(0.0, f32::max)
}

#[test]
fn the_last_of_100_000_rows_lie_as_the_first_do() {
    for (layout, row) in [
        ("flow: Column", "size: (150, 27.3)"),
        ("flow: Column", "size: (150, 24.2), item: (margin: (0, 1, 0, 2.1))"),
        ("flow: Row, wrap: true", "size: (150, 27.3)"),
        ("flow: Grid, columns: 1", "size: (150, 27.3)"),
        ("flow: Grid, cell: (150, 27.3)", "opacity: 1"),
    ] {
        let mut scene = scene(&format!(
            r##"(name: "list", anchor: Fill, clip: (), scroll: (0, 0), layout: ({layout}, gap: (0, 6.3)), children: [
                (name: "row {{n}}", repeat: {ROWS}, {row}, fill: "#fff"),
            ])"##
        ));
        let (list, top) = (scene.id("list"), scene.painted());
        // 99,995 rows of 33.6 pixels.
        scene.set_scroll(list, vec2(0.0, 3_359_832.0));
        assert!(difference(&top, &scene.painted()) < 0.01, "{layout}");
        assert_eq!(scene.name_at(50.0, 70.0).as_deref(), Some("row 99998"), "{layout}");

        scene.scroll_by(list, vec2(0.0, 1000.0));
        let [_, y, _, height] = scene.place_of("row 100000");
        assert!((y + height - 100.0).abs() < 0.011, "{layout}: {y} + {height}");
    }
}

#[test]
fn a_list_as_long_as_its_rows_puts_what_follows_right_after_them() {
    let mut scene = scene(&format!(
        r#"(name: "view", anchor: Fill, scroll: (0, 4729950), layout: (flow: Column), children: [
            (layout: (flow: Column), children: [(name: "row {{n}}", repeat: {ROWS}, size: (100, 47.3))]),
            (name: "footer", size: (100, 10.1)),
        ])"#
    ));
    assert_eq!([scene.place_of("row 100000")[1], scene.place_of("footer")[1]], [2.7, 50.0]);
}

#[test]
fn stepped_copies_do_not_drift() {
    let mut scene =
        scene(r#"(scroll: (0, 4729900), children: [(name: "{n}", repeat: (count: 100000, step: (0, 47.3)))])"#);
    assert_eq!(scene.place_of("100000")[1], 52.7);
}

#[test]
fn the_wheel_moves_by_fractions_of_a_pixel_far_down() {
    let mut scene = scene(
        r#"(name: "list", anchor: Fill, scroll: (0, 9000000), children: [(name: "far", pos: (0, 9000050), size: (9, 900))])"#,
    );
    for _ in 0..10 {
        scene.scroll_by(scene.id("far"), vec2(0.0, 0.13));
    }
    assert_eq!(scene.place_of("far")[1], 48.7);
}

#[test]
fn all_that_a_row_draws_looks_the_same_millions_of_pixels_down() {
    let picture = |down: u32| {
        let mut scene = scene(&format!(
            r##"(anchor: Fill, clip: (), scroll: (0, {down}), children: [(pos: (0, {down}), children: [
                (name: "a", pos: (3.3, 2.6), size: (60.5, 30.2), rotation: 7, fill: "#fff8", clip: (radius: 9), text: "Sword"),
                (name: "b", pos: (70.4, 8.3), size: (30, 30), image: "builtin:star", mask: "builtin:circle"),
                (pos: (110, 10.3), size: (40, 40), model: "builtin:cube"),
                (line: (from: "a", to: "b", width: 1.5)),
                (pos: (40.3, 70.6), effect: (path: "drift.effect.ron", seed: 1)),
                (pos: (150.3, 70.6), effect: (path: "drift.effect.ron", seed: 1, attractor: "b")),
            ])])"##
        ));
        scene.play_frames(50)
    };
    for down in [1_000_000, 16_000_000] {
        assert!(difference(&picture(0), &picture(down)) < 0.01, "{down}");
    }
}

#[test]
fn scrolling_does_not_shake_an_effect_that_is_far_out_of_view() {
    let mut scene = scene(
        r#"(name: "list", anchor: Fill, scroll: (0, 0), children: [(pos: (0, 9000000), effect: (path: "dust.effect.ron", rate: 99))])"#,
    );
    for frame in 0..60 {
        scene.set_scroll(scene.id("list"), vec2(0.0, frame as f32 * 0.37));
        scene.play_frames(1);
    }
    assert_eq!(scene.particle_count(), 0);
}
