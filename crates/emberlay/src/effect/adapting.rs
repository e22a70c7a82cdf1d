//! The copies of an asset that some settings need compiled: with other shapes, an attraction, or no prewarming.

use std::{
    collections::VecDeque,
    sync::{Mutex, PoisonError},
};

use emberlay_particles::Attraction;

use super::{EffectAsset, EffectError, EffectSettings, NodePart};

/// How many adapted copies an asset keeps. Dragging an attraction's slider in an editor makes one in every frame.
const KEPT_COPIES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq)]
struct Changes {
    emit_from: Option<NodePart>,
    attraction: Option<Attraction>,
    without_prewarm: bool,
}

/// An asset's adapted copies, the newest first.
#[derive(Debug, Default)]
pub(super) struct AdaptedCopies(Mutex<VecDeque<(Changes, EffectAsset)>>);

impl EffectAsset {
    /// The asset that plays under these settings: this one, or a copy that is compiled once and then kept.
    ///
    /// An [`EffectPool`](super::EffectPool) calls this by itself, and logs an error. A host calls it to have the error.
    pub fn adapted_to(&self, settings: &EffectSettings) -> Result<Self, EffectError> {
        let emitters = &self.effect().emitters;
        let default_attraction =
            || emitters.iter().all(|emitter| emitter.attraction.is_none()).then(Attraction::default);
        let changes = Changes {
            emit_from: settings.emit_from,
            attraction: settings.target.and_then(|_| settings.attraction.clone().or_else(default_attraction)),
            without_prewarm: settings.replay.is_some() && emitters.iter().any(|emitter| emitter.prewarm),
        };
        if changes == Changes::default() {
            return Ok(self.clone());
        }
        let mut copies = self.adapted_copies().0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, copy)) = copies.iter().find(|(known, _)| *known == changes) {
            return Ok(copy.clone());
        }
        let copy = changes.apply(self.clone())?;
        copies.truncate(KEPT_COPIES - 1);
        copies.push_front((changes, copy.clone()));
        Ok(copy)
    }
}

impl Changes {
    fn apply(&self, mut asset: EffectAsset) -> Result<EffectAsset, EffectError> {
        if let Some(part) = self.emit_from {
            asset = asset.emitting_from(part)?;
        }
        if let Some(attraction) = &self.attraction {
            asset = asset.attracted(attraction.clone())?;
        }
        if self.without_prewarm {
            asset = asset.edited(|effect| effect.emitters.iter_mut().for_each(|emitter| emitter.prewarm = false))?;
        }
        Ok(asset)
    }
}
