use std::f64::consts::PI;

use super::*;

fn times() -> impl Iterator<Item = f64> {
    (1..200).map(|step| f64::from(step) / 200.0)
}

/// `BounceOut`, as it is usually written.
fn bounce_out(t: f64) -> f64 {
    let (top, level) = match 2.75 * t {
        ..1.0 => (0.0, 0.0),
        ..2.0 => (1.5, 0.75),
        ..2.5 => (2.25, 0.9375),
        _ => (2.625, 0.984375),
    };
    7.5625 * (t - top / 2.75).powi(2) + level
}

#[test]
fn each_ease_follows_its_formula() {
    for t in times() {
        let rest = 1.0 - t;
        let halves = |first: f64, second: f64| if t < 0.5 { first } else { second };
        for (ease, expected) in [
            (Ease::Linear, t),
            (Ease::SmoothStep, 3.0 * t * t - 2.0 * t.powi(3)),
            (Ease::SineIn, 1.0 - (t * PI / 2.0).cos()),
            (Ease::SineOut, (t * PI / 2.0).sin()),
            (Ease::SineInOut, (t * PI / 2.0).sin().powi(2)),
            (Ease::QuadIn, t * t),
            (Ease::QuadOut, t * (2.0 - t)),
            (Ease::QuadInOut, halves(2.0 * t * t, 1.0 - 2.0 * rest * rest)),
            (Ease::CubicIn, t.powi(3)),
            (Ease::CubicOut, 1.0 - rest.powi(3)),
            (Ease::CubicInOut, halves(4.0 * t.powi(3), 1.0 - 4.0 * rest.powi(3))),
            (Ease::QuartIn, t.powi(4)),
            (Ease::QuartOut, 1.0 - rest.powi(4)),
            (Ease::QuartInOut, halves(8.0 * t.powi(4), 1.0 - 8.0 * rest.powi(4))),
            (Ease::QuintIn, t.powi(5)),
            (Ease::QuintOut, 1.0 - rest.powi(5)),
            (Ease::QuintInOut, halves(16.0 * t.powi(5), 1.0 - 16.0 * rest.powi(5))),
            (Ease::CircIn, 1.0 - t.asin().cos()),
            (Ease::CircOut, (t * (2.0 - t)).sqrt()),
            (Ease::CircInOut, halves(0.5 - (0.25 - t * t).sqrt(), 0.5 + (0.25 - rest * rest).sqrt())),
            (Ease::BackIn, 2.7 * t.powi(3) - 1.7 * t * t),
            (Ease::BackOut, 1.0 - 2.7 * rest.powi(3) + 1.7 * rest * rest),
            (Ease::BounceIn, 1.0 - bounce_out(rest)),
            (Ease::BounceOut, bounce_out(t)),
            (Ease::BounceInOut, halves(0.5 - bounce_out(1.0 - 2.0 * t) / 2.0, 0.5 + bounce_out(2.0 * t - 1.0) / 2.0)),
            (Ease::Step, 0.0),
            (Ease::Steps(4), [0.25, 0.5, 0.75].iter().filter(|&&step| t >= step).count() as f64 / 4.0),
        ] {
            assert!((ease.at(t) - expected).abs() < 1e-12, "{ease:?} at {t}");
            assert_eq!([-1.0, 0.0, 1.0, 2.0].map(|t| ease.at(t)), [0.0, 0.0, 1.0, 1.0]);
        }
    }
}

#[test]
fn exponential_eases_are_the_customary_ones_without_their_jump() {
    for t in times() {
        let from_middle = 20.0 * t - 10.0;
        let (side, envelope) = (from_middle.signum(), (-from_middle.abs()).exp2());
        for (ease, customary) in [
            (Ease::ExpoIn, (10.0 * t - 10.0).exp2()),
            (Ease::ExpoOut, 1.0 - (-10.0 * t).exp2()),
            (Ease::ExpoInOut, 0.5 + side * (1.0 - envelope) / 2.0),
            (Ease::ElasticIn, -(10.0 * t - 10.0).exp2() * ((10.0 * t - 10.75) * 2.0 * PI / 3.0).sin()),
            (Ease::ElasticOut, 1.0 + (-10.0 * t).exp2() * ((10.0 * t - 0.75) * 2.0 * PI / 3.0).sin()),
            (Ease::ElasticInOut, 0.5 + side * (1.0 + envelope * ((20.0 * t - 11.125) * 2.0 * PI / 4.5).sin()) / 2.0),
        ] {
            assert!((ease.at(t) - customary).abs() < 1.0 / 1023.0, "{ease:?} at {t}");
            assert!(ease.at(1e-9).abs() < 1e-7 && (ease.at(1.0 - 1e-9) - 1.0).abs() < 1e-7, "{ease:?}");
        }
    }
}

#[test]
fn back_eases_go_a_tenth_too_far() {
    let greatest = |ease: Ease| times().map(|t| ease.at(t)).fold(0.0, f64::max);
    assert!([Ease::BackOut, Ease::BackInOut].iter().all(|&ease| (greatest(ease) - 1.1).abs() < 1e-3));
}

#[test]
fn a_bezier_passes_through_the_points_of_its_curve() {
    for [x1, y1, x2, y2] in [[0.25, 0.1, 0.25, 1.0], [0.0, 0.0, 0.58, 1.0], [0.68, -0.6, 0.32, 1.6]] {
        for s in times() {
            let point =
                |a: f32, b: f32| 3.0 * s * (1.0 - s) * (f64::from(a) * (1.0 - s) + f64::from(b) * s) + s.powi(3);
            assert!((Ease::Bezier(x1, y1, x2, y2).at(point(x1, x2)) - point(y1, y2)).abs() < 1e-5, "at {s}");
        }
    }
}

#[test]
fn the_way_left_is_that_of_the_ease() {
    for ease in [Ease::Linear, Ease::QuadIn, Ease::QuadOut, Ease::CubicIn, Ease::CubicOut, Ease::SmoothStep] {
        let [a, b, c] = ease.way_left().unwrap();
        assert!(times().all(|r| (1.0 - ease.at(1.0 - r) - r * (a + r * (b + r * c))).abs() < 1e-12), "{ease:?}");
    }
}

#[test]
fn version_1_words_keep_the_meaning_that_they_have_in_their_field() {
    let in_track = |name| ron::from_str::<TrackEase>(name).map(Ease::from);
    let read = |name| [in_track(name).unwrap(), ron::from_str::<FlightEase>(name).unwrap().into()];
    assert_eq!(read("In"), [Ease::CubicIn, Ease::QuadIn]);
    assert_eq!(read("Out"), [Ease::CubicOut, Ease::QuadOut]);
    assert_eq!(read("InOut"), [Ease::SineInOut, Ease::SmoothStep]);
    assert_eq!(read("QuadIn"), [Ease::QuadIn; 2]);
    assert_eq!(read("Bezier(0.5, -1, 0.5, 2)"), [Ease::Bezier(0.5, -1.0, 0.5, 2.0); 2]);
    assert_eq!(in_track("Overshoot"), Ok(Ease::BackOut));
    assert!(in_track("Bounce").is_err_and(|error| error.to_string().contains("BounceOut")));
}

#[test]
fn an_ease_that_runs_backward_or_never_steps_is_invalid() {
    assert!(Ease::Bezier(0.5, -1.0, 0.5, 2.0).validate().is_ok());
    assert!([Ease::Bezier(1.5, 0.0, 0.5, 1.0), Ease::Steps(0)].iter().all(|ease| ease.validate().is_err()));
}
