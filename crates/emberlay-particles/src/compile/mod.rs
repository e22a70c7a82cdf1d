//! Puts an emitter's compiled modules together, and bounds how far and how long an effect can go.

mod bounds;
mod emitter;
mod inheritance;
mod lifetimes;
mod patch;
mod reach;

pub use self::{bounds::Bounds, emitter::CompiledEmitter};
