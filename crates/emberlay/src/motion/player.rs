//! One playing copy of a motion.

use super::{
    Action, Cast, Change, DueCue, Jump, MotionAsset, MotionEvent, Property, UnknownName,
    binding::Bindings,
    blending::{Mixer, Score},
    channel::AT_REST,
    event::Log,
    layer::{Context, Entrance, Layer},
};
use crate::{
    describe::{Describe, InvalidValue},
    effect::NodeKey,
};

/// Plays a [`MotionAsset`] on a host's nodes.
///
/// [`bind`](Self::bind) it once. Then in each frame [`advance`](Self::advance) it, carry out its [`cues`](Self::cues), pass
/// on its [`events`](Self::events) and [`apply`](Self::apply) it. None of these allocates.
#[derive(Debug)]
pub struct MotionPlayer {
    asset: MotionAsset,
    bindings: Bindings,
    layers: Vec<Layer>,
    /// The flags, as 0 or 1, and then the values.
    variables: Vec<f32>,
    mixer: Mixer,
    log: Log,
    time: f64,
    /// The number of the last frame, and the time at which it began.
    frame: u64,
    frame_start: f64,
    is_at_rest: bool,
    /// Whether the host has been told the values of the present time.
    is_applied: bool,
}

impl MotionPlayer {
    /// A player at time 0, with no nodes yet.
    pub fn new(asset: &MotionAsset) -> Self {
        let mut player = Self {
            asset: asset.clone(),
            bindings: Bindings::without_nodes(&asset.0),
            layers: Vec::new(),
            variables: asset.0.first_variables(),
            mixer: Mixer::default(),
            log: Log::default(),
            time: 0.0,
            frame: 0,
            frame_start: 0.0,
            is_at_rest: false,
            is_applied: false,
        };
        player.restart();
        player
    }

    /// What the player plays.
    pub fn asset(&self) -> &MotionAsset {
        &self.asset
    }

    /// Finds the nodes and properties that the motion names, at and below `owner`, and takes their values as those at rest.
    ///
    /// All that can be bound is, and the first fault is the error. The player plays on. To bind it again after the nodes
    /// have changed, first [`release`](Self::release) them.
    pub fn bind(&mut self, cast: &mut impl Cast, owner: NodeKey) -> Result<(), InvalidValue> {
        let (bindings, result) = Bindings::new(&self.asset.0, cast, owner);
        let Bindings { channels, timelines } = &bindings;
        let has_ways = timelines.len() > 1 || !self.asset.0.edges.is_empty();
        self.mixer = Mixer::new(channels.len(), has_ways);
        if has_ways {
            self.layers.iter_mut().for_each(|layer| layer.runs.reserve(2));
        }
        self.log.reserve(timelines.iter().map(|timeline| timeline.moments.len() + 2).sum());
        self.bindings = bindings;
        self.wake();
        result
    }

    /// Puts each property back at rest, until the next [`apply`](Self::apply).
    pub fn release(&mut self, set: impl FnMut(Change)) {
        self.mixer.samples.fill(AT_REST);
        self.tell_changes(set);
        self.is_applied = false;
    }

    /// Each property that a track drives, with its node.
    pub fn properties(&self) -> impl Iterator<Item = (NodeKey, &Property)> {
        self.bindings.channels.iter().map(|channel| (channel.node, &channel.property))
    }

    /// One of the [`properties`](Self::properties), with its value at rest.
    pub fn rest(&self, index: usize) -> Option<(&Property, &dyn Describe)> {
        self.bindings.channels.get(index).map(|channel| (&channel.property, &*channel.rest))
    }

    /// Takes the value that one of the [`properties`](Self::properties) has in a description as its value at rest.
    pub fn set_rest(&mut self, index: usize, description: &dyn Describe) {
        if let Some(channel) = self.bindings.channels.get_mut(index)
            && let Some(rest) = channel.property.get(description)
        {
            channel.set_rest(rest);
            self.is_applied = false;
        }
    }

    /// Moves on by one frame of this many seconds. A negative number or one that is not finite counts as 0.
    pub fn advance(&mut self, seconds: f64) {
        self.begin_frame();
        self.advance_to(self.time + seconds);
    }

    /// Starts a frame that [`advance_to`](Self::advance_to) takes in parts, with triggers between them.
    pub fn begin_frame(&mut self) {
        self.log.begin_frame();
        self.frame += 1;
        self.frame_start = self.time;
        self.layers.iter_mut().for_each(|layer| layer.forget_before(self.time));
    }

