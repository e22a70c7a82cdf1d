//! What each command does to a group's runs.

use super::{Group, MAX_RUNS};
use crate::effect::{
    EffectCommand, EffectPlayer,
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

    pub(super) fn run_command(&mut self, command: EffectCommand) {
        let Some((main, others)) = self.runs.split_last_mut() else { return };
        let player = &mut main.player;
        match command {
            EffectCommand::Play => {
                let resumes_burst = others.iter().any(|run| run.is_burst && run.player.is_paused());
                // Going on with a burst must not start a main run that had ended. Stopping that ends its pause.
                if resumes_burst && player.is_finished() {
                    player.stop()
                } else {
                    player.play()
                }
                others.iter_mut().filter(|run| run.player.is_paused()).for_each(|run| run.player.play());
                self.resume_replays(0.0);
            }
            EffectCommand::PlayAfter(seconds) => {
                player.play_after(seconds);
                self.until_replay = None;
                self.resume_replays(seconds);
            }
            EffectCommand::Burst => {
                let player = self.next_player().with_seed(self.seed());
                self.add_run(Run { is_burst: true, ..Run::new(player, self.request.settings.clone()) }, MAX_RUNS);
            }
            EffectCommand::Pause => self.players_mut().for_each(EffectPlayer::pause),
            EffectCommand::Stop => self.stop(EffectPlayer::stop),
            EffectCommand::StopAndClear => self.stop(EffectPlayer::stop_and_clear),
            EffectCommand::Restart => {
                player.restart();
                self.keep_only_main_run();
            }
            EffectCommand::Seek(seconds) => {
                player.seek(seconds);
                self.keep_only_main_run();
            }
            EffectCommand::Emit(count) => player.emit(count),
            EffectCommand::EmitNamed { emitter, count } => {
                if !player.emit_named(&emitter, count) && !std::mem::replace(&mut self.has_warned_of_emitter, true) {
                    log::warn!("the effect has no emitter named {emitter:?}");
                }
            }
            EffectCommand::Teleport => {
                self.players_mut().for_each(EffectPlayer::forget_move);
                self.moved_from = None;
            }
            EffectCommand::Carry(payload) => {
                others.last_mut().filter(|run| run.is_burst && run.is_new).unwrap_or(main).payload = Some(payload);
            }
        }
    }

    fn stop(&mut self, how: fn(&mut EffectPlayer)) {
        self.players_mut().for_each(how);
        self.until_replay = None;
    }

    /// A stop has ended the replays. They go on when the effect plays again.
    fn resume_replays(&mut self, wait: f32) {
        let period = self.request.settings.replay_period();
        self.until_replay = self.until_replay.or(period.map(|period| period + f64::from(wait.max(0.0))));
    }

    fn keep_only_main_run(&mut self) {
        self.runs.drain(..self.runs.len() - 1);
        self.resume_replays(0.0);
    }
}
