//! Showing an effect by itself, as a preview or a thumbnail does.

use std::ops::ControlFlow;

use emberlay_particles::{DrawMode, Space};
use glam::Vec2;

use super::{EffectAsset, EffectPlayer, Footprint, Placement};
use crate::{Geometry, Rect};

/// The box, in logical pixels at the effect's own scale, that an effect which emits from its node is framed with.
const NODE_SIZE: Vec2 = Vec2::new(160.0, 96.0);
/// The most seconds that a trial run lasts.
const MAX_TRIAL_SECONDS: f32 = 10.0;
/// The most particles that are stepped to find an effect's bounds.
const MAX_FRAMING_STEPS: usize = 50_000_000;
/// The same to find its best moment, for which each is weighed too.
const MAX_PAINTED_STEPS: usize = 20_000_000;
/// The side in logical pixels of the view that those count in, which is around the origin.
const TRIAL_VIEW_SIDE: f32 = 480.0;
/// The gap between the frames that a footprint takes grows by a frame in this many, so that no early flash is missed.
const GAP_GROWTH: u32 = 16;
/// A moment is as good as the best if it shows this share of as much. So a plateau is taken at its start.
const NEARLY_BEST: f32 = 0.9;
const FRAME: f32 = 1.0 / 60.0;
/// Outside this range the bounds are a point or endless, and there is nothing to fit.
const USEFUL_ZOOMS: std::ops::Range<f32> = 1e-6..1e5;

/// Where to play an effect so that it fills an area.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Framing {
    /// The node's box, for [`EffectPlayer::place`].
    pub rect: Rect,
    /// For [`EffectPlayer::set_scale`].
    pub scale: f32,
}

impl EffectPlayer {
    /// The box, in the node's coordinates, around all that the effect will show if its node stands still.
    ///
    /// A copy plays to its end, or through a loop and a lifetime: for at most ten seconds, and less for a huge effect.
    pub fn bounds_over_time(&self) -> Rect {
        self.footprint().bounds()
    }

    fn footprint(&self) -> Footprint {
        let emitters = self.asset.effect().emitters.iter();
        let first_loop = emitters.map(|emitter| emitter.delay.limits().1 + emitter.duration).fold(0.0, f32::max);
        let seconds = self.asset.duration().unwrap_or(first_loop + self.asset.longest_lifetime());
        let mut copy = self.clone();
        copy.set_time_scale(1.0);
        copy.play();
        let mut footprint = Footprint::new();
        let mut next_weighed = 0;
        copy.run_trial(MAX_FRAMING_STEPS, |player, frame| {
            let gap = if frame == next_weighed { 1 + frame / GAP_GROWTH } else { 0 };
            next_weighed += gap;
            for (geometry, transform) in player.placed_parts() {
                footprint.add(geometry, transform, gap as f32 * FRAME);
            }
            if frame < (seconds / FRAME) as u32 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        footprint
    }

    /// Plays frame by frame, until `visit` breaks or the trial has taken too many seconds or particle steps.
    fn run_trial(mut self, max_steps: usize, mut visit: impl FnMut(&mut Self, u32) -> ControlFlow<()>) {
        let mut steps = 0;
        for frame in 0..=(MAX_TRIAL_SECONDS / FRAME) as u32 {
            self.update(FRAME);
            steps += self.particle_count();
            if visit(&mut self, frame).is_break() || steps > max_steps {
                break;
            }
        }
    }
}

impl EffectAsset {
    /// Fits what the effect shows with this seed into an area: its [`Footprint::focus`]. An effect that shows nothing is
    /// centred.
    pub fn framing(&self, area: Rect, seed: u64) -> Framing {
        let mut player = EffectPlayer::new(self).with_seed(seed);
        player.place(Rect::from_center_size(Vec2::ZERO, NODE_SIZE));
        let bounds = player.footprint().focus();
        let zoom = (area.size() / bounds.size()).min_element();
        let (zoom, center) = if USEFUL_ZOOMS.contains(&zoom) { (zoom, bounds.center()) } else { (1.0, Vec2::ZERO) };
        Framing {
            rect: Rect::from_center_size(area.center() - center * zoom, NODE_SIZE * zoom),
            scale: player.scale() * zoom,
        }
    }

    /// The first time at which nearly as much of the effect shows, as widely spread, as ever does within `seconds`.
    ///
    /// `framing` is for an area around the origin. An effect that shows nothing by then is played for up to ten seconds.
    pub fn best_moment(&self, framing: Framing, seed: u64, seconds: f32) -> f32 {
        let mut player = EffectPlayer::new(self).with_seed(seed).with_scale(framing.scale);
        player.place(Placement::from(framing.rect).with_screen(Vec2::splat(TRIAL_VIEW_SIDE)));
        let view = Rect::from_center_size(Vec2::ZERO, Vec2::splat(TRIAL_VIEW_SIDE));
        let mut scores = Vec::new();
        player.run_trial(MAX_PAINTED_STEPS, |player, _| {
            player.prepare();
            let parts = player.placed_parts();
            scores.push(
                parts
                    .map(|(geometry, transform)| prominence(geometry, view.transform(transform.inverse())))
                    .sum::<f32>(),
            );
            let is_done = scores.len() as f32 * FRAME > seconds && scores.iter().any(|&score| score != 0.0);
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let best = scores.iter().copied().fold(0.0, f32::max);
        scores.iter().position(|&score| score >= NEARLY_BEST * best).map_or(0.0, |frame| (frame + 1) as f32 * FRAME)
    }

    /// Whether some emitter shows nothing while the node stands still.
    pub fn shows_only_in_motion(&self) -> bool {
        self.effect().emitters.iter().any(|emitter| {
            let emits_by_distance =
                !emitter.rate_over_distance.is_zero() && emitter.rate.is_zero() && emitter.bursts.is_empty();
            let is_still =
                emitter.draw.mode == DrawMode::Hidden && emitter.speed.is_zero() && emitter.velocity.is_none();
            emits_by_distance || (is_still && emitter.trail.as_ref().is_some_and(|trail| trail.space == Space::World))
        })
    }
}

/// The opacity of the particles in view, times how far they spread. Four vertices, or two sections, count as one sprite.
fn prominence(geometry: &Geometry, view: Rect) -> f32 {
    let sprites = geometry.sprites.iter().filter(|sprite| view.overlaps(sprite.bounds()));
    let sprites = sprites.map(|sprite| f32::from(sprite.color[3]));
    let vertices = geometry.vertices.iter().map(|vertex| f32::from(vertex.color[3]) / 4.0);
    let sections = geometry.sections.iter().filter(|section| view.contains(section.center));
    let sections = sections.map(|section| f32::from(section.color[3]) / 2.0);
    let copies = geometry.copies.iter().filter_map(|copy| {
        let mesh = geometry.meshes.as_ref()?.meshes.get(copy.mesh as usize)?;
        let own_alpha: f32 = mesh.vertices.iter().map(|vertex| f32::from(vertex.color[3]) / 255.0).sum();
        Some(f32::from(copy.color[3]) * own_alpha / 4.0)
    });
    let alpha: f32 = sprites.chain(vertices).chain(sections).chain(copies).sum();
    let bounds = geometry.tight_bounds();
    if bounds.is_finite() && bounds.overlaps(view) { alpha * bounds.intersect(view).size().length() } else { 0.0 }
}
