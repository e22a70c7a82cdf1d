//! A whole effect as a file or a builder describes it. Emitters are described with their [`modules`](crate::modules).

mod binding;
mod effect;
mod parameter;
mod prop;

pub use self::{
    binding::{Bindings, Owner, Target},
    effect::Effect,
    parameter::{Drive, Parameter},
    prop::{Prop, PropLine},
};

#[cfg(test)]
mod tests;
