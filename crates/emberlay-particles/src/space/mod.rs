//! The spaces that a particle passes through.
//!
//! - The **emitter's** has its own axes and none of its scale.
//! - The **node's** is the effect's, turned so that the view looks along +z.
//! - The **world** is the node's, moved by the host's transform. Its z also points into the screen.
//!
//! A particle is **simulated** in its emitter's space or in the world, and **drawn** in the node's or in the world.
//! In the world it keeps the scale that its node had at its birth, and its velocity is stored without that scale.

mod emitter_spaces;
mod outline;
mod pose;
mod transforms;
mod view;

pub use self::{
    emitter_spaces::{Scaling, Space, Spaces},
    outline::Outline,
    pose::Pose,
    transforms::{MIN_SCALE, affine, invert, invert_linear, max_scale_of, rotation, scaling},
    view::{CompiledView, View},
};
