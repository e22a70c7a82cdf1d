//! What the examples share: `--screenshot FILE`, which runs one with no window, and a few widgets.

#![allow(dead_code, reason = "each example uses a part")]

use std::{path::PathBuf, time::Duration};

use bevy::{
    app::{PluginGroupBuilder, ScheduleRunnerPlugin},
    asset::RenderAssetUsages,
    camera::RenderTarget,
    input::mouse::{MouseScrollUnit, MouseWheel},
    prelude::*,
    render::{
        RenderPlugin,
        render_resource::{Extent3d, TextureDimension, TextureFormat},
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_emberlay::emberlay::{builtin, list::Source};
use clap::Parser;

pub const SIZE: UVec2 = uvec2(960, 600);
pub const BACKDROP: Color = Color::srgb_u8(0x10, 0x12, 0x1c);
pub const PANEL: Color = Color::srgb_u8(0x1b, 0x20, 0x32);
pub const CARD: Color = Color::srgb_u8(0x28, 0x30, 0x48);
pub const GOLD: Color = Color::srgb_u8(0xff, 0xcc, 0x66);

#[derive(Parser, Resource, Clone, Default)]
pub struct Options {
    /// Run with no window, save a PNG, and exit.
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// The frame to save, at 60 frames a second.
    #[arg(long, default_value_t = 60, requires = "screenshot")]
    pub frame: u32,
}

/// `DefaultPlugins`, as the command line wants them.
pub fn default_plugins() -> PluginGroupBuilder {
    let options = Options::parse();
    if options.screenshot.is_some() { headless(options) } else { windowed(default()) }
}

pub fn windowed(window: Window) -> PluginGroupBuilder {
    let window = Window { title: env!("CARGO_CRATE_NAME").into(), resolution: SIZE.into(), ..window };
    shared().set(WindowPlugin { primary_window: Some(window), ..default() })
}

pub fn headless(options: Options) -> PluginGroupBuilder {
    shared()
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<WinitPlugin>()
        .add(ScheduleRunnerPlugin::default())
        .add(options)
}

fn shared() -> PluginGroupBuilder {
    let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").into();
    DefaultPlugins.set(AssetPlugin { file_path, ..default() }).add(|app: &mut App| {
        app.insert_resource(ClearColor(BACKDROP));
    })
}

#[derive(Resource)]
struct Canvas(Handle<Image>);

impl Plugin for Options {
    fn build(&self, app: &mut App) {
        let canvas = Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None);
        let canvas = app.world_mut().resource_mut::<Assets<Image>>().add(canvas);
        app.insert_resource(Canvas(canvas))
            .insert_resource(self.clone())
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
            .add_systems(Update, take_screenshot)
            .add_observer(|camera: On<Add, Camera>, canvas: Res<Canvas>, mut commands: Commands| {
                commands.entity(camera.entity).insert((RenderTarget::from(canvas.0.clone()), IsDefaultUiCamera));
            });
    }
}

fn take_screenshot(mut commands: Commands, options: Res<Options>, canvas: Res<Canvas>, mut frame: Local<u32>) {
    *frame += 1;
    let Some(path) = options.screenshot.clone().filter(|_| *frame == options.frame.max(1)) else { return };
    let save = move |image: &Image| -> Result { Ok(image.clone().try_into_dynamic()?.to_rgb8().save(&path)?) };
    commands.spawn(Screenshot::image(canvas.0.clone())).observe(
        move |shot: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
            let saved = save(&shot.image).inspect_err(|error| error!("the screenshot was not saved: {error}"));
            exit.write(if saved.is_ok() { AppExit::Success } else { AppExit::error() });
        },
    );
}

/// One of the library's built-in images, such as `"coin"`, as an image for Bevy's own nodes.
pub fn icon(name: &str) -> Image {
    let image = builtin::image(&format!("builtin:{name}")).expect("a built-in image");
    let Source::Mips(mips) = &image.texture().source else { unreachable!("built-in images are in memory") };
    let straight = mips.levels()[0].texels.iter().flat_map(|&[red, green, blue, alpha]| {
        let [red, green, blue] =
            [red, green, blue].map(|channel| (255.0 * f32::from(channel) / f32::from(alpha)) as u8);
        [red, green, blue, alpha]
    });
    let size = Extent3d { width: image.size().x, height: image.size().y, depth_or_array_layers: 1 };
    Image::new(size, TextureDimension::D2, straight.collect(), TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::all())
}

pub fn label(text: impl Into<String>, size: f32) -> impl Bundle {
    (Text::new(text), TextFont::from_font_size(size), Pickable::IGNORE)
}

/// A box that centres a column of children.
pub fn centered(width: Val, height: Val, radius: i32) -> Node {
    Node {
        width,
        height,
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        border_radius: BorderRadius::all(px(radius)),
        ..default()
    }
}

/// The same, with its centre at a place in its parent.
pub fn placed(x: i32, y: i32, width: i32, height: i32, radius: i32) -> Node {
    let (left, top) = (px(x - width / 2), px(y - height / 2));
    Node { position_type: PositionType::Absolute, left, top, ..centered(px(width), px(height), radius) }
}

/// Marks the list that the mouse wheel scrolls.
#[derive(Component)]
pub struct Scrolled;

pub fn scroll(
    mut wheel: MessageReader<MouseWheel>,
    list: Single<(&mut ScrollPosition, &ComputedNode), With<Scrolled>>,
) {
    let (mut position, node) = list.into_inner();
    let most = (node.content_size.y - node.size.y).max(0.0) * node.inverse_scale_factor;
    for turn in wheel.read() {
        let step = if turn.unit == MouseScrollUnit::Line { 40.0 } else { 1.0 };
        position.y = (position.y - turn.y * step).clamp(0.0, most);
    }
}
