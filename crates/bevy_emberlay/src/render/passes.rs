//! Uploads a camera's lists, draws its layers, and carries out commands inside Bevy's passes.

use bevy::{
    prelude::*,
    render::{
        render_phase::{Draw, DrawError, PhaseItemExtraIndex, TrackedRenderPass, ViewSortedRenderPhases},
        renderer::{RenderContext, ViewQuery},
        view::ExtractedView,
    },
    ui_render::{TransparentUi, UiCameraView},
};
use emberlay::DrawList;
use emberlay_wgpu::{Frame, Renderer, Target};

use super::{
    Gpu, UI_SPACE, View, lock,
    plan::{Command, Entry},
};
use crate::{diagnostics::CostCounter, paint::Pictures};

pub(super) fn upload(
    camera: ViewQuery<&UiCameraView>,
    ui_views: Query<&ExtractedView>,
    gpu: ResMut<Gpu>,
    mut pictures: ResMut<Pictures>,
    counter: Res<CostCounter>,
    mut context: RenderContext,
) {
    let Gpu { renderer, views, .. } = gpu.into_inner();
    let Ok(view) = ui_views.get(camera.into_inner().0) else { return };
    let camera = view.retained_view_entity.main_entity.id();
    let Some(View { plan, content, composites, .. }) = views.get_mut(&camera) else { return };
    let mut nothing = DrawList::default();
    let painted = pictures.by_camera.get_mut(&camera).map_or(&mut nothing, |picture| &mut picture.list);
    for (list, frame) in [(painted, content), (&mut plan.composites, composites)] {
        if list.draws().is_empty() {
            // Lets go of its images and memory.
            *frame = default();
            continue;
        }
        prepare(&mut lock(renderer), &mut context, list, view, frame, &counter);
        // Effects can write their geometry again, instead of making a copy.
        list.clear();
    }
}

fn prepare(
    renderer: &mut Renderer,
    context: &mut RenderContext,
    list: &DrawList,
    view: &ExtractedView,
    frame: &mut Frame,
    counter: &CostCounter,
) {
    let target = Target::new(view.target_format).with_color_space(UI_SPACE);
    match renderer.prepare(context.command_encoder(), list, target, frame) {
        Ok(stats) => {
            let cost = &mut counter.costs().so_far;
            // The list's last pass is Bevy's own.
            cost.passes += stats.passes.saturating_sub(1);
            cost.uploaded_bytes += stats.uploaded_bytes;
        }
        Err(error) => error_once!("effects and masks cannot be drawn: {error}"),
    }
}

pub(super) fn draw_layers(world: &World, camera: ViewQuery<&UiCameraView>, mut context: RenderContext) {
    let ui_view = camera.into_inner().0;
    let Some((view, ours)) = find_view(world, ui_view) else { return };
    let phases = world.resource::<ViewSortedRenderPhases<TransparentUi>>();
    let Some(phase) = phases.get(&view.retained_view_entity) else { return };
    let (size, mut bevy_draw_calls) = (view.viewport.zw().as_vec2(), count_bevy_calls(phase.items.values()));
    for layer in &ours.plan.layers {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store: wgpu::StoreOp::Store };
        let attachment =
            wgpu::RenderPassColorAttachment { view: &layer.texture, depth_slice: None, resolve_target: None, ops };
        let mut pass = context.begin_tracked_render_pass(wgpu::RenderPassDescriptor {
            label: Some("emberlay masked nodes"),
            color_attachments: &[Some(attachment)],
            ..default()
        });
        pass.set_viewport(-layer.origin.x, -layer.origin.y, size.x, size.y, 0.0, 1.0);
        if let Err(error) = phase.render_range(&mut pass, world, ui_view, layer.entries.clone()) {
            error_once!("masked nodes cannot be drawn: {error}");
        }
        drop(pass);
        if let Some(index) = layer.late_composite {
            let (list, frame) = (&ours.plan.late_composites[index], &mut lock(&ours.late_composites[index]));
            prepare(&mut lock(&world.resource::<Gpu>().renderer), &mut context, list, view, frame, world.resource());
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

pub(super) struct DrawCommand;

impl Draw<TransparentUi> for DrawCommand {
    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        view: Entity,
        item: &TransparentUi,
    ) -> Result<(), DrawError> {
        let (_, ours) = find_view(world, view).ok_or(DrawError::ViewEntityNotFound)?;
        let PhaseItemExtraIndex::DynamicOffset(index) = item.extra_index else { return Ok(()) };
        let Some(Entry::Command(command)) = ours.plan.entries.get(index as usize) else { return Ok(()) };
        let draw_calls = match command {
            Command::Content(segments) => ours.content.paint_segments(pass.wgpu_pass(), segments.clone()),
            Command::Composite(segment) => ours.composites.paint_segments(pass.wgpu_pass(), *segment..=*segment),
            &Command::LateComposite(index, segment) => {
                lock(&ours.late_composites[index]).paint_segments(pass.wgpu_pass(), segment..=segment)
            }
            Command::Scissor(rect) => {
                pass.set_scissor_rect(rect.min.x, rect.min.y, rect.width(), rect.height());
                0
            }
            Command::Skip(_) => 0,
        };
        world.resource::<CostCounter>().costs().so_far.draw_calls += draw_calls;
        Ok(())
    }
}
