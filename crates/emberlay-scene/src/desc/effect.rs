//! Effects on nodes.

use emberlay::{AssetPath, Blend, Color};
pub use emberlay::{effect::NodePart, particles::Attraction};
use emberlay_base::describe::{Describe, InvalidValue, require};
use glam::Vec2;

/// A particle effect at the node's centre. In files its path alone will do.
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
    /// Multiplies its colour.
    pub tint: Color,
    /// Multiplies how many particles it emits.
    #[describe(default = 1.0, range = 0..=1000)]
    pub rate: f32,
    /// Left out: each node has its own, which follows from the scene's.
    pub seed: Option<u64>,
    /// Multiplies its speed.
    #[describe(default = 1.0, range = 0..=100)]
    pub time_scale: f32,
    /// Whether it ignores the scene's time scale.
    pub unscaled_time: bool,
    /// Whether it starts by itself.
    #[describe(default = true)]
    pub autoplay: bool,
    /// Seconds until it starts.
    #[describe(range = 0.., unit = Seconds)]
    pub delay: f32,
    /// Starts it afresh, with the same seed, after each such number of seconds. The particles of the run before
    /// live on, so from the second run the picture repeats exactly. It turns `prewarm` off.
    #[describe(range = 0.01..=1e6, unit = Seconds)]
    pub replay: Option<f32>,
    /// Nodes whose effects differ at most in looks show this many simulations between them. At 0 each node has its own.
    #[describe(range = 0..=64)]
    pub share: u32,
    /// The node that world-space particles stay in. Left out: the nearest scroll view's content, or the root.
    pub space: Option<String>,
    /// A node that particles fly to.
    pub attractor: Option<AttractorDesc>,
    /// Replaces the emitters' shapes by a part of the node.
    pub emit_from: Option<NodePart>,
    /// Whether it may sleep while out of view.
    #[describe(default = true)]
    pub sleep: bool,
    /// Changes to all its materials, for this node alone.
    pub material: MaterialChanges,
}

impl EffectDesc {
    fn check_source(&self) -> Result<(), InvalidValue> {
        require(self.path.is_some() != self.preset.is_some(), "path", "or preset must be given, but not both")?;
        let follows_node = self.space.is_some() || self.attractor.is_some() || self.emit_from == Some(NodePart::Line);
        require(self.share == 0 || !follows_node, "share", "must be 0 with a space, an attractor or emit_from: Line")
    }
}

/// Makes particles fly to a node. In files the node's name alone will do.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct AttractorDesc {
    /// The name of the node.
    #[describe(required, short)]
    pub target: String,
    /// When and how they fly. Left out: as the effect says, or else in the default way.
    pub flight: Option<Attraction>,
}

/// Properties that replace those of an effect's materials.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(name = "Material")]
#[non_exhaustive]
pub struct MaterialChanges {
    /// How it combines with what lies beneath.
    pub blend: Option<Blend>,
    /// Multiplies the light.
    #[describe(range = 0..)]
    pub intensity: Option<f32>,
    /// Pixels whose alpha is below this are not drawn.
    #[describe(range = 0..=1)]
    pub cutoff: Option<f32>,
    /// Added to texture coordinates.
    pub offset: Option<Vec2>,
    /// How much of it the dissolve map has eaten.
    #[describe(range = 0..=1)]
    pub dissolve: Option<f32>,
    /// A custom shader's parameters.
    pub parameters: Vec<[f32; 4]>,
}
