//! Paths to the parameters of a node's effects, for tracks and for code.

use emberlay::{
    describe::{FieldPath, InvalidValue, PathStep},
    effect::ParameterPath,
};

use crate::tree::Node;

impl Node {
    /// If a path leads to a parameter or an emitter's value, makes it the path of an entry in the effect's `parameters`.
    ///
    /// An entry that is not there is added at its default, which changes nothing.
    pub fn prepare_parameter(&mut self, path: &mut FieldPath) -> Result<(), InvalidValue> {
        let is_field = |step: &PathStep, name: &str| matches!(step, PathStep::Field(field) if field == name);
        let own_effects = usize::from(self.desc.effect.is_some());
        let (index, desc, within) = match path.steps() {
            [effect, within @ ..] if is_field(effect, "effect") => (0, self.desc.effect.as_deref_mut(), within),
            [model, effects, PathStep::Index(index), within @ ..]
                if is_field(model, "model") && is_field(effects, "effects") =>
            {
                let desc = self.desc.model.as_mut().and_then(|model| model.effects.get_mut(*index));
                (own_effects.saturating_add(*index), desc, within)
            }
            _ => return Ok(()),
        };
        let Some(ParameterPath { key, entry }) = ParameterPath::find(path, within.len()) else { return Ok(()) };
        let Some((desc, asset)) = desc.zip(self.content.effects.get(index)) else { return Ok(()) };
        if !desc.parameters.contains_key(&key) {
            // The settings were checked when the node was built.
            let adapted = asset.adapted_to(&desc.settings());
            let default = adapted.as_ref().unwrap_or(asset).parameter_default(&key);
            desc.parameters
                .insert(key.clone(), default.map_err(|error| InvalidValue::at(path.clone(), error.problem))?);
        }
        *path = entry;
        Ok(())
    }
}
