//! Plans each camera's UI, and puts Bevy's list of entries in that order.

use bevy::{
    ecs::system::SystemParam,
    math::FloatOrd,
    prelude::*,
    render::{
        render_asset::RenderAssets,
        render_phase::{DrawFunctionId, DrawFunctions, PhaseItemExtraIndex, SortedRenderPhase, ViewSortedRenderPhases},
        render_resource::CachedRenderPipelineId,
        renderer::RenderDevice,
        texture::{GpuImage, TextureCache},
        view::ExtractedView,
    },
    ui_render::{TransparentUi, UiCameraView},
};
use emberlay::{Painter, Viewport};
use emberlay_wgpu::Target;

use super::{
    Gpu, UI_SPACE,
    groups::Groups,
    items::{BevyImages, ExtractedItems, ImageTable, ItemPainter, Materials, Quality},
    passes::DrawSegment,
    pieces::Pieces,
    plan::Entry,
};
use crate::{paint::Pictures, tree::Tree};

#[derive(SystemParam)]
pub(super) struct Textures<'w> {
    device: Res<'w, RenderDevice>,
    cache: ResMut<'w, TextureCache>,
    on_gpu: Res<'w, RenderAssets<GpuImage>>,
    table: ResMut<'w, ImageTable>,
}

impl Textures<'_> {
    fn layer(&mut self, size: UVec2, format: wgpu::TextureFormat) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: Some("emberlay masked materials"),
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

type UiCamera = (&'static UiCameraView, Option<&'static UiAntiAlias>, Option<&'static BoxShadowSamples>);

#[derive(SystemParam)]
pub(super) struct Phases<'w, 's> {
    phases: ResMut<'w, ViewSortedRenderPhases<TransparentUi>>,
    draw_functions: Res<'w, DrawFunctions<TransparentUi>>,
    cameras: Query<'w, 's, UiCamera, With<ExtractedView>>,
    views: Query<'w, 's, &'static ExtractedView>,
}

pub(super) fn rewrite_phases(
    gpu: ResMut<Gpu>,
    mut all: Phases,
    mut textures: Textures,
    mut pictures: ResMut<Pictures>,
    mut materials: ResMut<Materials>,
    items: ExtractedItems,
    tree: Res<Tree>,
) {
    let Gpu { renderer, views, host_textures } = gpu.into_inner();
    let draw_function = all.draw_functions.read().id::<DrawSegment>();
    let times = pictures.times;
    let mut earlier = std::mem::take(views);
    for (ui_view, anti_alias, shadow_samples) in &all.cameras {
        let Ok(view) = all.views.get(ui_view.0) else { continue };
        let Some(phase) = all.phases.get_mut(&view.retained_view_entity) else { continue };
        let camera = view.retained_view_entity.main_entity.id();
        let ours = views.entry(camera).or_insert_with(|| earlier.remove(&camera).unwrap_or_default());
        let picture = pictures.by_camera.entry(camera).or_default();
        let target = Target::new(view.target_format).with_color_space(UI_SPACE);
        // In a camera's first frame, rather than when the first effect or fade begins.
        renderer.warm_up(target, materials.shaders());
        if tree.covers.is_empty() && picture.list.draws().is_empty() {
            *ours = default();
            continue;
        }

        let viewport = Viewport::new(view.viewport.z, view.viewport.w);
        let pixels = emberlay::Rect::from_size(viewport.size.as_vec2());
        let pieces = Pieces::find(phase.items.values(), &items, &tree, camera, picture, pixels);
        let groups = Groups::new(&pieces.in_view, &tree.covers, Painter::new(&mut ours.probed, viewport));
        let quality = Quality {
            anti_alias: anti_alias.copied().unwrap_or_default(),
            shadow_samples: shadow_samples.copied().unwrap_or_default(),
            is_hdr: view.target_format == wgpu::TextureFormat::Rgba16Float,
        };
        let images = BevyImages { table: &mut textures.table, on_gpu: &textures.on_gpu };
        let item_painter = ItemPainter::new(images, &mut materials, quality);
        let painter = Painter::resume(&mut picture.list, viewport);
        ours.plan.build(&groups, &pieces.foreign, &tree, item_painter, times, painter);
        rewrite(phase, &ours.plan.entries, draw_function);

        ours.target = Some(target);
        ours.reads_view = pieces.reads_view;
        ours.layers.clear();
        for layer in &ours.plan.layers {
            let texture = textures.layer(layer.name.size, view.target_format);
            renderer.set_host_texture(layer.name, &texture);
            host_textures.push(layer.name);
            ours.layers.push(texture);
        }
    }

    let of_items = textures.table.drawn.drain().map(|(image, name)| (name, image));
    for (name, image) in of_items.chain(pictures.host_textures.iter().copied()) {
        if let Some(image) = textures.on_gpu.get(image).filter(|image| image.size_2d() == name.size) {
            renderer.set_host_texture(name, &image.texture_view);
            host_textures.push(name);
        }
    }
}

/// Bevy's items that are painted or out of view leave the phase, so that Bevy makes no vertices for them.
fn rewrite(phase: &mut SortedRenderPhase<TransparentUi>, entries: &[Entry], draw_function: DrawFunctionId) {
    let entry = |(index, &entry): (u32, &Entry)| match entry {
        Entry::Bevy(index) => {
            let item = &phase.items[index];
            TransparentUi { batch_range: item.batch_range.clone(), extra_index: item.extra_index.clone(), ..*item }
        }
        Entry::Paint(_) | Entry::Skip(_) => TransparentUi {
            sort_key: FloatOrd(0.0),
            // Only a key, which no item of a real entity has.
            entity: (Entity::PLACEHOLDER, Entity::from_raw_u32(index).unwrap_or(Entity::PLACEHOLDER).into()),
            pipeline: CachedRenderPipelineId::INVALID,
            draw_function,
            // Bevy's draw loop moves on by the length of this range.
            batch_range: 0..if let Entry::Skip(count) = entry { 1 + count as u32 } else { 1 },
            extra_index: PhaseItemExtraIndex::DynamicOffset(index),
            index: usize::MAX,
            indexed: false,
        },
    };
    let items: Vec<_> = (0..).zip(entries).map(entry).collect();
    phase.items.clear();
    for item in items {
        if item.draw_function == draw_function {
            phase.add_transient(item);
        } else {
            phase.items.insert(item.entity, item);
        }
    }
}
