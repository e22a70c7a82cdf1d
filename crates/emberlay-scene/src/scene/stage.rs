//! The scene that shows one effect by itself.

use std::f32::consts::TAU;

use emberlay::{
    AssetPath, Rect,
    effect::{EffectAsset, Framing},
};
use glam::Vec2;

use crate::desc::{Anchor, Animation, EffectDesc, NodeDesc, SceneDesc, Track};

/// The side of the square scene, and the space that is left around the effect, in logical pixels.
const SIDE: f32 = 480.0;
const MARGIN: f32 = 24.0;
/// How far to each side an effect is carried.
const SWING: Vec2 = Vec2::new(SIDE / 4.0, SIDE / 8.0);
/// The wait before an effect that has ended plays again.
const PAUSE_SECONDS: f32 = 0.3;
/// The length of the animation of an effect that never ends.
const LOOP_SECONDS: f32 = 3.0;
/// The most seconds that an animation lasts.
const MAX_SECONDS: f32 = 10.0;

/// The effect framed to fit. It is played again if it ends, and carried about if a part shows only in motion.
pub(crate) fn stage(path: AssetPath, asset: &EffectAsset) -> SceneDesc {
    let needs_motion = asset.shows_only_in_motion();
    let room = Rect::from_center_size(Vec2::ZERO, Vec2::splat(SIDE - 2.0 * MARGIN));
    let framing = if needs_motion { carried_framing(asset, room.expand(-SWING)) } else { asset.framing(room, 0) };
    let period = asset.duration().map(|seconds| (seconds + PAUSE_SECONDS).min(EffectDesc::MAX_REPLAY_SECONDS));
    let effect = EffectDesc {
        path: Some(path),
        scale: Some(framing.scale),
        seed: Some(0),
        replay: period,
        ..Default::default()
    };
    let node = NodeDesc {
        name: "effect".into(),
        anchor: Some(Anchor::Center),
        pos: framing.rect.center(),
        size: framing.rect.size().into(),
        effect: Some(effect.into()),
        animate: needs_motion
            .then(|| Animation { pos: Some(figure_of_eight(framing.rect.center())), ..Default::default() }.into()),
        ..Default::default()
    };
    let best =
        if needs_motion { LOOP_SECONDS / 3.0 } else { asset.best_moment(framing, 0, period.unwrap_or(LOOP_SECONDS)) };
    SceneDesc {
        size: Vec2::splat(SIDE),
        duration: Some(period.map_or(LOOP_SECONDS, |period| period.min(MAX_SECONDS))),
        start: if period.is_some() { 0.0 } else { best },
        still: Some(best),
        children: vec![node],
        ..Default::default()
    }
}

/// What shows only in motion has no bounds at rest, so this keeps the origin in the room too, and never enlarges.
fn carried_framing(asset: &EffectAsset, room: Rect) -> Framing {
    let mut framing = asset.framing(room, 0);
    let origin = framing.rect.center();
    let shown = Rect::new(room.min.min(origin), room.max.max(origin));
    let zoom = (room.size() / shown.size()).min_element().min(asset.effect().pixels_per_unit / framing.scale);
    framing.scale *= zoom;
    framing.rect = Rect::from_center_size((origin - shown.center()) * zoom, framing.rect.size() * zoom);
    framing
}

fn figure_of_eight(center: Vec2) -> Track<Vec2> {
    const KEYS: u32 = 90;
    let key = |index: u32| {
        let share = index as f32 / KEYS as f32;
        (share * LOOP_SECONDS, center + Vec2::new((share * TAU).sin(), (2.0 * share * TAU).sin()) * SWING)
    };
    Track::new((0..=KEYS).map(key))
}
