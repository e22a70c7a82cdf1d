//! Timelines and transitions as files describe them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{MAX_TIMELINES, MAX_TRANSITIONS, PropertyKey};
use crate::{
    Ease, Play,
    describe::{Describe, FieldPath, InvalidValue, require},
};

/// Timelines, and the ways from one to another. In files a list of timelines alone will do.
///
/// A timeline is also a state: each layer plays one at a time.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Motion {
    /// The format's version, which a `.motion.ron` file states: 1.
    #[describe(default = 1, range = 1..=1)]
    pub version: u32,
    /// Each layer starts with the first of its own.
    #[describe(short, max_length = MAX_TIMELINES)]
    pub timelines: Vec<Timeline>,
    /// Of those that are due together, the first is taken.
    #[describe(max_length = MAX_TRANSITIONS)]
    pub transitions: Vec<Transition>,
    /// The flags that code sets and transitions test, each as it starts.
    pub flags: BTreeMap<String, bool>,
    /// The numbers that code sets and transitions test, each as it starts.
    pub values: BTreeMap<String, f32>,
}

impl From<Timeline> for Motion {
    fn from(timeline: Timeline) -> Self {
        Self::new().timelines([timeline])
    }
}

/// Tracks, cues and markers that play together.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_moments)]
#[non_exhaustive]
pub struct Timeline {
    /// The name by which transitions and code play it, and events tell of it.
    pub name: String,
    /// A later track wins over an earlier one on the same property.
    pub tracks: Vec<PropertyTrack>,
    /// The name of a timeline whose own tracks this one plays too, beneath its own.
    pub tracks_of: Option<String>,
    /// Orders to effects and to other motions.
    pub cues: Vec<Cue>,
    /// Seconds, each with a name that reaches the game as an event.
    #[describe(range = 0.., unit = Seconds)]
    pub markers: Vec<(f32, String)>,
    /// The length of one lap. Left out: up to the last key, cue or marker.
    #[describe(range = 0.., unit = Seconds)]
    pub duration: Option<f32>,
    /// What happens after a lap.
    #[describe(default = Play::Once)]
    pub play: Play,
    /// Multiplies the time that passes.
    #[describe(default = 1.0, range = 0..=1000)]
    pub speed: f32,
    /// Whether it runs from its end to its start.
    pub reverse: bool,
    /// Seconds for which it holds its first pose.
    #[describe(range = 0.., unit = Seconds)]
    pub delay: f32,
    /// Timelines on different layers play together. On the same property, the higher layer wins.
    pub layer: u32,
    /// Whether its layer starts with it, if it is the first there.
    #[describe(default = true)]
    pub autoplay: bool,
    /// Whether properties that it has no track for stay as the timelines before left them, and do not go back to rest.
    pub keep: bool,
}

impl Timeline {
    /// An empty timeline that plays once.
    pub fn named(name: impl Into<String>) -> Self {
        Self::new().name(name)
    }

    fn check_moments(&self) -> Result<(), InvalidValue> {
        let Some(duration) = self.duration else { return Ok(()) };
        let check = |field, late: Option<usize>| match late {
            Some(index) => {
                let problem = format_args!("comes after the `duration` of {duration} seconds");
                Err(InvalidValue::at(index, problem).within(field))
            }
            None => Ok(()),
        };
        check("cues", self.cues.iter().position(|cue| cue.time > duration))?;
        check("markers", self.markers.iter().position(|(time, _)| *time > duration))
    }
}

/// The values of one property over time, on each node that a name means.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(name = "Track", check = Self::check_keys)]
#[non_exhaustive]
pub struct PropertyTrack {
    /// The nodes: a name, in which `*` stands for any text, or names joined by `/`. Left out: the one with the motion.
    pub node: String,
    /// The path to a value in the node's description, such as `opacity`, `pos.x` or `filters[0].blur`.
    #[describe(required)]
    pub property: FieldPath,
    /// Seconds, in rising order, with the value at each.
    #[describe(required, default = vec![PropertyKey::default()])]
    pub keys: Vec<PropertyKey>,
    /// How the value moves on from each key that has no ease of its own.
    pub ease: Ease,
    /// Seconds by which the keys lag.
    #[describe(unit = Seconds)]
    pub delay: f32,
    /// Seconds by which each node lags behind the one before.
    #[describe(range = 0.., unit = Seconds)]
    pub stagger: f32,
    /// Has the track run in laps of its own, which end at its last key. Left out: it runs in the timeline's.
    pub play: Option<Play>,
}

