//! Blending, colour spaces, material settings and custom shaders.

use emberlay::{
    Blend, Color, ColorSpace, CustomShading, Dissolve, DrawList, Filter, Mask, Material, Overrides, Paint, Rect,
    Shader, Viewport, Wrap,
};
use glam::{Affine2, vec2};

use crate::harness::{art, grey, paint, paint_in, render, render_on, render_on_gpus};

const SCREEN: Rect = Rect::xywh(0.0, 0.0, 64.0, 16.0);
const SPACES: [ColorSpace; 2] = [ColorSpace::Gamma, ColorSpace::Linear];

fn filled<'a>(with: impl Into<Paint<'a>>) -> DrawList {
    paint(64, 16, |painter| painter.fill(SCREEN, with))
}

/// Opaque, and brighter by four levels for each pixel of [`SCREEN`].
fn rising() -> emberlay::Image {
    art::image(64, 1, |x, _| [4 * x as u8, 4 * x as u8, 4 * x as u8, 255])
}

#[test]
fn a_particle_a_fill_and_an_image_of_one_colour_match() {
    let bytes = [200, 90, 17, 255];
    let (color, third) = (Color::from_rgba8(bytes), |index: f32| Rect::xywh(16.0 * index, 0.0, 16.0, 16.0));
    let list = paint(48, 16, |painter| {
        painter.fill(third(0.0), color);
        painter.geometry(&art::sprites([art::sprite(third(1.0), color)]), Affine2::IDENTITY, Color::WHITE);
        painter.fill(third(2.0), &art::image(1, 1, |_, _| bytes));
    });
    for space in SPACES {
        for picture in render_on(&format!("same-colour-{space:?}"), &list, Color::BLACK, space).iter() {
            for found in [8, 24, 40].map(|x| picture.rgba(x, 8)) {
                assert!((0..4).all(|i| found[i].abs_diff(bytes[i]) <= 1), "{} has {found:?}", picture.name);
            }
        }
    }
}

#[test]
fn each_blending_follows_its_formula_in_both_spaces() {
    type Formula = fn(f32, f32) -> f32;
    const ALPHA: f32 = 0.6;
    let formulas: [(Blend, Formula); 5] = [
        (Blend::Alpha, |source, under| source * ALPHA + under * (1.0 - ALPHA)),
        (Blend::Additive, |source, under| source * ALPHA + under),
        (Blend::Premultiplied, |source, under| source + under * (1.0 - ALPHA)),
        (Blend::SoftAdditive, |source, under| source * ALPHA + under * (1.0 - source * ALPHA)),
        (Blend::Multiply, |source, under| under * (source * ALPHA + 1.0 - ALPHA)),
    ];
    let image = art::image(1, 1, |_, _| Color::new(0.4, 0.4, 0.4, ALPHA).to_rgba8());
    for (space, (blend, formula)) in SPACES.into_iter().flat_map(|space| formulas.map(|entry| (space, entry))) {
        let list = filled(&Material::new().with_image(image.clone()).with_blend(blend));
        render_on(&format!("blend-{blend:?}-{space:?}"), &list, Color::new(0.6, 0.6, 0.6, 1.0), space)
            .assert_coverage(|_| Some(space.encode(formula(space.decode(0.4), space.decode(0.6)))));
    }
}

#[test]
fn added_light_survives_on_a_transparent_background() {
    let glow = Material::new().with_blend(Blend::Additive).with_tint(Color::new(0.4, 0.2, 0.0, 1.0));
    for picture in render_on("light-on-nothing", &filled(&glow), Color::TRANSPARENT, ColorSpace::Gamma).iter() {
        assert_eq!(picture.pixmap.to_rgba8()[..4], [255, 128, 0, 102], "{}", picture.name);
    }
}

#[test]
fn a_tint_above_one_brightens_and_is_clamped_before_the_mask() {
    let bright = Material::new().with_image(rising()).with_tint(Color::new(2.0, 2.0, 2.0, 1.0));
    let list = paint(64, 16, |painter| {
        painter.opacity(0.5);
        painter.fill(SCREEN, &bright);
    });
    render("tint", &list).assert_pixels(|x, _| Some(grey((8.0 * x as f32 / 255.0).min(1.0) / 2.0)));
}

#[test]
fn a_cutoff_drops_faint_pixels() {
    let mut material = Material::new().with_image(art::image(64, 1, |x, _| [255, 255, 255, 4 * x as u8]));
    material.cutoff = 0.51;
    render("cutoff", &filled(&material)).assert_pixels(|x, _| Some([if x > 32 { 4 * x as u8 } else { 0 }; 3]));
}

