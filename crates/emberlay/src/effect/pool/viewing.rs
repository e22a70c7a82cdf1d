//! Which of a pool's effects are in view, and painting them.

use glam::{Affine2, Vec2};

use super::{EffectId, EffectPool, group::Group};
use crate::{Painter, Rect, effect::EffectPlayer};

impl EffectPool {
    /// Begins to find out which effects are in view. Call it once in a frame, before painting.
    ///
    /// At the next update, the effects that were neither [painted](Self::paint) nor [found](Self::look_for) go to sleep.
    pub fn begin_view(&mut self) {
        self.view += 1;
        self.has_new_view = true;
    }

    /// Says whether anything of an effect may be in view, and if so keeps the effect awake, as painting would.
    ///
    /// `is_visible` is asked about the effect's [`reach`](Self::reach). An effect that has none always may be in view.
    pub fn look_for(&mut self, id: EffectId, is_visible: impl FnOnce(Rect) -> bool) -> bool {
        let is_found = self.is_unmasked(id) || self.reach(id).is_none_or(is_visible);
        self.note_seen(id, is_found)
    }

    /// Like [`look_for`](Self::look_for), but an effect with no reach counts only if its box or a particle is in view.
    ///
    /// That takes the effect's geometry, and tells a host that draws on demand when it can stop.
    pub fn look_closely_for(&mut self, id: EffectId, painter: &Painter) -> bool {
        if self.is_unmasked(id) || self.reach(id).is_some() {
            return self.look_for(id, |reach| painter.is_visible(reach));
        }
        let Some(rect) = self.members.get(id).map(|member| member.rect()) else { return false };
        let mut players = self.group_mut(id).into_iter().flat_map(Group::players_mut);
        // A box with no area must be able to overlap the view too.
        let is_found = painter.is_visible(rect.expand(Vec2::splat(0.5)))
            || players.any(|player| painter.is_visible(player.loose_bounds().transform(player.moved_to(rect))));
        drop(players);
        self.note_seen(id, is_found)
    }

    fn is_unmasked(&self, id: EffectId) -> bool {
        self.style(id).is_some_and(|style| style.unmasked) || self.players(id).any(|player| player.style.unmasked)
    }

    fn lacks_line(&self, id: EffectId) -> bool {
        self.members.get(id).is_some_and(|member| member.node_state.lacks_line)
    }

    fn note_seen(&mut self, id: EffectId, is_seen: bool) -> bool {
        let is_seen = is_seen && !self.lacks_line(id);
        let view = self.view;
        if let Some(group) = self.group_mut(id).filter(|_| is_seen) {
            group.seen_in = view;
        }
        is_seen
    }

    /// A box in the node's coordinates that nothing of an effect can leave, to cull by.
    ///
    /// There is none for an effect in world space or with a target, or for one that has yet to be placed.
    pub fn reach(&self, id: EffectId) -> Option<Rect> {
        let member = self.members.get(id)?;
        member.group.map_or(Some(Rect::NOTHING), |group| member.reach(&self.groups[group]))
    }

    /// The box around what an effect shows now, in its node's coordinates. Asking wakes the effect.
    pub fn bounds(&mut self, id: EffectId) -> Rect {
        self.bind_changed();
        let Some(group) = self.ready_group(id) else { return Rect::NOTHING };
        let rect = self.members[id].rect();
        let each = self.groups[group].players_mut().map(|player| player.bounds().transform(player.moved_to(rect)));
        each.filter(|bounds| bounds.is_finite()).fold(Rect::NOTHING, Rect::union)
    }

    /// Draws an effect in its node's box and style. The painter must be in the node's coordinates.
    pub fn paint(&mut self, id: EffectId, painter: &mut Painter) {
        match self.members.get(id).map_or(0.0, |member| member.node_state.on_model.depth) {
            0.0 => self.paint_runs(id, painter),
            depth => painter.scoped(|painter| {
                painter.offset_depth(depth);
                self.paint_runs(id, painter);
            }),
        }
    }

    fn paint_runs(&mut self, id: EffectId, painter: &mut Painter) {
        self.bind_changed();
        let Some(group) = self.ready_group(id).filter(|_| !self.lacks_line(id)) else { return };
        let (member, group) = (&self.members[id], &mut self.groups[group]);
        let (rect, is_shared) = (member.rect(), group.is_shared());
        group.seen_in = self.view;
        group.take_style(&member.style);

        let is_counted = self.memory.is_limited();
        if is_counted && let Some(player) = group.runs.last_mut().map(|run| &mut run.player) {
            // Waking and prewarming can bring more particles than there is room to draw.
            if player.is_asleep() || player.time() == 0.0 {
                player.wake_for(painter, rect);
                group.count(&mut self.memory);
            }
        }
        // The strips that smooth an effect's edges are not known before it is painted.
        let geometry_bytes = |group: &Group| {
            group.runs.last().filter(|_| is_counted).map(|run| run.player.simulation().geometry_bytes())
        };
        let before = geometry_bytes(group);
        for player in group.players_mut() {
            if is_shared {
                player.paint_copy(painter, rect, &member.style);
            } else if player.spaces.placement.is_shared() {
                // The effect has left sharing since it was last placed.
                player.paint_copy(painter, rect, &player.style.clone());
            } else {
                player.paint(painter);
            }
        }
        if geometry_bytes(group) != before {
            group.count(&mut self.memory);
        }
    }
}

impl super::Member {
    pub(super) fn note_parking(&mut self, group: &Group) {
        // A line or a model can change the reach while the box stays as it is.
        let is_fixed =
            !group.request.asset.emits_from_line() && !self.settings.in_model_units && self.settings.bone.is_none();
        self.parked_reach = self.reach(group).filter(|_| is_fixed);
    }

    fn reach(&self, group: &Group) -> Option<Rect> {
        let reaches = group.players().map(|player| player.reach_around(self.node_rect()));
        let reach = reaches.reduce(|all, reach| Some(all?.union(reach?)))??;
        // A parked effect is not placed, so its reach must hold wherever its bone goes.
        match self.node_state.bone_range {
            0.0 => Some(reach),
            range => Some(reach.expand(Vec2::splat(range))).filter(|reach| reach.is_finite()),
        }
    }

    /// The box that the effect plays around.
    fn rect(&self) -> Rect {
        self.node_state.on_model.center_box(self.node_rect())
    }

    fn node_rect(&self) -> Rect {
        self.shape.map_or(Rect::from_size(Vec2::ZERO), |shape| shape.rect)
    }
}

impl EffectPlayer {
    /// From the coordinates of the player's own box to those in which a copy is painted around `rect`.
    fn moved_to(&self, rect: Rect) -> Affine2 {
        Affine2::from_translation(rect.center() - self.spaces.placement.shape.rect.center())
    }
}
