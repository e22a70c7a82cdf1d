//! Everything that depends on how egui runs a pass and how egui-wgpu draws it.
//!
//! A view leaves a [`Mark`] among egui's shapes, which egui then orders, clips and transforms as it does the rest. When
//! the pass is over, the marks are painted into one draw list, and each run of them becomes one paint callback. A
//! look or a mask is a pair of marks, and egui's shapes between them go into the list too.

mod compose;
mod gpu;
mod looks;
mod marks;
mod meshes;
mod native;
mod phases;
mod place;
mod textures;

use std::sync::Arc;

use egui::{Context, FullOutput, PlatformOutput, RawInput, Ui, ViewportId, ViewportIdMap, mutex::Mutex};
use egui_wgpu::RenderState;
use emberlay::{Viewport, effect::EffectPlayer};
use emberlay_wgpu::Target;

pub(crate) use self::{
    gpu::{Gpu, Picture},
    looks::LookScope,
    marks::{Item, Mark, Scope, Slot},
};
use crate::{
    ToEmberlay,
    state::{State, States},
};

/// Lets Emberlay draw in this context. Until then its views take their space and play, but show nothing, and
/// looks and masks leave egui's shapes as they are.
///
/// With eframe, call it where the app is made:
///
/// ```no_run
/// # fn create(creation: &eframe::CreationContext) -> Option<()> {
/// egui_emberlay::install(&creation.egui_ctx, creation.wgpu_render_state.as_ref()?);
/// # None }
/// ```
pub fn install(ctx: &Context, render_state: &RenderState) {
    install_for(ctx, render_state, Target::new(render_state.target_format));
}

/// Like [`install`], for an egui that draws with multisampling, or with a depth or stencil buffer.
pub fn install_for(ctx: &Context, render_state: &RenderState, target: Target) {
    with(ctx, |host| {
        host.gpu = Some(Gpu::new(render_state, target));
        host.windows.values_mut().for_each(|window| window.forget_device());
    });
}

/// What the last pass of a viewport held and cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Views, motions and bursts that have state.
    pub views: usize,
    /// Live particles, out of sight too. Those of a shared effect count once, and those of scenes not at all.
    pub particles: usize,
    /// Emberlay's draw calls, without those of previews. Those of kept pictures count too.
    pub draw_calls: u32,
    /// The render passes that Emberlay added to egui's own when the viewport was last drawn, without those of previews.
    pub passes: u32,
}

/// What the last pass of the present viewport held and cost.
pub fn stats(ctx: &Context) -> Stats {
    let id = ctx.viewport_id();
    with(ctx, |host| {
        let stats = |window: &Window| Stats { passes: window.output.lock().passes, ..window.stats };
        host.windows.get(&id).map(stats).unwrap_or_default()
    })
}

/// Gives the state of the present viewport's views. The closure must not call back into this crate.
pub(crate) fn with_states<R>(ctx: &Context, access: impl FnOnce(&mut States, Option<&Gpu>) -> R) -> R {
    let id = ctx.viewport_id();
    with(ctx, |host| access(&mut host.windows.entry(id).or_default().states, host.gpu.as_ref()))
}

fn with<R>(ctx: &Context, access: impl FnOnce(&mut Host) -> R) -> R {
    access(&mut ctx.plugin_or_default::<Host>().lock())
}

#[derive(Default)]
struct Host {
    gpu: Option<Gpu>,
    windows: ViewportIdMap<Window>,
    /// The innermost is last. egui has left a viewport by the time that it hands over its output.
    open_passes: Vec<ViewportId>,
    has_warned: bool,
}

/// One of egui's viewports.
#[derive(Default)]
struct Window {
    parent: ViewportId,
    states: States,
    phases: phases::Phases,
    output: Arc<Mutex<gpu::Output>>,
    stats: Stats,
}

impl Window {
    fn forget_device(&mut self) {
        self.output = Arc::default();
        self.states.forget_pictures();
    }
}

