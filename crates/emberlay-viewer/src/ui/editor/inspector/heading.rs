//! The top of the inspector: what is selected, its name, and the ways on from there.

use egui::{RichText, Ui};
use emberlay::{
    describe::{Describe, FieldPath, Schema},
    motion::PropertyKey,
};
use emberlay_edit::{Place, keys};

use super::Inspector;
use crate::{
    system::source::name_of,
    ui::{
        controls,
        editor::widgets::{sized, text},
        theme,
    },
};

const KIND_WIDTH: f32 = 72.0;

impl Inspector<'_> {
    pub(super) fn heading(&mut self, ui: &mut Ui, path: &FieldPath, value: &dyn Describe, starts_renaming: bool) {
        let name_path = path.clone().join("name");
        ui.horizontal(|ui| {
            sized(ui, KIND_WIDTH, |ui| {
                controls::one_line(ui, RichText::new(kind_of(value)).size(15.0).color(theme::EMBER))
            });
            match self.description.get::<String>(&name_path).cloned() {
                Some(old) => {
                    let mut name = old.clone();
                    let field =
                        ui.push_id(path, |ui| text::line(ui, &mut name, &format!("{} name", kind_of(value)))).inner;
                    if starts_renaming {
                        field.request_focus();
                        controls::select_all(ui.ctx(), field.id);
                    }
                    if name != old {
                        self.editor.change(Place::new(self.document, name_path.clone()), Box::new(name));
                    }
                }
                None => _ = controls::one_line(ui, RichText::new(self.subject(path)).color(theme::BRIGHT)),
            }
        });
        self.remark(ui, &name_path);
    }

    fn subject(&self, path: &FieldPath) -> String {
        match keys::driven_by(&self.description, path) {
            Some((node, track)) => format!("{}: {}", emberlay_edit::names::label(node), track.property),
            None if path.steps().is_empty() => name_of(self.editor.project.document(self.document).path()),
            None => String::new(),
        }
    }

    /// Leads from a node to the emitters that it plays.
    pub(super) fn effect_links(&mut self, ui: &mut Ui) {
        let is_preset = self
            .editor
            .selected_node()
            .and_then(|(_, node)| node.effect.as_ref())
            .is_some_and(|effect| effect.preset.is_some());
        let file = self.editor.selected_node().and_then(|(_, node)| self.editor.project.effect_of(node));
        if let Some(document) = file {
            if ui.button("Edit its emitters").clicked() {
                self.editor.select(Place::new(document, "emitters[0]"));
            }
        } else if is_preset {
            let button = ui.button("Copy the ready effect to edit it");
            if button.on_hover_text("The copy is saved as an effect file beside the scene").clicked() {
                self.editor.give_effect_file(self.assets.files());
            }
        }
    }
}

pub(super) fn kind_of(value: &dyn Describe) -> &'static str {
    match value.value_schema() {
        _ if value.downcast_ref::<PropertyKey>().is_some() => "Key",
        // The only pairs that can be selected are a timeline's.
        Schema::Pair(_) => "Marker",
        schema => schema.name(),
    }
}
