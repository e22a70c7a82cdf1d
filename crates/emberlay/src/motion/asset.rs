//! A motion whose names have been looked up.

use std::{cmp::Ordering, sync::Arc};

use super::{Condition, Motion, PropertyTrack, Timeline, Transition, UnknownName, loops, timing::Timing};
use crate::{
    Play,
    describe::{Describe, InvalidValue, require},
};

/// A [`Motion`] that has been checked, as far as that can be done without its nodes. Clones and players share it.
#[derive(Clone, Debug)]
pub struct MotionAsset(pub(super) Arc<Machine>);

#[derive(Debug)]
pub(super) struct Machine {
    pub desc: Motion,
    /// One for each timeline.
    pub states: Vec<State>,
    /// One for each transition.
    pub edges: Vec<Edge>,
    pub triggers: Vec<String>,
    /// For each layer from the lowest, the timeline that it starts with.
    pub starts: Vec<Option<usize>>,
}

#[derive(Debug)]
pub(super) struct State {
    pub name: Arc<str>,
    pub layer: usize,
    pub tracks_of: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Edge {
    pub from: Option<usize>,
    pub to: usize,
    pub trigger: Option<usize>,
    pub tests: Vec<Test>,
    pub laps: Option<f64>,
}

/// A [`Condition`]. The variables are the flags, as 0 or 1, and then the values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Test {
    variable: usize,
    number: f32,
    order: Ordering,
    wanted: bool,
}

impl Test {
    pub fn holds(self, variables: &[f32]) -> bool {
        (variables[self.variable].partial_cmp(&self.number) == Some(self.order)) == self.wanted
    }
}

impl MotionAsset {
    /// Checks a motion, or a single [`Timeline`].
    pub fn new(motion: impl Into<Motion>) -> Result<Self, InvalidValue> {
        let desc = motion.into();
        desc.validate()?;
        let mut layers: Vec<_> = desc.timelines.iter().map(|timeline| timeline.layer).collect();
        layers.sort_unstable();
        layers.dedup();
        let start = |&layer: &u32| {
            let first = desc.timelines.iter().position(|timeline| timeline.layer == layer);
            first.filter(|&first| desc.timelines[first].autoplay)
        };
        let starts = layers.iter().map(start).collect();
        let mut machine = Machine { desc, states: Vec::new(), edges: Vec::new(), triggers: Vec::new(), starts };
        for index in 0..machine.desc.timelines.len() {
            let state = machine.state(index, &layers).map_err(|error| error.within(index).within("timelines"))?;
            machine.states.push(state);
        }
        machine.triggers = machine.desc.transitions.iter().filter_map(|way| way.trigger.clone()).collect();
        machine.triggers.sort_unstable();
        machine.triggers.dedup();
        for (index, transition) in machine.desc.transitions.iter().enumerate() {
            let edge = machine.edge(transition).map_err(|error| error.within(index).within("transitions"))?;
            machine.edges.push(edge);
        }
        loops::check(&machine)?;
        Ok(Self(Arc::new(machine)))
    }

    /// What the asset was made from.
    pub fn description(&self) -> &Motion {
        &self.0.desc
    }

    /// The names of the triggers that its transitions wait for.
    pub fn triggers(&self) -> impl Iterator<Item = &str> {
        self.0.triggers.iter().map(String::as_str)
    }

    /// Whether one is a clone of the other.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Refuses a name that none of its triggers has.
    pub fn check_trigger(&self, name: &str) -> Result<(), UnknownName> {
        self.0.trigger(name).map(drop)
    }

    /// Refuses a name that none of its timelines has.
    pub fn check_timeline(&self, name: &str) -> Result<(), UnknownName> {
        self.0.timeline(name).map(drop)
    }
}

impl PartialEq for MotionAsset {
    fn eq(&self, other: &Self) -> bool {
        self.is_same(other) || self.description() == other.description()
    }
}

impl Machine {
    pub fn timeline(&self, name: &str) -> Result<usize, UnknownName> {
        position("timeline", name, self.desc.timelines.iter().map(|timeline| &timeline.name))
    }

    pub fn trigger(&self, name: &str) -> Result<usize, UnknownName> {
        position("trigger", name, self.triggers.iter())
    }

    pub fn flag(&self, name: &str) -> Result<usize, UnknownName> {
        position("flag", name, self.desc.flags.keys())
    }

    pub fn value(&self, name: &str) -> Result<usize, UnknownName> {
        Ok(self.desc.flags.len() + position("value", name, self.desc.values.keys())?)
    }

    pub fn first_variables(&self) -> Vec<f32> {
        self.desc.flags.values().map(|&flag| f32::from(flag)).chain(self.desc.values.values().copied()).collect()
    }

