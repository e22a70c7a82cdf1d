//! Puts an emitter's compiled modules together, and bounds how far and how long an effect can go.

mod emitter;
mod inheritance;
mod lifetimes;
mod reach;

pub use self::{emitter::CompiledEmitter, lifetimes::total_lifetimes, reach::Reach};
