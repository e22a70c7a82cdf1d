//! What lines cover, against distances.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine2, Vec2, vec2};

use super::{drawn, line, painted};
use crate::{
    Color, DrawList,
    line::{Cap, Join, LineDesc, Overlap, PathKind, TextureMode, Topology},
    particles::{Curve, Gradient},
};

const HALF_CLEAR: Color = Color::WHITE.with_alpha(0.5);

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

/// Points with every kind of trouble: repeats, reversals, tiny steps and tight curls.
fn awkward_points(rng: &mut Rng, count: usize) -> Vec<Vec2> {
    let mut points = vec![Vec2::splat(200.0)];
    let (mut heading, curl) = (rng.f32() * 6.3, rng.f32() - 0.5);
    let wildness = pick(rng, &[0.1, 1.0, 6.3]);
    while points.len() < count {
        heading += curl + (rng.f32() - 0.5) * wildness;
        let last = points[points.len() - 1];
        points.push(match rng.u32(..24) {
            0 => last,
            1 => points[points.len().saturating_sub(2)],
            _ => last + Vec2::from_angle(heading) * rng.f32() * pick(rng, &[0.01, 5.0, 40.0, 40.0, 90.0]),
        });
    }
    points
}

fn random_line(rng: &mut Rng) -> LineDesc {
    let path =
        pick(rng, &[PathKind::Straight, PathKind::Straight, PathKind::Bezier, PathKind::Smooth, PathKind::Cable(0.3)]);
    let count = if path == PathKind::Bezier { 3 * rng.usize(..4) + 1 } else { rng.usize(1..10) };
    let desc = LineDesc::new(awkward_points(rng, count)).with_path(path).with_width(pick(rng, &[3.0, 8.0, 32.0]));
    LineDesc { closed: rng.u32(..4) == 0, ..desc.with_color(HALF_CLEAR) }
}

#[test]
fn a_round_line_covers_what_is_within_half_its_width_exactly_once() {
    for seed in 0..4000 {
        let rng = &mut Rng::with_seed(seed);
        let mut desc = random_line(rng).with_cap(Cap::Round);
        // A gradient makes the stroker cut its corners the other way.
        desc.gradient = rng.bool().then(|| Gradient::fade([(0.0, 1.0), (1.0, 1.0)]));
        let (radius, mut line) = (desc.width / 2.0, line(desc));
        let scale = pick(rng, &[Vec2::ONE, Vec2::ONE, vec2(0.8, 1.3), vec2(-2.0, 1.0)]);
        let about_center = Affine2::from_scale_angle_translation(scale, rng.f32(), Vec2::splat(200.0));
        let transform = about_center * Affine2::from_translation(Vec2::splat(-200.0));
        let list = painted(&mut line, transform);
        for _ in 0..150 {
            let near = line.point_at(rng.f32() * line.length()).unwrap().position;
            let near = near + Vec2::from_angle(rng.f32() * 6.3) * rng.f32() * (radius + 3.0);
            let pixel = transform.transform_point2(near).floor() + 0.5;
            let point = transform.inverse().transform_point2(pixel);
            let depth = radius - line.nearest(point).unwrap().position.distance(point);
            let alpha = list.alpha_at(pixel);
            let is_right = match depth {
                _ if pixel.min_element() < 0.0 || pixel.max_element() > 400.0 => true,
                1.0.. => (alpha - 0.5).abs() < 0.004,
                ..-1.0 => alpha == 0.0,
                _ if scale == Vec2::ONE => (alpha * 2.0 - (depth + 0.5).clamp(0.0, 1.0)).abs() < 0.3 && alpha < 0.504,
                _ => alpha < 0.504,
            };
            assert!(is_right, "seed {seed}: alpha {alpha} at {pixel}, {depth} deep in {:?}", line.desc());
        }
    }
}

