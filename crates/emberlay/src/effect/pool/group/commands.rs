//! What each command does to a group's runs.

use super::{Group, MAX_RUNS};
use crate::effect::{
    EffectCommand, EffectPlayer, SharedEffect,
    pool::{memory::Memory, run::Run},
};

impl Group {
    pub fn run_commands(&mut self, memory: &mut Memory) {
        if self.commands.is_empty() || self.runs.is_empty() {
            return;
        }
        let mut commands = std::mem::take(&mut self.commands);
        commands.drain(..).for_each(|command| self.run_command(command));
        self.commands = commands;
        self.needs_update = true;
        self.count(memory);
    }

    /// Only a group that is not shared gets commands, so each run has one player.
    fn run_command(&mut self, command: EffectCommand) {
        let Some((latest, earlier)) = self.runs.split_last_mut() else { return };
        let player = latest.player_mut(0);
        match command {
            EffectCommand::Play => {
                // A burst that has ended plays again as the effect is described.
                let is_resumed = player.is_paused() || player.is_emitting();
                player.play();
                latest.is_burst &= is_resumed;
                let earlier = earlier.iter_mut().map(|run| run.player_mut(0));
                earlier.filter(|player| player.is_paused()).for_each(EffectPlayer::play);
                self.resume_replays(0.0);
            }
            EffectCommand::PlayAfter(seconds) => {
                player.play_after(seconds);
                latest.is_burst = false;
                self.until_replay = None;
                self.resume_replays(seconds);
            }
            EffectCommand::Burst => {
                let variants = SharedEffect::of_one(self.next_player().with_seed(self.seed()));
                self.add_run(Run { is_burst: true, ..Run::new(variants, self.settings.clone()) }, MAX_RUNS);
            }
            EffectCommand::Pause => self.players_mut().for_each(EffectPlayer::pause),
            EffectCommand::Stop => self.stop(EffectPlayer::stop),
            EffectCommand::StopAndClear => self.stop(EffectPlayer::stop_and_clear),
            EffectCommand::Restart => {
                player.restart();
                self.keep_only_latest_run();
            }
            EffectCommand::Seek(seconds) => {
                player.seek(seconds);
                self.keep_only_latest_run();
            }
            EffectCommand::Emit(count) => player.emit(count),
            EffectCommand::EmitNamed { emitter, count } => {
                if !player.emit_named(&emitter, count) && !std::mem::replace(&mut self.has_warned, true) {
                    log::warn!("the effect has no emitter named {emitter:?}");
                }
            }
            EffectCommand::Teleport => self.players_mut().for_each(EffectPlayer::forget_move),
            EffectCommand::Carry(payload) => latest.payload = Some(payload),
        }
    }

    fn stop(&mut self, how: fn(&mut EffectPlayer)) {
        self.players_mut().for_each(how);
        self.until_replay = None;
    }

    /// A stop has ended the replays. They go on when the effect plays again.
    fn resume_replays(&mut self, wait: f32) {
        let period = self.settings.replay_period();
        self.until_replay = self.until_replay.or(period.map(|period| period + f64::from(wait.max(0.0))));
    }

    fn keep_only_latest_run(&mut self) {
        self.runs.drain(..self.runs.len() - 1);
        self.runs[0].is_burst = false;
        self.resume_replays(0.0);
    }
}
