//! What is painted once and drawn later: recorded masks, and the segments of a resumed list.

use emberlay::{Clip, Color, DrawList, Mask, MaskShape, Outline, Painter, RecordingId, Rect, Vertex, Viewport};
use glam::{Vec2, vec2, vec3};

use crate::harness::{WholeScreen, paint, render};

const ID: RecordingId = RecordingId(7);
const LEFT: Rect = Rect::xywh(0.0, 0.0, 16.0, 32.0);
const RIGHT: Rect = Rect::xywh(16.0, 0.0, 16.0, 32.0);
const BAR: Rect = Rect::xywh(4.0, 8.0, 24.0, 8.0);

#[test]
fn masks_share_a_recording_and_combine_it_with_other_shapes() {
    let list = paint(32, 32, |painter| {
        painter.record_mask(ID, |painter| painter.fill(BAR, Color::WHITE.with_alpha(0.25)));
        for mask in [Mask::new(MaskShape::recorded(LEFT, ID)), Mask::new(RIGHT).without(MaskShape::recorded(RIGHT, ID))]
        {
            painter.scoped(|painter| {
                painter.mask(&mask);
                painter.whiten();
            });
        }
    });
    assert_eq!(list.layers().len(), 2);
    render("recorded-mask", &list).assert_coverage(|at| {
        let recorded = if BAR.contains(at) { 0.25 } else { 0.0 };
        Some(if LEFT.contains(at) { recorded } else { 1.0 - recorded })
    });
}

#[test]
fn a_shape_is_its_box_with_no_recording_and_empty_within_its_own() {
    let masked = |painter: &mut Painter| {
        painter.mask(&Mask::new(MaskShape::recorded(LEFT, ID)));
        painter.whiten();
    };
    render("unrecorded-mask", &paint(32, 32, masked)).assert_coverage(|at| Some(LEFT.contains(at).into()));
    let circular = paint(32, 32, |painter| {
        painter.record_mask(ID, masked);
        masked(painter);
    });
    assert!(circular.draws().is_empty());
}

#[test]
fn a_replayed_segment_looks_as_if_it_had_been_painted_there() {
    let group = |painter: &mut Painter| {
        painter.clip(Clip::new(Rect::xywh(2.0, 2.0, 28.0, 28.0)).with_radius(10.0));
        painter.opacity(0.8);
        painter.isolate();
        painter.whiten();
    };
    let around = |painter: &mut Painter| {
        painter.fill(BAR, Color::hex(0xff0000));
        painter.clip(Clip::new(Rect::xywh(0.0, 0.0, 24.0, 32.0)).with_softness(vec2(0.0, 12.0)));
        painter.opacity(0.7);
    };
    let mut segment = None;
    let mut list = paint(32, 32, |painter| {
        painter.whiten();
        segment = Some(painter.split());
        painter.scoped(group);
        painter.split();
        painter.whiten();
    });
    let mut painter = Painter::resume(&mut list, Viewport::new(32, 32));
    around(&mut painter);
    painter.replay(segment.unwrap());
    painter.finish();
    let direct = paint(32, 32, |painter| {
        around(painter);
        group(painter);
    });
    render("replayed", &list).assert_same(&render("not-replayed", &direct));
}

#[test]
fn an_outline_that_only_the_second_step_uses_is_rasterised_once() {
    let mask = Mask::new(MaskShape::outline(&Outline::polygon(&[Vec2::ZERO, Vec2::X * 9.0, Vec2::Y * 9.0]).unwrap()));
    let mut list = DrawList::default();
    let [first, second] = [(); 2].map(|()| {
        Painter::new(&mut list, Viewport::new(32, 32)).finish();
        Painter::resume(&mut list, Viewport::new(32, 32)).mask(&mask);
        list.textures()[0].source.id()
    });
    assert_eq!(first, second);
}

#[test]
fn triangles_are_clipped_and_those_with_a_missing_corner_are_skipped() {
    let vertices =
        [(0.0, 0.0), (32.0, 0.0), (0.0, 32.0)].map(|(x, y)| Vertex::new(vec3(x, y, 0.0), Vec2::ZERO, [255; 4]));
    let list = paint(32, 32, |painter| {
        painter.clip(LEFT);
        assert!(painter.leaves_whole(LEFT) && !painter.leaves_whole(BAR));
        painter.triangles(&vertices, &[1, 2, 3, 0, 1, 2, 0], Color::WHITE);
        painter.triangles(&[Vertex::new(vec3(32.0, 32.0, 0.0), Vec2::ZERO, [255; 4])], &[], Color::WHITE);
    });
    render("triangles", &list)
        .assert_coverage(|at| (at.x + at.y != 32.0).then(|| (at.x < 16.0 && at.x + at.y < 32.0).into()));
}
