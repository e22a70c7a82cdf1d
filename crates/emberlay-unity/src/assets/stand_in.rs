//! Our own versions of the textures, sprites and meshes that come with the editor, and so are in no project.

use glam::{UVec2, Vec2};

use super::{
    Texture,
    built_in::{BACKGROUND, CHECKMARK, DROPDOWN_ARROW, INPUT_FIELD_BACKGROUND, KNOB, UI_MASK, UI_SPRITE},
};

pub(super) const DOT: &str = "builtin:dot";
pub(super) const WHITE: &str = "builtin:white";

pub(super) fn mesh(id: i64) -> Option<&'static str> {
    Some(match id {
        10202 => "cube",
        10206 => "cylinder",
        10207 => "sphere",
        10208 => "capsule",
        10209 => "plane",
        10210 => "quad",
        _ => return None,
    })
}

/// The texels in one unit of the widgets' sprites.
pub(super) const PIXELS_PER_UNIT: f32 = 200.0;

/// The nine-slice border of a built-in sprite, in texels.
pub(super) fn border(id: i64) -> f32 {
    if [UI_SPRITE, BACKGROUND, INPUT_FIELD_BACKGROUND, UI_MASK].contains(&id) { 10.0 } else { 0.0 }
}

/// A built-in texture, or that of a built-in sprite. A widget's texture has the id before its sprite's.
pub(super) fn texture(id: i64) -> Texture {
    let panel = |point: Vec2| (point.abs() - 7.0).max(Vec2::ZERO).length() - 7.0;
    let stroke = |corners: [Vec2; 3], point: Vec2| {
        let distance = |from: Vec2, to: Vec2| {
            let along = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            point.distance(from.lerp(to, along))
        };
        distance(corners[0], corners[1]).min(distance(corners[1], corners[2])) - 2.5
    };
    let tick = [Vec2::new(-9.0, 1.0), Vec2::new(-3.0, 7.0), Vec2::new(9.0, -8.0)];
    let chevron = [Vec2::new(-8.0, -4.0), Vec2::new(0.0, 4.0), Vec2::new(8.0, -4.0)];
    match id | 1 {
        CHECKMARK => shape("checkmark", 40, [50, 50], |point| stroke(tick, point)),
        UI_SPRITE | INPUT_FIELD_BACKGROUND => shape("panel", 32, [255, 150], panel),
        BACKGROUND => shape("background", 32, [225, 190], panel),
        KNOB => shape("knob", 40, [255, 150], |point| point.length() - 17.0),
        DROPDOWN_ARROW => shape("arrow", 40, [50, 50], |point| stroke(chevron, point)),
        UI_MASK => shape("mask", 32, [255, 255], panel),
        _ => paint("dot", 64, |point| (255, (1.0 - point.length() / 32.0).max(0.0).powi(2))),
    }
}

/// A grey shape with a rim, from its signed distance in texels.
fn shape(name: &str, side: u32, [inside, rim]: [u8; 2], distance: impl Fn(Vec2) -> f32) -> Texture {
    paint(name, side, |point| {
        let depth = -distance(point);
        let grey = f32::from(rim) + f32::from(inside - rim) * (depth - 1.0).clamp(0.0, 1.0);
        (grey as u8, (depth + 0.5).clamp(0.0, 1.0))
    })
}

/// A square from the grey and the opacity at each offset from its centre.
fn paint(name: &str, side: u32, at: impl Fn(Vec2) -> (u8, f32)) -> Texture {
    let texels = (0..side * side).map(|index| UVec2::new(index % side, index / side).as_vec2() + 0.5);
    let rgba = texels
        .map(|texel| at(texel - side as f32 / 2.0))
        .flat_map(|(grey, alpha)| [grey, grey, grey, (alpha * 255.0).round() as u8]);
    Texture::generated(name, UVec2::splat(side), rgba.collect())
}
