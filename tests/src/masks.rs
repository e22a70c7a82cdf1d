//! Masks, opacity and isolated groups.

use emberlay::{
    Blend, Clip, Color, ColorSpace, DrawList, Filter, Gradient, Image, Mask, MaskShape, Material, Outline, Painter,
    Rect, RoundedRect, Threshold, list::SHARED_SIDE,
};
use glam::{Affine2, Vec2, vec2};

use crate::harness::{WholeScreen, art, for_each_gpu, grey, paint, render, render_on};

const SCREEN: Rect = Rect::xywh(0.0, 0.0, 96.0, 64.0);
const BOX: Rect = Rect::xywh(16.0, 8.0, 64.0, 48.0);

fn under(mask: &Mask) -> DrawList {
    paint(96, 64, |painter| {
        painter.mask(mask);
        painter.whiten();
    })
}

/// Alpha rises from left to right, one texel for each pixel of [`BOX`].
fn ramp() -> Image {
    art::image(64, 4, |x, _| [200, 30, 90, 4 * x as u8])
}

fn ramp_at(at: Vec2) -> f32 {
    if BOX.contains(at) { (at.x - 16.5) * 4.0 / 255.0 } else { 0.0 }
}

fn fade_right() -> Gradient {
    Gradient::linear(Vec2::ZERO, Vec2::X, &[(0.0, Color::WHITE), (1.0, Color::TRANSPARENT)])
}

#[test]
fn an_images_alpha_masks_through_any_threshold_and_inverts() {
    type Curve = fn(f32) -> f32;
    let thresholds: [(&str, Threshold, Curve); 3] = [
        ("plain", Threshold::NONE, |alpha| alpha),
        ("cutoff", Threshold::cutoff(128.0 / 255.0), |alpha| f32::from(alpha > 0.5)),
        ("range", Threshold::range(0.25, 0.75), |alpha| (2.0 * alpha - 0.5).clamp(0.0, 1.0)),
    ];
    for (name, threshold, curve) in thresholds {
        let mask = Mask::new(MaskShape::image(BOX, &ramp()).with_threshold(threshold));
        render(&format!("mask-{name}"), &under(&mask)).assert_coverage(|at| Some(curve(ramp_at(at))));
        render(&format!("mask-{name}-inverted"), &under(&mask.inverted()))
            .assert_coverage(|at| Some(1.0 - curve(ramp_at(at))));
    }
}

#[test]
fn a_region_and_a_nine_slice_mask_as_they_would_be_drawn() {
    let region = art::blob(64).region(Rect::xywh(20.0, 10.0, 30.0, 40.0));
    for (name, image) in [("region", region), ("sliced", art::blob(32).with_border(14.0))] {
        let drawn = paint(96, 64, |painter| {
            painter.whiten();
            painter.fill(BOX, emberlay::Paint::from(&image).tinted(Color::BLACK));
        });
        let masked = render(&format!("mask-{name}"), &under(&Mask::image(BOX, &image).inverted()));
        masked.assert_same(&render(&format!("mask-{name}-drawn"), &drawn));
    }
}

#[test]
fn gradients_mask() {
    render("mask-linear", &under(&Mask::new(MaskShape::gradient(SCREEN, &fade_right()))))
        .assert_coverage(|at| Some(1.0 - at.x / 96.0));
    let radial =
        Gradient::radial(Vec2::splat(0.5), Vec2::splat(0.5), &[(0.0, Color::WHITE), (1.0, Color::TRANSPARENT)]);
    render("mask-radial", &under(&Mask::new(MaskShape::gradient(SCREEN, &radial))))
        .assert_coverage(|at| Some(1.0 - (at / SCREEN.center() - 1.0).length()));
}

