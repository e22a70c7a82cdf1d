//! How time passes for a group: frames, jumps, replays, sleep and parking.

use emberlay_particles::Event;

use super::{Group, timed::Leg};
use crate::effect::{
    EffectPlayer, FrameTime,
    pool::{
        EffectEventKind,
        memory::Memory,
        run::{Run, UpdateMode},
    },
    time::{Clock, Span},
};

/// The most runs that `replay` keeps alive: the main one and sixteen before it.
const MAX_REPLAYED_RUNS: usize = 17;
/// Times this near each other differ only by rounding. So a replay that is due this near the end of a frame starts
/// there, and a command this near a jump acts after it.
const SLACK_SECONDS: f64 = 1e-4;

impl Group {
    /// Carries out the commands, and moves on by a span of time.
    pub fn update(&mut self, span: Span, mode: UpdateMode, memory: &mut Memory) {
        if self.is_frozen {
            self.updated_at = span.to;
            return;
        }
        self.expire_control();
        self.run_commands(memory);
        if memory.is_limited() && !self.runs.iter().all(Run::is_finished) && !memory.allows(0) {
            self.stop_for_memory();
        }
        let whole = Leg { span, start: self.moved_from, frame_start: span.from, until: f64::INFINITY };
        match self.teleport.take() {
            Some(planned) => {
                let [before, after] = span.split(planned.teleport.share);
                let until = before.seconds(false) - SLACK_SECONDS;
                self.advance_leg(Leg { span: before, until, ..whole }, mode, memory);
                for player in self.players_mut() {
                    player.teleport(planned.teleport.to);
                    player.place(planned.end);
                }
                self.advance_leg(Leg { span: after, start: Some(planned.teleport.to), ..whole }, mode, memory);
            }
            None => self.advance_leg(whole, mode, memory),
        }
        self.count(memory);
    }

    pub fn advance(&mut self, span: Span, mode: UpdateMode, memory: &mut Memory) {
        let first_event = self.events.len();
        if !self.advance_runs(span.frame_time(1.0), mode, memory) || !self.replay_if_due(span, memory) {
            self.stop_for_memory();
        }
        let is_end_of_run =
            |kind: &EffectEventKind| matches!(kind, EffectEventKind::Run { event: Event::Finished, .. });
        if self.events[first_event..].iter().any(is_end_of_run) && self.is_finished() {
            self.events.push(EffectEventKind::Finished);
        }
        if let Some(main) = self.runs.len().checked_sub(1) {
            self.runs.extract_if(..main, |run| run.is_finished()).for_each(drop);
        }
        self.is_moving =
            self.players().any(EffectPlayer::is_moving) || (self.until_replay.is_some() && !self.is_paused());
        self.needs_update = self.runs.is_empty();
        self.updated_at = span.to;
        self.has_advanced = true;
        self.moved_from = self.runs.last().and_then(|main| main.player.placement());
    }

    /// Returns whether there was memory for that.
    fn advance_runs(&mut self, time: FrameTime, mode: UpdateMode, memory: &mut Memory) -> bool {
        for run in &mut self.runs {
            // One frame can bring millions of particles, so births are stopped at the limit and not after it.
            let max_particles = memory.max_particles(&run.player);
            run.player.set_max_particles(max_particles);
            run.advance(time, mode);
            if memory.is_limited() && run.player.particle_count() >= max_particles {
                memory.run_out();
                return false;
            }
            self.events.extend(run.events());
        }
        true
    }

    /// Returns whether there was memory for that.
    fn replay_if_due(&mut self, span: Span, memory: &mut Memory) -> bool {
        let Some(left) = self.until_replay.filter(|_| !self.is_paused()) else { return true };
        let seconds = span.seconds(self.request.settings.unscaled_time);
        self.until_replay = Some(left - seconds);
        let Some(period) = self.request.settings.replay_period().filter(|_| left - seconds < SLACK_SECONDS) else {
            return true;
        };
        // The next run starts as a copy of the main one.
        if !memory.allows(self.bytes / self.runs.len().max(1)) {
            return false;
        }
        let late = Some((seconds - left) % period).filter(|&late| late > SLACK_SECONDS);
        self.replay(late.map_or(FrameTime::default(), |late| span.frame_time(late / seconds)));
        self.until_replay = Some(period - late.unwrap_or(0.0));
        true
    }

    /// Starts a run that should have started `late` ago.
    fn replay(&mut self, late: FrameTime) {
        let Some(main) = self.runs.last_mut() else { return };
        let mut next = Run { is_new: false, ..Run::new(main.player.clone(), main.settings.clone()) };
        main.player.stop();
        next.player.restart();
        // The update also forgets the events that the player was cloned with.
        next.player.update(late);
        self.events.extend(next.events());
        self.add_run(next, MAX_REPLAYED_RUNS);
    }

    /// Puts the players to sleep, and parks the group if it has no event to come.
    pub fn sleep_or_park(&mut self) {
        self.players_mut().for_each(EffectPlayer::sleep);
        self.is_parked = !self.needs_update
            && self.until_replay.is_none()
            && self.commands.is_empty()
            && self.timed_commands.is_empty()
            && self.events.is_empty()
            && self.runs.iter().all(Run::can_park);
        self.teleport.take_if(|_| self.is_parked);
    }

    /// Hands a parked group the time that it has missed. Returns whether the group was parked.
    pub fn unpark(&mut self, now: Clock) -> bool {
        if !std::mem::take(&mut self.is_parked) {
            return false;
        }
        self.moved_from = None;
        if let Some(placement) = self.moved_to.take() {
            self.players_mut()
                .for_each(|player| player.teleport(placement.with_target(player.spaces.placement.target)));
        }
        let missed = Span { from: self.updated_at, to: now }.frame_time(1.0);
        self.players_mut().for_each(|player| player.skip(missed));
        self.updated_at = now;
        true
    }
}

impl Run {
    /// What the run did in its last update.
    fn events(&self) -> impl Iterator<Item = EffectEventKind> {
        self.player.events().iter().map(|&event| EffectEventKind::Run { event, target: self.settings.target })
    }
}
