//! Draws a camera's layers, uploads its list, and draws the list's segments inside Bevy's pass.

use bevy::{
    prelude::*,
    render::{
        render_phase::{Draw, DrawError, PhaseItemExtraIndex, TrackedRenderPass, ViewSortedRenderPhases},
        renderer::{RenderContext, RenderDevice, ViewQuery},
        view::{ExtractedView, ViewTarget},
    },
    ui_render::{TransparentUi, UiCameraView},
};
use emberlay::DrawList;
use emberlay_wgpu::{Background, Renderer};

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
        if let Some(view) = views.get_mut(camera).filter(|view| !view.reads_view) {
            view.upload(list, &Background::Unknown, renderer, &device, &counter);
        }
    }
}

impl View {
    fn upload(
        &mut self,
        list: &mut DrawList,
        background: &Background,
        renderer: &mut Renderer,
        device: &RenderDevice,
        counter: &CostCounter,
    ) {
        let Some(target) = self.target else { return };
        if list.draws().is_empty() {
            // Lets go of its images and memory.
            self.frame = default();
        } else {
            let mut encoder = device.create_command_encoder(&default());
            match renderer.prepare_over(&mut encoder, list, target, background, &mut self.frame) {
                Ok(stats) => {
                    let cost = &mut counter.costs().so_far;
                    // The list's last pass is Bevy's own.
                    cost.passes += stats.passes.saturating_sub(1);
                    cost.uploaded_bytes += stats.uploaded_bytes;
                }
                Err(error) => error_once!("effects, masks and looks cannot be drawn: {error}"),
            }
            self.passes = Some(encoder.finish());
        }
        // Effects can write their geometry again, instead of making a copy.
        list.clear();
    }
}

/// Comes after the layers, the camera's own view and the cameras before this one, all of which the passes may read.
pub(super) fn submit_passes(
    camera: ViewQuery<(&UiCameraView, &ViewTarget)>,
    ui_views: Query<&ExtractedView>,
    gpu: ResMut<Gpu>,
    mut pictures: ResMut<Pictures>,
    counter: Res<CostCounter>,
    mut context: RenderContext,
) {
    let (ui_view, target) = camera.into_inner();
    let Ok(view) = ui_views.get(ui_view.0) else { return };
    let camera = view.retained_view_entity.main_entity.id();
    let Gpu { renderer, views, .. } = gpu.into_inner();
    let Some(ours) = views.get_mut(&camera) else { return };
    if let Some(Picture { list, .. }) = pictures.by_camera.get_mut(&camera).filter(|_| ours.reads_view) {
        ours.upload(list, &background(target, view), renderer, context.render_device(), &counter);
    }
    if let Some(passes) = ours.passes.take() {
        context.add_command_buffer(passes);
    }
}

/// Each step of post-processing swaps the target's two textures, so only now is it known which the UI is drawn on. Under
/// MSAA it is the resolved one.
fn background(target: &ViewTarget, view: &ExtractedView) -> Background {
    if !target.main_texture().usage().contains(wgpu::TextureUsages::TEXTURE_BINDING) {
        return Background::Unknown;
    }
    Background::Texture { view: wgpu::TextureView::clone(target.main_texture_view()), origin: view.viewport.xy() }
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
