//! The scene that shows one effect by itself.

use std::f32::consts::TAU;

use emberlay::{
    AssetPath, DrawList, Geometry, Painter, Rect, Viewport,
    effect::{EffectAsset, EffectPlayer, Framing},
    particles::{DrawMode, Space},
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
/// The most seconds that are played to find the best moment, and that an animation lasts.
const MAX_SECONDS: f32 = 10.0;
/// The most particles that are stepped to find it.
const MAX_PARTICLE_STEPS: usize = 20_000_000;
const FRAME: f32 = 1.0 / 60.0;
/// The best moment is the first with this share of the highest score, so that a steady effect is shown early.
const NEARLY_BEST: f32 = 0.9;
/// The longest `replay` that a description may have.
const MAX_REPLAY_SECONDS: f32 = 1e6;

/// The effect framed to fit. It is played again if it ends, and carried about if a part shows only in motion.
pub(super) fn stage(path: AssetPath, asset: &EffectAsset) -> SceneDesc {
    let needs_motion = asset.effect().emitters.iter().any(|emitter| {
        let emits_by_distance =
            !emitter.rate_over_distance.is_zero() && emitter.rate.is_zero() && emitter.bursts.is_empty();
        let is_still = emitter.draw.mode == DrawMode::Hidden && emitter.speed.is_zero() && emitter.velocity.is_none();
        emits_by_distance || (is_still && emitter.trail.as_ref().is_some_and(|trail| trail.space == Space::World))
    });
    let room = Rect::from_center_size(Vec2::ZERO, Vec2::splat(SIDE - 2.0 * MARGIN));
    let framing = if needs_motion { carried_framing(asset, room.expand(-SWING)) } else { asset.framing(room, 0) };
    let period = asset.duration().map(|seconds| (seconds + PAUSE_SECONDS).min(MAX_REPLAY_SECONDS));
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
        if needs_motion { LOOP_SECONDS / 3.0 } else { best_moment(asset, framing, period.unwrap_or(LOOP_SECONDS)) };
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

/// The first time at which nearly as much of the effect shows, as widely spread, as ever does.
fn best_moment(asset: &EffectAsset, framing: Framing, seconds: f32) -> f32 {
    let mut player = EffectPlayer::new(asset).with_seed(0).with_scale(framing.scale);
    player.place(framing.rect);
    let mut list = DrawList::default();
    let mut scores = Vec::new();
    let mut work = 0;
    while scores.len() as f32 * FRAME < MAX_SECONDS && work < MAX_PARTICLE_STEPS {
        let is_blank = scores.iter().all(|&score| score == 0.0);
        if scores.len() as f32 * FRAME > seconds && !is_blank {
            break;
        }
        player.update(FRAME);
        work += player.particle_count();
        let mut painter = Painter::new(&mut list, Viewport::new(SIDE as u32, SIDE as u32));
        painter.translate(Vec2::splat(SIDE / 2.0));
        player.paint(&mut painter);
        painter.finish();
        scores.push(list.shared_geometry().iter().map(|geometry| visibility_score(geometry)).sum::<f32>());
    }
    let best = scores.iter().copied().fold(0.0, f32::max);
    scores.iter().position(|&score| score >= NEARLY_BEST * best).map_or(0.0, |frame| (frame + 1) as f32 * FRAME)
}

/// The alpha of all quads times their spread. A quad of triangles has four vertices.
fn visibility_score(geometry: &Geometry) -> f32 {
    let sprites = geometry.sprites.iter().map(|sprite| f32::from(sprite.color[3]));
    let alpha: f32 = sprites.chain(geometry.vertices.iter().map(|vertex| f32::from(vertex.color[3]) / 4.0)).sum();
    if geometry.bounds.is_finite() { alpha * geometry.bounds.size().length() } else { 0.0 }
}
