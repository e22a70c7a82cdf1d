//! Apps run by egui_kittest, and drawn by egui's own wgpu renderer.

mod backdrops;
#[cfg(feature = "fs")]
mod files;
mod filters;
mod keeping;
mod lifetime;
mod likeness;
mod masks;
mod motions;
mod passes;
mod placing;
#[cfg(feature = "scene")]
mod scenes;
mod sharing;
mod soft;
mod tilts;
mod views;

use std::sync::{Mutex, MutexGuard, PoisonError};

use egui::{Color32, Pos2, Rect, Response, Sense, Ui, UiBuilder, pos2, vec2};
use egui_kittest::{Harness, wgpu::WgpuTestRenderer};
use emberlay::{
    Color, Image, MaterialDesc, Resources,
    effect::EffectAsset,
    particles::{Emitter, Space},
};

use crate::prelude::*;

const FRAME: f32 = 1.0 / 60.0;
const BLACK: [u8; 3] = [0; 3];
const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// An app of 200 by 200 points on black.
struct App<'a, State = ()> {
    harness: Harness<'a, State>,
    gpu: egui_wgpu::RenderState,
    /// Some drivers fail when several devices are opened at once.
    _turn: MutexGuard<'static, ()>,
}

impl<'a> App<'a> {
    fn new(mut show: impl FnMut(&mut Ui) + 'a) -> Self {
        Self::with_state((), move |ui, ()| show(ui))
    }
}

impl<'a, State> App<'a, State> {
    fn with_state(state: State, show: impl FnMut(&mut Ui, &mut State) + 'a) -> Self {
        Self::drawing_to(wgpu::TextureFormat::Rgba8Unorm, state, show)
    }

    fn drawing_to(format: wgpu::TextureFormat, state: State, mut show: impl FnMut(&mut Ui, &mut State) + 'a) -> Self {
        static GPU: Mutex<()> = Mutex::new(());
        let turn = GPU.lock().unwrap_or_else(PoisonError::into_inner);
        let setup = egui_kittest::wgpu::default_wgpu_setup();
        // Predictable filtering would ignore a texture's options.
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut gpu = egui_kittest::wgpu::create_render_state(setup, options);
        if gpu.target_format != format {
            gpu.target_format = format;
            *gpu.renderer.write() = egui_wgpu::Renderer::new(&gpu.device, format, options);
        }
        let builder = Harness::builder().with_size([200.0, 200.0]).with_step_dt(FRAME).with_max_steps(3);
        let whole = move |ui: &mut Ui, state: &mut State| {
            let screen = ui.ctx().viewport_rect();
            ui.painter().rect_filled(screen, 0, Color32::BLACK);
            show(&mut ui.new_child(UiBuilder::new().max_rect(screen)), state);
        };
        let harness = builder.renderer(WgpuTestRenderer::from_render_state(gpu.clone())).build_ui_state(whole, state);
        crate::install(&harness.ctx, &gpu);
        Self { harness, gpu, _turn: turn }
    }

    fn state(&mut self) -> &mut State {
        self.harness.state_mut()
    }

    /// Zooms, and keeps the size in points.
    fn set_scale(&mut self, pixels_per_point: f32) {
        let size = self.harness.ctx.viewport_rect().size();
        self.harness.set_pixels_per_point(pixels_per_point).step();
        self.harness.set_size(size).step();
    }

    fn play(&mut self, seconds: f32) {
        self.harness.run_steps((seconds / FRAME).round() as usize);
    }

    /// The picture after a few frames, in which egui's layout settles.
    fn picture(&mut self) -> Picture {
        self.harness.run_steps(3);
        Picture(self.harness.render().unwrap())
    }

    /// The picture of the next frame.
    fn next_picture(&mut self) -> Picture {
        self.harness.step();
        Picture(self.harness.render().unwrap())
    }

    /// Runs one frame at this time of egui's clock.
    fn step_to(&mut self, seconds: f64) {
        self.harness.input_mut().time = Some(seconds);
        self.harness.step();
        self.harness.input_mut().time = None;
    }

    fn picture_at(&mut self, seconds: f64) -> Picture {
        self.step_to(seconds);
        Picture(self.harness.render().unwrap())
    }

    /// The render passes that the next frame adds to egui's.
    fn next_passes(&mut self) -> u32 {
        self.next_picture();
        self.stats().passes
    }

