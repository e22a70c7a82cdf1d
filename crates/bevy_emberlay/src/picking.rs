//! Makes Bevy's picking events follow masks.
//!
//! Bevy's backend stops at the first node that blocks. Where a mask hides that node, the search goes on beneath it.

use bevy::{
    ecs::system::SystemParam,
    picking::{
        PickingSystems,
        backend::{HitData, PointerHits},
        pointer::{PointerId, PointerLocation},
    },
    prelude::*,
    text::{ComputedTextBlock, TextLayoutInfo},
    ui::{UiStack, clip_check_recursive, picking_backend::ui_picking},
};
use emberlay::DrawList;

use crate::{
    EmberlaySystems,
    tree::{NodeBox, Tree},
};

/// How much deeper Bevy reports each further node.
const DEPTH_STEP: f32 = 0.000_01;

pub(crate) fn plugin(app: &mut App) {
    if app.is_plugin_added::<UiPickingPlugin>() {
        app.add_message::<PointerHits>().add_systems(
            PreUpdate,
            pick_through_masks.in_set(PickingSystems::Backend).in_set(EmberlaySystems::Picking).after(ui_picking),
        );
        // The mouse must not decide what a finger can pick.
        app.configure_sets(PreUpdate, PickingSystems::Backend.after(crate::interaction::restore_masked));
    }
}

type PickedNode = (
    NodeBox,
    &'static UiGlobalTransform,
    Option<&'static Pickable>,
    Option<(&'static TextLayoutInfo, &'static ComputedTextBlock)>,
);

#[derive(SystemParam)]
struct Nodes<'w, 's> {
    tree: Res<'w, Tree>,
    stack: Res<'w, UiStack>,
    settings: Res<'w, UiPickingSettings>,
    nodes: Query<'w, 's, PickedNode>,
    clipping: Query<'w, 's, (&'static ComputedNode, &'static UiGlobalTransform, &'static Node)>,
    parents: Query<'w, 's, &'static ChildOf, Without<OverrideClip>>,
    spans: Query<'w, 's, &'static ChildOf, With<TextSpan>>,
    pickables: Query<'w, 's, (), With<Pickable>>,
    scratch: Local<'s, DrawList>,
}

impl Nodes<'_, '_> {
    /// The stack index of a picked node, or of a picked span's text.
    fn stack_index(&self, mut picked: Entity) -> Option<u32> {
        while let Ok(span) = self.spans.get(picked) {
            picked = span.parent();
        }
        Some(self.nodes.get(picked).ok()?.0.stack_index.0)
    }

    fn is_uncovered(&mut self, stack_index: u32, point: Vec2) -> bool {
        self.tree.covers.lets_pointer_in(self.tree.node(stack_index).cover, point, &mut self.scratch)
    }

    /// What Bevy would pick on this node, where on the node, and whether it blocks those beneath.
    fn hit(&self, entity: Entity, camera: Entity, point: Vec2) -> Option<(Entity, Vec2, bool)> {
        let (node, &transform, pickable, text) = self.nodes.get(entity).ok()?;
        let is_there = node.camera.get() == Some(camera)
            && self.tree.node(node.stack_index.0).shown
            && node.computed.contains_point(transform, point)
            && clip_check_recursive(point, entity, &self.clipping, &self.parents);
        let position = node.computed.normalize_point(transform, point).filter(|_| is_there)?;
        let span = text.and_then(|(layout, block)| {
            let in_text = position * node.computed.size - node.computed.content_box().min;
            let run = layout.run_geometry.iter().find(|run| run.bounds.contains(in_text))?;
            Some(block.entities().get(run.section_index)?.entity)
        });
        let is_marked = |entity: &Entity| !self.settings.require_markers || self.pickables.contains(*entity);
        let picked = span.into_iter().chain([entity]).find(is_marked)?;
        Some((picked, position, pickable.is_none_or(|pickable| pickable.should_block_lower)))
    }
}

fn pick_through_masks(
    mut messages: MessageMutator<PointerHits>,
    pointers: Query<(&PointerId, &PointerLocation)>,
    cameras: Query<&Camera>,
    mut nodes: Nodes,
) {
    for PointerHits { pointer, picks, .. } in messages.read() {
        let Some(&(lowest, HitData { camera, mut depth, .. })) = picks.last() else { continue };
        let location = pointers.iter().find(|(id, _)| *id == pointer).and_then(|(_, place)| place.location());
        let (Some(lowest), Some(location), Ok(view)) = (nodes.stack_index(lowest), location, cameras.get(camera))
        else {
            continue;
        };
        let origin = view.physical_viewport_rect().unwrap_or_default().min.as_vec2();
        let point = location.position * view.target_scaling_factor().unwrap_or(1.0) - origin;

        picks.retain(|&(picked, _)| nodes.stack_index(picked).is_none_or(|index| nodes.is_uncovered(index, point)));
        if nodes.is_uncovered(lowest, point) {
            continue;
        }
        for index in (0..lowest).rev() {
            let hit = nodes.stack.uinodes.get(index as usize).and_then(|&entity| nodes.hit(entity, camera, point));
            if let Some((picked, position, blocks)) = hit.filter(|_| nodes.is_uncovered(index, point)) {
                depth += DEPTH_STEP;
                picks.push((picked, HitData::new(camera, depth, Some(position.extend(0.0)), None)));
                if blocks {
                    break;
                }
            }
        }
    }
}
