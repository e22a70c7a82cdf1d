//! What each filter draws.

use emberlay::{
    Blend, Clip, Color, ColorSpace, Look, Material, OwnCoverage, Rect, Resources, Threshold, Viewport, look::*,
    particles::Gradient,
};
use glam::{Affine2, Vec2, vec2};

use super::{Looks, blurred, center, every_filter};
use crate::harness::{art, grey, paint, paint_in, render, render_on};

const BOX: Rect = Rect::xywh(40.0, 30.0, 80.0, 60.0);
const COLUMNS: u32 = 9;
const CELL: f32 = 80.0;

fn cell(index: usize) -> Rect {
    let corner = vec2((index as u32 % COLUMNS) as f32, (index as u32 / COLUMNS) as f32) * CELL;
    Rect::from_center_size(corner + CELL / 2.0, vec2(48.0, 44.0))
}

#[test]
fn every_filter_changes_a_card_and_is_drawn_as_it_is_defined() {
    let filters = every_filter();
    let sheet = |is_filtered: bool| {
        paint_in(Viewport::new(720, 480).with_time(0.7), |painter| {
            for (index, filter) in filters.iter().enumerate() {
                let look = if is_filtered { filter.clone().into() } else { Look::new() };
                painter.with_look(look, cell(index), |painter| painter.card(cell(index)));
            }
        })
    };
    for (space, background) in [(ColorSpace::Gamma, Color::hex(0x303440)), (ColorSpace::Linear, Color::hex(0xd0ccc0))] {
        let list = sheet(true);
        let pictures = render_on(&format!("filters-{space:?}"), &list, background, space);
        let plain = render_on(&format!("filters-none-{space:?}"), &sheet(false), background, space);
        for (picture, plain) in pictures.iter().zip(plain.iter()) {
            let differs = |(x, y): (u32, u32)| (0..3).any(|i| picture.rgb(x, y)[i].abs_diff(plain.rgb(x, y)[i]) > 8);
            let mut changes = vec![0; 54];
            picture
                .places()
                .filter(|&at| differs(at))
                .for_each(|(x, y)| changes[(y / 80 * COLUMNS + x / 80) as usize] += 1);
            for (filter, count) in filters.iter().zip(changes) {
                assert!(count > 20, "{filter:?} changes {count} pixels of {}", picture.name);
            }
        }
        // Layers hold 8 bits, which the definition does not round to.
        pictures.assert_pixels_within(6, |x, y| {
            (x % 16 == 3 && y % 20 == 1).then(|| {
                let color = list.color_at(center(x, y), background, space);
                color.truncate().to_array().map(|channel| (space.encode(channel) * 255.0).round() as u8)
            })
        });
    }
}

#[test]
fn a_blur_is_a_gaussian_at_every_deviation() {
    for deviation in [0.6, 1.0, 2.4, 2.5, 3.5, 5.9, 6.0, 11.0, 33.0, 70.0] {
        let list = paint(160, 120, |painter| painter.block(Filter::Blur(deviation), BOX, Color::WHITE));
        // A pixel is the mean over its square, which the Gaussian of a small blur does not hide.
        let tolerance = if deviation < 1.0 { 10 } else { 5 };
        render(&format!("blur-{deviation}"), &list).assert_pixels_within(tolerance, |x, y| {
            (x == 45 || y == 60).then(|| grey(blurred(BOX, Vec2::splat(deviation), center(x, y))))
        });
    }
}

#[test]
fn a_large_picture_is_blurred_more_coarsely() {
    // Its edges lie at each place within the coarser texels.
    let large = Rect::xywh(41.0, 43.0, 601.0, 515.0);
    for deviation in [2.0, 3.9, 4.0, 9.0, 60.0] {
        let list = paint(680, 600, |painter| painter.block(Filter::Blur(deviation), large, Color::WHITE));
        render(&format!("blur-large-{deviation}"), &list).assert_pixels_within(8, |x, y| {
            (x == 300 || y == 300).then(|| grey(blurred(large, Vec2::splat(deviation), center(x, y))))
        });
    }
}

