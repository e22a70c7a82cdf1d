//! Joins a motion's tracks and cues to a host's nodes.

use std::{rc::Rc, sync::Arc};

use rustc_hash::FxHashMap;

use super::{
    Cast, Cue, KeyValue, MAX_KEYS, MotionEvent, Property, PropertyTrack,
    asset::Machine,
    cast::Search,
    channel::Channel,
    event::Happening,
    property::{Kind, Turn},
    timing::Timing,
    track::BoundTrack,
};
use crate::{
    describe::{FieldPath, InvalidValue},
    effect::NodeKey,
};

/// How many nodes the search for all of a motion's names may look at: some seconds' work.
const MAX_VISITS: usize = 20_000_000;
/// A channel with its property and its value at rest, rounded up.
const CHANNEL_BYTES: usize = size_of::<Channel>() + 384;

#[derive(Debug)]
pub(super) struct Bindings {
    pub channels: Vec<Channel>,
    pub timelines: Vec<BoundTimeline>,
}

#[derive(Debug)]
pub(super) struct BoundTimeline {
    pub timing: Timing,
    /// Its own tracks, without those that it takes from another timeline.
    pub tracks: Vec<BoundTrack>,
    /// Its cues and markers, in order of position.
    pub moments: Vec<(f64, Happening)>,
}

impl Bindings {
    /// With no nodes, only markers and the timing are left.
    pub fn without_nodes(machine: &Machine) -> Self {
        let timeline = |index: usize| {
            let marker = |(time, name): &(f32, String)| {
                (f64::from(*time), Happening::Event(MotionEvent::Marker(name.as_str().into())))
            };
            let moments = machine.desc.timelines[index].markers.iter().map(marker).collect();
            let mut timeline = BoundTimeline { timing: machine.timing(index, |_| 1), tracks: Vec::new(), moments };
            timeline.sort_moments();
            timeline
        };
        Self { channels: Vec::new(), timelines: (0..machine.states.len()).map(timeline).collect() }
    }

    /// Binds what can be bound, and gives the first error too.
    pub fn new(machine: &Machine, cast: &mut dyn Cast, owner: NodeKey) -> (Self, Result<(), InvalidValue>) {
        let (nodes, channel_of) = Default::default();
        let mut binder =
            Binder { cast, owner, bindings: Self::without_nodes(machine), nodes, channel_of, keys: 0, visits: 0 };
        let mut result = Ok(());
        for (index, timeline) in machine.desc.timelines.iter().enumerate() {
            let within = |field, place: usize| {
                move |error: InvalidValue| error.within(place).within(field).within(index).within("timelines")
            };
            for (place, track) in timeline.tracks.iter().enumerate() {
                result = result.and(binder.add_track(index, track).map_err(within("tracks", place)));
            }
            for (place, cue) in timeline.cues.iter().enumerate() {
                result = result.and(binder.add_cue(index, cue).map_err(within("cues", place)));
            }
        }
        let count = |name: &str| binder.nodes.get(name).map_or(0, |nodes| nodes.len());
        for (index, timeline) in binder.bindings.timelines.iter_mut().enumerate() {
            timeline.timing = machine.timing(index, count);
            timeline.sort_moments();
        }
        (binder.bindings, result)
    }

    pub fn bytes(&self) -> usize {
        let track = |track: &BoundTrack| size_of::<BoundTrack>() + BoundTrack::KEY_BYTES * track.key_count();
        let timeline = |timeline: &BoundTimeline| {
            size_of::<BoundTimeline>()
                + size_of_val(&*timeline.moments)
                + timeline.tracks.iter().map(track).sum::<usize>()
        };
        CHANNEL_BYTES * self.channels.len() + self.timelines.iter().map(timeline).sum::<usize>()
    }
}

impl BoundTimeline {
    /// A cue that its stagger takes past the `duration` comes at the end.
    fn sort_moments(&mut self) {
        self.moments.iter_mut().for_each(|(position, _)| *position = position.min(self.timing.length));
        self.moments.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
}

struct Binder<'a> {
    cast: &'a mut dyn Cast,
    owner: NodeKey,
    bindings: Bindings,
    /// The nodes that each name means.
    nodes: FxHashMap<&'a str, Rc<[NodeKey]>>,
    channel_of: FxHashMap<(NodeKey, Vec<Turn>), usize>,
    keys: usize,
    visits: usize,
}

