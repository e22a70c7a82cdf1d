//! Numbers. Dragging stops at the ends of a field's range, and a number that is typed beyond them is refused.

use egui::{DragValue, Key, Slider, SliderClamping, Ui, vec2};
use emberlay::{
    describe::{Allowed, Describe, Schema, Unit},
    particles::Region,
};
use emberlay_scene::desc::Length;

use super::{GAP, Hints, LINE, columns, side_by_side, sized, with_menu};
use crate::ui::controls;

/// A range that is wider than this has no use for a slider, since all usual values would lie at its start.
const WIDEST_SLIDER: f32 = 360.0;
/// The width of the number beside a slider, and the least at which a field shows its unit.
const NUMBER_WIDTH: f32 = 58.0;

/// A slider and its number, or the number alone if its range is open.
pub fn slider(ui: &mut Ui, value: &mut dyn Describe, hints: &mut Hints) {
    let Allowed { min, max, .. } = hints.allowed;
    if max - min > WIDEST_SLIDER || min == max || ui.available_width() < 2.0 * NUMBER_WIDTH {
        return field(ui, value, hints);
    }
    ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - GAP;
    ui.horizontal_top(|ui| {
        let mut number = value.to_number().unwrap_or_default();
        let slider = Slider::new(&mut number, min.into()..=max.into()).show_value(false).trailing_fill(true);
        let slider =
            slider.clamping(SliderClamping::Edits).logarithmic(min >= 0.0 && max == 100.0).smallest_positive(0.1);
        let slider = if is_integer(value) { slider.step_by(1.0) } else { slider.max_decimals(3) };
        if controls::named(ui.add(slider), &format!("{} slider", hints.name)).changed() {
            value.set_to_number(number);
        }
        sized(ui, NUMBER_WIDTH, |ui| field(ui, value, hints));
    });
}

/// A number to drag or to type.
pub fn field(ui: &mut Ui, value: &mut dyn Describe, hints: &mut Hints) {
    let Some(old) = value.to_number() else { return };
    let Allowed { min, max, unit } = hints.allowed;
    let (is_integer, is_exact) = (is_integer(value), value.downcast_ref::<f32>().is_none());
    let width = ui.available_width();
    let mut number = old;
    let widget = DragValue::new(&mut number)
        .speed(speed(old, hints.allowed, is_integer))
        .update_while_editing(false)
        .custom_formatter(move |number, _| if is_exact { number.to_string() } else { (number as f32).to_string() })
        .custom_parser(move |text| parse(text, is_integer))
        .suffix(unit.filter(|_| width >= NUMBER_WIDTH).map_or("", suffix));
    ui.spacing_mut().interact_size = vec2(width, LINE);
    let response = controls::named(ui.add(widget), &hints.name);
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        // The field keeps what was typed, and would take it in the next frame.
        return ui.data_mut(|data| data.remove::<String>(response.id));
    } else if number == old {
        return;
    }
    if response.dragged() {
        number = if is_integer { number.round() } else { number }.clamp(min.into(), max.into());
    }
    let mut typed = value.clone_boxed();
    typed.set_to_number(number);
    if is_integer && typed.to_number() != Some(number) && !response.dragged() {
        let kind = if number.fract() == 0.0 && number < 0.0 { "at least 0" } else { "a whole number that fits" };
        hints.refusal = Some(format!("That is {number}, but must be {kind}."));
    } else {
        value.assign(&*typed);
    }
}

/// Takes a decimal comma too, or commas between the thousands of a whole number, and passes over a unit that was typed.
fn parse(text: &str, is_integer: bool) -> Option<f64> {
    let number = text.trim().trim_end_matches(|letter: char| !letter.is_ascii_digit() && letter != '.');
    let has_thousands = is_integer && number.split(',').skip(1).all(|group| group.len() == 3);
    number.replace(',', if has_thousands { "" } else { "." }).replace('−', "-").parse().ok()
}

fn is_integer(value: &dyn Describe) -> bool {
    matches!(value.value_schema(), Schema::Integer)
}

