//! The passes that a scene's looks take, on each renderer.

use emberlay::{DrawList, glam::UVec2};
use emberlay_assets::{Loader, MemoryFiles};
use emberlay_headless::backend::{Backend, BackendChoice};
use emberlay_scene::Scene;

const CARD: &str = r##"fill: (color: "#445", radius: 8), clip: (radius: 8), filters: [Outline(), Shadow()]"##;

fn backends() -> Vec<Backend> {
    let start = |choice| Backend::new(choice, UVec2::ONE, Vec::new());
    let gpu = start(BackendChoice::Gpu).ok();
    assert!(gpu.is_some() || std::env::var_os("CI").is_none(), "no GPU was found");
    start(BackendChoice::Cpu).into_iter().chain(gpu).collect()
}

/// The passes of each of some frames of a scene of 400 by 300, at a UI scale.
fn passes(backend: &mut Backend, node: &str, scale: f32, frames: usize) -> Vec<u32> {
    let file = format!("(version: 1, size: (400, 300), children: [{node}])").into_bytes();
    let mut scene = Scene::load(Loader::new(MemoryFiles::new().with("a.scene.ron", file)), "a.scene.ron").unwrap();
    scene.resize((scene.design_size() * scale).as_uvec2(), 1.0);
    let mut list = DrawList::default();
    let mut frame = || {
        scene.paint(&mut list);
        backend.render(&list, scene.background(), scene.color_space()).unwrap();
        scene.update(1.0 / 60.0);
        backend.cost().passes
    };
    (0..frames).map(|_| frame()).collect()
}

#[test]
fn cards_that_scroll_by_fractions_of_a_pixel_are_filtered_once() {
    for mut backend in backends() {
        for scale in [1.0, 1.25, 1.33, 1.5] {
            for pose in ["", "rotation: 5,", "tilt: (0, 20),"] {
                let list = format!(
                    r#"(
                        anchor: Fill, clip: (), layout: (flow: Column, gap: 9, padding: 10),
                        animate: (scroll: (keys: [(0, (0, 3)), (1, (0, 133.3))])),
                        children: [(repeat: 2, size: (120, 47), {pose} {CARD}, text: "Card {{n}}", children: [
                            (pos: (61, 11), text: "Axe"), (pos: (90, 3), size: (30, 30), image: "builtin:coin"),
                        ])],
                    )"#
                );
                let passes = passes(&mut backend, &list, scale, 12);
                let is_kept = passes[0] > 1 && passes[1..].iter().all(|&later| later == 1);
                assert!(is_kept, "{} at {scale}, {pose} {passes:?}", backend.name());
            }
        }
    }
}

#[test]
fn filters_of_one_pixel_take_no_pass_on_a_lone_image_fill_or_text() {
    for mut backend in backends() {
        for content in [r#"image: "builtin:coin""#, r##"fill: (color: "#f00", radius: 8)"##, r#"text: "Locked""#] {
            let node = format!(
                "(size: (90, 40), {content}, filters: [Grayscale(1), Shine(position: 0.5)],
                  animate: (pos: (keys: [(0, (10.3, 10)), (1, (30, 30))])))"
            );
            assert_eq!(passes(&mut backend, &node, 1.25, 3), [1; 3], "{}: {content}", backend.name());
        }
    }
}

#[test]
fn different_cards_with_an_outline_and_a_shadow_share_six_passes() {
    for mut backend in backends() {
        for count in [40, 400] {
            let card = format!(r#"(repeat: {count}, size: (16, 11), {CARD}, text: (content: "{{n}}", size: 7))"#);
            let grid = format!("(anchor: Fill, layout: (flow: Grid, columns: 20, gap: 4), children: [{card}])");
            let passes = passes(&mut backend, &grid, 1.0, 1)[0];
            assert!((2..=6).contains(&passes), "{}: {count} take {passes}", backend.name());
        }
    }
}
