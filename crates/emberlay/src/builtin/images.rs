//! Each image is a function of a point, which runs from -1 to 1 with y up. Shapes here are white, to be tinted.
//!
//! The numbers in the functions are proportions that were chosen by eye.

use std::f32::consts::{PI, SQRT_2, TAU};

use glam::{IVec2, Vec2, vec2};

use super::{maps, sprites};
use crate::{Color, Ease, Image};

pub(super) struct Recipe {
    pub name: &'static str,
    side: u32,
    texel: fn(Vec2) -> Color,
}

const fn recipe(name: &'static str, side: u32, texel: fn(Vec2) -> Color) -> Recipe {
    Recipe { name, side, texel }
}

pub(super) const IMAGES: [Recipe; 38] = [
    recipe("builtin:white", 4, |_| Color::WHITE),
    recipe("builtin:dot", 64, |p| white(fall(0.0, 1.0, p.length()).powf(1.5))),
    recipe("builtin:glow", 128, |p| white(glow(p.length()))),
    recipe("builtin:circle", 128, |p| white(inside(p.length() - 0.96))),
    recipe("builtin:square", 64, |p| white(fall(0.9, 0.97, p.abs().max_element()))),
    recipe("builtin:ring", 256, ring),
    recipe("builtin:sparkle", 128, sparkle),
    recipe("builtin:star", 128, |p| white(inside(star(p / 0.9) - 0.05))),
    recipe("builtin:heart", 128, heart),
    recipe("builtin:streak", 64, streak),
    recipe("builtin:beam", 64, |p| white(0.7 * glow(p.y.abs()) + 0.45 * fall(0.05, 0.35, p.y.abs()))),
    recipe("builtin:rays", 256, rays),
    recipe("builtin:smoke", 128, smoke),
    recipe("builtin:puff", 256, puff),
    recipe("builtin:flame", 128, flame),
    recipe("builtin:coin", 128, coin),
    recipe("builtin:twinkle", 128, sprites::twinkle),
    recipe("builtin:spike", 64, sprites::spike),
    recipe("builtin:sunburst", 256, sprites::sunburst),
    recipe("builtin:tongue", 128, sprites::tongue),
    recipe("builtin:billows", 256, sprites::billows),
    recipe("builtin:glint", 128, sprites::glint),
    recipe("builtin:gold-beam", 64, sprites::gold_beam),
    recipe("builtin:gold-star", 128, sprites::gold_star),
    recipe("builtin:chevron", 128, sprites::chevron),
    recipe("builtin:snowflake", 64, sprites::snowflake),
    recipe("builtin:snowball", 32, sprites::snowball),
    recipe("builtin:noise", 128, |p| level((clouds(p, 4, 0) - 0.5) * 1.9 + 0.5)),
    recipe("builtin:foil", 64, maps::foil),
    recipe("builtin:map-clouds", 256, |p| level(maps::clouds(p))),
    recipe("builtin:map-drips", 256, |p| level(maps::drips(p))),
    recipe("builtin:map-scratches", 256, |p| level(maps::scratches(p))),
    recipe("builtin:map-iris", 128, |p| level(p.length().powi(4))),
    recipe("builtin:map-dots", 64, |p| level(p.length() / SQRT_2)),
    recipe("builtin:map-diamonds", 64, |p| level(p.abs().element_sum() / 2.0)),
    recipe("builtin:map-squares", 64, |p| level(p.abs().max_element())),
    recipe("builtin:map-stars", 64, |p| level(maps::stars(p))),
    recipe("builtin:map-stripes", 64, |p| level(p.x.abs())),
];

impl Recipe {
    pub fn draw(&self) -> Option<Image> {
        let side = self.side;
        let point = |index: u32| (vec2((index % side) as f32, (index / side) as f32) + 0.5) * (2.0 / side as f32) - 1.0;
        let bytes: Vec<u8> =
            (0..side * side).flat_map(|index| (self.texel)(point(index) * vec2(1.0, -1.0)).to_rgba8()).collect();
        Image::from_rgba8(side, side, &bytes).ok()
    }
}

