//! Where a pool's effects are.

use glam::Vec2;

use super::{EffectId, EffectPool, GroupId, group::Group, node::NodeState, sharing::Outline};
use crate::{
    Rect, RoundedRect,
    effect::{NodeKey, Placement},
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

/// Where the node is that particles fly to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TargetPlace {
    /// In UI space.
    pub center: Vec2,
    /// Whether the node is left out of the layout. Particles then fly to where it last showed, if it ever has.
    pub is_hidden: bool,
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
        self.place_with_targets(id, placement, |_| Some(TargetPlace { center: placement.target?, is_hidden: false }));
    }

    /// Like [`place`](Self::place), for a host whose targets are nodes. Overlapping runs can have different ones.
    ///
    /// `find` says where a target is, unless it has gone.
    pub fn place_with_targets(
        &mut self,
        id: EffectId,
        placement: Placement,
        mut find: impl FnMut(NodeKey) -> Option<TargetPlace>,
    ) {
        self.bind_changed();
        let Some(member) = self.members.get_mut(id) else { return };
        let node = &mut member.node_state;
        if node.is_hidden && (node.was_shown || member.settings.target.is_none()) {
            return;
        }
        node.was_shown |= !node.is_hidden;
        let has_jumped = std::mem::replace(&mut node.has_jumped, node.is_hidden);
        let before = member.shape.replace(placement.shape);
        let Some(group_id) = member.group else { return };
        if self.groups[group_id].is_shared() {
            return self.place_shared(id, group_id, placement.shape, before);
        }
        let is_same_box = before == Some(placement.shape);
        let placement = placement.on_model(member.node_state.on_model);
        let group = &mut self.groups[group_id];
        // A move does not change the reach, so the rows of a list that scroll by out of view can stay parked.
        if group.is_parked && is_same_box {
            **group.moved_to.get_or_insert_default() = placement;
            group.moved_at = self.clock;
            return;
        }
        let was_parked = self.unpark(group_id);
        let group = &mut self.groups[group_id];
        group.begin(Some(placement), self.clock, self.seed, &mut self.memory);
        group.moved_from.take_if(|_| has_jumped);
        if let Some(planned) = &mut group.teleport {
            planned.end = placement;
            let target = group.runs.last_mut().and_then(|main| main.aim(find));
            if let Some(hidden) = target.filter(|target| target.is_hidden) {
                for placement in [&mut planned.teleport.from, &mut planned.teleport.to, &mut planned.end] {
                    placement.target = Some(hidden.center);
                }
            }
            let from = planned.teleport.from;
            return group.players_mut().for_each(|player| player.place(from));
        }
        for run in &mut group.runs {
            let target = run.aim(&mut find).map(|target| target.center);
            run.player.leave_shared_world(placement);
            run.player.place(placement.with_target(target));
            if has_jumped || was_parked {
                run.player.forget_move();
            }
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
        let Some(&NodeState { has_jumped, on_model, .. }) = self.members.get(id).map(|member| &member.node_state)
        else {
            return;
        };
        if let Some(group) = self.group_mut(id).filter(|group| !group.is_shared() && !has_jumped) {
            let share = if teleport.share > 0.0 { teleport.share.min(1.0) } else { 0.0 };
            let teleport =
                MidFrameTeleport { share, from: teleport.from.on_model(on_model), to: teleport.to.on_model(on_model) };
            group.teleport = Some(Box::new(PlannedTeleport { teleport, end: teleport.to }));
        }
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

    /// The [`reach`](Self::reach) of an effect that needs nothing from its host while that is out of view.
    ///
    /// A host that visits every node asks this first, after [`set_hidden`](Self::set_hidden), with the node's box.
    #[inline]
    pub fn parked_reach(&self, id: EffectId, shape: RoundedRect) -> Option<Rect> {
        let member = self.members.get(id).filter(|member| !member.is_changed && !member.style.unmasked)?;
        let reach = member.parked_reach.filter(|_| member.node_state.is_hidden || member.shape == Some(shape))?;
        let group = self.groups.get(member.group?)?;
        (group.is_parked && !group.is_shared()).then_some(reach)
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