#[test]
fn a_blur_follows_an_uneven_scale_and_a_turn() {
    let place = Affine2::from_scale_angle_translation(vec2(1.5, -0.5), 0.5, vec2(80.0, 60.0));
    let node = Rect::from_center_size(Vec2::ZERO, vec2(50.0, 70.0));
    let list = paint(160, 120, |painter| {
        painter.transform(place);
        painter.block(Filter::Blur(8.0), node, Color::WHITE);
    });
    render("blur-turned", &list).assert_pixels_within(5, |x, y| {
        (x % 5 == 0 && y % 5 == 0)
            .then(|| grey(blurred(node, Vec2::splat(8.0), place.inverse().transform_point2(center(x, y)))))
    });
}

#[test]
fn a_layer_larger_than_the_largest_texture_is_still_blurred() {
    let wide = Rect::xywh(-300.0, 20.0, 2600.0, 20.0);
    let list = paint(2040, 60, |painter| painter.block(Filter::Blur(4.0), wide, Color::WHITE));
    assert!(list.layers()[0].bounds.size().x > 2048.0);
    render("blur-wide", &list)
        .assert_pixels_within(5, |x, y| (x % 509 == 0).then(|| grey(blurred(wide, Vec2::splat(4.0), center(x, y)))));
}

#[test]
fn a_shadow_lies_outside_the_nodes_own_clip_and_is_cut_by_its_list() {
    let shadow = Shadow::new().offset(vec2(10.0, 50.0)).blur(3.0).color(Color::WHITE);
    let list = paint(160, 160, |painter| {
        // The node itself is wholly outside.
        painter.clip(Rect::xywh(0.0, 95.0, 100.0, 65.0));
        painter.look_with(&Look::from(shadow), BOX, &Resources::default(), |painter, part, _| {
            if part == OwnCoverage::Clip {
                painter.clip(BOX);
            }
        });
        painter.fill(BOX.expand(Vec2::splat(25.0)), Color::BLACK);
    });
    let moved = Rect::xywh(50.0, 80.0, 80.0, 60.0);
    render("shadow-in-a-list", &list).assert_pixels_within(5, |x, y| {
        (x % 3 == 0 && y % 3 == 0)
            .then(|| grey(f32::from(x < 100 && y >= 95) * blurred(moved, Vec2::splat(3.0), center(x, y))))
    });
}

#[test]
fn an_outline_has_the_greatest_alpha_within_its_width() {
    for width in [1.0, 3.0, 4.5, 20.0, 34.0] {
        let outline = Outline::new().width(width).color(Color::WHITE);
        let list = paint(160, 130, |painter| painter.block(outline, BOX, Color::BLACK.with_alpha(0.6)));
        render(&format!("outline-{width}"), &list).assert_pixels_within(4, |x, y| {
            let distance = center(x, y).distance(center(x, y).clamp(BOX.min, BOX.max));
            let share = if distance == 0.0 { 0.6 * 0.4 } else { 0.6 * f32::from(distance < width) };
            // Only along a straight edge is the half pixel of smoothing that exact.
            let margin = if y == 60 && width <= 3.0 { 0.0 } else { 2.0 };
            (distance == 0.0 || (distance - width).abs() > margin).then(|| grey(share))
        });
    }
}

#[test]
fn colour_functions_act_on_srgb_in_either_space_and_on_light() {
    let color = Color::hex(0xc06020);
    for space in [ColorSpace::Gamma, ColorSpace::Linear] {
        let list = paint(48, 16, |painter| {
            let third = |index: f32| Rect::xywh(16.0 * index, 0.0, 16.0, 16.0);
            painter.block(Filter::Grayscale(1.0), third(0.0), color);
            painter.block(Look::from(Filter::Invert(1.0)).with(Filter::Posterize(3.0)), third(1.0), color);
            let light = Material::new().with_blend(Blend::Additive).with_tint(color);
            painter.with_look(Filter::Contrast(0.5), third(2.0), |painter| painter.fill(third(2.0), &light));
        });
        let expected = [[112; 3], [0, 128, 255], [96, 48, 16]];
        render_on(&format!("colour-functions-{space:?}"), &list, Color::BLACK, space)
            .assert_pixels(|x, _| Some(expected[x as usize / 16]));
    }
}

