//! Turns descriptions into what the passes read: only the modules in use, with their curves as polynomials.

pub mod reach;
mod rows;
pub mod spaces;
pub mod values;

pub use rows::Rows;
use spaces::Spaces;

use crate::{
    Effect, Emitter, Inputs, InvalidValue, Stepping, Value,
    draw::{Body, Look, Streak},
    simulate::{Link, Motion, Schedule, Source, Start},
};

/// A compiled [`Emitter`].
#[derive(Debug)]
pub struct Plan {
    pub spaces: Spaces,
    pub rows: Rows,
    stepping: Stepping,
    /// How fast its time passes.
    pub speed: f32,
    pub max_particles: usize,
    /// Whether other emitters set it off.
    pub is_sub: bool,
    pub schedule: Schedule,
    pub start: Start,
    pub motion: Motion,
    /// Whether the short form of the step will do.
    pub moves_plainly: bool,
    /// Whether the step needs a particle's present size, which differs from the one at its birth.
    pub motion_needs_size: bool,
    pub noise_scroll: Option<Value>,
    pub links: Vec<Link>,
    pub look: Look,
    pub body: Option<Body>,
    pub streak: Option<Box<Streak>>,
}

impl Plan {
    pub fn new(effect: &Effect, index: usize, inputs: &Inputs) -> Result<Self, InvalidValue> {
        let emitter = &effect.emitters[index];
        let parents = || effect.emitters.iter().flat_map(|parent| &parent.sub_emitters);
        let inherited = || parents().filter(|sub| sub.emitter == emitter.name).map(|sub| &sub.inherit);
        let is_sub = inherited().next().is_some();
        let spaces = Spaces::new(effect, emitter);
        let source = Source::new(&emitter.shape, &spaces, inputs).map_err(|error| error.within("shape"))?;
        let (motion, look) = (Motion::new(effect, emitter, is_sub), Look::new(emitter));
        let rows = Rows::new(emitter, &motion, &Vec::from_iter(inherited()));
        let body = Body::new(emitter, &spaces, &rows, &look, inputs).map_err(|error| error.within("draw"))?;
        let motion_needs_size = (emitter.drag_by_size && !emitter.drag.is_zero() || emitter.collision.is_some())
            && (look.changes_size() || rows.growth.is_some());
        let needs_rows = [rows.added, rows.tumble, rows.happened].iter().any(Option::is_some);
        let exact = effect.stepping == Stepping::Exact;
        Ok(Self {
            stepping: effect.stepping,
            speed: emitter.simulation_speed,
            max_particles: if source.is_barren() { 0 } else { emitter.max_particles as usize },
            is_sub,
            schedule: Schedule::new(emitter, exact),
            start: Start::new(emitter, source, is_sub, exact),
            moves_plainly: motion.is_plain(exact) && !needs_rows && !motion_needs_size,
            motion_needs_size,
            motion,
            noise_scroll: emitter.noise.as_ref().map(|noise| noise.scroll.clone()),
            links: emitter.sub_emitters.iter().filter_map(|sub| Link::new(effect, sub)).collect(),
            look,
            body,
            streak: emitter.trail.as_ref().map(|trail| Box::new(Streak::new(trail, effect))),
            spaces,
            rows,
        })
    }

    /// Whether its stepping is exact, and not Unity's.
    pub fn is_exact(&self) -> bool {
        self.stepping == Stepping::Exact
    }
}

/// For each emitter, the most that its parents multiply a start value by. `order` lists parents first.
pub fn inherited_factors(
    effect: &Effect,
    order: &[usize],
    inherits: impl Fn(&crate::Inherit) -> bool,
    greatest: impl Fn(&Emitter) -> f32,
) -> Vec<f32> {
    let mut factors = vec![1.0_f32; effect.emitters.len()];
    for &parent in order {
        let emitter = &effect.emitters[parent];
        for sub in emitter.sub_emitters.iter().filter(|sub| inherits(&sub.inherit)) {
            if let Some(child) = effect.emitter_named(&sub.emitter) {
                factors[child] = factors[child].max(factors[parent] * greatest(emitter));
            }
        }
    }
    factors
}