impl<'a> Binder<'a> {
    /// The nodes of a name, each of which is to get so many keys.
    fn find(&mut self, name: &'a str, keys: usize) -> Result<Rc<[NodeKey]>, InvalidValue> {
        if !self.nodes.contains_key(name) {
            if self.visits > MAX_VISITS {
                return Err(InvalidValue::at("node", "is one name too many to look for among so many nodes"));
            }
            let mut search = Search { tree: &*self.cast, visits: self.visits };
            let found = search.find(self.owner, name);
            self.visits = search.visits;
            self.nodes.insert(name, found.map_err(|error| error.at("node"))?.into());
        }
        let nodes = self.nodes[name].clone();
        self.keys = self.keys.saturating_add((nodes.len() - 1).saturating_mul(keys));
        if self.keys > MAX_KEYS {
            let problem =
                format_args!("needs more than {MAX_KEYS} copies of keys and cues for all the nodes that they name");
            return Err(InvalidValue::at("", problem));
        }
        Ok(nodes)
    }

    fn add_track(&mut self, timeline: usize, desc: &'a PropertyTrack) -> Result<(), InvalidValue> {
        let mut result = Ok(());
        for (place, &node) in self.find(&desc.node, desc.keys.len())?.iter().enumerate() {
            let lag = f64::from(desc.delay) + f64::from(desc.stagger) * place as f64;
            let track = self.track_on(node, desc, lag);
            result = result.and(track.map(|track| self.bindings.timelines[timeline].tracks.push(track)));
        }
        result
    }

    fn track_on(&mut self, node: NodeKey, desc: &PropertyTrack, lag: f64) -> Result<BoundTrack, InvalidValue> {
        let found = self.channel(node, desc.property.clone());
        let (property, index) = found.map_err(|error| self.about(node, "property", &error))?;
        let channel = &mut self.bindings.channels[index];
        let earlier_choices = channel.choices.len();
        let track = BoundTrack::new(desc, &property, (index, channel), lag)?;
        if let Kind::Path(Some(kind)) = property.kind {
            for (place, choice) in channel.choices[earlier_choices..].iter_mut().enumerate() {
                let path = choice.filled_in().downcast_mut();
                let loaded = path.map_or(Ok(()), |path| self.cast.load(node, kind, path));
                loaded.map_err(|error| error.within(place).within("keys"))?;
            }
        }
        for (place, key) in desc.keys.iter().enumerate() {
            if let (Kind::Text, KeyValue::Text(text)) = (property.kind, &key.value) {
                self.cast.check_text(node, &property, text).map_err(|error| error.within(place).within("keys"))?;
            }
        }
        Ok(track)
    }

    fn channel(&mut self, node: NodeKey, mut path: FieldPath) -> Result<(Property, usize), InvalidValue> {
        let description = self.cast.description(node, &mut path)?;
        let property = Property::find(description, &path)?;
        let channels = &mut self.bindings.channels;
        let index = *self.channel_of.entry((node, property.route.clone())).or_insert_with(|| {
            let rest = property.get(description).expect("the property was found");
            channels.push(Channel::new(node, property.clone(), rest));
            channels.len() - 1
        });
        Ok((property, index))
    }

    fn add_cue(&mut self, timeline: usize, desc: &'a Cue) -> Result<(), InvalidValue> {
        let action = Arc::new(desc.action.clone());
        let mut result = Ok(());
        for (place, &node) in self.find(&desc.node, 1)?.iter().enumerate() {
            let position = f64::from(desc.time) + f64::from(desc.stagger) * place as f64;
            self.bindings.timelines[timeline].moments.push((position, Happening::Cue(node, action.clone())));
            result = result.and(self.cast.check_cue(node, &action).map_err(|error| self.about(node, "action", &error)));
        }
        result
    }

    /// A problem within a node, as one of a track's or a cue's field.
    fn about(&self, node: NodeKey, field: &str, error: &InvalidValue) -> InvalidValue {
        let node = match self.cast.name(node) {
            "" => "the node".into(),
            name => format!("the node {name:?}"),
        };
        let problem = match error.path.steps() {
            [] => format!("does not fit {node}, which {}", error.problem),
            _ => format!("does not fit {node}: `{}` {}", error.path, error.problem),
        };
        InvalidValue::at(field, problem)
    }
}