#[test]
fn a_filter_on_one_draw_gives_what_it_gives_through_a_layer() {
    let image = art::blob(32);
    let filters = every_filter();
    let sheet = |name: &str, through_layer: bool| {
        let list = paint(720, 480, |painter| {
            painter.clip(Clip::new(Rect::xywh(0.0, 0.0, 720.0, 480.0)).with_softness(60.0));
            for (index, filter) in filters.iter().enumerate() {
                painter.with_look(filter.clone(), cell(index), |painter| {
                    if through_layer {
                        painter.isolate();
                    }
                    painter.fill(cell(index), &image);
                });
            }
        });
        render(name, &list)
    };
    for (inline, layered) in sheet("filters-inline", false).iter().zip(sheet("filters-layered", true).iter()) {
        assert!(inline.difference(layered).is_within_scene_bounds(), "{:?}", inline.difference(layered));
    }
}

#[test]
fn a_gradient_fill_runs_across_the_box() {
    let fill = Fill::new().gradient(Gradient::new([(0.0, Color::BLACK), (1.0, Color::WHITE)])).by(Map::Angle(0.0));
    let list = paint(160, 120, |painter| painter.block(fill, BOX, Color::hex(0xff0000)));
    render("fill-gradient", &list)
        .assert_coverage(|at| Some(if BOX.contains(at) { (at.x - BOX.min.x) / BOX.size().x } else { 0.0 }));
}

#[test]
fn a_masking_overlay_fades_in_from_the_whole_picture() {
    let clear = Color::TRANSPARENT;
    let cases: [(Filter, f32); 3] = [
        (Fill::new().color(clear).mix(Mix::Mask).amount(0.25).into(), 0.75),
        (
            Detail::new().path("builtin:white").color(Color::WHITE.with_alpha(0.5)).mix(Mix::Mask).amount(0.5).into(),
            0.75,
        ),
        (Shine::new().mix(Mix::Mask).position(1.0).into(), 0.0),
    ];
    for (index, (filter, share)) in cases.into_iter().enumerate() {
        let list = paint(160, 120, |painter| painter.block(filter, BOX, Color::WHITE));
        render(&format!("overlay-mask-{index}"), &list).assert_pixel(80, 60, grey(share));
    }
}

#[test]
fn every_filter_survives_any_transform() {
    let node = Rect::from_center_size(Vec2::ZERO, Vec2::splat(8.0));
    let places = [(1.0, 45.0_f32), (-1.0, 90.0), (1e-6, 0.0), (1e9, 0.0)];
    for (filter, (scale, angle)) in every_filter().iter().flat_map(|filter| places.map(|place| (filter, place))) {
        let list = paint(16, 16, |painter| {
            painter.fill(Rect::xywh(0.0, 0.0, 8.0, 8.0), Color::WHITE);
            painter.transform(Affine2::from_scale_angle_translation(
                vec2(scale, scale.abs()),
                angle.to_radians(),
                Vec2::splat(8.0),
            ));
            painter.with_look(Look::new().backdrop([filter.clone()]), node, |_| {});
            // At a huge scale the content is a few pixels, which keeps the test quick.
            let content = Rect::from_center_size(Vec2::ZERO, node.size() / scale.abs().max(1.0));
            let is_quick = scale < 2.0 || !matches!(filter, Filter::Outline(_) | Filter::EdgeShine(_));
            painter.with_look(if is_quick { filter.clone().into() } else { Look::new() }, node, |it| {
                it.fill(content, Color::WHITE)
            });
        });
        let drawn =
            emberlay_cpu::Renderer::new().render(&list, Color::BLACK, ColorSpace::Gamma, &mut Default::default());
        assert!(drawn.is_ok(), "{filter:?} at {scale} and {angle}: {drawn:?}");
    }
}

#[test]
fn a_transition_starts_whole_and_ends_with_nothing_also_beyond_its_box() {
    use TransitionStyle::*;
    for (style, by) in
        [Fade, Cutoff, Dissolve, Melt, Burn].into_iter().zip([Map::Radial, Noise::new().into()].iter().cycle())
    {
        let at = |amount: f32| {
            let transition = Transition::new().style(style).by(by.clone()).amount(amount);
            render(
                &format!("transition-{style:?}-{amount}"),
                &paint(160, 120, |it| it.with_look(transition, BOX.inset(10.0), |it| it.fill(BOX, Color::WHITE))),
            )
        };
        at(1e-4).assert_coverage(|at| Some(f32::from(BOX.contains(at))));
        at(1.0).assert_coverage(|_| Some(0.0));
    }
    let cutoff = Transition::new().style(Cutoff).by(Map::Angle(0.0)).amount(0.25);
    render("transition-cutoff", &paint(160, 120, |painter| painter.block(cutoff, BOX, Color::WHITE)))
        .assert_coverage(|at| ((at.x - 60.0).abs() > 1.0).then(|| f32::from(BOX.contains(at) && at.x > 60.0)));
}

