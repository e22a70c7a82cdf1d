//! An effect is stacked, clipped, moved, scaled and hidden as its node is. Each picture is the very next frame.

use bevy::prelude::*;
use bevy_emberlay::{
    emberlay::{MaterialDesc, particles::Emitter},
    prelude::*,
};

use crate::stage::*;

#[test]
fn it_draws_between_its_siblings_and_follows_z_index() {
    on_stage(|stage| {
        let (root, green) = (stage.spawn(full()), stage.square(40.0, GREEN));
        stage.child(root, (at(0, 0, 50, 50), BackgroundColor(RED)));
        let effect = stage.child(root, (at(60, 60, 0, 0), green));
        stage.child(root, (at(70, 70, 50, 50), BackgroundColor(BLUE)));
        stage.picture().assert(45, 45, GREEN).assert(75, 75, BLUE).assert(30, 30, RED);

        stage.insert(effect, ZIndex(1));
        stage.picture().assert(45, 45, GREEN).assert(75, 75, GREEN);
        stage.insert(effect, ZIndex(-1));
        stage.picture().assert(45, 45, RED).assert(75, 75, BLUE).assert(60, 60, GREEN);
        stage.insert(effect, GlobalZIndex(1));
        stage.picture().assert(45, 45, GREEN).assert(75, 75, GREEN);
    });
}

#[test]
fn it_draws_over_its_own_background_and_under_its_children() {
    on_stage(|stage| {
        let green = stage.square(40.0, GREEN);
        let node = stage.spawn((full(), BackgroundColor(RED), green));
        stage.child(node, (at(64, 0, 64, 128), BackgroundColor(BLUE)));
        assert_eq!(stage.picture().extent(GREEN), Some([44, 44, 20, 40]));
    });
}

#[test]
fn any_pile_of_effects_and_nodes_keeps_its_order() {
    on_stage(|stage| {
        let build = |stage: &mut Stage, with_effects: bool| {
            let root = stage.spawn(full());
            for index in 0..90 {
                let (x, y, color) = (index * 37 % 107, index * 59 % 103, Color::hsl(index as f32 * 47.0, 1.0, 0.5));
                let node = stage.child(root, at(x, y, 20, 20));
                if with_effects && index % 3 != 1 {
                    let effect = stage.square(20.0, color);
                    stage.insert(node, effect);
                } else {
                    stage.insert(node, BackgroundColor(color));
                }
            }
            let picture = stage.picture();
            stage.despawn(root);
            picture
        };
        let plain = build(stage, false);
        assert!(!plain.is_black() && plain.difference(&build(stage, true)) < 0.012);
    });
}

#[test]
fn nested_overflow_clips_it_unless_it_overrides_them() {
    on_stage(|stage| {
        let green = stage.square(400.0, GREEN);
        let outer = stage.spawn(Node { overflow: Overflow::clip(), ..at(10, 20, 60, 60) });
        let inner = stage.child(outer, Node { overflow: Overflow::clip_x(), ..at(30, 10, 80, 10) });
        let effect = stage.child(inner, green);
        assert_eq!(stage.picture().extent(GREEN), Some([40, 20, 30, 60]));
        stage.insert(effect, GlobalZIndex(3));
        assert_eq!(stage.picture().extent(GREEN), Some([40, 20, 30, 60]));
        stage.insert(effect, OverrideClip);
        assert_eq!(stage.picture().extent(GREEN), Some([0, 0, SIDE, SIDE]));
    });
}

#[test]
fn it_scrolls_out_of_view_and_back() {
    on_stage(|stage| {
        let green = stage.square(20.0, GREEN);
        let view = stage.spawn(Node { overflow: Overflow::scroll_y(), ..at(0, 20, 100, 60) });
        let content = stage.child(view, Node { width: px(100), height: px(400), ..default() });
        stage.child(content, (at(40, 30, 20, 20), green));
        for (scroll, extent) in [(0.0, Some([40, 50, 20, 20])), (45.0, Some([40, 20, 20, 5])), (200.0, None)] {
            stage.insert(view, ScrollPosition(vec2(0.0, scroll)));
            assert_eq!(stage.picture().extent(GREEN), extent);
        }
        stage.insert(view, ScrollPosition::default());
        assert_eq!(stage.picture().extent(GREEN), Some([40, 50, 20, 20]));
    });
}

