//! `emberlay view`: a window that plays a file, or all the files of a folder, and follows them as they are saved.

mod app;
mod controls;
mod grid;
mod job;
mod look;
mod problem;
mod scene;
mod source;
mod theme;
mod watch;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use eframe::egui::ViewportBuilder;

use self::app::{App, Start};
use crate::input;

const EXAMPLES: &str = "\
Examples:
  emberlay view menu.scene.ron          Plays it, and again whenever it is saved
  emberlay view Fire.prefab             A Unity prefab, with what differs from Unity
  emberlay view Assets/Effects          Every effect in a folder, side by side
  emberlay view                         An empty window to drop files on";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A scene, an effect, Unity's .prefab, .unity or .unitypackage, or a folder of those
    input: Option<PathBuf>,
    #[command(flatten)]
    unity: input::Unity,
}

impl Args {
    pub fn run(self) -> Result<()> {
        // A broken file is shown in the window, to be mended there. A wrong name has nothing to wait for.
        if let Some(path) = &self.input {
            path.metadata().map_err(|error| emberlay_assets::Error::io(path, &error))?;
        }
        open_window(self.input.map_or(Start::Empty, Start::Path), self.unity)
    }
}

/// Plays the built-in scene.
pub fn demo() -> Result<()> {
    open_window(Start::Demo, input::Unity::default())
}

fn open_window(start: Start, unity: input::Unity) -> Result<()> {
    let instead = if matches!(start, Start::Demo) { "demo -o demo.gif" } else { "render INPUT -o out.png" };
    let viewport = ViewportBuilder::default()
        .with_title("Emberlay")
        .with_app_id("emberlay")
        .with_icon(theme::icon())
        .with_inner_size([1360.0, 820.0])
        .with_min_inner_size([900.0, 480.0]);
    // Dithering would change the colours that an artist is judging.
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let create = Box::new(|creation: &eframe::CreationContext| {
        let gpu = creation.wgpu_render_state.as_ref().ok_or("eframe did not start wgpu")?;
        egui_emberlay::install(&creation.egui_ctx, gpu);
        theme::apply(&creation.egui_ctx);
        Ok(Box::new(App::new(&creation.egui_ctx, start, unity)) as Box<dyn eframe::App>)
    });
    eframe::run_native("emberlay", options, create).map_err(|error| {
        let cause = match error {
            eframe::Error::WinitEventLoop(_) => "there is no display to open a window on".into(),
            eframe::Error::Wgpu(_) => "no graphics adapter can draw in a window here".into(),
            other => format!("the window did not open: {other}"),
        };
        anyhow!("{cause}; `emberlay {instead}` needs neither a display nor a GPU")
    })
}
