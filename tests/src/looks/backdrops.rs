//! Filters on what lies behind a node.

use emberlay::{
    Color, ColorSpace, DrawList, Look, Painter, Rect, RoundedRect, Sort, Viewport, list::OverBudget, look::Filter,
};
use glam::{Vec2, vec2};

use super::{Looks, blurred, center};
use crate::harness::{grey, paint, render, render_on};

const PANE: Rect = Rect::xywh(30.0, 20.0, 100.0, 60.0);
const STRIPE: Rect = Rect::xywh(20.0, -100.0, 50.0, 300.0);

fn frost(painter: &mut Painter, filter: Filter, pane: Rect) {
    painter.with_look(Look::new().backdrop([filter]), pane, |_| {});
}

#[test]
fn a_backdrop_blurs_what_is_behind_it_also_from_beyond_its_box() {
    let list = paint(160, 100, |painter| {
        painter.fill(STRIPE, Color::WHITE);
        frost(painter, Filter::Blur(9.0), PANE);
        painter.fill(Rect::xywh(135.0, 0.0, 25.0, 100.0), Color::WHITE);
    });
    render("backdrop", &list).assert_pixels_within(4, |x, y| {
        let at = center(x, y);
        let sharp = f32::from(STRIPE.contains(at) || x >= 135);
        (y % 10 == 0).then(|| grey(if PANE.contains(at) { blurred(STRIPE, Vec2::splat(9.0), at) } else { sharp }))
    });
}

#[test]
fn the_edge_of_the_screen_goes_on_and_the_background_counts() {
    let screen = Rect::xywh(0.0, 0.0, 600.0, 500.0);
    for space in [ColorSpace::Gamma, ColorSpace::Linear] {
        let list = paint(600, 500, |painter| {
            painter.with_look(Look::new().backdrop([Filter::Blur(20.0), Filter::Invert(1.0)]), screen, |_| {});
        });
        render_on(&format!("backdrop-edge-{space:?}"), &list, Color::hex(0x2080c0), space)
            .assert_pixels(|_, _| Some([0xdf, 0x7f, 0x3f]));
    }
}

#[test]
fn a_backdrop_replaces_what_is_translucent_by_its_coverage() {
    let paint_all = |painter: &mut Painter| {
        painter.fill(Rect::xywh(0.0, 0.0, 160.0, 100.0), Color::WHITE.with_alpha(0.5));
        painter.opacity(0.5);
        frost(painter, Filter::Invert(1.0), PANE);
    };
    let isolated = paint(160, 100, |painter| {
        painter.isolate();
        paint_all(painter);
    });
    render_on("backdrop-in-a-group", &isolated, Color::hex(0xff0000), ColorSpace::Gamma).assert_pixel(
        80,
        50,
        [191, 64, 64],
    );
    for picture in
        render_on("backdrop-on-nothing", &paint(160, 100, paint_all), Color::TRANSPARENT, ColorSpace::Gamma).iter()
    {
        let [red, .., alpha] = picture.rgba(80, 50);
        assert!(red.abs_diff(64) <= 2 && alpha.abs_diff(128) <= 2, "{}: {red} and {alpha}", picture.name);
    }
}

#[test]
fn a_backdrop_sees_what_is_sorted_before_it_and_earlier_backdrops() {
    let list = paint(160, 100, |painter| {
        frost(painter, Filter::Invert(1.0), PANE);
        painter.split();
        frost(painter, Filter::Brightness(0.5), Rect::xywh(60.0, 40.0, 100.0, 60.0));
        painter.sort(Sort::default().with_z(1.0));
        painter.fill(Rect::xywh(140.0, 0.0, 20.0, 100.0), Color::WHITE);
    });
    let pictures = render("backdrop-order", &list);
    for (x, y, share) in [(40, 30, 1.0), (100, 60, 0.5), (150, 90, 0.5), (150, 10, 1.0), (100, 90, 0.0)] {
        pictures.assert_pixel(x, y, grey(share));
    }
}

#[test]
fn a_backdrop_has_the_corners_and_the_tilt_of_its_node() {
    let list = paint(160, 100, |painter| {
        let look = Look::new().backdrop([Filter::Invert(1.0)]).tilt(vec2(0.0, 60.0)).perspective(1e6);
        painter.look(&look, RoundedRect::new(PANE, 20.0), &Default::default());
    });
    let pictures = render("backdrop-tilted", &list);
    for (x, y, share) in [(80, 50, 1.0), (57, 50, 1.0), (52, 50, 0.0), (56, 21, 0.0), (80, 22, 1.0)] {
        pictures.assert_pixel(x, y, grey(share));
    }
}

#[test]
fn a_tall_stack_of_backdrops_is_refused() {
    let list = paint(16, 16, |painter| (0..2000).for_each(|_| frost(painter, Filter::Invert(1.0), Rect::UNIT)));
    assert_eq!(list.check_budget(), Err(OverBudget::Backdrops));
}

#[test]
fn a_deferred_backdrop_sees_what_the_second_step_draws_before_it() {
    let viewport = Viewport::new(160, 100);
    let beside = |left: f32| Rect::xywh(left, 0.0, 20.0, 100.0);
    let widget = |painter: &mut Painter| {
        frost(painter, Filter::Invert(1.0), Rect::xywh(150.0, 0.0, 10.0, 10.0));
        painter.fill(beside(8.0), Color::hex(0xff0000));
        frost(painter, Filter::Blur(9.0), PANE);
        painter.fill(beside(132.0), Color::hex(0x00ff00));
    };
    let host = |painter: &mut Painter| {
        painter.fill(Rect::xywh(60.0, 0.0, 30.0, 100.0), Color::WHITE);
        // It leaves nothing of the first backdrop.
        painter.clip(Rect::xywh(0.0, 30.0, 160.0, 70.0));
        painter.opacity(0.8);
    };
    let whole = paint(160, 100, |painter| {
        host(painter);
        widget(painter);
    });

    let mut stepped = DrawList::default();
    let segment = Painter::new(&mut stepped, viewport).scoped(|painter| {
        painter.defer_backdrops();
        let segment = painter.split();
        widget(painter);
        segment
    });
    let (own, source) = stepped.deferred_backdrops().last().unwrap();
    assert!(own == segment && source.contains_rect(PANE.expand(Vec2::splat(18.0))));
    Painter::resume(&mut stepped, viewport).scoped(|painter| {
        host(painter);
        painter.replay(segment);
    });
    render("backdrop-deferred", &stepped).assert_same(&render("backdrop-in-one-step", &whole));
}
