//! Commands that act part of the way through a frame, which is split at each of them.

use super::Group;
use crate::effect::{
    EffectCommand, Placement,
    pool::{memory::Memory, run::UpdateMode},
    time::{Clock, Span},
};

/// A call of [`EffectPool::command_after`](crate::effect::EffectPool::command_after).
#[derive(Clone, Debug)]
pub(in crate::effect::pool) struct TimedCommand {
    /// The game's seconds from the start of the next update. Never negative or NaN.
    pub seconds: f64,
    pub command: EffectCommand,
}

/// A part of a frame in which the node moves evenly to where the players have been placed.
pub(super) struct Leg {
    pub span: Span,
    /// Where the node is at the start, unless it has jumped.
    pub start: Option<Placement>,
    pub frame_start: Clock,
    /// The leg takes the commands that come before this many seconds into the frame.
    pub until: f64,
}

impl Group {
    /// Takes a member's commands. Those with equal times stay in order.
    pub fn add_timed_commands(&mut self, commands: &mut Vec<TimedCommand>) {
        for command in commands.drain(..) {
            let index = self.timed_commands.partition_point(|known| known.seconds <= command.seconds);
            self.timed_commands.insert(index, command);
        }
    }

    /// Moves on through a leg, and carries out each of its commands at the command's time and place.
    pub(super) fn advance_leg(&mut self, leg: Leg, mode: UpdateMode, memory: &mut Memory) {
        let due = self.timed_commands.partition_point(|command| command.seconds <= leg.until);
        let Some(main) = self.runs.last().filter(|_| due > 0) else { return self.advance(leg.span, mode, memory) };
        let end = main.player.placement();
        let mut rest = leg.span;
        let mut commands = std::mem::take(&mut self.timed_commands);
        let mut due = commands.drain(..due).peekable();
        while let Some(seconds) = due.peek().map(|command| command.seconds) {
            let share = leg.span.share_until(leg.frame_start.scaled + seconds);
            let now = leg.span.split(share)[0].to;
            if let Some((start, end)) = leg.start.zip(end) {
                self.move_players(start.lerp(end, share));
            }
            if now != rest.from {
                self.advance(Span { from: rest.from, to: now }, mode, memory);
            }
            while let Some(timed) = due.next_if(|next| next.seconds == seconds) {
                self.run_command(timed.command);
            }
            // A run that has just started takes this place as its first, and so follows the node from here.
            self.advance(Span::instant(now), mode, memory);
            rest.from = now;
        }
        drop(due);
        self.timed_commands = commands;
        end.into_iter().for_each(|end| self.move_players(end));
        self.advance(rest, mode, memory);
    }

    /// Places all runs. One that flies to another target than the main run keeps that.
    fn move_players(&mut self, placement: Placement) {
        let main_target = self.request.settings.target;
        for run in &mut self.runs {
            let own_target = run.player.spaces.placement.target;
            let target = if run.settings.target == main_target { placement.target } else { own_target };
            run.player.place(placement.with_target(target));
        }
    }
}
