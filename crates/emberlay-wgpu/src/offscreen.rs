//! Draws to memory, for tools and tests that have no window.

use std::sync::{Arc, Mutex, PoisonError, mpsc};

use emberlay::{Color, ColorSpace, DrawList, Pixmap, RenderStats};
use wgpu::{TextureFormat, TextureUsages};

use crate::{Error, Frame, Renderer, Target, gpu, renderer::begin_pass};

/// A renderer that reads its pictures back, as the CPU renderer gives them.
#[derive(Debug)]
pub struct Offscreen {
    renderer: Renderer,
    frame: Frame,
    adapter: wgpu::AdapterInfo,
    output: Option<Output>,
    /// The first error of the device since the last picture.
    failure: Arc<Mutex<Option<String>>>,
}

#[derive(Debug)]
struct Output {
    texture: wgpu::TextureView,
    buffer: wgpu::Buffer,
    row_bytes: u32,
}

impl Offscreen {
    /// Opens the best adapter there is, which may be a software one. `WGPU_BACKEND` narrows the choice.
    pub fn new() -> Result<Self, Error> {
        Self::open(&Self::best_adapter(wgpu::Backends::from_env().unwrap_or_default())?)
    }

    /// Like [`new`](Self::new), but only on a real GPU. It starts no software device, whose threads would keep much of
    /// the process's address space.
    pub fn on_hardware() -> Option<Self> {
        let adapter = Self::best_adapter(wgpu::Backends::from_env().unwrap_or_default()).ok()?;
        (adapter.get_info().device_type != wgpu::DeviceType::Cpu).then(|| Self::open(&adapter).ok())?
    }

    fn open(adapter: &wgpu::Adapter) -> Result<Self, Error> {
        Self::on_adapter(adapter, wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits()))
    }

    /// The fastest adapter of these backends.
    pub fn best_adapter(backends: wgpu::Backends) -> Result<wgpu::Adapter, Error> {
        let mut description = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        description.backends = backends;
        // We make no indirect calls, and with the shader that checks them NVIDIA's GL opens no device.
        description.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        let instance = wgpu::Instance::new(description);
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let request = instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() });
        let adapter = pollster::block_on(request).map_err(|error| Error::NoAdapter(error.to_string()))?;
        let info = adapter.get_info();
        let flags = adapter.get_downlevel_capabilities().flags;
        if binds_one_texture_only(
            &info.driver_info,
            info.backend,
            flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS),
        ) {
            return Err(Error::NoAdapter(format!(
                "wgpu cannot bind textures on the OpenGL of {}; use Vulkan",
                info.name
            )));
        }
        Ok(adapter)
    }

    /// Opens a device with these limits.
    pub fn on_adapter(adapter: &wgpu::Adapter, required_limits: wgpu::Limits) -> Result<Self, Error> {
        let request = adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() });
        let (device, queue) = pollster::block_on(request).map_err(failed)?;
        let failure = Arc::new(Mutex::new(None));
        let reported = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            reported.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| error.to_string());
        }));
        let mut renderer = Renderer::new(&device, &queue);
        renderer.warms_up = false;
        let adapter = adapter.get_info();
        Ok(Self { renderer, frame: Frame::default(), adapter, output: None, failure })
    }

    /// What the renderer draws with.
    pub fn adapter(&self) -> &wgpu::AdapterInfo {
        &self.adapter
    }

    /// Whether that is a real GPU. The CPU renderer is faster than a software adapter.
    pub fn is_hardware(&self) -> bool {
        self.adapter.device_type != wgpu::DeviceType::Cpu
    }

    /// The device, to make textures with.
    pub fn device(&self) -> &wgpu::Device {
        &self.renderer.gpu.device
    }

    /// The device's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.renderer.gpu.queue
    }

    /// The renderer, to give it the host's textures.
    pub fn renderer_mut(&mut self) -> &mut Renderer {
        &mut self.renderer
    }

    /// Clears `pixmap` to `background` at the list's size, and draws the list, blending in `space`.
    pub fn render(
        &mut self,
        list: &DrawList,
        background: Color,
        space: ColorSpace,
        pixmap: &mut Pixmap,
    ) -> Result<RenderStats, Error> {
        self.renderer.check_size(list)?;
        let size = list.size();
        let pixels = pixmap.reset(list.size(), space);
        if pixels.is_empty() {
            return Ok(RenderStats::default());
        }
        let format = match space {
            ColorSpace::Linear => TextureFormat::Rgba8UnormSrgb,
            ColorSpace::Gamma => TextureFormat::Rgba8Unorm,
        };
        let mut encoder = self.renderer.gpu.device.create_command_encoder(&Default::default());
        let stats = self.renderer.prepare_over(
            &mut encoder,
            list,
            Target::new(format),
            &crate::Background::Color(background),
            &mut self.frame,
        )?;

        let gpu = &self.renderer.gpu;
        self.output
            .take_if(|old| (gpu::size_of_texture(&old.texture), old.texture.texture().format()) != (size, format));
        let output = self.output.get_or_insert_with(|| Output::new(gpu, size, format));
        let [r, g, b, a] = space.premultiply(background).to_array().map(f64::from);
        self.frame.paint(&mut begin_pass(&mut encoder, &output.texture, wgpu::Color { r, g, b, a }, None));
        let read = output.read(gpu, encoder, pixels.as_flattened_mut());

        let failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner).take();
        failure.map_or(read, |message| Err(Error::Device(message))).map(|()| stats)
    }
}

