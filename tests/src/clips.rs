//! Clips: rectangles, corners, soft edges, transforms and scale.

use emberlay::{Clip, Color, DrawList, Painter, Rect, Sides, Viewport};
use glam::{Affine2, Mat2, Vec2, vec2};

use crate::harness::{WholeScreen, art, paint, paint_in, render};

const BOX: Rect = Rect::xywh(16.0, 12.0, 64.0, 48.0);

fn under(set_up: impl FnOnce(&mut Painter)) -> DrawList {
    paint(96, 72, |painter| {
        set_up(painter);
        painter.whiten();
    })
}

/// 1 or 0, or nothing within a pixel of the edge. `depth` is the distance inside.
fn away_from_edge(depth: f32) -> Option<f32> {
    (depth.abs() > 1.0).then_some(f32::from(depth > 0.0))
}

fn depth_in(rect: Rect, at: Vec2) -> f32 {
    (at - rect.min).min(rect.max - at).min_element()
}

#[test]
fn nested_rectangles_intersect_on_the_axes_that_they_cut() {
    let list = under(|painter| {
        painter.clip(Clip::new(BOX).only_y());
        painter.clip(Clip::new(Rect::xywh(40.0, 30.0, 50.0, 2.0)).only_x());
    });
    assert!(list.links().is_empty());
    render("clip-axes", &list).assert_coverage(|at| Some(Rect::xywh(40.0, 12.0, 50.0, 48.0).contains(at).into()));
}

#[test]
fn each_corner_has_its_own_radius() {
    let radii = [0.0, 8.0, 16.0, 24.0];
    let pictures = render("clip-corners", &under(|painter| painter.clip(Clip::new(BOX).with_radius(radii))));
    pictures.assert_coverage(|at| {
        let corner = (0..4).min_by(|&a, &b| BOX.corners()[a].distance(at).total_cmp(&BOX.corners()[b].distance(at)))?;
        let beyond = (at - BOX.center()).abs() - (BOX.size() / 2.0 - radii[corner]);
        away_from_edge(radii[corner] - beyond.max(Vec2::ZERO).length() - beyond.max_element().min(0.0))
    });
    pictures.assert_agree_everywhere();
}

#[test]
fn each_side_has_its_own_softness_and_padding() {
    let softness = Sides { left: 20.0, top: 0.0, right: 5.0, bottom: 10.0 };
    let padding = Sides { left: -8.0, top: 4.0, right: 0.0, bottom: 2.0 };
    let list = under(|painter| painter.clip(Clip::new(BOX).with_softness(softness).with_padding(padding)));
    render("clip-soft", &list).assert_coverage(|at| {
        let top = f32::from(at.y > 16.0);
        Some(((at.x - 8.0) / 20.0).min((80.0 - at.x) / 5.0).min((58.0 - at.y) / 10.0).min(top))
    });
}

#[test]
fn soft_clips_multiply_mirrored_and_however_many() {
    let list = under(|painter| {
        for side in 0..5 {
            painter.transform(Affine2::from_cols(Vec2::NEG_X, Vec2::Y, vec2(96.0, 0.0)));
            painter.clip(Clip::new(BOX).with_softness(Sides { left: 10.0 + 8.0 * side as f32, ..Sides::ZERO }));
        }
    });
    render("clip-soft-nested", &list).assert_coverage(|at| {
        let inside = [80.0 - at.x, at.x - 16.0];
        let ramps = (0..5).map(|side| (inside[side % 2] / (10.0 + 8.0 * side as f32)).clamp(0.0, 1.0));
        Some(ramps.product::<f32>() * f32::from(BOX.contains(at)))
    });
}

