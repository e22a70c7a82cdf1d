//! The wgpu renderer in a host's pass: targets, segments, the host's textures, uploads and failures.

use emberlay::{
    Blend, Color, ColorSpace, DrawList, Image, Look, Mask, Material, Painter, Pixmap, Rect, RenderStats,
    list::{Encoding, HostTexture, TexelAlpha},
    look::Filter,
};
use emberlay_wgpu::{Error, Frame, Offscreen, Target, color_space_of};
use glam::{Affine2, UVec2};
use wgpu::{TextureFormat, TextureUsages, util::DeviceExt};

use crate::harness::{WholeScreen, art, for_each_gpu, paint, render, with_own_device};

const SIDE: u32 = 16;
const SCREEN: Rect = Rect::xywh(0.0, 0.0, SIDE as f32, SIDE as f32);

fn describe(format: TextureFormat, sample_count: u32, usage: TextureUsages) -> wgpu::TextureDescriptor<'static> {
    let size = wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
    let dimension = wgpu::TextureDimension::D2;
    wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count,
        dimension,
        format,
        usage,
        view_formats: &[],
    }
}

fn host_image(gpu: &mut Offscreen, texture: &wgpu::Texture, alpha: TexelAlpha) -> Image {
    let name = HostTexture::new(UVec2::splat(SIDE), 1);
    gpu.renderer_mut().set_host_texture(name, &texture.create_view(&Default::default()));
    Image::from_host(name, Encoding::new(color_space_of(texture.format()), alpha))
}

fn draw(gpu: &mut Offscreen, list: &DrawList) -> (Pixmap, RenderStats) {
    let mut pixmap = Pixmap::default();
    let stats = gpu.render(list, Color::BLACK, ColorSpace::Gamma, &mut pixmap).unwrap();
    (pixmap, stats)
}

#[track_caller]
fn assert_near(pixmap: &Pixmap, expected: [u8; 3], tolerance: u8) {
    let found = pixmap.pixels()[(SIDE * SIDE / 2 + SIDE / 2) as usize];
    assert!((0..3).all(|i| found[i].abs_diff(expected[i]) <= tolerance), "{found:?} is not {expected:?}");
}

/// Paints in a pass of the test's own, and gives the result as an image.
fn in_host_pass(
    gpu: &mut Offscreen,
    list: &DrawList,
    (format, samples, depth): (TextureFormat, u32, Option<TextureFormat>),
    paint: impl FnOnce(&Frame, &mut wgpu::RenderPass),
) -> Image {
    let (device, queue) = (gpu.device().clone(), gpu.queue().clone());
    let attachment = |format, samples| {
        device
            .create_texture(&describe(format, samples, TextureUsages::RENDER_ATTACHMENT))
            .create_view(&Default::default())
    };
    let result =
        device.create_texture(&describe(format, 1, TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING));
    let resolved = result.create_view(&Default::default());
    let multisampled = (samples > 1).then(|| attachment(format, samples));
    let depth_view = depth.map(|format| attachment(format, samples));

    let (mut encoder, mut frame) = (device.create_command_encoder(&Default::default()), Frame::default());
    let target = Target::new(format).with_samples(samples).with_depth_stencil(depth);
    gpu.renderer_mut().prepare(&mut encoder, list, target, &mut frame).unwrap();
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: multisampled.as_ref().unwrap_or(&resolved),
            resolve_target: multisampled.as_ref().map(|_| &resolved),
            depth_slice: None,
            ops: Default::default(),
        })],
        // Cleared to the nearest depth, which would hide whatever tested it.
        depth_stencil_attachment: depth_view.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(Default::default()),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    paint(&frame, &mut pass);
    drop(pass);
    queue.submit([encoder.finish()]);
    host_image(gpu, &result, TexelAlpha::Premultiplied)
}

fn shown(gpu: &mut Offscreen, image: &Image) -> Pixmap {
    draw(gpu, &paint(SIDE, SIDE, |painter| painter.fill(SCREEN, image))).0
}

