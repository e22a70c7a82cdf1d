//! The native window.

mod start;

use egui::{IconData, Ui, ViewportBuilder};
use emberlay::{Color, ColorSpace, DrawList, Paint, Painter, Pixmap, Rect, RoundedRect, Viewport};

pub use self::start::{Start, ViewerOptions};
use crate::{system::desktop::fonts, ui::App};

/// In points. The smallest size still fits the bars and both side panels.
const SIZE: [f32; 2] = [1360.0, 820.0];
const MIN_SIZE: [f32; 2] = [900.0, 480.0];

/// Why the window did not open.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    /// There is no display server.
    #[error("there is no display to open a window on")]
    NoDisplay,
    /// wgpu has no adapter that can present to the window.
    #[error("no graphics adapter can draw in a window here")]
    NoAdapter,
    /// Another cause, in eframe's words.
    #[error("the window did not open: {0}")]
    Other(String),
}

/// Opens the viewer or the editor, and returns when its window is closed. Call this on the main thread.
pub fn run(options: ViewerOptions) -> Result<(), WindowError> {
    let viewport = ViewportBuilder::default()
        .with_title("Emberlay")
        .with_app_id("emberlay")
        .with_icon(icon())
        .with_inner_size(SIZE)
        .with_min_inner_size(MIN_SIZE);
    // Dithering would change the colours that an artist is judging.
    let native = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let create = Box::new(|creation: &eframe::CreationContext| {
        let ctx = &creation.egui_ctx;
        egui_emberlay::install(ctx, creation.wgpu_render_state.as_ref().ok_or("eframe did not start wgpu")?);
        fonts::add_chinese_fallback(ctx);
        Ok(Box::new(App::new(ctx, options)) as Box<dyn eframe::App>)
    });
    eframe::run_native("emberlay", native, create).map_err(|error| match error {
        eframe::Error::WinitEventLoop(_) => WindowError::NoDisplay,
        eframe::Error::Wgpu(_) => WindowError::NoAdapter,
        other => WindowError::Other(other.to_string()),
    })
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

/// A spark on a dark tile.
fn icon() -> IconData {
    const SIDE: u32 = 64;
    let tile = Rect::xywh(2.0, 2.0, 60.0, 60.0);
    let mut list = DrawList::default();
    let mut painter = Painter::new(&mut list, Viewport::new(SIDE, SIDE));
    painter.fill(RoundedRect::new(tile, 14.0), Color::hex(0x18181d));
    for (name, tint) in [("builtin:glow", 0xff6a1c), ("builtin:sparkle", 0xffe0a0)] {
        if let Some(image) = emberlay::builtin::image(name) {
            painter.fill(tile, Paint::from(&image).tinted(Color::hex(tint)));
        }
    }
    painter.finish();
    let mut pixmap = Pixmap::default();
    emberlay_cpu::Renderer::new()
        .render(&list, Color::TRANSPARENT, ColorSpace::Gamma, &mut pixmap)
        .expect("the icon is small");
    IconData { rgba: pixmap.to_rgba8(), width: SIDE, height: SIDE }
}
