//! Where a pointer meets a node: through its tilts, unless its masks hide that point or its scene draws nothing there.

use bevy::{ecs::system::SystemParam, prelude::*};
use emberlay::DrawList;

use crate::tree::Tree;

#[derive(SystemParam)]
pub(crate) struct Hits<'w, 's> {
    pub tree: Res<'w, Tree>,
    #[cfg(feature = "scene")]
    scenes: Query<'w, 's, &'static mut crate::UiScenePlayer, With<crate::UiScene>>,
    scratch: Local<'s, DrawList>,
}

impl Hits<'_, '_> {
    /// Whether any node may be hit otherwise than Bevy finds.
    pub fn differ_from_bevys(&self) -> bool {
        #[cfg(feature = "scene")]
        if !self.scenes.is_empty() {
            return true;
        }
        !self.tree.covers.is_empty()
    }

    /// The flat pixel that a pointer at this physical position meets in a node's plane, unless it passes through.
    #[cfg_attr(not(feature = "scene"), expect(unused_variables, reason = "only a scene is looked up by its entity"))]
    pub fn point_on(&mut self, entity: Entity, stack_index: u32, pointer: Vec2) -> Option<Vec2> {
        let flat = self.tree.point_on(stack_index, pointer, &mut self.scratch)?;
        #[cfg(feature = "scene")]
        if self.scenes.get_mut(entity).is_ok_and(|mut scene| scene.bypass_change_detection().lets_through(flat)) {
            return None;
        }
        Some(flat)
    }
}
