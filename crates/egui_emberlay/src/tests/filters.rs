//! Filters on egui's own shapes, text and images.

use std::sync::Arc;

use egui::{ColorImage, RichText, ScrollArea, Shape, emath::TSTransform};
use emberlay::{
    Blend, Shader,
    look::{Custom, Detail, Filter, Shine},
};

use super::*;

/// The luminance of CSS's `grayscale()`.
fn luma([r, g, b]: [u8; 3]) -> f32 {
    0.2126 * f32::from(r) + 0.7152 * f32::from(g) + 0.0722 * f32::from(b)
}

fn orange_text(ui: &mut Ui) {
    ui.label(RichText::new("Sold").size(48.0).color(Color32::ORANGE));
}

#[test]
fn grey_text_and_images_take_no_pass() {
    let mut app = App::with_state((0.0, None), |ui, (amount, texture)| {
        let texels = ColorImage::new([2, 1], vec![Color32::RED, Color32::GREEN]);
        let texture = texture.get_or_insert_with(|| ui.ctx().load_texture("", texels, Default::default()));
        ui.with_look(Filter::Grayscale(*amount), orange_text);
        ui.with_look(Filter::Grayscale(*amount), |ui| {
            ui.add(egui::Image::new(&*texture).corner_radius(8).fit_to_exact_size(vec2(80.0, 40.0)))
        });
    });
    let plain = app.picture();
    assert!(plain.bounds_of([255, 165, 0]).is_positive() && plain.bounds_of(RED).is_positive());
    assert!(app.harness.output().shapes.iter().all(|at| !matches!(at.shape, Shape::Callback(_))), "neutral is free");
    app.state().0 = 1.0;
    let grey = app.next_picture();
    assert_eq!(app.stats().passes, 0);
    for (x, y, _) in plain.0.enumerate_pixels() {
        grey.assert_near(x, y, [luma(plain.at(x, y)); 3]);
    }
}

#[test]
fn a_shadow_has_the_shape_of_the_letters() {
    let picture = App::new(|ui| _ = ui.with_look(hard_shadow(7.0, 80.0), orange_text)).picture();
    assert!(picture.bounds_of(RED).is_positive());
    for (x, y) in (0..150).flat_map(|x| (0..70).map(move |y| (x, y))) {
        picture.assert_near(x + 7, y + 80, [f32::from(picture.at(x, y)[0]), 0.0, 0.0]);
    }
}

#[test]
fn a_blur_is_a_gaussian_in_points_under_zoom_and_layer_transforms() {
    let mut app = App::new(|ui| {
        window(ui, "scaled", pos2(0.0, 0.0), |ui| {
            ui.ctx().set_transform_layer(ui.layer_id(), TSTransform::new(vec2(20.0, 0.0), 2.0));
            card(ui, xywh(20.0, 10.0, 50.0, 80.0), Color32::WHITE, Filter::Blur(2.0));
        });
    });
    app.set_scale(1.5);
    let picture = app.picture();
    let (edge, deviation) = ((20.0 + 2.0 * 20.0) * 1.5, 2.0 * 2.0 * 1.5);
    for x in 60..130 {
        let expected = 255.0 * gaussian_tail((edge - x as f32 - 0.5) / deviation);
        assert!(
            (f32::from(picture.at(x, 150)[0]) - expected).abs() <= 5.0,
            "{x}: {:?}, not {expected}",
            picture.at(x, 150)
        );
    }
}

#[test]
fn the_enclosing_clip_cuts_the_result_and_an_inner_clip_the_content() {
    let picture = App::new(|ui| {
        let ui = &mut at(ui, xywh(20.0, 0.0, 100.0, 100.0));
        ui.set_clip_rect(xywh(0.0, 50.0, 200.0, 30.0));
        ui.with_look(hard_shadow(0.0, 60.0), |ui| {
            ui.shrink_clip_rect(xywh(0.0, 0.0, 40.0, 200.0));
            // egui's widgets paint nothing unless they pass this test.
            let rect = xywh(20.0, 0.0, 60.0, 40.0);
            if ui.is_rect_visible(rect) {
                block(ui, rect, Color32::BLUE);
            }
        });
    })
    .picture();
    assert_eq!(picture.bounds_of(RED), xywh(20.0, 60.0, 20.0, 20.0));
    assert_eq!(picture.bounds_of(BLUE), Rect::NOTHING);
}

