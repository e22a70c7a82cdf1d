//! Trails, ribbons and the lines of props, on every renderer.

use emberlay::{
    Color, Image, MaterialDesc, Rect, Resources, RoundedRect, Viewport,
    effect::{EffectAsset, EffectPlayer, EffectStyle, Preset},
    line::{Line, LineDesc},
    particles::{Curve, DrawMode, Effect, Emitter, Prop, PropLine, Shape, ShapeKind, Space, Sweep, Trail, TrailMode},
};
use glam::{Affine2, Vec2, Vec3, vec2, vec3};

use super::{FRAME, around, player, run};
use crate::harness::{Picture, art, grey, paint, paint_in, render};

/// Where the strips of [`kinds`] end, from the origin, on screen.
const END: Vec2 = vec2(199.24, -17.43);

/// Particles that reach [`END`] in a second.
fn flying(width: f32) -> Emitter {
    let aim = Shape::new().rotation((0.0, 0.0, -85.0));
    Emitter::new().once(1).lifetime(5).speed(200).size(width).shape(aim).draw(DrawMode::Hidden)
}

/// Each is a straight white strip from the origin to [`END`], after a second.
fn kinds(width: f32) -> [(&'static str, EffectPlayer); 4] {
    let line = PropLine::new().points([Vec3::ZERO, vec3(END.x, -END.y, 0.0)]).width(width);
    let effects: [(_, Effect); 4] = [
        ("trail", flying(width).trail(Trail::new()).into()),
        ("world", flying(width).trail(Trail::new().space(Space::World)).into()),
        ("ribbon", flying(width).rate(30).trail(Trail::new().mode(TrailMode::Ribbon).attach_to_emitter(true)).into()),
        ("prop", Effect::default().props([Prop::new().line(line)])),
    ];
    effects.map(|(name, effect)| (name, a_second_into(player(effect))))
}

fn a_second_into(mut player: EffectPlayer) -> EffectPlayer {
    player.place(around(0.0, 0.0));
    run(&mut player, 60);
    player
}

/// How many pixels' worth of a column is covered.
fn ink(picture: &Picture, x: u32, rows: std::ops::Range<u32>) -> f32 {
    rows.map(|y| f32::from(picture.rgb(x, y)[0]) / 255.0).sum()
}

#[test]
fn a_thin_strip_keeps_its_ink_in_every_column_at_any_scale() {
    for (name, mut player) in kinds(0.8) {
        for scale in [vec2(0.37, 0.37), vec2(1.25, 1.25), vec2(1.4, 0.3), vec2(0.6, 0.6)] {
            let list = paint(300, 40, |painter| {
                painter.transform(Affine2::from_scale_angle_translation(scale, 0.0, vec2(0.0, 32.3)));
                player.paint(painter);
            });
            for picture in render(&format!("strip-thin-{name}-{}", scale.x), &list).iter() {
                for x in 2..(195.0 * scale.x) as u32 {
                    let share = ink(picture, x, 0..40) / (0.8 * scale.y);
                    assert!((share - 1.0).abs() < 0.08, "{} has {share} of its ink in column {x}", picture.name);
                }
            }
        }
    }
}

#[test]
fn a_strip_fades_once_with_its_node() {
    for (name, mut player) in kinds(12.0) {
        let list = paint(300, 60, |painter| {
            painter.translate(vec2(0.0, 40.0));
            painter.opacity(0.5);
            player.paint(painter);
        });
        render(&format!("strip-faded-{name}"), &list).assert_pixel(100, 31, [128; 3]);
    }
}

#[test]
fn the_sides_and_ends_of_a_strip_are_smoothed_over_one_pixel() {
    let (scale, origin) = (0.85, vec2(12.4, 40.2));
    for (name, mut player) in kinds(20.0) {
        let list = paint_in(Viewport::new(200, 60).with_scale(scale), |painter| {
            painter.translate(origin);
            player.paint(painter);
        });
        render(&format!("strip-edges-{name}"), &list).assert_pixels_within(16, |x, y| {
            let at = (vec2(x as f32, y as f32) + 0.5) / scale - origin;
            let from_middle = vec2(END.normalize().dot(at) - 100.0, END.normalize().perp_dot(at)).abs();
            let coverage = ((vec2(100.0, 10.0) - from_middle) * scale + 0.5).clamp(Vec2::ZERO, Vec2::ONE);
            Some(grey(coverage.element_product()))
        });
    }
}

#[test]
fn copies_at_different_scales_are_each_whole_and_equal_ones_share() {
    for (name, mut player) in kinds(1.0) {
        let scales = [1.0, 0.4, 0.4, 1.0, 0.7];
        let list = paint(200, 150, |painter| {
            for (row, scale) in scales.into_iter().enumerate() {
                painter.scoped(|painter| {
                    painter.translate(vec2(0.0, 25.0 + 30.0 * row as f32));
                    painter.transform(Affine2::from_scale(Vec2::splat(scale)));
                    player.paint_copy(painter, around(0.0, 0.0), &EffectStyle::default());
                });
            }
        });
        assert_eq!(list.shared_geometry().len(), 3, "{name}");
        for picture in render(&format!("strip-copies-{name}"), &list).iter() {
            for ((row, scale), x) in (0..).zip(scales).flat_map(|copy| (2..76).map(move |x| (copy, x))) {
                let share = ink(picture, x, 30 * row..30 * row + 30) / scale;
                assert!((share - 1.0).abs() < 0.08, "{} has {share} in copy {row}, column {x}", picture.name);
            }
        }
    }
}

/// Four stripes along it: white, black, white and black.
fn stripes() -> Image {
    art::image(4, 64, |_, y| if y / 16 % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] })
}

