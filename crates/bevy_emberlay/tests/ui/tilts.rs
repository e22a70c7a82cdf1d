//! Nodes that are turned in depth.

use bevy::prelude::*;
use bevy_emberlay::prelude::{look::Face, *};

use crate::{looks::hard_shadow, stage::*};

pub const EYE: f32 = 150.0;

/// Where CSS's `perspective(EYE) rotateY(degrees)` shows a point, from and to the stage's pixels.
pub fn seen(point: Vec2, degrees: f32) -> Vec2 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let from_center = point - 64.0;
    64.0 + vec2(from_center.x * cos, from_center.y) * EYE / (EYE + from_center.x * sin)
}

pub fn turned(degrees: f32) -> UiLook {
    UiLook::tilted(vec2(0.0, degrees)).with_perspective(EYE)
}

#[test]
fn nodes_effects_clips_and_masks_are_seen_in_perspective() {
    on_stage(|stage| {
        let card = stage.spawn((Node { overflow: Overflow::clip(), ..at(24, 24, 80, 80) }, turned(50.0)));
        let effect = stage.square(40.0, GREEN);
        stage.child(card, (at(-20, -20, 60, 60), BackgroundColor(RED)));
        stage.child(card, (at(40, 0, 40, 40), effect));
        let source = stage.child(card, (at(0, 40, 40, 40), BackgroundColor(Color::WHITE)));
        stage.child(card, (at(0, 0, 80, 80), BackgroundColor(BLUE), UiMask::drawn(source)));
        stage.child(card, (at(40, 40, 40, 40), BackgroundColor(Color::WHITE), GlobalZIndex(1)));
        let picture = stage.picture();
        picture.save("tilt");
        for (corner, color) in [
            (vec2(24.0, 24.0), RED),
            (vec2(64.0, 24.0), GREEN),
            (vec2(24.0, 64.0), BLUE),
            (vec2(64.0, 64.0), Color::WHITE),
        ] {
            for inside in [vec2(5.0, 3.0), vec2(35.0, 3.0), vec2(5.0, 37.0), vec2(35.0, 37.0)] {
                let place = seen(corner + inside, 50.0).as_uvec2();
                picture.assert(place.x, place.y, color);
            }
        }
        for outside in [vec2(20.0, 30.0), vec2(30.0, 21.0), vec2(110.0, 100.0)] {
            let place = seen(outside, 50.0).as_uvec2();
            picture.assert(place.x, place.y, Color::BLACK);
        }
    });
}

/// A card with a red front, and a blue back that has a green effect at its left.
pub fn two_sided_card(stage: &mut Stage, parent: Entity) -> [Entity; 3] {
    let card = stage.child(parent, (at(24, 24, 80, 80), turned(0.0)));
    let [front, back] = [(Face::Front, RED), (Face::Back, BLUE)]
        .map(|(face, color)| stage.child(card, (at(0, 0, 80, 80), BackgroundColor(color), UiLook::face(face))));
    let effect = stage.square(20.0, GREEN);
    stage.child(back, (at(0, 30, 20, 20), effect));
    [card, front, back]
}

#[test]
fn each_face_shows_from_its_own_side_and_the_back_reads_the_right_way_round() {
    on_stage(|stage| {
        let root = stage.spawn(full());
        let [card, ..] = two_sided_card(stage, root);
        stage.picture().assert(34, 64, RED).assert(94, 64, RED);
        assert_eq!(stage.cost(EmberlayDiagnosticsPlugin::DRAW_CALLS), 0.0, "a card at rest is Bevy's");
        stage.edit::<UiLook>(card).tilt.y = 20.0;
        stage.picture().assert(34, 64, RED).assert(90, 64, RED);
        stage.edit::<UiLook>(card).tilt.y = 180.0;
        stage.picture().assert(34, 64, GREEN).assert(94, 64, BLUE);
        stage.edit::<UiLook>(card).hide_back = true;
        assert!(stage.picture().is_black());
    });
}

#[test]
fn filters_tilt_with_their_node_and_the_list_cuts_the_result() {
    on_stage(|stage| {
        let list = stage.spawn(Node { overflow: Overflow::clip(), ..at(0, 0, 128, 70) });
        stage.child(
            list,
            (at(54, 54, 20, 20), BackgroundColor(RED), hard_shadow(30.0, 0.0).with_tilt(vec2(0.0, 180.0))),
        );
        stage.picture().assert(64, 64, RED).assert(34, 64, GREEN).assert(94, 64, Color::BLACK).assert(
            34,
            71,
            Color::BLACK,
        );
    });
}
