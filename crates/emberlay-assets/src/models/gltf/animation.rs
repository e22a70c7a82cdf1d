//! A glTF file's clips.

use emberlay::model::{AnimationClip, Channel, Interpolation, Property};
use glam::{Vec3, Vec4};

use super::{
    super::{mirror, mirror_rotation},
    Gltf, json,
};
use crate::Error;

impl Gltf<'_, '_> {
    pub(super) fn add_animation(&mut self, source: &json::Animation) -> Result<(), Error> {
        let mut animation = AnimationClip::default();
        animation.name = source.name.clone().unwrap_or_else(|| self.model.animations.len().to_string());
        for json::Channel { sampler, target } in &source.channels {
            let no_sampler = || self.reader.invalid(format_args!("there is no animation sampler {sampler}"));
            let sampler = source.samplers.get(sampler.0).ok_or_else(no_sampler)?;
            if let Some(node) = target.node.and_then(|node| self.place(node)) {
                animation.channels.extend(self.channels(node, &target.path, sampler)?);
            }
        }
        self.model.animations.push(animation);
        Ok(())
    }

    /// One channel, or one for each morph target.
    fn channels(&mut self, node: usize, path: &str, sampler: &json::AnimationSampler) -> Result<Vec<Channel>, Error> {
        let file = self.file;
        let output = sampler.output;
        self.reader.reserve_keys(file.count(sampler.input)?.max(file.count(output)?))?;
        let mut keys = Channel::default();
        keys.node = node;
        keys.times = file.floats::<1>(sampler.input)?.into_flattened();
        keys.interpolation = match &*sampler.interpolation {
            "STEP" => Interpolation::Step,
            "CUBICSPLINE" => Interpolation::Cubic,
            _ => Interpolation::Linear,
        };
        let channel = |property, values| {
            let mut channel = keys.clone();
            channel.property = property;
            channel.values = values;
            channel
        };
        let vectors = |convert: fn([f32; 3]) -> Vec3| -> Result<Vec<Vec4>, Error> {
            Ok(file.floats(output)?.into_iter().map(|key| convert(key).extend(0.0)).collect())
        };
        Ok(match path {
            "translation" => vec![channel(Property::Translation, vectors(mirror)?)],
            "scale" => vec![channel(Property::Scale, vectors(Vec3::from)?)],
            "rotation" => {
                vec![channel(Property::Rotation, file.floats(output)?.into_iter().map(mirror_rotation).collect())]
            }
            "weights" => {
                // Each key, and each slope of a cubic key, has the weights of all targets side by side.
                let weights = file.floats::<1>(output)?.into_flattened();
                let rows = keys.times.len() * if keys.interpolation == Interpolation::Cubic { 3 } else { 1 };
                let targets = weights.len().checked_div(rows).unwrap_or(0);
                let column = |target| weights.chunks_exact(targets).map(|row| Vec4::splat(row[target])).collect();
                (0..targets).map(|target| channel(Property::MorphWeight(target), column(target))).collect()
            }
            _ => Vec::new(),
        })
    }
}
