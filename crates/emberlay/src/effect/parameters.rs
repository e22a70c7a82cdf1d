//! Parameters of one player.

use std::sync::Arc;

use emberlay_particles::{Effect, InvalidValue, ParameterValue, ParameterValues};

use super::{
    EffectAsset, EffectPlayer,
    surface::{Surfaces, have_same_surfaces},
};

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