#[test]
fn a_colour_is_the_same_in_every_kind_of_target() {
    let sprites = art::sprites([art::sprite(SCREEN, Color::hex(0xc85a11))]);
    let list = paint(SIDE, SIDE, |painter| {
        painter.isolate();
        painter.geometry(&sprites, Affine2::IDENTITY, Color::WHITE);
    });
    for_each_gpu(|gpu| {
        for attachments in [
            (TextureFormat::Bgra8Unorm, 1, None),
            (TextureFormat::Rgba8UnormSrgb, 4, Some(TextureFormat::Depth24Plus)),
            (TextureFormat::Rgba16Float, 1, None),
        ] {
            let image = in_host_pass(gpu, &list, attachments, |frame, pass| frame.paint(pass));
            assert_near(&shown(gpu, &image), [0xc8, 0x5a, 0x11], 1);
        }
    });
}

/// Four times white's light, which `paint_glow` paints, must outlast a shade in a float target.
fn assert_keeps_light_above_one(paint_glow: impl FnOnce(&mut Painter, &Material)) {
    let mut glow = Material::new().with_blend(Blend::Additive);
    glow.intensity = 4.0;
    let list = paint(SIDE, SIDE, |painter| {
        painter.scoped(|painter| paint_glow(painter, &glow));
        painter.fill(SCREEN, Color::BLACK.with_alpha(0.875));
    });
    for_each_gpu(|gpu| {
        let image = in_host_pass(gpu, &list, (TextureFormat::Rgba16Float, 1, None), |frame, pass| frame.paint(pass));
        // Half of white's light at an alpha of 7/8, in gamma space.
        assert_near(&shown(gpu, &image), [174; 3], 2);
    });
}

#[test]
fn a_float_target_keeps_light_above_one() {
    assert_keeps_light_above_one(|painter, glow| painter.fill(SCREEN, glow));
}

#[test]
fn filters_keep_light_above_one_in_a_float_target() {
    assert_keeps_light_above_one(|painter, glow| {
        let look = Look::from(Filter::Grayscale(1.0)).with(Filter::Blur(1.5)).with(Filter::Saturate(0.5));
        painter.look(&look, SCREEN, &Default::default());
        painter.fill(SCREEN, glow);
    });
}

#[test]
fn a_filtered_picture_of_a_hosts_texture_is_kept_only_while_its_version_is() {
    with_own_device(|mut gpu| {
        let texture =
            gpu.device().create_texture(&describe(TextureFormat::Rgba8Unorm, 1, TextureUsages::TEXTURE_BINDING));
        let name = HostTexture::new(UVec2::splat(SIDE), 1);
        let passes = [Some(0), Some(0), None, None, Some(1), Some(1), Some(2)].map(|version| {
            let image =
                Image::from_host(version.map_or(name, |version| name.with_version(version)), Encoding::default());
            let list = paint(SIDE, SIDE, |painter| {
                painter.look(&Look::from(Filter::Blur(1.0)), SCREEN, &Default::default());
                painter.fill(SCREEN, &image);
            });
            let passes = draw(&mut gpu, &list).1.passes;
            // The texture comes a frame late.
            gpu.renderer_mut().set_host_texture(name, &texture.create_view(&Default::default()));
            passes
        });
        assert_eq!(passes, [4, 4, 4, 4, 4, 1, 4]);
    });
}

