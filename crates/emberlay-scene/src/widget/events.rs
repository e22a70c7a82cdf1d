//! What a widget's scene reports, with its nodes by name.

use emberlay::{effect::Event, motion::MotionEvent};

use crate::Scene;

/// Something that happened in a [widget](crate::SceneWidget)'s scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneEvent {
    /// The name of the node whose motion, model or effect it was: empty for the scene's own motion, and `"holder/inner"` in a
    /// nested scene.
    pub node: String,
    /// What happened.
    pub kind: SceneEventKind,
}

/// What a [`SceneEvent`] tells of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SceneEventKind {
    /// A timeline has started, passed a marker or ended.
    Motion(MotionEvent),
    /// A particle of the node's effect has arrived, or the effect has finished.
    Effect(Event),
    /// The clip of this name, which the node's model plays once, has come to its end.
    AnimationEnded(String),
}

impl SceneEvent {
    /// The marker's name, if the event is a marker.
    pub fn marker(&self) -> Option<&str> {
        if let SceneEventKind::Motion(MotionEvent::Marker(name)) = &self.kind { Some(name) } else { None }
    }

    /// Those of the scene's last update.
    pub(super) fn all_of(scene: &Scene) -> impl Iterator<Item = Self> {
        let of_effects = scene.events().iter().map(|event| (event.node, SceneEventKind::Effect(event.event)));
        let of_motions = scene.motion_events().iter().map(|it| (it.node, SceneEventKind::Motion(it.event.clone())));
        let of_models =
            scene.ended_animations().iter().map(|it| (it.node, SceneEventKind::AnimationEnded(it.animation.clone())));
        of_motions
            .chain(of_models)
            .chain(of_effects)
            .map(|(node, kind)| Self { node: scene.tree().full_name(node).into_owned(), kind })
    }
}
