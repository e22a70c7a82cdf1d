//! Draws inside Bevy's own UI pass. Only this module, picking and the tree know Bevy's internals.
//!
//! Once Bevy has sorted a camera's UI items, and before it batches them:
//!
//! 1. `pieces` merges them with our segments, and finds what each covers and what its masks do to it.
//! 2. `steps` moves pieces that do not overlap together, into as few steps as it can.
//! 3. `plan` turns steps into commands and layers, and `phase` writes those back into Bevy's list:
//!
//! ```text
//! | the UI pass | skip the rest | layer 0 | layer 1 | … | what is hidden |
//! ```
//!
//! Then `passes` draws each layer's part of that list to a texture, before the UI pass shows it through the masks.

mod passes;
mod phase;
mod pieces;
mod plan;
mod steps;

use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy::{
    core_pipeline::{Core2d, Core2dSystems, Core3d, Core3dSystems},
    ecs::entity::EntityHashMap,
    prelude::*,
    render::{
        GpuResourceAppExt, MainWorld, Render, RenderApp, RenderSystems,
        render_phase::DrawFunctions,
        renderer::{RenderDevice, RenderQueue},
    },
    ui_render::{TransparentUi, ui_pass},
};
use emberlay::{
    ColorSpace,
    list::{Encoding, HostTexture, TexelAlpha},
};
use emberlay_wgpu::{Frame, Renderer};

use self::plan::Plan;
use crate::{diagnostics::CostCounter, paint::Pictures, tree::Tree};

/// Bevy's UI shaders write linear light, whatever the target's format and the camera's `CompositingSpace` are.
const UI_SPACE: ColorSpace = ColorSpace::Linear;

/// Layers grow in steps of this many pixels, so that one that changes a little finds its texture again.
const LAYER_STEP: u32 = 128;

/// The size of a layer that holds this many pixels of a viewport.
///
/// A device's largest texture is a multiple of the step too, so a layer fits wherever the viewport does.
pub(crate) fn layer_size(pixels: UVec2) -> UVec2 {
    pixels.map(|side| side.next_multiple_of(LAYER_STEP))
}

/// The image by which a draw list reads a layer.
pub(crate) fn layer_image(layer: HostTexture) -> emberlay::Image {
    emberlay::Image::from_host(layer, Encoding::new(UI_SPACE, TexelAlpha::Premultiplied))
}

pub(crate) fn plugin(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() || !app.is_plugin_added::<bevy::ui_render::UiRenderPlugin>() {
        return;
    }
    let counter = app.world().resource::<CostCounter>().clone();
    let before_ui = || (passes::upload, passes::draw_layers).chain().before(ui_pass);
    let render_app = app.sub_app_mut(RenderApp);
    render_app
        .insert_resource(counter)
        .init_resource::<Tree>()
        .init_resource::<Pictures>()
        .init_gpu_resource::<Gpu>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, phase::rewrite_phases.in_set(RenderSystems::PrepareResources))
        .add_systems(Render, end_frame.in_set(RenderSystems::Cleanup))
        .add_systems(Core2d, before_ui().after(Core2dSystems::PostProcess))
        .add_systems(Core3d, before_ui().after(Core3dSystems::PostProcess));
    render_app.world().resource::<DrawFunctions<TransparentUi>>().write().add(passes::DrawCommand);
}

/// All that belongs to the device. Bevy makes it anew when the device is lost.
#[derive(Resource)]
struct Gpu {
    /// Late composites are prepared between Bevy's passes, which only lend the world.
    renderer: Mutex<Renderer>,
    /// By the camera's entity in the main world.
    views: EntityHashMap<View>,
    /// Bevy's images and our layers, which the renderer knows for this frame.
    host_textures: Vec<HostTexture>,
}

#[derive(Default)]
struct View {
    plan: Plan,
    content: Frame,
    composites: Frame,
    late_composites: Vec<Mutex<Frame>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl FromWorld for Gpu {
    fn from_world(world: &mut World) -> Self {
        let renderer = Renderer::new(world.resource::<RenderDevice>().wgpu_device(), world.resource::<RenderQueue>());
        Self { renderer: Mutex::new(renderer), views: default(), host_textures: Vec::new() }
    }
}

/// The worlds trade pictures, so that nothing of an effect is copied.
fn extract(mut main: ResMut<MainWorld>, mut pictures: ResMut<Pictures>, mut tree: ResMut<Tree>) {
    std::mem::swap(&mut *pictures, &mut main.resource_mut::<Pictures>());
    tree.copy_from(main.resource::<Tree>());
}

fn end_frame(gpu: ResMut<Gpu>, counter: Res<CostCounter>) {
    let Gpu { renderer, host_textures, .. } = gpu.into_inner();
    host_textures.drain(..).for_each(|name| lock(renderer).remove_host_texture(name));
    let mut costs = counter.costs();
    costs.last_frame = std::mem::take(&mut costs.so_far);
}