#[test]
fn a_clip_follows_rotation_scale_skew_and_mirroring() {
    let local = Rect::xywh(-8.0, -10.0, 24.0, 16.0);
    for (name, matrix) in [
        ("rotated", Mat2::from_scale_angle(Vec2::splat(2.0), 30f32.to_radians())),
        ("skewed", Mat2::from_cols(vec2(1.5, 0.0), vec2(0.9, 2.0))),
        ("mirrored", Mat2::from_scale_angle(vec2(-2.0, 1.5), 0.2)),
    ] {
        let transform = Affine2::from_mat2_translation(matrix, vec2(48.0, 36.0));
        let list = under(|painter| {
            painter.transform(transform);
            painter.clip(local);
        });
        let pictures = render(&format!("clip-{name}"), &list);
        pictures.assert_coverage(|at| away_from_edge(depth_in(local, transform.inverse().transform_point2(at))));
        pictures.assert_agree_everywhere();
    }
}

#[test]
fn an_edge_keeps_its_logical_place_at_any_scale() {
    for scale in [0.8, 1.0, 2.0] {
        let viewport = Viewport::new((100.0 * scale) as u32, (70.0 * scale) as u32).with_scale(scale);
        let list = paint_in(viewport, |painter| {
            painter.clip(Clip::new(Rect::xywh(20.0, 10.0, 60.0, 50.0)).with_softness(vec2(10.0, 0.0)));
            painter.whiten();
        });
        render(&format!("clip-scale-{scale}"), &list).assert_coverage(|at| {
            let at = at / scale;
            Some(((30.0 - (at.x - 50.0).abs()) / 10.0).min(f32::from((10.0..60.0).contains(&at.y))))
        });
    }
}

#[test]
fn a_clip_can_be_another_nodes_and_can_be_lifted() {
    let list = paint(96, 72, |painter| {
        let own = painter.target_from_local();
        painter.set_target_from_local(Affine2::from_translation(vec2(50.0, 0.0)));
        painter.clip(Rect::xywh(0.0, 0.0, 20.0, 72.0));
        painter.set_target_from_local(own);
        painter.fill(Rect::xywh(0.0, 0.0, 96.0, 30.0), Color::WHITE);
        painter.unmask();
        painter.fill(Rect::xywh(0.0, 40.0, 96.0, 32.0), Color::WHITE);
    });
    render("clip-elsewhere", &list)
        .assert_coverage(|at| Some(f32::from(at.y > 40.0 || Rect::xywh(50.0, 0.0, 20.0, 30.0).contains(at))));
}

#[test]
fn what_lies_outside_is_left_out_and_what_lies_inside_has_no_chain() {
    let sprite_at = |x| art::sprites([art::sprite(Rect::xywh(x, 30.0, 8.0, 8.0), Color::WHITE)]);
    let list = paint(96, 72, |painter| {
        painter.clip(Clip::new(BOX).with_radius(10.0).with_softness(4.0));
        for x in [0.0, 40.0, 76.0] {
            painter.geometry(&sprite_at(x), Affine2::IDENTITY, Color::WHITE);
        }
    });
    assert_eq!(list.shared_geometry().len(), 2);
    assert_eq!(list.draws().iter().map(|draw| draw.chain.len()).collect::<Vec<_>>(), [0, 1]);
}

#[test]
fn unbalanced_and_senseless_calls_spoil_nothing_else() {
    let list = paint(96, 72, |painter| {
        painter.restore();
        for bad in [f32::NAN, f32::INFINITY, -1.0, 0.0] {
            let square = Rect::xywh(0.0, 0.0, bad, bad);
            painter.scoped(|painter| {
                painter.clip(Clip::new(square).with_radius(bad).with_softness(bad));
                painter.transform(Affine2::from_scale(Vec2::splat(bad)));
                painter.opacity(bad);
                painter.save();
                painter.isolate();
                painter.fill(square, Color::WHITE);
                painter.border(square, bad, Color::new(bad, bad, bad, bad));
            });
        }
        painter.save();
        painter.clip(Rect::xywh(0.0, 0.0, 1.0, 1.0));
        painter.scoped(|painter| painter.restore());
        painter.restore();
        painter.fill(BOX, Color::WHITE);
        painter.save();
    });
    render("senseless", &list).assert_coverage(|at| Some(BOX.contains(at).into()));
}
