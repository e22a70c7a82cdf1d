//! The images that filters read: maps for transitions, whose lowest parts go first, and a foil.
//!
//! Points and proportions are as in [`images`](super::images).

use std::f32::consts::{FRAC_PI_4, TAU};

use glam::{IVec2, Vec2, vec2};

use super::images::random;
use crate::Color;

/// Tileable, and with its values spread evenly, so that a transition takes the picture away at a steady pace.
pub(super) fn clouds(p: Vec2) -> f32 {
    // A logistic curve is near to the distribution of a sum of noises.
    1.0 / (1.0 + (-6.5 * turbulence(p)).exp())
}

/// Rises downward, and less so along a few runs, which a melt then draws out into drips.
pub(super) fn drips(p: Vec2) -> f32 {
    /// Each run's place across, half its width, and its length.
    const RUNS: [[f32; 3]; 6] = [
        [-0.74, 0.14, 0.6],
        [-0.4, 0.19, 1.0],
        [-0.08, 0.12, 0.5],
        [0.24, 0.18, 0.85],
        [0.56, 0.13, 0.55],
        [0.84, 0.14, 0.9],
    ];
    let profile =
        |[middle, half, length]: [f32; 3]| length * (1.0 - ((p.x - middle) / half).powi(2)).max(0.0).powf(1.5);
    let run: f32 = RUNS.map(profile).iter().sum();
    let down = (1.0 - p.y) / 2.0;
    0.08 * (1.0 - run) + 0.92 * down * (1.0 - 0.3 * run * down)
}

/// Three claw marks, from the top right to the bottom left.
pub(super) fn scratches(p: Vec2) -> f32 {
    /// Each mark's distance from the middle, and half its length.
    const MARKS: [[f32; 2]; 3] = [[-0.5, 0.62], [-0.08, 0.9], [0.36, 0.72]];
    let Vec2 { x: along, y: beside } = Vec2::from_angle(-FRAC_PI_4).rotate(p);
    let across = 0.12 * along * along + 0.03 * turbulence(p) - beside;
    let distances = MARKS.map(|[place, half]| 0.16 * (along / half).powi(2) + (across - place).abs());
    // The root keeps the marks narrow for longer.
    (1.25 * distances.into_iter().fold(1.0, f32::min)).powf(0.6)
}

/// Each level is the outline of a five-pointed star.
pub(super) fn stars(p: Vec2) -> f32 {
    let p = p + vec2(0.0, 0.08);
    let sector = TAU / 5.0;
    let folded = Vec2::from_angle(((p.x.atan2(p.y) + sector / 2.0).rem_euclid(sector) - sector / 2.0).abs());
    let normal = (Vec2::X - Vec2::from_angle(sector / 2.0) * 0.48).perp();
    p.length() * folded.dot(normal) / normal.x / 2.6
}

/// Pale, tileable bands of a rainbow, as on a hologram.
pub(super) fn foil(p: Vec2) -> Color {
    let hue = (p.x - p.y) / 2.0 + 0.35 * gradient_noise(p, 2, 7);
    let [r, g, b] = [0.0, 1.0, 2.0].map(|third| 0.72 + 0.28 * (TAU * (hue - third / 3.0)).cos());
    Color::new(r, g, b, 1.0)
}

/// Five octaves, each moved so that their grids do not line up.
fn turbulence(p: Vec2) -> f32 {
    let octave = |index| gradient_noise(p + vec2(0.37, 0.61) * index as f32, 4 << index, index) * 0.48_f32.powi(index);
    (0..5).map(octave).sum()
}

/// Perlin's noise about 0, which repeats with the image. Unlike value noise, it shows no grid along its contours.
fn gradient_noise(p: Vec2, cells: i32, seed: i32) -> f32 {
    let at = (p + 1.0) / 2.0 * cells as f32;
    let within = at - at.floor();
    let corner = |x, y| {
        let cell = (at.floor().as_ivec2() + IVec2::new(x, y)).rem_euclid(IVec2::splat(cells));
        Vec2::from_angle(TAU * random(cell.x + 128 * (cell.y + 128 * seed))).dot(within - IVec2::new(x, y).as_vec2())
    };
    let far = within * within * (3.0 - 2.0 * within);
    let row = |y| corner(0, y) * (1.0 - far.x) + corner(1, y) * far.x;
    row(0) * (1.0 - far.y) + row(1) * far.y
}
