use std::sync::Arc;

use glam::{Affine2, Vec2};

use crate::{AssetKind, Effect, Inputs, InvalidEffect, SpriteMask};

/// An effect that has been checked and compiled. Clones share it, and any number of simulations can play it.
#[derive(Clone, Debug)]
pub struct Program(Arc<Effect>);

impl Program {
    /// Compiles an effect that names no mesh and no shape image.
    pub fn new(effect: impl Into<Effect>) -> Result<Self, InvalidEffect> {
        Self::with_inputs(effect, &Inputs::default())
    }

    /// Compiles an effect, with the meshes and shape images that it names.
    pub fn with_inputs(effect: impl Into<Effect>, inputs: &Inputs) -> Result<Self, InvalidEffect> {
        let effect = effect.into();
        effect.validate()?;
        for (kind, path) in effect.assets() {
            match kind {
                AssetKind::Mesh => drop(inputs.mesh(path)?),
                AssetKind::ShapeImage => drop(inputs.image(path)?),
                _ => {}
            }
        }
        Ok(Self(Arc::new(effect)))
    }

    /// What it was compiled from.
    pub fn effect(&self) -> &Effect {
        &self.0
    }

    /// Seconds after which it has finished for certain, or `None` if it loops.
    pub fn duration(&self) -> Option<f32> {
        let ends = self.0.emitters.iter().map(|e| (!e.looping).then(|| e.delay.limits().1 + e.duration));
        ends.into_iter().try_fold(0.0, |last: f32, end| Some(last.max(end? + self.longest_lifetime())))
    }

    /// The most seconds that a particle lasts, with its sub-emitters and trails.
    pub fn longest_lifetime(&self) -> f32 {
        self.0.emitters.iter().map(|emitter| emitter.lifetime.limits().1).fold(0.0, f32::max)
    }

    /// Places a square of side 1 around the origin, with y up, where a mask's image lies among the local parts.
    pub fn mask_transform(&self, mask: &SpriteMask) -> Affine2 {
        let scale: Vec2 = self.0.scale.truncate();
        Affine2::from_scale(scale)
            * Affine2::from_scale_angle_translation(
                mask.size,
                mask.orientation.z.to_radians(),
                mask.position.truncate(),
            )
    }
}
