//! How time passes for a group: frames, jumps, replays, sleep and parking.

use emberlay_particles::Event;

use super::{Group, VariantEvent};
use crate::effect::{
    EffectPlayer, FrameTime,
    pool::{
        EffectEventKind,
        memory::Memory,
        run::{Run, UpdateMode},
    },
    time::{Clock, Span},
};

/// The most runs that `replay` keeps alive: the latest and sixteen before it.
const MAX_REPLAYED_RUNS: usize = 17;
/// A replay that is due this near the end of a frame starts there, so that rounding never changes the steps.
const REPLAY_SLACK_SECONDS: f64 = 1e-4;

impl Group {
    /// Carries out the commands, and moves on by a span of time.
    pub fn update(&mut self, span: Span, mode: UpdateMode, memory: &mut Memory) {
        self.run_commands(memory);
        if memory.is_limited() && !self.runs.iter().all(Run::is_finished) && !memory.allows(0) {
            self.stop_for_memory();
        }
        match self.teleport.take() {
            Some(planned) => {
                let [before, after] = span.split(planned.teleport.share);
                self.advance(before, mode, memory);
                for player in self.players_mut() {
                    player.teleport(planned.teleport.to);
                    player.place(planned.end);
                }
                self.advance(after, mode, memory);
            }
            None => self.advance(span, mode, memory),
        }
        self.count(memory);
    }

    pub fn advance(&mut self, span: Span, mode: UpdateMode, memory: &mut Memory) {
        let first_event = self.events.len();
        if !self.advance_runs(span.frame_time(1.0), mode, memory) || !self.replay_if_due(span, memory) {
            self.stop_for_memory();
        }
        self.add_finished_events(first_event);
        if let Some(latest) = self.runs.len().checked_sub(1) {
            self.runs.extract_if(..latest, |run| run.is_finished()).for_each(drop);
        }
        self.is_moving =
            self.players().any(EffectPlayer::is_moving) || (self.until_replay.is_some() && !self.is_paused());
        self.needs_update = self.runs.is_empty();
        self.updated_at = span.to;
        self.updates += 1;
    }

    /// Returns whether there was memory for that.
    fn advance_runs(&mut self, time: FrameTime, mode: UpdateMode, memory: &mut Memory) -> bool {
        // Each of many variants can take hundreds of megabytes in one frame, so their growth is counted as they go.
        let counts_growth = memory.is_limited() && self.variant_count() > 1;
        let held_by = |player: &EffectPlayer| if counts_growth { player.simulation().bytes() } else { 0 };
        let mut grown = 0;
        for run in &mut self.runs {
            for variant in 0..run.variants.players().len() {
                if counts_growth && !memory.allows(grown) {
                    return false;
                }
                // One frame can bring millions of particles, so births are stopped at the limit and not after it.
                let player = &mut run.variants.players_mut()[variant];
                let (held, most_particles) = (held_by(player), memory.most_particles(player, grown));
                player.set_most_particles(most_particles);
                run.advance(variant, time, mode);

                let player = &run.variants.players()[variant];
                if memory.is_limited() && player.particle_count() >= most_particles {
                    memory.run_out();
                    return false;
                }
                grown += held_by(player).saturating_sub(held);
                self.events.extend(run.events(variant));
            }
            run.is_new = false;
        }
        true
    }

    /// Returns whether there was memory for that.
    fn replay_if_due(&mut self, span: Span, memory: &mut Memory) -> bool {
        let Some(left) = self.until_replay.filter(|_| !self.is_paused()) else { return true };
        let seconds = span.seconds(self.settings.unscaled_time);
        self.until_replay = Some(left - seconds);
        let Some(period) = self.settings.replay_period().filter(|_| left - seconds < REPLAY_SLACK_SECONDS) else {
            return true;
        };
        // The next run starts as a copy of the latest.
        if !memory.allows(self.bytes / self.runs.len().max(1)) {
            return false;
        }
        let late = Some((seconds - left) % period).filter(|&late| late > REPLAY_SLACK_SECONDS);
        self.replay(late.map_or(FrameTime::default(), |late| span.frame_time(late / seconds)));
        self.until_replay = Some(period - late.unwrap_or(0.0));
        true
    }

    /// Starts a run that should have started `late` ago.
    fn replay(&mut self, late: FrameTime) {
        let Some(latest) = self.runs.last_mut() else { return };
        let mut next = Run { is_new: false, ..Run::new(latest.variants.clone(), latest.settings.clone()) };
        latest.for_each(EffectPlayer::stop);
        next.for_each(|player| {
            player.restart();
            // The update also forgets the events that the player was cloned with.
            player.update(late);
        });
        self.events.extend((0..next.variants.players().len()).flat_map(|variant| next.events(variant)));
        self.add_run(next, MAX_REPLAYED_RUNS);
    }

    fn is_paused(&self) -> bool {
        self.runs.last().is_some_and(|latest| latest.first().is_paused())
    }

    /// Adds [`EffectEventKind::Finished`] for each variant whose last run has ended among the events from `first` on.
    fn add_finished_events(&mut self, first: usize) {
        let end = self.events.len();
        for index in first..end {
            let VariantEvent { variant, kind } = self.events[index];
            let has_run_ended = matches!(kind, EffectEventKind::Run { event: Event::Finished, .. });
            let is_noted = || self.events[end..].iter().any(|noted| noted.variant == variant);
            if has_run_ended && self.is_variant_finished(variant) && !is_noted() {
                self.events.push(VariantEvent { variant, kind: EffectEventKind::Finished });
            }
        }
    }

    /// Puts the players to sleep, and parks the group if it has no event to come.
    pub fn sleep_or_park(&mut self) {
        self.players_mut().for_each(EffectPlayer::sleep);
        self.is_parked = !self.needs_update
            && self.until_replay.is_none()
            && self.commands.is_empty()
            && self.events.is_empty()
            && self.runs.iter().all(Run::can_park);
        self.teleport.take_if(|_| self.is_parked);
    }

    /// Hands a parked group the time that it has missed. Returns whether the group was parked.
    pub fn unpark(&mut self, now: Clock) -> bool {
        if !std::mem::take(&mut self.is_parked) {
            return false;
        }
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
    /// What a variant did in its last update.
    fn events(&self, variant: usize) -> impl Iterator<Item = VariantEvent> {
        let (events, target) = (self.variants.players()[variant].events(), self.settings.target);
        events.iter().map(move |&event| VariantEvent { variant, kind: EffectEventKind::Run { event, target } })
    }
}
