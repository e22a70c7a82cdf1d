//! Lists and maps: their entries, and what adds, moves and deletes those.

use egui::{Button, Popup, Ui};
use emberlay::describe::{Describe, PathStep, Schema};
use emberlay_edit::{Edit, Place, names, walk};

use super::{Inspector, Row, rows::variant_menu};
use crate::{
    state::editor::reordering,
    ui::{controls, editor::widgets::text},
};

/// How many entries are shown at first, and how many more with each click.
const PAGE: usize = 40;

impl Inspector<'_> {
    pub(super) fn collection(&mut self, ui: &mut Ui, row: &Row) {
        let count = row.value.present().map_or(0, |value| value.parts().count());
        let counted = Row {
            label: if count > 0 { format!("{} ({count})", row.label) } else { row.label.clone() },
            ..row.clone()
        };
        self.group(
            ui,
            &counted,
            |inspector, ui| inspector.add_button(ui, row),
            |inspector, ui| inspector.entries(ui, row),
        );
    }

    fn add_button(&mut self, ui: &mut Ui, row: &Row) {
        let Some(holder) = row.value.present() else { return };
        let mut button = || controls::named(controls::icon(ui, "+", "Add an entry"), &format!("Add to {}", row.name));
        let end = row.path.clone().join(holder.parts().count());
        let edit = match holder.value_schema() {
            Schema::List(entry) => match entry() {
                Schema::Choice(choice) => {
                    let chosen =
                        Popup::menu(&button()).show(|ui| variant_menu(ui, choice, None)).and_then(|menu| menu.inner);
                    chosen.map(|variant| Edit::Insert(end, Some(variant)))
                }
                _ => button().clicked().then_some(Edit::Insert(end, None)),
            },
            Schema::Map(_) => button().clicked().then(|| {
                let taken: Vec<_> = (0..).map_while(|index| holder.key(index).map(String::from)).collect();
                Edit::Insert(row.path.clone().join(PathStep::Key(names::unique("name", &taken))), None)
            }),
            _ => None,
        };
        if edit.and_then(|edit| self.apply(edit)).is_some() {
            let name = format!("{} {}", row.name, holder.parts().count() + 1);
            for row in [row, &Row { name, ..row.clone() }] {
                ui.data_mut(|data| data.insert_temp(self.fold_id(row), true));
            }
        }
    }

    fn entries(&mut self, ui: &mut Ui, list: &Row) {
        let Some(holder) = list.value.present() else { return };
        let id = ui.id().with("entries shown");
        let shown = ui.data(|data| data.get_temp(id)).unwrap_or(PAGE);
        for (index, value) in holder.parts().enumerate().take(shown) {
            let row = Row {
                path: list.path.clone().join(walk::step_to(holder, index)),
                label: holder
                    .key(index)
                    .map(String::from)
                    .or(title_of(value))
                    .unwrap_or_else(|| (index + 1).to_string()),
                name: format!("{} {}", list.name, index + 1),
                value,
                is_changed: false,
                is_entry: matches!(holder.value_schema(), Schema::List(_) | Schema::Map(_)),
                ..list.clone()
            };
            ui.push_id(index, |ui| self.row(ui, row));
        }
        if holder.part(shown).is_some() && ui.button("Show more").clicked() {
            ui.data_mut(|data| data.insert_temp(id, shown + PAGE));
        }
    }

    pub(super) fn entry_menu(&mut self, ui: &mut Ui, row: &Row) {
        let place = Place::new(self.document, row.path.clone());
        if let Some(PathStep::Key(key)) = row.path.steps().last() {
            let mut typed = key.clone();
            // The field takes the keyboard by itself, since a click in it would close the menu.
            let field = text::line(ui, &mut typed, &format!("{} name", row.name));
            if ui.memory(|memory| memory.focused().is_none()) && typed == *key {
                field.request_focus();
                controls::select_all(ui.ctx(), field.id);
            }
            if typed != *key {
                self.apply(Edit::RenameKey(row.path.clone(), typed));
                ui.close();
            }
        }
        let is_in_list = walk::split_entry(&row.path).is_some();
        let edits = [
            ("Duplicate", is_in_list.then(|| Edit::Duplicate(row.path.clone()))),
            ("Move up", reordering(&self.description, &row.path, true)),
            ("Move down", reordering(&self.description, &row.path, false)),
            ("Delete", Some(if row.is_entry { Edit::Remove(row.path.clone()) } else { Edit::Reset(row.path.clone()) })),
        ];
        if self.editor.project.can_copy(&place) {
            if ui.button("Copy").clicked() {
                ui.ctx().copy_text(self.editor.project.copy(&place).unwrap_or_default());
            }
            ui.separator();
        }
        for (name, edit) in edits {
            if ui.add_enabled(edit.is_some(), Button::new(name)).clicked() {
                edit.and_then(|edit| self.apply(edit));
            }
        }
    }
}

/// What tells an entry from its neighbours: the first of its texts that says anything.
fn title_of(entry: &dyn Describe) -> Option<String> {
    let text = |field: &str| {
        entry.at(&field.into()).ok()?.present()?.downcast_ref::<String>().filter(|text| !text.is_empty()).cloned()
    };
    let property =
        entry.at(&"property".into()).ok().and_then(|path| path.downcast_ref::<emberlay::describe::FieldPath>());
    match (text("name").or(text("node")).or(text("emitter")).or(text("to").map(|to| format!("to {to}"))), property) {
        (Some(node), Some(property)) => Some(format!("{node}: {property}")),
        (name, property) => name.or(property.map(ToString::to_string)),
    }
}
