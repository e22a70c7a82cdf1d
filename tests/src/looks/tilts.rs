//! Nodes that are turned in depth.

use emberlay::{
    Color, HitId, Look, Painter, Rect, Resources,
    effect::{EffectAsset, EffectPlayer},
    look::Face,
    particles::{Emitter, Space},
};
use glam::{Affine2, Vec2, Vec3, vec2};

use super::{Looks, center};
use crate::harness::{art, paint, render};

const CARD: Rect = Rect::xywh(40.0, 30.0, 80.0, 60.0);
const EYE: f32 = 150.0;

/// The point of the card, from its centre, on the ray from the eye through a point of the screen.
fn seen_at(point: Vec2, angles: Vec2) -> Vec2 {
    let turn = glam::Mat3::from_rotation_x(angles.x.to_radians()) * glam::Mat3::from_rotation_y(angles.y.to_radians());
    let eye = turn.transpose() * Vec3::Z * EYE;
    let ray = turn.transpose() * (point - CARD.center()).extend(-EYE);
    (eye - ray * eye.z / ray.z).truncate()
}

fn tilted(angles: Vec2) -> Look {
    Look::new().tilt(angles).perspective(EYE)
}

#[test]
fn a_tilt_is_the_perspective_of_css_for_pixels_and_for_hits() {
    for angles in [vec2(0.0, 50.0), vec2(-40.0, 0.0), vec2(30.0, -35.0), vec2(10.0, 150.0)] {
        let list = paint(160, 120, |painter| {
            painter.clip(Rect::xywh(0.0, 0.0, 160.0, 80.0));
            painter.with_look(tilted(angles), CARD, |painter| {
                painter.hit_region(HitId(1), Rect::new(CARD.min, CARD.center()));
                painter.fill(CARD, &art::quarters(128));
            });
        });
        render(&format!("tilt-{angles}"), &list).assert_pixels(|x, y| {
            let at = seen_at(center(x, y), angles);
            let inside = CARD.size() / 2.0 - at.abs();
            (at.abs().min(inside.abs()).min_element() > 3.0).then(|| {
                let is_shown = inside.min_element() > 0.0 && y < 80;
                let is_hit = list.hits_at(center(x, y), 0.5).next().is_some();
                assert_eq!(is_hit, is_shown && at.max_element() < 0.0, "at ({x}, {y}) with {angles}");
                let quarters = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]];
                if is_shown { quarters[usize::from(at.x > 0.0) + 2 * usize::from(at.y > 0.0)] } else { [0; 3] }
            })
        });
    }
}

fn two_faced(painter: &mut Painter, look: Look) {
    painter.with_look(look, CARD, |painter| {
        for (face, color, id) in [(Face::Front, Color::hex(0xff0000), 1), (Face::Back, Color::hex(0x0000ff), 2)] {
            let badge = Rect::xywh(45.0, 35.0, 20.0, 20.0);
            painter.with_look(Look::new().face(face), badge, |painter| {
                painter.hit_region(HitId(id), badge);
                painter.fill(badge, color);
            });
        }
    });
}

#[test]
fn each_face_shows_from_its_side_and_the_right_way_round() {
    let cases = [(0.0, 0.0, 1), (0.0, 5.0, 1), (0.0, 180.0, 2), (180.0, 0.0, 2), (0.0, -175.0, 2)];
    for (x, y, id) in cases {
        let list = paint(160, 120, |painter| two_faced(painter, tilted(vec2(x, y))));
        let pictures = render(&format!("faces-{x}-{y}"), &list);
        pictures.assert_pixel(55, 45, if id == 1 { [255, 0, 0] } else { [0, 0, 255] });
        pictures.assert_pixels(|x, y| (x > 70 || y > 60).then_some([0; 3]));
        assert_eq!(list.hits_at(vec2(55.0, 45.0), 0.5).collect::<Vec<_>>(), [HitId(id)]);
    }
    let hidden = paint(160, 120, |painter| two_faced(painter, tilted(vec2(0.0, 120.0)).hide_back(true)));
    assert!(hidden.draws().is_empty() && hidden.hits_at(vec2(70.0, 45.0), 0.0).next().is_none());
}

#[test]
fn fine_detail_survives_where_a_tilt_enlarges_it() {
    let list = paint(160, 120, |painter| {
        painter.with_look(tilted(vec2(0.0, 180.0)), CARD, |painter| {
            (0..40).for_each(|line| painter.fill(Rect::xywh(40.0 + 2.0 * line as f32, 30.0, 1.0, 60.0), Color::WHITE));
        });
    });
    render("tilt-sharp", &list).assert_coverage(|at| Some(f32::from(CARD.contains(at) && at.x % 2.0 > 1.0)));
}

#[test]
fn a_plane_that_passes_the_eye_shows_only_what_is_in_front() {
    let floor = Rect::xywh(-2000.0, -2000.0, 4160.0, 4120.0);
    let list = paint(160, 120, |painter| painter.block(tilted(vec2(80.0, 0.0)), floor, Color::WHITE));
    // The horizon is at 60 - 150 / tan(80°), which is 33.5.
    render("tilt-floor", &list).assert_coverage(|at| (at.y < 33.0 || at.y > 60.0).then(|| f32::from(at.y > 60.0)));
    let edge_on = paint(160, 120, |painter| {
        painter.transform(Affine2::from_angle(0.2));
        painter.block(tilted(vec2(0.0, 90.0)), CARD, Color::WHITE);
    });
    render("tilt-edge-on", &edge_on).assert_coverage(|_| Some(0.0));
}

#[test]
fn particles_in_world_space_stay_behind_a_tilted_node_that_moves() {
    let emitter = Emitter::new().once(1).lifetime(9).speed(0).size(8);
    let asset = EffectAsset::new(emitter.space(Space::World), &Resources::default()).unwrap();
    let mut player = EffectPlayer::new(&asset);
    let mut frame = |moved: f32| {
        paint(160, 120, |painter| {
            painter.translate(vec2(moved, 0.0));
            painter.with_look(tilted(vec2(1.0, 0.0)), CARD, |painter| player.show(painter, CARD, 0.1));
        })
    };
    frame(0.0);
    let list = frame(20.0);
    assert!(list.alpha_at(CARD.center()) > 0.5);
    assert_eq!(list.alpha_at(CARD.center() + vec2(20.0, 0.0)), 0.0);
}
