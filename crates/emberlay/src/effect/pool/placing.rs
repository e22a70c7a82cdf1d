//! Where a pool's effects are.

use glam::Vec2;

use super::{EffectId, EffectPool, GroupId, group::Group, sharing::Outline};
use crate::{
    Rect, RoundedRect,
    effect::{NodeKey, Placement},
    line::Line,
};

/// A jump that a node makes part of the way through a frame, as at a step between two keyframes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MidFrameTeleport {
    /// How much of the frame passes before the jump, from 0 to 1.
    pub share: f64,
    /// Where the node is just before the jump.
    pub from: Placement,
    /// Where the node lands.
    pub to: Placement,
}

#[derive(Clone, Debug)]
pub(super) struct PlannedTeleport {
    pub teleport: MidFrameTeleport,
    /// Where the node is at the end of the frame.
    pub end: Placement,
}

impl EffectPool {
    /// Says where an effect's node is. The effect stays there until the next call.
    ///
    /// Of a shared effect's placement only the box counts: its particles in world space move with each node.
    pub fn place(&mut self, id: EffectId, placement: impl Into<Placement>) {
        let placement = placement.into();
        self.place_with_targets(id, placement, |_, _| placement.target);
    }

    /// Like [`place`](Self::place), for a host in which overlapping runs can have different targets.
    ///
    /// `find` gives a target's place in UI space, from its key and the place that the run last had for it.
    pub fn place_with_targets(
        &mut self,
        id: EffectId,
        placement: Placement,
        mut find: impl FnMut(NodeKey, Option<Vec2>) -> Option<Vec2>,
    ) {
        self.bind_changed();
        let Some(member) = self.members.get_mut(id) else { return };
        let before = member.shape.replace(placement.shape);
        let Some(group_id) = member.group else { return };
        if self.groups[group_id].is_shared() {
            return self.place_shared(id, group_id, placement.shape, before);
        }
        let group = &mut self.groups[group_id];
        // A move does not change the reach, so the rows of a list that scroll by out of view can stay parked.
        if group.is_parked && before == Some(placement.shape) {
            **group.moved_to.get_or_insert_default() = placement;
            return;
        }
        self.unpark(group_id);
        let group = &mut self.groups[group_id];
        group.begin(Some(placement), self.clock, self.seed, &mut self.memory);
        if let Some(planned) = &mut group.teleport {
            planned.end = placement;
            let from = planned.teleport.from;
            return group.players_mut().for_each(|player| player.place(from));
        }
        for run in &mut group.runs {
            let target = run.settings.target.and_then(|target| find(target, run.player.spaces.placement.target));
            run.player.leave_shared_world(placement);
            run.player.place(placement.with_target(target));
        }
    }

    fn place_shared(&mut self, id: EffectId, mut group_id: GroupId, shape: RoundedRect, before: Option<RoundedRect>) {
        let is_changed = before != Some(shape);
        if is_changed && before.map(Outline::of) != Some(Outline::of(shape)) {
            // Variants are dealt out among the nodes that have one outline, which is not known before the first placing.
            let request = self.groups[group_id].request.clone();
            group_id = self.regroup(id, group_id, &request, before.is_some());
        }
        let group = &mut self.groups[group_id];
        group.placed_by = Some(id);
        let Some(set) = group.set.map(|set| &mut self.sets[set]) else { return };
        let shape = RoundedRect::new(Rect::from_size(shape.rect.size()), shape.radius);
        if *set.leader.get_or_insert(id) == id && set.shape.replace(shape) != Some(shape) {
            for &variant in set.groups.values() {
                self.groups[variant].take_shared_shape(shape);
                self.active.extend(self.groups[variant].unpark(self.clock).then_some(variant));
            }
        }
        if is_changed || !self.groups[group_id].is_parked {
            self.ready_group(id);
        }
    }

    /// Has an effect's node jump within the coming frame. Call it before [`place`](Self::place).
    ///
    /// Particles are emitted on the way to the jump and from there to the placement, and none across the jump.
    pub fn teleport_mid_frame(&mut self, id: EffectId, teleport: MidFrameTeleport) {
        if let Some(group) = self.group_mut(id).filter(|group| !group.is_shared()) {
            let share = if teleport.share > 0.0 { teleport.share.min(1.0) } else { 0.0 };
            let teleport = MidFrameTeleport { share, ..teleport };
            group.teleport = Some(Box::new(PlannedTeleport { teleport, end: teleport.to }));
        }
    }

    /// Gives an effect that emits from its node's line the visible range of that line. Call it after each placing.
    pub fn set_line(&mut self, id: EffectId, line: &Line) {
        let players = self.group_mut(id).into_iter().flat_map(Group::players_mut);
        players.filter(|player| player.asset().emits_from_line()).for_each(|player| player.set_line(line));
    }

    /// The effects that a frame has to place: one of those that show each simulation, and none that needs no update.
    ///
    /// A host with long lists places these, and any other effect only when the size of its node changes.
    pub fn active(&self) -> impl Iterator<Item = EffectId> {
        let groups = self.active.iter().filter_map(|&group| self.groups.get(group));
        // A command or an edit wakes a parked effect.
        let changed = self.changed.iter().copied().filter(|&id| self.members.contains_key(id));
        groups.filter_map(|group| group.placed_by.or_else(|| group.members.first().copied())).chain(changed)
    }

    /// The effects that show the same simulations as this one, which is among them.
    pub fn sharing_with(&self, id: EffectId) -> impl Iterator<Item = EffectId> {
        self.group(id).into_iter().flat_map(|group| group.members.iter().copied())
    }

    /// Whether an effect shows a simulation that other nodes can show too.
    pub fn is_shared(&self, id: EffectId) -> bool {
        self.group(id).is_some_and(Group::is_shared)
    }

    /// The node that an effect was inserted for.
    pub fn node(&self, id: EffectId) -> Option<NodeKey> {
        Some(self.members.get(id)?.node)
    }
}
