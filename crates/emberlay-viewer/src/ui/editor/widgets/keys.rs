//! The keys of tracks: a time, a value and an ease.

use egui::Ui;
use emberlay::{
    Color, Ease, TrackKey,
    describe::{Allowed, Describe, Unit},
    motion::{KeyValue, PropertyKey},
};
use emberlay_base::Animatable;

use super::{GAP, Hints, color::color, columns, ease, flag, number, sized, text, widget_for};

const TIME: Allowed = Allowed { unit: Some(Unit::Seconds), ..Allowed::NOT_NEGATIVE };
const TIME_WIDTH: f32 = 60.0;

pub fn property_key(ui: &mut Ui, key: &mut PropertyKey, hints: &mut Hints) {
    key_fields(ui, &mut key.time, &mut key.ease, hints, |ui, hints| match &mut key.value {
        KeyValue::Number(number) => {
            let mut short = *number as f32;
            number::slider(ui, &mut short, hints);
            if short != *number as f32 {
                *number = short.into();
            }
        }
        KeyValue::Numbers(numbers) => columns(ui, numbers.len(), |ui, index| {
            hints.part(&(index + 1).to_string(), |hints| number::field(ui, &mut numbers[index], hints));
        }),
        KeyValue::Flag(own) => flag(ui, own, hints),
        KeyValue::Text(written) => match written.parse::<Color>() {
            Ok(old) => {
                let mut new = old;
                color(ui, &mut new, hints);
                if new != old {
                    key.value = new.to_hex().map_or(new.into(), KeyValue::Text);
                }
            }
            Err(_) => _ = text::line(ui, written, &hints.name),
        },
    });
}

pub fn track_key<T: Animatable>(ui: &mut Ui, TrackKey { key, ease, .. }: &mut TrackKey<T>, hints: &mut Hints) {
    key_fields(ui, &mut key.time, ease, hints, |ui, hints| {
        widget_for(&key.value).into_iter().for_each(|show| show(ui, &mut key.value, hints));
    });
}

fn key_fields(
    ui: &mut Ui,
    time: &mut f32,
    own_ease: &mut Option<Ease>,
    hints: &mut Hints,
    value: impl FnOnce(&mut Ui, &mut Hints),
) {
    let rest = ui.available_width() - TIME_WIDTH - GAP;
    ui.horizontal_top(|ui| {
        sized(ui, TIME_WIDTH, |ui| number::field_within(ui, time, "time", TIME, hints));
        sized(ui, rest, |ui| hints.part("value", |hints| value(ui, hints)));
    });
    ease::optional(ui, own_ease, &format!("{} ease", hints.name));
    let Some((own, variant)) =
        own_ease.as_mut().and_then(|own| (own as &dyn Describe).struct_schema().map(|variant| (own, variant)))
    else {
        return;
    };
    if !variant.fields.is_empty() {
        let outer = hints.allowed;
        columns(ui, variant.fields.len(), |ui, index| {
            hints.allowed = variant.fields[index].allowed;
            own.part_mut(index)
                .into_iter()
                .for_each(|part| hints.part(&format!("ease {}", index + 1), |hints| number::field(ui, part, hints)));
        });
        hints.allowed = outer;
    }
}
