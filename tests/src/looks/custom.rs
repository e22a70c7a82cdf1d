//! Filters in WGSL.

use emberlay::{Color, ColorSpace, Look, Rect, Resources, Shader, Viewport, look::Custom};
use glam::vec2;

use crate::harness::{art, paint_in, render_on_gpus};

const BOX: Rect = Rect::xywh(10.0, 10.0, 20.0, 20.0);

fn filtered(wgsl: &str, custom: Custom) -> emberlay::DrawList {
    let mut resources = Resources::default();
    resources.insert_shader("own.wgsl", Shader::new("own.wgsl", wgsl));
    resources.insert_image("quarters", art::quarters(64));
    paint_in(Viewport::new(100, 80).with_scale(2.0).with_time(0.5), |painter| {
        painter.look(&Look::from(custom.path("own.wgsl")), BOX, &resources);
        painter.fill(BOX, Color::hex(0x804020));
    })
}

#[test]
fn a_custom_filter_reads_the_picture_anywhere_within_its_reach() {
    let wgsl = "fn filtered(pixel: Pixel) -> vec4f {
        let moved = picture(pixel.position - parameter(0).xy);
        return vec4f(moved.g, pixel.time * moved.a, sample_texture(0, vec2f(0.25, 0.75)).b * moved.r, moved.a);
    }";
    assert_eq!(emberlay_wgpu::validate_for_webgl2(&Shader::new("own.wgsl", wgsl)), Ok(()));
    let list = filtered(wgsl, Custom::new().reach(8.0).parameters([[8.0, 2.0, 0.0, 0.0]]).textures(["quarters"]));
    for space in [ColorSpace::Gamma, ColorSpace::Linear] {
        render_on_gpus(&format!("custom-filter-{space:?}"), &list, Color::BLACK, space).assert_pixels(|x, y| {
            let is_inside = Rect::xywh(36.0, 24.0, 40.0, 40.0).contains(vec2(x as f32, y as f32) + 0.5);
            Some(if is_inside { [0x40, 0x80, 0x80] } else { [0; 3] })
        });
    }
}

#[test]
fn one_that_does_not_compile_leaves_the_picture_as_it_is() {
    let wgsl = "fn filtered(pixel: Pixel) -> vec4f {\n  return colour;\n}";
    let error = emberlay_wgpu::validate(&Shader::new("own.wgsl", wgsl)).unwrap_err().to_string();
    assert!(error.starts_with("own.wgsl:2:10: "), "{error}");
    render_on_gpus("custom-filter-broken", &filtered(wgsl, Custom::new()), Color::BLACK, ColorSpace::Gamma)
        .assert_pixel(40, 40, [0x80, 0x40, 0x20]);
}
