//! Which group each member belongs to, and so which nodes share a simulation.
//!
//! Members share when their asset and settings are equal, and their boxes too if particles are born on the node. A
//! member that no longer fits its group moves to one that it does fit, or else takes a copy of its group along. So an
//! edit or a resize does not start the effect again.

use std::sync::Arc;

use super::{EffectId, EffectPool, EffectSource, GroupId, Member, group::Group};
use crate::{
    RoundedRect,
    effect::{EffectAsset, EffectCommand, EffectSettings, time::Clock},
};

/// What a member wants to play.
#[derive(Clone, Debug)]
pub(super) struct Request {
    /// As the host gave it.
    pub source: EffectAsset,
    /// Adapted to the settings.
    pub asset: EffectAsset,
    pub settings: Arc<EffectSettings>,
    pub is_shared: bool,
}

impl Member {
    /// `None` while the asset is loading or has failed.
    fn request(&self) -> Option<Request> {
        let EffectSource::Ready(source) = &self.source else { return None };
        let adapted = source.adapted_to(&self.settings);
        let asset = adapted.inspect_err(|error| log::error!("an effect cannot play as it is set: {error}")).ok()?;
        let follows_node = self.settings.target.is_some() || asset.emits_from_line();
        let is_shared = self.settings.shared > 0 && !self.is_solo && !follows_node;
        Some(Request { source: source.clone(), asset, settings: self.settings.clone(), is_shared })
    }
}

impl Group {
    /// Whether a node with this box can show the group's particles. Boxes are compared in whole pixels.
    pub(super) fn fits(&self, shape: Option<RoundedRect>) -> bool {
        let outline = |shape: RoundedRect| (shape.rect.size().round(), shape.radius.to_array().map(f32::round));
        !self.emits_from_box || self.shape.zip(shape).is_none_or(|(own, other)| outline(own) == outline(other))
    }

    /// Whether a member whose effect started at `started` can share this group.
    fn accepts(&self, request: &Request, shape: Option<RoundedRect>, started: Clock) -> bool {
        // A node must see an effect that ends from its start.
        let is_in_step = !self.plays_once() || self.started == started;
        self.plays(request) && is_in_step && self.fits(shape)
    }

    fn plays_once(&self) -> bool {
        self.asset.duration().is_some() && self.settings.autoplay && self.settings.replay.is_none()
    }
}

impl EffectPool {
    pub(super) fn bind_changed(&mut self) {
        for index in 0..self.changed.len() {
            self.bind(self.changed[index]);
        }
        self.changed.clear();
    }

    /// Carries a member's source, settings, start and commands over to its group.
    pub(super) fn bind(&mut self, id: EffectId) {
        let Some(member) = self.members.get_mut(id).filter(|member| member.is_changed) else { return };
        member.is_changed = false;
        member.is_solo = !member.commands.is_empty() || (member.is_solo && member.start.is_none());
        let Some(request) = member.request() else { return self.bind_to_nothing(id) };
        member.has_failed = false;
        let is_started = member.start.is_some();
        let payload = member.start.take().and_then(|start| start.payload);

        let group_id = self.choose_group(id, &request, is_started);
        self.unpark(group_id);
        let (member, group) = (&mut self.members[id], &mut self.groups[group_id]);
        if request.is_shared {
            // A shared effect has no target, so the payload is lost. Equal settings are held once.
            member.settings = group.settings.clone();
            return;
        }
        if is_started && group.needs_new_run(&request, payload.is_some()) {
            group.start_run(request, &member.style, &mut self.memory);
        } else {
            group.take_request(request);
        }
        group.commands.extend(payload.map(EffectCommand::Carry));
        group.commands.append(&mut member.commands);
    }

    fn bind_to_nothing(&mut self, id: EffectId) {
        self.leave_group(id);
        let member = &mut self.members[id];
        if matches!(member.source, EffectSource::Loading) {
            member.has_failed = false;
            return;
        }
        member.commands.clear();
        let is_news = member.start.take().is_some() || !member.has_failed;
        member.has_failed = true;
        if is_news {
            self.failed.push(id);
        }
    }

