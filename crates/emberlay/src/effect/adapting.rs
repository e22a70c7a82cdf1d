//! The copies of an asset that some settings need compiled: with other shapes, an attraction, or no prewarming.

use std::{
    collections::VecDeque,
    sync::{Mutex, PoisonError},
};

use emberlay_particles::{Attraction, Effect, Emitter, Shape, ShapeKind};
use glam::Vec3;

use super::{EffectAsset, EffectError, EffectSettings};

/// How many adapted copies an asset keeps. Dragging an attraction's slider in an editor makes one in every frame.
const KEPT_COPIES: usize = 32;

/// The part of a node that particles are born on.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, crate::describe::Describe,
)]
#[non_exhaustive]
pub enum NodePart {
    /// Anywhere in the node's box.
    #[default]
    Box,
    /// The rounded edge of the node's box.
    Border,
    /// The line given to [`EffectPlayer::set_line`](super::EffectPlayer::set_line).
    Line,
}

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

    /// A changed copy of the effect as it plays, so that a module which is switched off cannot undo the change.
    pub(super) fn variant(&self, change: impl FnOnce(&mut Effect)) -> Result<Self, EffectError> {
        self.edited(|effect| {
            effect.clone_from(self.program().undriven_effect());
            change(effect);
        })
    }

    /// A copy whose particles are born on a part of the node, whatever their shapes were. Sub-emitters keep theirs.
    pub fn emitting_from(&self, part: NodePart) -> Result<Self, EffectError> {
        let kind = match part {
            NodePart::Box => ShapeKind::NodeBox,
            NodePart::Border => ShapeKind::NodeBorder,
            NodePart::Line => ShapeKind::NodeLine,
        };
        self.variant(|effect| {
            for emitter in own_emitters(effect) {
                let Shape { sweep, sweep_step, random_direction, align_to_direction, .. } = emitter.shape;
                emitter.shape = Shape::from(kind)
                    .sweep(sweep)
                    .sweep_speed(emitter.shape.sweep_speed.clone())
                    .sweep_step(sweep_step)
                    .random_direction(random_direction)
                    .align_to_direction(align_to_direction);
                emitter.position = Vec3::ZERO;
                emitter.orientation = Vec3::ZERO;
            }
        })
    }

    /// A copy whose particles fly to the [target](super::Placement::with_target) in this way.
    ///
    /// If some emitters are attracted already, only those change. Otherwise all do, but for sub-emitters.
    pub fn attracted(&self, attraction: Attraction) -> Result<Self, EffectError> {
        self.variant(|effect| {
            if effect.emitters.iter().all(|emitter| emitter.attraction.is_none()) {
                own_emitters(effect).for_each(|emitter| emitter.attraction = Some(Attraction::default()));
            }
            let attracted = effect.emitters.iter_mut().filter_map(|emitter| emitter.attraction.as_mut());
            attracted.for_each(|own| own.clone_from(&attraction));
        })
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

/// The emitters that no other sets off.
fn own_emitters(effect: &mut Effect) -> impl Iterator<Item = &mut Emitter> {
    let set_off = effect.emitters.iter().flat_map(|emitter| &emitter.sub_emitters);
    let set_off: Vec<_> = set_off.map(|sub| sub.emitter.clone()).collect();
    effect.emitters.iter_mut().filter(move |emitter| !set_off.contains(&emitter.name))
}
