//! Parameters of a pool's effects.

use std::hash::{DefaultHasher, Hash, Hasher};

use emberlay_particles::{ParameterValue, ParameterValues};

use super::{EffectId, EffectPool, group::Group};
use crate::effect::EffectPlayer;

impl EffectPool {
    /// The parameters that have been set on an effect.
    pub fn parameters(&self, id: EffectId) -> Option<&ParameterValues> {
        Some(&self.members.get(id)?.parameters)
    }

    /// Sets an effect's parameters as [`EffectPlayer::set_parameters`] does, for all of its runs and those to come.
    ///
    /// The same values again change nothing. A value that the asset does not take is logged once, and left out.
    ///
    /// Effects share only if they start with equal values. One whose values change after it has been placed plays on by
    /// itself, until it is started or restarted.
    pub fn set_parameters(&mut self, id: EffectId, values: &ParameterValues) {
        if self.parameters(id).is_some_and(|known| known != values) {
            self.change(id, |member| {
                copy_values(values, &mut member.parameters);
                member.is_solo |= member.settings.shared > 0 && member.shape.is_some() && member.group.is_some();
            });
        }
    }
}

impl Group {
    /// Notes the values for runs to come. Returns whether they have changed.
    pub(super) fn note_parameters(&mut self, values: &ParameterValues) -> bool {
        let is_changed = self.parameters != *values;
        if is_changed {
            copy_values(values, &mut self.parameters);
        }
        is_changed
    }

    /// Gives the runs so far the values that have been noted.
    pub(super) fn apply_parameters(&mut self) {
        for run in &mut self.runs {
            apply(&self.parameters, &mut run.player, &mut self.has_warned_of_parameter);
        }
        self.needs_update = true;
    }
}

pub(super) fn apply(values: &ParameterValues, player: &mut EffectPlayer, has_warned: &mut bool) {
    if let Err(error) = player.set_parameters(values)
        && !std::mem::replace(has_warned, true)
    {
        log::warn!("an effect's parameter is left out: {error}");
    }
}

/// Allocates nothing if the keys are the same.
fn copy_values(from: &ParameterValues, to: &mut ParameterValues) {
    if from.keys().eq(to.keys()) {
        to.values_mut().zip(from.values()).for_each(|(to, from)| *to = *from);
    } else {
        to.clone_from(from);
    }
}

/// Stands for the values in the key of a shared set.
pub(super) fn fingerprint(values: &ParameterValues) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (key, value) in values {
        let numbers: &[f32] = match value {
            ParameterValue::Number(number) => &[*number],
            ParameterValue::Pair(pair) => &pair.to_array(),
            ParameterValue::Vector(vector) => &vector.to_array(),
            ParameterValue::Color(color) => &color.to_array(),
        };
        (key, bytemuck::cast_slice::<f32, u32>(numbers)).hash(&mut hasher);
    }
    hasher.finish()
}
