//! Particle effects as widgets: the one place where a simulation meets a [`Painter`](crate::Painter).
//!
//! An [`EffectAsset`] is an effect compiled with its textures. An [`EffectPlayer`] is one playing copy, and a
//! [`SharedEffect`] is a few copies that many nodes show. A [`Preset`] is an effect that needs no file.
//!
//! An immediate-mode host needs one call in each frame:
//!
//! ```
//! use emberlay::effect::{EffectPlayer, Preset};
//! use emberlay::{DrawList, Painter, Rect, Viewport};
//!
//! let mut sparkle = EffectPlayer::new(&Preset::Sparkle.asset());
//! let (mut list, button) = (DrawList::default(), Rect::xywh(100.0, 90.0, 120.0, 60.0));
//! for _ in 0..30 {
//!     let mut painter = Painter::new(&mut list, Viewport::new(320, 240));
//!     sparkle.show(&mut painter, button, 1.0 / 60.0);
//! }
//! assert!(sparkle.particle_count() > 0);
//! assert_eq!(list.batches().len(), 1);
//! ```
//!
//! A host with many effects keeps an [`EffectPool`], as scenes, Bevy and egui do. The pool decides all that there is to
//! decide about an effect from its [`EffectSettings`] and [`EffectCommand`]s, and the host only places and paints.

mod adapting;
mod asset;
mod command;
mod footprint;
mod framing;
mod painting;
mod palette;
mod parameters;
mod placement;
mod player;
mod pool;
mod presets;
mod settings;
mod shared;
mod surface;
mod tally;
mod time;

pub use emberlay_particles::{Event, ParameterValue, ParameterValues};

pub use self::{
    adapting::NodePart,
    asset::{EffectAsset, EffectError},
    command::EffectCommand,
    footprint::Footprint,
    framing::Framing,
    painting::EffectStyle,
    parameters::ParameterPath,
    placement::{Placement, World},
    player::EffectPlayer,
    pool::{
        EffectEvent, EffectEventKind, EffectId, EffectPool, EffectSource, LineSource, MidFrameTeleport, TargetPlace,
        UpdateTask,
    },
    presets::{Preset, UnknownPreset},
    settings::{EffectSettings, NodeKey},
    shared::SharedEffect,
    tally::{Payload, Tally},
    time::FrameTime,
};
