//! Curves: a plot with keys to drag, and handles for the slopes of the chosen key.

use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rangef, Rect, Response, Sense, Shape, Stroke, Ui, emath::RectTransform,
    pos2, vec2,
};
use emberlay::{Curve, Key, describe::Allowed};

use super::{Hints, columns, number, picture_button, popup};
use crate::ui::{controls, theme};

/// In points.
const PLOT: egui::Vec2 = vec2(360.0, 190.0);
const PLOT_MARGIN: f32 = 14.0;
const ARM: f32 = 38.0;
const GRAB_RADIUS: f32 = 10.0;

/// Each key is a time, a share of the curve's peak, and a slope unless it is a corner.
type PresetKey = (f32, f32, Option<f32>);
const PRESETS: [(&str, &[PresetKey]); 8] = [
    ("Constant", &[(0.0, 1.0, None), (1.0, 1.0, None)]),
    ("Rise", &[(0.0, 0.0, None), (1.0, 1.0, None)]),
    ("Fall", &[(0.0, 1.0, None), (1.0, 0.0, None)]),
    ("Rise and settle", &[(0.0, 0.0, Some(3.0)), (1.0, 1.0, Some(0.0))]),
    ("Hold and fall", &[(0.0, 1.0, Some(0.0)), (1.0, 0.0, Some(-3.0))]),
    ("Smooth fall", &[(0.0, 1.0, Some(0.0)), (1.0, 0.0, Some(0.0))]),
    ("Bell", &[(0.0, 0.0, Some(0.0)), (0.5, 1.0, Some(0.0)), (1.0, 0.0, Some(0.0))]),
    ("Pop", &[(0.0, 0.0, Some(15.0)), (0.15, 1.0, Some(0.0)), (1.0, 0.0, Some(-2.0))]),
];

#[derive(Clone, Copy, Default)]
struct State {
    chosen: usize,
    held: Option<Part>,
    /// The values in view, which stay while something is held.
    values: Option<Rangef>,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Key,
    InSlope,
    OutSlope,
}

pub fn curve(ui: &mut Ui, curve: &mut Curve, hints: &mut Hints) {
    beside(ui, curve, None, hints);
}

/// `other` is the second of two curves, which is shown faintly.
pub fn beside(ui: &mut Ui, curve: &mut Curve, other: Option<&Curve>, hints: &mut Hints) {
    let button = picture_button(ui, &hints.name);
    thumbnail(ui.painter(), &button, curve);
    let peak = (peak(curve) * 1000.0).round() / 1000.0;
    ui.painter().text(
        button.rect.right_top() + vec2(-4.0, 1.0),
        Align2::RIGHT_TOP,
        peak,
        FontId::proportional(10.0),
        theme::MUTED,
    );
    popup(&button, |ui| editor(ui, curve, other, hints));
}

fn thumbnail(painter: &Painter, button: &Response, curve: &Curve) {
    painter.rect_filled(button.rect, 4, if button.hovered() { theme::RAISED } else { theme::CONTROL });
    let to_screen = transform(button.rect.shrink(4.0), values_of(curve, None));
    paint_curve(painter, to_screen, |time| curve.at(time), theme::EMBER);
}

fn editor(ui: &mut Ui, curve: &mut Curve, other: Option<&Curve>, hints: &mut Hints) {
    ui.set_width(PLOT.x);
    let id = ui.id().with("curve");
    let mut state: State = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    presets(ui, curve);
    state.chosen = state.chosen.min(curve.keys.len().saturating_sub(1));
    if !curve.keys.is_empty() {
        plot(ui, curve, other, &mut state, hints.allowed);
        key_controls(ui, curve, state.chosen, hints);
    }
    ui.label(egui::RichText::new("Double-click to add a key. Alt moves one slope by itself.").small().weak());
    ui.data_mut(|data| data.insert_temp(id, state));
}

fn presets(ui: &mut Ui, curve: &mut Curve) {
    let peak = Some(peak(curve)).filter(|peak| *peak != 0.0).unwrap_or(1.0);
    columns(ui, PRESETS.len(), |ui, index| {
        let (name, keys) = PRESETS[index];
        let key = |&(time, value, slope): &PresetKey| {
            slope.map_or(Key::new(time, value), |slope| (time, value, slope).into())
        };
        let preset = Curve::new(keys.iter().map(key));
        let button = picture_button(ui, name).on_hover_text(name);
        thumbnail(ui.painter(), &button, &preset);
        if button.clicked() {
            *curve = preset.scaled(peak);
        }
    });
}

