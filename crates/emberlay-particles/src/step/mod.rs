//! What modules work on in a step: the time, the node's movement, and the particles with their attributes.

mod budget;
mod context;
mod loop_clock;
mod moving;
mod needs;
mod path;
mod rows;
mod substep;

pub use self::{
    budget::{Budget, MAX_BIRTHS},
    context::{MAX_STEP, Step, StepContext, Stepping},
    loop_clock::{Cell, EDGE, LoopClock},
    moving::Moving,
    needs::Needs,
    path::{Path, StepParabola, Waypoint},
    rows::{Attribute, AttributeKind, BOUNCED, ContactRows, DIED, Rows},
    substep::{Decay, Substep},
};