#[test]
fn any_line_has_finite_triangles_within_its_bounds() {
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let desc = LineDesc {
            width: pick(rng, &[0.01, 0.5, 4.0, 60.0]),
            join: pick(rng, &[Join::Miter, Join::Bevel, Join::Round]),
            cap: pick(rng, &[Cap::Butt, Cap::Square, Cap::Round]),
            miter_limit: pick(rng, &[1.0, 4.0, 1e30]),
            dashes: pick(rng, &[&[][..], &[], &[7.0], &[0.0, 9.0], &[5.0, 0.0, 1.0], &[1e-9]]).to_vec(),
            dash_offset: pick(rng, &[0.0, -3.0, 1e30]),
            visible: pick(rng, &[(0.0, 1.0), (0.0, 1.0), (0.2, 0.7), (0.5, 0.5)]),
            taper: rng.bool().then(|| Curve::new([(0.0, 0.0), (0.3, 2.0), (1.0, -1.0)])),
            texture_mode: pick(rng, &[TextureMode::Stretch, TextureMode::Tile, TextureMode::Sliced(20.0, 90.0)]),
            material: if rng.bool() { crate::MaterialDesc::new().texture("builtin:beam") } else { Default::default() },
            ..random_line(rng)
        };
        let (scale, mut line) = (pick(rng, &[Vec2::ONE, vec2(0.3, 0.3), vec2(0.5, 1.5)]), line(desc));
        painted(&mut line, Affine2::from_scale(scale));
        let geometry = &line.tessellation.geometry;
        // The half pixel around the edge is mitered too.
        let spike = if line.desc.join == Join::Miter { line.desc.miter_limit.clamp(2.0, 150.0) } else { 2.0 };
        let allowed = line.bounds().expand(Vec2::splat(spike / scale.min_element()));
        for vertex in &geometry.vertices {
            let is_right =
                allowed.contains(vertex.position.truncate()) && vertex.uv.is_finite() && vertex.edge.is_finite();
            assert!(is_right, "seed {seed}: {vertex:?} of {:?}", line.desc());
        }
        assert!(geometry.indices.iter().all(|&index| (index as usize) < geometry.vertices.len()), "seed {seed}");
    }
}

/// How many pixels' worth it covers, within a corner of the target.
fn area(list: &DrawList) -> f32 {
    (0..120 * 120).map(|index| list.alpha_at(vec2((index % 120) as f32, (index / 120) as f32) + 0.5)).sum()
}

#[test]
fn joins_and_caps_have_their_areas() {
    let corner = || LineDesc::new([(20.3, 20.3), (80.3, 20.3), (80.3, 80.3)]).with_width(20.0);
    let (body, quarter_disc) = (2300.0, 25.0 * std::f32::consts::PI);
    let cases = [
        (corner().with_join(Join::Miter), body + 100.0),
        (LineDesc { miter_limit: 1.4, ..corner().with_join(Join::Miter) }, body + 50.0),
        (corner().with_join(Join::Bevel), body + 50.0),
        (corner(), body + quarter_disc),
        (corner().with_cap(Cap::Square), body + quarter_disc + 400.0),
        (corner().with_cap(Cap::Round), body + 5.0 * quarter_disc),
        (
            LineDesc::new([(20., 20.), (80., 20.), (80., 80.), (20., 80.)])
                .with_width(10.0)
                .with_join(Join::Miter)
                .with_closed(true),
            2400.0,
        ),
    ];
    for (index, (desc, expected)) in cases.into_iter().enumerate() {
        let list = drawn(desc);
        assert!((area(&list) - expected).abs() < 6.0, "case {index}: {}", area(&list));
        assert_eq!(list.layers().len(), 1, "case {index}");
    }
}

#[test]
fn a_hairline_grows_fainter_and_keeps_its_ink() {
    for width in [0.1, 0.5, 1.0, 1.5] {
        let area = area(&drawn(LineDesc::new([(10.0, 10.2), (90.0, 70.2)]).with_width(width)));
        assert!((area / (100.0 * width) - 1.0).abs() < 0.04, "{area} at {width}");
    }
}

