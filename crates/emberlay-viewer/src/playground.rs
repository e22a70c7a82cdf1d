//! The editor in a page's canvas. `web/site/editor` starts it, and gives it what is dropped.

use std::sync::Arc;

use anyhow::Result;
use eframe::{WebOptions, WebRunner, web_sys::HtmlCanvasElement};
use egui::{Context, Event, RawInput, Ui};
use emberlay_edit::bundle::{Bundle, BundleError, MAX_BUNDLE_BYTES, MAX_BUNDLE_FILES};
use wasm_bindgen::prelude::*;

use crate::{
    system::{
        Surroundings,
        browser::{
            dropped,
            page::{self, GivenFile, KeptWork},
        },
        recovery::Orphan,
        source::Source,
    },
    ui::{App, Destination},
};

/// The editor that is running.
#[wasm_bindgen]
pub struct Playground(WebRunner);

struct Running {
    app: App,
    ctx: Context,
    /// What the page has given since the last frame.
    events: Vec<Event>,
    title: String,
}

#[wasm_bindgen]
impl Playground {
    /// Fails if there is no GPU to draw with. Nothing is shown before one of the other methods is called.
    pub async fn start(canvas: HtmlCanvasElement) -> Result<Playground, JsValue> {
        let runner = WebRunner::new();
        std::panic::set_hook(Box::new(|panic| page::stop(&panic.to_string())));
        let create = Box::new(|creation: &eframe::CreationContext| {
            let ctx = creation.egui_ctx.clone();
            let gpu = creation.wgpu_render_state.as_ref().ok_or("eframe did not start wgpu")?;
            gpu.device.set_device_lost_callback(|_, _| page::stop("the browser has taken the GPU away"));
            gpu.device.on_uncaptured_error(Arc::new(|error| page::complain(&error.to_string())));
            egui_emberlay::install(&ctx, gpu);
            let app = App::with(&ctx, Surroundings::default(), Default::default(), |_| {});
            Ok(Box::new(Running { app, ctx, events: Vec::new(), title: String::new() }) as Box<dyn eframe::App>)
        });
        // Dithering would change the colours that an artist is judging.
        runner.start(canvas, WebOptions { dithering: false, ..Default::default() }, create).await?;
        Ok(Self(runner))
    }

    /// Shows the ready pieces to start from.
    #[wasm_bindgen(js_name = showGallery)]
    pub fn show_gallery(&self) {
        self.with(|running| running.app.go(&running.ctx, Destination::Gallery));
    }

    /// Goes on with the work that this tab had before it was reloaded.
    pub fn restore(&self, copy: &KeptWork) -> Result<(), JsError> {
        let orphan = Orphan::read(copy).map_err(thrown)?;
        self.with(|running| running.app.restore(&running.ctx, orphan));
        Ok(())
    }

    /// Opens a ready effect or scene.
    #[wasm_bindgen(js_name = openPreset)]
    pub fn open_preset(&self, name: &str) {
        self.with(|running| {
            running.app.leave(&running.ctx, Destination::Edit(Source::File(format!("preset:{name}").into())))
        });
    }

    /// Opens what was shared.
    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(&self, letters: &str) -> Result<(), JsError> {
        let dropped = Bundle::from_link(letters)?;
        self.with(|running| running.app.leave(&running.ctx, Destination::Open(dropped)));
        Ok(())
    }

    /// Fails for more files or bytes than a page takes at once, so that they need not be read.
    #[wasm_bindgen(js_name = checkSize)]
    pub fn check_size(files: usize, bytes: f64) -> Result<(), JsError> {
        match (files > MAX_BUNDLE_FILES, bytes > MAX_BUNDLE_BYTES as f64) {
            (true, _) => Err(BundleError::TooMany.into()),
            (_, true) => Err(BundleError::TooLarge(MAX_BUNDLE_BYTES).into()),
            _ => Ok(()),
        }
    }

    /// Takes files that were dropped.
    pub fn take(&self, files: Vec<GivenFile>) -> Result<(), JsError> {
        let dropped = dropped::read(files).map_err(thrown)?;
        self.with(|running| running.app.take_dropped(&running.ctx, dropped));
        Ok(())
    }

    /// Pastes the clipboard's text, as its shortcut would.
    pub fn paste(&self, text: String) {
        self.with(|running| running.events.push(Event::Paste(text)));
    }

    fn with(&self, change: impl FnOnce(&mut Running)) {
        if let Some(mut running) = self.0.app_mut::<Running>() {
            change(&mut running);
            running.ctx.request_repaint();
        }
    }
}

fn thrown(error: anyhow::Error) -> JsError {
    JsError::new(&format!("{error:#}"))
}

impl eframe::App for Running {
    fn raw_input_hook(&mut self, _: &Context, input: &mut RawInput) {
        input.events.append(&mut self.events);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.app.show(ui);
        if self.app.title() != self.title {
            self.title = self.app.title().into();
            page::set_title(&self.title);
        }
    }

    fn as_any_mut(&mut self) -> Option<&mut dyn std::any::Any> {
        Some(self)
    }
}
