//! What code tells a scene or a motion. A command acts once, however many passes egui runs for its frame.

use egui::Context;
use emberlay::motion::Action;

use crate::{entries::Drawing, host, state::State};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Trigger(String),
    /// Plays the timeline of this name.
    Play(String),
    Restart,
}

impl Command {
    /// `None` for a cue that is for an effect.
    pub fn of_cue(action: &Action) -> Option<Self> {
        match action {
            Action::Trigger(trigger) => Some(Self::Trigger(trigger.clone())),
            Action::Timeline(timeline) => Some(Self::Play(timeline.clone())),
            _ => None,
        }
    }
}

/// What a view tells its timelines in one pass.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Orders {
    pub flags: Vec<(String, bool)>,
    pub values: Vec<(String, f32)>,
    pub commands: Vec<Command>,
}

/// The commands that wait for a state's next update.
#[derive(Default)]
pub(crate) struct Commands {
    waiting: Vec<Command>,
    /// All that were given in `frame`, each with the index of its pass.
    given: Vec<(Command, usize)>,
    frame: u64,
}

impl Commands {
    /// Adds a command, unless an earlier pass of this frame gave the same.
    pub fn push(&mut self, ctx: &Context, command: Command) {
        let frame = ctx.cumulative_frame_nr();
        if std::mem::replace(&mut self.frame, frame) != frame {
            self.given.clear();
        }
        let pass = ctx.current_pass_index();
        if !self.given.iter().any(|(given, given_in)| *given == command && *given_in < pass) {
            self.given.push((command.clone(), pass));
            self.waiting.push(command);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn take(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.waiting)
    }
}

/// Gives commands to a state that has been shown in this pass.
#[derive(Clone, Debug)]
pub(crate) struct Remote {
    ctx: Context,
    drawing: Option<Drawing>,
}

impl Remote {
    pub fn new(ctx: &Context, drawing: Option<Drawing>) -> Self {
        Self { ctx: ctx.clone(), drawing }
    }

    pub fn send(&self, command: Command) {
        let Some(drawing) = self.drawing else { return };
        host::with_states(&self.ctx, |states, _| {
            if let Some(commands) = states.entries.get_mut(drawing).and_then(State::commands) {
                commands.push(&self.ctx, command);
            }
        });
        self.ctx.request_repaint();
    }
}
