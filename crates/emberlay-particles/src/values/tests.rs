use emberlay_base::{Color, Curve, Gradient, Key};
use fearless_simd::Level;

use super::*;
use crate::{
    lanes::{F, dispatch},
    random::Channel,
};

const CHANNEL: Channel = Channel::new(2, 0);

fn samples() -> impl Iterator<Item = (f32, u32)> {
    (0..=200).map(|index| (index as f32 / 200.0, crate::random::hash(index)))
}

#[test]
fn compiled_curves_equal_their_descriptions() {
    let mut weighted = Curve::new([(0.0, 0.0, 0.0), (1.0, 1.0, 0.0)]);
    weighted.keys[0].out_weight = Some(0.7);
    let values = [
        Value::Range(3.0, -2.0),
        [(0.2, 1.0, 0.0), (0.5, 3.0, -2.0), (0.8, 0.0, 1.0)].into(),
        [(-1.0, 0.0), (0.5, 3.0), (0.5, 1.0), (2.0, 0.0)].into(),
        [Key::new(0.0, 3.0).slopes(0.0, f32::INFINITY), Key::new(1.0, 7.0)].into(),
        Curve::new((0..100).map(|key| (key as f32 / 99.0, (key % 3) as f32))).into(),
        (Curve::line(0.0, 1.0), weighted).into(),
    ];
    for value in values {
        let number = CompiledValue::new(&value, CHANNEL);
        for (time, id) in samples() {
            let got = dispatch!(Level::new(), simd => {
                number.at(F::splat(simd, time), F::splat(simd, f32::from_bits(id)).to_bits()).least()
            });
            assert!((got - value.at(time, CHANNEL.of(id))).abs() < 2e-3, "{value:?} at {time}: {got}");
        }
    }
}

#[test]
fn compiled_colours_equal_their_descriptions() {
    let red = Color::hex(0xff0000);
    let blue = Color::hex(0x0000ff).with_alpha(0.5);
    let gradient = Gradient::new([(0.2, red), (0.5, blue), (0.9, Color::WHITE)]).alphas([(0.0, 0.0), (0.7, 1.0)]);
    let values = [
        ColorValue::from(blue),
        (red..blue).into(),
        gradient.clone().into(),
        gradient.clone().stepped(true).into(),
        ColorValue::Gradients(gradient.clone(), Gradient::fade([(0.0, 1.0), (1.0, 0.0)])),
        ColorValue::Random { random: gradient },
        ColorValue::pick([red, blue, Color::BLACK]),
    ];
    for value in values {
        let tint = CompiledColor::new(&value, CHANNEL);
        for (time, id) in samples() {
            let got = dispatch!(Level::new(), simd => {
                tint.at(F::splat(simd, time), F::splat(simd, f32::from_bits(id)).to_bits()).0.map(F::least)
            });
            let wanted = value.at(time, CHANNEL.of(id)).to_array();
            assert!(glam::Vec4::from(got).abs_diff_eq(wanted.into(), 1e-4), "{value:?} at {time}: {got:?}");
        }
    }
}