    fn click(&mut self, at: Pos2) {
        self.harness.hover_at(at);
        self.harness.drag_at(at);
        self.harness.drop_at(at);
        self.harness.run_steps(2);
    }

    fn wants_repaint(&mut self) -> bool {
        self.harness.run_steps(4);
        self.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay.is_zero()
    }

    fn stats(&self) -> crate::Stats {
        crate::stats(&self.harness.ctx)
    }
}

#[derive(PartialEq)]
struct Picture(image::RgbaImage);

impl Picture {
    fn at(&self, x: u32, y: u32) -> [u8; 3] {
        let [r, g, b, _] = self.0.get_pixel(x, y).0;
        [r, g, b]
    }

    #[track_caller]
    fn assert_near(&self, x: u32, y: u32, expected: [f32; 3]) {
        let found = self.at(x, y);
        let is_near = found.iter().zip(expected).all(|(&found, expected)| (f32::from(found) - expected).abs() <= 2.0);
        assert!(is_near, "({x}, {y}) is {found:?}, not {expected:?}");
    }

    #[track_caller]
    fn assert_like(&self, expected: &Self) {
        for (x, y, _) in expected.0.enumerate_pixels() {
            self.assert_near(x, y, expected.at(x, y).map(f32::from));
        }
    }

    /// The pixels' box around all that has this colour.
    fn bounds_of(&self, color: [u8; 3]) -> Rect {
        let pixels = self.0.enumerate_pixels().filter(|(_, _, pixel)| pixel.0[..3] == color);
        pixels.fold(Rect::NOTHING, |bounds, (x, y, _)| bounds.union(xywh(x as f32, y as f32, 1.0, 1.0)))
    }
}

fn xywh(x: f32, y: f32, width: f32, height: f32) -> Rect {
    Rect::from_min_size(pos2(x, y), vec2(width, height))
}

/// A widget that paints nothing.
fn widget(ui: &mut Ui, rect: Rect) -> Response {
    ui.interact(rect, ui.id().with([rect.min.x as i32, rect.min.y as i32]), Sense::click())
}

/// A `Ui` that begins at this box.
fn at(ui: &mut Ui, rect: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect))
}

/// Fills a box, and takes its space.
fn block(ui: &mut Ui, rect: Rect, color: Color32) -> Response {
    ui.painter().rect_filled(rect, 0, color);
    ui.allocate_rect(rect, Sense::click())
}

/// A filled box with a look.
fn card(ui: &mut Ui, rect: Rect, color: Color32, look: impl Into<UiLook>) -> Response {
    at(ui, rect).with_look(look, |ui| block(ui, rect, color)).inner
}

/// A red copy of the picture's shape, moved this far.
fn hard_shadow(x: f32, y: f32) -> emberlay::look::Shadow {
    emberlay::look::Shadow::new().offset(glam::vec2(x, y)).blur(0.0).color(Color::hex(0xff0000))
}

/// The share of a Gaussian blur that lies more than this many deviations to one side.
fn gaussian_tail(deviations: f32) -> f32 {
    const STEP: f32 = 0.01;
    let density = |at: f32| (-at * at / 2.0).exp() / std::f32::consts::TAU.sqrt();
    (0..1600).map(|step| density(deviations + (step as f32 + 0.5) * STEP) * STEP).sum()
}

fn blue_widget(ui: &mut Ui, rect: Rect) -> Response {
    ui.painter().rect_filled(rect, 0, Color32::BLUE);
    widget(ui, rect)
}

/// One red square particle, which stands still for a long time.
fn square_emitter(side: f32) -> Emitter {
    let material = MaterialDesc::new().texture("white");
    Emitter::named("square").once(1).speed(0).lifetime(100).size(side).color(Color::hex(0xff0000)).material(material)
}

fn compile(emitter: Emitter) -> EffectAsset {
    let mut resources = Resources::default();
    resources.insert_image("white", Image::from_rgba8(1, 1, &[255; 4]).unwrap());
    EffectAsset::new(emitter, &resources).unwrap()
}

fn square(side: f32) -> EffectAsset {
    compile(square_emitter(side))
}

fn world_square(side: f32) -> EffectAsset {
    compile(square_emitter(side).space(Space::World))
}

fn window(ui: &Ui, name: &str, at: Pos2, show: impl FnOnce(&mut Ui)) {
    egui::Area::new(egui::Id::new(name)).fixed_pos(at).fade_in(false).show(ui.ctx(), show);
}
