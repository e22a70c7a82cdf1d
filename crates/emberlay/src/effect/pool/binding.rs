//! Which group each member belongs to.
//!
//! A member that no longer fits its shared set moves to the set that it does fit. If nobody there shows its variant, it
//! takes its group along, or a copy when others stay behind. So an edit or a resize does not start the effect again.

use std::sync::Arc;

use emberlay_particles::{Emitter, Space};

use super::{
    EffectId, EffectPool, EffectSource, GroupId, Member, Start,
    group::Group,
    held_settings::HeldSettings,
    sharing::{SetId, SetKey},
};
use crate::effect::{EffectAsset, EffectCommand, EffectSettings};

/// What a member wants to play.
#[derive(Clone, Debug)]
pub(super) struct Request {
    /// As the host gave it.
    pub source: EffectAsset,
    /// Adapted to the settings.
    pub asset: EffectAsset,
    /// With the scale in pixels.
    pub settings: Arc<EffectSettings>,
}

impl Request {
    pub fn is_same(&self, other: &Self) -> bool {
        self.source.is_same(&other.source)
            && (Arc::ptr_eq(&self.settings, &other.settings) || self.settings == other.settings)
    }

    /// Whether the effect starts by itself, and ends for good.
    pub fn plays_once(&self) -> bool {
        self.asset.duration().is_some() && self.settings.autoplay && self.settings.replay.is_none()
    }

    /// Sharing gives way to whatever ties the particles to one node's surroundings.
    fn may_share(&self) -> bool {
        let EffectSettings { shared, target, world, in_model_units, .. } = *self.settings;
        let is_in_world = |emitter: &Emitter| {
            emitter.space == Space::World || emitter.trail.as_ref().is_some_and(|trail| trail.space == Space::World)
        };
        let stays_in_world = || world.is_some() && self.asset.effect().emitters.iter().any(is_in_world);
        let is_on_model = in_model_units || self.settings.bone.is_some();
        shared > 0 && !(target.is_some() || is_on_model || self.asset.emits_from_line() || stays_in_world())
    }
}

impl Member {
    /// `None` while the asset is loading or has failed.
    fn request(&mut self) -> Option<Request> {
        let EffectSource::Ready(source) = &self.source else { return None };
        let adapted = source.adapted_to(&self.settings);
        let asset = adapted.inspect_err(|error| log::error!("an effect cannot play as it is set: {error}")).ok()?;
        let mut settings = self.settings.current.clone();
        if let Some(unit) = self.node_state.model_unit.filter(|_| settings.in_model_units) {
            let scale = Some(unit * settings.scale.unwrap_or(1.0));
            let held = self.settings_in_pixels.get_or_insert_with(|| HeldSettings::new(EffectSettings::DEFAULT));
            held.set(EffectSettings { scale, ..EffectSettings::clone(&settings) });
            settings = held.current.clone();
        }
        Some(Request { source: source.clone(), asset, settings })
    }

