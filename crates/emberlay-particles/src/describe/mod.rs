//! A whole effect as a file or a builder describes it. Emitters are described with their [`modules`](crate::modules).

mod effect;
mod prop;

pub use self::{
    effect::Effect,
    prop::{Prop, PropLine},
};

#[cfg(test)]
mod tests;
