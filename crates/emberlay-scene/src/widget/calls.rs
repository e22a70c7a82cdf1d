//! What code tells a widget to do once. Until the asset has come, these calls wait.

use emberlay::effect::EffectCommand;

use super::{SceneWidget, mistakes::mistake};
use crate::Scene;

/// The most calls that wait for the asset. That may never come, so the oldest give way.
const MAX_WAITING_CALLS: usize = 1024;

/// The name is borrowed, unless the call waits.
pub(super) struct Call<N> {
    name: N,
    action: Action,
}

enum Action {
    Trigger,
    CrossFade(f32),
    Command(EffectCommand),
}

impl SceneWidget {
    /// Gives a trigger to each motion that has it, as [`Scene::trigger`] does.
    pub fn trigger(&mut self, name: &str) {
        self.call(Call { name, action: Action::Trigger });
    }

    /// Plays the timelines of a name from their starts.
    pub fn play(&mut self, name: &str) {
        self.cross_fade(name, 0.0);
    }

    /// The same, where the timelines take over in the course of some seconds.
    pub fn cross_fade(&mut self, name: &str, seconds: f32) {
        self.call(Call { name, action: Action::CrossFade(seconds) });
    }

    /// Gives a command to the effects of the nodes of a name.
    pub fn command(&mut self, node: &str, command: EffectCommand) {
        self.call(Call { name: node, action: Action::Command(command) });
    }

    /// Goes back to time 0, where every timeline and effect starts again. What was set by name stays.
    pub fn restart(&mut self) {
        self.waiting.clear();
        self.scene.iter_mut().for_each(Scene::restart);
        self.playing.note_change();
    }

    pub(super) fn run_waiting_calls(&mut self) {
        for Call { name, action } in std::mem::take(&mut self.waiting) {
            self.call(Call { name: &name, action });
        }
    }

    fn call(&mut self, Call { name, action }: Call<&str>) {
        let Some(scene) = &mut self.scene else {
            if self.waiting.len() == MAX_WAITING_CALLS {
                self.waiting.pop_front();
            }
            return self.waiting.push_back(Call { name: name.into(), action });
        };
        let done = match action {
            Action::Trigger => scene.trigger(name),
            Action::CrossFade(seconds) => scene.cross_fade(name, seconds),
            Action::Command(command) => {
                scene.find_all(name).map(|nodes| nodes.into_iter().for_each(|id| scene.command(id, command.clone())))
            }
        };
        match done {
            Ok(()) => self.playing.note_change(),
            Err(unknown) => self.mistakes.report(mistake(scene, unknown)),
        }
    }
}