    /// Uses up the commands if a shared effect can obey them all, and otherwise takes the member out of sharing.
    ///
    /// Those are the commands that a list gives a row which it recycles.
    fn obey_while_shared(&mut self, group: Option<&Group>) {
        let autoplays = self.settings.autoplay && group.is_none_or(|group| group.request.settings.autoplay);
        let restart = self.commands.iter().rposition(|command| autoplays && matches!(command, EffectCommand::Restart));
        let mut starts = restart.is_some();
        let mut can_share = starts || !self.is_solo;
        for command in &self.commands[restart.map_or(0, |index| index + 1)..] {
            match (command, group) {
                (EffectCommand::Teleport, _) => {}
                (EffectCommand::Play, Some(group)) if autoplays && !starts && group.is_finished() => {
                    starts = true;
                    can_share &= group.request.plays_once();
                }
                (EffectCommand::Play, _) if autoplays => can_share &= starts || !group.is_some_and(Group::is_paused),
                _ => can_share = false,
            }
        }
        can_share &= self.timed_commands.is_empty();
        self.is_solo = !can_share;
        if can_share {
            self.commands.clear();
            self.start = self.start.take().or(starts.then(Start::default));
        }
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
        member.is_solo &= member.start.is_none();
        let Some(request) = member.request() else { return self.bind_to_nothing(id) };
        member.has_failed = false;
        if request.may_share() {
            let present = member.group.map(|group| &self.groups[group]);
            member.obey_while_shared(present);
            // An effect that ends has to go on from where it froze. Any other can join the rest again later.
            member.is_solo |= member.is_frozen && present.is_some() && request.plays_once();
            if member.is_frozen && !member.is_solo {
                return self.leave_group(id);
            }
        }
        let is_shared = request.may_share() && !member.is_solo;
        let start = member.start.take();

        let group_id = self.choose_group(id, &request, is_shared, start.is_some());
        // A timed command needs the node's way through the frame, which starts where the host has just placed it.
        let Group { moved_to, moved_at, .. } = &self.groups[group_id];
        let is_start_known = *moved_at == self.clock && !self.members[id].timed_commands.is_empty();
        let known_start = moved_to.as_deref().copied().filter(|_| is_start_known);
        let was_parked = self.unpark(group_id);
        let (member, group) = (&mut self.members[id], &mut self.groups[group_id]);
        let has_new_parameters = group.note_parameters(&member.parameters);
        if is_shared {
            // A shared effect has no target, so a payload is lost. Equal settings are held once.
            if member.settings.current == group.request.settings {
                member.settings.current = group.request.settings.clone();
            }
            return;
        }
        group.is_frozen = member.is_frozen;
        let is_started = start.is_some();
        let payload = start.and_then(|start| start.payload);
        if is_started && group.needs_new_run(&request, payload.is_some()) {
            group.start_run(request, &member.style, &mut self.memory);
        } else {
            group.take_request(request);
            if has_new_parameters {
                group.apply_parameters();
            }
        }
        // A host need not place a parked effect, so the node may be far from where the players last saw it.
        group.commands.extend((was_parked && known_start.is_none()).then_some(EffectCommand::Teleport));
        group.moved_from = known_start.or(group.moved_from);
        group.commands.extend(payload.map(EffectCommand::Carry));
        group.commands.append(&mut member.commands);
        group.add_timed_commands(&mut member.timed_commands);
    }

    fn bind_to_nothing(&mut self, id: EffectId) {
        self.leave_group(id);
        let member = &mut self.members[id];
        if matches!(member.source, EffectSource::Loading) {
            member.has_failed = false;
            return;
        }
        member.commands.clear();
        member.timed_commands.clear();
        if member.start.take().is_some() || !member.has_failed {
            self.failed.insert(id);
        }
        member.has_failed = true;
    }

    fn choose_group(&mut self, id: EffectId, request: &Request, is_shared: bool, is_started: bool) -> GroupId {
        let Some(present) = self.members[id].group else { return self.join_afresh(id, request, is_shared) };
        let group = &self.groups[present];
        match (group.is_shared(), is_shared) {
            (false, false) => present,
            (false, true) => self.join_afresh(id, request, is_shared),
            (true, _) if is_started && group.request.plays_once() => self.join_afresh(id, request, is_shared),
            // The node has yet to show this run, so it must not get particles that were born with other values.
            (true, true) if group.parameters != self.members[id].parameters => self.join_afresh(id, request, is_shared),
            (true, false) => {
                let own = self.take_group_along(id, present);
                self.groups[own].stop_sharing(next(&mut self.numbers_given));
                own
            }
            (true, true) => {
                let keeps_variant = group.request.settings.shared == request.settings.shared;
                self.regroup(id, present, request, keeps_variant)
            }
        }
    }