#[test]
fn stripes_run_straight_along_a_taper() {
    let mut resources = Resources::default();
    resources.insert_image("stripes", stripes());
    let (material, taper) = (MaterialDesc::new().texture("stripes"), Curve::new([(0.0, 1.0), (1.0, 0.0)]));
    let trail = Trail::new().width(taper.clone()).min_distance(70.0).material(material.clone());
    let ribbon = trail.clone().mode(TrailMode::Ribbon).attach_to_emitter(true);
    let line = PropLine::new().points([vec3(END.x, -END.y, 0.0), Vec3::ZERO]).width([(0.0, 80.0), (1.0, 0.0)]);
    let effects: [(_, Effect); 3] = [
        ("trail", flying(80.0).trail(trail).into()),
        ("ribbon", flying(80.0).trail(ribbon.width([(0.0, 0.0), (1.0, 1.0)])).into()),
        ("prop", Effect::default().props([Prop::new().line(line).material(material.clone())])),
    ];
    let origin = vec2(4.0, 64.0);
    let check = |name: &str, draw: &mut dyn FnMut(&mut emberlay::Painter)| {
        let list = paint(220, 110, |painter| {
            painter.translate(origin);
            draw(painter);
        });
        // That is a quarter of a pixel.
        render(&format!("strip-taper-{name}"), &list).assert_pixels_within(64, |x, y| {
            let at = vec2(x as f32, y as f32) + 0.5 - origin;
            let (along, across) = (END.normalize().dot(at), END.normalize().perp_dot(at).abs());
            // The two outer borders between stripes lie half way to the edge, and fade over a texel.
            let (stripe, texel) = (along / 10.0, along / 160.0);
            let is_white_inside = (END.normalize().perp_dot(at) > 0.0) == (name == "ribbon" || name == "line");
            let beyond = (across - stripe) / texel * if is_white_inside { -1.0 } else { 1.0 };
            ((150.0..195.0).contains(&along) && (across - stripe).abs() < 8.0).then(|| grey(beyond + 0.5))
        });
    };
    for (name, effect) in effects {
        let mut player = a_second_into(EffectPlayer::new(&EffectAsset::new(effect, &resources).unwrap()));
        check(name, &mut |painter| player.paint(painter));
    }
    let desc = LineDesc::new([Vec2::ZERO, END]).with_width(80.0).with_taper(Curve::new([(0.0, 0.0), (1.0, 1.0)]));
    let mut line = Line::new(desc.with_material(material), &resources).unwrap();
    check("line", &mut |painter| line.paint(painter));
}

#[test]
fn a_closed_line_of_a_prop_has_four_equal_corners() {
    let corners = [(-30.0, -30.0), (30.0, -30.0), (30.0, 30.0), (-30.0, 30.0)].map(|(x, y)| vec3(x, y, 0.0));
    let prop = Prop::new().line(PropLine::new().points(corners).closed(true).width(16));
    let mut player = a_second_into(player(Effect::default().props([prop.color(Color::WHITE.with_alpha(0.5))])));
    let list = paint(100, 100, |painter| player.paint_copy(painter, around(50.0, 50.0), &EffectStyle::default()));
    render("strip-closed", &list)
        .assert_coverage(|at| Some(if (22.0..38.0).contains(&(at - 50.0).abs().max_element()) { 0.5 } else { 0.0 }));
}

