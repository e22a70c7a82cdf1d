//! Curves on widgets.

use emberlay::motion::PropertyTrack;
use glam::vec2;

use super::{super::screens::named, *};

fn tracks(conversion: &Conversion, node: &str) -> Vec<PropertyTrack> {
    named(&scene_of(conversion), node).motion.as_ref().unwrap().timelines[0].tracks.clone()
}

#[test]
fn a_curve_keeps_its_own_few_keys_whatever_the_others_have() {
    let project = TestProject::new();
    let wiggle: Vec<_> = (0..=8).map(|key| (key as f32 / 8.0, (key % 2 * 9) as f32, 0.0)).collect();
    let curves = [
        curve("", "224", "m_AnchoredPosition.x", &wiggle),
        curve("", "224", "m_AnchoredPosition.y", &[(0.0, 0.0, 40.0), (1.0, 100.0, 0.0)]),
        line("", "4", "localEulerAnglesRaw.z", [0.0, 3600.0]),
        line("", "4", "m_LocalScale.x", [1.0, -1.0]),
    ];
    let (mut scene, conversion) =
        project.played([widget(20, "Box", CANVAS, [9, 9]).with("Animator", &project.playing("A", &curves, ""))]);
    let mut counts: Vec<_> =
        tracks(&conversion, "Box").iter().map(|it| format!("{} {}", it.property, it.keys.len())).collect();
    counts.sort();
    assert_eq!(counts, ["pos.x 9", "pos.y 2", "rotation 2", "scale.x 2"]);
    let node = node_at(&mut scene, 0.75, "Box");
    assert_near(node.pos.y, -(100.0 * 0.84375 + 40.0 * 0.046875), 0.05);
    assert_near(node.rotation, -2700.0, 0.1);
    assert_near(node.scale.x, -0.5, 1e-3);
}

#[test]
fn a_size_grows_about_its_pivot_and_a_local_position_counts_from_the_parents_pivot() {
    let project = TestProject::new();
    let corner =
        "m_AnchorMin: {x: 0, y: 1}, m_AnchorMax: {x: 0, y: 1}, m_Pivot: {x: 1, y: 1}, m_SizeDelta: {x: 10, y: 10}";
    let curves = [line("", "224", "m_SizeDelta.x", [0.0, 100.0]), line("", "4", "m_LocalPosition.x", [0.0, 200.0])];
    let (mut scene, _) =
        project.played([Thing::new(20, "Box", CANVAS, corner).with("Animator", &project.playing("A", &curves, ""))]);
    scene.fast_forward(0.5);
    let bounds = scene.node(scene.find("Box").unwrap()).unwrap().bounds();
    assert!(
        bounds.min.abs_diff_eq(vec2(450.0, 0.0), 0.1) && bounds.max.abs_diff_eq(vec2(500.0, 10.0), 0.1),
        "{bounds:?}"
    );
}

#[test]
fn an_infinite_slope_steps_at_the_end_and_minus_that_at_the_start() {
    for (slope, wanted) in [(f32::INFINITY, 0.0), (f32::NEG_INFINITY, 50.0)] {
        let project = TestProject::new();
        let curves =
            [curve("", "224", "m_AnchoredPosition.x", &[(0.0, 0.0, 0.0), (0.25, 0.0, 0.0), (1.0, 50.0, slope)])];
        let (mut scene, _) =
            project.played([widget(20, "Box", CANVAS, [9, 9]).with("Animator", &project.playing("A", &curves, ""))]);
        assert_eq!([0.2, 0.5, 1.1].map(|time| node_at(&mut scene, time, "Box").pos.x), [0.0, wanted, 50.0]);
    }
}

#[test]
fn a_clip_switches_a_graphic_on_and_leaves_its_children_alone() {
    let project = TestProject::new();
    let animator = project.playing("A", &[steps("", "Image", "m_Enabled", &[(0.0, 0.0), (0.5, 1.0)])], "");
    let (mut scene, _) = project.played([
        widget(20, "Box", CANVAS, [100, 100]).with("Image", "m_Enabled: 0").with("Animator", &animator),
        widget(30, "Dot", 20, [10, 10]).with("Image", ""),
    ]);
    for (seconds, wanted) in [(0.25, [0.0, 1.0]), (0.5, [1.0, 1.0])] {
        scene.fast_forward(seconds);
        assert_eq!([430.0, 400.0].map(|x| picture(&mut scene).alpha_at(vec2(x, 300.0))), wanted);
    }
}