#[test]
fn a_backdrop_sees_the_target_that_it_is_painted_on() {
    for_each_gpu(|gpu| {
        for filters in [vec![Filter::Invert(1.0)], vec![Filter::Blur(3.0), Filter::Invert(1.0)]] {
            let format = TextureFormat::Rgba8Unorm;
            let description = describe(format, 1, TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING);
            let texels = [0x20, 0x80, 0xc0, 0xff].repeat((SIDE * SIDE) as usize);
            let texture = gpu.device().create_texture_with_data(gpu.queue(), &description, Default::default(), &texels);
            let view = texture.create_view(&Default::default());
            let list = paint(SIDE, SIDE, |painter| {
                _ = painter.look(&Look::new().backdrop(filters), SCREEN, &Default::default())
            });
            let mut encoder = gpu.device().create_command_encoder(&Default::default());
            let mut frame = Frame::default();
            let background = emberlay_wgpu::Background::Texture { view: view.clone(), origin: UVec2::ZERO };
            gpu.renderer_mut().prepare_over(&mut encoder, &list, Target::new(format), &background, &mut frame).unwrap();
            let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
            let attachment =
                wgpu::RenderPassColorAttachment { view: &view, ops, depth_slice: None, resolve_target: None };
            let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
            frame.paint(&mut encoder.begin_render_pass(&pass));
            gpu.queue().submit([encoder.finish()]);
            let image = host_image(gpu, &texture, TexelAlpha::Premultiplied);
            assert_near(&shown(gpu, &image), [0xdf, 0x7f, 0x3f], 1);
        }
    });
}

#[test]
fn a_negative_intensity_takes_no_light_away() {
    let mut dark = Material::new().with_blend(Blend::Additive);
    dark.intensity = -0.5;
    let sprite = art::sprites([art::sprite(SCREEN, Color::WHITE)]);
    let list = paint(SIDE, SIDE, |painter| {
        painter.fill(SCREEN, Color::hex(0xc85a11));
        painter.geometry(&sprite, Affine2::IDENTITY, &dark);
    });
    for_each_gpu(|gpu| {
        let image = in_host_pass(gpu, &list, (TextureFormat::Rgba16Float, 1, None), |frame, pass| frame.paint(pass));
        assert_near(&shown(gpu, &image), [0xc8, 0x5a, 0x11], 1);
    });
}

#[test]
fn segments_paint_apart_and_neighbours_share_a_draw_call() {
    let mut segments = Vec::new();
    let list = paint(SIDE, SIDE, |painter| {
        for color in [0xff0000, 0x00ff00, 0x0000ff] {
            segments.push(painter.split());
            painter.fill(SCREEN, Color::hex(color));
        }
    });
    for_each_gpu(|gpu| {
        let attachments = (TextureFormat::Rgba8Unorm, 1, None);
        let image = in_host_pass(gpu, &list, attachments, |frame, pass| {
            assert_eq!(frame.paint_segments(pass, segments[0]..=segments[1]), 1);
        });
        assert_near(&shown(gpu, &image), [0, 255, 0], 0);
    });
}

#[test]
fn a_hosts_texture_draws_and_masks() {
    for_each_gpu(|gpu| {
        let (device, queue) = (gpu.device(), gpu.queue());
        let description = describe(TextureFormat::Rgba8UnormSrgb, 1, TextureUsages::TEXTURE_BINDING);
        let texels = [200, 100, 50, 128].repeat((SIDE * SIDE) as usize);
        let texture = device.create_texture_with_data(queue, &description, Default::default(), &texels);
        let image = host_image(gpu, &texture, TexelAlpha::Straight);
        assert_near(&shown(gpu, &image), [100, 50, 25], 1);
        let masked = paint(SIDE, SIDE, |painter| {
            painter.mask(&Mask::image(SCREEN, &image));
            painter.whiten();
        });
        assert_near(&draw(gpu, &masked).0, [128; 3], 1);
    });
}

#[test]
fn a_hosts_texture_that_was_never_given_draws_nothing() {
    let image = Image::from_host(HostTexture::new(UVec2::splat(SIDE), 1), Encoding::default());
    let list = paint(SIDE, SIDE, |painter| {
        painter.whiten();
        painter.fill(SCREEN, emberlay::Paint::from(&image).tinted(Color::BLACK));
    });
    render("host-unknown", &list).assert_coverage(|_| Some(1.0));
}