#[test]
fn degenerate_lines_draw_a_dot_or_nothing() {
    let dot = |count| LineDesc::new(vec![(50.0, 50.0); count]).with_width(10.0);
    for count in [1, 3] {
        assert_eq!(area(&drawn(dot(count))), 0.0);
        assert!((area(&drawn(dot(count).with_cap(Cap::Round))) - 78.5).abs() < 2.5);
        assert!((area(&drawn(dot(count).with_cap(Cap::Square))) - 100.0).abs() < 1.0);
    }
    assert!(drawn(dot(0).with_cap(Cap::Round)).batches().is_empty());
    assert!(drawn(LineDesc::new([(0.0, 0.0), (50.0, 50.0)]).with_width(0.0)).batches().is_empty());
}

#[test]
fn dashes_move_with_their_offset_and_stay_put_under_the_visible_range() {
    let mut line = line(LineDesc::new([(0.0, 5.0), (40.0, 5.0)]).with_width(4.0).with_dashes([6.0, 4.0]));
    let row = |line: &mut _| {
        let list = painted(line, Affine2::IDENTITY);
        (0..40).map(|x| if list.alpha_at(vec2(x as f32 + 0.5, 5.5)) > 0.5 { '#' } else { '.' }).collect::<String>()
    };
    assert_eq!(row(&mut line), "######....######....######....######....");
    line.set_dash_offset(7.0);
    assert_eq!(row(&mut line), "###....######....######....######....###");
    line.set_visible(0.25, 0.75);
    assert_eq!(row(&mut line), "..........###....######....###..........");
}

#[test]
fn dashes_finer_than_a_pixel_become_a_fainter_line() {
    let list = drawn(LineDesc::new([(0.0, 5.0), (100.0, 5.0)]).with_width(4.0).with_dashes([0.01, 0.03]));
    assert!((list.alpha_at(vec2(50.5, 5.5)) - 0.25).abs() < 1e-3);
}

#[test]
fn only_a_line_that_lies_over_itself_costs_a_layer() {
    let cross =
        || LineDesc::new([(10., 10.), (90., 90.), (90., 10.), (10., 90.)]).with_width(6.0).with_color(HALF_CLEAR);
    let at_crossing = |list: DrawList| (list.layers().len(), list.alpha_at(vec2(50.5, 50.5)));
    assert_eq!(at_crossing(drawn(cross())), (2, 0.5));
    assert_eq!(at_crossing(drawn(LineDesc { overlap: Overlap::Blend, ..cross() })), (1, 0.75));
    let spiral = (0..400).map(|step| 200.0 + Vec2::from_angle(step as f32 / 16.0) * (20.0 + step as f32 / 4.0));
    assert_eq!(drawn(LineDesc::new(spiral).with_width(8.0)).layers().len(), 1);
}

#[test]
fn a_long_winding_line_sheds_its_layer_once_it_stays() {
    let turns = (100..10_000).map(|step| (step as f32).sqrt());
    let mut spiral = line(LineDesc::new(turns.map(|root| 200.0 + Vec2::from_angle(3.0 * root) * 5.0 * root)));
    assert_eq!([0; 2].map(|_| painted(&mut spiral, Affine2::IDENTITY).layers().len()), [2, 1]);
}

#[test]
fn scrolling_turning_and_tinting_keep_the_triangles() {
    let mut line = line(LineDesc::new([(10.0, 10.0), (90.0, 40.0), (20.0, 90.0)]));
    // A list that is still held makes a new tessellation take new memory.
    let first = painted(&mut line, Affine2::IDENTITY);
    let is_kept = |list: DrawList| Arc::ptr_eq(&list.shared_geometry()[0], &first.shared_geometry()[0]);
    line.set_color(HALF_CLEAR);
    line.set_visible(0.0, 1.0);
    line.set_points(&line.desc().points.clone()).unwrap();
    assert!(is_kept(painted(&mut line, Affine2::from_angle_translation(0.3, vec2(33.3, 70.1)))));
    assert!(!is_kept(painted(&mut line, Affine2::from_scale(Vec2::splat(2.0)))));
}