#[test]
fn a_shine_sweeps_by_itself_and_rests() {
    let shine = Shine::new().angle(0.0).color(Color::WHITE).duration(2.0).pause(1.0);
    let at = |time: f32| {
        let list = paint_in(Viewport::new(160, 120).with_time(time), |it| it.block(shine.clone(), BOX, Color::BLACK));
        render(&format!("shine-{time}"), &list)
    };
    at(4.0).assert_pixels_within(10, |x, y| (y == 60 && [50, 80, 110].contains(&x)).then(|| grey(f32::from(x == 80))));
    at(2.5).assert_coverage(|_| Some(0.0));
}

#[test]
fn a_soft_clip_of_the_node_acts_on_its_flattened_picture() {
    let list = paint(160, 120, |painter| {
        painter.look_with(&Look::from(Filter::Sepia(1e-4)), BOX, &Resources::default(), |painter, part, _| {
            if part == OwnCoverage::Clip {
                painter.clip(Clip::new(BOX).with_softness(vec2(40.0, 0.0)));
            }
        });
        painter.fill(BOX, Color::WHITE);
        painter.fill(BOX, Color::BLACK);
    });
    render("look-soft-clip", &list).assert_coverage(|_| Some(0.0));
}

#[test]
fn a_filtered_drawing_is_a_mask() {
    let list = paint(160, 120, |painter| {
        painter.drawn_mask(Threshold::NONE, |painter| painter.block(Filter::Blur(6.0), BOX, Color::BLACK));
        painter.fill(Rect::xywh(0.0, 0.0, 160.0, 120.0), Color::WHITE);
    });
    render_on("blurred-mask", &list, Color::BLACK, ColorSpace::Gamma)
        .assert_pixels_within(5, |x, y| (y == 40).then(|| grey(blurred(BOX, Vec2::splat(6.0), center(x, y)))));
}

#[test]
fn a_look_blends_as_a_whole() {
    let list = paint(16, 16, |painter| {
        let whole = Rect::xywh(0.0, 0.0, 16.0, 16.0);
        painter.with_look(Look::new().blend(Blend::Multiply), whole, |painter| {
            painter.fill(whole, Color::BLACK);
            painter.fill(whole, Color::hex(0x80ff00));
        });
    });
    render_on("look-blend", &list, Color::hex(0x808080), ColorSpace::Gamma).assert_pixel(8, 8, [64, 128, 0]);
}

/// Every number of every filter, one at a time.
#[test]
fn numbers_out_of_range_are_harmless_from_code() {
    fn set_number(value: &mut dyn emberlay::describe::Describe, left: &mut i32, to: f32) {
        if let Some(number) = value.downcast_mut::<f32>() {
            *number = if *left == 0 { to } else { *number };
            *left -= 1;
        }
        for index in 0.. {
            let Some(part) = value.part_mut(index) else { break };
            set_number(part, left, to);
        }
    }
    let node = Rect::xywh(4.0, 4.0, 8.0, 8.0);
    let mut renderer = emberlay_cpu::Renderer::new();
    let mut looks: Vec<Look> = every_filter().into_iter().map(Look::from).collect();
    looks.push(Look::new().tilt(vec2(20.0, 30.0)).backdrop([Filter::Blur(2.0), Shadow::new().into()]));
    let mut tried = 0;
    for (look, bad) in looks.iter().flat_map(|look| [f32::NAN, f32::INFINITY, -1.0].map(|bad| (look, bad))) {
        for index in 0.. {
            let (mut look, mut left) = (look.clone(), index);
            set_number(&mut look, &mut left, bad);
            if left >= 0 {
                break;
            }
            let list = paint(16, 16, |painter| painter.block(look.clone(), node, Color::WHITE));
            let drawn = renderer.render(&list, Color::BLACK, ColorSpace::Gamma, &mut Default::default());
            assert!(drawn.is_ok() && list.alpha_at(Vec2::splat(-5.0)) == 0.0, "{look:?}: {drawn:?}");
            tried += 1;
        }
    }
    assert!(tried > 1000, "{tried}");
}