#[test]
fn tiling_offset_and_scrolling_add_up() {
    let mut material =
        Material::new().with_image(art::quarters(2).with_wrap(Wrap::Repeat).with_filter(Filter::Nearest));
    (material.tiling, material.offset, material.scroll) = (vec2(4.0, 0.25), vec2(0.125, 0.0), vec2(0.25, 0.0));
    let list = paint_in(Viewport::new(64, 16).with_time(1000.5), |painter| painter.fill(SCREEN, &material));
    render("scrolling", &list).assert_pixels(|x, _| Some(if (x + 4) % 16 < 8 { [255, 0, 0] } else { [0, 255, 0] }));
}

#[test]
fn a_dissolve_eats_the_dark_end_of_its_map_and_colours_its_edge() {
    let mut dissolve = Dissolve::new(rising(), 0.5);
    (dissolve.softness, dissolve.edge_color) = (0.2, Color::hex(0xff0000));
    let mut material = Material::new();
    material.dissolve = Some(dissolve);
    let pictures = render("dissolve", &filled(&material));
    pictures.assert_pixels(|x, _| (!(25..=38).contains(&x)).then(|| grey(f32::from(x > 38))));
    pictures.assert_pixel(30, 8, [90, 0, 0]);
    for (amount, left) in [(0.0, 1.0), (1.0, 0.0)] {
        let mut overrides = Overrides::default();
        overrides.dissolve = Some(amount);
        render(&format!("dissolve-{amount}"), &filled(Paint::new(&material).with_overrides(&overrides)))
            .assert_coverage(|_| Some(left));
    }
}

#[test]
fn copies_with_their_own_values_share_one_batch() {
    let material = Material::new().with_image(art::quarters(2).with_filter(Filter::Nearest));
    let mut overrides = Overrides::default();
    (overrides.tint, overrides.offset) = (Some(Color::new(0.5, 0.5, 0.5, 1.0)), Some(vec2(0.5, 0.0)));
    let list = paint(64, 16, |painter| {
        painter.fill(Rect::xywh(0.0, 0.0, 32.0, 16.0), &material);
        painter.fill(Rect::xywh(32.0, 0.0, 32.0, 16.0), Paint::new(&material).with_overrides(&overrides));
    });
    assert_eq!(list.batches().len(), 1);
    let pictures = render("overrides", &list);
    pictures.assert_pixel(2, 2, [255, 0, 0]);
    pictures.assert_pixel(34, 2, [0, 128, 0]);
}

fn custom(wgsl: &str) -> Material {
    let mut shading = CustomShading::new(Shader::new("test.wgsl", wgsl));
    (shading.parameters, shading.images) = (vec![[0.0; 4], [0.25, 0.0, 0.0, 0.0]], vec![rising()]);
    let mut material = Material::new().with_image(art::image(1, 1, |_, _| [0, 0, 200, 255]));
    material.custom = Some(shading);
    material
}

#[test]
fn a_custom_material_gets_its_inputs_and_every_mask() {
    let material = custom(
        "fn material(surface: Surface) -> vec4f {
            let red = parameter(1).x * surface.time + parameter(7).x;
            return vec4f(red, sample_texture(0, surface.uv).g, surface.texel.b, sample_texture(3, surface.uv).a);
        }",
    );
    let list = paint_in(Viewport::new(64, 16).with_time(2.0), |painter| {
        painter.mask(&Mask::new(Rect::xywh(0.0, 0.0, 64.0, 4.0)).inverted());
        painter.fill(SCREEN, &material);
    });
    for space in SPACES {
        render_on_gpus(&format!("custom-{space:?}"), &list, Color::BLACK, space)
            .assert_pixels(|x, y| Some(if y < 4 { [0; 3] } else { [128, 4 * x as u8, 200] }));
    }
    let mut pixmap = emberlay::Pixmap::default();
    emberlay_cpu::Renderer::new().render(&list, Color::BLACK, ColorSpace::Gamma, &mut pixmap).unwrap();
    assert_eq!(pixmap.pixels().last(), Some(&[0, 0, 200, 255]));
}

#[test]
fn a_broken_custom_material_draws_its_base_texture() {
    render("custom-broken", &filled(&custom("fn material("))).assert_pixels(|_, _| Some([0, 0, 200]));
}
