//! What a [`UiMotion`](super::UiMotion) keeps between passes.

use std::{fmt::Display, ops::Range};

use egui::{Context, Id, Ui};
use emberlay::{
    Look,
    motion::{MotionAsset, MotionEvent, MotionPlayer},
    particles::Simulation,
};

use super::parts::{PartCue, PartId, Parts, WHOLE};
use crate::{
    clock::Clock,
    commands::{Command, Commands, Orders},
    source::Loaded,
    state::{State, States},
};

/// Names that are made anew in each frame must not fill the memory, or the log.
const MAX_WARNINGS: usize = 64;

/// What a motion asks for in one pass.
#[derive(Clone, Debug, Default)]
pub(super) struct Request {
    pub waits: bool,
    pub orders: Orders,
}

pub(crate) struct MotionState {
    id: Option<Id>,
    player: MotionPlayer,
    /// Gives a track that fits no part its position.
    #[cfg(feature = "fs")]
    pub(super) file: Option<emberlay_assets::LoadedMotion>,
    pub(super) parts: Parts,
    pub commands: Commands,
    clock: Clock,
    /// Until the first command, if the motion waits for one.
    is_waiting: bool,
    /// Until the first pass has shown which parts there are.
    is_new: bool,
    events: Vec<MotionEvent>,
    /// What has been logged since the asset came.
    warnings: Vec<String>,
}

impl MotionState {
    pub(super) fn new(id: Option<Id>, asset: &MotionAsset, request: &Request) -> Self {
        Self {
            id,
            player: MotionPlayer::new(asset),
            #[cfg(feature = "fs")]
            file: None,
            parts: Parts::new(),
            commands: Commands::default(),
            clock: Clock::default(),
            is_waiting: request.waits,
            is_new: true,
            events: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub(super) fn fits(&self, loaded: &Loaded<MotionAsset>) -> bool {
        loaded.continues(self.id, Some(self.player.asset()))
    }

    /// Poses the parts of the last pass, before the contents are added.
    pub(super) fn begin_pass(&mut self, ctx: &Context, asset: &MotionAsset, look: &Look, request: &Request) {
        request.orders.commands.iter().for_each(|command| self.commands.push(ctx, command.clone()));
        self.is_waiting &= request.waits;
        self.parts.begin_pass(look);
        if self.is_new {
            // The tracks of parts that are yet to come are no mistake.
            self.parts.rest();
            _ = self.player.bind(&mut self.parts, WHOLE);
            self.is_waiting &= self.commands.is_empty();
            return self.apply();
        }
        if !asset.is_same(self.player.asset()) {
            let earlier = std::mem::replace(&mut self.player, MotionPlayer::new(asset));
            self.warnings.clear();
            self.bind();
            self.player.play_on_from(&earlier);
        }
        self.update(ctx, request);
    }

    /// Follows a change of parts, after the contents are added. Returns the pass's events.
    pub(super) fn end_pass(&mut self, ctx: &Context, request: &Request) -> Vec<MotionEvent> {
        let has_changed = self.parts.end_pass();
        let mut was_shown_wrong = self.parts.has_unbound();
        let shown = self.is_new.then(|| self.parts[WHOLE].pose.clone());
        if has_changed {
            self.bind();
            self.apply();
            ctx.request_repaint();
        }
        if let Some(shown) = shown {
            self.is_new = false;
            self.update(ctx, request);
            was_shown_wrong |= shown != self.parts[WHOLE].pose;
        }
        if was_shown_wrong {
            ctx.request_discard("a motion has new parts");
        }
        std::mem::take(&mut self.events)
    }

    pub(super) fn is_playing(&self) -> bool {
        !self.is_waiting && !self.player.is_at_rest()
    }

    /// Whether the app must get further passes even while it sees nothing of the motion.
    pub(super) fn has_news_to_come(&self) -> bool {
        self.parts.has_cues() || (!self.is_waiting && self.player.has_events_to_come())
    }

    fn bind(&mut self) {
        self.parts.rest();
        let bound = self.player.bind(&mut self.parts, WHOLE);
        #[cfg(feature = "fs")]
        if let Some(file) = &self.file {
            return self.report(bound.map_err(|fault| file.locate(&fault)));
        }
        self.report(bound);
    }

    /// The time since the last pass goes by before this pass's commands, so that what they start loses none of it.
    fn update(&mut self, ctx: &Context, request: &Request) {
        let seconds = self.clock.tick(ctx).min(Simulation::MAX_FRAME);
        if !self.is_waiting && seconds > 0.0 {
            self.advance(0.0..seconds);
        }
        for (name, on) in &request.orders.flags {
            let result = self.player.set_flag(name, *on);
            self.report(result);
        }
        for (name, value) in &request.orders.values {
            let result = self.player.set_value(name, *value);
            self.report(result);
        }
        for command in self.commands.take() {
            self.is_waiting = false;
            let result = match command {
                Command::Trigger(name) => self.player.trigger(&name),
                Command::Play(name) => self.player.play(&name),
                Command::Restart => {
                    self.player.restart();
                    Ok(())
                }
            };
            self.report(result);
        }
        if self.is_playing() {
            self.advance(seconds..seconds);
        }
        self.apply();
    }

    /// Plays a stretch of the seconds since the last pass.
    fn advance(&mut self, seconds: Range<f32>) {
        let start = self.player.time();
        self.player.advance((seconds.end - seconds.start).into());
        self.events.extend(self.player.events().cloned());
        for cue in self.player.cues() {
            let after = seconds.start + (cue.time - start) as f32;
            self.parts[cue.node].cues.push(PartCue { action: cue.action, after });
        }
    }

    fn apply(&mut self) {
        if !self.is_waiting {
            self.player.apply(|change| change.write(self.parts[change.node()].pose.get_or_insert_default()));
        }
    }

    fn report(&mut self, result: Result<(), impl Display>) {
        let Err(error) = result else { return };
        let warning = error.to_string();
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            log::warn!("a motion leaves something out: {warning}");
            self.warnings.push(warning);
        }
    }
}

impl States {
    /// What timelines tell the views of a `Ui` in this pass: the cues of the innermost part that it is in.
    pub fn cues_for(&mut self, ui: Option<&Ui>) -> Vec<PartCue> {
        let Some(part) = ui.and_then(PartId::around) else { return Vec::new() };
        match self.entries.get_mut(part.motion) {
            Some(State::Motion(state)) => state.parts.get(part.key).map_or(Vec::new(), |part| part.cues.clone()),
            _ => Vec::new(),
        }
    }
}