impl Output {
    fn new(gpu: &gpu::Gpu, size: glam::UVec2, format: TextureFormat) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let row_bytes = (4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("emberlay output"),
            size: u64::from(row_bytes) * u64::from(size.y),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let texture = gpu.texture(&wgpu::TextureDescriptor { usage, ..gpu::describe("emberlay output", size, format) });
        Self { texture, buffer, row_bytes }
    }

    /// Submits the encoder, and waits for the picture.
    fn read(&self, gpu: &gpu::Gpu, mut encoder: wgpu::CommandEncoder, bytes: &mut [u8]) -> Result<(), Error> {
        let texture = self.texture.texture();
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(self.row_bytes), ..Default::default() };
        let to = wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
        gpu.queue.submit([encoder.finish()]);

        let (sender, receiver) = mpsc::channel();
        self.buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(failed)?;
        receiver.try_recv().map_err(failed)?.map_err(failed)?;
        let mapped = self.buffer.get_mapped_range(..);
        for (to, from) in bytes.chunks_mut(4 * texture.width() as usize).zip(mapped.chunks(self.row_bytes as usize)) {
            to.copy_from_slice(&from[..to.len()]);
        }
        drop(mapped);
        self.buffer.unmap();
        Ok(())
    }
}

/// wgpu 29 takes compute shaders to mean that GLSL names each texture's unit, which it does only from OpenGL 4.2 on.
/// NVIDIA's driver gives it 3.3 with the compute extension, so every texture lands on unit 0 and nothing is drawn.
fn binds_one_texture_only(version: &str, backend: wgpu::Backend, has_compute: bool) -> bool {
    backend == wgpu::Backend::Gl && has_compute && ["3.", "4.0", "4.1"].iter().any(|old| version.starts_with(old))
}

fn failed(error: impl std::error::Error) -> Error {
    Error::Device(error.to_string())
}

#[test]
fn only_old_desktop_gl_with_compute_is_refused() {
    let refused = |version, has_compute| binds_one_texture_only(version, wgpu::Backend::Gl, has_compute);
    assert!(refused("3.3.0 NVIDIA 580.95.05", true));
    assert!(!refused("3.3 (Core Profile) Mesa 22.3.6", false));
    assert!(!refused("4.5 (Core Profile) Mesa 22.3.6", true) && !refused("OpenGL ES 3.2 Mesa 22.3.6", true));
    assert!(!binds_one_texture_only("3.0.1", wgpu::Backend::Vulkan, true));
}
