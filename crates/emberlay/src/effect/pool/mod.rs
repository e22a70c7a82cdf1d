//! All of a host's effects, behind handles.
//!
//! ```text
//! EffectId ─ Member ─┐                               ┌─ Run (an earlier one, or a burst) ─ EffectPlayer
//! EffectId ─ Member ─┴─ Group (variant 0) ─ runs ────┴─ Run (the main one) ─────────────── EffectPlayer
//! EffectId ─ Member ─── Group (variant 3) ─ runs ─ ...
//!                       └── SharedSet ──┘
//! ```
//!
//! - A *member* is one node's effect: what the host has asked for.
//! - A *group* is the members that show the same particles. An effect that is not shared has a group to itself, and one
//!   whose asset is not ready has none.
//! - A *shared set* is the groups of the members that are alike: one for each variant that some member shows.
//! - A *run* is one playing of the effect. Runs overlap when an effect starts again before the last run has ended.
//! - A group that is out of view sleeps. With no event to come it is also *parked*: it gets no updates, and catches up
//!   when it is next needed. So a frame costs nothing for the rows of a long list that are scrolled away.
//!
//! Setters only note a change in the member. `binding` carries changes over to groups before they are next used.

mod binding;
mod control;
mod group;
mod held_settings;
mod memory;
mod node;
mod parameters;
mod placing;
mod run;
mod sharing;
#[cfg(test)]
mod tests;
mod updating;
mod viewing;

use std::collections::BTreeSet;

use slotmap::{DenseSlotMap, SlotMap};

use self::{
    group::{Group, TimedCommand},
    held_settings::HeldSettings,
    memory::Memory,
    node::NodeState,
    sharing::SharedSets,
};
pub use self::{
    node::LineSource,
    placing::{MidFrameTeleport, TargetPlace},
    updating::{EffectEvent, EffectEventKind, UpdateTask},
};
use super::{
    EffectAsset, EffectCommand, EffectPlayer, EffectSettings, EffectStyle, NodeKey, ParameterValues, Payload,
    time::Clock,
};
use crate::{Rect, RoundedRect};

/// The most commands that wait for one effect's asset. That may never come, so the oldest give way.
const MAX_WAITING_COMMANDS: usize = 1024;

slotmap::new_key_type! {
    /// Names an effect of one [`EffectPool`]. The handle of a removed effect names nothing, and does no harm.
    pub struct EffectId;
    struct GroupId;
}

/// Plays all of a host's effects: their runs, sharing, targets, sleep and events.
///
/// In each frame a host [places](Self::place) its effects, [updates](Self::update) the pool, reads the
/// [events](Self::events) and [paints](Self::paint) each effect when it reaches the node.
///
/// ```
/// use emberlay::effect::{EffectCommand, EffectPool, EffectSettings, NodeKey, Preset};
/// use emberlay::{DrawList, Painter, Rect, Viewport};
///
/// let mut pool = EffectPool::default();
/// let settings = EffectSettings { autoplay: false, ..Default::default() };
/// let confetti = pool.insert(NodeKey(1), Preset::Confetti.asset(), &settings);
/// pool.command(confetti, EffectCommand::Burst);
///
/// pool.place(confetti, Rect::xywh(100.0, 150.0, 120.0, 60.0));
/// pool.update(1.0 / 60.0);
///
/// let mut list = DrawList::default();
/// let mut painter = Painter::new(&mut list, Viewport::new(320, 240));
/// pool.begin_view();
/// pool.paint(confetti, &mut painter);
/// painter.finish();
/// assert!(!list.draws().is_empty());
/// ```
#[derive(Debug, Default)]
pub struct EffectPool {
    members: SlotMap<EffectId, Member>,
    groups: DenseSlotMap<GroupId, Group>,
    /// The members whose changes have yet to reach their groups. Some may have been removed.
    changed: Vec<EffectId>,
    /// The members whose asset has failed since the last update. Some may have been removed.
    failed: BTreeSet<EffectId>,
    /// The groups that are not parked. Some may have been removed.
    active: Vec<GroupId>,
    sets: SharedSets,
    /// How many numbers have gone to shared sets and to other groups, to give each its own random numbers.
    numbers_given: u64,
    seed: u64,
    clock: Clock,
    /// How many views have begun.
    view: u64,
    /// Whether a view has begun since the last update, so that the pool knows which effects are out of view.
    has_new_view: bool,
    memory: Memory,
    events: Vec<EffectEvent>,
}

