//! What timelines report, whether they play in a scene or on Bevy's own nodes.

use bevy::prelude::*;
use emberlay::motion::MotionEvent;

pub(crate) fn trigger_motion_event(commands: &mut Commands, entity: Entity, node: &str, event: &MotionEvent) {
    let node = node.into();
    match event {
        MotionEvent::Marker(name) => commands.trigger(MarkerReached { entity, name: name.to_string(), node }),
        MotionEvent::Started(name) => commands.trigger(TimelineStarted { entity, name: name.to_string(), node }),
        MotionEvent::Ended(name) => commands.trigger(TimelineEnded { entity, name: name.to_string(), node }),
        _ => {}
    }
}

/// A timeline of a [`UiMotion`](crate::UiMotion) or a `UiScene` has passed a marker. None is missed at any frame rate.
#[derive(EntityEvent, Clone, Debug, Reflect)]
#[non_exhaustive]
pub struct MarkerReached {
    /// The entity with the component.
    pub entity: Entity,
    /// The marker's name.
    pub name: String,
    /// The scene's node that has the timeline. It is empty for the scene's own timelines, and for a `UiMotion`.
    pub node: String,
}

/// A timeline of a [`UiMotion`](crate::UiMotion) or a `UiScene` has started.
#[derive(EntityEvent, Clone, Debug, Reflect)]
#[non_exhaustive]
pub struct TimelineStarted {
    /// The entity with the component.
    pub entity: Entity,
    /// The timeline's name.
    pub name: String,
    /// As in [`MarkerReached::node`].
    pub node: String,
}

/// A timeline of a [`UiMotion`](crate::UiMotion) or a `UiScene` has played to its end.
#[derive(EntityEvent, Clone, Debug, Reflect)]
#[non_exhaustive]
pub struct TimelineEnded {
    /// The entity with the component.
    pub entity: Entity,
    /// The timeline's name.
    pub name: String,
    /// As in [`MarkerReached::node`].
    pub node: String,
}
