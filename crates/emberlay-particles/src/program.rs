//! An effect that is ready to play.

use std::sync::Arc;

use emberlay_base::{Rect, describe::InvalidValue};
use glam::{Affine2, Mat2, Vec3};

use crate::{
    compile::{Bounds, CompiledEmitter},
    describe::{Bindings, Effect, Owner},
    draw::CompiledProp,
    inputs::Inputs,
    modules::SpriteMask,
    part::PartSource,
    sorting::sorted_by,
    space::{CompiledView, rotation, scaling},
    step::MAX_STEP,
    values::ParameterValues,
};

/// An effect that has been checked and compiled. Clones share it, and any number of simulations can play it.
#[derive(Clone, Debug)]
pub struct Program(pub(crate) Arc<CompiledEffect>);

/// The compiled form of [`Effect`].
#[derive(Debug)]
pub(crate) struct CompiledEffect {
    /// As it plays.
    pub effect: Effect,
    /// As it was given, if that differs by modules that are switched off.
    with_off_modules: Option<Effect>,
    /// Before its parameters were applied, if it has any.
    with_parameters: Option<Effect>,
    /// For compiling it again when a parameter changes.
    inputs: Arc<Inputs>,
    pub emitters: Vec<CompiledEmitter>,
    /// The emitters' indices, each before those of its sub-emitters.
    pub parents_first: Vec<usize>,
    /// From back to front.
    pub sources: Vec<PartSource>,
    pub props: Vec<CompiledProp>,
    pub bounds: Bounds,
    /// How long before its start the effect has to begin, for its prewarmed emitters.
    pub warm_up: f32,
    /// How much shorter steps must be, for its fastest emitter.
    pub step_divisor: f32,
    /// In the seconds of that emitter.
    pub longest_step: f32,
    pub attracts: bool,
    pub has_trails: bool,
}

impl Program {
    /// The most seconds that an emitter is prewarmed for.
    const LONGEST_WARM_UP: f32 = 600.0;
    /// Steps are made at most this much shorter for a fast emitter, which bounds the cost of a frame.
    const MAX_STEP_DIVISOR: f32 = 10.0;
    /// The longest step for modules that need short ones.
    const SHORT_STEP: f32 = 1.0 / 120.0;

    /// Compiles an effect that names no mesh and no shape image.
    pub fn new(effect: impl Into<Effect>) -> Result<Self, InvalidValue> {
        Self::with_inputs(effect, &Inputs::default())
    }

    /// Compiles an effect, with the meshes and shape images that it names.
    pub fn with_inputs(effect: impl Into<Effect>, inputs: &Inputs) -> Result<Self, InvalidValue> {
        let mut effect = effect.into();
        effect.validate()?;
        let with_off_modules = effect.without_off_modules()?.map(|playing| std::mem::replace(&mut effect, playing));
        inputs.check_total(effect.assets())?;
        let mut bindings = Bindings::new(&effect, &ParameterValues::new());
        let mut with_parameters = None;
        if !effect.parameters.is_empty() {
            let driven = bindings.apply(&effect);
            driven.validate()?;
            with_parameters = Some(std::mem::replace(&mut effect, driven));
        }
        let compiled = CompiledEffect::new(effect, Arc::new(inputs.clone()), &bindings)?;
        Ok(Self(Arc::new(CompiledEffect { with_off_modules, with_parameters, ..compiled })))
    }

    /// Compiles the effect again with other values of its parameters. The bounds go on holding those of `earlier`.
    pub(crate) fn driven_by(&self, bindings: &mut Bindings, earlier: Option<&Self>) -> Result<Self, InvalidValue> {
        let effect = bindings.apply(self.0.undriven());
        effect.validate()?;
        let mut compiled = CompiledEffect::new(effect, self.0.inputs.clone(), bindings)?;
        if let Some(Self(earlier)) = earlier {
            for (emitter, before) in compiled.emitters.iter_mut().zip(&earlier.emitters) {
                emitter.reach = emitter.reach.union(&before.reach);
            }
            compiled.bounds.reach.clone_from(&earlier.bounds.reach);
            compiled.update_bounds(true);
        }
        Ok(Self(Arc::new(compiled)))
    }

