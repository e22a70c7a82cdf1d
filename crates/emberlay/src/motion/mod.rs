//! Motion: timelines whose tracks reach any property of a description, and the states that they make.
//!
//! A [`Motion`] describes them, a [`MotionAsset`] is one that has been checked, and a [`MotionPlayer`] plays it on the
//! nodes of a host, which the host shows it as a [`Cast`].
//!
//! ```
//! use emberlay::{effect::NodeKey, motion::*};
//!
//! let fade = PropertyTrack::of("opacity", [(0.0, 0.0), (2.0, 1.0)]);
//! let asset = MotionAsset::new(Timeline::named("appear").tracks([fade]).markers([(0.25, "seen".into())]))?;
//!
//! let mut pose = WidgetPose::default(); // A cast of one.
//! let mut player = MotionPlayer::new(&asset);
//! player.bind(&mut pose, NodeKey::default())?;
//! player.advance(0.5);
//! player.apply(|change| change.write(&mut pose));
//!
//! assert_eq!(pose.opacity, 0.25);
//! assert!(player.events().any(|event| event.is_marker("seen")));
//! # Ok::<(), emberlay::describe::InvalidValue>(())
//! ```

mod asset;
mod binding;
mod blending;
mod cast;
mod channel;
mod desc;
mod event;
mod key;
mod layer;
mod loops;
mod player;
mod presets;
mod property;
#[cfg(test)]
mod tests;
mod timing;
mod track;
mod widget;

pub use self::{
    asset::MotionAsset,
    cast::{Cast, NodeTree, UnknownName, find_nodes},
    channel::{Change, Jump},
    desc::{Action, Condition, Cue, Motion, PropertyTrack, Timeline, Transition},
    event::{DueCue, MotionEvent},
    key::{KeyValue, PropertyKey},
    player::MotionPlayer,
    presets::Preset,
    property::Property,
    widget::WidgetPose,
};

/// The most timelines of one motion.
pub const MAX_TIMELINES: usize = 256;
/// The most transitions of one motion.
pub const MAX_TRANSITIONS: usize = 1024;
/// The most copies of keys and cues that one player makes for names that mean several nodes.
pub const MAX_KEYS: usize = 500_000;
/// The most events and cues that one frame reports.
pub const MAX_EVENTS: usize = 1 << 16;
/// A loop that takes fewer seconds than this counts as one that takes no time.
pub const MIN_LOOP_SECONDS: f64 = 1e-3;
