//! Stands in for a game: gives a scene's timelines their orders, and finds out how long they then play.

mod ending;
mod script;
#[cfg(test)]
mod tests;

pub use self::{
    ending::Ending,
    script::{Order, Script},
};
