//! The effects that nodes play, from files and presets.

use emberlay::{
    describe::{InvalidValue, PathStep},
    effect::{EffectAsset, Preset},
};
use emberlay_assets::Loader;

use super::{Assets, BuildError};
use crate::desc::{EffectDesc, NodeDesc};

/// An asset that equals only its clones.
#[derive(Clone)]
pub(super) struct SameAsset(EffectAsset);

impl PartialEq for SameAsset {
    fn eq(&self, other: &Self) -> bool {
        self.0.is_same(&other.0)
    }
}

impl Assets {
    /// One asset for each of [`NodeDesc::effects`].
    pub fn effects(&mut self, node: &NodeDesc) -> Result<Vec<EffectAsset>, BuildError> {
        if node.effect.as_ref().is_some_and(|effect| effect.bone.is_some()) {
            return Err(BuildError::value("effect.bone", "is only for one of a model's `effects`"));
        }
        let own_effects = usize::from(node.effect.is_some());
        let field = |index: usize| {
            index.checked_sub(own_effects).map_or("effect".into(), |index| format!("model.effects[{index}]"))
        };
        node.effects()
            .enumerate()
            .map(|(index, desc)| self.effect(desc).map_err(|error| error.within(&field(index))))
            .collect()
    }

    fn effect(&mut self, desc: &EffectDesc) -> Result<EffectAsset, BuildError> {
        let asset = match (&desc.path, desc.preset.as_deref()) {
            (Some(path), _) => {
                self.load(path, Loader::effect).map_err(|error| match path.as_str().parse::<Preset>() {
                    Ok(_) => BuildError::value(
                        "",
                        format_args!("names no effect file: for the preset write (preset: \"{path}\")"),
                    ),
                    Err(_) => error,
                })?
            }
            (None, name) => {
                name.unwrap_or_default().parse::<Preset>().map_err(|error| BuildError::value("preset", error))?.asset()
            }
        };
        let adapted =
            asset.adapted_to(&desc.settings()).map_err(|error| BuildError::value("attractor.flight", error))?;
        for (key, &value) in &desc.parameters {
            let at_key = |error: InvalidValue| InvalidValue::at(PathStep::Key(key.clone()), error.problem);
            adapted
                .check_parameter(key, value)
                .map_err(|error| BuildError::Value(at_key(error).within("parameters")))?;
        }
        if !adapted.is_same(&asset) {
            let bytes = EffectAsset::EMITTER_BYTES * adapted.effect().emitters.len();
            self.adapted_effects.get(&SameAsset(adapted), || self.made_bytes += bytes);
        }
        Ok(asset)
    }
}
