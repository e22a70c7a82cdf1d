//! The crisp sprites of the ready effects, as functions of a point like those of [`images`](super::images).
//!
//! Added light cannot be seen on a light background, so these are made to cover what lies beneath. The coloured ones
//! have a pale core, which shows on dark, inside a deep rim, which shows on light.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2};

use super::images::{clouds, fall, glow, grey, inside, random, star, white};
use crate::Color;

const SNOW_SHADOW: Color = Color::hex(0x4c80d4);

/// From a deep amber at 0 to nearly white at 1.
fn gold(heat: f32) -> Color {
    let shades = [0xd06c00, 0xffa80c, 0xffd94a, 0xfffdf0].map(Color::hex);
    let at = heat.clamp(0.0, 1.0) * 3.0;
    let below = (at as usize).min(2);
    shades[below].lerp(shades[below + 1], at - below as f32)
}

/// The point's mirror image within half a sector of the x axis, in a shape with an arm along y and `arms` in all.
fn folded(p: Vec2, arms: f32) -> Vec2 {
    let sector = TAU / arms;
    Vec2::from_angle(((p.x.atan2(p.y) + sector / 2.0).rem_euclid(sector) - sector / 2.0).abs()) * p.length()
}

fn distance_to_segment(p: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = (p - from).dot(to - from) / from.distance_squared(to);
    p.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

/// About the signed distance from a four-pointed star with hollow sides.
fn four_points(p: Vec2) -> f32 {
    let p = folded(p, 4.0);
    let left = 1.0 - p.x / 0.97;
    (p.y - 0.1 * left - 0.36 * left.max(0.0).powi(4)) * (1.0 - 0.3 * left.max(0.0))
}

pub(super) fn twinkle(p: Vec2) -> Color {
    white(inside(four_points(p)).max(0.4 * glow(p.length())))
}

pub(super) fn glint(p: Vec2) -> Color {
    let body = inside(four_points(p) - 0.012);
    let heat = 0.1 + 0.9 * fall(-0.13, 0.005, four_points(p));
    gold(0.35).lerp(gold(heat), body).with_alpha(body.max(0.7 * glow(p.length())))
}

/// A line along x, for trails.
pub(super) fn gold_beam(p: Vec2) -> Color {
    let across = p.y.abs();
    let rim = fall(0.2, 0.38, across);
    gold(0.3 - 0.16 * rim + 0.86 * fall(0.06, 0.24, across)).with_alpha(rim.max(0.65 * fall(-0.1, 1.0, across)))
}

/// Each arm has a lit face and a shaded one.
pub(super) fn gold_star(p: Vec2) -> Color {
    let distance = star(p / 0.86) - 0.1;
    let sector = TAU / 5.0;
    let angle = p.x.atan2(p.y);
    let arm = (angle / sector).round() * sector;
    let side = 1.0 - 2.0 * inside(p.length() * (angle - arm).sin());
    let facing = arm + side * 1.1;
    let face = 0.62 + 0.27 * vec2(facing.sin(), facing.cos()).dot(vec2(-0.6, 0.8));
    gold(face * inside(distance + 0.11)).with_alpha(inside(distance))
}

/// Points up.
pub(super) fn chevron(p: Vec2) -> Color {
    let height = p.y + 0.72 * p.x.abs() - 0.3;
    let distance = (0.8 * (height.abs() - 0.3)).max(p.x.abs() - 0.88);
    let face = 0.62 + 0.9 * height + 0.12 * inside(p.x);
    gold(face * inside(distance + 0.06)).with_alpha(inside(distance))
}

/// A sliver that is widest near its left end, where a stretched particle leads. It is thin already, because a
/// sprite that is stretched far is read from a blurred mip level.
pub(super) fn spike(p: Vec2) -> Color {
    let half_width = ((p.x + 0.98) / 0.45).min((0.98 - p.x) / 1.51) * 0.3;
    white(fall(-0.03, 0.03, p.y.abs() - half_width))
}

/// Twelve wedges, long and short in turn, that fade toward their ends.
pub(super) fn sunburst(p: Vec2) -> Color {
    let wedge = |p: Vec2, spread: f32, reach: f32| {
        let p = folded(p, 6.0);
        fall(-0.018, 0.018, p.y - spread * p.x) * fall(0.25 * reach, reach, p.length())
    };
    let alpha = wedge(p, 0.11, 1.0).max(wedge(Vec2::from_angle(PI / 6.0).rotate(p), 0.05, 0.85));
    gold(0.17 + 0.78 * fall(-0.2, 0.56, p.length())).with_alpha(alpha)
}

/// A flame with a round foot and a tip that curls.
pub(super) fn tongue(p: Vec2) -> Color {
    let height = ((p.y + 0.42) / 1.4).max(0.0);
    let spine = 0.3 * height * (6.0 * height - 0.6).sin();
    let half_width = 0.62 * (1.0 - height) * (1.0 + height * (1.0 - 1.5 * height));
    let below = (p.y + 0.42).min(0.0) * 1.15;
    white(fall(-0.06, 0.03, (p.x - spine).hypot(below) - half_width) * fall(0.9, 1.0, height))
}

/// A sheet of two by two clouds. Each is a heap of balls, lit from the top left.
pub(super) fn billows(p: Vec2) -> Color {
    const BALLS: i32 = 13;
    const GOLDEN_ANGLE: f32 = 2.4;
    let cell = (p + 1.0).floor();
    let seed = (cell.x + 2.0 * cell.y) as i32;
    let p = (p + 1.0).fract() * 2.0 - 1.0;
    let grain = clouds(p, 4, 5 + seed) - 0.5;
    let (mut cover, mut light) = (0.0_f32, 0.55);
    // From the rim inward, so that the inner balls lie on top.
    for ball in (0..BALLS).rev() {
        let chance = |which| random(3 * (seed * BALLS + ball) + which);
        let out = (ball as f32 / BALLS as f32).sqrt();
        let center = Vec2::from_angle(GOLDEN_ANGLE * ball as f32 + 0.6 * chance(0) + seed as f32) * 0.6 * out;
        let offset = (p - center) / (0.42 - 0.2 * out + 0.1 * chance(1)) * (1.0 + 0.4 * grain);
        let normal = offset.clamp_length_max(1.0).extend((1.0 - offset.length_squared()).max(0.0).sqrt());
        let lit = 0.72 + 0.25 * normal.dot(Vec3::new(-0.5, 0.8, 0.3)) + 0.2 * p.dot(vec2(-0.5, 0.85));
        // A ball blends into those beneath it, and keeps its own light up to the cloud's outline.
        light += (lit - light) * fall(0.7 + 0.6 * (0.5 - cover).max(0.0), 1.05, offset.length());
        cover = cover.max(fall(0.78, 1.05, offset.length()));
    }
    grey((light + 0.1 * grain).min(1.0), cover * fall(0.92, 1.0, p.length()))
}

/// White within a blue rim.
pub(super) fn snowflake(p: Vec2) -> Color {
    let p = folded(p, 6.0);
    let arm = distance_to_segment(p, Vec2::ZERO, vec2(0.8, 0.0));
    let twig = distance_to_segment(p, vec2(0.46, 0.0), vec2(0.64, 0.21));
    let distance = arm.min(twig).min(p.length() - 0.12);
    SNOW_SHADOW.lerp(Color::WHITE, fall(0.03, 0.075, distance)).with_alpha(fall(0.1, 0.14, distance))
}

/// White at the top left, and blue in its shadow.
pub(super) fn snowball(p: Vec2) -> Color {
    let lit = fall(0.35, 1.0, p.distance(vec2(-0.14, 0.2)));
    SNOW_SHADOW.lerp(Color::WHITE, lit).with_alpha(fall(0.82, 1.0, p.length()))
}
