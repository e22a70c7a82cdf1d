//! What a player reports.

use std::sync::Arc;

use super::{Action, MAX_EVENTS};
use crate::effect::{EffectCommand, NodeKey};

/// Something that a timeline did. Each comes once, at any frame rate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MotionEvent {
    /// The timeline of this name has started.
    Started(Arc<str>),
    /// A timeline has passed the marker of this name.
    Marker(Arc<str>),
    /// The timeline of this name, which plays once, has reached its end.
    Ended(Arc<str>),
}

impl MotionEvent {
    /// Whether it is the marker of this name.
    pub fn is_marker(&self, name: &str) -> bool {
        matches!(self, Self::Marker(marker) if **marker == *name)
    }

    /// Whether it is the end of the timeline of this name.
    pub fn is_end_of(&self, name: &str) -> bool {
        matches!(self, Self::Ended(timeline) if **timeline == *name)
    }
}

/// A [`Cue`](super::Cue) that a timeline has passed, for the host to carry out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DueCue {
    /// The node that the cue is for.
    pub node: NodeKey,
    /// What the node is to do.
    pub action: Arc<Action>,
    /// The player's time at which the cue was passed.
    pub time: f64,
}

impl Action {
    /// The command for the node's effects, unless the action is for its motion.
    pub fn effect_command(&self) -> Option<EffectCommand> {
        match *self {
            Self::Play => Some(EffectCommand::Play),
            Self::Stop => Some(EffectCommand::Stop),
            Self::Clear => Some(EffectCommand::StopAndClear),
            Self::Burst => Some(EffectCommand::Burst),
            Self::Emit(count) => Some(EffectCommand::Emit(count)),
            Self::Trigger(_) | Self::Timeline(_) => None,
        }
    }
}

/// Something that a timeline reports when it passes a position.
#[derive(Clone, Debug)]
pub(super) enum Happening {
    Event(MotionEvent),
    Cue(NodeKey, Arc<Action>),
}

/// What has happened, in order of time.
#[derive(Debug, Default)]
pub(super) struct Log {
    entries: Vec<(f64, Happening)>,
    /// How many entries belong to the last frame. The rest came since, from triggers.
    published: usize,
    pub is_muted: bool,
}

impl Log {
    pub fn reserve(&mut self, count: usize) {
        self.entries.reserve(count);
    }

    pub fn has_room(&self) -> bool {
        !self.is_muted && self.entries.len() < MAX_EVENTS
    }

    pub fn push(&mut self, time: f64, happening: Happening) {
        if self.has_room() {
            let before = self.entries[self.published..].partition_point(|(earlier, _)| *earlier <= time);
            self.entries.insert(self.published + before, (time, happening));
        }
    }

    pub fn begin_frame(&mut self) {
        self.entries.drain(..std::mem::take(&mut self.published));
    }

    pub fn publish(&mut self) {
        self.published = self.entries.len();
    }

    pub fn has_news(&self) -> bool {
        self.entries.len() > self.published
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.published = 0;
    }

    pub fn events(&self) -> impl Iterator<Item = &MotionEvent> {
        self.entries[..self.published].iter().filter_map(|(_, happening)| match happening {
            Happening::Event(event) => Some(event),
            Happening::Cue(..) => None,
        })
    }

    pub fn cues(&self) -> impl Iterator<Item = DueCue> {
        self.entries[..self.published].iter().filter_map(|(time, happening)| match happening {
            Happening::Cue(node, action) => Some(DueCue { node: *node, action: action.clone(), time: *time }),
            Happening::Event(_) => None,
        })
    }
}
