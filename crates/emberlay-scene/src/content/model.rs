//! A node's model, which follows its description in place.

use emberlay::{
    Model, ModelInstance,
    describe::{InvalidValue, PathStep, nearest_name},
    model::{Bone, ClipOptions},
};
use emberlay_assets::Loader;
use glam::{EulerRot, Quat};

use super::{Assets, BuildError};
use crate::desc::ModelDesc;

pub(crate) struct NodeModel {
    pub instance: ModelInstance,
    /// `None` until the first clip has been chosen.
    played: Option<Played>,
    /// The scene's time at which the node was shown again, which then counts as its start.
    shown_at: Option<f64>,
}

/// How far a model's clips have been played.
#[derive(Clone, Copy)]
struct Played {
    /// The scene's time.
    until: f64,
    speed: f32,
}

impl NodeModel {
    pub fn load(desc: &ModelDesc, assets: &mut Assets) -> Result<Self, BuildError> {
        let model = assets.load(&desc.path, Loader::model)?;
        check_names(&model, desc).map_err(BuildError::Value)?;
        let mut own = Self { instance: ModelInstance::new(model), played: None, shown_at: None };
        own.take_view(desc);
        Ok(own)
    }

    /// Becomes the model of an edited description. If that shows the same file, the clips play on.
    pub fn replace(&mut self, edited: Self, desc: &ModelDesc) {
        if std::ptr::eq(self.instance.model().data(), edited.instance.model().data()) {
            self.take_view(desc);
        } else {
            *self = edited;
        }
    }

    /// Takes all of a description but its file, its colour and its clip.
    pub fn take_view(&mut self, desc: &ModelDesc) {
        let instance = &mut self.instance;
        let angles = desc.rotation.map(f32::to_radians);
        instance.rotation = Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z);
        instance.scale = desc.scale;
        instance.lit = desc.lit;
        instance.light = desc.light;
        instance.field_of_view = desc.field_of_view;
        if let Err(error) = instance.set_framing(desc.framing.as_ref()) {
            log::warn!("a model is not framed on its bone: {error}");
        }
    }

    pub fn has_clips(&self) -> bool {
        !self.instance.model().data().animations.is_empty()
    }

    /// Whether time changes the pose, or will end a clip.
    pub fn is_moving(&self) -> bool {
        self.played.is_some_and(|played| played.speed != 0.0) && self.instance.is_moving()
    }

    /// Has the next [`play_to`](Self::play_to) start again: from `shown_at`, or else from the node's start.
    pub fn restart(&mut self, shown_at: Option<f64>) {
        self.shown_at = shown_at;
        self.instance.reset_animation();
        self.played = None;
    }

    /// Plays up to a time of the scene, and from there the clip that is described. Returns a clip that ended on the way.
    ///
    /// The first call chooses the clip that has played since the node's `start`, and reports no end.
    pub fn play_to(&mut self, time: f64, desc: &ModelDesc, start: f64) -> Option<&str> {
        let first = self.played.is_none();
        if first {
            self.choose_clip(desc);
        }
        let before = self.played.unwrap_or(Played { until: self.shown_at.unwrap_or(start), speed: desc.speed });
        // A loop whose node has yet to start is already on its way, so that staggered copies do not stand still.
        let until = if first && desc.looping { time } else { time.max(before.until) };
        self.played = Some(Played { until, speed: desc.speed });
        // The mean of the two speeds is exact for a speed that changes evenly.
        let seconds = (until - before.until) * f64::from(before.speed.midpoint(desc.speed));
        self.instance.advance(seconds as f32);
        self.choose_clip(desc);
        self.instance.ended_animation().filter(|_| !first)
    }

    fn choose_clip(&mut self, desc: &ModelDesc) {
        if let Err(error) = self.instance.play(desc.clip(), ClipOptions { looping: desc.looping, fade: desc.fade }) {
            log::warn!("a model is at rest: {error}");
        }
    }
}

fn check_names(model: &Model, desc: &ModelDesc) -> Result<(), InvalidValue> {
    desc.clip().map_or(Ok(()), |name| check_clip(model, name)).map_err(|error| error.within("animation"))?;
    let check_bone = |bone: Option<&Bone>| bone.map_or(Ok(()), |bone| model.find_bone(&bone.name).map(drop));
    check_bone(desc.framing.as_ref().and_then(|framing| framing.bone.as_ref()))
        .map_err(|error| error.at("framing.bone"))?;
    desc.effects.iter().enumerate().try_for_each(|(index, effect)| {
        check_bone(effect.bone.as_ref())
            .map_err(|error| error.at("bone").within(PathStep::Index(index)).within("effects"))
    })
}

pub(crate) fn check_clip(model: &Model, name: &str) -> Result<(), InvalidValue> {
    model.check_animation(name).map_err(|unknown| {
        let nearest = nearest_name(name, unknown.available.iter().map(String::as_str));
        let hint = nearest.map(|nearest| format!(": did you mean {nearest:?}?")).unwrap_or_default();
        InvalidValue::at("", format_args!("is {name:?}, but the model's clips are {:?}{hint}", unknown.available))
    })
}
