//! An effect's `color`.

use emberlay::{
    Blend, Color, ColorSpace,
    effect::{EffectStyle, Preset},
};

use super::{presets::strip, *};
use crate::harness::{render, render_on};

const BLUE: Color = Color::hex(0x2060ff);
const ORANGE: u32 = 0xff8000;

/// A colour's hue as a direction, as long as the colour is far from grey.
fn hue([r, g, b, _]: [u8; 4]) -> Vec2 {
    let [r, g, b] = [r, g, b].map(f32::from);
    Vec2::new(r - (g + b) / 2.0, (g - b) * 3_f32.sqrt() / 2.0)
}

/// Squares of these colours, with their centres at x = 10, 30 and so on.
fn swatches(colors: &[u32], style: &EffectStyle) -> DrawList {
    let swatch = |(index, &rgb)| square(20.0).color(Color::hex(rgb)).position((20.0 * index as f32, 0.0, 0.0));
    let mut player = player(Effect::new(colors.iter().enumerate().map(swatch)));
    run(&mut player, 1);
    paint(20 * colors.len() as u32, 20, |painter| player.paint_copy(painter, around(10.0, 10.0), style))
}

#[test]
fn each_preset_takes_the_asked_hue_in_one_draw_call() {
    let cases = [(BLUE, 0x101010, ColorSpace::Gamma), (Color::hex(0xa030f0), 0xf0f0f0, ColorSpace::Linear)];
    for &preset in Preset::ALL {
        for (color, background, space) in cases {
            let list = strip(preset, Some(color));
            assert_eq!(list.batches().len(), 1, "{preset}");
            let asked = hue(color.to_rgba8());
            for picture in render_on(&format!("color-{preset}-{space:?}"), &list, Color::hex(background), space).iter()
            {
                let hues = picture.pixmap.pixels().iter().map(|&pixel| hue(pixel)).filter(|hue| hue.length() > 40.0);
                let errors: Vec<f32> = hues.map(|hue| asked.angle_to(hue).to_degrees().abs()).collect();
                let right = errors.iter().filter(|&&degrees| degrees < 20.0).count();
                assert!(right > 300.max(errors.len() * 9 / 10), "{}: {right} of {}", picture.name, errors.len());
            }
        }
    }
}

#[test]
fn the_main_hue_becomes_the_color_while_a_white_core_and_dark_smoke_stay() {
    for color in [BLUE, Color::WHITE, Color::hex(0x808080), Color::BLACK] {
        let list = swatches(&[ORANGE, ORANGE, 0xffffff, 0x303030], &EffectStyle::colored(color));
        for space in [ColorSpace::Gamma, ColorSpace::Linear] {
            let pictures = render_on("color-structure", &list, Color::hex(0x008000), space);
            let [r, g, b, _] = color.to_rgba8();
            pictures.assert_pixel(10, 10, [r, g, b]);
            pictures.assert_pixel(50, 10, [255; 3]);
            pictures.assert_pixel(70, 10, [0x30; 3]);
        }
    }
}

#[test]
fn a_gradient_from_yellow_to_red_goes_from_pale_to_deep() {
    for color in [BLUE, Color::hex(0x808080)] {
        let list = swatches(&[0xffff00, ORANGE, 0xff0000], &EffectStyle::colored(color));
        for picture in render("color-gradient", &list).iter() {
            let [yellow, orange, red] = [10, 30, 50].map(|x| picture.rgb(x, 10).map(f32::from).iter().sum::<f32>());
            assert!(yellow > 1.15 * orange && orange > 1.15 * red, "{}: {yellow}, {orange}, {red}", picture.name);
        }
    }
}

#[test]
fn an_effect_with_no_hue_is_multiplied() {
    let pictures = render("color-grey", &swatches(&[0xffffff, 0x808080], &EffectStyle::colored(BLUE)));
    pictures.assert_pixel(10, 10, [0x20, 0x60, 0xff]);
    pictures.assert_pixel(30, 10, [0x10, 0x30, 0x80]);
}

#[test]
fn the_tint_multiplies_after_the_color_and_both_alphas_fade() {
    let mut style = EffectStyle::colored(Color::new(0.0, 1.0, 1.0, 0.5));
    style.tint = Color::new(1.0, 0.0, 0.8, 0.5);
    for blend in [Blend::Alpha, Blend::Additive, Blend::SoftAdditive] {
        style.blend = Some(blend);
        render("color-tint", &swatches(&[ORANGE], &style)).assert_pixel(10, 10, [0, 0, 51]);
    }
}

#[test]
fn a_color_that_is_not_a_number_draws_nothing() {
    assert!(swatches(&[ORANGE], &EffectStyle::colored(Color::new(f32::NAN, 0.0, 0.0, 1.0))).draws().is_empty());
}

#[test]
fn copies_in_changing_colors_share_one_geometry_and_one_draw_call_and_allocate_nothing() {
    let mut player = EffectPlayer::new(&Preset::Fire.asset());
    run(&mut player, 1);
    let mut list = DrawList::default();
    let mut frame = |green: f32| {
        let mut painter = emberlay::Painter::new(&mut list, emberlay::Viewport::new(400, 200));
        for index in 0..100 {
            let style = EffectStyle::colored(Color::new(index as f32 / 100.0, green, 1.0, 1.0));
            player.paint_copy(&mut painter, around(4.0 * index as f32, 150.0), &style);
        }
    };
    (0..3).for_each(|_| frame(0.0));
    assert_eq!(allocation_counter::measure(|| frame(0.5)).count_total, 0);
    assert_eq!(list.batches().len(), 1);
    assert_eq!(list.shared_geometry().len(), player.asset().effect().emitters.len());
}
