use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, vec2};
use emberlay::Rect;
use glam::{Vec2, Vec3};

use super::{Artist, EFFECT, SCENE};

#[test]
fn a_node_is_selected_moved_sized_and_turned() {
    let mut artist = Artist::editing(SCENE);
    artist.drag(artist.on_stage(120.0, 110.0), artist.on_stage(150.0, 130.0));
    assert_eq!(artist.text(), SCENE.replace("pos: (40, 40)", "pos: (70, 60)"));
    artist.drag(artist.on_stage(70.0, 60.0), artist.on_stage(50.0, 50.0));
    assert_eq!(artist.text(), SCENE.replace("(40, 40), size: (120, 100)", "(50, 50), size: (140, 110)"));
    artist.drag(artist.on_stage(120.0, 26.0), artist.on_stage(220.0, 105.0));
    assert_eq!(artist.value::<f32>("children[0].rotation"), 90.0);

    // Turned, the node's right side is its lowest, and its left side stays at the top.
    let before = artist.node("card").bounds();
    artist.drag(artist.on_stage(120.0, 175.0), artist.on_stage(120.0, 205.0));
    let after = artist.node("card").bounds();
    assert!(
        after.min.abs_diff_eq(before.min, 0.01) && after.max.abs_diff_eq(before.max + Vec2::Y * 30.0, 0.01),
        "{after:?}"
    );
    (0..4).for_each(|_| artist.undo());
    assert_eq!(artist.text(), SCENE);
}

#[test]
fn clicks_go_down_through_the_nodes_at_a_point() {
    let mut artist = Artist::editing(SCENE);
    for expected in ["children[0].children[0]", "children[0]", ""] {
        artist.click_at(artist.on_stage(60.0, 60.0));
        assert_eq!(artist.panels().editor.selected().path.to_string(), expected);
    }
}

#[test]
fn a_line_gains_moves_and_loses_points() {
    let mut artist = Artist::editing(SCENE);
    artist.click("wire");
    artist.click_with(artist.on_stage(250.0, 200.0), PointerButton::Primary, 2);
    artist.drag(artist.on_stage(250.0, 200.0), artist.on_stage(250.0, 240.0));
    artist.click_with(artist.on_stage(300.0, 200.0), PointerButton::Secondary, 1);
    assert_eq!(artist.text(), SCENE.replace("(100, 0)", "(50, 40)"));
}

#[test]
fn an_emitter_is_placed_and_its_shape_sized() {
    let mut artist = Artist::editing(EFFECT);
    artist.click("halo");
    artist.drag(artist.on_stage(290.0, 180.0), artist.on_stage(315.0, 190.0));
    artist.drag(artist.on_stage(240.0, 180.0), artist.on_stage(200.0, 150.0));
    assert_eq!(artist.value::<f32>("emitters[1].shape.radius"), 75.0);
    assert_eq!(artist.value::<Vec3>("emitters[1].position"), Vec3::new(-40.0, 30.0, 0.0));
}

#[test]
fn a_target_is_dragged_on_a_stand_and_in_a_scene() {
    let mut artist = Artist::editing("Effect(version: 1, emitters: [(attraction: ())])");
    artist.drag(artist.on_stage(380.0, 50.0), artist.on_stage(100.0, 300.0));
    assert_eq!(artist.node("target").bounds().center(), Vec2::new(100.0, 300.0));
    assert!(!artist.panels().editor.project.is_modified());

    let scene = SCENE.replace("fill: \"#F00\"", "effect: (preset: \"coins\", attractor: \"coin\")");
    let mut artist = Artist::editing(&scene);
    artist.click("card");
    artist.drag(artist.on_stage(320.0, 60.0), artist.on_stage(330.0, 100.0));
    assert_eq!(artist.text(), scene.replace("(300, 40)", "(310, 80)"));
}

#[test]
fn an_effect_is_shown_on_each_stand_in_light_and_dark() {
    let mut artist = Artist::editing(EFFECT);
    for (stand, size) in
        [("Button", (180.0, 56.0)), ("Icon", (64.0, 64.0)), ("Screen", (390.0, 844.0)), ("Card", (320.0, 84.0))]
    {
        artist.click(stand);
        assert_eq!(artist.node("effect").size(), size.into());
    }
    assert!(artist.node("effect").clip_chain().count() == 1 && artist.scene().particle_count() > 0);
    artist.click("Light");
    assert!(artist.scene().background().r > 0.9 && artist.sees("·  overdraw "));
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_f_fits() {
    let mut artist = Artist::editing(SCENE);
    let pointer = artist.on_stage(60.0, 60.0);
    artist.send(Event::PointerMoved(pointer));
    artist.send(Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(0.0, 500.0),
        phase: TouchPhase::Move,
        modifiers: Modifiers::NONE,
    });
    artist.frames(60);
    let session = artist.panels().preview.session.as_ref().unwrap();
    assert!(artist.scene().viewport().scale > 7.0 && session.list.size().x < 1000);
    artist.click_at(pointer);
    assert_eq!(artist.panels().editor.selected().path.to_string(), "children[0].children[0]");

    artist.key(Modifiers::NONE, Key::F);
    assert_eq!(artist.node("badge").bounds(), Rect::xywh(50.0, 50.0, 20.0, 20.0));
}

#[test]
fn the_details_say_why_a_node_does_not_show_and_what_has_no_effect() {
    let mut artist = Artist::editing(&EFFECT.replace("size: 12", "bursts: [(time: 5)]"));
    artist.click("Details (1)");
    assert!(artist.sees("this burst never fires"));
    let mut artist = Artist::editing(&SCENE.replace("(300, 40)", "(900, 40)"));
    artist.click("coin");
    artist.click("Details");
    assert!(artist.sees("It lies outside the screen."));
}
