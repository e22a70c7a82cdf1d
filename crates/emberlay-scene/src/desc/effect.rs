//! Effects on nodes.

use std::{collections::BTreeMap, hash::BuildHasher};

use emberlay::{
    AssetPath, Blend, Color,
    effect::{EffectSettings, EffectStyle, NodeKey, SharedEffect},
    particles::Simulation,
};
pub use emberlay::{
    effect::{NodePart, ParameterValue},
    model::Bone,
    particles::Attraction,
};
use emberlay_base::describe::{Describe, InvalidValue, require};
use glam::Vec2;
use rustc_hash::FxBuildHasher;

/// A particle effect at the node's centre. In files the path alone will do.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_source)]
#[non_exhaustive]
pub struct EffectDesc {
    /// An effect file, or a Unity prefab.
    #[describe(short, asset = Effect)]
    pub path: Option<AssetPath>,
    /// The name of a ready-made effect, in place of `path`.
    pub preset: Option<String>,
    /// Logical pixels for each unit. Left out: the effect's own `pixels_per_unit`.
    #[describe(positive, unit = Pixels)]
    pub scale: Option<f32>,
    /// Recolours the effect: its hues become shades of this, while white cores and grey smoke stay.
    pub color: Option<Color>,
    /// Multiplies the effect's colour, after `color`.
    pub tint: Color,
    /// Multiplies how many particles are emitted.
    #[describe(default = EffectSettings::DEFAULT.rate, range = 0..=1000)]
    pub rate: f32,
    /// Values for the effect's parameters by name, and for its emitters by path, such as `"emitters[0].rate"`.
    pub parameters: BTreeMap<String, ParameterValue>,
    /// For one of a model's `effects`: the bone that it follows, on screen and in depth.
    pub bone: Option<Bone>,
    /// Left out: each node has its own, which follows from the scene's.
    pub seed: Option<u64>,
    /// Multiplies the time that passes for the effect.
    #[describe(default = EffectSettings::DEFAULT.time_scale, range = 0..=Simulation::MAX_TIME_SCALE)]
    pub time_scale: f32,
    /// Whether the effect ignores the scene's time scale.
    pub unscaled_time: bool,
    /// Whether the effect starts by itself.
    #[describe(default = EffectSettings::DEFAULT.autoplay)]
    pub autoplay: bool,
    /// Seconds until the effect starts.
    #[describe(range = 0.., unit = Seconds)]
    pub delay: f32,
    /// Starts the effect afresh, with the same seed, after each such number of seconds. The particles of the run before
    /// live on, so from the second run the picture repeats exactly. Emitters do not prewarm.
    #[describe(range = EffectSettings::MIN_REPLAY_SECONDS..=EffectDesc::MAX_REPLAY_SECONDS, unit = Seconds)]
    pub replay: Option<f32>,
    /// Nodes whose effects differ at most in looks show this many simulations between them. At 0 each node has its own.
    #[describe(range = 0..=SharedEffect::MAX_VARIANTS)]
    pub share: u32,
    /// The node that world-space particles stay in. Left out: the nearest scroll view's content, or the root.
    pub space: Option<String>,
    /// A node that particles fly to.
    pub attractor: Option<AttractorDesc>,
    /// Replaces the emitters' shapes by a part of the node.
    pub emit_from: Option<NodePart>,
    /// Whether the effect may sleep while out of view.
    #[describe(default = EffectSettings::DEFAULT.may_sleep)]
    pub sleep: bool,
    /// Changes to all of the effect's materials, for this node alone.
    pub material: MaterialChanges,
}

impl EffectDesc {
    /// Over eleven days, so as good as never.
    pub(crate) const MAX_REPLAY_SECONDS: f32 = 1e6;

    /// Without `shape_key` and `in_model_units`, which are the node's.
    pub(crate) fn settings(&self) -> EffectSettings {
        // The scene finds these nodes by the description, so a key only has to tell one name from another.
        let key_of = |name: &str| NodeKey(FxBuildHasher.hash_one(name));
        EffectSettings {
            scale: self.scale,
            in_model_units: false,
            bone: self.bone.clone(),
            time_scale: self.time_scale,
            unscaled_time: self.unscaled_time,
            rate: self.rate,
            seed: self.seed,
            autoplay: self.autoplay,
            delay: self.delay,
            replay: self.replay,
            shared: self.share,
            shape_key: None,
            emit_from: self.emit_from,
            world: self.space.as_deref().map(key_of),
            target: self.attractor.as_ref().map(|attractor| key_of(&attractor.target)),
            attraction: self.attractor.as_ref().and_then(|attractor| attractor.flight.clone()),
            may_sleep: self.sleep,
        }
    }

    fn check_source(&self) -> Result<(), InvalidValue> {
        require(self.path.is_some() != self.preset.is_some(), "path", "or preset must be given, but not both")
    }
}

/// Makes particles fly to a node. In files the node's name alone will do.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct AttractorDesc {
    /// The name of the node.
    #[describe(required, short)]
    pub target: String,
    /// When and how particles fly. Left out: as the effect says, or else in the default way.
    pub flight: Option<Attraction>,
}

/// Properties that replace those of an effect's materials.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(name = "Material")]
#[non_exhaustive]
pub struct MaterialChanges {
    /// How the effect combines with what lies beneath.
    pub blend: Option<Blend>,
    /// Multiplies the colour, in place of each material's own tint.
    pub tint: Option<Color>,
    /// Multiplies the light.
    #[describe(range = 0..)]
    pub intensity: Option<f32>,
    /// Pixels whose alpha is below this are not drawn.
    #[describe(range = 0..=1)]
    pub cutoff: Option<f32>,
    /// How often the texture fits across and down.
    pub tiling: Option<Vec2>,
    /// Added to texture coordinates.
    pub offset: Option<Vec2>,
    /// Added to `offset` each second.
    pub scroll: Option<Vec2>,
    /// How much of the surface the dissolve map has eaten.
    #[describe(range = 0..=1)]
    pub dissolve: Option<f32>,
    /// A custom shader's parameters.
    pub parameters: Vec<[f32; 4]>,
}

impl MaterialChanges {
    pub(crate) fn style(&self) -> EffectStyle {
        let Self { blend, tint, intensity, cutoff, tiling, offset, scroll, dissolve, ref parameters } = *self;
        let mut style = EffectStyle::default();
        style.blend = blend;
        style.overrides.tint = tint;
        style.overrides.intensity = intensity;
        style.overrides.cutoff = cutoff;
        style.overrides.tiling = tiling;
        style.overrides.offset = offset;
        style.overrides.scroll = scroll;
        style.overrides.dissolve = dissolve;
        style.overrides.parameters = parameters.iter().copied().map(Some).collect();
        style
    }
}
