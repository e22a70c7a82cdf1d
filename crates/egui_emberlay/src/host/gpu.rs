//! Drawing with egui-wgpu: in its own pass through callbacks, and into textures that it shows.

use std::sync::{Arc, OnceLock};

use egui::{PaintCallback, PaintCallbackInfo, Rect, TextureId, TexturesDelta, mutex::Mutex};
use egui_wgpu::{CallbackResources, CallbackTrait, RenderState, ScreenDescriptor};
use emberlay::{Color, ColorSpace, DrawList, Segment, Viewport};
use emberlay_wgpu::{Error, Frame, Renderer, Target};
use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use super::{
    native,
    textures::{Found, PassTextures, Textures},
};

pub(crate) struct Gpu {
    egui: RenderState,
    renderer: Arc<Mutex<Renderer>>,
    target: Target,
    textures: Mutex<Textures>,
    native_pipeline: OnceLock<wgpu::RenderPipeline>,
}

/// What one viewport's callbacks share.
#[derive(Default)]
pub(super) struct Output {
    pub list: DrawList,
    pub textures: PassTextures,
    /// The render passes that the last upload recorded.
    pub passes: u32,
    frame: Frame,
    /// What was last logged.
    error: Option<Error>,
}

impl Gpu {
    pub(super) fn new(egui: &RenderState, target: Target) -> Self {
        // egui writes gamma values to every format but an sRGB one, floats included.
        let space = if egui.target_format.is_srgb() { ColorSpace::Linear } else { ColorSpace::Gamma };
        let target = target.with_color_space(space);
        let mut renderer = Renderer::new(&egui.device, &egui.queue);
        renderer.warm_up(target, []);
        Self {
            egui: egui.clone(),
            renderer: Arc::new(Mutex::new(renderer)),
            target,
            textures: Mutex::default(),
            native_pipeline: OnceLock::new(),
        }
    }

    pub(super) fn device(&self) -> &wgpu::Device {
        &self.egui.device
    }

    pub(super) fn follow_textures(&self, delta: &TexturesDelta) {
        self.textures.lock().follow(delta, &self.egui);
    }

    pub(super) fn texture(&self, id: TextureId) -> Option<Found> {
        self.textures.lock().find(id, &self.egui)
    }

    pub(super) fn native_pipeline(&self) -> wgpu::RenderPipeline {
        self.native_pipeline.get_or_init(|| native::create_pipeline(self.device())).clone()
    }

    /// Draws one segment. The first callback of a pass also uploads the list.
    pub(super) fn callback(
        &self,
        output: &Arc<Mutex<Output>>,
        segment: Segment,
        is_first: bool,
        viewport: Viewport,
    ) -> PaintCallback {
        let upload = is_first.then(|| (self.renderer.clone(), self.target));
        let screen = Rect::from_min_size(egui::Pos2::ZERO, viewport.logical_size().to_array().into());
        egui_wgpu::Callback::new_paint_callback(screen, Callback { output: output.clone(), segment, upload })
    }

    /// Draws a list into the picture now, which it replaces if that has another size or colour space.
    pub fn draw(
        &self,
        picture: &mut Option<Box<Picture>>,
        list: &DrawList,
        background: Color,
        space: ColorSpace,
    ) -> Result<(TextureId, emberlay::RenderStats), Error> {
        let (size, most) = (list.size().max(UVec2::ONE), self.egui.device.limits().max_texture_dimension_2d);
        if size.max_element() > most {
            return Err(Error::TooLarge { size, most });
        }
        picture.take_if(|old| (old.size, old.space) != (size, space));
        let picture = picture.get_or_insert_with(|| Picture::new(&self.egui, size, space).into());
        let drawn = picture.linear.as_ref().unwrap_or(&picture.shown);
        let mut encoder = self.egui.device.create_command_encoder(&Default::default());
        let target = Target::new(drawn.texture().format());
        let stats = self.renderer.lock().prepare(&mut encoder, list, target, &mut picture.frame)?;

        let [r, g, b, a] = space.premultiply(background).to_array().map(f64::from);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), ..Default::default() };
        let attachment = wgpu::RenderPassColorAttachment { view: drawn, ops, depth_slice: None, resolve_target: None };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        picture.frame.paint(&mut encoder.begin_render_pass(&pass));
        if let Some(linear) = picture.linear.as_ref().map(wgpu::TextureView::texture) {
            let shown = picture.shown.texture().as_image_copy();
            encoder.copy_texture_to_texture(linear.as_image_copy(), shown, linear.size());
        }
        self.egui.queue.submit([encoder.finish()]);
        Ok((picture.id, stats))
    }
}

pub(super) fn create_texture(
    device: &wgpu::Device,
    label: &str,
    size: UVec2,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

struct Callback {
    output: Arc<Mutex<Output>>,
    segment: Segment,
    upload: Option<(Arc<Mutex<Renderer>>, Target)>,
}

impl CallbackTrait for Callback {
    fn prepare(
        &self,
        _: &wgpu::Device,
        _: &wgpu::Queue,
        _: &ScreenDescriptor,
        encoder: &mut wgpu::CommandEncoder,
        _: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        if let Some((renderer, target)) = &self.upload {
            let output = &mut *self.output.lock();
            let renderer = &mut *renderer.lock();
            let copies = output.textures.lend(renderer, encoder);
            let prepared = renderer.prepare(encoder, &output.list, *target, &mut output.frame);
            output.textures.take_back(renderer);
            // The renderer counts egui's own pass too.
            output.passes = copies + prepared.as_ref().map_or(0, |stats| stats.passes - 1);
            let error = prepared.err();
            if let Some(new) = error.as_ref().filter(|_| error != output.error) {
                log::error!("{new}");
            }
            output.error = error;
        }
        Vec::new()
    }

    fn paint(&self, _: PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, _: &CallbackResources) {
        self.output.lock().frame.paint_segments(pass, self.segment..=self.segment);
    }
}

/// A texture that egui knows, for as long as this lives.
pub(crate) struct Picture {
    size: UVec2,
    space: ColorSpace,
    id: TextureId,
    shown: wgpu::TextureView,
    /// egui wants sRGB bytes as they are, and not every device can view one texture in both ways.
    linear: Option<wgpu::TextureView>,
    frame: Frame,
    owner: Arc<egui::mutex::RwLock<egui_wgpu::Renderer>>,
}

impl Picture {
    fn new(egui: &RenderState, size: UVec2, space: ColorSpace) -> Self {
        let texture = |format, usage| {
            create_texture(&egui.device, "emberlay preview", size, format, TextureUsages::RENDER_ATTACHMENT | usage)
        };
        let shown = texture(TextureFormat::Rgba8Unorm, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST);
        let linear =
            (space == ColorSpace::Linear).then(|| texture(TextureFormat::Rgba8UnormSrgb, TextureUsages::COPY_SRC));
        let id = egui.renderer.write().register_native_texture(&egui.device, &shown, wgpu::FilterMode::Linear);
        Self { size, space, id, shown, linear, frame: Frame::default(), owner: egui.renderer.clone() }
    }
}

impl Drop for Picture {
    fn drop(&mut self) {
        self.owner.write().free_texture(&self.id);
    }
}
