//! Draws a camera's layers, uploads its list, and draws the list's segments inside Bevy's pass.

use bevy::{
    prelude::*,
    render::{
        render_phase::{Draw, DrawError, PhaseItemExtraIndex, TrackedRenderPass, ViewSortedRenderPhases},
        renderer::{RenderContext, RenderDevice, ViewQuery},
        view::ExtractedView,
    },
    ui_render::{TransparentUi, UiCameraView},
};

use super::{Gpu, View, plan::Entry};
use crate::{
    diagnostics::CostCounter,
    paint::{Picture, Pictures},
};

/// Runs beside Bevy's own preparation. The passes that it records wait for their camera's turn.
pub(super) fn upload(
    gpu: ResMut<Gpu>,
    mut pictures: ResMut<Pictures>,
    device: Res<RenderDevice>,
    counter: Res<CostCounter>,
) {
    let Gpu { renderer, views, .. } = gpu.into_inner();
    for (camera, Picture { list, .. }) in &mut pictures.by_camera {
        let Some(View { target: Some(target), frame, passes, .. }) = views.get_mut(camera) else { continue };
        if list.draws().is_empty() {
            // Lets go of its images and memory.
            *frame = default();
        } else {
            let mut encoder = device.create_command_encoder(&default());
            match renderer.prepare(&mut encoder, list, *target, frame) {
                Ok(stats) => {
                    let cost = &mut counter.costs().so_far;
                    // The list's last pass is Bevy's own.
                    cost.passes += stats.passes.saturating_sub(1);
                    cost.uploaded_bytes += stats.uploaded_bytes;
                }
                Err(error) => error_once!("effects and masks cannot be drawn: {error}"),
            }
            *passes = Some(encoder.finish());
        }
        // Effects can write their geometry again, instead of making a copy.
        list.clear();
    }
}

/// Comes after the layers, and after the cameras before this one, whose pictures the passes may read.
pub(super) fn submit_passes(
    camera: ViewQuery<&UiCameraView>,
    ui_views: Query<&ExtractedView>,
    mut gpu: ResMut<Gpu>,
    mut context: RenderContext,
) {
    let Ok(view) = ui_views.get(camera.into_inner().0) else { return };
    let ours = gpu.views.get_mut(&view.retained_view_entity.main_entity.id());
    if let Some(passes) = ours.and_then(|ours| ours.passes.take()) {
        context.add_command_buffer(passes);
    }
}

pub(super) fn draw_layers(world: &World, camera: ViewQuery<&UiCameraView>, mut context: RenderContext) {
    let ui_view = camera.into_inner().0;
    let Some((view, ours)) = find_view(world, ui_view) else { return };
    let phases = world.resource::<ViewSortedRenderPhases<TransparentUi>>();
    let Some(phase) = phases.get(&view.retained_view_entity) else { return };
    let (size, mut bevy_draw_calls) = (view.viewport.zw().as_vec2(), count_bevy_calls(phase.items.values()));
    for (layer, texture) in ours.plan.layers.iter().zip(&ours.layers) {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store: wgpu::StoreOp::Store };
        let attachment =
            wgpu::RenderPassColorAttachment { view: texture, depth_slice: None, resolve_target: None, ops };
        let mut pass = context.begin_tracked_render_pass(wgpu::RenderPassDescriptor {
            label: Some("emberlay masked materials"),
            color_attachments: &[Some(attachment)],
            ..default()
        });
        pass.set_viewport(-layer.origin.x, -layer.origin.y, size.x, size.y, 0.0, 1.0);
        if let Err(error) = phase.render_range(&mut pass, world, ui_view, layer.entries.clone()) {
            error_once!("masked materials cannot be drawn: {error}");
        }
        bevy_draw_calls += count_bevy_calls(phase.items[layer.entries.clone()].values());
    }
    let cost = &mut world.resource::<CostCounter>().costs().so_far;
    cost.passes += ours.plan.layers.len() as u32;
    cost.bevy_draw_calls += bevy_draw_calls;
}

/// Goes through the items as Bevy's draw loop does.
fn count_bevy_calls<'a>(mut items: impl Iterator<Item = &'a TransparentUi>) -> u32 {
    let mut calls = 0;
    while let Some(item) = items.next() {
        calls += u32::from(!item.batch_range.is_empty() && item.entity.0 != Entity::PLACEHOLDER);
        if let Some(last_skipped) = item.batch_range.len().checked_sub(2) {
            items.nth(last_skipped);
        }
    }
    calls
}

fn find_view(world: &World, ui_view: Entity) -> Option<(&ExtractedView, &View)> {
    let view = world.get::<ExtractedView>(ui_view)?;
    Some((view, world.resource::<Gpu>().views.get(&view.retained_view_entity.main_entity.id())?))
}

pub(super) struct DrawSegment;

impl Draw<TransparentUi> for DrawSegment {
    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        view: Entity,
        item: &TransparentUi,
    ) -> Result<(), DrawError> {
        let (_, ours) = find_view(world, view).ok_or(DrawError::ViewEntityNotFound)?;
        let PhaseItemExtraIndex::DynamicOffset(index) = item.extra_index else { return Ok(()) };
        let Some(&Entry::Paint(segment)) = ours.plan.entries.get(index as usize) else { return Ok(()) };
        let draw_calls = ours.frame.paint_segments(pass.wgpu_pass(), segment..=segment);
        world.resource::<CostCounter>().costs().so_far.draw_calls += draw_calls;
        Ok(())
    }
}
