//! Texts and names.

use egui::{Key, TextEdit, Ui, vec2};
use emberlay::describe::FieldPath;

use super::{Hints, LINE, with_menu};
use crate::ui::controls;

pub fn text(ui: &mut Ui, text: &mut String, hints: &mut Hints) {
    if hints.is_prose {
        let field = TextEdit::multiline(text).desired_rows(1).desired_width(f32::INFINITY);
        controls::named(ui.add(field), &hints.name);
        return;
    }
    let Some(choices) = (hints.choices)() else {
        line(ui, text, &hints.name);
        return;
    };
    let show = |ui: &mut Ui, text: &mut String, hints: &mut Hints| _ = line(ui, text, &hints.name);
    with_menu(ui, text, hints, show, |ui, text| {
        if choices.is_empty() {
            ui.weak("There is none to choose yet.");
        }
        controls::scrolling_menu(ui, |ui| {
            choices.iter().for_each(|choice| _ = ui.selectable_value(text, choice.clone(), choice))
        });
    });
}

pub fn field_path(ui: &mut Ui, path: &mut FieldPath, hints: &mut Hints) {
    let mut written = path.to_string();
    if line(ui, &mut written, &hints.name).lost_focus() && written != path.to_string() {
        *path = written.as_str().into();
    }
}

/// One line, which takes effect when it is finished. Half of a name could be that of something else.
pub fn line(ui: &mut Ui, text: &mut String, name: &str) -> egui::Response {
    let id = ui.id().with(name);
    let draft_id = id.with("draft");
    let mut draft = ui.data_mut(|data| data.remove_temp::<String>(draft_id)).unwrap_or_else(|| text.clone());
    let field = TextEdit::singleline(&mut draft).id(id).desired_width(f32::INFINITY).min_size(vec2(0.0, LINE));
    let response = controls::named(ui.add(field.vertical_align(egui::Align::Center)), name);
    if response.gained_focus() {
        controls::select_all(ui.ctx(), id);
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(draft_id, draft));
    } else if response.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape)) {
        *text = draft;
    }
    response
}
