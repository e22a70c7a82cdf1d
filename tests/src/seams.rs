//! Edges that fills share, against the same painting drawn many times larger and averaged down.

use emberlay::{Clip, Color, ColorSpace, Corners, Gradient, Painter, Pixmap, Rect, RoundedRect, Viewport};
use glam::{Affine2, Vec2, vec2};

use crate::harness::{art, grey, paint, paint_in, render, render_on};

const SIZE: u32 = 72;
const FINER: u32 = 16;
const RED: Color = Color::new(1.0, 0.0, 0.0, 1.0);
const CARD: Rect = Rect::xywh(6.0, 6.0, 36.0, 34.0);
/// UI scales, and offsets in pixels. All put edges on sixteenths of a pixel, where the finer picture is exact.
const VIEWS: [(f32, Vec2); 4] =
    [(1.0, Vec2::ZERO), (1.0, vec2(0.5, 0.25)), (1.25, vec2(0.0, 0.125)), (0.75, vec2(0.3125, 0.875))];

/// Checks that no pixel is further than `most` levels from the mean over its area. The background is red.
#[track_caller]
fn assert_seamless(name: &str, most: u8, draw: impl Fn(&mut Painter)) {
    assert_seamless_where(name, most, |_| true, draw);
}

/// Checks the pixels whose mean `counts`.
#[track_caller]
fn assert_seamless_where(name: &str, most: u8, counts: fn(&[u8; 3]) -> bool, draw: impl Fn(&mut Painter)) {
    for (index, (scale, offset)) in VIEWS.into_iter().enumerate() {
        let list = |finer: u32| {
            paint_in(Viewport::new(SIZE * finer, SIZE * finer).with_scale(scale * finer as f32), |painter| {
                painter.translate(offset / scale);
                draw(painter);
            })
        };
        let mut fine = Pixmap::default();
        emberlay_cpu::Renderer::new().render(&list(FINER), RED, ColorSpace::Gamma, &mut fine).unwrap();
        let mean = |x: u32, y: u32, channel: usize| {
            let places = (0..FINER * FINER).map(|at| (y * FINER + at / FINER) * SIZE * FINER + x * FINER + at % FINER);
            let sum: u32 = places.map(|place| u32::from(fine.pixels()[place as usize][channel])).sum();
            (sum as f32 / (FINER * FINER) as f32).round() as u8
        };
        let means: Vec<_> =
            (0..SIZE * SIZE).map(|at| [0, 1, 2].map(|channel| mean(at % SIZE, at / SIZE, channel))).collect();
        render_on(&format!("seams-{name}-{index}"), &list(1), RED, ColorSpace::Gamma)
            .assert_pixels_within(most, |x, y| Some(means[(y * SIZE + x) as usize]).filter(counts));
    }
}

fn cells(columns: u32, rows: u32) -> impl Iterator<Item = Rect> {
    let cell = move |at: u32| Rect::xywh((6 + at % columns * 9) as f32, (6 + at / columns * 7) as f32, 9.0, 7.0);
    (0..columns * rows).map(cell)
}

#[test]
fn cells_that_touch_show_no_background_in_any_order() {
    let blue = Color::hex(0x0080ff);
    assert_seamless("grid", 2, |painter| cells(4, 4).for_each(|cell| painter.fill(cell, blue)));
    assert_seamless("grid-shuffled", 2, |painter| {
        let all: Vec<_> = cells(4, 4).collect();
        (0..16).for_each(|at| painter.fill(all[at * 7 % 16], blue));
    });
}

#[test]
fn a_row_of_colours_and_opacities_is_exact() {
    let colors = [Color::WHITE, Color::BLACK.with_alpha(0.5), Color::hex(0x00ff00).with_alpha(0.8), Color::BLACK];
    assert_seamless("row", 2, |painter| cells(4, 1).zip(colors).for_each(|(cell, color)| painter.fill(cell, color)));
    assert_seamless("row-faded", 2, |painter| {
        painter.opacity(0.6);
        cells(4, 1).for_each(|cell| painter.fill(cell, Color::WHITE));
    });
}

#[test]
fn images_and_gradients_that_touch_show_no_background() {
    let image = art::image(8, 8, |_, _| [0, 200, 200, 255]);
    let (sliced, cyan) = (image.clone().with_border(2.0), Color::from_rgba8([0, 200, 200, 255]));
    let gradient = Gradient::linear(Vec2::ZERO, Vec2::X, &[(0.0, cyan), (1.0, cyan)]);
    assert_seamless("images", 2, |painter| {
        for (cell, at) in cells(4, 3).zip(0..) {
            match at % 3 {
                0 => painter.fill(cell, &image),
                1 => painter.fill(cell, &sliced),
                _ => painter.fill(cell, &gradient),
            }
        }
    });
}

#[test]
fn isolated_cells_that_touch_show_no_background() {
    assert_seamless("isolated", 2, |painter| {
        for cell in cells(3, 2) {
            painter.scoped(|painter| {
                painter.clip(cell);
                painter.isolate();
                painter.fill(cell, Color::hex(0x0080ff));
                painter.fill(Rect::new(cell.min, cell.center().round()), Color::WHITE);
            });
        }
    });
}

#[test]
fn a_fill_that_lies_on_another_leaves_no_rim() {
    assert_seamless("cover", 2, |painter| {
        painter.fill(CARD, Color::WHITE);
        painter.fill(CARD, Color::BLACK);
    });
    assert_seamless("square-border", 2, |painter| {
        painter.fill(CARD, Color::WHITE);
        painter.border(CARD, 4.0, Color::BLACK.with_alpha(0.7));
    });
}