#[test]
fn it_follows_transforms_ui_scale_and_the_scale_factor() {
    on_stage(|stage| {
        let green = stage.square(8.0, GREEN);
        let parent = stage.spawn(at(8, 8, 24, 24));
        stage.child(parent, (at(16, 8, 8, 8), green));
        assert_eq!(stage.picture().extent(GREEN), Some([24, 16, 8, 8]));
        stage.insert(parent, UiTransform { scale: vec2(2.0, 1.0), rotation: Rot2::degrees(90.0), ..default() });
        assert_eq!(stage.picture().extent(GREEN), Some([16, 28, 8, 16]));
        stage.insert(parent, UiTransform::default());

        stage.insert_resource(UiScale(0.5));
        assert_eq!(stage.picture().extent(GREEN), Some([12, 8, 4, 4]));
        stage.insert_resource(UiScale(1.5));
        let (camera, target) = stage.add_camera(2.0);
        stage.insert(parent, UiTargetCamera(camera));
        stage.update();
        assert_eq!(stage.read(&target).extent(GREEN), Some([72, 48, 24, 24]));
    });
}

#[test]
fn it_is_hidden_reparented_and_despawned_in_the_same_frame() {
    on_stage(|stage| {
        let green = stage.square(10.0, GREEN);
        let (left, right) = (stage.spawn(at(0, 0, 60, 60)), stage.spawn(at(60, 0, 60, 60)));
        let effect = stage.child(left, (at(10, 10, 10, 10), green, OverrideClip));
        assert_eq!(stage.picture().extent(GREEN), Some([10, 10, 10, 10]));
        stage.insert(left, Visibility::Hidden);
        assert!(stage.picture().is_black());
        stage.insert(effect, ChildOf(right));
        assert_eq!(stage.picture().extent(GREEN), Some([70, 10, 10, 10]));
        stage.edit::<Node>(right).display = Display::None;
        assert!(stage.picture().is_black());
        stage.edit::<Node>(right).display = Display::Flex;
        assert_eq!(stage.picture().extent(GREEN), Some([70, 10, 10, 10]));
        stage.despawn(right);
        assert!(stage.picture().is_black());
    });
}

#[test]
fn a_grid_of_cards_with_effects_takes_one_draw_call_and_no_pass() {
    on_stage(|stage| {
        let (root, green) = (stage.spawn(full()), stage.square(100.0, GREEN.with_alpha(0.5)));
        for index in 0..16 {
            let card = Node { border_radius: BorderRadius::all(px(8)), ..at(index % 4 * 32, index / 4 * 32, 30, 30) };
            let card = stage.child(root, (card, BackgroundColor(RED), UiMask::rounded(), green.clone()));
            stage.child(card, (at(10, 10, 10, 10), BackgroundColor(BLUE)));
        }
        let mixed = Color::linear_rgb(0.5, 0.5, 0.0);
        stage.picture().assert(96, 96, Color::BLACK).assert(101, 110, mixed).assert(110, 110, BLUE);
        assert_eq!(stage.cost(EmberlayDiagnosticsPlugin::DRAW_CALLS), 1.0);
        assert_eq!(stage.cost(EmberlayDiagnosticsPlugin::BEVY_DRAW_CALLS), 1.0);
        assert_eq!(stage.cost(EmberlayDiagnosticsPlugin::PASSES), 0.0);
    });
}

#[test]
fn a_row_that_has_long_been_out_of_view_shows_in_the_frame_in_which_it_scrolls_or_grows_into_it() {
    on_stage(|stage| {
        let list = stage.spawn(Node { overflow: Overflow::scroll_y(), ..full() });
        stage.child(list, at(0, 0, 10, 2000));
        let glow = Emitter::new().rate(50).lifetime(0.5).speed(0).size(20);
        let glow = glow.material(MaterialDesc::new().texture("builtin:white"));
        let effect = UiEffect::new(stage.add(UiEffectAsset::new(glow))).with_tint(GREEN);
        let row = stage.child(list, (at(54, 1000, 20, 20), effect));
        let scroll = |stage: &mut Stage, y: f32| stage.insert(list, ScrollPosition(vec2(0.0, y)));
        for y in [0.0, 300.0, 600.0] {
            scroll(stage, y);
            stage.run(2);
        }
        scroll(stage, 950.0);
        assert_eq!(stage.picture().extent(GREEN), Some([54, 50, 20, 20]));

        scroll(stage, 800.0);
        stage.run(4);
        assert!(stage.picture().is_black());
        stage.edit::<UiEffect>(row).scale = Some(10.0);
        assert_eq!(stage.picture().extent(GREEN), Some([0, 110, 128, 18]));
    });
}
