//! Wipes as masks.

use std::f32::consts::TAU;

use emberlay::{Color, ColorSpace, Mask, MaskShape, Rect, Wipe};
use glam::vec2;

use super::center;
use crate::harness::{WholeScreen, paint, render, with_own_device};

const BOX: Rect = Rect::xywh(8.0, 8.0, 64.0, 48.0);

fn wiped(wipe: Wipe) -> emberlay::DrawList {
    paint(80, 64, |painter| {
        painter.mask(&Mask::new(MaskShape::wipe(BOX, wipe)));
        painter.whiten();
    })
}

#[test]
fn a_radial_wipe_shows_its_share_of_a_turn() {
    for (amount, reverse) in
        [(0.0, false), (0.01, false), (0.3, true), (0.5, false), (0.7, false), (0.99, true), (1.0, false)]
    {
        let list = wiped(Wipe::radial(amount).angle(30.0).reverse(reverse));
        let pictures = render(&format!("wipe-radial-{amount}"), &list);
        pictures.assert_coverage(|at| {
            let from_center = at - BOX.center();
            let turns = (from_center.x.atan2(-from_center.y) / TAU - 30.0 / 360.0) * if reverse { -1.0 } else { 1.0 };
            let is_clear_of = |edge: f32| ((turns - edge) * TAU).sin().abs() * from_center.length() > 1.0;
            (is_clear_of(0.0) && is_clear_of(amount))
                .then(|| f32::from(BOX.contains(at) && turns.rem_euclid(1.0) < amount))
        });
        pictures.assert_pixels(|x, y| Some(crate::harness::grey(list.alpha_at(center(x, y)))));
    }
}

#[test]
fn a_linear_wipe_moves_a_soft_edge_across() {
    let wipe = Wipe::linear(0.25).angle(90.0).reverse(true).softness(8.0);
    // The edge goes from 4 below the box to 4 above it, and has come a quarter of the way.
    render("wipe-linear", &wiped(wipe))
        .assert_coverage(|at| Some(f32::from(BOX.contains(at)) * ((at.y - 46.0) / 8.0 + 0.5)));
    assert_eq!(wiped(Wipe::linear(f32::NAN)).alpha_at(vec2(9.0, 30.0)), 0.0);
}

#[test]
fn a_cooldown_uploads_only_its_numbers() {
    with_own_device(|mut gpu| {
        let mut frame =
            |amount| gpu.render(&wiped(Wipe::radial(amount)), Color::BLACK, ColorSpace::Gamma, &mut Default::default());
        frame(0.2).unwrap();
        let stats = frame(0.3).unwrap();
        assert!(stats.passes == 1 && stats.uploaded_bytes < 2000, "{stats:?}");
    });
}