fn plot(ui: &mut Ui, curve: &mut Curve, other: Option<&Curve>, state: &mut State, allowed: Allowed) {
    let response = controls::named(ui.allocate_response(PLOT, Sense::click_and_drag()), "Curve plot");
    if !response.is_pointer_button_down_on() && !response.drag_stopped() {
        state.held = None;
        state.values = None;
    }
    let values = *state.values.get_or_insert_with(|| {
        // Room above the highest key lets it be dragged higher.
        let values = values_of(curve, other);
        Rangef::new(values.min, values.max + 0.25 * values.span())
    });
    let to_screen = transform(response.rect.shrink(PLOT_MARGIN), values);
    let step = 10_f32.powf((values.span() / 50.0).log10().floor());
    let rounded = |point: Pos2| {
        let point = to_screen.inverse() * point;
        let value = ((f64::from(point.y) / f64::from(step)).round() * f64::from(step)) as f32;
        let least = if allowed.min >= 0.0 { 0.0 } else { allowed.min };
        ((point.x.clamp(0.0, 1.0) * 100.0).round() / 100.0, value.clamp(least, allowed.max))
    };

    if let Some(press) = controls::new_press(&response) {
        let slopes = [Part::InSlope, Part::OutSlope].map(|part| (state.chosen, part));
        let parts = (0..curve.keys.len()).map(|index| (index, Part::Key)).chain(slopes);
        let distances = parts
            .filter_map(|(index, part)| Some((place_of(curve, index, part, to_screen)?.distance(press), index, part)));
        if let Some((_, index, part)) = distances.filter(|near| near.0 < GRAB_RADIUS).min_by(|a, b| a.0.total_cmp(&b.0))
        {
            state.chosen = index;
            state.held = Some(part);
        }
    }
    match (state.held, response.interact_pointer_pos()) {
        (Some(Part::Key), Some(pointer)) if response.dragged() => {
            let (time, value) = rounded(pointer);
            let times = times_for(curve, state.chosen);
            curve.keys[state.chosen].time = time.clamp(times.min, times.max);
            curve.keys[state.chosen].value = value;
        }
        (Some(part), Some(pointer)) if response.dragged() => {
            aim(
                &mut curve.keys[state.chosen],
                part,
                to_screen.inverse() * pointer,
                ui.input(|input| input.modifiers.alt),
            );
        }
        (None, Some(pointer)) if response.double_clicked() => {
            let (time, value) = rounded(pointer);
            state.chosen = curve.keys.partition_point(|key| key.time <= time);
            curve.keys.insert(state.chosen, Key::new(time, value));
        }
        _ => {}
    }
    paint_plot(&ui.painter_at(response.rect), curve, other, state.chosen, to_screen);
}

/// Turns one slope of a key toward a point, and the other with it.
fn aim(key: &mut Key, part: Part, toward: Pos2, is_alone: bool) {
    const SHORTEST_RUN: f32 = 0.005;
    let run = toward.x - key.time;
    let run = if part == Part::OutSlope { run.max(SHORTEST_RUN) } else { run.min(-SHORTEST_RUN) };
    let slope = Some(((toward.y - key.value) / run * 100.0).round() / 100.0);
    if part == Part::InSlope || !is_alone {
        key.in_slope = slope;
    }
    if part == Part::OutSlope || !is_alone {
        key.out_slope = slope;
    }
}

fn paint_plot(painter: &Painter, curve: &Curve, other: Option<&Curve>, chosen: usize, to_screen: RectTransform) {
    painter.rect_filled(painter.clip_rect(), 6, theme::STAGE);
    let (area, values) = (*to_screen.to(), *to_screen.from());
    for quarter in 0..=4 {
        painter.vline(
            egui::lerp(area.x_range(), quarter as f32 / 4.0),
            area.y_range(),
            Stroke::new(1.0, theme::CONTROL),
        );
    }
    let span = (values.top() - values.bottom()).abs();
    let decade = 10_f64.powf(f64::from(span / 2.0).log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|factor| factor * decade)
        .into_iter()
        .find(|step| f64::from(span) / step < 7.0)
        .unwrap_or(decade);
    for line in (f64::from(values.bottom()) / step).ceil() as i64..=(f64::from(values.top()) / step).floor() as i64 {
        let value = (line as f64 * step) as f32;
        let y = (to_screen * pos2(0.0, value)).y;
        painter.hline(area.x_range(), y, Stroke::new(1.0, if line == 0 { theme::RAISED } else { theme::CONTROL }));
        painter.text(
            pos2(area.left() + 8.0, y - 1.0),
            Align2::LEFT_BOTTOM,
            value,
            FontId::proportional(10.0),
            theme::MUTED,
        );
    }
    other.into_iter().for_each(|other| paint_curve(painter, to_screen, |time| other.at(time), theme::MUTED));
    paint_curve(painter, to_screen, |time| curve.at(time), theme::EMBER);
    let place = |index, part| place_of(curve, index, part, to_screen);
    for (key, tip) in
        [Part::InSlope, Part::OutSlope].into_iter().filter_map(|part| place(chosen, Part::Key).zip(place(chosen, part)))
    {
        painter.line_segment([key, tip], Stroke::new(1.0, theme::CLIP));
        painter.circle_filled(tip, 3.5, theme::CLIP);
    }
    for (index, at) in (0..curve.keys.len()).filter_map(|index| Some((index, place(index, Part::Key)?))) {
        controls::paint_diamond(painter, at, 5.5, if index == chosen { theme::EMBER } else { theme::BRIGHT });
    }
}

