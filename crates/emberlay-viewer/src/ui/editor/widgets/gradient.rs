//! Gradients: a bar with colour stops below it and opacity stops above.

use egui::{Color32, Id, Rect, Sense, Shape, Stroke, Ui, lerp, pos2, remap_clamp, vec2};
use emberlay::{Color, describe::Allowed, particles::Gradient};

use super::{
    Hints, LINE,
    color::{self, PICKER_WIDTH, paint_ramp},
    columns, number, picture_button, popup,
};
use crate::ui::{controls, theme};

const SHARE: Allowed = Allowed::between(0.0, 1.0);
/// The height of a row of stops, in points.
const STOPS: f32 = 16.0;

/// Each is colours at even times.
const PRESETS: [(&str, &[&str]); 8] = [
    ("Fade out", &["#fff", "#fff0"]),
    ("Fade in and out", &["#fff0", "#fff", "#fff", "#fff0"]),
    ("Fire", &["#fff6c0", "#ffb030", "#e8401c", "#50101000"]),
    ("Gold", &["#fff", "#ffd860", "#e0901000"]),
    ("Ice", &["#fff", "#80d8ff", "#3060ff00"]),
    ("Magic", &["#fff", "#f070ff", "#6030ff00"]),
    ("Poison", &["#f0ffb0", "#70e030", "#10602000"]),
    ("Rainbow", &["#ff4040", "#ffd040", "#40e060", "#40b0ff", "#c060ff"]),
];

#[derive(Clone, Copy, PartialEq)]
enum Stop {
    Color(usize),
    Alpha(usize),
}

pub fn gradient(ui: &mut Ui, gradient: &mut Gradient, hints: &mut Hints) {
    field(ui, gradient, true, hints);
}

/// A scene's gradient, which has only colours.
pub fn stops(ui: &mut Ui, stops: &mut Vec<(f32, Color)>, hints: &mut Hints) {
    let mut gradient = Gradient::new(stops.clone());
    field(ui, &mut gradient, false, hints);
    *stops = gradient.colors;
}

fn field(ui: &mut Ui, gradient: &mut Gradient, has_alphas: bool, hints: &mut Hints) {
    let button = picture_button(ui, &hints.name);
    paint_ramp(ui.painter(), button.rect, |time| gradient.at(time));
    popup(&button, |ui| editor(ui, gradient, has_alphas, hints));
}

fn editor(ui: &mut Ui, gradient: &mut Gradient, has_alphas: bool, hints: &mut Hints) {
    ui.set_width(PICKER_WIDTH);
    let id = ui.id().with("stop");
    let mut chosen = ui.data(|data| data.get_temp(id)).unwrap_or(Stop::Color(0));
    presets(ui, gradient);
    let before = gradient.clone();
    if has_alphas {
        let grey = |alpha: &f32| Color32::from_gray((alpha * 255.0) as u8);
        let alpha_at = |time| (Gradient::fade(before.alphas.clone()).at(time).a * 100.0).round() / 100.0;
        stop_row(ui, &mut gradient.alphas, Stop::Alpha, &mut chosen, grey, alpha_at);
    }
    let bar = ui.allocate_space(vec2(PICKER_WIDTH, LINE)).1.shrink2(vec2(STOPS / 2.0, 0.0));
    paint_ramp(ui.painter(), bar, |time| gradient.at(time));
    let opaque = |color: &Color| color::shown(color.with_alpha(1.0));
    let color_at = |time| Color::from_rgba8(before.clone().alphas([]).at(time).to_rgba8());
    stop_row(ui, &mut gradient.colors, Stop::Color, &mut chosen, opaque, color_at);

    let can_delete = matches!(chosen, Stop::Alpha(_)) || gradient.colors.len() > 1;
    columns(ui, 3, |ui, column| match (column, chosen) {
        (0, Stop::Color(index)) => chosen = Stop::Color(time_field(ui, &mut gradient.colors, index, hints)),
        (0, Stop::Alpha(index)) => chosen = Stop::Alpha(time_field(ui, &mut gradient.alphas, index, hints)),
        (1, _) if has_alphas => _ = ui.toggle_value(&mut gradient.stepped, "Stepped"),
        (2, _)
            if ui.add_enabled(can_delete, egui::Button::new("Delete stop")).clicked()
                || (can_delete && super::is_delete_pressed(ui)) =>
        {
            match chosen {
                Stop::Color(index) if index < gradient.colors.len() => _ = gradient.colors.remove(index),
                Stop::Alpha(index) if index < gradient.alphas.len() => _ = gradient.alphas.remove(index),
                _ => {}
            }
            chosen = Stop::Color(0);
        }
        _ => {}
    });
    match chosen {
        Stop::Color(index) if index < gradient.colors.len() => color::picker(ui, &mut gradient.colors[index].1, hints),
        Stop::Alpha(index) if index < gradient.alphas.len() => {
            let outer = std::mem::replace(&mut hints.allowed, SHARE);
            hints.part("opacity", |hints| number::slider(ui, &mut gradient.alphas[index].1, hints));
            hints.allowed = outer;
        }
        _ => _ = ui.weak("Click below the bar to add a colour."),
    }
    ui.data_mut(|data| data.insert_temp(id, chosen));
}

