//! Where lines run, against closed forms.

use glam::{Affine2, Vec2, vec2};

use super::{corners, line, painted};
use crate::{
    Resources,
    line::{Detail, Line, LineDesc, PathKind, Resample, Topology, Units},
    particles::Curve,
};

/// The parabola y = x² / 90 from x = 0 to 90.
fn parabola() -> LineDesc {
    LineDesc::new([(0.0, 0.0), (30.0, 0.0), (60.0, 30.0), (90.0, 90.0)]).with_path(PathKind::Bezier)
}

fn gap(line: &Line, point: Vec2) -> f32 {
    line.nearest(point).unwrap().position.distance(point)
}

#[test]
fn a_bezier_with_fixed_segments_has_its_corners_on_the_curve() {
    let corners = corners(&line(LineDesc { detail: Detail::Segments(9), ..parabola() }));
    assert_eq!(corners.len(), 10);
    for (index, corner) in corners.into_iter().enumerate() {
        let x = 10.0 * index as f32;
        assert!(corner.abs_diff_eq(vec2(x, x * x / 90.0), 1e-4), "{corner}");
    }
}

#[test]
fn the_tolerance_counts_in_device_pixels() {
    let mut curve = line(parabola());
    let mut counts = Vec::new();
    for scale in [1.0, 4.0, 30.0] {
        painted(&mut curve, Affine2::from_scale(Vec2::splat(scale)));
        let worst = (0..=900).map(|x| x as f32 / 10.0).map(|x| gap(&curve, vec2(x, x * x / 90.0))).fold(0.0, f32::max);
        assert!((0.02..=0.1).contains(&(worst * scale)), "{worst} at {scale}");
        counts.push(corners(&curve).len());
    }
    assert!(counts[0] < counts[1] && counts[1] < counts[2]);
    let exact = 45.0 * (5.0_f32.sqrt() + 2.0_f32.asinh() / 2.0);
    assert!((curve.length() - exact).abs() < 0.01);
}

#[test]
fn a_smooth_line_passes_through_its_points_and_rounds_a_circle() {
    let points: Vec<_> = (0..12).map(|step| Vec2::from_angle((30.0 * step as f32).to_radians()) * 100.0).collect();
    let ring = line(LineDesc::new(points.clone()).with_path(PathKind::Smooth).with_closed(true));
    assert!(points.iter().all(|&point| gap(&ring, point) < 1e-3));
    assert!(corners(&ring).len() > 48 && corners(&ring).iter().all(|corner| (corner.length() - 100.0).abs() < 0.3));
}

#[test]
fn a_cable_hangs_as_a_hyperbolic_cosine() {
    let a = 60.0_f32;
    let at = |x: f32| vec2(x, -a * (x / a).cosh());
    for (from, to) in [(-90.0, 90.0), (-40.0, 120.0), (120.0, 30.0)] {
        let length = (a * ((to / a).sinh() - (from / a).sinh())).abs();
        let slack = length / at(from).distance(at(to)) - 1.0;
        let cable = line(LineDesc::new([at(from), at(to)]).with_path(PathKind::Cable(slack)));
        assert!(corners(&cable).iter().all(|corner| (corner.y - at(corner.x).y).abs() < 0.01), "{from} to {to}");
        assert!((0..=50).all(|step| gap(&cable, at(from + (to - from) * step as f32 / 50.0)) <= 0.1));
        assert!((cable.length() - length).abs() < 0.1);
    }
}

#[test]
fn a_cable_with_one_end_above_the_other_hangs_in_a_fold() {
    for ends in [[(5.0, 0.0), (5.0, 100.0)], [(5.0, 100.0), (5.0, 0.0)]] {
        let cable = line(LineDesc::new(ends).with_path(PathKind::Cable(0.5)));
        let lowest = corners(&cable).iter().fold(0.0, |lowest, corner| corner.y.max(lowest));
        assert!((lowest - 125.0).abs() < 0.01 && (cable.length() - 150.0).abs() < 0.01);
    }
}

