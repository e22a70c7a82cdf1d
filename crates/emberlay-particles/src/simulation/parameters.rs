//! Changing an effect's parameters while it plays.
//!
//! A simulation whose parameters have been set plays a program of its own. A change of the common values patches that
//! in place. Any other change compiles it again, and goes the way of an edit.

use std::sync::Arc;

use emberlay_base::describe::InvalidValue;

use super::Simulation;
use crate::{
    compile::CompiledEmitter,
    describe::{Bindings, Owner, Target},
    program::Program,
    simulate::EmitterState,
    values::{ParameterValue, ParameterValues},
};

/// The parameters that have been set on one simulation.
#[derive(Clone, Debug)]
pub(super) struct LiveParameters {
    /// What the simulation was given to play.
    pub original: Program,
    /// As they were given, with any that are wrong.
    values: ParameterValues,
    /// Whether `values` has one that is wrong, and so is not bound.
    has_errors: bool,
    bindings: Bindings,
}

impl LiveParameters {
    /// Binds the values that are right. The error is that of the first one that is wrong.
    fn bind(&mut self) -> Result<(), InvalidValue> {
        let effect = self.original.0.undriven();
        let mut result = Ok(());
        let mut valid = self.values.clone();
        valid.retain(|key, &mut value| {
            let checked = effect.check_parameter(key, value);
            let is_valid = checked.is_ok();
            result = std::mem::replace(&mut result, Ok(())).and(checked);
            is_valid
        });
        self.has_errors = result.is_err();
        self.bindings = Bindings::new(effect, &valid);
        result
    }

    /// The program for another `original`. What does not fit that is left out, with a warning.
    pub fn rebind_to(&mut self, original: &Program) -> Program {
        self.original = original.clone();
        let bound = self.bind();
        let compiled = original.driven_by(&mut self.bindings, None);
        if let Some(error) = bound.as_ref().err().or(compiled.as_ref().err()) {
            log::warn!("an edited effect no longer takes a parameter: {error}");
        }
        self.has_errors |= compiled.is_err();
        compiled.unwrap_or_else(|_| original.clone())
    }
}

impl Simulation {
    /// Sets a parameter by its name, or an emitter's value by its path, such as `emitters[0].rate`.
    ///
    /// Live particles play on, as after [`set_program`](Self::set_program), and the value outlasts that and a restart. A
    /// number is kept within the range of each field that it drives. A value that is wrong changes nothing.
    ///
    /// From the second call for a key on, a change of rates, bursts, `lifetime`, `speed`, `size`, `color`, `gravity` or
    /// `shape` allocates nothing. Any other value, or one that is a curve, compiles the effect again.
    pub fn set_parameter(&mut self, key: &str, value: impl Into<ParameterValue>) -> Result<(), InvalidValue> {
        let value = value.into();
        let known = self.parameters.as_mut().filter(|live| !live.has_errors).and_then(|live| live.values.get_mut(key));
        if let Some(known) = known.filter(|known| can_replace(**known, value)) {
            *known = value;
            return self.apply_changes();
        }
        self.given_program().0.undriven().check_parameter(key, value)?;
        let live = self.live_parameters();
        live.values.insert(key.into(), value);
        // An error could only be that of another key, which has been reported.
        _ = live.bind();
        self.compile_driven()
    }

    /// Sets these keys as [`set_parameter`](Self::set_parameter) does, and gives all others their defaults.
    ///
    /// The error is that of the first value that is wrong. The others are set all the same.
    pub fn set_parameters(&mut self, values: &ParameterValues) -> Result<(), InvalidValue> {
        if self.parameters().eq(values.iter().map(|(key, &value)| (key.as_str(), value))) {
            return Ok(());
        }
        let live = self.live_parameters();
        let is_alike = |((known_key, &known), (key, &value))| known_key == key && can_replace(known, value);
        if !live.has_errors && live.values.len() == values.len() && live.values.iter().zip(values).all(is_alike) {
            live.values.values_mut().zip(values.values()).for_each(|(known, &value)| *known = value);
            return self.apply_changes();
        }
        live.values.clone_from(values);
        let bound = live.bind();
        bound.and(self.compile_driven())
    }

    /// The keys that have been set, with their values.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, ParameterValue)> {
        self.parameters.iter().flat_map(|live| &live.values).map(|(key, &value)| (key.as_str(), value))
    }

    /// The program without the parameters that have been set.
    pub(super) fn given_program(&self) -> &Program {
        self.parameters.as_ref().map_or(&self.program, |live| &live.original)
    }

    fn live_parameters(&mut self) -> &mut LiveParameters {
        self.parameters.get_or_insert_with(|| {
            let (values, bindings) = Default::default();
            Box::new(LiveParameters { original: self.program.clone(), values, has_errors: false, bindings })
        })
    }

    /// Whether there are particles that were born with earlier values, which the bounds must go on holding.
    fn has_particles(&self) -> bool {
        !self.states.iter().all(EmitterState::is_empty)
    }

    fn apply_changes(&mut self) -> Result<(), InvalidValue> {
        let (has_particles, awaits_first_step) = (self.has_particles(), self.awaits_first_step());
        let Some(live) = self.parameters.as_deref_mut() else { return Ok(()) };
        live.bindings.read(&live.values);
        if live.bindings.changed_targets().next().is_none() {
            return Ok(());
        }
        let undriven = live.original.0.undriven();
        let can_patch = |target: &Target| match target.owner {
            Owner::Emitter(index) => CompiledEmitter::can_patch(target.field, &undriven.emitters[index]),
            Owner::Prop(_) => false,
        };
        // A clone of the simulation may still play the same program.
        let own = Arc::get_mut(&mut self.program.0).filter(|_| live.bindings.changed_targets().all(can_patch));
        let Some(compiled) = own else { return self.compile_driven() };
        compiled.patch(undriven, &mut live.bindings, has_particles);
        self.states.iter_mut().for_each(EmitterState::forget_bursts);
        self.finish_edit(awaits_first_step);
        Ok(())
    }

    fn compile_driven(&mut self) -> Result<(), InvalidValue> {
        let earlier = self.has_particles().then_some(&self.program);
        let Some(live) = self.parameters.as_deref_mut() else { return Ok(()) };
        let compiled = live.original.driven_by(&mut live.bindings, earlier);
        // The bindings are then ahead of the program, so the next change must not patch it.
        live.has_errors |= compiled.is_err();
        let same_emitters: Vec<_> = (0..self.states.len()).map(Some).collect();
        self.replace_program(compiled?, &same_emitters);
        Ok(())
    }
}

/// Whether a value can take another's place in the same bindings.
fn can_replace(known: ParameterValue, value: ParameterValue) -> bool {
    value.has_type_of(known) && value.is_finite()
}
