//! Draws inside Bevy's own UI pass. Only this module, picking and the tree know Bevy's internals.
//!
//! Once Bevy has sorted a camera's UI entries, and before it batches them:
//!
//! 1. `pieces` merges them with the segments that the main world has painted, and finds what covers each.
//! 2. `groups` sorts the pieces into isolated groups, looks and the sources of drawn masks.
//! 3. `plan` leaves to Bevy what is under no mask or look, and behind no backdrop. `compose` paints the rest into the
//!    camera's one draw list, Bevy's own items through `items`. So masks, groups and looks are the core's, and cost what
//!    they cost there.
//! 4. `phase` writes the plan back into Bevy's list:
//!
//! ```text
//! | the UI pass | skip the rest | layer 0 | layer 1 | … | what is hidden |
//! ```
//!
//! The layers are for *foreign* entries among those: a `UiMaterial`, or another plugin's. `passes` has Bevy draw those to
//! textures, which the draw list then shows.

mod compose;
mod groups;
mod items;
mod passes;
mod phase;
mod pieces;
mod plan;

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
use emberlay::{ColorSpace, DrawList, list::HostTexture};
use emberlay_wgpu::{Frame, Renderer, Target};

use self::plan::Plan;
use crate::{diagnostics::CostCounter, paint::Pictures, tree::Tree};

/// Bevy's UI shaders write linear light, whatever the target's format and the camera's `CompositingSpace` are.
const UI_SPACE: ColorSpace = ColorSpace::Linear;

pub(crate) fn plugin(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() || !app.is_plugin_added::<bevy::ui_render::UiRenderPlugin>() {
        return;
    }
    let counter = app.world().resource::<CostCounter>().clone();
    let before_ui = || (passes::draw_layers, passes::submit_passes).chain().before(ui_pass);
    let render_app = app.sub_app_mut(RenderApp);
    render_app
        .insert_resource(counter)
        .init_resource::<Tree>()
        .init_resource::<Pictures>()
        .init_resource::<items::Gradients>()
        .init_resource::<items::ImageTable>()
        .init_resource::<items::Materials>()
        .init_gpu_resource::<Gpu>()
        .add_systems(ExtractSchedule, (extract, items::extract_gradients, items::extract_samplers))
        .add_systems(Render, phase::rewrite_phases.in_set(RenderSystems::PrepareResources))
        .add_systems(Render, passes::upload.after(phase::rewrite_phases).in_set(RenderSystems::Prepare))
        .add_systems(Render, end_frame.in_set(RenderSystems::Cleanup))
        .add_systems(Core2d, before_ui().after(Core2dSystems::PostProcess))
        .add_systems(Core3d, before_ui().after(Core3dSystems::PostProcess));
    render_app.world().resource::<DrawFunctions<TransparentUi>>().write().add(passes::DrawSegment);
}

/// All that belongs to the device. Bevy makes it anew when the device is lost.
#[derive(Resource)]
struct Gpu {
    renderer: Renderer,
    /// By the camera's entity in the main world.
    views: EntityHashMap<View>,
    /// Bevy's images and our layers, which the renderer knows for this frame.
    host_textures: Vec<HostTexture>,
}

#[derive(Default)]
struct View {
    plan: Plan,
    /// For a painter that is only asked what masks leave.
    probed: DrawList,
    /// `None` while the camera has nothing of ours.
    target: Option<Target>,
    /// Whether a backdrop sees the camera's 2D or 3D view. The list then waits for that to be drawn.
    reads_view: bool,
    frame: Frame,
    /// Those of the list's layers and models, until they are submitted.
    passes: Option<wgpu::CommandBuffer>,
    /// One for each of the plan's.
    layers: Vec<wgpu::TextureView>,
}

impl FromWorld for Gpu {
    fn from_world(world: &mut World) -> Self {
        let renderer = Renderer::new(world.resource::<RenderDevice>().wgpu_device(), world.resource::<RenderQueue>());
        Self { renderer, views: default(), host_textures: Vec::new() }
    }
}

/// The worlds trade pictures, so that nothing of an effect is copied.
fn extract(mut main: ResMut<MainWorld>, mut pictures: ResMut<Pictures>, mut tree: ResMut<Tree>) {
    std::mem::swap(&mut *pictures, &mut main.resource_mut::<Pictures>());
    tree.copy_from(main.resource::<Tree>());
}

fn end_frame(gpu: ResMut<Gpu>, counter: Res<CostCounter>) {
    let Gpu { renderer, views, host_textures } = gpu.into_inner();
    views.values_mut().for_each(|view| view.passes = None);
    host_textures.drain(..).for_each(|name| renderer.remove_host_texture(name));
    let mut costs = counter.costs();
    costs.last_frame = std::mem::take(&mut costs.so_far);
}
