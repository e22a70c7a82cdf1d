//! A frame of the scene's timelines.

use std::ops::Range;

use emberlay::motion::{Change, DueCue, MotionEvent, MotionPlayer};

use super::{NodeMotionEvent, properties::moves_nodes};
use crate::{NodeId, tree::Tree};

/// The scene's times between which a player moves nodes in no time: just before its first jump, and after its last.
#[derive(Clone, Copy)]
pub(crate) struct Jump {
    /// The node with the player.
    pub node: NodeId,
    pub leaves: f64,
    pub lands: f64,
}

impl Tree {
    /// Plays up to a time, from the outside in, so that a cue reaches a player before that has passed its time.
    pub fn advance_motions(&mut self, now: f64) {
        self.begin_clips();
        let Self { nodes, motions, .. } = self;
        motions.frame_start = std::mem::replace(&mut motions.now, now);
        motions.events.clear();
        motions.awake.retain(|awake| {
            let Some(motion) = nodes.get_mut(awake.node).and_then(|node| node.motion.as_mut()) else { return false };
            motion.is_awake = !(motion.player.is_at_rest() && motions.is_applied);
            motion.player.begin_frame();
            motion.is_awake
        });
        motions.is_applied = false;
        let mut next = 0;
        while next < self.motions.awake.len() {
            self.sort_awake(next);
            let id = self.motions.awake[next].node;
            self.with_player(id, |tree, player| tree.advance_player(id, player));
            next += 1;
        }
        self.finish_clips();
    }

    pub(super) fn advance_player(&mut self, id: NodeId, player: &mut MotionPlayer) {
        player.advance_to(self.motions.now);
        let is_named = |event: &&MotionEvent| !matches!(event, MotionEvent::Started(name) | MotionEvent::Ended(name) if name.is_empty());
        let events = player.events().filter(is_named).map(|event| NodeMotionEvent { node: id, event: event.clone() });
        self.motions.events.extend(events);
        player.cues().for_each(|cue| self.carry_out(cue));
        self.follow_clip_jumps(id, player);
    }

    fn carry_out(&mut self, DueCue { node, action, time, .. }: DueCue) {
        if !self.nodes.contains_key(node.into()) {
            return;
        }
        let frame_start = self.motions.frame_start;
        if let Some(command) = action.effect_command() {
            return self.cue_effects(node.into(), (time - frame_start) as f32, &command);
        }
        for id in self.cued_motions(node.into()) {
            if let Some(player) = self.wake(id, frame_start) {
                player.advance_to(time);
                // Of a holder and its scene, only one need know the name.
                _ = player.follow(&action);
            }
        }
    }

    /// Sorts the players from the one at `start` on, where those before it lie further out.
    fn sort_awake(&mut self, start: usize) {
        if !std::mem::replace(&mut self.motions.is_sorted, true) {
            self.motions.awake[start..].sort_unstable();
        }
    }

    /// Notes how deep the players lie, after nodes have moved.
    pub fn reorder_motions(&mut self) {
        let mut awake = std::mem::take(&mut self.motions.awake);
        awake.retain(|awake| self.nodes.contains_key(awake.node));
        awake.iter_mut().for_each(|awake| awake.depth = self.ancestry(awake.node).count());
        self.motions.awake = awake;
        self.motions.is_sorted = false;
    }

    /// Writes the present values into the nodes, from the inside out.
    pub fn apply_motions(&mut self) {
        // An inner player can wake an outer one, which then needs a round too.
        while !std::mem::replace(&mut self.motions.is_applied, true) {
            self.sort_awake(0);
            for index in (0..self.motions.awake.len()).rev() {
                let id = self.motions.awake[index].node;
                self.with_player(id, |tree, player| player.apply(|change| tree.drive(change)));
            }
        }
        self.take_changed_clips();
    }

    /// The same for one side of some jumps, until the next [`apply_motions`](Self::apply_motions).
    pub fn apply_motions_around(&mut self, jumps: &[Jump], side: impl Fn(&Jump) -> f64) {
        for jump in jumps.iter().rev() {
            self.with_player(jump.node, |tree, player| player.apply_at(side(jump), |change| tree.drive(change)));
        }
        self.motions.is_applied = false;
    }

    pub(super) fn drive(&mut self, change: Change) {
        self.write(change);
        let id = change.node().into();
        if let [first, .., last] = self[id].drivers[..]
            && first.owner != last.owner
        {
            self.set_rest(id, |property| property.overlaps(change.property()));
        }
    }

    /// The last frame's jumps of the tracks that can move a node or what is in it or beside it, from the outside in.
    pub fn jumps(&self) -> impl Iterator<Item = Jump> {
        let jump_of = move |node: NodeId| {
            let mut all: Option<Range<f64>> = None;
            self.nodes.get(node)?.motion.as_ref()?.player.jumps(|jump| {
                if moves_nodes(jump.property) {
                    let known = all.get_or_insert(jump.times.clone());
                    *known = known.start.min(jump.times.start)..known.end.max(jump.times.end);
                }
            });
            all.map(|times| Jump { node, leaves: times.start, lands: times.end })
        };
        self.motions.awake.iter().filter_map(move |awake| jump_of(awake.node))
    }
}
