//! How a node plays an effect.

use emberlay_particles::Attraction;

use super::{NodePart, SharedEffect};
use crate::model::Bone;

/// Any number by which a host tells its nodes apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeKey(pub u64);

/// How a node plays an effect in an [`EffectPool`](super::EffectPool). Every field may change while the effect plays.
///
/// The node's colour and material values are its [`EffectStyle`](super::EffectStyle), which nodes that share a
/// simulation need not agree on.
///
/// Write the fields that you need and `..Default::default()`. Our own hosts name every field, so that a new setting does
/// not compile until each has dealt with it.
#[derive(Clone, Debug, PartialEq)]
pub struct EffectSettings {
    /// Logical pixels in one effect unit. The default is the effect's own `pixels_per_unit`.
    pub scale: Option<f32>,
    /// Whether the effect measures in the units of its node's [model](super::EffectPool::set_model).
    ///
    /// `scale` is then the model's units in one effect unit, and 1 by default.
    pub in_model_units: bool,
    /// The bone of its node's [model](super::EffectPool::set_model) that the effect follows, on screen and in depth.
    ///
    /// The effect does not turn with the bone. Particles in world space stay behind on screen, at the bone's depth.
    pub bone: Option<Bone>,
    /// Multiplies the time that passes, by 0 to 100.
    pub time_scale: f32,
    /// Whether the effect goes by the real seconds of a [`FrameTime`](super::FrameTime), and so ignores a game's pause.
    pub unscaled_time: bool,
    /// Multiplies every rate and burst.
    pub rate: f32,
    /// Makes each run the same. Without a seed, no two nodes or runs are alike.
    pub seed: Option<u64>,
    /// Whether the effect starts by itself, as by default, or waits for a [command](super::EffectCommand).
    pub autoplay: bool,
    /// Seconds until the effect starts by itself.
    pub delay: f32,
    /// Starts the effect again, with the same particles, after each such number of seconds: at least 0.01.
    ///
    /// The particles of up to 16 earlier runs live on. Emitters do not prewarm.
    pub replay: Option<f32>,
    /// How many simulations the nodes with this asset and these settings show between them. At 0 each has its own.
    ///
    /// An effect is not shared if it has a target, emits from its line, is in its model's units or on a bone, or has particles or
    /// trails in world space and a `world`.
    pub shared: u32,
    /// Has the shared nodes with the same key count as one shape, whatever their boxes. The first to be placed gives it.
    ///
    /// Without a key, an effect that is born on its node is shared only among equal boxes.
    pub shape_key: Option<u64>,
    /// Replaces the emitters' shapes by a part of the node.
    pub emit_from: Option<NodePart>,
    /// The node that world-space particles stay in, if the user names one. A [`World`](super::World) says where that is.
    pub world: Option<NodeKey>,
    /// The node that particles fly to. A [`Placement`](super::Placement) says where that node is.
    pub target: Option<NodeKey>,
    /// How particles fly to the target. The default is the effect's own attraction, or else [`Attraction::default`].
    pub attraction: Option<Attraction>,
    /// Whether the effect sleeps while out of view, as by default.
    pub may_sleep: bool,
}

impl Default for EffectSettings {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl EffectSettings {
    /// The least `replay`. That is shorter than a frame already, and a period of 0 could not be divided by.
    pub const MIN_REPLAY_SECONDS: f32 = 0.01;

    /// The defaults, which every host has too.
    pub const DEFAULT: Self = Self {
        scale: None,
        in_model_units: false,
        bone: None,
        time_scale: 1.0,
        unscaled_time: false,
        rate: 1.0,
        seed: None,
        autoplay: true,
        delay: 0.0,
        replay: None,
        shared: 0,
        shape_key: None,
        emit_from: None,
        world: None,
        target: None,
        attraction: None,
        may_sleep: true,
    };

    /// Whether two settings start an effect at the same times and with the same particles.
    ///
    /// An effect that has started does not show a change of these. So a host whose descriptions say how an effect plays
    /// from its start, as a file does, inserts the effect anew unless this holds.
    pub fn has_start_of(&self, other: &Self) -> bool {
        (self.seed, self.autoplay, self.delay, self.replay) == (other.seed, other.autoplay, other.delay, other.replay)
    }

    pub(super) fn variant_count(&self) -> usize {
        (self.shared as usize).clamp(1, SharedEffect::MAX_VARIANTS)
    }

    /// The seconds between replays, if the effect replays by itself.
    pub(super) fn replay_period(&self) -> Option<f64> {
        let period = self.replay.filter(|period| self.autoplay && period.is_finite())?;
        Some(period.max(Self::MIN_REPLAY_SECONDS).into())
    }
}
