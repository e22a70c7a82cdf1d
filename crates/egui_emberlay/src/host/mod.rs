//! Everything that depends on how egui runs a pass and how egui-wgpu draws it.
//!
//! A view leaves a [`Mark`] among egui's shapes, which egui then orders, clips and transforms as it does the rest. When
//! the pass is over, the marks are painted into one draw list, and each run of them becomes one paint callback.

mod compose;
mod gpu;
mod marks;

use std::sync::Arc;

use egui::{Context, FullOutput, Ui, ViewportId, ViewportIdMap, mutex::Mutex};
use egui_wgpu::RenderState;
use emberlay::Viewport;
use emberlay_wgpu::Target;

pub(crate) use self::{
    gpu::{Gpu, Picture},
    marks::{Item, Mark, Scope, Slot},
};
use crate::{ToEmberlay, state::States};

/// Lets Emberlay draw in this context. Until then its views take their space and play, but show nothing.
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
    /// Views and bursts that have state.
    pub views: usize,
    /// Live particles, out of sight too.
    pub particles: usize,
    /// Emberlay's draw calls, without those of previews.
    pub draw_calls: u32,
}

/// What the last pass of the present viewport held and cost.
pub fn stats(ctx: &Context) -> Stats {
    let id = ctx.viewport_id();
    with(ctx, |host| host.windows.get(&id).map(|window| window.stats).unwrap_or_default())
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
    /// egui has left a viewport by the time that it hands over its output.
    ended: Option<Pass>,
    has_warned: bool,
}

/// One of egui's viewports.
#[derive(Default)]
struct Window {
    states: States,
    output: Arc<Mutex<gpu::Output>>,
    stats: Stats,
}

impl Window {
    fn forget_device(&mut self) {
        self.output = Arc::default();
        self.states.forget_pictures();
    }
}

struct Pass {
    id: ViewportId,
    viewport: Viewport,
}

impl Pass {
    fn of(ctx: &Context) -> Self {
        let scale = ctx.pixels_per_point();
        let size = (ctx.viewport_rect().max.to_emberlay() * scale).round().as_uvec2();
        let time = ctx.input(|input| input.time) as f32;
        Self { id: ctx.viewport_id(), viewport: Viewport::new(size.x, size.y).with_scale(scale).with_time(time) }
    }
}

impl egui::Plugin for Host {
    fn debug_name(&self) -> &'static str {
        "Emberlay"
    }

    fn on_begin_pass(&mut self, ui: &mut Ui) {
        // Letting go of the last frame's geometry lets the effects write into the same memory.
        if let Some(window) = self.windows.get(&ui.ctx().viewport_id()) {
            window.output.lock().list.clear();
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        let pass = Pass::of(ui.ctx());
        if let Some(window) = self.windows.get_mut(&pass.id) {
            crate::widgets::show_bursts(ui.ctx(), &mut window.states);
        }
        self.ended = Some(pass);
    }

    fn output_hook(&mut self, ctx: &Context, output: &mut FullOutput) {
        let pass = self.ended.take().unwrap_or_else(|| Pass::of(ctx));
        self.windows.retain(|id, _| *id == pass.id || output.viewport_output.contains_key(id));
        let window = self.windows.entry(pass.id).or_default();
        let moves = compose::compose(ctx, &mut output.shapes, pass.viewport, window, self.gpu.as_ref());
        window.states.end_pass();

        let draw_calls = window.output.lock().list.batches().len() as u32;
        window.stats = Stats { views: window.states.len(), particles: window.states.particles(), draw_calls };
        if draw_calls > 0 && self.gpu.is_none() && !std::mem::replace(&mut self.has_warned, true) {
            log::warn!("Emberlay's views show nothing until egui_emberlay::install is called");
        }
        if moves {
            ctx.request_repaint_of(pass.id);
            // The output was made before that request.
            output.viewport_output.entry(pass.id).and_modify(|own| own.repaint_delay = std::time::Duration::ZERO);
        }
    }
}