impl Host {
    /// Drops the windows that a viewport's UI has stopped showing, and those whose parent has gone.
    fn close_children(&mut self, parent: ViewportId, output: &FullOutput) {
        let is_closed = |id: &ViewportId, window: &Window| {
            let is_decided = window.parent == parent || !self.windows.contains_key(&window.parent);
            *id != parent && is_decided && !output.viewport_output.contains_key(id)
        };
        let closed = self.windows.iter().filter(|(id, window)| is_closed(id, window)).map(|(&id, _)| id);
        for id in closed.collect::<Vec<_>>() {
            self.windows.remove(&id);
        }
    }

    fn payloads(&self) -> usize {
        self.windows.values().map(|window| window.states.pool.payload_count()).sum()
    }
}

fn viewport_of(ctx: &Context, id: ViewportId, scale: f32) -> Viewport {
    let (rect, time) = ctx.input_for(id, |input| (input.viewport_rect(), input.time as f32));
    let size = (rect.max.to_emberlay() * scale).round().as_uvec2();
    Viewport::new(size.x, size.y).with_scale(scale).with_time(time)
}

/// eframe runs passes without the app's UI while a window is minimised or covered, unless it has a visible child.
fn is_ui_skipped(ctx: &Context, id: ViewportId, states: &States) -> bool {
    ctx.input_for(id, |input| input.viewport().visible() == Some(false)) && states.entries.shown().next().is_none()
}

/// An app may return early from a pass that egui will run again.
fn is_discarded(ctx: &Context, output: &PlatformOutput) -> bool {
    output.requested_discard() && output.num_completed_passes < ctx.options(|options| options.max_passes.get())
}

impl egui::Plugin for Host {
    fn debug_name(&self) -> &'static str {
        "Emberlay"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        self.open_passes.push(input.viewport_id);
        // Letting go of the last frame's geometry lets the effects write into the same memory.
        if let Some(window) = self.windows.get(&input.viewport_id) {
            window.output.lock().list.clear();
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        let (ctx, id) = (ui.ctx(), ui.ctx().viewport_id());
        if let Some(window) = self.windows.get_mut(&id).filter(|window| !is_ui_skipped(ctx, id, &window.states)) {
            crate::widgets::show_bursts(ctx, &mut window.states);
        }
    }

    fn output_hook(&mut self, ctx: &Context, output: &mut FullOutput) {
        let (id, payloads) = (self.open_passes.pop().unwrap_or_else(|| ctx.viewport_id()), self.payloads());
        let window = self.windows.entry(id).or_default();
        window.parent = output.viewport_output.get(&id).map_or(window.parent, |own| own.parent);
        let viewport = viewport_of(ctx, id, output.pixels_per_point);
        let is_complete = !is_ui_skipped(ctx, id, &window.states) && !is_discarded(ctx, &output.platform_output);
        if is_complete {
            window.states.pool.begin_view();
        }
        if let Some(gpu) = &self.gpu {
            gpu.follow_textures(&output.textures_delta);
        }
        let compose::Composed { moves, draw_calls } =
            compose::compose(ctx, &mut output.shapes, viewport, window, self.gpu.as_ref());
        let moves = moves || window.states.entries.shown().any(State::is_moving);
        if is_complete {
            window.states.free_unshown();
        }
        window.states.entries.end_pass();
        window.phases.end_pass();

        let particles = window.states.pool.all_players().map(EffectPlayer::particle_count).sum();
        window.stats = Stats { views: window.states.entries.len(), particles, draw_calls, passes: 0 };
        if draw_calls > 0 && self.gpu.is_none() && !std::mem::replace(&mut self.has_warned, true) {
            log::warn!("Emberlay's views show nothing until egui_emberlay::install is called");
        }
        if is_complete {
            self.close_children(id, output);
        }
        // The app has yet to show the number that a lost payload changes.
        if moves || self.payloads() < payloads {
            ctx.request_repaint_of(id);
            // The output was made before that request.
            output.viewport_output.entry(id).and_modify(|own| own.repaint_delay = std::time::Duration::ZERO);
        }
    }
}
