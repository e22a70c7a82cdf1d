//! Effects that ship with the library.

mod ambient;
mod bursts;

use std::{fmt, str::FromStr, sync::OnceLock};

use emberlay_particles::{Color, Effect, Gradient, MaterialDesc};

use super::EffectAsset;
use crate::Resources;

/// Defines the presets, each as `Variant = "name" => function`.
macro_rules! presets {
    ($($(#[doc = $doc:literal])+ $variant:ident = $name:literal => $build:path,)+) => {
        /// A ready effect that needs no file. One unit is one pixel, and each suits a node of about 100 pixels.
        ///
        /// It parses from its name: `"level-up".parse::<Preset>()`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Preset {
            $($(#[doc = $doc])+ $variant,)+
        }

        impl Preset {
            /// All of them.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// What scene files call it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            /// Its description, to change or to save as a starting point.
            pub fn effect(self) -> Effect {
                match self {
                    $(Self::$variant => $build(),)+
                }
            }
        }
    };
}

presets! {
    /// Glints that twinkle all over the node's box. It loops.
    Sparkle = "sparkle" => ambient::sparkle,
    /// A glow on the node's rounded border, with two lights that run around it. It loops.
    BorderGlow = "border-glow" => ambient::border_glow,
    /// Slowly turning rays, to put behind a reward. It loops.
    Shine = "shine" => ambient::shine,
    /// A flame and embers that rise from the node's centre. It loops.
    Fire = "fire" => ambient::fire,
    /// A billowing plume. It loops.
    Smoke = "smoke" => ambient::smoke,
    /// Flakes that drift down all over the node's box. It loops.
    Snow = "snow" => ambient::snow,
    /// A ribbon and glints that a moving node leaves behind in the world. It loops.
    TouchTrail = "touch-trail" => ambient::touch_trail,
    /// A flash, two rings and a few sparks, for a press or a click.
    Tap = "tap" => bursts::tap,
    /// Paper that shoots up, tumbles and flutters down.
    Confetti = "confetti" => bursts::confetti,
    /// Twelve coins that burst out and fly to the target, each with one arrival. With no target they fall.
    Coins = "coins" => bursts::coins,
    /// Hearts that pop out and float up.
    Hearts = "hearts" => bursts::hearts,
    /// A flash with rays, a ring, stars and three rising chevrons.
    LevelUp = "level-up" => bursts::level_up,
    /// A rocket that rises and bursts into trails, which end in glitter.
    Firework = "firework" => bursts::firework,
}

impl Preset {
    /// Ready to play. It is compiled once, and then shared.
    pub fn asset(self) -> EffectAsset {
        static COMPILED: [OnceLock<EffectAsset>; Preset::ALL.len()] = [const { OnceLock::new() }; Preset::ALL.len()];
        let compile = || EffectAsset::new(self.effect(), &Resources::default()).expect("presets are valid");
        COMPILED[self as usize].get_or_init(compile).clone()
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A name that no [`Preset`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no preset named {0:?}: choose from {names}", names = all_names())]
pub struct UnknownPreset(String);

fn all_names() -> String {
    Preset::ALL.iter().map(|preset| preset.name()).collect::<Vec<_>>().join(", ")
}

impl FromStr for Preset {
    type Err = UnknownPreset;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.iter().copied().find(|preset| preset.name() == name).ok_or_else(|| UnknownPreset(name.into()))
    }
}

/// A built-in image that covers what lies beneath. No preset adds light, which a light background would hide.
fn solid(image: &str) -> MaterialDesc {
    MaterialDesc::new().texture(format!("builtin:{image}"))
}

/// Fades in until one share of a life, and out from another.
fn fade(shown: f32, leaving: f32) -> Gradient {
    Gradient::fade([(0.0, 0.0), (shown, 1.0), (leaving, 1.0), (1.0, 0.0)])
}

/// Times with colours written as `0xrrggbb`.
fn ramp<const N: usize>(keys: [(f32, u32); N]) -> Gradient {
    Gradient::new(keys.map(|(time, rgb)| (time, Color::hex(rgb))))
}

/// Grows fast to full size and shrinks away.
const TWINKLE: [(f32, f32, f32); 3] = [(0.0, 0.0, 4.0), (0.35, 1.0, 0.0), (1.0, 0.0, -0.5)];
/// Shoots out and slows down.
const SPREAD: [(f32, f32, f32); 2] = [(0.0, 0.1, 2.7), (1.0, 1.0, 0.0)];
/// Overshoots, settles, and shrinks away at the end.
const POP: [(f32, f32, f32); 5] =
    [(0.0, 0.0, 16.0), (0.12, 1.2, 0.0), (0.25, 1.0, 0.0), (0.7, 1.0, 0.0), (1.0, 0.0, -6.0)];

impl From<Preset> for EffectAsset {
    fn from(preset: Preset) -> Self {
        preset.asset()
    }
}