/// What a host has of an effect's asset.
#[derive(Clone, Debug)]
pub enum EffectSource {
    /// The asset, ready to play.
    Ready(EffectAsset),
    /// The asset is on its way. Commands wait for it.
    Loading,
    /// The asset will not come. The effect finishes at once.
    Failed,
}

impl From<EffectAsset> for EffectSource {
    fn from(asset: EffectAsset) -> Self {
        Self::Ready(asset)
    }
}

impl EffectSource {
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Ready(own), Self::Ready(other)) => own.is_same(other),
            (Self::Loading, Self::Loading) | (Self::Failed, Self::Failed) => true,
            _ => false,
        }
    }
}

#[derive(Debug)]
struct Member {
    node: NodeKey,
    source: EffectSource,
    settings: HeldSettings,
    /// The same with the scale in pixels, for an effect in its model's units.
    settings_in_pixels: Option<HeldSettings>,
    parameters: ParameterValues,
    style: EffectStyle,
    /// The node's box, once the host has placed it.
    shape: Option<RoundedRect>,
    node_state: NodeState,
    /// The reach when its own group was last parked, unless more than the box can change that.
    parked_reach: Option<Rect>,
    group: Option<GroupId>,
    commands: Vec<EffectCommand>,
    timed_commands: Vec<TimedCommand>,
    start: Option<Start>,
    reported: Reported,
    is_changed: bool,
    /// Whether a command, a parameter or direct control has taken the member out of sharing.
    is_solo: bool,
    is_frozen: bool,
    has_failed: bool,
}

/// How many of its group's events at one time [`EffectPool::update_one`] has told a member of.
#[derive(Debug, Default)]
struct Reported {
    at: Clock,
    count: usize,
}

/// A call of [`EffectPool::start`] that has yet to be carried out.
#[derive(Debug, Default)]
struct Start {
    payload: Option<Payload>,
}

impl EffectPool {
    /// Adds an effect for a node. Events name the node by `node`.
    pub fn insert(&mut self, node: NodeKey, source: impl Into<EffectSource>, settings: &EffectSettings) -> EffectId {
        let id = self.members.insert(Member {
            node,
            source: source.into(),
            settings: HeldSettings::new(settings.clone()),
            settings_in_pixels: None,
            parameters: ParameterValues::new(),
            style: EffectStyle::default(),
            shape: None,
            node_state: NodeState::default(),
            parked_reach: None,
            group: None,
            commands: Vec::new(),
            timed_commands: Vec::new(),
            start: None,
            reported: Reported::default(),
            is_changed: true,
            is_solo: false,
            is_frozen: false,
            has_failed: false,
        });
        self.bind(id);
        id
    }

    /// Removes an effect with its particles. What its runs still carry is lost.
    pub fn remove(&mut self, id: EffectId) {
        self.leave_group(id);
        self.members.remove(id);
    }

    /// Gives an effect an edited or reloaded asset, with which every run plays on. The same asset again changes nothing.
    ///
    /// An effect that started by itself and has played to its end plays again.
    ///
    /// To play another effect on the node, [`remove`](Self::remove) this one and insert that.
    pub fn set_source(&mut self, id: EffectId, source: impl Into<EffectSource>) {
        let source = source.into();
        if self.members.get(id).is_some_and(|member| !member.source.is_same(&source)) {
            self.change(id, |member| member.source = source);
        }
    }

