//! Makes Bevy's picking events follow masks, tilts and scenes.
//!
//! Bevy's backend stops at the first node that blocks. Where a mask hides that node, or its scene draws nothing, the
//! search goes on beneath it. A tilted node is not where the backend looks for it, so while there is one, the whole
//! search is ours.

use bevy::{
    camera::RenderTarget,
    ecs::system::SystemParam,
    picking::{
        PickingSystems,
        backend::{HitData, PointerHits},
        pointer::{PointerId, PointerLocation},
    },
    prelude::*,
    text::{ComputedTextBlock, TextLayoutInfo},
    ui::{UiStack, clip_check_recursive, picking_backend::ui_picking},
    window::PrimaryWindow,
};

use crate::{
    EmberlaySystems,
    hits::Hits,
    tree::{NodeBox, Tree},
};

/// How much deeper Bevy reports each further node.
const DEPTH_STEP: f32 = 0.000_01;

/// What Bevy adds to a camera's order for its UI, which lies over what the camera sees.
const UI_ORDER: f32 = 0.5;

fn has_tilt(tree: Res<Tree>) -> bool {
    tree.covers.looks.has_tilt()
}

pub(crate) fn plugin(app: &mut App) {
    if app.is_plugin_added::<UiPickingPlugin>() {
        app.add_message::<PointerHits>().add_systems(
            PreUpdate,
            (pick_through_masks, pick_through_tilts.run_if(has_tilt))
                .chain()
                .in_set(PickingSystems::Backend)
                .in_set(EmberlaySystems::Picking)
                .after(ui_picking),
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
    hits: Hits<'w, 's>,
    stack: Res<'w, UiStack>,
    settings: Res<'w, UiPickingSettings>,
    nodes: Query<'w, 's, PickedNode>,
    clipping: Query<'w, 's, (&'static ComputedNode, &'static UiGlobalTransform, &'static Node)>,
    parents: Query<'w, 's, &'static ChildOf, Without<OverrideClip>>,
    spans: Query<'w, 's, &'static ChildOf, With<TextSpan>>,
    pickables: Query<'w, 's, (), With<Pickable>>,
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
        let entity = self.stack.uinodes.get(stack_index as usize);
        entity.is_none_or(|&entity| self.hits.point_on(entity, stack_index, point).is_some())
    }

    /// What Bevy would pick on this node, where on the node, and whether it blocks those beneath.
    fn hit(&mut self, stack_index: u32, camera: Entity, pointer: Vec2) -> Option<(Entity, Vec2, bool)> {
        let entity = *self.stack.uinodes.get(stack_index as usize)?;
        let (node, &transform, pickable, text) = self.nodes.get(entity).ok()?;
        let in_tree = self.tree.node(stack_index);
        let is_tilted = self.tree.covers.is_tilted(in_tree.cover);
        let may_be_there = node.camera.get() == Some(camera)
            && in_tree.shown
            && (is_tilted || node.computed.contains_point(transform, pointer));
        let point = may_be_there.then(|| self.hits.point_on(entity, stack_index, pointer))??;
        let is_there = if is_tilted {
            node.computed.contains_point(transform, point) && in_tree.clip.contains(point)
        } else {
            clip_check_recursive(point, entity, &self.clipping, &self.parents)
        };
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

    /// Adds what lies at a point beneath a place in the stack, down to the first node that blocks.
    fn search(&mut self, below: u32, camera: Entity, point: Vec2, picks: &mut Vec<(Entity, HitData)>) {
        for index in (0..below).rev() {
            if let Some((picked, position, blocks)) = self.hit(index, camera, point) {
                let depth = picks.last().map_or(0.0, |(_, above)| above.depth + DEPTH_STEP);
                picks.push((picked, HitData::new(camera, depth, Some(position.extend(0.0)), None)));
                if blocks {
                    break;
                }
            }
        }
    }
}

fn pick_through_masks(
    mut messages: MessageMutator<PointerHits>,
    pointers: Query<(&PointerId, &PointerLocation)>,
    cameras: Query<&Camera>,
    mut nodes: Nodes,
) {
    let has_tilt = nodes.tree.covers.looks.has_tilt();
    for PointerHits { pointer, picks, .. } in messages.read() {
        let Some(&(lowest, HitData { camera, .. })) = picks.last() else { continue };
        let location = pointers.iter().find(|(id, _)| *id == pointer).and_then(|(_, place)| place.location());
        let (Some(lowest), Some(location), Ok(view)) = (nodes.stack_index(lowest), location, cameras.get(camera))
        else {
            continue;
        };
        if has_tilt {
            picks.clear();
            continue;
        }
        let point = in_viewport(location.position, view);
        picks.retain(|&(picked, _)| nodes.stack_index(picked).is_none_or(|index| nodes.is_uncovered(index, point)));
        if !nodes.is_uncovered(lowest, point) {
            nodes.search(lowest, camera, point, picks);
        }
    }
}

fn pick_through_tilts(
    mut messages: MessageWriter<PointerHits>,
    pointers: Query<(&PointerId, &PointerLocation)>,
    cameras: Query<(Entity, &Camera, &RenderTarget, Has<UiPickingCamera>)>,
    primary: Query<Entity, With<PrimaryWindow>>,
    mut nodes: Nodes,
) {
    for (&pointer, location) in pointers.iter().filter_map(|(id, place)| Some((id, place.location()?))) {
        for (camera, view, target, is_marked) in &cameras {
            let point = in_viewport(location.position, view);
            let is_in_view = |size: UVec2| Rect::from_corners(Vec2::ZERO, size.as_vec2()).contains(point);
            if (is_marked || !nodes.settings.require_markers)
                && target.normalize(primary.single().ok()).as_ref() == Some(&location.target)
                && view.physical_viewport_size().is_none_or(is_in_view)
            {
                let mut picks = Vec::new();
                nodes.search(nodes.stack.uinodes.len() as u32, camera, point, &mut picks);
                messages.write(PointerHits::new(pointer, picks, view.order as f32 + UI_ORDER));
            }
        }
    }
}

/// A pointer's position in physical pixels from the top left of a camera's viewport.
fn in_viewport(position: Vec2, camera: &Camera) -> Vec2 {
    let origin = camera.physical_viewport_rect().unwrap_or_default().min.as_vec2();
    position * camera.target_scaling_factor().unwrap_or(1.0) - origin
}
