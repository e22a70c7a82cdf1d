//! Animators, and the legacy Animation, as motions.
//!
//! No table says what a clip's field becomes. The fields are made [live](crate::source::Live), the game object is converted
//! at many times of the clip, and keys are fitted to whatever differs.

mod binding;
mod clip;
mod controller;
mod differences;
mod fitting;
mod legacy;
mod library;
mod recording;
mod transitions;

use std::rc::Rc;

use emberlay::motion::{Motion, Timeline};

use self::clip::Clip;
pub(crate) use self::{
    binding::{Animations, Animator},
    recording::Snapshot,
};
use crate::effect::tidy;

/// An animator's timelines and transitions, before any tracks are recorded.
struct Machine {
    motion: Motion,
    /// One for each timeline.
    clips: Vec<Option<Rc<Clip>>>,
}

impl Machine {
    fn new() -> Self {
        Self { motion: Motion::new(), clips: Vec::new() }
    }

    /// Adds a timeline with its clip's length and events, under a name that no other has. Gives its index.
    fn add(&mut self, mut timeline: Timeline, clip: Option<Rc<Clip>>) -> usize {
        /// The seconds that Unity gives a state with no clip, or with one that is a pose.
        const EMPTY_LENGTH: f32 = 1.0;
        let wanted = timeline.name.clone();
        let names = [wanted.clone()].into_iter().chain((2..).map(|number| format!("{wanted} {number}")));
        let mut free = names.filter(|name| !name.is_empty() && self.motion.timelines.iter().all(|it| it.name != *name));
        timeline.name = free.next().unwrap_or_default();
        let length = clip.as_ref().map(|clip| clip.length).filter(|&length| length > 0.0);
        timeline.duration = Some(length.map_or(EMPTY_LENGTH, tidy));
        timeline.markers =
            clip.iter().flat_map(|clip| &clip.events).map(|(time, name)| (tidy(*time), name.clone())).collect();
        self.motion.timelines.push(timeline);
        self.clips.push(clip);
        self.clips.len() - 1
    }
}