#[test]
fn sharp_corners_have_no_gap_and_blend_once() {
    let corners = [vec2(15.0, 85.0), vec2(185.0, 80.0), vec2(95.0, 15.0)];
    for (index, (widths, turn)) in [([12.0, 12.0], 1), ([12.0, 5.0], 1), ([5.0, 12.0], 2)].into_iter().enumerate() {
        let points = [0, turn, 3 - turn].map(|corner| corners[corner]);
        let line = PropLine::new().points(points.map(|point| vec3(point.x, -point.y, 0.0))).closed(true);
        let prop = Prop::new().line(line.width([(0.0, widths[0]), (1.0, widths[1])]));
        let mut player = a_second_into(player(Effect::default().props([prop.color(Color::WHITE.with_alpha(0.5))])));
        for picture in render(&format!("strip-sharp-{index}"), &paint(200, 100, |painter| player.paint(painter))).iter()
        {
            assert!(picture.places().all(|(x, y)| picture.rgb(x, y)[0] < 131), "{}", picture.name);
            for (side, step) in (0..3).flat_map(|side| (2..99).map(move |step| (side, step))) {
                let at = points[side].lerp(points[(side + 1) % 3], step as f32 / 100.0).as_uvec2();
                assert!(picture.rgb(at.x, at.y)[0] > 124, "{} at {at}", picture.name);
            }
        }
    }
}

#[test]
fn a_wide_ribbon_blends_once_around_tight_corners() {
    let border = Shape::from(ShapeKind::NodeBorder).sweep(Sweep::Loop).sweep_speed(1);
    let ribbon = Emitter::new().rate(237).lifetime(0.9).speed(0).size(16).color(Color::WHITE.with_alpha(0.5));
    let ribbon = ribbon.shape(border).draw(DrawMode::Hidden).trail(Trail::new().mode(TrailMode::Ribbon));
    for radius in [0.0, 5.0] {
        let mut player = player(ribbon.clone());
        player.place(RoundedRect::new(Rect::xywh(20.0, 20.0, 100.0, 60.0), radius));
        run(&mut player, 58);
        // In these frames the head and the tail each pass a corner.
        for frame in 0..20 {
            run(&mut player, 1);
            let list = paint(140, 100, |painter| player.paint(painter));
            for picture in render(&format!("strip-tight-{radius}-{frame}"), &list).iter() {
                assert_eq!(picture.places().find(|&(x, y)| picture.rgb(x, y)[0] > 130), None, "{}", picture.name);
                let corners = [(22, 22), (117, 22), (117, 77), (22, 77)];
                let covered = corners.iter().filter(|&&(x, y)| picture.rgb(x, y)[0] > 125).count();
                assert!(covered >= 3, "{}", picture.name);
            }
        }
    }
}

#[test]
fn a_strip_keeps_its_width_after_a_hairpin() {
    let points = [vec3(10.0, -10.0, 0.0), vec3(190.0, -20.0, 0.0), vec3(10.0, -50.0, 0.0)];
    let mut player =
        a_second_into(player(Effect::default().props([Prop::new().line(PropLine::new().points(points).width(3))])));
    for picture in render("strip-hairpin", &paint(200, 60, |painter| player.paint(painter))).iter() {
        assert!((12..160).all(|x| (ink(picture, x, 0..60) - 6.05).abs() < 0.2), "{}", picture.name);
    }
}

#[test]
fn the_border_glow_looks_at_once_as_if_its_node_always_had_its_new_size() {
    let shape = |size: Vec2, radius: f32| RoundedRect::new(Rect::from_center_size(vec2(120.0, 70.0), size), radius);
    let (small, large) = (shape(vec2(80.0, 40.0), 6.0), shape(vec2(190.0, 90.0), 20.0));
    let pictures = [("resized", small), ("steady", large)].map(|(name, first)| {
        let mut player = EffectPlayer::new(&Preset::BorderGlow.asset()).with_seed(3);
        // The glints fly on in the direction that they had.
        player.style_mut().hidden_emitters = vec![3];
        player.place(first);
        run(&mut player, 40);
        player.place(large);
        (0..8).for_each(|_| player.update(FRAME));
        render(&format!("strip-border-{name}"), &paint(240, 140, |painter| player.paint(painter)))
    });
    assert!(pictures[1].iter().all(|picture| picture.rgb(120, 25)[0] > 100));
    pictures[0].assert_same(&pictures[1]);
}