#[test]
fn a_tall_panel_is_mended_only_beside_its_neighbours() {
    let list = paint(40, 40, |painter| {
        painter.fill(Rect::xywh(2.0, 2.0, 10.5, 30.0), Color::WHITE);
        painter.fill(Rect::xywh(12.5, 2.0, 10.0, 8.0), Color::WHITE);
        painter.fill(Rect::xywh(12.5, 20.0, 10.0, 6.0), Color::WHITE);
        painter.fill(Rect::xywh(2.0, 28.0, 10.5, 4.0), Color::BLACK);
    });
    let expected = |y| match y {
        2..10 | 20..26 => 1.0,
        10..20 | 26..28 => 0.5,
        _ => 0.0,
    };
    render("seams-panel", &list).assert_pixels(|x, y| (x == 12).then(|| grey(expected(y))));
}

/// The coverage of an arc goes by distance, which is this many levels from the area; a rim or a seam is up to 64.
const ON_ARCS: u8 = 20;

#[test]
fn round_corners_leave_no_rim() {
    let card = RoundedRect::new(CARD, 10.0);
    assert_seamless("round-border", ON_ARCS, |painter| {
        painter.fill(card, Color::hex(0x00ffff));
        painter.border(card, 3.0, RED);
    });
    assert_seamless("round-header", ON_ARCS, |painter| {
        painter.clip(card);
        painter.fill(card, Color::hex(0x00ffff));
        painter.fill(Rect::xywh(6.0, 6.0, 36.0, 14.0), RED);
    });
    assert_seamless("round-rows", ON_ARCS, |painter| {
        painter.clip(card);
        painter.fill(card, Color::hex(0x00ffff));
        cells(4, 5).for_each(|cell| painter.fill(cell, RED));
    });
    assert_seamless("progress", ON_ARCS, |painter| {
        painter.fill(RoundedRect::new(Rect::xywh(6.0, 6.0, 40.0, 12.0), 6.0), Color::hex(0x00ffff));
        painter.fill(RoundedRect::new(Rect::xywh(6.0, 6.0, 26.0, 12.0), 6.0), RED);
    });
}

#[test]
fn round_tabs_and_what_lies_in_a_border_show_no_background() {
    let cyan = Color::hex(0x00ffff);
    assert_seamless("tabs", ON_ARCS, |painter| {
        painter.fill(RoundedRect::new(Rect::xywh(6.0, 6.0, 19.0, 20.0), Corners::from([8.0, 0.0, 0.0, 8.0])), cyan);
        painter.fill(RoundedRect::new(Rect::xywh(25.0, 6.0, 19.0, 20.0), Corners::from([0.0, 8.0, 8.0, 0.0])), cyan);
    });
    assert_seamless("inlay", ON_ARCS, |painter| {
        painter.border(RoundedRect::new(CARD, 12.0), 4.0, cyan);
        painter.fill(RoundedRect::new(CARD.expand(Vec2::splat(-4.0)), 8.0), cyan);
    });
}

#[test]
fn an_edge_that_a_clip_repeats_is_anti_aliased_once() {
    assert_seamless("clipped", ON_ARCS, |painter| {
        painter.clip(RoundedRect::new(CARD, 10.0));
        painter.fill(CARD, Color::hex(0x00ffff));
    });
    assert_seamless("soft-list", 12, |painter| {
        painter.clip(Clip::new(CARD).with_softness(vec2(0.0, 12.0)));
        cells(4, 5).for_each(|cell| painter.fill(cell, Color::hex(0x00ffff)));
    });
}

#[test]
fn turned_cells_and_borders_show_no_seam() {
    let turn = Affine2::from_angle_translation(0.3, vec2(12.0, -4.0));
    assert_seamless_where(
        "turned-row",
        2,
        |mean| mean[0] == 0,
        |painter| {
            painter.transform(turn);
            cells(4, 1).for_each(|cell| painter.fill(cell, Color::hex(0x00ffff)));
        },
    );
    assert_seamless("turned-border", ON_ARCS, |painter| {
        painter.transform(turn);
        painter.fill(RoundedRect::new(CARD, 8.0), Color::hex(0x00ffff));
        painter.border(RoundedRect::new(CARD, 8.0), 3.0, RED);
    });
}

#[test]
fn a_slow_scroll_moves_a_shared_edge_evenly() {
    for step in 0..=20 {
        let share = step as f32 / 20.0;
        let list = paint(8, 12, |painter| {
            painter.translate(vec2(0.0, share));
            painter.fill(Rect::xywh(0.0, 1.0, 8.0, 4.0), Color::WHITE);
            painter.fill(Rect::xywh(0.0, 5.0, 8.0, 4.0), Color::BLACK);
        });
        render_on("seams-scroll", &list, RED, ColorSpace::Gamma).assert_pixel(3, 5, grey(share));
    }
}

#[test]
fn mending_costs_no_draw_call_and_leaves_lone_fills_whole() {
    let list = paint_in(Viewport::new(SIZE, SIZE).with_scale(1.3), |painter| {
        cells(4, 4).for_each(|cell| painter.fill(RoundedRect::new(cell.expand(Vec2::NEG_ONE), 2.0), Color::WHITE));
    });
    assert_eq!(list.draws().len(), 16);
    let list = paint_in(Viewport::new(SIZE, SIZE).with_scale(1.3), |painter| {
        painter.fill(RoundedRect::new(CARD, 8.0), Color::WHITE);
        painter.border(RoundedRect::new(CARD, 8.0), 2.0, RED);
    });
    assert_eq!((list.batches().len(), list.layers().len()), (1, 1));
}
