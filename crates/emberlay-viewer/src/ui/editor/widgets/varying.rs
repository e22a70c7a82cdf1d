//! An emitter's values: a constant, a range, a curve or two curves, and their kin for axes and colours.

use egui::{RichText, Ui};
use emberlay::{
    Color, Curve,
    particles::{Angles, ColorValue, Gradient, Size, Value, Vector},
};

use super::{GAP, Hints, color::color, columns, curve, gradient::gradient, number, sized, with_menu};
use crate::ui::controls;

const AXES: [&str; 3] = ["x", "y", "z"];
/// The most colours to pick from that share a line.
const PICKS_PER_LINE: usize = 5;

pub fn value(ui: &mut Ui, value: &mut Value, hints: &mut Hints) {
    with_menu(ui, value, hints, numbers, kinds);
}

fn numbers(ui: &mut Ui, value: &mut Value, hints: &mut Hints) {
    match value {
        Value::Constant(number) => number::slider(ui, number, hints),
        Value::Range(first, second) => {
            pair(ui, [first, second], hints, |ui, number, _, hints| number::field(ui, number, hints))
        }
        Value::Curve(own) => curve::curve(ui, own, hints),
        Value::Curves(first, second) => {
            pair(ui, [first, second], hints, |ui, own, other, hints| curve::beside(ui, own, Some(other), hints))
        }
        _ => {}
    }
}

/// Two ends side by side. `show` gets one to change, and the other.
fn pair<T>(
    ui: &mut Ui,
    [first, second]: [&mut T; 2],
    hints: &mut Hints,
    show: impl Fn(&mut Ui, &mut T, &T, &mut Hints),
) {
    columns(ui, 2, |ui, column| match column {
        0 => hints.part("from", |hints| show(ui, first, second, hints)),
        _ => hints.part("to", |hints| show(ui, second, first, hints)),
    });
}

/// Another kind starts from the numbers that the value has.
fn kinds(ui: &mut Ui, value: &mut Value) {
    let flat = |number: f32| Curve::line(number, number);
    let (first, second) = match &*value {
        Value::Range(first, second) => (flat(*first), flat(*second)),
        Value::Curve(curve) => (curve.clone(), curve.clone()),
        Value::Curves(first, second) => (first.clone(), second.clone()),
        other => (flat(other.at(0.0, 0.0)), flat(other.at(0.0, 0.0))),
    };
    let others = [
        ("Constant", Value::Constant(curve::peak(&second))),
        ("Range", Value::Range(curve::peak(&first), curve::peak(&second))),
        ("Curve", Value::Curve(second.clone())),
        ("Two curves", Value::Curves(first, second)),
    ];
    choose(ui, value, others);
}