pub(super) fn white(alpha: f32) -> Color {
    grey(1.0, alpha)
}

/// An opaque grey.
fn level(value: f32) -> Color {
    grey(value.clamp(0.0, 1.0), 1.0)
}

pub(super) fn grey(light: f32, alpha: f32) -> Color {
    Color::new(light, light, light, alpha.clamp(0.0, 1.0))
}

/// Falls smoothly from 1 at `start` to 0 at `end`.
pub(super) fn fall(start: f32, end: f32, value: f32) -> f32 {
    let t = ((end - value) / (end - start)).clamp(0.0, 1.0);
    Ease::SmoothStep.at(t.into()) as f32
}

/// The coverage at a signed distance from an outline.
pub(super) fn inside(distance: f32) -> f32 {
    fall(-0.016, 0.016, distance)
}

/// A bright core with a long skirt, which ends at 1.
pub(super) fn glow(distance: f32) -> f32 {
    fall(0.0, 1.0, distance) / (1.0 + 9.0 * distance * distance)
}

fn ring(p: Vec2) -> Color {
    let beyond = p.length() - 0.88;
    white(
        fall(0.0, 0.04, beyond.abs()) * 0.7
            + if beyond < 0.0 { glow(-beyond / 0.5) } else { glow(beyond / 0.11) } * 0.45,
    )
}

fn sparkle(p: Vec2) -> Color {
    let ray = |p: Vec2| {
        let along = p.abs().max_element();
        let across = p.abs().min_element();
        let left = (1.0 - along).max(0.0);
        fall(0.0, 0.02 + 0.2 * left.powi(4), across) * left.sqrt()
    };
    white(ray(p) + 0.45 * ray(Vec2::from_angle(PI / 4.0).rotate(p) * 2.2) + 0.55 * glow(p.length() * 1.25))
}