#[test]
fn opacity_fades_the_result_once() {
    let picture = App::new(|ui| {
        ui.set_opacity(0.5);
        card(ui, xywh(20.0, 20.0, 40.0, 40.0), Color32::BLUE, hard_shadow(20.0, 0.0));
    })
    .picture();
    picture.assert_near(50, 40, [0.0, 0.0, 127.5]);
    picture.assert_near(70, 40, [127.5, 0.0, 0.0]);
}

#[test]
fn looks_nest_around_views_and_under_soft_edges() {
    let effect = square(20.0);
    let picture = App::new(|ui| {
        ui.visuals_mut().clip_rect_margin = 0.0;
        ui.soft_scroll(ScrollArea::vertical().vertical_scroll_offset(100.0), 40.0, |ui| {
            ui.allocate_space(vec2(150.0, 600.0));
            let rect = xywh(20.0, 10.0, 20.0, 20.0);
            at(ui, rect).with_look(Filter::Invert(1.0), |ui| {
                ui.with_look(hard_shadow(40.0, 0.0), |ui| {
                    let button = block(ui, rect.with_max_x(50.0), Color32::BLUE);
                    EffectView::new(&effect).over(ui, &button);
                });
            });
        });
    })
    .picture();
    let faded = 255.0 * 20.5 / 40.0;
    picture.assert_near(22, 20, [faded, faded, 0.0]);
    picture.assert_near(35, 20, [0.0, faded, faded]);
    picture.assert_near(75, 20, [0.0, faded, faded]);
}

#[test]
fn a_look_can_add_its_picture() {
    let picture = App::new(|ui| {
        block(ui, xywh(0.0, 0.0, 50.0, 50.0), Color32::RED);
        card(ui, xywh(20.0, 20.0, 50.0, 50.0), Color32::BLUE, Look::new().blend(Blend::Additive));
    })
    .picture();
    assert_eq!(picture.bounds_of([255, 0, 255]), xywh(20.0, 20.0, 30.0, 30.0));
}

#[test]
fn filters_find_their_images_and_shaders() {
    let mut resources = Resources::default();
    resources.insert_image("half", Image::from_rgba8(1, 1, &[128, 255, 255, 255]).unwrap());
    let swap = "fn filtered(pixel: Pixel) -> vec4f { return picture(pixel.position).grba; }";
    resources.insert_shader("swap", Shader::new("swap", swap));
    let resources = Arc::new(resources);
    let look = Look::from(Detail::new().path("half")).with(Custom::new().path("swap").animated(false));
    let rect = xywh(20.0, 20.0, 40.0, 40.0);
    let mut app = App::new(|ui| _ = card(ui, rect, Color32::RED, UiLook::new(look.clone()).resources(&resources)));
    app.picture().assert_near(40, 40, [0.0, 128.0, 0.0]);
}

#[test]
fn an_animated_look_repaints_only_in_view() {
    let mut app = App::with_state((0.0, None), |ui, (offset, position)| {
        ScrollArea::vertical().vertical_scroll_offset(*offset).show(ui, |ui| {
            let mut shine = Shine::new();
            shine.position = *position;
            ui.with_look(shine, orange_text);
            ui.add_space(1000.0);
        });
    });
    assert!(app.wants_repaint());
    *app.state() = (100.0, None);
    app.play(1.0);
    assert!(!app.wants_repaint());
    *app.state() = (0.0, Some(0.5));
    app.play(1.0);
    assert!(!app.wants_repaint());
}

/// Another crate's callback, which fills its box with red.
struct RedCallback(wgpu::RenderPipeline);