#[test]
fn a_hundred_thousand_points_draw() {
    let wave = (0..100_000).map(|step| vec2(step as f32 * 0.004, 200.5 + (step as f32 * 0.0004).sin() * 20.0));
    let list = drawn(LineDesc::new(wave).with_width(4.0));
    assert!(list.shared_geometry()[0].vertices.len() >= 200_000);
    let on_wave = vec2(392.5, 220.5);
    assert_eq!((list.alpha_at(on_wave), list.alpha_at(on_wave + 10.0 * Vec2::Y)), (1.0, 0.0));
}

#[test]
fn a_closed_line_has_no_gap_where_its_two_widths_meet() {
    let triangle = [(30.0, 30.0), (110.0, 41.0), (58.0, 100.0)];
    for (join, path) in [Join::Round, Join::Miter, Join::Bevel]
        .map(|join| (join, PathKind::Straight))
        .into_iter()
        .chain([(Join::Round, PathKind::Smooth), (Join::Miter, PathKind::Smooth)])
    {
        for (ends, scale) in [([1.0, 0.3], 1.0), ([0.3, 1.0], 1.37), ([1.0, 0.9], 0.8)] {
            let desc = LineDesc::new(triangle).with_path(path).with_join(join).with_width(18.0).with_closed(true);
            let mut line = line(desc.with_taper(Curve::new([(0.0, ends[0]), (1.0, ends[1])])).with_color(HALF_CLEAR));
            let list = painted(&mut line, Affine2::from_scale(Vec2::splat(scale)));
            for step in 0..1000 {
                let place = line.point_at(line.length() * step as f32 / 1000.0).unwrap();
                let alpha = list.alpha_at((place.position * scale).floor() + 0.5);
                assert!((alpha - 0.5).abs() < 0.004, "{alpha} at {place:?} with {join:?}, {path:?} and {ends:?}");
            }
        }
    }
}

#[test]
fn pieces_that_lie_end_to_end_have_no_seam() {
    let [a, b, c] = [10.0, 47.3, 90.0].map(|x| vec2(x, 20.0));
    let cases = [
        LineDesc { topology: Topology::Pairs, ..LineDesc::new([a, b, b, c]) },
        LineDesc { strips: vec![vec![b, c]], ..LineDesc::new([a, b]) },
        LineDesc::new([a, c]).with_dashes([7.3, 0.0]),
        LineDesc::new([b, c, c + 40.0, a + 40.0, a - 5.0 * Vec2::X, b]),
        LineDesc::new([b, c, c + 40.0, a + 40.0, a - 5.0 * Vec2::X]).with_dashes([1000.0, 5.0]).with_closed(true),
    ];
    for ((index, desc), scale) in cases.iter().enumerate().flat_map(|case| [(case, 1.0), (case, 1.15)]) {
        let mut line = line(desc.clone().with_width(8.0).with_color(HALF_CLEAR));
        let list = painted(&mut line, Affine2::from_scale(Vec2::splat(scale)));
        for x in 16..88 {
            let alpha = list.alpha_at((vec2(x as f32, 21.0) * scale).floor() + 0.5);
            assert!((alpha - 0.5).abs() < 0.004, "case {index}: {alpha} at {x}, at scale {scale}");
        }
    }
}

#[test]
fn a_dash_turns_the_closing_corner_as_any_other() {
    let square =
        LineDesc::new([(20., 20.), (80., 20.), (80., 80.), (20., 80.)]).with_width(10.0).with_join(Join::Miter);
    let mut line = line(square.with_dashes([40.0, 20.0]).with_closed(true));
    let mut corners = |offset| {
        line.set_dash_offset(offset);
        let list = painted(&mut line, Affine2::IDENTITY);
        [vec2(16.5, 16.5), vec2(19.5, 19.5), vec2(83.5, 16.5)].map(|at| list.alpha_at(at))
    };
    assert_eq!((corners(-20.0), corners(10.0)), ([1.0; 3], [0.0; 3]));
}