    fn choose_group(&mut self, id: EffectId, request: &Request, is_started: bool) -> GroupId {
        let Some(present) = self.members[id].group else { return self.join_afresh(id, request) };
        let group = &self.groups[present];
        match (group.is_shared, request.is_shared) {
            (false, false) => present,
            (false, true) => self.join_afresh(id, request),
            (true, _) if is_started && group.plays_once() => self.join_afresh(id, request),
            (true, false) => self.split_off(id, present, request),
            (true, true) if group.settings.shared != request.settings.shared => self.join_afresh(id, request),
            (true, true) if group.plays(request) => present,
            (true, true) => self.regroup(id, present, request),
        }
    }

    /// Finds a shared member another group after its box has changed from `before`.
    pub(super) fn follow_box(&mut self, id: EffectId, before: Option<RoundedRect>) {
        let member = &self.members[id];
        let Some((present, request)) = member.group.zip(member.request()) else { return };
        // A node that is placed for the first time has shown nothing that would have to go on.
        if before.is_none() {
            let (serial, start_time) = (member.serial, self.groups[present].start_time);
            self.join_afresh(id, &request);
            self.members[id].serial = serial;
            self.set_start_time(id, start_time);
        } else {
            self.regroup(id, present, &request);
        }
    }

    /// Has a member play from the start, or join the members that share such an effect already.
    fn join_afresh(&mut self, id: EffectId, request: &Request) -> GroupId {
        self.leave_group(id);
        let group_id = self.find_group(id, request, self.clock).unwrap_or_else(|| {
            self.groups_made += 1;
            self.add_group(Group::new(request.clone(), self.groups_made, self.clock))
        });
        let (member, group) = (&mut self.members[id], &mut self.groups[group_id]);
        member.serial = group.members_joined;
        group.members_joined += 1;
        self.enter_group(id, group_id)
    }

    /// Moves a shared member to a group that fits it, without starting its effect again.
    fn regroup(&mut self, id: EffectId, present: GroupId, request: &Request) -> GroupId {
        match self.find_group(id, request, self.groups[present].started) {
            Some(other) => {
                self.leave_group(id);
                self.enter_group(id, other)
            }
            None => self.split_off(id, present, request),
        }
    }

    /// Gives a shared member a copy of its group, which plays on as `request` says.
    fn split_off(&mut self, id: EffectId, present: GroupId, request: &Request) -> GroupId {
        self.unpark(present);
        let mut copy = self.groups[present].copy(&mut self.memory);
        self.leave_group(id);
        let member = &self.members[id];
        if !request.is_shared {
            copy.stop_sharing(member.serial);
        }
        copy.take_request(request.clone());
        if let Some(shape) = member.shape.filter(|_| request.is_shared) {
            copy.place_shared(id, shape);
        }
        copy.count(&mut self.memory);
        let group = self.add_group(copy);
        self.enter_group(id, group)
    }

    fn find_group(&self, id: EffectId, request: &Request, started: Clock) -> Option<GroupId> {
        let candidates = if request.is_shared { &self.shared[..] } else { &[] };
        candidates.iter().copied().find(|&group| self.groups[group].accepts(request, self.members[id].shape, started))
    }

    fn add_group(&mut self, group: Group) -> GroupId {
        let is_shared = group.is_shared;
        let id = self.groups.insert(group);
        self.shared.extend(is_shared.then_some(id));
        // A host that never updates the whole pool leaves the removed groups in this list.
        if self.active.len() > 2 * self.groups.len() {
            self.active.retain(|&group| self.groups.contains_key(group));
        }
        self.active.push(id);
        id
    }

    fn enter_group(&mut self, id: EffectId, group_id: GroupId) -> GroupId {
        let (member, group) = (&mut self.members[id], &mut self.groups[group_id]);
        member.group = Some(group_id);
        member.updates_reported = group.updates;
        group.members.insert(id);
        group_id
    }

    /// The last member to leave takes the group with it.
    pub(super) fn leave_group(&mut self, id: EffectId) {
        let Some(group_id) = self.members.get_mut(id).and_then(|member| member.group.take()) else { return };
        let group = &mut self.groups[group_id];
        group.members.remove(&id);
        group.leader.take_if(|leader| *leader == id);
        if group.members.is_empty() {
            group.reset(&mut self.memory);
            if group.is_shared {
                self.shared.retain(|&shared| shared != group_id);
            }
            self.groups.remove(group_id);
        }
    }
}
