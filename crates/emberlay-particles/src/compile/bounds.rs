//! How far and how long a whole effect can go.

use emberlay_base::Rect;

use super::{
    emitter::CompiledEmitter,
    inheritance::with_inherited,
    lifetimes::total_lifetimes,
    reach::{Reach, ReachScratch},
};
use crate::describe::Effect;

/// The bounds that follow from the emitters' own. It keeps its memory, so finding them again allocates nothing.
#[derive(Debug, Default)]
pub struct Bounds {
    pub reach: Option<Reach>,
    /// For each emitter, the most seconds from a birth until nothing is left of the particle, its trail or its descendants.
    pub total_lifetimes: Vec<f32>,
    pub longest_lifetime: f32,
    /// The longest life of each emitter's particles, by the emitter's own clock.
    lifetimes: Vec<f32>,
    scratch: ReachScratch,
}

impl Bounds {
    /// `order` lists parents first, and `props` is the box around the props.
    pub fn update(&mut self, effect: &Effect, emitters: &[CompiledEmitter], order: &[usize], props: Rect) {
        with_inherited(emitters, order, |inherit| inherit.lifetime, |reach| reach.lifetime, &mut self.lifetimes);
        self.total_lifetimes.clone_from(&self.lifetimes);
        total_lifetimes(emitters, order, &mut self.total_lifetimes);
        self.longest_lifetime = self.total_lifetimes.iter().copied().fold(0.0, f32::max);
        self.reach = Reach::new(effect, emitters, order, props, &self.lifetimes, &mut self.scratch);
    }
}
