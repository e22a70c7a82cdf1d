//! One app for all tests, which take turns in it: starting an app and compiling its shaders takes seconds.

use std::{
    alloc::System,
    fmt::Debug,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{LazyLock, Mutex, mpsc},
    time::{Duration, Instant},
};

use bevy::{
    asset::{
        AssetMetaCheck, RenderAssetUsages,
        processor::{AssetProcessor, FileTransactionLogFactory},
    },
    camera::{ImageRenderTarget, RenderTarget},
    diagnostic::{DiagnosticPath, DiagnosticsStore},
    log::{
        Level, LogPlugin,
        tracing::{Event, Subscriber, field::Field},
        tracing_subscriber::{Layer, layer::Context},
    },
    picking::pointer::PointerId,
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_asset::RenderAssets,
        renderer::{RenderDevice, RenderQueue},
        texture::GpuImage,
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_emberlay::{
    emberlay::{
        Blend, MaterialDesc,
        particles::{Burst, Emitter},
    },
    prelude::*,
};

#[global_allocator]
pub static ALLOCATOR: cap::Cap<System> = cap::Cap::new(System, usize::MAX);

pub const SIDE: u32 = 128;
pub const FRAME: Duration = Duration::from_millis(20);
pub const RED: Color = Color::srgb(1.0, 0.0, 0.0);
pub const GREEN: Color = Color::srgb(0.0, 1.0, 0.0);
pub const BLUE: Color = Color::srgb(0.0, 0.0, 1.0);

type Test = (fn(&mut Stage), mpsc::Sender<Result<(), String>>);

/// Runs a test on an empty stage with a black 2D camera. It fails if it leaves an error in the log.
pub fn on_stage(test: fn(&mut Stage)) {
    static TESTS: LazyLock<mpsc::Sender<Test>> = LazyLock::new(|| {
        let (sender, tests) = mpsc::channel::<Test>();
        std::thread::spawn(move || {
            let mut stage = Stage::new(tempfile::tempdir().unwrap(), AssetMode::Unprocessed, |_| {});
            for (test, done) in tests {
                let result = catch_unwind(AssertUnwindSafe(|| {
                    stage.reset();
                    test(&mut stage);
                    assert_eq!(take_errors(), [""; 0]);
                }));
                let message = |panic: Box<dyn std::any::Any + Send>| panic.downcast().map_or(default(), |text| *text);
                done.send(result.map_err(message)).unwrap();
            }
        });
        sender
    });
    let (done, result) = mpsc::channel();
    TESTS.send((test, done)).expect("the app has started");
    if let Err(message) = result.recv().expect("the app has started") {
        panic!("{message}");
    }
}

static ERRORS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// The errors that have been logged since the last call.
pub fn take_errors() -> Vec<String> {
    std::mem::take(&mut ERRORS.lock().unwrap())
}

struct KeepErrors;

impl<S: Subscriber> Layer<S> for KeepErrors {
    fn on_event(&self, event: &Event, _: Context<S>) {
        if *event.metadata().level() == Level::ERROR {
            let mut text = String::new();
            event.record(&mut |_: &Field, value: &dyn Debug| text += &format!("{value:?}"));
            ERRORS.lock().unwrap().push(text);
        }
    }
}

/// A material that fills its node with white.
#[derive(Asset, TypePath, Clone, bevy::render::render_resource::AsBindGroup)]
pub struct WhiteMaterial {}

impl UiMaterial for WhiteMaterial {}

#[derive(Deref, DerefMut)]
pub struct Stage {
    #[deref]
    app: App,
    pub camera: Entity,
    pub target: Handle<Image>,
    pub assets: tempfile::TempDir,
    _processed: tempfile::TempDir,
}

impl Stage {
    /// `prepare` adds what comes between Bevy's plugins and ours. A stage with processed assets is a guest within
    /// [`on_stage`], whose log it shares.
    pub fn new(assets: tempfile::TempDir, mode: AssetMode, prepare: fn(&mut App)) -> Self {
        let (mut app, processed) = (App::new(), tempfile::tempdir().unwrap());
        let [file_path, processed_file_path] =
            [&assets, &processed].map(|folder| folder.path().canonicalize().unwrap().to_string_lossy().into_owned());
        let is_guest = matches!(mode, AssetMode::Processed);
        let plugins = DefaultPlugins
            .set(LogPlugin { level: Level::ERROR, custom_layer: |_| Some(Box::new(KeepErrors)), ..default() })
            .set(AssetPlugin {
                file_path,
                processed_file_path,
                mode,
                use_asset_processor_override: Some(true),
                meta_check: AssetMetaCheck::Never,
                watch_for_changes_override: Some(true),
                ..default()
            })
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<bevy::app::TerminalCtrlCHandlerPlugin>()
            .disable::<PipelinedRenderingPlugin>()
            .disable::<WinitPlugin>();
        app.add_plugins(if is_guest { plugins.disable::<LogPlugin>() } else { plugins });
        if let Some(processor) = app.world().get_resource::<AssetProcessor>() {
            let log = FileTransactionLogFactory { file_path: processed.path().join("log") };
            processor.data().set_log_factory(Box::new(log)).unwrap();
        }
        prepare(&mut app);
        app.add_plugins((EmberlayPlugin, EmberlayDiagnosticsPlugin))
            .add_plugins(UiMaterialPlugin::<WhiteMaterial>::default())
            .insert_resource(ClearColor(Color::BLACK))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        app.finish();
        app.cleanup();
        let mut stage = Self { app, camera: Entity::PLACEHOLDER, target: default(), assets, _processed: processed };
        // Bevy's shaders are assets, and it draws nothing until they have loaded.
        stage.reset();
        stage.spawn((full(), BackgroundColor(RED)));
        stage.wait_until(|stage| stage.picture().is(0, 0, RED));
        stage.reset();
        stage
    }

    fn reset(&mut self) {
        let world = self.world_mut();
        type Props = Or<(With<Node>, With<Camera>, With<Window>, With<PointerId>)>;
        for entity in world.query_filtered::<Entity, Props>().iter(world).collect::<Vec<_>>() {
            world.get_entity_mut(entity).map(EntityWorldMut::despawn).ok();
        }
        world.insert_resource(UiScale(1.0));
        world.resource_mut::<Time<Virtual>>().unpause();
        (self.camera, self.target) = self.add_camera(1.0);
        let camera = self.camera;
        self.insert(camera, IsDefaultUiCamera);
        take_errors();
    }

    pub fn add_camera(&mut self, scale_factor: f32) -> (Entity, Handle<Image>) {
        self.add_camera_for(wgpu::TextureFormat::Rgba8UnormSrgb, scale_factor)
    }

    pub fn add_camera_for(&mut self, format: wgpu::TextureFormat, scale_factor: f32) -> (Entity, Handle<Image>) {
        self.add_camera_of(SIDE, format, scale_factor)
    }

    /// A camera for a whole screen, whose side is a multiple of 64.
    pub fn add_large_camera(&mut self, side: u32) -> (Entity, Handle<Image>) {
        self.add_camera_of(side, wgpu::TextureFormat::Rgba8UnormSrgb, 1.0)
    }

    fn add_camera_of(&mut self, side: u32, format: wgpu::TextureFormat, scale_factor: f32) -> (Entity, Handle<Image>) {
        let mut image = Image::new_target_texture(side, side, format, None);
        image.texture_descriptor.usage |= wgpu::TextureUsages::COPY_SRC;
        let handle = self.add(image);
        let target = RenderTarget::Image(ImageRenderTarget { handle: handle.clone(), scale_factor });
        (self.spawn((Camera2d, Msaa::Off, target)), handle)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn child(&mut self, parent: Entity, bundle: impl Bundle) -> Entity {
        self.spawn((ChildOf(parent), bundle))
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    pub fn despawn(&mut self, entity: Entity) {
        self.world_mut().despawn(entity);
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    pub fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn add<A: Asset>(&mut self, asset: A) -> Handle<A> {
        self.world_mut().resource_mut::<Assets<A>>().add(asset)
    }

    /// One row of sRGB texels, which are not blended.
    pub fn image(&mut self, texels: &[[u8; 4]]) -> Handle<Image> {
        self.add(image(texels))
    }

    /// An effect that is one opaque square, for ever.
    pub fn square(&mut self, side: f32, color: Color) -> UiEffect {
        UiEffect::new(self.add(UiEffectAsset::new(square(side, Blend::Alpha)))).with_tint(color)
    }

    pub fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.update());
    }

    #[track_caller]
    pub fn wait_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            let is_early = start.elapsed() < Duration::from_secs(120);
            assert!(is_early, "{} never happened; errors: {:?}", std::panic::Location::caller(), take_errors());
            self.update();
        }
    }

    /// Gives wgpu's table of live buffers room to spare. Otherwise it doubles once, when its random hashes decide.
    pub fn grow_buffer_table(&self) {
        let device = self.world().resource::<RenderDevice>();
        let usage = wgpu::BufferUsages::MAP_WRITE;
        let staging = wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
        drop((0..4000).map(|_| device.create_buffer(&staging)).collect::<Vec<_>>());
    }

    /// What the last frame cost.
    pub fn cost(&mut self, path: DiagnosticPath) -> f64 {
        self.run(2);
        self.world().resource::<DiagnosticsStore>().get(&path).unwrap().value().unwrap()
    }

    /// Runs the next frame, and gives its extra passes. A frame's cost is reported in the one after it, which runs too.
    pub fn passes_of_next_frame(&mut self) -> f64 {
        self.cost(EmberlayDiagnosticsPlugin::PASSES)
    }

    /// Runs exactly one frame, and gives what it drew.
    pub fn picture(&mut self) -> Picture {
        self.update();
        self.read(&self.target)
    }

    pub fn read(&self, target: &Handle<Image>) -> Picture {
        let images = self.sub_app(RenderApp).world().resource::<RenderAssets<GpuImage>>();
        self.read_texture(&images.get(target).unwrap().texture)
    }

    pub fn gpu(&self) -> (&wgpu::Device, &wgpu::Queue) {
        let world = self.sub_app(RenderApp).world();
        (world.resource::<RenderDevice>().wgpu_device(), world.resource::<RenderQueue>())
    }

    pub fn read_texture(&self, texture: &wgpu::Texture) -> Picture {
        let (device, queue) = self.gpu();
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let side = texture.width();
        let size = (side * side * 4).into();
        let buffer =
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(side * 4), ..default() };
        let mut encoder = device.create_command_encoder(&default());
        let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
        queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        Picture { pixels: buffer.get_mapped_range(..).as_chunks().0.to_vec(), side }
    }
}

