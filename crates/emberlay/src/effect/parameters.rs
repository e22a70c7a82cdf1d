//! Parameters of one player.

use std::sync::Arc;

use emberlay_particles::{Effect, InvalidValue, ParameterValue, ParameterValues};

use super::{
    EffectAsset, EffectPlayer,
    surface::{Surfaces, have_same_surfaces},
};
use crate::describe::{FieldPath, PathStep};

/// A track's path to one of an effect's parameters, or to a value of an emitter or a prop.
#[derive(Clone, Debug, PartialEq)]
pub struct ParameterPath {
    /// The key among the effect's [`ParameterValues`].
    pub key: String,
    /// The same path by way of that key, in a description whose effect has a map called `parameters`.
    pub entry: FieldPath,
}

impl ParameterPath {
    /// Reads the last `steps_in_effect` steps of a path, as in `parameters.heat` or `emitters[0].rate`.
    pub fn find(path: &FieldPath, steps_in_effect: usize) -> Option<Self> {
        let (to_effect, within) = path.steps().split_at(path.steps().len().checked_sub(steps_in_effect)?);
        let (key, component) = match within {
            [PathStep::Field(map), PathStep::Field(key) | PathStep::Key(key), component @ ..]
                if map == "parameters" =>
            {
                (key.clone(), component)
            }
            [PathStep::Field(list), ..] if list == "emitters" || list == "props" => {
                (FieldPath::from_iter(within.to_vec()).to_string(), &[][..])
            }
            _ => return None,
        };
        // A part of the value, such as `x`, lies within its variant.
        let into_variant =
            component.first().filter(|step| !matches!(step, PathStep::Index(_))).map(|_| PathStep::Index(0));
        let entry = [PathStep::Field("parameters".into()), PathStep::Key(key.clone())].into_iter().chain(into_variant);
        Some(Self { key, entry: to_effect.iter().cloned().chain(entry).chain(component.iter().cloned()).collect() })
    }
}

/// The materials of a player whose parameters have changed the asset's.
#[derive(Debug)]
pub(super) struct DrivenSurfaces {
    made_from: Effect,
    pub surfaces: Surfaces,
}

impl EffectAsset {
    /// The value that a key has until it is set. The key is a parameter's name, or the path of an emitter's value, such as
    /// `emitters[0].rate` or `emitters.sparks.rate`. The error suggests the nearest name.
    pub fn parameter_default(&self, key: &str) -> Result<ParameterValue, InvalidValue> {
        self.program().undriven_effect().parameter_default(key)
    }

    /// Checks that there is such a [key](Self::parameter_default), and that it takes this value.
    pub fn check_parameter(&self, key: &str, value: ParameterValue) -> Result<(), InvalidValue> {
        self.program().undriven_effect().check_parameter(key, value)
    }
}

impl EffectPlayer {
    /// Sets a parameter by its name, or an emitter's value by its path, such as `emitters[0].rate`.
    ///
    /// Live particles play on, and a change may come in each frame. The value outlasts a restart and another asset.
    ///
    /// ```
    /// use emberlay::effect::{EffectAsset, EffectPlayer};
    /// use emberlay::particles::{Drive, Effect, Emitter, Parameter};
    ///
    /// let heat = Parameter::starting_at(0.0).with_drives([Drive::blend("emitters.flame.rate", 0, 200)]);
    /// let fire = Effect::from(Emitter::named("flame")).parameter("heat", heat);
    /// let mut player = EffectPlayer::new(&EffectAsset::new(fire, &Default::default())?);
    /// player.set_parameter("heat", 0.5)?;
    /// player.update(0.25);
    /// assert_eq!(player.particle_count(), 25);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_parameter(&mut self, key: &str, value: impl Into<ParameterValue>) -> Result<(), InvalidValue> {
        let result = self.simulation.set_parameter(key, value);
        self.update_surfaces();
        result
    }

    /// Sets these keys as [`set_parameter`](Self::set_parameter) does, and gives all others their defaults.
    ///
    /// The error is that of the first value that is wrong. The others are set all the same.
    pub fn set_parameters(&mut self, values: &ParameterValues) -> Result<(), InvalidValue> {
        let result = self.simulation.set_parameters(values);
        self.update_surfaces();
        result
    }

    /// The value of a key: the one that was set, or else its default.
    pub fn parameter(&self, key: &str) -> Result<ParameterValue, InvalidValue> {
        let default = self.asset.parameter_default(key)?;
        Ok(self.simulation.parameters().find(|&(known, _)| known == key).map_or(default, |(_, value)| value))
    }

    /// Makes the materials again if parameters have changed them.
    pub(super) fn update_surfaces(&mut self) {
        let program = self.simulation.program();
        let made_from = self.driven_surfaces.as_ref().map_or(self.asset.effect(), |driven| &driven.made_from);
        if !have_same_surfaces(made_from, program.effect()) {
            // No parameter can name a resource, so the asset has all that are needed.
            let surfaces = Surfaces::new(program, self.asset.resources()).ok();
            self.driven_surfaces =
                surfaces.map(|surfaces| Arc::new(DrivenSurfaces { made_from: program.effect().clone(), surfaces }));
        }
    }
}
