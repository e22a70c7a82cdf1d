//! Emission, births and motion.

mod anchors;
mod birth;
mod chains;
mod collision;
mod edit;
mod flight;
mod forces;
mod heritage;
mod motion;
mod node;
mod noise;
mod path;
mod room;
mod schedule;
mod shape;
mod slowing;
mod sub_emitters;
mod surface;
mod system;
mod trails;
mod weather;

pub use birth::Start;
pub use edit::EmitterEdit;
use glam::{Vec2, Vec3A};
pub use motion::Motion;
pub use node::{Outline, Pose};
pub use noise::Turbulence;
pub use path::{Contacts, Stride};
pub use schedule::Schedule;
pub use shape::Source;
pub use sub_emitters::Link;
pub use surface::Surface;
pub use system::System;
pub use trails::{Appearance, Trails};

use crate::{Simulation, compile::spaces::Spaces};

/// One step of a whole simulation.
pub struct Step<'a> {
    /// The simulation's time before it.
    pub from: f64,
    pub seconds: f32,
    pub before: &'a Pose,
    pub middle: &'a Pose,
    pub after: &'a Pose,
    pub outline: &'a Outline,
    /// Before and after, in the node's space.
    pub target: Option<[Vec2; 2]>,
    /// Multiplies rates and bursts.
    pub rate: f32,
    pub emitting: bool,
}

impl Step<'_> {
    /// How far an emitter moves through the world, without the node's scale.
    fn way_of(&self, spaces: &Spaces) -> Vec3A {
        let origin = spaces.node_from_emitter.translation.truncate();
        let way = self.after.transform.transform_point2(origin) - self.before.transform.transform_point2(origin);
        Vec3A::from(way.extend(0.0)) / self.after.scale.midpoint(self.before.scale)
    }

    /// The velocity that an emitter passes on. Local particles move with it anyway.
    fn velocity_of(&self, spaces: &Spaces) -> Vec3A {
        if spaces.is_world() && self.seconds > 0.0 { self.way_of(spaces) / self.seconds } else { Vec3A::ZERO }
    }
}

/// What one step may still do.
pub struct Budget {
    births: usize,
    /// Burst cycles that may be looked at.
    effort: usize,
    /// How many more points the trails may make room for.
    pub trail_points: usize,
    /// Whether anything was refused.
    pub exceeded: bool,
}

impl Budget {
    /// `room` is how many more particles may be alive.
    pub fn new(room: usize) -> Self {
        let births = Simulation::MAX_BIRTHS.min(room);
        Self { births, effort: Simulation::MAX_BIRTHS, trail_points: 0, exceeded: false }
    }

    /// How many of the births it allows.
    fn spend_births(&mut self, wanted: usize) -> usize {
        let allowed = wanted.min(self.births);
        self.births -= allowed;
        self.exceeded |= allowed < wanted;
        allowed
    }

    fn spend_effort(&mut self) -> bool {
        self.exceeded |= self.effort == 0;
        self.effort = self.effort.saturating_sub(1);
        self.effort > 0
    }

    /// About how many particles' steps the work that it has allowed is worth.
    pub fn spent(&self, room: usize) -> usize {
        let whole = Self::new(room);
        8 * ((whole.births - self.births) + (whole.effort - self.effort))
    }
}