pub fn image(texels: &[[u8; 4]]) -> Image {
    image_of(texels.len() as u32, texels)
}

pub fn image_of(width: u32, texels: &[[u8; 4]]) -> Image {
    let size = wgpu::Extent3d { width, height: texels.len() as u32 / width, depth_or_array_layers: 1 };
    let (format, bytes) = (wgpu::TextureFormat::Rgba8UnormSrgb, texels.as_flattened().to_vec());
    let mut image = Image::new(size, wgpu::TextureDimension::D2, bytes, format, RenderAssetUsages::default());
    image.sampler = bevy::image::ImageSampler::nearest();
    image
}

/// One white particle that stands still and outlives any test.
pub fn square(side: f32, blend: Blend) -> Emitter {
    let material = MaterialDesc::new().texture("builtin:white").blend(blend);
    Emitter::new()
        .looping(false)
        .rate(0)
        .bursts([Burst::new().count(1)])
        .lifetime(1000)
        .speed(0)
        .size(side)
        .material(material)
}

pub fn at(x: i32, y: i32, width: i32, height: i32) -> Node {
    let (left, top, width, height) = (px(x), px(y), px(width), px(height));
    Node { position_type: PositionType::Absolute, left, top, width, height, ..default() }
}

pub fn full() -> Node {
    at(0, 0, SIDE as i32, SIDE as i32)
}

