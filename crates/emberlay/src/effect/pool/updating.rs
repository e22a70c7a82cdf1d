//! Moving a pool's effects on, and telling what happened.

use emberlay_particles::{Event, Simulation};

use super::{EffectId, EffectPool, Member, Reported, group::Group, memory::Memory, run::UpdateMode};
use crate::effect::{
    EffectPlayer, FrameTime, NodeKey,
    time::{Clock, Span},
};

/// Something that an effect of an [`EffectPool`] did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EffectEvent {
    /// The effect.
    pub effect: EffectId,
    /// The node that the effect was inserted for.
    pub node: NodeKey,
    /// What happened.
    pub kind: EffectEventKind,
}

/// What an [`EffectEvent`] tells of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EffectEventKind {
    /// A particle of one run has arrived, or that run has ended.
    #[non_exhaustive]
    Run {
        /// Which of the two.
        event: Event,
        /// The run's target.
        target: Option<NodeKey>,
    },
    /// The last run has ended, or the asset has failed.
    Finished,
}

/// What all groups need to know for one update.
#[derive(Clone, Copy, Debug)]
struct Frame {
    span: Span,
    seed: u64,
    /// The view that says which groups are out of view, if there has been one since the last update.
    view: Option<u64>,
}

/// A part of an update that any thread can do. See [`EffectPool::update_in_tasks`].
#[derive(Debug)]
#[must_use = "the effects of a task that is not run miss the frame"]
pub struct UpdateTask<'a> {
    groups: &'a mut [Group],
    frame: Frame,
}

impl UpdateTask<'_> {
    /// Moves the task's effects on, and builds the geometry of those in view.
    pub fn run(self) {
        for group in self.groups.iter_mut().filter(|group| !group.is_parked) {
            self.frame.update(group, &mut Memory::default());
            if self.frame.may_show(group) {
                group.players_mut().for_each(EffectPlayer::prepare);
            }
        }
    }
}

impl Frame {
    fn may_show(&self, group: &Group) -> bool {
        self.view.is_none_or(|view| view == group.seen_in)
    }

    fn update(&self, group: &mut Group, memory: &mut Memory) {
        group.begin(None, self.span.from, self.seed, memory);
        if !self.may_show(group) && !group.is_frozen {
            group.sleep_or_park();
        }
        if !group.is_parked {
            group.update(self.span, UpdateMode::Frame, memory);
        }
    }
}

impl Member {
    fn events(&self, id: EffectId, kinds: &[EffectEventKind]) -> impl Iterator<Item = EffectEvent> {
        kinds.iter().map(move |&kind| EffectEvent { effect: id, node: self.node, kind })
    }
}

impl EffectPool {
    /// Carries out the commands, and moves every effect on by one frame of at most a third of a second.
    pub fn update(&mut self, time: impl Into<FrameTime>) {
        let frame = self.begin_update(time.into());
        for &id in &self.active {
            if let Some(group) = self.groups.get_mut(id) {
                frame.update(group, &mut self.memory);
            }
        }
        self.end_update();
    }

