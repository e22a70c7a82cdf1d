//! Sort groups, batching and hit tests.

use emberlay::{Blend, Clip, Color, DrawList, HitId, Mask, MaskShape, Material, Painter, Rect, Sort};
use glam::vec2;

use crate::harness::{WholeScreen, art, paint, render};

const SQUARE: Rect = Rect::xywh(0.0, 0.0, 32.0, 32.0);

/// Draws something whose number shows in its colour and in hit tests.
fn mark(painter: &mut Painter, number: u8) {
    painter.fill(SQUARE, Color::from_rgba8([number, 0, 0, 255]));
    painter.hit_region(HitId(number.into()), SQUARE);
}

fn sorted(painter: &mut Painter, sort: Sort, draw: impl FnOnce(&mut Painter)) {
    painter.scoped(|painter| {
        painter.sort(sort);
        draw(painter);
    });
}

/// The marks in the order in which they are drawn, which hit tests must find backwards.
#[track_caller]
fn order_of(list: &DrawList) -> Vec<u8> {
    let marks = list.draws().iter().filter(|draw| draw.texture.is_none());
    let drawn: Vec<_> = marks.map(|draw| draw.tint.to_rgba8()[0]).collect();
    let hit: Vec<_> = hits(list, 4.0, 4.0).into_iter().rev().collect();
    assert_eq!(drawn, hit);
    drawn
}

fn hits(list: &DrawList, x: f32, y: f32) -> Vec<u8> {
    list.hits_at(vec2(x, y), 0.5).map(|id| id.0 as u8).collect()
}

#[test]
fn groups_go_by_queue_then_order_then_depth_then_tree() {
    let plain = Sort::default();
    let list = paint(32, 32, |painter| {
        sorted(painter, plain.with_queue(3001).with_order(-9), |painter| mark(painter, 9));
        sorted(painter, plain.with_order(1).with_z(50.0), |painter| mark(painter, 8));
        sorted(painter, plain.with_z(-1.0), |painter| mark(painter, 7));
        sorted(painter, plain, |painter| mark(painter, 5));
        mark(painter, 3);
        sorted(painter, plain.with_z(-0.0), |painter| mark(painter, 6));
        mark(painter, 4);
        sorted(painter, plain.with_z(1.0), |painter| mark(painter, 2));
        sorted(painter, plain.with_queue(2000).with_order(9), |painter| mark(painter, 1));
    });
    assert_eq!(order_of(&list), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
}

#[test]
fn an_inner_group_inherits_queue_and_order_and_adds_its_depth() {
    let plain = Sort::default();
    let list = paint(32, 32, |painter| {
        sorted(painter, plain.with_order(5).with_z(10.0), |painter| {
            sorted(painter, plain.with_z(-4.0), |painter| mark(painter, 4));
            mark(painter, 2);
        });
        sorted(painter, plain.with_order(5).with_z(7.0), |painter| mark(painter, 3));
        mark(painter, 1);
    });
    assert_eq!(order_of(&list), [1, 2, 3, 4]);
}

#[test]
fn a_group_stays_inside_an_isolated_one() {
    let list = paint(32, 32, |painter| {
        painter.scoped(|painter| {
            painter.isolate();
            sorted(painter, Sort::default().with_order(9), |painter| mark(painter, 2));
            mark(painter, 1);
        });
        mark(painter, 3);
    });
    assert_eq!(order_of(&list), [1, 2, 3]);
    render("sort-isolated", &list).assert_pixel(4, 4, [3, 0, 0]);
}

#[test]
fn a_group_keeps_its_clips_and_opacity() {
    let list = paint(32, 32, |painter| {
        painter.scoped(|painter| {
            painter.clip(Rect::xywh(0.0, 0.0, 16.0, 32.0));
            painter.opacity(0.5);
            sorted(painter, Sort::default().with_order(1), |painter| painter.whiten());
        });
        painter.fill(SQUARE, Color::BLACK);
    });
    render("sort-clipped", &list).assert_coverage(|at| Some(if at.x < 16.0 { 0.5 } else { 0.0 }));
}

#[test]
fn a_draw_joins_an_earlier_batch_only_past_what_it_does_not_overlap() {
    let shade = Material::new().with_blend(Blend::Multiply);
    let batches = |step: f32| {
        let list = paint(400, 32, |painter| {
            for _ in 0..10 {
                painter.fill(SQUARE, Color::WHITE);
                painter.fill(SQUARE, &shade);
                painter.translate(vec2(step, 0.0));
            }
        });
        list.batches().len()
    };
    assert_eq!([batches(40.0), batches(10.0)], [2, 20]);
}

#[test]
fn cards_of_three_layers_take_three_batches_in_all() {
    let layers = [Blend::Alpha, Blend::Multiply, Blend::Alpha].map(|blend| Material::new().with_blend(blend));
    let list = paint(400, 32, |painter| {
        for _ in 0..10 {
            layers.iter().for_each(|layer| painter.fill(SQUARE, layer));
            painter.translate(vec2(40.0, 0.0));
        }
    });
    assert_eq!(list.batches().len(), 3);
}

#[test]
fn a_click_in_a_hole_reaches_what_is_beneath() {
    let list = paint(32, 32, |painter| {
        mark(painter, 1);
        painter.mask(&Mask::new(SQUARE).without(MaskShape::ellipse(Rect::xywh(8.0, 8.0, 16.0, 16.0), 0.0)));
        painter.isolate();
        mark(painter, 2);
    });
    assert_eq!([hits(&list, 16.0, 16.0), hits(&list, 9.0, 9.0), hits(&list, 40.0, 9.0)], [vec![1], vec![2, 1], vec![]]);
}

#[test]
fn hits_follow_corners_soft_edges_and_drawn_alpha() {
    let list = paint(64, 32, |painter| {
        painter.hit_region(HitId(1), Clip::new(SQUARE).with_radius(12.0).with_softness(vec2(0.0, 4.0)));
        painter.hit_drawn(HitId(2));
        painter.fill(Rect::xywh(32.0, 0.0, 32.0, 32.0), &art::blob(32));
    });
    let found = [(3.0, 3.0), (16.0, 1.0), (16.0, 3.0), (48.0, 16.0), (48.0, 4.0)].map(|(x, y)| hits(&list, x, y));
    assert_eq!(found, [vec![], vec![], vec![1], vec![2], vec![]]);
    assert_eq!(list.hits_at(vec2(48.0, 4.0), 0.1).count(), 1);
}