#[derive(PartialEq)]
pub struct Picture {
    pub pixels: Vec<[u8; 4]>,
    pub side: u32,
}

impl Picture {
    /// In linear light, where Bevy blends.
    pub fn light(&self, x: u32, y: u32) -> Vec3 {
        LinearRgba::from(Srgba::from_u8_array(self.pixels[(y * self.side + x) as usize])).to_vec3()
    }

    pub fn is(&self, x: u32, y: u32, color: Color) -> bool {
        self.light(x, y).abs_diff_eq(color.to_linear().to_vec3(), 0.012)
    }

    #[track_caller]
    pub fn assert(&self, x: u32, y: u32, color: Color) -> &Self {
        let wanted = color.to_linear().to_vec3();
        assert!(self.is(x, y, color), "({x}, {y}) has the light {} and not {wanted}", self.light(x, y));
        self
    }

    /// The box around all pixels of this colour, as x, y, width and height.
    pub fn extent(&self, color: Color) -> Option<[u32; 4]> {
        let found = places().filter(|&(x, y)| self.is(x, y, color)).map(|(x, y)| URect::new(x, y, x + 1, y + 1));
        found.reduce(|a, b| a.union(b)).map(|all| [all.min.x, all.min.y, all.width(), all.height()])
    }

    /// Writes it to `target/pictures`, to look at.
    pub fn save(&self, name: &str) {
        let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("../pictures");
        std::fs::create_dir_all(&folder).unwrap();
        let picture = image_of(self.side, &self.pixels).try_into_dynamic().unwrap();
        picture.save(folder.join(format!("bevy-{name}.png"))).unwrap();
    }

    pub fn is_black(&self) -> bool {
        self.pixels.iter().all(|pixel| pixel[..3] == [0; 3])
    }

    /// The greatest difference in any channel's light.
    pub fn difference(&self, other: &Self) -> f32 {
        places().map(|(x, y)| (self.light(x, y) - other.light(x, y)).abs().max_element()).fold(0.0, f32::max)
    }
}

pub fn places() -> impl Iterator<Item = (u32, u32)> {
    (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y)))
}

/// The share of a Gaussian that lies below this many deviations.
pub fn normal_share(deviations: f32) -> f32 {
    const STEP: f32 = 0.002;
    let density = |x: f32| (-x * x / 2.0).exp() / std::f32::consts::TAU.sqrt();
    (0..).map(|index| deviations - (index as f32 + 0.5) * STEP).take_while(|&x| x > -6.0).map(density).sum::<f32>()
        * STEP
}

pub fn grey(light: f32) -> Color {
    Color::linear_rgb(light, light, light)
}
