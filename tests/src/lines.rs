//! Lines on every renderer.

use emberlay::{
    Blend, Clip, Color, DrawList, Filter, Image, Material, Rect, Resources, Threshold, Viewport, Wrap,
    line::{Cap, Join, Line, LineDesc, PathKind, TextureMode},
    particles::{Curve, Gradient},
};
use glam::{Affine2, Vec2, vec2};

use crate::harness::{art, grey, paint, paint_in, render};

const HALF_CLEAR: Color = Color::WHITE.with_alpha(0.5);

fn line(desc: LineDesc) -> Line {
    Line::new(desc, &Resources::default()).unwrap()
}

fn drawn(line: &mut Line) -> DrawList {
    paint(200, 160, |painter| line.paint(painter))
}

/// How far inside a round-ended line a point is.
fn depth(line: &Line, point: Vec2) -> f32 {
    line.desc().width / 2.0 - line.nearest(point).unwrap().position.distance(point)
}

/// 1 inside, 0 outside, and nothing near the edge.
fn coverage(line: &Line, point: Vec2) -> Option<f32> {
    let depth = depth(line, point);
    (depth.abs() > 1.0).then_some(f32::from(depth > 0.0))
}

fn zigzag() -> LineDesc {
    LineDesc::new([(20.0, 30.0), (60.0, 130.0), (100.0, 30.0), (140.0, 120.0), (180.0, 60.0)]).with_cap(Cap::Round)
}

#[test]
fn a_thick_translucent_line_has_one_alpha_everywhere() {
    let cases = [
        ("zigzag", zigzag()),
        ("hairpin", LineDesc::new([(30.0, 70.0), (160.0, 76.0), (30.0, 88.0)])),
        ("reversal", LineDesc::new([(30.0, 70.0), (160.0, 70.0), (80.0, 70.0)])),
        ("bezier", LineDesc::new([(40., 120.), (190., 10.), (10., 10.), (160., 120.)]).with_path(PathKind::Bezier)),
        (
            "ring",
            LineDesc::new([(90., 70.), (110., 70.), (110., 90.), (90., 90.)])
                .with_path(PathKind::Smooth)
                .with_closed(true),
        ),
    ];
    for (name, desc) in cases {
        let mut line = line(desc.with_width(32.0).with_cap(Cap::Round).with_color(HALF_CLEAR));
        render(&format!("line-even-{name}"), &drawn(&mut line)).assert_coverage(|at| Some(coverage(&line, at)? / 2.0));
    }
}

#[test]
fn mitered_and_bevelled_joins_are_as_even() {
    for join in [Join::Miter, Join::Bevel] {
        let mut line = line(zigzag().with_width(32.0).with_join(join).with_cap(Cap::Square).with_color(HALF_CLEAR));
        let pictures = render(&format!("line-even-{join:?}"), &drawn(&mut line));
        pictures.assert_coverage(|at| (depth(&line, at) > 12.0).then_some(0.5));
        assert!(pictures.iter().all(|picture| picture.places().all(|(x, y)| picture.rgb(x, y)[0] <= 129)));
    }
}

#[test]
fn an_edge_is_smoothed_over_one_device_pixel_at_any_scale() {
    for scale in [0.5, 1.0, 3.0] {
        let mut line =
            line(LineDesc::new([vec2(-10.0, 20.0), vec2(210.0, 60.0)].map(|at| at / scale)).with_width(9.0 / scale));
        let list = paint_in(Viewport::new(200, 80).with_scale(scale), |painter| line.paint(painter));
        let pictures = render(&format!("line-edge-{scale}"), &list);
        for picture in pictures.iter() {
            for (x, y) in picture.places() {
                let expected = grey(depth(&line, (vec2(x as f32, y as f32) + 0.5) / scale) * scale + 0.5)[0];
                // A GPU snaps corners to a sixteenth of a pixel or finer.
                assert!(picture.rgb(x, y)[0].abs_diff(expected) <= 10, "{} at ({x}, {y})", picture.name);
            }
        }
    }
}

#[test]
fn a_line_follows_transforms_clips_and_opacity() {
    let mut line = line(zigzag().with_width(24.0));
    let transform = Affine2::from_scale_angle_translation(vec2(1.3, 1.0), 0.2, vec2(5.0, -20.0));
    let list = paint(200, 160, |painter| {
        painter.clip(Clip::new(Rect::xywh(0.0, 0.0, 200.0, 160.0)).with_softness(vec2(80.0, 0.0)));
        painter.opacity(0.8);
        painter.transform(transform);
        line.paint(painter);
    });
    render("line-clipped", &list).assert_coverage(|at| {
        Some(
            coverage(&line, transform.inverse().transform_point2(at))? * 0.8 * (at.x.min(200.0 - at.x) / 80.0).min(1.0),
        )
    });
}