#[test]
fn resampling_adds_points_and_keeps_the_shape() {
    let bent = || LineDesc::new([(0.0, 0.0), (30.0, 0.0), (30.0, 10.0)]);
    let resampled = |resample| corners(&line(LineDesc { resample: Some(resample), ..bent() }));
    assert_eq!(
        resampled(Resample::PerLine(4)),
        [(0., 0.), (10., 0.), (20., 0.), (30., 0.), (30., 10.)].map(Vec2::from)
    );
    assert_eq!(
        resampled(Resample::PerSegment(2)),
        [(0., 0.), (15., 0.), (30., 0.), (30., 5.), (30., 10.)].map(Vec2::from)
    );
}

#[test]
fn pairs_and_further_strips_are_not_joined() {
    let points = [(0.0, 0.0), (10.0, 0.0), (50.0, 0.0), (50.0, 20.0)];
    let strips = vec![vec![vec2(0.0, 90.0), vec2(5.0, 90.0)]];
    let pairs = line(LineDesc { topology: Topology::Pairs, strips, ..LineDesc::new(points) });
    assert_eq!((pairs.strips().count(), pairs.length()), (3, 35.0));
    let place = pairs.point_at(15.0).unwrap();
    assert_eq!((place.position, place.tangent), (vec2(50.0, 5.0), Vec2::Y));
    assert_eq!(pairs.point_at(f32::INFINITY).unwrap().position, vec2(5.0, 90.0));
}

#[test]
fn relative_points_follow_the_box_and_ends_follow_nodes() {
    let mut line = line(LineDesc { units: Units::Relative, ..LineDesc::new([(0.0, 0.0), (0.5, 1.0), (1.0, 0.0)]) });
    line.set_size(vec2(200.0, 50.0));
    line.set_ends(None, Some(vec2(7.0, 8.0)));
    assert_eq!(corners(&line), [Vec2::ZERO, vec2(100.0, 50.0), vec2(7.0, 8.0)]);
}

#[test]
fn hits_go_by_the_distance_to_the_visible_range() {
    let mut line = line(LineDesc {
        taper: Some(Curve::line(1.0, 0.0)),
        ..LineDesc::new([(0.0, 0.0), (100.0, 0.0)]).with_width(20.0)
    });
    assert!(line.hit(vec2(50.0, 4.9), 0.0) && !line.hit(vec2(50.0, 5.1), 0.0) && line.hit(vec2(50.0, 7.9), 3.0));
    line.set_visible(0.0, 0.3);
    assert!(line.hit(vec2(25.0, 0.0), 0.0) && !line.hit(vec2(50.0, 0.0), 0.0));
}

#[test]
fn bad_descriptions_are_errors_that_name_the_cause() {
    let error = |desc| Line::new(desc, &Resources::default()).unwrap_err().to_string();
    let two = || LineDesc::new([(0.0, 0.0), (1.0, 1.0)]);
    let cases = [
        (LineDesc::new([(0.0, 0.0), (f32::NAN, 1.0)]), "points[1] is NaN"),
        (two().with_path(PathKind::Bezier), "has 2 points, but a Bezier chain needs 3n + 1"),
        (two().with_width(-1.0), "width is -1"),
        (two().with_dashes([0.0, 0.0]), "dashes must add up to more than 0"),
        (LineDesc { taper: Some(Curve::line(1.0, f32::NAN)), ..two() }, "taper is NaN"),
        (LineDesc { resample: Some(Resample::PerSegment(u32::MAX)), ..two() }, "at most 4194304"),
        (LineDesc { material: crate::MaterialDesc::new().texture("builtin:bean"), ..two() }, "builtin:beam"),
    ];
    for (desc, words) in cases {
        let error = error(desc);
        assert!(error.contains(words), "{error}");
    }
    let mut line = line(two());
    assert!(line.set_points(&[Vec2::INFINITY]).is_err_and(|error| error.to_string().contains("points[0] is inf")));
    assert_eq!(line.desc(), &two());
}