    /// Gives an effect to another node, as when a host has built its tree again.
    pub fn set_node(&mut self, id: EffectId, node: NodeKey) {
        self.members.get_mut(id).into_iter().for_each(|member| member.node = node);
    }

    /// An effect's settings.
    pub fn settings(&self, id: EffectId) -> Option<&EffectSettings> {
        Some(&self.members.get(id)?.settings)
    }

    /// Changes an effect's settings, and starts nothing. Earlier runs keep their shapes and their target.
    ///
    /// Only an effect that begins to share plays from the start.
    pub fn set_settings(&mut self, id: EffectId, settings: &EffectSettings) {
        if self.settings(id).is_some_and(|known| known != settings) {
            self.change(id, |member| {
                if (member.settings.in_model_units, &member.settings.bone) != (settings.in_model_units, &settings.bone)
                {
                    member.node_state.leave_model();
                }
                member.settings.set(settings.clone());
            });
        }
    }

    /// How an effect looks on its node.
    pub fn style(&self, id: EffectId) -> Option<&EffectStyle> {
        Some(&self.members.get(id)?.style)
    }

    /// How an effect looks on its node, to change that for all of its runs.
    pub fn style_mut(&mut self, id: EffectId) -> Option<&mut EffectStyle> {
        let member = self.members.get_mut(id)?;
        if let Some(group) = member.group {
            self.groups[group].needs_style = true;
        }
        Some(&mut member.style)
    }

    /// Plays an effect as if it had just been inserted, while its earlier runs play on, up to 256.
    ///
    /// Settings, parameters and a style that were given since the effect was last placed apply to the new run alone. No run starts
    /// for a loop that is playing, or without `autoplay`, unless there is a payload for the run to carry.
    pub fn start(&mut self, id: EffectId, payload: Option<Payload>) {
        self.change(id, |member| member.start = Some(Start { payload }));
    }

    /// Tells an effect what to do. A shared effect then plays on by itself, until it is started or restarted.
    ///
    /// `Teleport` never takes an effect out of sharing. Nor do `Play` and `Restart` with `autoplay`: a shared loop then
    /// just goes on, and an effect that ends joins those that start now.
    pub fn command(&mut self, id: EffectId, command: EffectCommand) {
        self.change(id, |member| {
            if matches!(member.source, EffectSource::Loading) && member.commands.len() >= MAX_WAITING_COMMANDS {
                member.commands.remove(0);
            }
            member.commands.push(command);
        });
    }

    /// Like [`command`](Self::command), but the command acts this many of the game's seconds into the next update.
    ///
    /// The frame is split there, and the node is as far on its way as the time is, so a cue gives the same particles at
    /// any frame rate. A time beyond the update counts as its end. With [`update_one`](Self::update_one) the seconds
    /// count from the effect's last update. A shared effect plays on by itself, until it is started or restarted.
    pub fn command_after(&mut self, id: EffectId, seconds: f32, command: EffectCommand) {
        self.change(id, |member| {
            if matches!(member.source, EffectSource::Loading) && member.timed_commands.len() >= MAX_WAITING_COMMANDS {
                member.timed_commands.remove(0);
            }
            member.timed_commands.push(TimedCommand { seconds: seconds.max(0.0).into(), command });
        });
    }

    /// Takes an effect out of time, as for a node that is switched off, or lets it go on from where it was.
    ///
    /// A frozen effect has no events, and its commands wait. A shared loop goes on from where the other nodes are.
    pub fn set_frozen(&mut self, id: EffectId, is_frozen: bool) {
        if self.is_frozen(id) != is_frozen {
            self.change(id, |member| member.is_frozen = is_frozen);
        }
    }

    /// Whether an effect is [frozen](Self::set_frozen).
    pub fn is_frozen(&self, id: EffectId) -> bool {
        self.members.get(id).is_some_and(|member| member.is_frozen)
    }