impl PropertyTrack {
    /// A linear track on the node that has the motion.
    pub fn of(property: impl Into<FieldPath>, keys: impl IntoIterator<Item: Into<PropertyKey>>) -> Self {
        Self::new().property(property).keys(keys)
    }

    pub(super) fn end(&self) -> f64 {
        self.keys.last().map_or(0.0, |last| last.time.into())
    }

    fn check_keys(&self) -> Result<(), InvalidValue> {
        require(!self.keys.is_empty(), "keys", "must hold at least one (seconds, value)")?;
        let mut pairs = self.keys.array_windows().enumerate();
        match pairs.find(|(_, [before, after])| after.time < before.time) {
            Some((index, [before, after])) => {
                let found = format_args!("at {} seconds, after a key at {}", after.time, before.time);
                Err(InvalidValue::new(found, "in order of time").within(index + 1).within("keys"))
            }
            None => Ok(()),
        }
    }
}

/// An order that a timeline gives when it passes a time.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Cue {
    /// Seconds from the timeline's start.
    #[describe(range = 0.., unit = Seconds)]
    pub time: f32,
    /// The nodes, named as for a track.
    pub node: String,
    /// What they do.
    pub action: Action,
    /// Seconds by which each node lags behind the one before.
    #[describe(range = 0.., unit = Seconds)]
    pub stagger: f32,
}

/// What a [`Cue`] has a node do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Describe)]
pub enum Action {
    /// Its effect plays from the start, unless it is emitting already.
    #[default]
    Play,
    /// Its effect emits no more, and the live particles run out.
    Stop,
    /// Its effect emits no more, and the live particles go.
    Clear,
    /// Its effect plays once more, beside what plays already.
    Burst,
    /// Each emitter of its effect emits this many particles.
    Emit(#[describe(default = 1)] u32),
    /// Its own motion, or that of the scene that it holds, gets this trigger.
    Trigger(String),
    /// Its own motion, or that of the scene that it holds, plays this timeline.
    Timeline(String),
}

/// A way from one timeline to another on the same layer.
///
/// It is taken when its `trigger`, `when` and `exit_time` all allow that. With none of them, it is taken at the end of a lap.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_cause)]
#[non_exhaustive]
pub struct Transition {
    /// The timeline that it leaves. Left out: any.
    pub from: Option<String>,
    /// The timeline that it starts.
    #[describe(required)]
    pub to: String,
    /// The name of a trigger that it waits for.
    pub trigger: Option<String>,
    /// Tests of flags and values, all of which must hold.
    pub when: Vec<Condition>,
    /// How many laps must have played. In a loop, a number up to 1 means that point of any lap.
    #[describe(range = 0..)]
    pub exit_time: Option<f32>,
    /// Seconds over which the new timeline takes over.
    #[describe(range = 0.., unit = Seconds)]
    pub fade: f32,
    /// How the fade speeds up and slows down.
    pub ease: Ease,
    /// The share of a lap at which the new timeline starts.
    #[describe(range = 0..=1)]
    pub offset: f32,
}

impl Transition {
    /// The laps that must have played, if any.
    pub(super) fn laps(&self) -> Option<f32> {
        self.exit_time.or((self.trigger.is_none() && self.when.is_empty()).then_some(1.0))
    }

    fn check_cause(&self) -> Result<(), InvalidValue> {
        let has_cause = self.from.is_some() || self.trigger.is_some() || !self.when.is_empty();
        require(has_cause, "from", "or trigger or when must be given")
    }
}

/// A test of one of a [`Motion`]'s flags or values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Condition {
    /// The flag is set.
    Is(String),
    /// The flag is not set.
    Not(String),
    /// The value is greater than a number.
    Above(String, f32),
    /// The value is less than a number.
    Below(String, f32),
    /// The value is a number.
    Equal(String, f32),
    /// The value is not a number that is given.
    Unequal(String, f32),
}

impl Default for Condition {
    fn default() -> Self {
        Self::Is(String::new())
    }
}