fn key_controls(ui: &mut Ui, curve: &mut Curve, index: usize, hints: &mut Hints) {
    let times = times_for(curve, index);
    let [before, after] =
        [index.saturating_sub(1), (index + 1).min(curve.keys.len() - 1)].map(|index| curve.keys[index]);
    let is_inner = index > 0 && index + 1 < curve.keys.len() && after.time > before.time;
    let smooth = Some(if is_inner {
        ((after.value - before.value) / (after.time - before.time) * 100.0).round() / 100.0
    } else {
        0.0
    });
    let (mut key, mut deletes) = (curve.keys[index], false);
    columns(ui, 6, |ui, column| {
        let mut button =
            |name: &str| ui.add(egui::Button::new(name).min_size(vec2(ui.available_width(), super::LINE))).clicked();
        match column {
            2 if button("Smooth") => [key.in_slope, key.out_slope] = [smooth; 2],
            3 if button("Corner") => key = Key::new(key.time, key.value),
            4 if button("Step") => key.out_slope = Some(f32::INFINITY),
            5 if curve.keys.len() > 1 => deletes = button("Delete"),
            0 => number::field_within(ui, &mut key.time, "key time", Allowed::between(times.min, times.max), hints),
            1 => hints.part("key value", |hints| number::field(ui, &mut key.value, hints)),
            _ => {}
        }
    });
    curve.keys[index] = key;
    if deletes || (curve.keys.len() > 1 && super::is_delete_pressed(ui)) {
        curve.keys.remove(index);
    }
}

/// Where a key or the handle of one of its slopes is. The outer slopes of the first and last key have none.
fn place_of(curve: &Curve, index: usize, part: Part, to_screen: RectTransform) -> Option<Pos2> {
    let key = curve.keys.get(index)?;
    let at = to_screen * pos2(key.time, key.value);
    let (neighbour, slope, way) = match part {
        Part::Key => return Some(at),
        Part::InSlope => (curve.keys.get(index.checked_sub(1)?)?, key.in_slope, -1.0),
        Part::OutSlope => (curve.keys.get(index + 1)?, key.out_slope, 1.0),
    };
    let slope = slope.unwrap_or((neighbour.value - key.value) / (neighbour.time - key.time));
    slope.is_finite().then(|| at + (vec2(way, way * slope) * to_screen.scale()).normalized() * ARM)
}

/// A key stays between its neighbours.
fn times_for(curve: &Curve, index: usize) -> Rangef {
    let own = curve.keys[index].time;
    let before = index.checked_sub(1).map_or(own.min(0.0), |before| curve.keys[before].time);
    Rangef::new(before.min(own), curve.keys.get(index + 1).map_or(1.0, |after| after.time).max(own))
}

/// The key's value that is farthest from 0.
pub fn peak(curve: &Curve) -> f32 {
    curve.keys.iter().map(|key| key.value).max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or_default()
}

/// From 0 to all values of both curves.
fn values_of(curve: &Curve, other: Option<&Curve>) -> Rangef {
    let samples = [curve].into_iter().chain(other).flat_map(|curve| {
        (0..=16).map(|step| curve.at(step as f32 / 16.0)).chain(curve.keys.iter().map(|key| key.value))
    });
    let (min, max) = samples.fold((0_f32, 0_f32), |(min, max), value| (min.min(value), max.max(value)));
    Rangef::new(min, if max > min { max } else { min + 1.0 })
}

/// From a time and a value to the screen.
pub fn transform(area: Rect, values: Rangef) -> RectTransform {
    RectTransform::from_to(Rect::from_min_max(pos2(0.0, values.max), pos2(1.0, values.min)), area)
}

pub fn paint_curve(painter: &Painter, to_screen: RectTransform, value_at: impl Fn(f32) -> f32, color: Color32) {
    let steps = (to_screen.to().width() / 1.5).clamp(2.0, 256.0) as usize;
    let points = (0..=steps).map(|step| step as f32 / steps as f32).map(|time| to_screen * pos2(time, value_at(time)));
    painter.add(Shape::line(points.collect(), Stroke::new(1.5, color)));
}
