//! What is the same for all particles in one step.

use emberlay_base::describe::Describe;
use glam::{Mat3A, Vec2, Vec3A};
use serde::{Deserialize, Serialize};

use super::{loop_clock::LoopClock, needs::Needs, rows::Rows};
use crate::{
    numeric::MIN_DIVISOR,
    space::{Outline, Pose, Space, Spaces},
    values::Value,
};

/// The longest step of a frame, in seconds.
pub const MAX_STEP: f32 = 0.03;

/// How a simulation steps through time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Stepping {
    /// Distances, counts and places are the same at any frame rate.
    #[default]
    Exact,
    /// As Unity does, where Unity's results depend on the frame rate. Imported effects have it.
    Unity,
}

/// One step of a whole simulation.
pub struct Step<'a> {
    /// The simulation's time before the step.
    pub from: f64,
    pub seconds: f32,
    /// The node's pose at the start, in the middle and at the end.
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
    pub fn displacement_of(&self, spaces: &Spaces) -> Vec3A {
        let origin = spaces.node_from_emitter.translation.truncate();
        let displacement =
            self.after.transform.transform_point2(origin) - self.before.transform.transform_point2(origin);
        Vec3A::from(displacement.extend(0.0)) / self.after.scale.midpoint(self.before.scale)
    }

    /// The velocity that an emitter passes on. Local particles move with it anyway.
    pub fn velocity_of(&self, spaces: &Spaces) -> Vec3A {
        if spaces.is_world() && self.seconds > 0.0 { self.displacement_of(spaces) / self.seconds } else { Vec3A::ZERO }
    }
}

/// One [`Step`], as one emitter takes it.
pub struct StepContext<'a> {
    pub step: &'a Step<'a>,
    pub spaces: &'a Spaces,
    pub rows: &'a Rows,
    pub needs: &'a Needs,
    pub loop_clock: &'a LoopClock,
    pub simulation_speed: f32,
    /// The step's length on the emitter's clock.
    pub seconds: f32,
    /// The emitter's clock, before and after.
    pub clock: [f64; 2],
    /// Whether the stepping is exact, and not Unity's.
    pub exact: bool,
    /// Counts the emitter's steps, for random numbers that change in each.
    pub number: u32,
    /// The root of the emitter's random numbers.
    pub key: u32,
}

impl StepContext<'_> {
    /// Where the node counts as being during the step.
    pub fn pose(&self) -> &Pose {
        if self.exact { self.step.middle } else { self.step.after }
    }

    /// Turns a vector along the axes of `space` into a stored velocity. `None` if they are the same axes.
    #[inline]
    pub fn velocity_from(&self, space: Space) -> Option<Mat3A> {
        if space == Space::Local && !self.spaces.is_world() {
            return None;
        }
        Some(self.spaces.velocity_from(space, self.pose())).filter(|axes| *axes != Mat3A::IDENTITY)
    }

    /// The velocity that the emitter passes on, by its own clock.
    #[inline]
    pub fn emitter_velocity(&self) -> Vec3A {
        self.step.velocity_of(self.spaces) / self.simulation_speed.max(MIN_DIVISOR)
    }

    /// What a value whose curves run over the emitter's loop is in this step.
    #[inline]
    pub fn over_loop(&self, value: &Value, mix: f32) -> f32 {
        self.loop_clock.during(value, mix, self.clock[0], self.clock[1])
    }
}