/// The signed distance from a five-pointed star with its tips at 1.
pub(super) fn star(p: Vec2) -> f32 {
    let sector = TAU / 5.0;
    let folded =
        Vec2::from_angle(((p.x.atan2(p.y) + sector / 2.0).rem_euclid(sector) - sector / 2.0).abs()) * p.length();
    let from_tip = folded - Vec2::X;
    let edge = Vec2::from_angle(sector / 2.0) * 0.48 - Vec2::X;
    let nearest = edge * (from_tip.dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
    from_tip.distance(nearest) * from_tip.perp_dot(edge).signum()
}

/// A square on its corner, with a disc on each of its upper sides.
fn heart(p: Vec2) -> Color {
    let turned = Vec2::from_angle(PI / 4.0).rotate(vec2(p.x.abs(), p.y + 0.08));
    let square = turned.abs().max_element() - 0.55;
    let disc = turned.distance(vec2(0.0, 0.55)) - 0.55;
    white(inside(square.min(disc)))
}

/// A head at the left, where a stretched particle leads, and a tail that thins out.
fn streak(p: Vec2) -> Color {
    let ahead = ((-0.45 - p.x) / 0.55).max(0.0);
    let behind = ((p.x + 0.45) / 1.45).max(0.0);
    white(fall(0.1, 1.0, ahead.hypot(p.y / (1.0 - 0.7 * behind))) * fall(0.0, 1.0, behind))
}

fn rays(p: Vec2) -> Color {
    let angle = p.to_angle();
    let beams = 0.5 + 0.5 * (12.0 * angle + 0.9 * (5.0 * angle).sin()).sin();
    let reach = 0.88 + 0.12 * (7.0 * angle + 1.0).sin();
    let core = glow(p.length());
    white(core + (1.0 - core) * 0.7 * beams * fall(0.05, reach, p.length()))
}

fn smoke(p: Vec2) -> Color {
    let billows = clouds(p, 4, 1);
    let body = fall(0.1, 0.95, p.length() + 0.8 * (0.5 - billows)) * fall(0.75, 1.0, p.length());
    grey(0.72 + 0.28 * clouds(p + vec2(0.05, -0.07), 4, 1) + 0.06 * p.y, body * (0.45 + 0.75 * billows))
}

/// A sheet of four by four frames, in which a cloud swells, opens into a ring and breaks up.
fn puff(p: Vec2) -> Color {
    let in_sheet = vec2(p.x + 1.0, 1.0 - p.y) * 2.0;
    let cell = in_sheet.floor();
    let p = (in_sheet.fract() * 2.0 - 1.0) * vec2(1.0, -1.0);
    let age = (cell.y * 4.0 + cell.x + 0.5) / 16.0;
    let radius = 0.85 - 0.55 * (1.0 - age).powi(3);
    let billows = clouds(p / radius * 0.7, 4, 3);
    let distance = p.length() / radius + 0.5 * (0.5 - billows);
    let hollow = fall(1.3 * age - 0.45, 1.3 * age - 0.2, distance + 0.6 * (billows - 0.5));
    grey(0.65 + 0.5 * billows, fall(0.85, 1.0, distance) * fall(0.85, 0.97, p.length()) * (1.0 - hollow))
}

/// A tongue that points up.
fn flame(p: Vec2) -> Color {
    let height = ((p.y + 0.4) / 1.4).max(0.0);
    let sway = 0.16 * height * (5.0 * p.y).sin() + 0.3 * (0.3 + height) * (clouds(p * vec2(1.0, 0.6), 4, 2) - 0.5);
    let distance = ((p.x + sway) / (0.68 * (1.0 - height.powf(1.4)) + 0.02)).hypot(((p.y + 0.4) / 0.58).min(0.0));
    white(fall(0.2, 1.0, distance) * fall(0.55, 1.0, height))
}

/// Gold, with a raised rim and a star, lit from the top left.
fn coin(p: Vec2) -> Color {
    let height = |p: Vec2| {
        fall(0.88, 0.98, p.length()) - 0.6 * fall(0.68, 0.77, p.length())
            + 0.6 * fall(-0.06, 0.06, star(p / 0.5) - 0.06)
    };
    let toward_light = vec2(-0.6, 0.8);
    let slope = height(p - toward_light * 0.02) - height(p + toward_light * 0.02);
    let light = (0.2 + 0.45 * height(p) + 0.14 * p.dot(toward_light) + 0.9 * slope).clamp(0.0, 1.0);
    let [shadow, gold, shine] = [0xa85a08, 0xffc22e, 0xfff8c8].map(Color::hex);
    let color = if light < 0.55 { shadow.lerp(gold, light / 0.55) } else { gold.lerp(shine, (light - 0.55) / 0.45) };
    color.with_alpha(inside(p.length() - 0.96))
}

/// A number from 0 to 1 for each key.
pub(super) fn random(key: i32) -> f32 {
    let mixed = (0..3).fold((key + 1) as u32, |bits, _| (bits ^ (bits >> 15)).wrapping_mul(0x9e37_79b9));
    mixed as f32 / u32::MAX as f32
}

/// Four octaves of value noise, from 0 to 1, that repeat with the image.
pub(super) fn clouds(p: Vec2, cells: i32, seed: i32) -> f32 {
    let octave = |octave: i32| {
        let cells = cells << octave;
        let at = (p + 1.0) / 2.0 * cells as f32;
        let corner = |x, y| {
            let cell = (at.floor().as_ivec2() + IVec2::new(x, y)).rem_euclid(IVec2::splat(cells));
            random(cell.x + 64 * (cell.y + 64 * (octave + 4 * seed)))
        };
        let near = (at - at.floor()).map(|share| fall(0.0, 1.0, share));
        let row = |y| corner(0, y) * near.x + corner(1, y) * (1.0 - near.x);
        (row(0) * near.y + row(1) * (1.0 - near.y)) * (8 >> octave) as f32 / 15.0
    };
    (0..4).map(octave).sum()
}