#[test]
fn shapes_mask() {
    let edged = |depth: f32| (depth.abs() > 1.5).then_some(f32::from(depth > 0.0));
    render("mask-ellipse", &under(&Mask::new(MaskShape::ellipse(BOX, 0.0))))
        .assert_coverage(|at| edged(24.0 * (1.0 - ((at - BOX.center()) / (BOX.size() / 2.0)).length())));
    let circle = Rect::from_center_size(BOX.center(), Vec2::splat(56.0));
    render("mask-soft-circle", &under(&Mask::new(MaskShape::ellipse(circle, 16.0))))
        .assert_coverage(|at| Some((28.0 - at.distance(BOX.center())) / 16.0).filter(|share| share.abs() > 0.05));

    let polygon = Outline::polygon(&[vec2(8.0, 8.0), vec2(56.0, 8.0), vec2(8.0, 56.0)]).unwrap();
    for (name, outline) in [("polygon", polygon), ("path", Outline::from_svg("M8 8h48l-48 48z").unwrap())] {
        render(&format!("mask-{name}"), &under(&Mask::new(MaskShape::outline(&outline))))
            .assert_coverage(|at| edged((at.min_element() - 8.0).min(64.0 - at.x - at.y)));
    }
}

#[test]
fn shapes_add_and_subtract_in_order() {
    let (hole, island) = (Rect::xywh(30.0, 16.0, 40.0, 30.0), Rect::xywh(40.0, 24.0, 50.0, 8.0));
    render("mask-holes", &under(&Mask::new(BOX).without(hole).with(island)))
        .assert_coverage(|at| Some(f32::from(BOX.contains(at) && !hole.contains(at) || island.contains(at))));
}

#[test]
fn sixty_four_nested_masks_of_every_kind_multiply() {
    let nearly_opaque = Image::from_alpha8(1, 1, &[250]).unwrap();
    let list = paint(96, 64, |painter| {
        for _ in 0..16 {
            painter.mask(&Mask::image(SCREEN, &nearly_opaque));
            painter.clip(Clip::new(SCREEN).with_softness(vec2(0.0, 30.0)));
            painter.mask(&Mask::new(RoundedRect::new(Rect::xywh(80.0, 20.0, 40.0, 24.0), 0.0)).inverted());
            painter.drawn_mask(Threshold::NONE, |painter| painter.fill(SCREEN, &nearly_opaque));
        }
        painter.whiten();
    });
    render("mask-nested", &list).assert_coverage(|at| {
        let soft = ((32.0 - (at.y - 32.0).abs()) / 30.0).min(1.0);
        let cut = at.x > 80.0 && (20.0..44.0).contains(&at.y);
        Some(if cut { 0.0 } else { (soft * (250.0f32 / 255.0).powi(2)).powi(16) })
    });
}

#[test]
fn whatever_draws_can_be_a_mask_and_is_not_seen() {
    let glow = Material::new().with_blend(Blend::Additive);
    let sprites = art::sprites([art::sprite(BOX, Color::new(0.2, 0.6, 0.1, 1.0))]);
    let draw = |painter: &mut Painter| painter.geometry(&sprites, Affine2::IDENTITY, &glow);
    for space in [ColorSpace::Gamma, ColorSpace::Linear] {
        let list = paint(96, 64, |painter| {
            painter.drawn_mask(Threshold::NONE, draw);
            painter.whiten();
        });
        render_on(&format!("mask-drawn-{space:?}"), &list, Color::BLACK, space)
            .assert_coverage(|at| Some(if BOX.contains(at) { space.encode(0.6) } else { 0.0 }));
    }
    let list = paint(96, 64, |painter| {
        painter.drawn_mask_inverted(Threshold::cutoff(0.5), draw);
        painter.whiten();
    });
    render("mask-drawn-inverted", &list).assert_coverage(|at| Some(f32::from(!BOX.contains(at))));
}

#[test]
fn an_image_too_large_to_share_still_masks() {
    let wide = art::image(SHARED_SIDE + 952, 2, |x, _| [0, 0, 0, if x < 1500 { 255 } else { 100 }]);
    render("mask-wide", &under(&Mask::image(SCREEN, &wide.with_filter(Filter::Nearest))))
        .assert_coverage(|at| ((at.x - 48.0).abs() > 1.0).then_some(if at.x < 48.0 { 1.0 } else { 100.0 / 255.0 }));
}

