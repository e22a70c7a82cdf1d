//! An app with no window, which is stepped a frame at a time.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use bevy::{
    app::TerminalCtrlCHandlerPlugin,
    camera::RenderTarget,
    log::LogPlugin,
    prelude::*,
    render::{
        Render, RenderApp, RenderPlugin, RenderSystems,
        render_resource::{PollType, TextureFormat},
        renderer::{RenderAdapterInfo, RenderDevice},
        view::screenshot::{Screenshot, save_to_disk},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};

use crate::workload::{self, SCREEN, Workload};

/// Long enough for shaders to compile, and for deaths to balance births.
const WARM_UP_FRAMES: u32 = 120;

pub struct Stage {
    app: App,
    screen: Handle<Image>,
}

pub fn target_image(size: UVec2) -> Image {
    Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None)
}

impl Stage {
    pub fn new(workload: Workload, add_contender: &dyn Fn(&mut App)) -> Self {
        let plugins = DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<TerminalCtrlCHandlerPlugin>();
        let mut app = App::new();
        app.add_plugins(plugins)
            .insert_resource(workload)
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
            .add_systems(PreStartup, workload::spawn_ui);
        app.sub_app_mut(RenderApp).add_systems(Render, wait_for_gpu.in_set(RenderSystems::Cleanup));
        add_contender(&mut app);

        let screen = app.world_mut().resource_mut::<Assets<Image>>().add(target_image(SCREEN));
        app.world_mut().spawn((Camera2d, Msaa::Off, RenderTarget::from(screen.clone()), IsDefaultUiCamera));
        app.finish();
        app.cleanup();
        (0..WARM_UP_FRAMES).for_each(|_| app.update());
        Self { app, screen }
    }

    /// Plays one frame, and gives the milliseconds that it took.
    pub fn frame(&mut self) -> f64 {
        let start = Instant::now();
        self.app.update();
        start.elapsed().as_secs_f64() * 1e3
    }

    pub fn adapter(&self) -> String {
        let adapter = self.app.world().resource::<RenderAdapterInfo>();
        format!("{} ({})", adapter.name, adapter.backend)
    }

    pub fn save(&mut self, path: PathBuf) {
        self.app.world_mut().spawn(Screenshot::image(self.screen.clone())).observe(save_to_disk(path));
        // The picture comes back a few frames later.
        (0..20).for_each(|_| self.app.update());
    }
}

/// With no display to wait for, frames would otherwise pile up in the GPU's queue.
fn wait_for_gpu(device: Res<RenderDevice>) -> Result {
    device.poll(PollType::wait_indefinitely())?;
    Ok(())
}