#[test]
fn a_filling_image_shows_what_one_saved_with_that_amount_does() {
    for (method, origin) in [(0, 0), (0, 1), (1, 0), (1, 1), (2, 1), (3, 2), (4, 0), (4, 1), (4, 2), (4, 3)] {
        for (clockwise, width) in [(0, 100), (1, 100), (1, 160)] {
            let project = TestProject::new();
            project.add_with("white.png", png(1, &[[255; 4]]), "TextureImporter: {spriteMode: 1}");
            let image = |amount: f32| {
                let fill = format!("m_FillMethod: {method}, m_FillOrigin: {origin}, m_FillClockwise: {clockwise}");
                let fields =
                    format!("m_Sprite: {}, m_Type: 3, {fill}, m_FillAmount: {amount}", link("white.png", 21300000));
                widget(20, "Box", CANVAS, [width, 100]).with("Image", &fields)
            };
            let animator = project.playing("A", &[line("", "Image", "m_FillAmount", [0.0, 1.0])], "");
            let [moving, still] = [image(1.0).with("Animator", &animator), image(0.3)].map(|thing| {
                let mut scene = project.played([thing]).0;
                scene.fast_forward(0.3);
                let list = picture(&mut scene);
                Vec::from_iter(
                    (0..36)
                        .map(|at| list.alpha_at(vec2(358.0 + 17.3 * (at % 6) as f32, 257.0 + 16.7 * (at / 6) as f32))),
                )
            });
            assert!(
                moving.iter().zip(&still).all(|(a, b)| (a - b).abs() < 0.3),
                "{method} from {origin}, {clockwise}, {width}"
            );
            assert!(still.contains(&1.0) && still.contains(&0.0));
        }
    }
}

#[test]
fn an_object_that_a_clip_switches_on_starts_its_particles_and_its_animator_then() {
    let project = TestProject::new();
    let outer = project.playing("Outer", &[steps("Popup", "1", "m_IsActive", &[(0.0, 0.0), (2.0, 1.0)])], "");
    let inner = project.playing("Inner", &[line("", "224", "m_AnchoredPosition.x", [0.0, 100.0])], "");
    let once = "looping: 0, lengthInSec: 0.1, InitialModule: {startLifetime: {scalar: 1}}, EmissionModule: {enabled: 1, rateOverTime: {scalar: 100}}";
    let (mut scene, _) = project.played([
        widget(20, "Root", CANVAS, [9, 9]).with("Animator", &outer),
        widget(30, "!Popup", 20, [9, 9]).with("Animator", &inner),
        Thing::new(40, "Sparks", 30, "").emitting(once, ""),
    ]);
    assert!(node_at(&mut scene, 1.9, "Popup").hidden);
    assert_near(node_at(&mut scene, 2.25, "Popup").pos.x, 25.0, 0.1);
    picture(&mut scene);
    assert!((9..=10).contains(&scene.particle_count()), "{}", scene.particle_count());
}

#[test]
fn events_become_markers_and_what_cannot_be_played_has_a_note() {
    let project = TestProject::new();
    let curves = [
        line("Gone", "224", "m_AnchoredPosition.x", [0.0, 1.0]),
        line("", "LayoutElement", "m_PreferredWidth", [0.0, 1.0]),
        line("", "108", "m_Intensity", [0.0, 1.0]),
    ];
    let animator = project.playing("A", &curves, "m_Events: [{time: 0.5, functionName: Landed}]");
    let (mut scene, conversion) =
        project.played([widget(20, "Box", CANVAS, [9, 9]).with("LayoutElement", "").with("Animator", &animator)]);
    scene.fast_forward(0.4);
    scene.update(0.2);
    assert!(scene.motion_events().iter().any(|reported| reported.event.is_marker("Landed")));
    assert_noted(&conversion, Level::Missing, "Box: Animator", "game objects that are not there");
    assert_noted(&conversion, Level::Dropped, "Box: LayoutElement", "a clip changes it");
    assert_noted(&conversion, Level::Dropped, "Box: Animator", "lights");
}