fn choose<T>(ui: &mut Ui, value: &mut T, kinds: impl IntoIterator<Item = (&'static str, T)>) {
    for (name, other) in kinds {
        let is_it = std::mem::discriminant(value) == std::mem::discriminant(&other);
        if ui.selectable_label(is_it, name).clicked() && !is_it {
            *value = other;
        }
    }
}

pub fn size(ui: &mut Ui, size: &mut Size, hints: &mut Hints) {
    let (mut values, was_split) = match &*size {
        Size::Axes(values) => (values.clone(), true),
        uniform => ([(); 3].map(|()| uniform.values()[0].clone()), false),
    };
    let is_split = one_or_axes(ui, &mut values, 0, was_split, hints);
    let [x, ..] = values.clone();
    *size = if is_split { Size::Axes(values) } else { Size::Uniform(x) };
}

pub fn angles(ui: &mut Ui, Angles(values): &mut Angles, hints: &mut Hints) {
    let id = ui.id().with("is split");
    let was_split = values[..2] != [Value::ZERO; 2] || ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let is_split = one_or_axes(ui, values, 2, was_split, hints);
    if is_split != was_split {
        ui.data_mut(|data| data.insert_temp(id, is_split));
        values[..2].fill(Value::ZERO);
    }
}

pub fn vector(ui: &mut Ui, Vector(values): &mut Vector, hints: &mut Hints) {
    axes(ui, values, hints, |_| {});
}

/// Shows all three axes, or only the one at `main`. Returns whether the artist wants all.
fn one_or_axes(ui: &mut Ui, values: &mut [Value; 3], main: usize, mut is_split: bool, hints: &mut Hints) -> bool {
    let shows_all = is_split;
    let mut switch = |ui: &mut Ui| {
        ui.separator();
        ui.toggle_value(&mut is_split, "Separate axes");
    };
    if shows_all {
        axes(ui, values, hints, switch);
    } else {
        with_menu(ui, &mut values[main], hints, numbers, |ui, value| {
            kinds(ui, value);
            switch(ui);
        });
    }
    is_split
}

fn axes(ui: &mut Ui, values: &mut [Value; 3], hints: &mut Hints, mut further_menu: impl FnMut(&mut Ui)) {
    const LETTER: f32 = 10.0;
    for (axis, value) in AXES.into_iter().zip(values) {
        let width = ui.available_width() - LETTER - GAP;
        ui.push_id(axis, |ui| {
            ui.horizontal_top(|ui| {
                sized(ui, LETTER, |ui| ui.label(RichText::new(axis).weak()));
                let menu = |ui: &mut Ui, value: &mut Value| {
                    kinds(ui, value);
                    further_menu(ui);
                };
                sized(ui, width, |ui| hints.part(axis, |hints| with_menu(ui, value, hints, numbers, menu)));
            });
        });
    }
}

pub fn color_value(ui: &mut Ui, value: &mut ColorValue, hints: &mut Hints) {
    with_menu(ui, value, hints, colors, color_kinds);
}

fn colors(ui: &mut Ui, value: &mut ColorValue, hints: &mut Hints) {
    match value {
        ColorValue::Constant(own) => color(ui, own, hints),
        ColorValue::Range(first, second) => pair(ui, [first, second], hints, |ui, own, _, hints| color(ui, own, hints)),
        ColorValue::Gradient(own) | ColorValue::Random { random: own } => gradient(ui, own, hints),
        ColorValue::Gradients(first, second) => {
            pair(ui, [first, second], hints, |ui, own, _, hints| gradient(ui, own, hints))
        }
        ColorValue::Pick { pick } => picks(ui, pick, hints),
        _ => {}
    }
}

fn picks(ui: &mut Ui, picks: &mut Vec<Color>, hints: &mut Hints) {
    for (line, colors) in picks.chunks_mut(PICKS_PER_LINE).enumerate() {
        ui.push_id(line, |ui| {
            columns(ui, colors.len(), |ui, index| {
                hints.part(&(line * PICKS_PER_LINE + index + 1).to_string(), |hints| {
                    color(ui, &mut colors[index], hints)
                });
            });
        });
    }
    ui.horizontal(|ui| {
        if controls::icon(ui, "+", "Add a colour").clicked() {
            picks.push(picks.last().copied().unwrap_or_default());
        }
        if picks.len() > 1 && controls::icon(ui, "−", "Delete the last colour").clicked() {
            picks.pop();
        }
    });
}

fn color_kinds(ui: &mut Ui, value: &mut ColorValue) {
    let [first, last] = [0.0, 1.0].map(|end| Color::from_rgba8(value.at(end, end).to_rgba8()));
    let ramp = match &*value {
        ColorValue::Gradient(ramp) | ColorValue::Gradients(ramp, _) | ColorValue::Random { random: ramp } => {
            ramp.clone()
        }
        _ => Gradient::new([(0.0, first), (1.0, last)]),
    };
    let others = [
        ("Colour", ColorValue::Constant(first)),
        ("Between two colours", ColorValue::Range(first, last)),
        ("Gradient", ColorValue::Gradient(ramp.clone())),
        ("Between two gradients", ColorValue::Gradients(ramp.clone(), ramp.clone())),
        ("Random from a gradient", ColorValue::Random { random: ramp }),
        ("One of several", ColorValue::pick([first, last])),
    ];
    choose(ui, value, others);
}