    /// Moves on to a time, within the frame that has [begun](Self::begin_frame). An earlier time counts as the present.
    pub fn advance_to(&mut self, time: f64) {
        let time = if time.is_finite() { time.max(self.time) } else { self.time };
        if !self.is_at_rest {
            self.run_until(time);
            let runs = self.layers.iter_mut().flat_map(|layer| &mut layer.runs);
            runs.for_each(|run| _ = run.first_frame.get_or_insert(self.frame));
        }
        self.time = time;
        self.log.publish();
    }

    /// Moves on as [`advance`](Self::advance) does, with no events and no cues.
    pub fn skip(&mut self, seconds: f64) {
        self.log.clear();
        self.log.is_muted = true;
        self.advance(seconds);
        self.log.is_muted = false;
    }

    /// Shows what playing from the start for this many seconds would, with the flags and values as they are now.
    pub fn seek(&mut self, seconds: f64) {
        self.restart();
        self.skip(seconds);
    }

    /// Goes back to time 0, where each layer starts again. Flags and values stay.
    pub fn restart(&mut self) {
        self.restart_at(0.0, 0.0);
    }

    /// Sets the player's time to `now`, and has each layer start at the time `start`. Until then it holds its first pose.
    pub fn restart_at(&mut self, now: f64, start: f64) {
        self.time = now;
        self.frame_start = now;
        self.log.clear();
        self.layers.resize(self.asset.0.starts.len(), Layer::default());
        let (layers, mut context) = self.parts();
        for (layer, first) in layers.iter_mut().zip(&context.machine.starts) {
            layer.runs.clear();
            layer.triggers.clear();
            first.iter().for_each(|&first| layer.enter(first, start, Entrance::default(), &mut context));
            // A start is no jump.
            layer.runs.iter_mut().for_each(|run| run.first_frame = Some(0));
        }
        self.wake();
    }

    /// Takes each transition that waits for this trigger.
    ///
    /// The trigger stays for as long as the playing timeline has such a transition that waits for something else too.
    pub fn trigger(&mut self, name: &str) -> Result<(), UnknownName> {
        let trigger = self.asset.0.trigger(name)?;
        for layer in self.layers.iter_mut().filter(|layer| !layer.triggers.contains(&trigger)) {
            layer.triggers.push(trigger);
        }
        self.run_until(self.time);
        Ok(())
    }

    /// Plays a timeline from its start, in place of the one on its layer.
    pub fn play(&mut self, name: &str) -> Result<(), UnknownName> {
        self.cross_fade(name, 0.0)
    }

    /// The same, where the timeline takes over in the course of some seconds.
    pub fn cross_fade(&mut self, name: &str, seconds: f32) -> Result<(), UnknownName> {
        let timeline = self.asset.0.timeline(name)?;
        let fade = if seconds.is_finite() { seconds.max(0.0).into() } else { 0.0 };
        let now = self.time;
        let (layers, mut context) = self.parts();
        let layer = &mut layers[context.machine.states[timeline].layer];
        // A timeline that was only about to start has not played.
        layer.runs.retain(|run| run.entered < now || run.first_frame.is_none());
        layer.enter(timeline, now, Entrance { fade, ..Entrance::default() }, &mut context);
        self.run_until(now);
        Ok(())
    }

    /// Carries out a cue that is for a motion. One for an effect does nothing.
    pub fn follow(&mut self, action: &Action) -> Result<(), UnknownName> {
        match action {
            Action::Trigger(name) => self.trigger(name),
            Action::Timeline(name) => self.play(name),
            Action::Play | Action::Stop | Action::Clear | Action::Burst | Action::Emit(_) => Ok(()),
        }
    }

    /// Sets one of the motion's `flags`. Transitions test it when the player next advances or gets a trigger.
    pub fn set_flag(&mut self, name: &str, flag: bool) -> Result<(), UnknownName> {
        self.asset.0.flag(name).map(|variable| self.set_variable(variable, flag.into()))
    }

    /// The same for one of its `values`.
    pub fn set_value(&mut self, name: &str, value: f32) -> Result<(), UnknownName> {
        self.asset.0.value(name).map(|variable| self.set_variable(variable, value))
    }

    /// Gives every flag and value the setting that the motion starts with.
    pub fn reset_flags_and_values(&mut self) {
        self.variables = self.asset.0.first_variables();
        self.wake();
    }

    fn set_variable(&mut self, variable: usize, value: f32) {
        if std::mem::replace(&mut self.variables[variable], value).to_bits() != value.to_bits() {
            self.wake();
        }
    }

