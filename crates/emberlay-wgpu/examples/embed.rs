//! Draws an effect in a render pass of its own, as a game would, and saves the picture.

use std::{error::Error, fs::File};

use emberlay::{
    Clip, Color, DrawList, Painter, Rect, RoundedRect, Viewport,
    effect::{EffectPlayer, Preset},
};
use emberlay_wgpu::{Frame, Renderer, Target};

const WIDTH: u32 = 320;
const HEIGHT: u32 = 200;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

fn paint_ui(painter: &mut Painter, fire: &mut EffectPlayer) {
    let card = RoundedRect::new(Rect::xywh(60.0, 50.0, 200.0, 100.0), 24.0);
    painter.fill(card, Color::hex(0x283048));
    painter.clip(Clip::new(card));
    fire.show(painter, Rect::xywh(60.0, 110.0, 60.0, 60.0), 1.0 / 60.0);
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: embed OUTPUT.png")?;
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let screen = create_screen(&device);

    let (mut renderer, mut frame) = (Renderer::new(&device, &queue), Frame::default());
    let (mut list, mut fire) = (DrawList::default(), EffectPlayer::new(&Preset::Fire.asset()));
    for _ in 0..60 {
        paint_ui(&mut Painter::new(&mut list, Viewport::new(WIDTH, HEIGHT)), &mut fire);

        let mut encoder = device.create_command_encoder(&Default::default());
        renderer.prepare(&mut encoder, &list, Target::new(FORMAT), &mut frame)?;
        frame.paint(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &screen,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        }));
        queue.submit([encoder.finish()]);
    }
    save(&device, &queue, screen.texture(), File::create(path)?)
}

/// Stands for a window's surface.
fn create_screen(device: &wgpu::Device) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

fn save(device: &wgpu::Device, queue: &wgpu::Queue, screen: &wgpu::Texture, file: File) -> Result<(), Box<dyn Error>> {
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let size = u64::from(4 * WIDTH * HEIGHT);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * WIDTH), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        screen.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        screen.size(),
    );
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;

    let mut png = png::Encoder::new(file, WIDTH, HEIGHT);
    png.set_color(png::ColorType::Rgba);
    Ok(png.write_header()?.write_image_data(&buffer.get_mapped_range(..))?)
}