impl RedCallback {
    fn new(gpu: &egui_wgpu::RenderState) -> Self {
        let wgsl = "@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
                return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index & 2u) * 2.0 - 1.0, 0.0, 1.0);
            }
            @fragment fn fragment() -> @location(0) vec4f { return vec4f(1.0, 0.0, 0.0, 1.0); }";
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let targets = &[Some(gpu.target_format.into())];
        Self(gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                buffers: &[],
                compilation_options: Default::default(),
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                targets,
                compilation_options: Default::default(),
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        }))
    }
}

impl egui_wgpu::CallbackTrait for RedCallback {
    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &egui_wgpu::CallbackResources,
    ) {
        pass.set_pipeline(&self.0);
        pass.draw(0..3, 0..1);
    }
}

#[test]
fn another_crates_callback_keeps_its_place_its_colour_and_the_enclosing_clip() {
    let mut app = App::with_state(None, |ui, callback: &mut Option<egui::PaintCallback>| {
        ui.set_clip_rect(xywh(0.0, 0.0, 200.0, 30.0));
        ui.with_look(Filter::Invert(1.0), |ui| {
            block(ui, xywh(0.0, 0.0, 40.0, 40.0), Color32::BLUE);
            let over = Shape::rect_filled(xywh(50.0, 0.0, 40.0, 40.0), 0, Color32::GREEN);
            ui.painter().add(Shape::Vec(callback.iter().cloned().map(Shape::Callback).chain([over]).collect()));
        });
    });
    let callback = egui_wgpu::Callback::new_paint_callback(xywh(20.0, 0.0, 40.0, 40.0), RedCallback::new(&app.gpu));
    *app.state() = Some(callback);
    let picture = app.picture();
    assert_eq!(picture.bounds_of([255, 255, 0]), xywh(0.0, 0.0, 20.0, 30.0));
    assert_eq!(picture.bounds_of(RED), xywh(20.0, 0.0, 30.0, 30.0));
    assert_eq!(picture.bounds_of([255, 0, 255]), xywh(50.0, 0.0, 40.0, 30.0));
}

#[test]
fn a_view_behind_a_widget_stays_on_its_own_side_of_a_look() {
    let effect = square(60.0);
    let picture = App::new(|ui| {
        let rect = xywh(20.0, 20.0, 40.0, 40.0);
        block(ui, rect, Color32::GREEN);
        at(ui, rect).with_look(Filter::Invert(1.0), |ui| {
            let button = block(ui, rect, Color32::BLUE);
            EffectView::new(&effect).behind(ui, &button);
        });

        let rect = xywh(120.0, 20.0, 40.0, 40.0);
        let scope = at(ui, rect).with_look(Filter::Invert(1.0), |ui| {
            ui.painter().rect_filled(xywh(120.0, 150.0, 10.0, 10.0), 0, Color32::BLUE);
            block(ui, rect, Color32::BLUE)
        });
        EffectView::new(&effect).behind(ui, &scope.response);
    })
    .picture();
    assert_eq!([picture.at(15, 40), picture.at(115, 40)], [[0, 255, 255], RED]);
}

#[test]
fn looks_with_no_contents_or_no_sense_spoil_nothing_else() {
    let picture = App::new(|ui| {
        for number in [f32::NAN, f32::INFINITY, -1.0, 1e30] {
            let look = Look::from(Filter::Blur(number)).backdrop([Filter::Blur(number)]);
            let look = look.tilt(glam::Vec2::splat(number)).perspective(number);
            ui.with_look(look.clone(), |_| ());
            at(ui, xywh(0.0, 0.0, 50.0, 50.0)).with_look(look, |ui| (ui.button("?"), ui.tilted_pointer_pos()));
        }
        block(ui, xywh(150.0, 150.0, 20.0, 20.0), Color32::BLUE);
        card(ui, xywh(100.0, 150.0, 20.0, 20.0), Color32::GREEN, hard_shadow(20.0, 0.0));
    })
    .picture();
    assert_eq!(picture.bounds_of(BLUE), xywh(150.0, 150.0, 20.0, 20.0));
    assert_eq!(picture.bounds_of(RED), xywh(120.0, 150.0, 20.0, 20.0));
}