#[test]
fn every_blending_fades_to_nothing_under_a_mask() {
    let sprites = art::sprites([art::sprite(SCREEN, Color::new(0.4, 0.4, 0.4, 1.0))]);
    let unmasked = [
        (Blend::Alpha, 0.4),
        (Blend::Additive, 0.9),
        (Blend::Premultiplied, 0.4),
        (Blend::SoftAdditive, 0.7),
        (Blend::Multiply, 0.2),
    ];
    for (blend, result) in unmasked {
        let list = paint(96, 64, |painter| {
            painter.mask(&Mask::new(MaskShape::gradient(SCREEN, &fade_right())));
            painter.geometry(&sprites, Affine2::IDENTITY, &Material::new().with_blend(blend));
        });
        render_on(&format!("mask-{blend:?}"), &list, Color::new(0.5, 0.5, 0.5, 1.0), ColorSpace::Gamma)
            .assert_coverage(|at| Some(0.5 + (result - 0.5) * (1.0 - at.x / 96.0)));
    }
}

#[test]
fn an_isolated_group_is_faded_as_one_picture() {
    let card = |isolate: bool| {
        paint(96, 64, |painter| {
            painter.opacity(0.8);
            painter.clip(Clip::new(SCREEN).with_softness(vec2(0.0, 32.0)));
            if isolate {
                painter.isolate();
            }
            painter.fill(BOX, Color::hex(0xff0000));
            painter.fill(BOX, Color::hex(0x0000ff));
        })
    };
    let coverage = |y: u32| 0.8 * (1.0 - (y as f32 - 31.5).abs() / 32.0);
    let in_box = |x: u32, y: u32| BOX.contains(vec2(x as f32, y as f32) + 0.5);
    render("isolated", &card(true)).assert_pixels(|x, y| in_box(x, y).then(|| [0, 0, grey(coverage(y))[0]]));
    render("not-isolated", &card(false)).assert_pixels(|x, y| {
        in_box(x, y).then(|| [grey(coverage(y) * (1.0 - coverage(y)))[0], 0, grey(coverage(y))[0]])
    });
}

#[test]
fn an_isolated_group_keeps_its_added_light() {
    let glow = Material::new().with_blend(Blend::Additive).with_tint(Color::new(0.4, 0.4, 0.4, 1.0));
    for space in [ColorSpace::Gamma, ColorSpace::Linear] {
        let list = paint(96, 64, |painter| {
            painter.opacity(0.5);
            painter.isolate();
            painter.fill(SCREEN, &glow);
        });
        render_on(&format!("isolated-light-{space:?}"), &list, Color::new(0.5, 0.5, 0.5, 1.0), space)
            .assert_coverage(|_| Some(space.encode(space.decode(0.5) + 0.5 * space.decode(0.4))));
    }
}

#[test]
fn clips_and_image_masks_add_no_draw_call_or_pass() {
    let (images, glow) =
        ([ramp(), art::blob(256)], Material::new().with_image(art::blob(16)).with_blend(Blend::Additive));
    let sparks = art::sprites([art::sprite(SCREEN, Color::WHITE)]);
    let list = paint(96, 64, |painter| {
        for index in 0..40 {
            painter.scoped(|painter| {
                painter.transform(Affine2::from_angle(0.01 * index as f32));
                painter.clip(Clip::new(BOX).with_radius(index as f32).with_softness(3.0));
                painter.mask(&Mask::image(SCREEN, &images[index % 2]));
                painter.fill(SCREEN, &images[1]);
                painter.geometry(&sparks, Affine2::IDENTITY, &glow);
            });
        }
    });
    assert_eq!((list.draws().len(), list.batches().len(), list.layers().len()), (80, 1, 1));
    for_each_gpu(|gpu| {
        let stats = gpu.render(&list, Color::BLACK, ColorSpace::Gamma, &mut Default::default()).unwrap();
        assert_eq!((stats.draw_calls, stats.passes), (1, 1));
    });
}

#[test]
fn an_intersection_is_a_shape_like_any_other() {
    let ramp = Clip::new(SCREEN).with_softness(vec2(48.0, 0.0));
    let both = MaskShape::intersection([Mask::new(BOX), Mask::new(ramp)]);
    let moved = both.transformed(Affine2::from_translation(vec2(0.0, 4.0)));
    render("intersection-hole", &under(&Mask::new(SCREEN).without(moved))).assert_coverage(|at| {
        let is_inside = BOX.contains(at - vec2(0.0, 4.0));
        Some(if is_inside { (at.x - 48.0).abs() / 48.0 } else { 1.0 })
    });
}