/// How much a number changes for each point that it is dragged. A larger number moves faster.
fn speed(number: f64, Allowed { min, max, unit }: Allowed, is_integer: bool) -> f64 {
    const POINTS_FOR_RANGE: f32 = 300.0;
    const SHARE_PER_POINT: f64 = 0.01;
    let slowest = match unit {
        _ if is_integer => 0.1,
        Some(Unit::Pixels | Unit::Texels | Unit::Degrees | Unit::DegreesPerSecond) => return 0.5,
        Some(Unit::UnitsPerSecond | Unit::UnitsPerSecondSquared) => 0.5,
        Some(Unit::Units | Unit::PerSecond) => 0.1,
        _ => 0.01,
    };
    (number.abs() * SHARE_PER_POINT).max(slowest).min(f64::from((max - min) / POINTS_FOR_RANGE).max(slowest / 10.0))
}

fn suffix(unit: Unit) -> &'static str {
    match unit {
        Unit::Pixels | Unit::Texels => " px",
        Unit::Units => " u",
        Unit::UnitsPerSecond => " u/s",
        Unit::UnitsPerSecondSquared => " u/s²",
        Unit::PerUnit => " /u",
        Unit::Seconds => " s",
        Unit::PerSecond => " /s",
        Unit::Degrees => "°",
        Unit::DegreesPerSecond => " °/s",
        _ => "",
    }
}

/// A field whose range is not that of the value that it is part of.
pub fn field_within(ui: &mut Ui, number: &mut f32, name: &str, allowed: Allowed, hints: &mut Hints) {
    let outer = std::mem::replace(&mut hints.allowed, allowed);
    hints.part(name, |hints| field(ui, number, hints));
    hints.allowed = outer;
}

pub fn length(ui: &mut Ui, length: &mut Length, hints: &mut Hints) {
    const FIRST_PIXELS: f32 = 100.0;
    let show = |ui: &mut Ui, length: &mut Length, hints: &mut Hints| match length {
        Length::Px(pixels) => field(ui, pixels, hints),
        Length::Percent(share) => {
            let width = ui.available_width() - controls::ICON;
            let allowed = Allowed { unit: None, ..hints.allowed };
            ui.horizontal(|ui| {
                (sized(ui, width, |ui| field_within(ui, share, "percent", allowed, hints)), ui.weak("%"))
            });
        }
        _ => {
            let button = egui::Button::new(egui::RichText::new("auto").weak())
                .truncate()
                .min_size(vec2(ui.available_width(), LINE));
            if controls::named(ui.add(button), &hints.name).clicked() {
                *length = Length::Px(FIRST_PIXELS);
            }
        }
    };
    with_menu(ui, length, hints, show, |ui, length| {
        for (name, other) in
            [("Automatic", Length::Auto), ("Pixels", Length::Px(FIRST_PIXELS)), ("Percent", Length::Percent(100.0))]
        {
            let is_it = std::mem::discriminant(length) == std::mem::discriminant(&other);
            if ui.selectable_label(is_it, name).clicked() && !is_it {
                *length = other;
            }
        }
    });
}

pub fn region(ui: &mut Ui, Region(left, top, width, height): &mut Region, hints: &mut Hints) {
    let numbers = [("left", left), ("top", top), ("width", width), ("height", height)];
    columns(ui, numbers.len(), |ui, index| hints.part(numbers[index].0, |hints| field(ui, numbers[index].1, hints)));
}

/// Sides or corners, as one number until they differ or the artist splits them.
pub fn one_or_four(ui: &mut Ui, value: &mut impl Describe, hints: &mut Hints) {
    let value: &mut dyn Describe = value;
    let id = ui.id().with("is split");
    let first = value.part(0).and_then(|part| part.to_number()).unwrap_or_default();
    let differ = value.parts().any(|part| part.to_number() != Some(first));
    let is_split = differ || ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let set_all = |value: &mut dyn Describe, number: f64| {
        (0..value.parts().count()).for_each(|index| _ = value.part_mut(index).map(|part| part.set_to_number(number)));
    };
    let show = |ui: &mut Ui, value: &mut dyn Describe, hints: &mut Hints| {
        if is_split {
            return side_by_side(ui, value, hints);
        }
        let mut all = first as f32;
        field(ui, &mut all, hints);
        set_all(value, all.into());
    };
    with_menu(ui, value, hints, show, |ui, value| {
        for (name, splits) in [("All alike", false), ("Each its own", true)] {
            if ui.selectable_label(is_split == splits, name).clicked() {
                ui.data_mut(|data| data.insert_temp(id, splits));
                if !splits {
                    set_all(value, first);
                }
            }
        }
    });
}
