//! Shows the core's player an entity and its descendants.

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    prelude::*,
};
use emberlay::{
    describe::{Describe, FieldPath, InvalidValue, PathStep},
    effect::{NodeKey, ParameterPath},
    motion::{Action, Cast, NodeTree},
};

use super::{
    UiMotion,
    pose::{Own, Target},
};
use crate::{
    UiEffect,
    assets::{Library, Lookup},
    effect::{entity_of, key_of},
};

#[cfg(feature = "scene")]
type HasTimelines = Or<(With<UiMotion>, With<crate::UiScene>)>;
#[cfg(not(feature = "scene"))]
type HasTimelines = With<UiMotion>;

#[derive(SystemParam)]
pub(super) struct Entities<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    names: Query<'w, 's, &'static Name>,
    own: Query<'w, 's, Own>,
    with_effects: Query<'w, 's, (), With<UiEffect>>,
    with_timelines: Query<'w, 's, (), HasTimelines>,
}

/// Gathers the targets of one motion as the core asks for them.
pub(super) struct EntityCast<'a, 'w, 's, 'l> {
    pub entities: &'a Entities<'w, 's>,
    pub library: &'a mut Library<'l>,
    /// Whether a track names a parameter of an effect that is still loading.
    pub awaits_effect: bool,
    /// Those from before the motion is bound again.
    pub earlier: EntityHashMap<Target>,
    pub targets: EntityHashMap<Target>,
}

impl NodeTree for EntityCast<'_, '_, '_, '_> {
    fn children(&self, node: NodeKey) -> Vec<NodeKey> {
        self.entities.children.get(entity_of(node)).into_iter().flatten().copied().map(key_of).collect()
    }

    fn name(&self, node: NodeKey) -> &str {
        self.entities.names.get(entity_of(node)).map_or("", Name::as_str)
    }
}

impl Cast for EntityCast<'_, '_, '_, '_> {
    fn description(&mut self, node: NodeKey, property: &mut FieldPath) -> Result<&dyn Describe, InvalidValue> {
        // A scene's node calls its lengths so, and the pose has a plain vector.
        match property.to_string().as_str() {
            "size.width" => *property = "size.x".into(),
            "size.height" => *property = "size.y".into(),
            _ => {}
        }
        let entity = entity_of(node);
        let target = self.targets.entry(entity).or_insert_with(|| {
            // An earlier target knows the size that the layout gave before tracks took that over.
            let mut target = self.earlier.remove(&entity).unwrap_or_default();
            if let Ok(own) = self.entities.own.get(entity) {
                target.take_rest(&own);
            }
            Target { pose: target.rest.clone(), drives_size: BVec2::FALSE, ..target }
        });
        let is_in_effect = matches!(property.steps().first(), Some(PathStep::Field(field)) if field == "effect");
        if is_in_effect
            && let Some(ParameterPath { key, entry }) = ParameterPath::find(property, property.steps().len() - 1)
            && let Ok(own) = self.entities.own.get(entity)
            && let Some(effect) = own.effect
        {
            let asset = self.library.effect(effect.asset.id());
            self.awaits_effect |= matches!(asset, Lookup::Loading);
            let asset = asset.ready().ok_or_else(|| InvalidValue::at("effect", "has failed to load"))?;
            let default =
                asset.parameter_default(&key).map_err(|error| InvalidValue::at(property.clone(), error.problem))?;
            target.parameter_defaults.insert(key, default);
            target.take_rest(&own);
            *property = entry;
        }
        Ok(&target.rest)
    }

    fn check_cue(&mut self, node: NodeKey, action: &Action) -> Result<(), InvalidValue> {
        let entity = entity_of(node);
        match action.effect_command() {
            Some(_) if !self.entities.with_effects.contains(entity) => Err(InvalidValue::at("", "has no UiEffect")),
            None if !self.entities.with_timelines.contains(entity) => {
                Err(InvalidValue::at("", "has no UiScene and no UiMotion"))
            }
            _ => Ok(()),
        }
    }
}
