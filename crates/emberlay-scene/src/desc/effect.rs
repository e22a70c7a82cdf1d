//! Effects on nodes.

use emberlay::{AssetPath, Blend, Color};
pub use emberlay::{effect::NodePart, particles::Attraction};
use glam::Vec2;

use super::{
    check::{Allowed, Checked, FRACTION, NOT_NEGATIVE, POSITIVE, always_valid, require},
    macros::description,
};

description! {
    /// A particle effect at the node's centre. In files its path alone will do.
    pub struct EffectDesc as "Effect", short path, checks check_source {
        /// An effect file, or a Unity prefab.
        path: Option<AssetPath>,
        /// The name of a ready-made effect, in place of `path`.
        preset: Option<String>,
        /// Logical pixels for each unit. Left out: the effect's own `pixels_per_unit`.
        scale: Option<f32> => POSITIVE,
        /// Multiplies its colour.
        tint: Color,
        /// Multiplies how many particles it emits.
        rate: f32 = 1.0 => Allowed(0.0, 1000.0),
        /// Left out: each node has its own, which follows from the scene's.
        seed: Option<u64>,
        /// Multiplies its speed.
        time_scale: f32 = 1.0 => Allowed(0.0, 100.0),
        /// Whether it ignores the scene's time scale.
        unscaled_time: bool,
        /// Whether it starts by itself.
        autoplay: bool = true,
        /// Seconds until it starts.
        delay: f32 => NOT_NEGATIVE,
        /// Starts it afresh, with the same seed, after each such number of seconds. The particles of the run before
        /// live on, so from the second run the picture repeats exactly. It turns `prewarm` off.
        replay: Option<f32> => Allowed(0.01, 1e6),
        /// Nodes of one size whose effects differ at most in looks show this many simulations between them. At 0 each node has its own.
        share: u32 => Allowed(0.0, 64.0),
        /// The node that world-space particles stay in. Left out: the nearest scroll view's content, or the root.
        space: Option<String>,
        /// A node that particles fly to.
        attractor: Option<AttractorDesc>,
        /// Replaces the emitters' shapes by a part of the node.
        emit_from: Option<NodePart>,
        /// Whether it may sleep while out of view.
        sleep: bool = true,
        /// Changes to all its materials, for this node alone.
        material: MaterialChanges,
    }
}

impl EffectDesc {
    fn check_source(&self) -> Checked {
        require(self.path.is_some() != self.preset.is_some(), "path", "or preset must be given, but not both")?;
        let follows_node = self.space.is_some() || self.attractor.is_some() || self.emit_from == Some(NodePart::Line);
        require(self.share == 0 || !follows_node, "share", "must be 0 with a space, an attractor or emit_from: Line")
    }
}

always_valid!(NodePart, Attraction);

description! {
    /// Makes particles fly to a node. In files the node's name alone will do.
    pub struct AttractorDesc as "Attractor", requires target, short target {
        /// The name of the node.
        target: String,
        /// When and how they fly. Left out: as the effect says, or else in the default way.
        flight: Option<Attraction>,
    }
}

description! {
    /// Properties that replace those of an effect's materials.
    pub struct MaterialChanges as "Material" {
        /// How it combines with what lies beneath.
        blend: Option<Blend>,
        /// Multiplies the light.
        intensity: Option<f32> => NOT_NEGATIVE,
        /// Pixels whose alpha is below this are not drawn.
        cutoff: Option<f32> => FRACTION,
        /// Added to texture coordinates.
        offset: Option<Vec2>,
        /// How much of it the dissolve map has eaten.
        dissolve: Option<f32> => FRACTION,
        /// A custom shader's parameters.
        parameters: Vec<[f32; 4]>,
    }
}