    /// Has a member play from the start, or join the members that share such an effect already.
    fn join_afresh(&mut self, id: EffectId, request: &Request, is_shared: bool) -> GroupId {
        self.leave_group(id);
        let group = if is_shared {
            let key = SetKey::new(request, &self.members[id], self.clock);
            let set = self.sets.find_or_add(key, || next(&mut self.numbers_given), 0.0);
            let variant = self.sets[set].next_variant(&request.settings);
            self.sets[set].groups.get(&variant).copied().unwrap_or_else(|| {
                let group = self.add_group(Group::new(request.clone(), self.sets[set].number, self.clock));
                self.add_to_set(group, set, variant);
                group
            })
        } else {
            let number = next(&mut self.numbers_given);
            self.add_group(Group::new(request.clone(), number, self.clock))
        };
        self.members[id].reported.count = self.groups[group].events.len();
        self.members[id].reported.at = self.groups[group].updated_at;
        self.enter_group(id, group)
    }

    /// Moves a shared member to the set that fits it now, without starting its effect again.
    pub(super) fn regroup(
        &mut self,
        id: EffectId,
        present: GroupId,
        request: &Request,
        keeps_variant: bool,
    ) -> GroupId {
        let group = &self.groups[present];
        let key = SetKey::new(request, &self.members[id], group.started);
        let Some(old_set) = group.set.map(|set| &self.sets[set]).filter(|set| set.key != key) else { return present };
        let kept_number = (old_set.groups.len() == 1 && group.members.len() == 1).then_some(old_set.number);
        let number = || kept_number.unwrap_or_else(|| next(&mut self.numbers_given));
        let set = self.sets.find_or_add(key, number, group.start_time);
        let variant = if keeps_variant { group.variant } else { self.sets[set].next_variant(&request.settings) };
        if let Some(&other) = self.sets[set].groups.get(&variant) {
            self.leave_group(id);
            return self.enter_group(id, other);
        }
        let own = self.take_group_along(id, present);
        self.add_to_set(own, set, variant);
        self.groups[own].take_request(request.clone());
        own
    }

    /// Gives a shared member a group that is in no set and has no other member: the present one, or else a copy.
    fn take_group_along(&mut self, id: EffectId, present: GroupId) -> GroupId {
        self.unpark(present);
        let group = &mut self.groups[present];
        if group.members.len() > 1 {
            let copy = group.copy(&mut self.memory);
            self.leave_group(id);
            let copy = self.add_group(copy);
            return self.enter_group(id, copy);
        }
        if let Some(set) = group.set.take() {
            self.sets[set].leader.take_if(|leader| *leader == id);
            self.sets.remove_variant(set, group.variant);
        }
        present
    }

    fn add_group(&mut self, group: Group) -> GroupId {
        let id = self.groups.insert(group);
        // A host that never updates the whole pool leaves the removed groups in this list.
        if self.active.len() > 2 * self.groups.len() {
            self.active.retain(|&group| self.groups.contains_key(group));
        }
        self.active.push(id);
        id
    }

    fn add_to_set(&mut self, group_id: GroupId, set_id: SetId, variant: usize) {
        let (group, set) = (&mut self.groups[group_id], &mut self.sets[set_id]);
        set.groups.insert(variant, group_id);
        group.set = Some(set_id);
        group.variant = variant;
        group.number = set.number;
        group.start_time = set.start_time;
        set.shape.into_iter().for_each(|shape| group.take_shared_shape(shape));
    }

    fn enter_group(&mut self, id: EffectId, group: GroupId) -> GroupId {
        self.members[id].group = Some(group);
        self.groups[group].members.insert(id);
        group
    }

    /// The last member to leave takes the group with it.
    pub(super) fn leave_group(&mut self, id: EffectId) {
        let Some(group_id) = self.members.get_mut(id).and_then(|member| member.group.take()) else { return };
        let group = &mut self.groups[group_id];
        group.members.remove(&id);
        group.placed_by.take_if(|member| *member == id);
        if let Some(set) = group.set {
            self.sets[set].leader.take_if(|leader| *leader == id);
        }
        if group.members.is_empty() {
            group.reset(&mut self.memory);
            group.set.into_iter().for_each(|set| self.sets.remove_variant(set, group.variant));
            self.groups.remove(group_id);
        }
    }
}

fn next(counter: &mut u64) -> u64 {
    *counter += 1;
    *counter
}