    /// Goes on from where the player of an earlier version of the motion is, as far as the names are the same.
    pub fn play_on_from(&mut self, earlier: &Self) {
        let (machine, old) = (&*self.asset.clone().0, &*earlier.asset.0);
        self.restart_at(earlier.time, earlier.time);
        let flags = old.desc.flags.keys().map(|name| machine.flag(name));
        let variables = flags.chain(old.desc.values.keys().map(|name| machine.value(name))).zip(&earlier.variables);
        for ((variable, &value), first) in variables.zip(old.first_variables()) {
            // What code has not changed takes the value that the file has now.
            variable.into_iter().filter(|_| value != first).for_each(|variable| self.variables[variable] = value);
        }
        let same = |timeline: usize| match machine.states.get(timeline) {
            Some(state) if state.name == old.states[timeline].name => Some(timeline),
            _ => machine.timeline(&old.states[timeline].name).ok(),
        };
        for mut run in earlier.layers.iter().filter_map(|layer| layer.runs.last().cloned()) {
            let Some(timeline) = same(run.timeline) else { continue };
            run.timeline = timeline;
            run.entrance = Entrance::default();
            run.first_frame = Some(0);
            run.kept.retain(|pose| same(pose.timeline).map(|timeline| pose.timeline = timeline).is_some());
            run.retime(machine, earlier.time);
            self.layers[machine.states[timeline].layer].runs = [run].into();
        }
        self.log.clear();
    }

    /// Tells the host of each property that differs from what it was last told. At rest that takes no time.
    pub fn apply(&mut self, set: impl FnMut(Change)) {
        if !self.is_applied {
            self.apply_at(self.time, set);
            self.is_applied = true;
        }
    }

    /// The same for another time within the last frame, such as one on either side of a [jump](Self::jumps).
    pub fn apply_at(&mut self, time: f64, set: impl FnMut(Change)) {
        let score = Score { machine: &self.asset.0, bindings: &self.bindings, layers: &self.layers };
        self.mixer.mix(score, time);
        self.tell_changes(set);
        self.is_applied = false;
    }

    fn tell_changes(&mut self, mut set: impl FnMut(Change)) {
        for (index, (channel, &sample)) in self.bindings.channels.iter_mut().zip(&self.mixer.samples).enumerate() {
            if !channel.shows(sample) {
                channel.shown = Some(sample);
                set(Change { channel, sample, index });
            }
        }
    }

    /// What the timelines did in the last frame, in order of time.
    pub fn events(&self) -> impl Iterator<Item = &MotionEvent> {
        self.log.events()
    }

    /// The cues that the timelines passed in the last frame, in order of time.
    pub fn cues(&self) -> impl Iterator<Item = DueCue> {
        self.log.cues()
    }

    /// Visits each property that may have changed in no time during the last frame, so that effects leave no streak.
    pub fn jumps<'a>(&'a self, visit: impl FnMut(Jump<'a>)) {
        let score = Score { machine: &self.asset.0, bindings: &self.bindings, layers: &self.layers };
        score.jumps(self.frame, self.frame_start..self.time, visit);
    }

    /// The names of the timelines that play or have ended, one for each layer that has any, from the lowest.
    pub fn timelines(&self) -> impl Iterator<Item = &str> {
        self.layers.iter().filter_map(Layer::timeline).map(|timeline| &*self.asset.0.states[timeline].name)
    }

    /// Whether nothing will move or be reported until code does something, so that the host need not paint again.
    pub fn is_at_rest(&self) -> bool {
        self.is_at_rest && !self.log.has_news()
    }

    /// Whether an event or a cue may come before code does something. One that only loops out of view needs no frames.
    pub fn has_events_to_come(&self) -> bool {
        let Self { asset, bindings, variables, layers, time, .. } = self;
        let context = Context { machine: &asset.0, bindings, variables, log: &mut Log::default() };
        self.log.has_news() || layers.iter().enumerate().any(|(index, layer)| layer.will_report(index, *time, &context))
    }

    /// The seconds that the player has advanced by.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// About how many bytes the player holds, without its asset.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.layers) + self.bindings.bytes() + self.mixer.bytes()
    }

    fn wake(&mut self) {
        self.is_at_rest = false;
        self.is_applied = false;
    }

    fn parts(&mut self) -> (&mut [Layer], Context<'_>) {
        let Self { asset, bindings, variables, log, layers, .. } = self;
        (layers, Context { machine: &asset.0, bindings, variables, log })
    }

    fn run_until(&mut self, time: f64) {
        let times = [self.time, time];
        let (layers, mut context) = self.parts();
        layers.iter_mut().enumerate().for_each(|(index, layer)| layer.run(index, times, &mut context));
        let is_at_rest = layers.iter().enumerate().all(|(index, layer)| layer.is_at_rest(index, time, &context));
        self.is_at_rest = is_at_rest;
        self.is_applied = false;
    }
}