#[test]
fn a_line_can_be_a_mask() {
    let mut line = line(zigzag().with_width(20.0));
    let list = paint(200, 160, |painter| {
        painter.drawn_mask(Threshold::NONE, |painter| line.paint(painter));
        painter.fill(Rect::xywh(0.0, 0.0, 200.0, 160.0), HALF_CLEAR);
    });
    render("line-mask", &list).assert_coverage(|at| Some(coverage(&line, at)? / 2.0));
}

#[test]
fn an_additive_line_adds_its_light_once_where_it_folds() {
    let desc = LineDesc::new([(30.0, 70.0), (160.0, 70.0), (80.0, 74.0)]).with_width(20.0).with_cap(Cap::Round);
    let mut line = line(desc.with_color(Color::hex(0x404040)).with_material(Blend::Additive));
    let list = paint(200, 160, |painter| {
        painter.fill(Rect::xywh(0.0, 0.0, 200.0, 160.0), Color::hex(0x808080));
        line.paint(painter);
    });
    render("line-additive", &list).assert_coverage(|at| Some(0.5 + coverage(&line, at)? / 4.0));
}

/// From black at the left to white at the right.
fn ramp() -> Image {
    art::image(256, 16, |x, _| [x as u8, x as u8, x as u8, 255])
}

fn textured(desc: LineDesc, image: Image) -> Line {
    Line::with_material(desc, Material::new().with_image(image)).unwrap()
}

#[test]
fn a_stretched_texture_runs_once_by_arc_length_whatever_is_visible() {
    let points = [(10.0, 20.0), (30.0, 20.0), (170.0, 20.0), (170.0, 116.0)];
    let mut line = textured(LineDesc::new(points).with_width(10.0), ramp());
    for share in [1.0, 0.5] {
        line.set_visible(0.0, share);
        render(&format!("line-stretch-{share}"), &drawn(&mut line)).assert_coverage(|at| {
            let distance = match (at.x as u32, at.y as u32) {
                (12..160, 20) => at.x - 10.0,
                (170, 30..114) => at.y + 140.0,
                _ => return None,
            };
            Some(if distance < 256.0 * share { distance / 256.0 } else { 0.0 })
        });
    }
}

#[test]
fn a_tiled_texture_keeps_its_proportions_and_scrolls() {
    let stripes = art::image(8, 4, |x, _| if x < 4 { [255; 4] } else { [0, 0, 0, 255] });
    let desc = LineDesc::new([(0.0, 20.0), (200.0, 20.0)]).with_width(10.0).with_texture_mode(TextureMode::Tile);
    let mut line = textured(desc, stripes.with_wrap(Wrap::Repeat).with_filter(Filter::Nearest));
    line.overrides_mut().scroll = Some(vec2(-0.25, 0.0));
    for seconds in [0, 1] {
        let list = paint_in(Viewport::new(200, 40).with_time(seconds as f32), |painter| line.paint(painter));
        render(&format!("line-tile-{seconds}"), &list)
            .assert_pixels(|x, y| (y == 20).then(|| grey(f32::from((x + 20 - 5 * seconds) % 20 < 10))));
    }
}

#[test]
fn a_sliced_sprite_keeps_its_ends_at_its_native_size() {
    let color = |x: u32, end: u32| {
        if x < 6 {
            [255, 0, 0]
        } else if x < end {
            [0, 255, 0]
        } else {
            [0, 0, 255]
        }
    };
    let sprite = art::image(20, 12, |x, _| {
        let [r, g, b] = color(x, 16);
        [r, g, b, 255]
    });
    let mut desc = LineDesc::new([(10.0, 20.0), (190.0, 20.0)]).with_texture_mode(TextureMode::Sliced(6.0, 4.0));
    desc.native_width = true;
    render("line-sliced", &drawn(&mut textured(desc, sprite.with_filter(Filter::Nearest)))).assert_pixels(|x, y| {
        Some(if (10..190).contains(&x) && (14..26).contains(&y) { color(x - 10, 176) } else { [0; 3] })
    });
}

#[test]
fn width_and_colour_change_within_a_segment() {
    let gradient = Gradient::new([(0.0, Color::BLACK), (0.25, Color::WHITE), (1.0, Color::WHITE)]);
    let taper = Curve::new([(0.0, 1.0), (0.5, 1.0), (1.0, 0.0)]);
    let desc = LineDesc::new([(0.0, 80.0), (200.0, 80.0)]).with_width(40.0);
    let mut line = line(desc.with_gradient(gradient).with_taper(taper));
    render("line-taper", &drawn(&mut line)).assert_coverage(|at| {
        let depth = 20.0 * ((200.0 - at.x) / 100.0).min(1.0) - (at.y - 80.0).abs();
        (depth.abs() > 1.0).then_some(if depth > 0.0 { at.x / 50.0 } else { 0.0 })
    });
}