    /// The effect as it plays: modules that are switched off are left out, and parameters have become their values.
    pub fn effect(&self) -> &Effect {
        &self.0.effect
    }

    /// What the program was compiled from, with its parameters and the values of modules that are switched off. Edit and
    /// save this.
    pub fn description(&self) -> &Effect {
        self.0.with_off_modules.as_ref().unwrap_or(self.0.undriven())
    }

    /// The effect with its parameters, and without the modules that are switched off. Keys are looked for in this.
    pub fn undriven_effect(&self) -> &Effect {
        self.0.undriven()
    }

    /// Seconds after which it has finished for certain, or `None` if it plays until it is stopped.
    pub fn duration(&self) -> Option<f32> {
        let compiled = &*self.0;
        let end = |index: usize| {
            let delay = compiled.effect.emitters[index].delay.limits().1;
            compiled.emission_end(index, delay.into()) as f32 + compiled.bounds.total_lifetimes[index]
        };
        compiled.roots().map(end).reduce(f32::max).filter(|seconds| seconds.is_finite())
    }

    /// The most seconds that a particle lasts, with its sub-emitters and trails.
    pub fn longest_lifetime(&self) -> f32 {
        self.0.bounds.longest_lifetime
    }

    /// Places a square of side 1 around the origin, with y up, where a mask's image lies among the local parts.
    #[doc(hidden)]
    pub fn mask_transform(&self, mask: &SpriteMask) -> Affine2 {
        let effect = self.effect();
        let eye = CompiledView::new(&self.effect().view);
        let node_from_effect = eye.node_from_effect * scaling(effect.scale);
        let axes = Mat2::from_mat3a(node_from_effect * rotation(mask.orientation)) * Mat2::from_diagonal(mask.size);
        let center = node_from_effect * mask.position;
        Affine2::from_mat2_translation(axes * eye.zoom(center.z), center.truncate() * eye.zoom(center.z))
    }
}

impl CompiledEffect {
    /// `effect` has been checked, and is as it plays.
    fn new(effect: Effect, inputs: Arc<Inputs>, bindings: &Bindings) -> Result<Self, InvalidValue> {
        let compile = |index| {
            CompiledEmitter::new(&effect, index, &inputs).map_err(|error| error.within(index).within("emitters"))
        };
        let mut emitters = (0..effect.emitters.len()).map(compile).collect::<Result<Vec<_>, _>>()?;
        for target in bindings.targets() {
            if let (Owner::Emitter(index), "rate" | "rate_over_distance") = (target.owner, target.field) {
                emitters[index].emission.has_driven_rate = true;
            }
        }
        let props = effect.props.iter().enumerate().map(|(index, prop)| {
            CompiledProp::new(&effect, prop, &inputs).map_err(|error| error.within(index).within("props"))
        });
        let needs_short_steps = emitters.iter().any(CompiledEmitter::needs_short_steps);
        let mut compiled = Self {
            props: props.collect::<Result<_, _>>()?,
            parents_first: effect.parents_first()?,
            sources: back_to_front(&effect, &emitters),
            step_divisor: emitters
                .iter()
                .map(|emitter| emitter.simulation_speed.min(Program::MAX_STEP_DIVISOR))
                .fold(1.0, f32::max),
            longest_step: if needs_short_steps { Program::SHORT_STEP } else { MAX_STEP },
            attracts: emitters.iter().any(|emitter| emitter.modules.attraction.is_some()),
            has_trails: emitters.iter().any(|emitter| emitter.modules.trail.is_some()),
            effect,
            with_off_modules: None,
            with_parameters: None,
            inputs,
            emitters,
            bounds: Bounds::default(),
            warm_up: 0.0,
        };
        compiled.update_bounds(false);
        Ok(compiled)
    }

