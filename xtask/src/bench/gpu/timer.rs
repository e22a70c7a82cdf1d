//! Times render passes: by timestamp queries on a GPU, and by the process's CPU time on a software adapter.

use anyhow::Result;
use cpu_time::ProcessTime;
use emberlay::glam::UVec2;
use emberlay_wgpu::{Offscreen, wgpu};

use crate::bench::measure::{median, paired_medians};

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

/// Records the draws of a pass.
pub type Paint<'a> = &'a dyn Fn(&mut wgpu::RenderPass);

/// Records any number of passes.
pub type Work<'a> = &'a mut dyn FnMut(&mut wgpu::CommandEncoder) -> Result<()>;

pub struct Timer {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// None on a software adapter.
    queries: Option<wgpu::QuerySet>,
}

impl Timer {
    pub fn new() -> Result<Option<Self>> {
        let Ok(adapter) = Offscreen::best_adapter(wgpu::Backends::PRIMARY) else { return Ok(None) };
        let info = adapter.get_info();
        let is_hardware = info.device_type != wgpu::DeviceType::Cpu;
        let required_features = if is_hardware { wgpu::Features::TIMESTAMP_QUERY } else { wgpu::Features::empty() };
        if !adapter.features().contains(required_features) {
            return Ok(None);
        }
        let method = if is_hardware { "" } else { ", by CPU time and with a tenth of the work" };
        println!("  on {} ({}){method}", info.name, info.backend);
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let description = wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&description))?;
        let timestamps = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        Ok(Some(Self { queries: is_hardware.then(|| device.create_query_set(&timestamps)), device, queue }))
    }

    pub fn is_hardware(&self) -> bool {
        self.queries.is_some()
    }

    /// The median milliseconds of each pass, on a screen of this size. They take turns.
    pub fn medians<const N: usize>(&self, size: UVec2, painters: [Paint; N]) -> Result<[f64; N]> {
        let mut rounds = vec![[0.0; N]; self.rounds()];
        let screen = self.screen(size);
        for round in &mut rounds {
            for (paint, time) in painters.iter().zip(round) {
                *time = self.time(self.pass(&screen, paint))?;
            }
        }
        Ok(paired_medians(&rounds))
    }

    /// Like [`medians`](Self::medians), for work of several passes. The time of doing nothing is taken off.
    pub fn medians_of_work<const N: usize>(&self, mut works: [Work; N]) -> Result<[f64; N]> {
        let mut rounds = vec![[0.0; N]; self.rounds()];
        let dot = self.screen(UVec2::ONE);
        let time = |work: Work| {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            drop(self.begin_pass(&mut encoder, &dot, [Some(0), None]));
            work(&mut encoder)?;
            drop(self.begin_pass(&mut encoder, &dot, [None, Some(1)]));
            self.time(encoder)
        };
        let idle = median((0..self.rounds()).map(|_| time(&mut |_| Ok(()))).collect::<Result<_>>()?);
        for round in &mut rounds {
            for (work, taken) in works.iter_mut().zip(round) {
                *taken = time(work)? - idle;
            }
        }
        Ok(paired_medians(&rounds))
    }

    fn rounds(&self) -> usize {
        if self.is_hardware() { 31 } else { 7 }
    }

    /// The bytes that a pass leaves on a screen whose rows need no padding.
    pub fn picture(&self, size: UVec2, paint: Paint) -> Result<Vec<u8>> {
        let screen = self.screen(size);
        let mut encoder = self.pass(&screen, paint);
        let buffer = self.buffer(4 * size.as_u64vec2().element_product(), wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.x), ..Default::default() };
        let texture = screen.texture();
        let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
        self.read(encoder, &buffer)
    }

    /// A buffer that can be written to.
    pub fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    pub fn wait(&self) -> Result<()> {
        Ok(self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop)?)
    }

    pub fn screen(&self, size: UVec2) -> wgpu::TextureView {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT
            | wgpu::TextureUsages::COPY_SRC
            | wgpu::TextureUsages::TEXTURE_BINDING;
        self.device.create_texture(&describe_texture(size, usage)).create_view(&Default::default())
    }

    fn pass(&self, screen: &wgpu::TextureView, paint: Paint) -> wgpu::CommandEncoder {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        paint(&mut self.begin_pass(&mut encoder, screen, [Some(0), Some(1)]));
        encoder
    }

    /// Clears a screen, and writes the timestamps with these indices at the pass's start and end.
    pub fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        screen: &wgpu::TextureView,
        [start, end]: [Option<u32>; 2],
    ) -> wgpu::RenderPass<'a> {
        let queries = self.queries.as_ref().filter(|_| start.or(end).is_some());
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: screen,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            timestamp_writes: queries.map(|query_set| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: start,
                end_of_pass_write_index: end,
            }),
            ..Default::default()
        })
    }

    fn time(&self, mut encoder: wgpu::CommandEncoder) -> Result<f64> {
        let Some(queries) = &self.queries else {
            let start = ProcessTime::now();
            self.queue.submit([encoder.finish()]);
            self.wait()?;
            return Ok(start.elapsed().as_secs_f64() * 1e3);
        };
        let size = size_of::<[u64; 2]>() as u64;
        let resolved = self.buffer(size, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
        let readable = self.buffer(size, wgpu::BufferUsages::MAP_READ);
        encoder.resolve_query_set(queries, 0..2, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, None);
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&self.read(encoder, &readable)?);
        Ok(end.wrapping_sub(start) as f64 * f64::from(self.queue.get_timestamp_period()) / 1e6)
    }

    /// Submits the encoder, and gives what it leaves in the buffer.
    fn read(&self, encoder: wgpu::CommandEncoder, buffer: &wgpu::Buffer) -> Result<Vec<u8>> {
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., drop);
        self.queue.submit([encoder.finish()]);
        self.wait()?;
        Ok(buffer.get_mapped_range(..).to_vec())
    }
}

/// A texture in [`FORMAT`] with one level.
pub fn describe_texture(size: UVec2, usage: wgpu::TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage,
        view_formats: &[],
    }
}