    /// The timelines whose tracks one plays, from the lowest.
    pub fn sources(&self, timeline: usize) -> impl Iterator<Item = usize> {
        self.states[timeline].tracks_of.into_iter().chain([timeline])
    }

    /// A timeline's timing, given how many nodes each name means.
    pub fn timing(&self, index: usize, count: impl Fn(&str) -> usize) -> Timing {
        let Timeline { cues, markers, duration, play, reverse, .. } = &self.desc.timelines[index];
        let last_lag = |node: &str, stagger: f32| f64::from(stagger) * count(node).saturating_sub(1) as f64;
        let tracks = || self.sources(index).flat_map(|source| &self.desc.timelines[source].tracks);
        let end_of =
            |track: &PropertyTrack| track.end() + f64::from(track.delay) + last_lag(&track.node, track.stagger);
        let ends = (tracks().map(end_of))
            .chain(cues.iter().map(|cue| f64::from(cue.time) + last_lag(&cue.node, cue.stagger)))
            .chain(markers.iter().map(|(time, _)| f64::from(*time)));
        let length = duration.map_or_else(|| ends.fold(0.0, f64::max), f64::from);
        let own_ends = tracks().filter_map(|track| match track.play? {
            Play::Loop | Play::PingPong if track.keys.len() > 1 && track.end() > 0.0 => Some(f64::INFINITY),
            _ => Some(end_of(track)),
        });
        let laps_end = if *play != Play::Once && length > 0.0 { f64::INFINITY } else { length };
        Timing { length, play: *play, reverse: *reverse, settles: own_ends.fold(laps_end, f64::max) }
    }

    fn state(&self, index: usize, layers: &[u32]) -> Result<State, InvalidValue> {
        let Timeline { name, layer, tracks_of, .. } = &self.desc.timelines[index];
        require(name.is_empty() || self.timeline(name) == Ok(index), "name", "is that of an earlier timeline too")?;
        let tracks_of = tracks_of.as_ref().map(|name| self.timeline(name).map_err(|error| error.at("tracks_of")));
        let tracks_of = tracks_of.transpose()?;
        let is_original = tracks_of.is_none_or(|source| self.desc.timelines[source].tracks_of.is_none());
        require(is_original, "tracks_of", "must name a timeline that has no `tracks_of` itself")?;
        Ok(State { name: name.as_str().into(), layer: layers.partition_point(|lower| lower < layer), tracks_of })
    }

    fn edge(&self, transition: &Transition) -> Result<Edge, InvalidValue> {
        let to = self.timeline(&transition.to).map_err(|error| error.at("to"))?;
        let from = transition.from.as_ref().map(|name| self.timeline(name).map_err(|error| error.at("from")));
        let from = from.transpose()?;
        let is_on_one_layer = from.is_none_or(|from| self.states[from].layer == self.states[to].layer);
        require(is_on_one_layer, "to", "must be on the layer of `from`")?;
        let tests = transition.when.iter().enumerate();
        let tests = tests.map(|(index, test)| self.test(test).map_err(|error| error.at(index).within("when")));
        Ok(Edge {
            from,
            to,
            trigger: transition.trigger.as_ref().and_then(|name| self.trigger(name).ok()),
            tests: tests.collect::<Result<_, _>>()?,
            laps: transition.laps().map(f64::from),
        })
    }

    fn test(&self, condition: &Condition) -> Result<Test, UnknownName> {
        let (variable, order, number, wanted) = match condition {
            Condition::Is(flag) => (self.flag(flag)?, Ordering::Equal, 1.0, true),
            Condition::Not(flag) => (self.flag(flag)?, Ordering::Equal, 1.0, false),
            Condition::Above(value, number) => (self.value(value)?, Ordering::Greater, *number, true),
            Condition::Below(value, number) => (self.value(value)?, Ordering::Less, *number, true),
            Condition::Equal(value, number) => (self.value(value)?, Ordering::Equal, *number, true),
            Condition::Unequal(value, number) => (self.value(value)?, Ordering::Equal, *number, false),
        };
        Ok(Test { variable, number, order, wanted })
    }
}

impl Edge {
    /// Whether the edge leads away from a timeline of its layer, or from none. Only a trigger restarts one from "any".
    pub fn leaves(&self, timeline: Option<usize>) -> bool {
        match self.from {
            Some(from) => timeline == Some(from),
            None => timeline != Some(self.to) || self.trigger.is_some(),
        }
    }
}

fn position<'a>(
    kind: &'static str,
    name: &str,
    known: impl Iterator<Item = &'a String> + Clone,
) -> Result<usize, UnknownName> {
    let found = known.clone().position(|known| known == name);
    found.ok_or_else(|| UnknownName::new(kind, name, known.map(String::as_str)))
}
