//! The widgets that edit one value. They change a copy, and know nothing of documents.

pub mod asset;
mod color;
mod curve;
pub mod ease;
mod gradient;
mod keys;
pub mod number;
pub mod text;
mod varying;

use egui::{Align, Layout, Ui, vec2};
use emberlay::{
    AssetKind, AssetPath, Color, Corners, Curve, Sides, TrackKey,
    describe::{Allowed, Describe, FieldPath, Schema},
    motion::PropertyKey,
    particles::{Angles, ColorValue, Gradient, Region, Size, Value, Vector},
};
use emberlay_scene::desc::Length;
use glam::{Vec2, Vec3};

use self::asset::Library;
use crate::ui::controls;

/// The height of a line of widgets, and the room between two of them, in points.
pub const LINE: f32 = 22.0;
pub const GAP: f32 = 3.0;

/// Gives a `Ui` the close spacing that these widgets are laid out for.
pub fn set_spacing(ui: &mut Ui) {
    let spacing = ui.spacing_mut();
    spacing.item_spacing = vec2(GAP, GAP);
    spacing.button_padding = vec2(5.0, 2.0);
    spacing.interact_size.y = LINE;
}

/// What a widget knows of its field.
pub struct Hints<'a> {
    /// What screen readers and tests call the widget.
    pub name: String,
    pub allowed: Allowed,
    pub asset: Option<AssetKind>,
    /// The names that a text may hold, if it is a reference.
    pub choices: &'a dyn Fn() -> Option<Vec<String>>,
    /// Whether a text is shown as it is typed, and may have several lines.
    pub is_prose: bool,
    pub library: &'a mut dyn Library,
    /// Why what was typed was not taken.
    pub refusal: Option<String>,
}

impl Hints<'_> {
    /// Runs `show` for a part of the value, which is named after it.
    fn part<R>(&mut self, part: &str, show: impl FnOnce(&mut Self) -> R) -> R {
        let whole = self.name.clone();
        self.name = format!("{whole} {part}");
        let result = show(self);
        self.name = whole;
        result
    }
}

type Widget = fn(&mut Ui, &mut dyn Describe, &mut Hints);

/// The widget for a value, unless it has parts that need rows of their own.
pub fn widget_for(value: &dyn Describe) -> Option<Widget> {
    macro_rules! by_type {
        ($($type:ty => $show:path,)+) => {$(
            if value.downcast_ref::<$type>().is_some() {
                return Some(|ui, value, hints| value.downcast_mut::<$type>().into_iter().for_each(|value| $show(ui, value, hints)));
            }
        )+};
    }
    by_type! {
        bool => flag,
        String => text::text,
        FieldPath => text::field_path,
        AssetPath => asset::asset,
        Color => color::color,
        Length => number::length,
        Region => number::region,
        Sides => number::one_or_four,
        Corners => number::one_or_four,
        Curve => curve::curve,
        Gradient => gradient::gradient,
        Vec<(f32, Color)> => gradient::stops,
        Value => varying::value,
        Size => varying::size,
        Angles => varying::angles,
        Vector => varying::vector,
        ColorValue => varying::color_value,
        PropertyKey => keys::property_key,
        TrackKey<f32> => keys::track_key,
        TrackKey<Vec2> => keys::track_key,
        TrackKey<Vec3> => keys::track_key,
        TrackKey<Color> => keys::track_key,
    }
    match value.value_schema() {
        Schema::Number | Schema::Integer => Some(number::slider),
        Schema::Vector { .. } | Schema::Array(..) | Schema::Pair(_)
            if value.parts().all(|part| widget_for(part).is_some()) =>
        {
            Some(side_by_side)
        }
        _ => None,
    }
}

fn flag(ui: &mut Ui, flag: &mut bool, hints: &mut Hints) {
    controls::switch(ui, flag, &hints.name);
}

/// Shows the parts of a vector or a tuple in one line.
fn side_by_side(ui: &mut Ui, value: &mut dyn Describe, hints: &mut Hints) {
    let schema = value.value_schema();
    columns(ui, value.parts().count(), |ui, index| {
        let name =
            if let Schema::Vector { parts, .. } = schema { parts[index].into() } else { (index + 1).to_string() };
        let Some(part) = value.part_mut(index) else { return };
        hints.part(&name, |hints| match part.value_schema() {
            Schema::Number | Schema::Integer => number::field(ui, part, hints),
            _ => widget_for(part).into_iter().for_each(|show| show(ui, part, hints)),
        });
    });
}

/// Cuts a line into so many equal parts.
fn columns(ui: &mut Ui, count: usize, mut show: impl FnMut(&mut Ui, usize)) {
    let width = (ui.available_width() - GAP * (count as f32 - 1.0)) / count as f32;
    ui.horizontal_top(|ui| {
        (0..count).for_each(|index| sized(ui, width, |ui| ui.push_id(index, |ui| show(ui, index)).inner))
    });
}

/// Runs `show` in a column of this width, which holds however wide its widgets turn out.
pub fn sized<R>(ui: &mut Ui, width: f32, show: impl FnOnce(&mut Ui) -> R) -> R {
    let rect = egui::Rect::from_min_size(ui.cursor().min, vec2(width.max(0.0), LINE));
    let mut column = ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::Min)));
    column.shrink_clip_rect(egui::Rect::from_x_y_ranges(rect.x_range().expand(1.0), egui::Rangef::EVERYTHING));
    let result = show(&mut column);
    ui.allocate_space(vec2(rect.width(), column.min_rect().height().max(LINE)));
    result
}

/// A line with a narrow menu at its right end.
fn with_menu<T: ?Sized>(
    ui: &mut Ui,
    value: &mut T,
    hints: &mut Hints,
    show: impl FnOnce(&mut Ui, &mut T, &mut Hints),
    menu: impl FnOnce(&mut Ui, &mut T),
) {
    let width = ui.available_width() - controls::ICON - GAP;
    ui.horizontal_top(|ui| {
        sized(ui, width, |ui| show(ui, value, hints));
        let button = controls::icon(ui, "⏷", &format!("{} kind", hints.name));
        egui::Popup::menu(&button).show(|ui| menu(ui, value));
    });
}

/// A popup below a field's picture, which stays while it is used.
fn popup(button: &egui::Response, show: impl FnOnce(&mut Ui)) {
    egui::Popup::from_toggle_button_response(button)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
        .align(egui::RectAlign::BOTTOM_END)
        .gap(GAP)
        .show(|ui| {
            set_spacing(ui);
            show(ui);
        });
}

/// Takes the room of a field's picture, which opens its editor.
fn picture_button(ui: &mut Ui, name: &str) -> egui::Response {
    controls::named(ui.allocate_response(vec2(ui.available_width(), LINE), egui::Sense::click()), name)
}

/// Whether Delete or Backspace was pressed outside a text field.
fn is_delete_pressed(ui: &Ui) -> bool {
    [egui::Key::Delete, egui::Key::Backspace].into_iter().any(|key| controls::pressed(ui.ctx(), key))
}