#[test]
fn an_image_beyond_the_devices_limit_is_drawn_from_a_smaller_level() {
    let wide = art::image(5000, 4, |x, _| if x < 2500 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    let list = paint(200, 8, |painter| painter.fill(Rect::xywh(0.0, 0.0, 200.0, 8.0), &wide));
    render("beyond-the-limit", &list)
        .assert_pixels(|x, _| (x.abs_diff(100) > 2).then_some(if x < 100 { [255, 0, 0] } else { [0, 0, 255] }));
}

#[test]
fn images_are_uploaded_once_and_outlive_the_atlas_growing() {
    with_own_device(|mut gpu| {
        let (small, sprites) = (art::quarters(64), art::sprites([art::sprite(SCREEN, Color::WHITE); 100]));
        let list = paint(SIDE, SIDE, |painter| {
            for _ in 0..10 {
                painter.geometry(&sprites, Affine2::IDENTITY, &small);
            }
        });
        let ((first, cold), (_, warm)) = (draw(&mut gpu, &list), draw(&mut gpu, &list));
        assert!(cold.uploaded_bytes > 64 * 64 * 4 && (3200..6400).contains(&warm.uploaded_bytes), "{cold:?} {warm:?}");

        let large = [60, 120, 180].map(|alpha| Image::from_alpha8(1100, 1100, &vec![alpha; 1100 * 1100]).unwrap());
        let crowded = paint(SIDE, SIDE, |painter| large.iter().for_each(|image| painter.fill(SCREEN, image)));
        assert_near(&draw(&mut gpu, &crowded).0, [225; 3], 1);
        assert_eq!(draw(&mut gpu, &list).0, first);
    });
}

#[test]
fn impossible_frames_are_errors_and_the_next_one_draws() {
    let million = art::sprites(vec![art::sprite(SCREEN, Color::WHITE); 1 << 20]);
    let too_many =
        paint(SIDE, SIDE, |painter| (0..200).for_each(|_| painter.geometry(&million, Affine2::IDENTITY, Color::WHITE)));
    for_each_gpu(|gpu| {
        let mut attempt = |list: &DrawList| gpu.render(list, Color::BLACK, ColorSpace::Gamma, &mut Pixmap::default());
        assert_eq!(attempt(&paint(4000, 1, |_| ())), Err(Error::TooLarge { size: UVec2::new(4000, 1), most: 2048 }));
        assert_eq!(attempt(&too_many), Err(Error::TooMuchGeometry));
        assert_eq!(attempt(&paint(0, 9, |painter| painter.whiten())), Ok(RenderStats::default()));
        assert_eq!(attempt(&DrawList::default()), Ok(RenderStats::default()));
        assert_near(&draw(gpu, &paint(SIDE, SIDE, |painter| painter.whiten())).0, [255; 3], 0);
    });
}

#[test]
fn a_lost_device_is_an_error() {
    with_own_device(|mut gpu| {
        let list = paint(SIDE, SIDE, |painter| painter.fill(SCREEN, &art::blob(8)));
        draw(&mut gpu, &list);
        gpu.device().destroy();
        let result = gpu.render(&list, Color::BLACK, ColorSpace::Gamma, &mut Pixmap::default());
        assert!(matches!(result, Err(Error::Device(_))), "{result:?}");
    });
}

#[test]
fn a_still_model_shows_after_a_frame_that_was_never_submitted() {
    let cube = emberlay_assets::Loader::new(emberlay_assets::MemoryFiles::new()).model("builtin:cube").unwrap();
    let mut cube = emberlay::ModelInstance::new(cube);
    let list = paint(SIDE, SIDE, |painter| painter.model(&mut cube, SCREEN));
    for_each_gpu(|gpu| {
        let (device, queue, mut frame) = (gpu.device().clone(), gpu.queue().clone(), Frame::default());
        let passes = [false, true, true, false, true].map(|is_submitted| {
            let mut encoder = device.create_command_encoder(&Default::default());
            let stats =
                gpu.renderer_mut().prepare(&mut encoder, &list, Target::new(TextureFormat::Rgba8Unorm), &mut frame);
            queue.submit(is_submitted.then(|| encoder.finish()));
            stats.unwrap().passes
        });
        // The model's pass is recorded until one is submitted, and not after.
        assert_eq!(passes, [2, 2, 1, 1, 1]);
    });
}