    /// Like [`update`](Self::update), cut into at most `max_tasks` parts that `run` may spread over threads.
    ///
    /// The results are the same. A pool with a memory limit counts one effect after another, and does not call `run`.
    pub fn update_in_tasks(
        &mut self,
        time: impl Into<FrameTime>,
        max_tasks: usize,
        run: impl for<'a> FnOnce(&mut dyn Iterator<Item = UpdateTask<'a>>),
    ) {
        if self.memory.is_limited() {
            return self.update(time);
        }
        let frame = self.begin_update(time.into());
        let groups = self.groups.values_as_mut_slice();
        if !groups.is_empty() {
            let task_size = groups.len().div_ceil(max_tasks.max(1));
            run(&mut groups.chunks_mut(task_size).map(|groups| UpdateTask { groups, frame }));
        }
        self.end_update();
    }

    fn begin_update(&mut self, time: FrameTime) -> Frame {
        self.bind_changed();
        self.events.clear();
        let from = self.clock;
        self.clock.scaled += f64::from(time.scaled.min(Simulation::MAX_FRAME));
        self.clock.unscaled += f64::from(time.unscaled.min(Simulation::MAX_FRAME));
        let view = std::mem::take(&mut self.has_new_view).then_some(self.view);
        Frame { span: Span { from, to: self.clock }, seed: self.seed, view }
    }

    fn end_update(&mut self) {
        self.active.retain(|&id| {
            let Some(group) = self.groups.get_mut(id) else { return false };
            if !group.events.is_empty() {
                self.events.extend(group.members.iter().flat_map(|&id| self.members[id].events(id, &group.events)));
                group.events.clear();
            }
            if group.is_parked && !group.is_shared() {
                group.members.iter().for_each(|&id| self.members[id].note_parking(group));
            }
            !group.is_parked
        });
        self.report_failures(|_| true);
    }

    fn report_failures(&mut self, is_wanted: impl Fn(EffectId) -> bool) {
        self.failed.retain(|&id| {
            let Some(member) = self.members.get(id).filter(|member| member.has_failed) else { return false };
            let is_due = is_wanted(id) && !member.is_frozen;
            self.events.extend(member.events(id, &[EffectEventKind::Finished]).filter(|_| is_due));
            !is_due
        });
    }

    /// Has the effects that have had no update take their present places as their start.
    ///
    /// A host that knows where its nodes were at the start of the frame places them there and calls this. New effects
    /// then follow their nodes from their first frame on.
    pub fn settle(&mut self) {
        self.bind_changed();
        for &id in &self.active {
            if let Some(group) = self.groups.get_mut(id).filter(|group| !group.has_advanced && !group.is_frozen) {
                group.advance(Span::instant(self.clock), UpdateMode::Frame, &mut self.memory);
            }
        }
    }

    /// Sets the pool's clock, in seconds, for a host that calls [`update_one`](Self::update_one).
    pub fn set_time(&mut self, seconds: f64) {
        if seconds.is_finite() {
            self.clock = Clock { scaled: seconds, unscaled: seconds };
        }
    }

    /// Brings one effect up to the pool's [clock](Self::set_time), for an immediate-mode host that draws on demand.
    ///
    /// A run that has just started takes no time, and nor does an effect that stood still. One that ends, and was out
    /// of view, catches up on any length of time. Others move on by at most a third of a second.
    pub fn update_one(&mut self, id: EffectId) {
        self.bind_changed();
        self.events.clear();
        self.report_failures(|failed| failed == id);
        let Some(group) = self.ready_group(id) else { return };
        let (member, group) = (&mut self.members[id], &mut self.groups[group]);
        let is_updated_by_another = group.is_shared() && !group.needs_update && group.updated_at == self.clock;
        if !is_updated_by_another {
            let was_in_view = group.seen_in == self.view;
            if !was_in_view {
                group.players_mut().for_each(EffectPlayer::sleep);
            }
            let is_later = group.updated_at.unscaled <= self.clock.unscaled;
            let takes_time = group.is_moving || !group.timed_commands.is_empty();
            let from = if takes_time && is_later { group.updated_at } else { self.clock };
            // Members that come later in the frame have yet to hear of its events.
            if group.updated_at != self.clock {
                group.events.clear();
            }
            group.update(Span { from, to: self.clock }, UpdateMode::OnDemand { was_in_view }, &mut self.memory);
        }
        let before = std::mem::replace(&mut member.reported, Reported { at: self.clock, count: group.events.len() });
        let first = if before.at == self.clock { before.count } else { 0 };
        self.events.extend(member.events(id, group.events.get(first..).unwrap_or_default()));
    }

    /// What happened in the last update.
    pub fn events(&self) -> &[EffectEvent] {
        &self.events
    }
}
