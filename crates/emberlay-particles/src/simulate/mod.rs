//! The state of a playing emitter, and the passes that step it: emission, birth, motion, trails and sub-emitters.

mod anchors;
mod appearance;
mod birth;
mod deaths;
mod edit;
mod inherited;
mod integrate;
mod motion;
mod spawn;
mod state;
mod sub_emitters;
mod trail_heads;
mod trail_points;
mod trails;
mod world;

pub use self::{
    edit::EmitterEdit,
    state::EmitterState,
    trail_points::{Each, GROUP, PointRow, TrailGroup},
    trails::{Appearance, GROUPS_FETCHED, Trails},
};
