//! Showing an effect by itself, as a preview or a thumbnail does.

use glam::Vec2;

use super::{EffectAsset, EffectPlayer};
use crate::Rect;

/// The box, in logical pixels at the effect's own scale, that an effect which emits from its node is framed with.
const NODE_SIZE: Vec2 = Vec2::new(160.0, 96.0);
/// The most seconds that are simulated to find an effect's bounds.
const MAX_FRAMING_SECONDS: f32 = 10.0;
/// The most particles that are stepped meanwhile.
const MAX_PARTICLE_STEPS: usize = 50_000_000;
const FRAME: f32 = 1.0 / 60.0;
/// Outside this range the bounds are a point or endless, and there is nothing to fit.
const USEFUL_ZOOMS: std::ops::Range<f32> = 1e-6..1e5;

/// Where to play an effect so that all of it shows in an area.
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
        let emitters = self.asset.effect().emitters.iter();
        let first_loop = emitters.map(|emitter| emitter.delay.limits().1 + emitter.duration).fold(0.0, f32::max);
        let seconds = self.asset.duration().unwrap_or(first_loop + self.asset.program().longest_lifetime());
        let mut copy = self.clone();
        copy.set_time_scale(1.0);
        copy.play();
        let (mut bounds, mut work) = (Rect::NOTHING, 0);
        for _ in 0..=(seconds.min(MAX_FRAMING_SECONDS) / FRAME) as u32 {
            copy.update(FRAME);
            bounds = bounds.union(copy.bounds());
            work += copy.particle_count();
            if work > MAX_PARTICLE_STEPS {
                break;
            }
        }
        bounds
    }
}

impl EffectAsset {
    /// Fits all that the effect shows with this seed into an area. An effect that shows nothing is centred.
    pub fn framing(&self, area: Rect, seed: u64) -> Framing {
        let mut player = EffectPlayer::new(self).with_seed(seed);
        player.place(Rect::from_center_size(Vec2::ZERO, NODE_SIZE));
        let bounds = player.bounds_over_time();
        let zoom = (area.size() / bounds.size()).min_element();
        let (zoom, center) = if USEFUL_ZOOMS.contains(&zoom) { (zoom, bounds.center()) } else { (1.0, Vec2::ZERO) };
        Framing {
            rect: Rect::from_center_size(area.center() - center * zoom, NODE_SIZE * zoom),
            scale: player.scale() * zoom,
        }
    }
}