    /// Takes the bindings' changes, which [`CompiledEmitter::can_patch`] must allow.
    ///
    /// With `keeps_earlier` the bounds go on holding the particles that were born before.
    pub fn patch(&mut self, undriven: &Effect, bindings: &mut Bindings, keeps_earlier: bool) {
        let Self { effect, emitters, .. } = self;
        bindings.apply_changes(undriven, effect, |target, effect| {
            if let Owner::Emitter(index) = target.owner {
                emitters[index].patch(target.field, &effect.emitters[index]);
            }
        });
        for (emitter, description) in emitters.iter_mut().zip(&effect.emitters) {
            emitter.update_reach(description, keeps_earlier);
        }
        self.update_bounds(keeps_earlier);
    }

    /// Finds all that follows from the emitters' reaches.
    fn update_bounds(&mut self, keeps_earlier: bool) {
        let earlier = self.bounds.reach.take();
        let props = self.props.iter().map(|prop| prop.geometry.bounds).fold(Rect::NOTHING, Rect::union);
        self.bounds.update(&self.effect, &self.emitters, &self.parents_first, props);
        if keeps_earlier {
            self.bounds.reach = self.bounds.reach.take().zip(earlier).map(|(reach, earlier)| reach.union(&earlier));
        }
        self.warm_up = 0.0;
        let emitters = self.emitters.iter_mut().zip(&self.effect.emitters);
        for ((emitter, description), lifetime) in emitters.zip(&self.bounds.total_lifetimes) {
            if description.prewarm && description.looping && !emitter.is_sub {
                let seconds = lifetime.min(Program::LONGEST_WARM_UP);
                emitter.emission.begin = -f64::from(seconds) * f64::from(emitter.simulation_speed);
                self.warm_up = self.warm_up.max(seconds);
            }
        }
    }

    /// What parameters act on.
    pub fn undriven(&self) -> &Effect {
        self.with_parameters.as_ref().unwrap_or(&self.effect)
    }

    /// The emitters that are no sub-emitters.
    pub fn roots(&self) -> impl Iterator<Item = usize> {
        (0..self.emitters.len()).filter(|&index| !self.emitters[index].is_sub)
    }

    /// When an emitter has played its part, after this delay. Props show for all of its duration.
    pub fn emission_end(&self, index: usize, delay: f64) -> f64 {
        let CompiledEmitter { emission, simulation_speed: speed, .. } = &self.emitters[index];
        let end = if self.props.is_empty() { emission.end() } else { emission.end().max(emission.clock.duration) };
        if *speed > 0.0 { (delay + end) / f64::from(*speed) } else { f64::INFINITY }
    }
}

fn back_to_front(effect: &Effect, emitters: &[CompiledEmitter]) -> Vec<PartSource> {
    let view = CompiledView::new(&effect.view).node_from_effect;
    let depth =
        |position: Vec3, bias| if effect.sort_by_depth { (view * (effect.scale * position)).z + bias } else { 0.0 };
    let mut sources: Vec<_> = (effect.props.iter().enumerate())
        .map(|(index, prop)| (prop.order, depth(prop.position, prop.depth_bias), PartSource::Prop(index)))
        .collect();
    for (index, (description, emitter)) in effect.emitters.iter().zip(emitters).enumerate() {
        let trails = emitter.modules.trail.as_ref().map(|_| PartSource::Trails(index));
        let drawn = trails.into_iter().chain(emitter.draw.as_ref().map(|_| PartSource::Particles(index)));
        sources.extend(
            drawn.map(|source| (description.order, depth(description.position, description.depth_bias), source)),
        );
    }
    sorted_by(sources, |first, second| first.0.cmp(&second.0).then((second.1 + 0.0).total_cmp(&(first.1 + 0.0))))
        .map(|(.., source)| source)
        .collect()
}
