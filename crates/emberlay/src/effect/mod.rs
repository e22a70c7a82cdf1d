//! Particle effects as widgets: the one place where a simulation meets a [`Painter`](crate::Painter).
//!
//! An [`EffectAsset`] is an effect compiled with its textures. An [`EffectPlayer`] is one playing copy of it, and a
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
//! A host with a tree calls [`place`](EffectPlayer::place) and [`update`](EffectPlayer::update) after its layout, on
//! any thread, and [`paint`](EffectPlayer::paint) when it reaches the node.

mod asset;
mod framing;
mod painting;
mod placement;
mod player;
mod presets;
mod shared;
mod tally;
mod time;

pub use emberlay_particles::Event;

pub use self::{
    asset::{EffectAsset, EffectError, NodePart},
    framing::Framing,
    painting::EffectStyle,
    placement::{Placement, World},
    player::EffectPlayer,
    presets::{Preset, UnknownPreset},
    shared::SharedEffect,
    tally::{Payload, Tally},
    time::FrameTime,
};
