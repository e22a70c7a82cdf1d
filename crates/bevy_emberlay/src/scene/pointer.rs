//! Tells which of a scene's nodes the pointers that Bevy has found on its entity are on.

use bevy::{
    picking::{PickingSystems, backend::HitData, hover::HoverMap, pointer::PointerId},
    platform::collections::HashMap,
    prelude::*,
};
use emberlay_scene::SceneHit;

use super::{UiScene, UiScenePlayer};

pub(super) fn plugin(app: &mut App) {
    let report_hovers = report_hovers.run_if(resource_exists::<HoverMap>).after(PickingSystems::Hover);
    app.init_resource::<Presses>()
        .add_systems(PreUpdate, report_hovers)
        .add_observer(note_press)
        .add_observer(report_click);
}

/// A pointer was pressed and released on a scene.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct SceneClicked {
    /// The entity with the [`UiScene`].
    pub entity: Entity,
    /// The mouse or the finger.
    pub pointer: PointerId,
    /// The button that was pressed and released.
    pub button: PointerButton,
    /// The named nodes that both the press and the release were in, innermost first.
    pub names: Vec<String>,
}

impl SceneClicked {
    /// The innermost of the [`names`](Self::names), or `""`.
    pub fn node(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }

    /// Whether the click was on the node of this name, or on one below it.
    pub fn is_in(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name)
    }
}

/// A pointer has come onto another of a scene's nodes, or has left them all. The scene may have moved instead.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct SceneHovered {
    /// The entity with the [`UiScene`].
    pub entity: Entity,
    /// The mouse or the finger.
    pub pointer: PointerId,
    /// What the pointer is on now.
    pub hit: Option<SceneHit>,
}

impl SceneHovered {
    /// Whether the pointer is now on the node of this name, or on one below it.
    pub fn is_in(&self, name: &str) -> bool {
        self.hit.as_ref().is_some_and(|hit| hit.is_in(name))
    }
}

impl UiScenePlayer {
    /// The scene's node that one of Bevy's pointer events on this entity has met, as in `player.hit(&press.hit)`.
    pub fn hit(&mut self, hit: &HitData) -> Option<SceneHit> {
        // Bevy reports shares of the node's size, from its centre.
        let in_node = (hit.position?.truncate() + 0.5) * self.place.node_size;
        self.widget.hit(in_node - self.place.origin)
    }
}

type Scenes<'w, 's> = Query<'w, 's, &'static mut UiScenePlayer, With<UiScene>>;

fn hit_in(scenes: &mut Scenes, entity: Entity, hit: &HitData) -> Option<SceneHit> {
    scenes.get_mut(entity).ok()?.bypass_change_detection().hit(hit)
}

/// The last press of each button of each pointer on each scene.
#[derive(Resource, Default)]
struct Presses(HashMap<(Entity, PointerId, PointerButton), Option<SceneHit>>);

fn note_press(press: On<Pointer<Press>>, mut scenes: Scenes, pointers: Query<&PointerId>, mut all: ResMut<Presses>) {
    // A press on a child of the scene's entity bubbles up, with a position in that child.
    if press.entity == press.original_event_target() && scenes.contains(press.entity) {
        all.0.retain(|(scene, id, _), _| scenes.contains(*scene) && pointers.iter().any(|live| live == id));
        all.0.insert((press.entity, press.pointer_id, press.button), hit_in(&mut scenes, press.entity, &press.hit));
    }
}

fn report_click(click: On<Pointer<Click>>, mut scenes: Scenes, mut presses: ResMut<Presses>, mut commands: Commands) {
    let (entity, pointer, button) = (click.entity, click.pointer_id, click.button);
    if entity == click.original_event_target()
        && let Some(Some(pressed)) = presses.0.remove(&(entity, pointer, button))
        && let Some(released) = hit_in(&mut scenes, entity, &click.hit)
    {
        commands.trigger(SceneClicked { entity, pointer, button, names: shared_names(&pressed, &released) });
    }
}

/// Compares from the root down, since the labels of two buttons may have one name.
fn shared_names(pressed: &SceneHit, released: &SceneHit) -> Vec<String> {
    let [pressed, released] = [pressed, released].map(|hit| hit.names().collect::<Vec<_>>());
    let shared = pressed.iter().rev().zip(released.iter().rev()).take_while(|(a, b)| a == b).count();
    released[released.len() - shared..].iter().map(|&name| name.into()).collect()
}

fn report_hovers(
    hovers: Res<HoverMap>,
    mut scenes: Scenes,
    mut last: Local<HashMap<(Entity, PointerId), SceneHit>>,
    mut commands: Commands,
) {
    let mut earlier = std::mem::take(&mut *last);
    for (&pointer, hovered) in hovers.iter() {
        for (&entity, hit) in hovered {
            let Some(hit) = hit_in(&mut scenes, entity, hit) else { continue };
            if earlier.remove(&(entity, pointer)).as_ref() != Some(&hit) {
                commands.trigger(SceneHovered { entity, pointer, hit: Some(hit.clone()) });
            }
            last.insert((entity, pointer), hit);
        }
    }
    for (entity, pointer) in earlier.into_keys().filter(|&(entity, _)| scenes.contains(entity)) {
        commands.trigger(SceneHovered { entity, pointer, hit: None });
    }
}