fn presets(ui: &mut Ui, gradient: &mut Gradient) {
    for row in PRESETS.chunks(PRESETS.len() / 2) {
        ui.push_id(row[0].0, |ui| {
            columns(ui, row.len(), |ui, index| {
                let (name, colors) = row[index];
                let time = |index: usize| (100.0 * index as f32 / (colors.len() - 1) as f32).round() / 100.0;
                let preset = Gradient::new(
                    colors.iter().enumerate().map(|(index, hex)| (time(index), hex.parse().unwrap_or_default())),
                );
                let button = picture_button(ui, name).on_hover_text(name);
                paint_ramp(ui.painter(), button.rect.shrink(2.0), |time| preset.at(time));
                if button.clicked() {
                    *gradient = preset;
                }
            });
        });
    }
}

/// Stops to choose and drag. A click beside them adds one.
fn stop_row<T: Copy>(
    ui: &mut Ui,
    stops: &mut Vec<(f32, T)>,
    stop_at: fn(usize) -> Stop,
    chosen: &mut Stop,
    fill: impl Fn(&T) -> Color32,
    value_at: impl Fn(f32) -> T,
) {
    let is_above = stop_at(0) == Stop::Alpha(0);
    let name = if is_above { "Opacity stops" } else { "Colour stops" };
    let rect = ui.allocate_space(vec2(PICKER_WIDTH, STOPS)).1;
    let response = controls::named(ui.interact(rect, Id::new(name).with(ui.id()), Sense::click_and_drag()), name);
    let lane = rect.shrink2(vec2(STOPS / 2.0, 0.0)).x_range();
    let time_at = |x: f32| (remap_clamp(x, lane, 0.0..=1.0) * 100.0).round() / 100.0;
    if let Some(press) = controls::new_press(&response) {
        let distance = |&index: &usize| (lerp(lane, stops[index].0) - press.x).abs();
        let nearest = (0..stops.len())
            .filter(|index| distance(index) < STOPS / 2.0)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        *chosen = stop_at(nearest.unwrap_or_else(|| insert(stops, (time_at(press.x), value_at(time_at(press.x))))));
    }
    let held = (0..stops.len()).find(|&index| stop_at(index) == *chosen).filter(|_| response.dragged());
    if let Some((index, pointer)) = held.zip(response.interact_pointer_pos()) {
        *chosen = stop_at(retime(stops, index, time_at(pointer.x)));
    }
    for (index, (time, value)) in stops.iter().enumerate() {
        let body = Rect::from_center_size(pos2(lerp(lane, time.clamp(0.0, 1.0)), rect.center().y), vec2(11.0, STOPS));
        let (tip, base) = if is_above { (body.bottom(), body.top()) } else { (body.top(), body.bottom()) };
        let shoulder = lerp(tip..=base, 0.35);
        let outline = [
            (body.center().x, tip),
            (body.right(), shoulder),
            (body.right(), base),
            (body.left(), base),
            (body.left(), shoulder),
        ];
        let stroke =
            if stop_at(index) == *chosen { Stroke::new(2.0, theme::EMBER) } else { Stroke::new(1.0, theme::MUTED) };
        ui.painter().add(Shape::convex_polygon(outline.map(|(x, y)| pos2(x, y)).into(), fill(value), stroke));
    }
    response.on_hover_text(format!("{name}: click to add one"));
}

/// Returns the stop's index afterwards.
fn time_field<T: Copy>(ui: &mut Ui, stops: &mut Vec<(f32, T)>, index: usize, hints: &mut Hints) -> usize {
    let Some(&(mut time, _)) = stops.get(index) else { return index };
    number::field_within(ui, &mut time, "stop", SHARE, hints);
    retime(stops, index, time)
}

fn retime<T: Copy>(stops: &mut Vec<(f32, T)>, index: usize, time: f32) -> usize {
    if stops[index].0 == time {
        return index;
    }
    let (_, value) = stops.remove(index);
    insert(stops, (time, value))
}

fn insert<T>(stops: &mut Vec<(f32, T)>, stop: (f32, T)) -> usize {
    let index = stops.partition_point(|other| other.0 <= stop.0);
    stops.insert(index, stop);
    index
}
