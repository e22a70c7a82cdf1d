//! Draws with WebGPU or WebGL2, to the one canvas that all elements copy from.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use emberlay_wgpu::{Frame, Renderer, Target};
use glam::UVec2;
use wasm_bindgen::prelude::*;
use web_sys::OffscreenCanvas;
use wgpu::{
    Backends, CompositeAlphaMode, CurrentSurfaceTexture, TextureFormat, TextureUsages,
    rwh::{DisplayHandle, HandleError, HasDisplayHandle},
};

use crate::stage::Stage;

/// It blends in gamma space, as pages do.
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

#[wasm_bindgen]
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    renderer: Renderer,
    frame: Frame,
    present: wgpu::RenderPipeline,
    picture: Option<Picture>,
    is_lost: Arc<AtomicBool>,
}

/// What the list is drawn into.
struct Picture {
    size: UVec2,
    view: wgpu::TextureView,
    bindings: wgpu::BindGroup,
}

#[derive(Debug)]
struct Page;

impl HasDisplayHandle for Page {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Ok(DisplayHandle::web())
    }
}

#[wasm_bindgen]
impl Gpu {
    pub async fn open(canvas: OffscreenCanvas, is_webgl2: bool) -> Result<Gpu, JsError> {
        let backends = if is_webgl2 { Backends::GL } else { Backends::BROWSER_WEBGPU };
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends,
            ..wgpu::InstanceDescriptor::new_with_display_handle(Box::new(Page))
        });
        let surface = instance.create_surface(wgpu::SurfaceTarget::OffscreenCanvas(canvas))?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let (device, queue) =
            adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }).await?;

        let is_lost = Arc::new(AtomicBool::new(false));
        let reported = is_lost.clone();
        device.set_device_lost_callback(move |_, _| reported.store(true, Ordering::Relaxed));
        // One shader that the browser refuses would leave every element blank, so that counts as a loss too.
        let reported = is_lost.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            if !reported.swap(true, Ordering::Relaxed) {
                log::error!("{error}");
            }
        }));

        let mut configuration =
            surface.get_default_config(&adapter, 1, 1).ok_or_else(|| JsError::new("the canvas has no format"))?;
        configuration.format = configuration.format.remove_srgb_suffix();
        // WebGL2 has one mode, which is premultiplied under another name.
        if !is_webgl2 {
            configuration.alpha_mode = CompositeAlphaMode::PreMultiplied;
        }
        Ok(Self {
            renderer: Renderer::new(&device, &queue),
            frame: Frame::default(),
            present: present_pipeline(&device, configuration.format),
            picture: None,
            device,
            queue,
            surface,
            configuration,
            is_lost,
        })
    }

    #[wasm_bindgen(getter, js_name = isLost)]
    pub fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed)
    }

    /// The longest side that a picture may have.
    #[wasm_bindgen(getter, js_name = maxSide)]
    pub fn max_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Gives the canvas the size and the picture of what the stage has painted last.
    pub fn draw(&mut self, stage: &Stage) -> Result<(), JsError> {
        let size = stage.list().size();
        let picture = self.picture.take().filter(|picture| picture.size == size).unwrap_or_else(|| self.resize(size));
        let picture = self.picture.insert(picture);
        let (CurrentSurfaceTexture::Success(canvas) | CurrentSurfaceTexture::Suboptimal(canvas)) =
            self.surface.get_current_texture()
        else {
            self.is_lost.store(true, Ordering::Relaxed);
            return Ok(());
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.renderer.prepare(&mut encoder, stage.list(), Target::new(FORMAT), &mut self.frame)?;
        self.frame.paint(&mut cleared_pass(&mut encoder, &picture.view));

        let mut pass = cleared_pass(&mut encoder, &canvas.texture.create_view(&Default::default()));
        pass.set_pipeline(&self.present);
        pass.set_bind_group(0, &picture.bindings, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        canvas.present();
        Ok(())
    }

    fn resize(&mut self, size: UVec2) -> Picture {
        (self.configuration.width, self.configuration.height) = size.into();
        self.surface.configure(&self.device, &self.configuration);
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let view = texture.create_view(&Default::default());
        let bindings = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.present.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }],
        });
        Picture { size, view, bindings }
    }
}

impl Drop for Picture {
    /// A browser would otherwise keep the texture until it collects garbage, which the GPU's memory does not prompt.
    fn drop(&mut self) {
        self.view.texture().destroy();
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.device.destroy();
    }
}

fn present_pipeline(device: &wgpu::Device, format: TextureFormat) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("present.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn cleared_pass<'a>(encoder: &'a mut wgpu::CommandEncoder, view: &wgpu::TextureView) -> wgpu::RenderPass<'a> {
    let color =
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() })
}
