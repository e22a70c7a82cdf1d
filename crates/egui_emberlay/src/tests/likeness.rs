//! Shapes that the draw list takes over, against egui's own drawing of them.

use egui::{
    ColorImage, Mesh, RichText, Shape, Stroke, StrokeKind, TextureFilter, TextureHandle, TextureId, TextureOptions,
};
use emberlay::Mask;
use wgpu::TextureFormat;

use super::*;

#[derive(Clone, Copy, Debug, Default)]
enum Cover {
    #[default]
    None,
    /// Leaves every pixel whole, though the painter cannot know that.
    Mask,
    /// A shadow that falls out of view.
    Look,
}

#[derive(Default)]
struct Sampler {
    cover: Cover,
    textures: Vec<TextureHandle>,
    native: Option<TextureId>,
}

fn texels(side: usize) -> ColorImage {
    let texel = |at: usize| Color32::from_rgba_unmultiplied((at * 53) as u8, (at * 101) as u8, 200, !(at * 16) as u8);
    ColorImage::new([side; 2], (0..side * side).map(texel).collect())
}

impl Sampler {
    fn show(&mut self, ui: &mut Ui) {
        if self.textures.is_empty() {
            let mixed = TextureOptions { minification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
            let kinds = [
                (4, TextureOptions::LINEAR),
                (4, TextureOptions::NEAREST_REPEAT),
                (4, TextureOptions::LINEAR_REPEAT),
                (4, TextureOptions::LINEAR_MIRRORED_REPEAT),
                (4, mixed),
                (64, mixed),
            ];
            self.textures = kinds.map(|(side, options)| ui.ctx().load_texture("", texels(side), options)).into();
        }
        ui.painter().rect_filled(xywh(0.0, 0.0, 100.0, 200.0), 0, Color32::from_rgb(40, 70, 50));
        let white = Image::from_alpha8(1, 1, &[255]).unwrap();
        let screen = ui.max_rect().to_emberlay();
        match self.cover {
            Cover::None => ui.scope(|ui| self.shapes(ui)),
            Cover::Mask => {
                ui.masked(|_| Mask::image(screen.expand(glam::Vec2::splat(9.0)), &white), |ui| self.shapes(ui))
            }
            Cover::Look => ui.with_look(hard_shadow(0.0, 300.0), |ui| self.shapes(ui)),
        };
    }

    fn shapes(&self, ui: &mut Ui) {
        ui.label(RichText::new("Wavy text").size(19.0).color(Color32::GOLD).underline());
        _ = ui.button("Button");
        let glass = Color32::from_rgba_unmultiplied(30, 140, 250, 120);
        let painter = ui.painter();
        painter.rect(xywh(110.3, 8.6, 70.0, 30.0), 9, glass, Stroke::new(2.5, Color32::RED), StrokeKind::Middle);
        painter.circle_filled(pos2(100.0, 62.0), 14.3, Color32::from_rgb_additive(120, 40, 0));
        painter.line_segment([pos2(5.0, 52.0), pos2(70.0, 75.0)], Stroke::new(0.6, Color32::WHITE));
        painter.with_clip_rect(xywh(130.4, 50.2, 20.0, 20.0)).circle_filled(pos2(150.0, 70.0), 17.0, glass);

        let mut blend = Mesh::default();
        blend.colored_vertex(pos2(10.2, 80.1), glass);
        blend.colored_vertex(pos2(190.3, 84.4), Color32::from_rgb_additive(0, 200, 0));
        blend.colored_vertex(pos2(60.1, 118.3), Color32::RED);
        blend.add_triangle(0, 1, 2);
        painter.add(Shape::mesh(blend));

        let ids = self.textures.iter().map(TextureHandle::id).chain(self.native);
        for (index, id) in ids.enumerate() {
            let rect = xywh(4.0 + 48.0 * (index % 4) as f32, 124.0 + 36.0 * (index / 4) as f32, 32.0, 32.0);
            painter.image(id, rect, xywh(-0.2517, -0.2517, 1.5, 1.5), Color32::from_rgb(255, 200, 255));
        }
    }
}

/// A texture of the app's own, which repeats.
pub(super) fn register_native(gpu: &egui_wgpu::RenderState) -> TextureId {
    use wgpu::{AddressMode::Repeat, util::DeviceExt};
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 4, height: 4, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let pixels = texels(4).pixels;
    let bytes = bytemuck::cast_slice(&pixels);
    let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), bytes);
    let view = texture.create_view(&Default::default());
    let sampler = wgpu::SamplerDescriptor { address_mode_u: Repeat, address_mode_v: Repeat, ..Default::default() };
    gpu.renderer.write().register_native_texture_with_sampler_options(&gpu.device, &view, sampler)
}

fn assert_alike(format: TextureFormat, scale: f32, covers: &[Cover]) {
    let mut app = App::drawing_to(format, Sampler::default(), |ui, sampler| sampler.show(ui));
    app.state().native = Some(register_native(&app.gpu));
    app.set_scale(scale);
    let own = app.picture();
    for &cover in covers {
        app.state().cover = cover;
        app.picture().assert_like(&own);
        let is_mesh = |at: &&egui::epaint::ClippedShape| !matches!(at.shape, Shape::Callback(_));
        let left_to_egui = app.harness.output().shapes.iter().filter(is_mesh).count();
        assert!(left_to_egui <= 3, "{cover:?} leaves {left_to_egui} shapes besides the backgrounds");
    }
}

#[test]
fn shapes_text_and_images_look_as_egui_draws_them() {
    for scale in [1.0, 1.25] {
        assert_alike(TextureFormat::Rgba8Unorm, scale, &[Cover::Mask, Cover::Look]);
    }
}

#[test]
fn they_do_so_on_an_srgb_target_too() {
    assert_alike(TextureFormat::Rgba8UnormSrgb, 1.5, &[Cover::Mask, Cover::Look]);
}

#[test]
fn a_texture_shows_in_the_pass_that_makes_changes_or_frees_it() {
    let mut app = App::with_state((0, None), |ui, (frame, kept): &mut (u32, Option<TextureHandle>)| {
        let filled = |side, color| ColorImage::filled([side; 2], color);
        let options = TextureOptions::NEAREST;
        match (*frame, &mut *kept) {
            (1, _) => *kept = Some(ui.ctx().load_texture("", filled(1, Color32::RED), options)),
            (2, Some(texture)) => {
                texture.set(filled(2, Color32::BLUE), options);
                texture.set_partial([1, 0], filled(1, Color32::RED), options);
            }
            (3, Some(texture)) => texture.set_partial([0, 0], filled(1, Color32::GREEN), options),
            _ => {}
        }
        if let Some(texture) = kept {
            ui.with_look(hard_shadow(0.0, 50.0), |ui| ui.image((texture.id(), vec2(40.0, 40.0))));
        }
        kept.take_if(|_| *frame == 4);
    });
    let green = [0, 255, 0];
    for (frame, expected) in [(1, [RED, RED]), (2, [BLUE, RED]), (3, [green, RED]), (4, [green, RED]), (5, [BLACK; 2])]
    {
        app.state().0 = frame;
        let picture = app.next_picture();
        assert_eq!([picture.at(10, 10), picture.at(30, 10)], expected, "frame {frame}");
    }
}
