//! Paths to the parameters of a node's effects, for tracks and for code.

use emberlay::describe::{FieldPath, InvalidValue, PathStep};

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
        let (key, component) = match within {
            [map, PathStep::Field(key) | PathStep::Key(key), component @ ..] if is_field(map, "parameters") => {
                (key.clone(), component)
            }
            [list, ..] if is_field(list, "emitters") || is_field(list, "props") => {
                (FieldPath::from_iter(within.to_vec()).to_string(), &[][..])
            }
            _ => return Ok(()),
        };
        let Some((desc, asset)) = desc.zip(self.content.effects.get(index)) else { return Ok(()) };
        if !desc.parameters.contains_key(&key) {
            // The settings were checked when the node was built.
            let adapted = asset.adapted_to(&desc.settings());
            let default = adapted.as_ref().unwrap_or(asset).parameter_default(&key);
            desc.parameters
                .insert(key.clone(), default.map_err(|error| InvalidValue::at(path.clone(), error.problem))?);
        }
        // A part of the value, such as `x`, lies within its variant.
        let into_variant =
            component.first().filter(|step| !matches!(step, PathStep::Index(_))).map(|_| PathStep::Index(0));
        let entry = [PathStep::Field("parameters".into()), PathStep::Key(key)].into_iter().chain(into_variant);
        let to_effect = &path.steps()[..path.steps().len() - within.len()];
        *path = to_effect.iter().cloned().chain(entry).chain(component.iter().cloned()).collect();
        Ok(())
    }
}
