//! The choice of an ease, by its picture.

use egui::{Atom, Button, Id, Rangef, Rect, Ui, vec2};
use emberlay::{
    Ease,
    describe::{Describe, Schema},
};

use super::curve::{paint_curve, transform};
use crate::ui::{controls, theme};

/// Eases come in threes: in, out and both.
const COLUMNS: usize = 3;
/// In points.
const CELL: egui::Vec2 = vec2(130.0, 22.0);
const PICTURE: f32 = 28.0;

pub fn name(ease: Ease) -> &'static str {
    (&ease as &dyn Describe).struct_schema().map_or("", |variant| variant.name)
}

/// A table of all eases. Returns the one that was clicked.
pub fn menu(ui: &mut Ui, chosen: Option<Ease>) -> Option<Ease> {
    let Schema::Choice(choice) = Ease::schema() else { return None };
    let all =
        choice.variants.iter().filter_map(|variant| Some((variant, *(variant.default)().downcast_ref::<Ease>()?)));
    let (families, others): (Vec<_>, Vec<_>) =
        all.partition(|(variant, _)| ["In", "Out"].iter().any(|end| variant.name.ends_with(end)));
    let mut clicked = None;
    ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
    for row in others.chunks(COLUMNS).chain(families.chunks(COLUMNS)) {
        ui.horizontal(|ui| {
            for &(variant, ease) in row {
                let is_chosen = chosen.is_some_and(|chosen| chosen.variant() == ease.variant());
                let button = ui.add(
                    Button::selectable(
                        is_chosen,
                        (Atom::custom(Id::NULL, vec2(PICTURE, 0.0)), variant.name, Atom::grow()),
                    )
                    .min_size(CELL),
                );
                paint(ui.painter(), button.rect.with_max_x(button.rect.left() + PICTURE).shrink2(vec2(3.0, 5.0)), ease);
                clicked = clicked.or(controls::with_doc(button, variant.doc).clicked().then_some(ease));
            }
        });
    }
    clicked
}

pub fn paint(painter: &egui::Painter, rect: Rect, ease: Ease) {
    paint_curve(
        painter,
        transform(rect, Rangef::new(0.0, 1.0)),
        |time| ease.at(time.into()) as f32,
        theme::EMBER.gamma_multiply(0.7),
    );
}

/// A key's own ease, or none.
pub fn optional(ui: &mut Ui, ease: &mut Option<Ease>, name_of_field: &str) {
    let button = Button::new(ease.map_or("The track's ease", name))
        .right_text("⏷")
        .min_size(vec2(ui.available_width(), super::LINE));
    egui::Popup::menu(&controls::named(ui.add(button), name_of_field)).show(|ui| optional_menu(ui, ease));
}

pub fn optional_menu(ui: &mut Ui, ease: &mut Option<Ease>) {
    ui.selectable_value(ease, None, "The track's ease");
    *ease = menu(ui, *ease).or(*ease);
}
