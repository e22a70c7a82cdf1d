//! Effects in a UI: a player between a host's layout and every renderer.

mod control;
mod looks;
mod meshes;
mod presets;
mod recoloring;
mod sleep;
mod spaces;
mod strips;

use emberlay::{
    DrawList, MaterialDesc, Rect, Resources,
    effect::{EffectAsset, EffectPlayer},
    list::Primitives,
    particles::{Effect, Emitter},
};
use glam::Vec2;

use crate::harness::paint;

const FRAME: f32 = 1.0 / 60.0;

fn asset(effect: impl Into<Effect>) -> EffectAsset {
    EffectAsset::new(effect, &Resources::default()).unwrap()
}

fn player(effect: impl Into<Effect>) -> EffectPlayer {
    EffectPlayer::new(&asset(effect)).with_seed(7)
}

fn white() -> MaterialDesc {
    MaterialDesc::new().texture("builtin:white")
}

/// One white square that stands still.
fn square(size: f32) -> Emitter {
    Emitter::new().once(1).lifetime(100).speed(0).size(size).material(white())
}

/// A steady spray.
fn fountain() -> Emitter {
    Emitter::new().rate(60).lifetime(0.5..1.0).speed(20..60).size(6).shape(emberlay::particles::Shape::cone(30.0, 4.0))
}

/// A node's box around a point.
fn around(x: f32, y: f32) -> Rect {
    Rect::from_center_size(Vec2::new(x, y), Vec2::splat(20.0))
}

fn run(player: &mut EffectPlayer, frames: u32) {
    (0..frames).for_each(|_| player.update(FRAME));
}

fn drawn(player: &mut EffectPlayer) -> DrawList {
    paint(200, 200, |painter| player.paint(painter))
}

/// The box of each sprite in a list, in target space.
fn sprites(list: &DrawList) -> Vec<Rect> {
    let draws = list.draws().iter().filter(|draw| matches!(draw.primitives, Primitives::Sprites(_)));
    let each =
        draws.flat_map(|draw| list.geometry(draw.geometry).sprites.iter().map(|sprite| (sprite, draw.transform)));
    each.map(|(sprite, transform)| sprite.bounds().transform(transform)).collect()
}

#[track_caller]
fn assert_same_boxes(found: &[Rect], expected: &[Rect]) {
    assert!(!found.is_empty() && found.len() == expected.len(), "{} boxes, not {}", found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        let is_same = found.min.abs_diff_eq(expected.min, 0.02) && found.max.abs_diff_eq(expected.max, 0.02);
        assert!(is_same, "{found:?} is not {expected:?}");
    }
}
