//! How the wgpu renderer shares draws out among calls and forms of its shader, none of which may show.

use emberlay::{Clip, Color, ColorSpace, DrawList, Mask, Material, Painter, Rect, RoundedRect};
use glam::{Affine2, Vec2, vec2};

use crate::harness::{art, for_each_gpu, paint, render_on};

const SCREEN: Rect = Rect::xywh(0.0, 0.0, 320.0, 240.0);

fn on_screen(draw: impl FnOnce(&mut Painter)) -> DrawList {
    paint(SCREEN.max.x as u32, SCREEN.max.y as u32, draw)
}

/// Sprites in rows all over the screen and beyond, which do not overlap.
fn crowd(painter: &mut Painter, count: u32) {
    let cell = (360.0 * 280.0 / count as f32).sqrt();
    let columns = (360.0 / cell) as u32;
    let corner = |index: u32| vec2((index % columns) as f32, (index / columns) as f32) * cell - 20.3;
    let places = (0..count).map(|index| Rect::new(corner(index), corner(index) + cell - 1.5));
    painter.geometry(&art::sprites(places.map(|at| art::sprite(at, Color::WHITE))), Affine2::IDENTITY, &art::blob(32));
}

fn cut_off_icon(painter: &mut Painter) {
    let mut material = Material::new();
    material.cutoff = 0.5;
    painter.fill(Rect::xywh(10.0, 10.0, 20.0, 20.0), &material);
}

#[track_caller]
fn assert_calls(name: &str, list: &DrawList, calls: u32) {
    for space in [ColorSpace::Gamma, ColorSpace::Linear] {
        let pictures = render_on(&format!("calls-{name}-{space:?}"), list, Color::hex(0xe0e0d8), space);
        // A GPU filters faint texels coarsely, which linear light makes more of.
        let tolerance = if space == ColorSpace::Linear { 6 } else { 3 };
        pictures.assert_pixels_within(tolerance, |x, y| Some(pictures.0[0].rgb(x, y)));
    }
    for_each_gpu(|gpu| {
        let stats = gpu.render(list, Color::BLACK, ColorSpace::Gamma, &mut Default::default()).unwrap();
        assert_eq!(stats.draw_calls, calls, "{name}");
    });
}

#[test]
fn each_kind_of_shared_clip_and_mask_is_drawn_as_defined() {
    let panel = Rect::xywh(20.4, 30.7, 250.3, 170.6);
    type Cover<'a> = &'a dyn Fn(&mut Painter);
    let covers: [(_, Cover); 5] = [
        ("rect", &|painter| painter.clip(panel)),
        ("hole", &|painter| painter.mask(&Mask::new(Clip::new(panel).with_radius(40.0)).inverted())),
        ("image", &|painter| painter.mask(&Mask::image(panel, &art::blob(64)))),
        ("small-image", &|painter| painter.mask(&Mask::image(Rect::xywh(20.0, 20.0, 90.0, 90.0), &art::blob(128)))),
        // More than there are slots for.
        ("fades", &|painter| {
            (1..6).for_each(|depth| painter.clip(Clip::new(panel.inset(depth as f32 * 3.0)).with_softness(20.0)));
        }),
    ];
    for (name, cover) in covers {
        let list = on_screen(|painter| {
            cover(painter);
            crowd(painter, 300);
        });
        assert_calls(name, &list, 1);
    }
}

#[test]
fn a_list_of_rounded_items_between_other_draws_is_one_call() {
    let list = on_screen(|painter| {
        painter.fill(Rect::xywh(0.0, 0.0, 320.0, 12.5), Color::hex(0x802020));
        painter.scoped(|painter| {
            painter.clip(Clip::new(Rect::xywh(10.2, 30.5, 290.0, 170.3)).with_softness(vec2(0.0, 16.0)));
            painter.transform(Affine2::from_scale(Vec2::splat(1.3)));
            for index in 0..12 {
                let item = Rect::xywh((index % 4 * 60) as f32, (index / 4 * 56 + 10) as f32, 55.0, 50.0);
                painter.scoped(|painter| {
                    painter.clip(RoundedRect::new(item, 2.0 * index as f32));
                    painter.fill(item, Color::hex(0x283048));
                    painter.fill(item.inset(-6.0), &art::blob(32));
                });
            }
        });
        painter.fill(Rect::xywh(0.0, 220.5, 320.0, 20.0), Color::hex(0x208020));
    });
    assert_calls("list", &list, 1);
}

#[test]
fn a_wide_sprites_edge_is_the_same_beside_triangles() {
    let wide = art::sprites([art::sprite(Rect::xywh(-1400.0, 20.0, 1500.25, 50.0), Color::WHITE)]);
    let list = on_screen(|painter| {
        painter.geometry(
            &art::quad(Rect::xywh(200.0, 200.0, 8.0, 8.0), [Color::WHITE; 4]),
            Affine2::IDENTITY,
            Color::WHITE,
        );
        painter.geometry(&wide, Affine2::IDENTITY, Color::WHITE);
    });
    render_on("calls-wide", &list, Color::BLACK, ColorSpace::Gamma).assert_pixel(100, 40, [64; 3]);
}

#[test]
fn the_smoothed_tip_of_a_sliver_stays_in_its_clip() {
    let mut sliver = art::sprite(Rect::xywh(80.0, 99.5, 40.0, 2.0), Color::WHITE);
    sliver.up = vec2(-20.0, -2.0);
    let list = on_screen(|painter| {
        painter.clip(Rect::xywh(59.0, 0.0, 82.0, 240.0));
        painter.geometry(&art::sprites([sliver]), Affine2::IDENTITY, Color::WHITE);
    });
    render_on("calls-sliver", &list, Color::BLACK, ColorSpace::Linear)
        .assert_pixels_within(0, |x, _| (!(59..141).contains(&x)).then_some([0; 3]));
}

#[test]
fn a_bright_sprite_is_limited_before_it_is_faded() {
    let mut bright = Material::new().with_tint(Color::hex(0x804020));
    bright.intensity = 3.0;
    for opacity in [1.0, 0.5] {
        let list = on_screen(|painter| {
            painter.opacity(opacity);
            painter.geometry(&art::sprites([art::sprite(SCREEN, Color::WHITE)]), Affine2::IDENTITY, &bright);
        });
        let expected = [255.0, 192.0, 96.0].map(|level: f32| (level * opacity) as u8);
        render_on(&format!("calls-bright-{opacity}"), &list, Color::BLACK, ColorSpace::Gamma)
            .assert_pixel(9, 9, expected);
    }
}

#[test]
fn a_rare_draw_or_a_crowd_has_its_own_call_only_if_that_pays() {
    let beside = |first: fn(&mut Painter), particles, area: Rect| {
        on_screen(|painter| {
            first(painter);
            painter.clip(area);
            crowd(painter, particles);
        })
    };
    let corner = Rect::xywh(0.0, 0.0, 100.0, 100.0);
    let button = |painter: &mut Painter| {
        painter.border(RoundedRect::new(Rect::xywh(9.0, 9.0, 60.0, 30.0), 8.0), 2.0, Color::hex(0x808080))
    };
    assert_calls("rare-and-large", &beside(cut_off_icon, 100, SCREEN), 2);
    assert_calls("rare-and-small", &beside(cut_off_icon, 100, corner), 1);
    assert_calls("button-and-crowd", &beside(button, 2500, SCREEN), 2);
    assert_calls("button-and-few", &beside(button, 100, SCREEN), 1);
}
