use emberlay::{DrawList, RenderStats, Shader, list::HostTexture};
use rustc_hash::FxHashSet;

use crate::{
    Background, Error, Frame, Target,
    atlas::Atlas,
    encode::{self, Pass, PassPart, Passes, Scratch, Tile},
    frame::runs,
    gpu::{self, Gpu},
    images::Images,
    pipelines::Pipelines,
    quads::QuadIndices,
};

/// Prepares lists for one device. The renderer holds what they share: the images and the pipelines.
#[derive(Debug)]
pub struct Renderer {
    pub(crate) gpu: Gpu,
    pub(crate) pipelines: Pipelines,
    pub(crate) atlas: Atlas,
    pub(crate) images: Images,
    pub(crate) scratch: Scratch,
    /// Whether pipelines are compiled ahead. A tool that draws single pictures has no game to keep smooth.
    pub(crate) warms_up: bool,
    warm_targets: FxHashSet<Target>,
    quad_indices: QuadIndices,
}

impl Renderer {
    /// A renderer for a device with at least WebGL2's limits. If the device is lost, make a new one, with new frames.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let gpu = Gpu::new(device, queue);
        let pipelines = Pipelines::new(&gpu);
        Self {
            gpu,
            pipelines,
            atlas: Atlas::default(),
            images: Images::default(),
            scratch: Scratch::default(),
            warms_up: device.adapter_info().device_type != wgpu::DeviceType::Cpu,
            quad_indices: QuadIndices::default(),
            warm_targets: FxHashSet::default(),
        }
    }

    /// Says which texture the images made by [`Image::from_host`](emberlay::Image::from_host) with this name show.
    ///
    /// The texture must be a filterable 2D one with one sample, of the name's size. Until it is set, the images draw
    /// nothing.
    pub fn set_host_texture(&mut self, name: HostTexture, texture: &wgpu::TextureView) {
        self.images.hosts.insert(name.id, texture.clone());
    }

    /// Lets go of a host's texture.
    pub fn remove_host_texture(&mut self, name: HostTexture) {
        self.images.hosts.remove(&name.id);
    }

    /// Uploads the list, records the passes of its layers and models in `encoder`, and makes `frame` ready to paint in
    /// a later pass with these attachments. After an error the frame paints nothing.
    ///
    /// The encoder may be dropped unsubmitted, as when the window was hidden: the next call draws what was lost.
    /// It must not be submitted after that call.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        list: &DrawList,
        target: Target,
        frame: &mut Frame,
    ) -> Result<RenderStats, Error> {
        self.prepare_over(encoder, list, target, &Background::Unknown, frame)
    }

    /// Like [`prepare`](Self::prepare), for a list whose backdrops should see what it is painted over.
    pub fn prepare_over(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        list: &DrawList,
        target: Target,
        background: &Background,
        frame: &mut Frame,
    ) -> Result<RenderStats, Error> {
        frame.calls.clear();
        frame.first_output_call = 0;
        self.check_size(list)?;
        self.pipelines.next_frame();
        self.images.free_dropped();
        self.warm_up(target, []);
        let Passes { copies, passes, output_tiles } =
            encode::encode(self, list, target, background, frame).inspect_err(|_| *frame = Frame::default())?;
        let atlas = self.upload(encoder, list, frame).inspect_err(|_| *frame = Frame::default())?;
        for copy in &copies {
            let from = gpu::place(&copy.from, copy.region.origin.extend(0));
            encoder.copy_texture_to_texture(
                from,
                gpu::place(&copy.to, copy.origin.extend(0)),
                gpu::extent(copy.region.size),
            );
        }
        for pass in &passes {
            copy_tiles(encoder, &pass.tiles, &atlas);
            record(encoder, frame, pass);
        }
        copy_tiles(encoder, &output_tiles, &atlas);
        frame.pictures.redraw_if_unsubmitted(encoder);
        let calls = passes
            .iter()
            .flat_map(|pass| &pass.parts)
            .map(|part| part.calls.clone())
            .chain(std::iter::once(frame.first_output_call..frame.calls.len()));
        Ok(RenderStats {
            draw_calls: calls.map(|calls| runs(&frame.calls[calls]).count() as u32).sum(),
            passes: passes.len() as u32 + 1,
            uploaded_bytes: self.gpu.take_uploaded_bytes(),
        })
    }

    /// Compiles the pipelines that lists commonly need in such a target, and those of these custom materials and
    /// filters, so that none is compiled in mid-game.
    ///
    /// The first [`prepare`](Self::prepare) for a target compiles the common ones. Call this sooner to choose the moment,
    /// as behind a loading screen. A software adapter gains nothing, as it compiles when it first draws, and is skipped.
    pub fn warm_up<'a>(&mut self, target: Target, materials: impl IntoIterator<Item = &'a Shader>) {
        if !self.warms_up {
            return;
        }
        if self.warm_targets.insert(target) {
            self.pipelines.warm_up(&self.gpu, target);
        }
        for shader in materials {
            self.pipelines.warm_up_custom(&self.gpu, target, shader);
        }
    }

    /// Writes all that the frame reads, and binds it. Returns the atlas.
    fn upload(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        list: &DrawList,
        frame: &mut Frame,
    ) -> Result<wgpu::TextureView, Error> {
        let data = frame.data.upload(&self.gpu, encoder, list)?;
        let uniforms = frame.uniforms.upload(&self.gpu)?;
        let last_quads = frame.calls.iter().rfind(|call| call.are_quads);
        frame.quad_indices = last_quads.map(|call| self.quad_indices.covering(&self.gpu, call.vertices.end));
        let atlas = self.atlas.flush(&self.gpu);
        frame.bindings = Some(self.pipelines.bind_frame(&self.gpu, uniforms, &data, &atlas));
        Ok(atlas)
    }

    pub(crate) fn check_size(&self, list: &DrawList) -> Result<(), Error> {
        let size = list.size();
        let most = self.gpu.max_side;
        if size.max_element() > most { Err(Error::TooLarge { size, most }) } else { Ok(list.check_budget()?) }
    }
}

/// Starts a pass that clears a texture, and its depth buffer if it has one.
pub(crate) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    clear: wgpu::Color,
    depth_buffer: Option<&wgpu::TextureView>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("emberlay"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            ops,
            depth_slice: None,
            resolve_target: None,
        })],
        depth_stencil_attachment: depth_buffer.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

fn record(encoder: &mut wgpu::CommandEncoder, frame: &Frame, pass: &Pass) {
    let mut recording = begin_pass(encoder, &pass.texture, wgpu::Color::TRANSPARENT, pass.depth_buffer.as_ref());
    for PassPart { scissor, calls } in &pass.parts {
        recording.set_scissor_rect(scissor.origin.x, scissor.origin.y, scissor.size.x, scissor.size.y);
        frame.issue(&mut recording, &frame.calls[calls.clone()]);
    }
}

fn copy_tiles(encoder: &mut wgpu::CommandEncoder, tiles: &[Tile], atlas: &wgpu::TextureView) {
    for tile in tiles {
        let from = gpu::place(&tile.from, tile.region.origin.extend(0));
        encoder.copy_texture_to_texture(from, gpu::place(atlas, tile.to), gpu::extent(tile.region.size));
    }
}