    /// Holds a new effect back until the pool has played this many of the game's seconds. Its `delay` counts from then.
    ///
    /// Of the effects that are shared together, the first decides.
    pub fn set_start_time(&mut self, id: EffectId, seconds: f64) {
        // Parameters that were set since the effect was inserted may give it another group.
        self.bind(id);
        let Some(group) = self.members.get(id).and_then(|member| self.groups.get_mut(member.group?)) else { return };
        if let Some(set) = group.set.map(|set| &mut self.sets[set]) {
            if set.groups.len() > 1 || group.members.len() > 1 {
                return;
            }
            set.start_time = seconds;
        }
        group.start_time = seconds;
    }

    /// Puts the pool's clock back to 0, and has every effect start anew. Each seed gives other random numbers.
    pub fn restart(&mut self, seed: u64) {
        self.seed = seed;
        self.clock = Clock::default();
        self.has_new_view = false;
        self.events.clear();
        self.groups.values_mut().for_each(|group| group.reset(&mut self.memory));
        self.active.clear();
        self.active.extend(self.groups.keys());
    }

    /// The players that an effect's node shows: one for each run. One that is out of view may lag.
    ///
    /// The last is that of the [main run](EffectCommand), which stays when it has finished.
    pub fn players(&self, id: EffectId) -> impl Iterator<Item = &EffectPlayer> {
        self.group(id).into_iter().flat_map(Group::players)
    }

    /// Every player, once each however many nodes show it.
    pub fn all_players(&self) -> impl Iterator<Item = &EffectPlayer> {
        self.groups.values().flat_map(Group::players)
    }

    /// How many emitters the pool simulates. A shared effect counts once for each variant that a node shows.
    pub fn emitter_count(&self) -> usize {
        self.groups.values().map(|group| group.request.asset.effect().emitters.len()).sum()
    }

    /// How many runs still carry a payload.
    pub fn payload_count(&self) -> usize {
        self.groups.values().flat_map(|group| &group.runs).filter(|run| run.payload.is_some()).count()
    }

    /// Whether nothing of an effect is alive and nothing more will be emitted, or its asset has failed.
    pub fn is_finished(&self, id: EffectId) -> bool {
        let Some(member) = self.members.get(id) else { return true };
        member.group.map_or(member.has_failed, |group| self.groups[group].is_finished())
    }

    /// Whether the next update would change an effect, as of the last one. A host that draws on demand then asks for one.
    pub fn is_moving(&self, id: EffectId) -> bool {
        self.group(id).is_some_and(|group| group.is_moving)
    }

    /// Whether an effect has a flight under way that will end. Its arrivals need updates even while it is out of view.
    pub fn is_in_flight(&self, id: EffectId) -> bool {
        self.group(id).is_some_and(|group| group.is_moving && group.runs.iter().any(run::Run::is_in_flight))
    }

    fn change(&mut self, id: EffectId, change: impl FnOnce(&mut Member)) {
        let Some(member) = self.members.get_mut(id) else { return };
        change(member);
        if !std::mem::replace(&mut member.is_changed, true) {
            self.changed.push(id);
        }
    }

    fn group(&self, id: EffectId) -> Option<&Group> {
        self.groups.get(self.members.get(id)?.group?)
    }

    fn group_mut(&mut self, id: EffectId) -> Option<&mut Group> {
        self.groups.get_mut(self.members.get(id)?.group?)
    }

    /// An effect's group, with its first run begun and no time left to catch up on.
    fn ready_group(&mut self, id: EffectId) -> Option<GroupId> {
        let group = self.members.get(id)?.group?;
        self.unpark(group);
        self.groups[group].begin(None, self.clock, self.seed, &mut self.memory);
        Some(group)
    }

    /// Returns whether the group was parked.
    fn unpark(&mut self, id: GroupId) -> bool {
        let was_parked = self.groups[id].unpark(self.clock);
        self.active.extend(was_parked.then_some(id));
        was_parked
    }
}
