//! Plans each camera's UI, and puts Bevy's list of items in that order.

use bevy::{
    ecs::system::SystemParam,
    math::FloatOrd,
    prelude::*,
    render::{
        camera::ExtractedCamera,
        render_asset::RenderAssets,
        render_phase::{DrawFunctionId, DrawFunctions, PhaseItemExtraIndex, SortedRenderPhase, ViewSortedRenderPhases},
        render_resource::CachedRenderPipelineId,
        renderer::RenderDevice,
        texture::{GpuImage, TextureCache},
        view::ExtractedView,
    },
    ui_render::{TransparentUi, UiCameraView},
};
use emberlay::{DrawList, list::HostTexture};

use super::{
    Gpu, lock,
    passes::DrawCommand,
    pieces::Extracted,
    plan::{Attachment, Command, Entry, Work},
    steps::Stepper,
};
use crate::paint::Pictures;

#[derive(SystemParam)]
pub(super) struct Textures<'w> {
    device: Res<'w, RenderDevice>,
    cache: ResMut<'w, TextureCache>,
    images: Res<'w, RenderAssets<GpuImage>>,
}

impl Textures<'_> {
    fn layer(&mut self, size: UVec2, format: wgpu::TextureFormat) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: Some("emberlay masked nodes"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        wgpu::TextureView::clone(&self.cache.get(&self.device, descriptor).default_view)
    }
}

#[derive(SystemParam)]
pub(super) struct Phases<'w, 's> {
    phases: ResMut<'w, ViewSortedRenderPhases<TransparentUi>>,
    draw_functions: Res<'w, DrawFunctions<TransparentUi>>,
    cameras: Query<'w, 's, (&'static UiCameraView, &'static ExtractedCamera)>,
    views: Query<'w, 's, &'static ExtractedView>,
}

pub(super) fn rewrite_phases(
    gpu: ResMut<Gpu>,
    mut all: Phases,
    mut textures: Textures,
    extracted: Extracted,
    pictures: Res<Pictures>,
    mut scratch: Local<DrawList>,
) {
    let Gpu { renderer, views, host_textures } = gpu.into_inner();
    let mut share = |name: HostTexture, texture: &wgpu::TextureView| {
        lock(renderer).set_host_texture(name, texture);
        host_textures.push(name);
    };
    for &(name, image) in &pictures.host_textures {
        if let Some(image) = textures.images.get(image).filter(|image| image.size_2d() == name.size) {
            share(name, &image.texture_view);
        }
    }

    let (covers, draw_function) = (&extracted.tree.covers, all.draw_functions.read().id::<DrawCommand>());
    let mut earlier = std::mem::take(views);
    for (ui_view, camera) in &all.cameras {
        let (Ok(view), Some(target_size)) = (all.views.get(ui_view.0), camera.physical_target_size) else { continue };
        let Some(phase) = all.phases.get_mut(&view.retained_view_entity) else { continue };
        let main_camera = view.retained_view_entity.main_entity.id();
        let picture = pictures.by_camera.get(&main_camera);
        let ours = views.entry(main_camera).or_insert_with(|| earlier.remove(&main_camera).unwrap_or_default());
        if covers.is_empty() && picture.is_none_or(|picture| picture.list.draws().is_empty()) {
            ours.plan = default();
            ours.late_composites.clear();
            continue;
        }

        let size = view.viewport.zw();
        let pieces = extracted.pieces(phase.items.values(), picture, emberlay::Rect::from_size(size.as_vec2()));
        let mut stepper = Stepper { covers, size, scratch: &mut scratch, source_steps: default() };
        let work = Work {
            steps: &stepper.steps(&pieces, None),
            source_steps: &stepper.source_steps,
            viewport: size,
            attachment: Attachment { size: target_size, offset: view.viewport.xy().as_vec2() },
            bevy_items: phase.items.len(),
        };
        ours.plan.build(work, &extracted.tree, &mut |name| {
            let texture = textures.layer(name.size, view.target_format);
            share(name, &texture);
            texture
        });
        ours.late_composites.resize_with(ours.plan.late_composites.len(), default);
        rewrite(phase, &ours.plan.entries, draw_function);
    }
}

/// Hidden items go to the end rather than out, since another plugin may keep its items from frame to frame.
fn rewrite(phase: &mut SortedRenderPhase<TransparentUi>, entries: &[Entry], draw_function: DrawFunctionId) {
    let mut items: Vec<_> = phase.items.drain(..).map(Some).collect();
    for (index, entry) in (0..).zip(entries) {
        match entry {
            Entry::Bevy(index) => phase.items.extend(items[*index].take()),
            Entry::Command(command) => phase.add_transient(TransparentUi {
                sort_key: FloatOrd(0.0),
                // Only a key, which no item of a real entity has.
                entity: (Entity::PLACEHOLDER, Entity::from_raw_u32(index).unwrap_or(Entity::PLACEHOLDER).into()),
                pipeline: CachedRenderPipelineId::INVALID,
                draw_function,
                // Bevy's draw loop moves on by the length of this range.
                batch_range: 0..if let Command::Skip(count) = command { 1 + *count as u32 } else { 1 },
                extra_index: PhaseItemExtraIndex::DynamicOffset(index),
                index: usize::MAX,
                indexed: false,
            }),
        }
    }
    phase.items.extend(items.into_iter().flatten());
}
