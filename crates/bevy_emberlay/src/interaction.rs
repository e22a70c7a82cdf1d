//! Makes `Interaction` and `RelativeCursorPosition` follow masks, tilts and scenes.
//!
//! Bevy's focus system has no hook, so for as long as it runs, the nodes that a mask hides at the cursor contain no point,
//! and a tilted node lies so that the point which is seen at the cursor is under it.

use bevy::{
    camera::{NormalizedRenderTarget, RenderTarget},
    input::InputSystems,
    math::Affine2,
    prelude::*,
    ui::{ComputedStackIndex, ResolvedBorderRadius, UiSystems},
    window::PrimaryWindow,
};

use crate::{EmberlaySystems, hits::Hits};

/// Every comparison with NaN fails, and so does `ComputedNode::contains_point`. Unlike an empty or an invisible node,
/// such a node stays pressed while the button is held.
const CONTAINS_NOTHING: ResolvedBorderRadius =
    ResolvedBorderRadius { top_left: f32::NAN, top_right: f32::NAN, bottom_right: f32::NAN, bottom_left: f32::NAN };

#[derive(Resource, Default)]
pub(crate) struct Masked {
    hidden: Vec<(Entity, ResolvedBorderRadius)>,
    moved: Vec<(Entity, UiGlobalTransform)>,
}

pub(crate) fn plugin(app: &mut App) {
    let hide = hide_masked.after(InputSystems).before(UiSystems::Focus);
    app.init_resource::<Masked>()
        .add_systems(PreUpdate, (hide, restore_masked.after(UiSystems::Focus)).in_set(EmberlaySystems::Picking));
}

type Hideable<'a> =
    (Entity, &'a mut ComputedNode, &'a mut UiGlobalTransform, &'a ComputedStackIndex, &'a ComputedUiTargetCamera);

fn hide_masked(
    mut masked: ResMut<Masked>,
    mut nodes: Query<Hideable>,
    cameras: Query<(Entity, &Camera, &RenderTarget)>,
    windows: Query<&Window>,
    primary: Query<Entity, With<PrimaryWindow>>,
    touches: Res<Touches>,
    mut hits: Hits,
) {
    if !hits.differ_from_bevys() {
        return;
    }
    let tree = Res::clone(&hits.tree);
    let has_tilt = tree.covers.looks.has_tilt();
    for (camera, view, target) in &cameras {
        let Some(NormalizedRenderTarget::Window(window)) = target.normalize(primary.iter().next()) else { continue };
        let Ok(window) = windows.get(window.entity()) else { continue };
        let touch = touches.first_pressed_position().map(|position| position * window.scale_factor());
        let Some(cursor) = window.physical_cursor_position().or(touch) else { continue };
        let point = cursor - view.physical_viewport_rect().unwrap_or_default().min.as_vec2();
        for (entity, mut node, mut transform, stack_index, node_camera) in &mut nodes {
            let in_tree = tree.node(stack_index.0);
            let is_tilted = has_tilt && tree.covers.is_tilted(in_tree.cover);
            if node_camera.get() != Some(camera) || !(is_tilted || node.contains_point(*transform, point)) {
                continue;
            }
            match hits.point_on(entity, stack_index.0, point) {
                Some(flat) if is_tilted => {
                    let moved = Affine2::from_translation(point - flat) * transform.affine();
                    masked.moved.push((entity, std::mem::replace(transform.bypass_change_detection(), moved.into())));
                }
                Some(_) => {}
                None => {
                    let radius = &mut node.bypass_change_detection().border_radius;
                    masked.hidden.push((entity, std::mem::replace(radius, CONTAINS_NOTHING)));
                }
            }
        }
    }
}

pub(crate) fn restore_masked(
    mut masked: ResMut<Masked>,
    mut nodes: Query<(&mut ComputedNode, &mut UiGlobalTransform)>,
) {
    for (entity, radius) in masked.hidden.drain(..) {
        if let Ok((mut node, _)) = nodes.get_mut(entity) {
            node.bypass_change_detection().border_radius = radius;
        }
    }
    for (entity, laid_out) in masked.moved.drain(..) {
        if let Ok((_, mut transform)) = nodes.get_mut(entity) {
            *transform.bypass_change_detection() = laid_out;
        }
    }
}
