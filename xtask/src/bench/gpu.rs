//! GPU time by timestamp queries, at 1080p. It needs a hardware adapter, and says so if there is none.

use anyhow::{Result, ensure};
use emberlay::{
    Clip, Color, DrawList, Gradient, Mask, MaskShape, Painter, Rect, Resources, Viewport,
    effect::{EffectAsset, EffectPlayer},
    glam::Vec2,
};
use emberlay_particles::{Axis, Emitter, Shape};
use emberlay_wgpu::{Frame, Offscreen, Renderer, wgpu};

use super::{Report, Target};

const SCREEN: Rect = Rect::xywh(0.0, 0.0, 1920.0, 1080.0);
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

pub fn run(report: &mut Report) -> Result<()> {
    let Some(mut timer) = Timer::on_hardware()? else {
        println!("  skipped: there is no hardware GPU with timestamp queries");
        return Ok(());
    };
    let (mut some, mut many) = (cloud(100_000)?, cloud(1_000_000)?);
    let [list, plain, clipped, masked, million] = timer.medians([
        &super::list::painted()?,
        &painted(&mut some, |_| ()),
        &painted(&mut some, three_soft_clips),
        &painted(&mut some, three_kinds_of_mask),
        &painted(&mut many, |_| ()),
    ])?;
    report.figure("gpu_list_ms", list, "ms");
    report.figure("gpu_100k_ms", plain, "ms");
    report.figure("gpu_million_ms", million, "ms");
    report.target("gpu_three_soft_masks_vs_none", clipped / plain, Target::AtMost(1.3));
    report.figure("gpu_rounded_gradient_ellipse_vs_none", masked / plain, "times");
    Ok(())
}

/// Soft dots of 8 pixels all over the screen.
fn cloud(count: u32) -> Result<EffectPlayer> {
    let shape = Shape::rectangle(SCREEN.size()).axis(Axis::Z);
    let emitter = Emitter::new().shape(shape).rate(count as f32).lifetime(1).speed(0).size(8).max_particles(count);
    let mut player = EffectPlayer::new(&EffectAsset::new(emitter, &Resources::default())?);
    player.place(SCREEN);
    player.seek(1.5);
    ensure!(
        player.particle_count() as f32 > 0.95 * count as f32 && player.bounds().contains_rect(SCREEN),
        "the cloud is thin"
    );
    Ok(player)
}

fn painted(player: &mut EffectPlayer, cover: fn(&mut Painter)) -> DrawList {
    let mut list = DrawList::default();
    let mut painter = Painter::new(&mut list, Viewport::new(SCREEN.max.x as u32, SCREEN.max.y as u32));
    cover(&mut painter);
    player.paint(&mut painter);
    painter.finish();
    list
}

/// Each is as large as the screen, so that none saves work by hiding particles.
fn three_soft_clips(painter: &mut Painter) {
    for softness in [100.0, 200.0, 300.0] {
        painter.clip(Clip::new(SCREEN).with_softness(softness));
    }
}

fn three_kinds_of_mask(painter: &mut Painter) {
    let fade = Gradient::linear(Vec2::ZERO, Vec2::X, &[(0.0, Color::WHITE), (1.0, Color::WHITE.with_alpha(0.2))]);
    painter.clip(Clip::new(SCREEN).with_radius(60.0).with_softness(100.0));
    painter.mask(&Mask::new(MaskShape::gradient(SCREEN, &fade)));
    painter.mask(&Mask::new(MaskShape::ellipse(SCREEN.expand(SCREEN.size() / 4.0), 400.0)));
}

struct Timer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    screen: wgpu::TextureView,
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
}

impl Timer {
    fn on_hardware() -> Result<Option<Self>> {
        let required_features = wgpu::Features::TIMESTAMP_QUERY;
        let Some(adapter) = Offscreen::best_adapter(wgpu::Backends::PRIMARY).ok().filter(|adapter| {
            adapter.get_info().device_type != wgpu::DeviceType::Cpu && adapter.features().contains(required_features)
        }) else {
            return Ok(None);
        };
        println!("  on {} ({})", adapter.get_info().name, adapter.get_info().backend);
        let request = adapter.request_device(&wgpu::DeviceDescriptor { required_features, ..Default::default() });
        let (device, queue) = pollster::block_on(request)?;
        let screen = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SCREEN.max.x as u32, height: SCREEN.max.y as u32, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 16, usage, mapped_at_creation: false })
        };
        Ok(Some(Self {
            screen: screen.create_view(&Default::default()),
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            }),
            resolved: buffer(wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC),
            readable: buffer(wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST),
            device,
            queue,
        }))
    }

    /// The median milliseconds of the pass that paints each list. They take turns.
    fn medians<const N: usize>(&mut self, lists: [&DrawList; N]) -> Result<[f64; N]> {
        const ROUNDS: usize = 31;
        let mut renderer = Renderer::new(&self.device, &self.queue);
        let mut turns = lists.map(|list| (list, Frame::default(), Vec::new()));
        for _ in 0..ROUNDS {
            for (list, frame, samples) in &mut turns {
                let mut encoder = self.device.create_command_encoder(&Default::default());
                renderer.prepare(&mut encoder, list, emberlay_wgpu::Target::new(FORMAT), frame)?;
                samples.push(self.time(encoder, frame)?);
            }
        }
        Ok(turns.map(|(_, _, mut samples)| *samples.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1))
    }

    fn time(&self, mut encoder: wgpu::CommandEncoder, frame: &Frame) -> Result<f64> {
        frame.paint(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.screen,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            timestamp_writes: Some(wgpu::RenderPassTimestampWrites {
                query_set: &self.queries,
                beginning_of_pass_write_index: Some(0),
                end_of_pass_write_index: Some(1),
            }),
            ..Default::default()
        }));
        encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, None);
        encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., drop);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&self.readable.get_mapped_range(..));
        self.readable.unmap();
        Ok(end.wrapping_sub(start) as f64 * f64::from(self.queue.get_timestamp_period()) / 1e6)
    }
}
