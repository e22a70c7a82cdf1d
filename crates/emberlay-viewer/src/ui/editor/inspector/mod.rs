//! The inspector. It is made from the schema, so a new field of a description appears here by itself.

mod collections;
mod heading;
mod rows;

use std::sync::Arc;

use egui::{Id, RichText, ScrollArea, Ui, UiBuilder};
use emberlay::{
    AssetKind,
    describe::{Allowed, Describe, FieldPath, InvalidValue, PathStep, Schema},
    particles::Emitter,
};
use emberlay_edit::{Description, DocumentId, Edit, keys, walk};

use super::{assets::Assets, widgets};
use crate::{
    state::{
        editor::{Editor, preview::posed_node},
        session::Session,
    },
    ui::{controls, theme},
};

/// The fields that the outline shows, that switches stand for, or that have one value only.
const HIDDEN_FIELDS: [&str; 5] = ["children", "emitters", "props", "off", "version"];
/// The most of the panel's height that what is selected in the timeline panel takes.
const DETAIL_SHARE: f32 = 0.5;

#[derive(Default)]
pub struct InspectorPanel {
    search: String,
    /// Whether the name's field is to take the keyboard.
    pub wants_rename: bool,
}

/// One frame of the inspector.
struct Inspector<'a> {
    editor: &'a mut Editor,
    assets: &'a mut Assets,
    document: DocumentId,
    /// As it was when the frame began.
    description: Arc<Description>,
    fault: Option<InvalidValue>,
    /// In lower case. With any, only the fields that match are shown.
    search: String,
    /// How many groups the present row is within.
    depth: usize,
    /// Whether the rows are those of a node, while a timeline is open.
    has_key_buttons: bool,
}

/// A value with what its holder says about it.
#[derive(Clone)]
struct Row<'a> {
    path: FieldPath,
    label: String,
    /// The labels from the selected thing down to here, which tell the row from all others.
    name: String,
    doc: &'static str,
    allowed: Allowed,
    asset: Option<AssetKind>,
    value: &'a dyn Describe,
    /// Whether it is a field that differs from its default.
    is_changed: bool,
    /// Whether it is an entry of a list or a map.
    is_entry: bool,
}

impl InspectorPanel {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        session: Option<&Session>,
        assets: &mut Assets,
        has_problem: bool,
    ) {
        widgets::set_spacing(ui);
        let selected = editor.selected().clone();
        let description = editor.description(selected.document);
        let posed = editor.selected_node().and_then(|(path, _)| posed_node(editor, session, path));
        let Ok(value) = description.root().at(&selected.path) else { return };
        let value = posed.as_ref().map_or(value, |node| node as &dyn Describe);
        let detail = editor.detail.clone().and_then(|path| Some((description.root().at(&path).ok()?.present()?, path)));
        let mut inspector = Inspector {
            editor,
            assets,
            document: selected.document,
            fault: has_problem.then(|| description.fault()).flatten(),
            description: description.clone(),
            search: String::new(),
            depth: 0,
            has_key_buttons: false,
        };
        let starts_renaming = std::mem::take(&mut self.wants_rename);
        if let Some((detail, path)) = &detail {
            ui.push_id("detail", |ui| {
                inspector.heading(ui, path, *detail, starts_renaming);
                inspector.body(
                    ui,
                    path,
                    *detail,
                    ScrollArea::vertical().max_height(DETAIL_SHARE * ui.available_height()),
                );
            });
            ui.separator();
        }
        inspector.search = self.search.trim().to_lowercase();
        inspector.has_key_buttons = inspector.editor.timeline.is_some() && posed.is_some();
        // The ids below must not change with what lies above, or a field would lose the pointer as a detail goes.
        ui.scope_builder(UiBuilder::new().id(ui.id().with("selected")), |ui| {
            inspector.heading(ui, &selected.path, value, starts_renaming && detail.is_none());
            inspector.effect_links(ui);
            let search = egui::TextEdit::singleline(&mut self.search).id_salt("search").hint_text("Find a field");
            controls::named(ui.add(search.desired_width(f32::INFINITY)), "Find a field");
            inspector.body(ui, &selected.path, value, ScrollArea::vertical().auto_shrink(false));
        });
    }
}

impl Inspector<'_> {
    fn body(&mut self, ui: &mut Ui, path: &FieldPath, value: &dyn Describe, area: ScrollArea) {
        // The scroll stays when another thing of the same kind is selected.
        area.id_salt(value.value_schema().name()).show(ui, |ui| {
            ui.set_width(ui.available_width() - ui.spacing().scroll.bar_width - widgets::GAP);
            let row = self.top_row(path.clone(), value);
            ui.push_id(path, |ui| match value.struct_schema() {
                Some(_) => self.fields(ui, &row),
                None => self.row(ui, row),
            });
        });
    }

    fn top_row<'v>(&self, path: FieldPath, value: &'v dyn Describe) -> Row<'v> {
        let root = self.description.root();
        // A key's range is that of its property.
        let of_key =
            keys::driven_by(&self.description, &path).and_then(|(node, track)| walk::field_at(node, &track.property));
        let field =
            of_key.filter(|_| value.struct_schema().is_none()).or(walk::field_at(root, &path)).map(|(_, field)| field);
        let label = if value.struct_schema().is_some() { String::new() } else { heading::kind_of(value).into() };
        Row {
            path,
            name: label.clone(),
            label,
            doc: "",
            allowed: field.map_or(Allowed::ANY, |field| field.allowed),
            asset: None,
            value,
            is_changed: false,
            is_entry: false,
        }
    }

    /// The rows of a struct's or a variant's fields.
    fn fields(&mut self, ui: &mut Ui, holder: &Row) {
        let Some((value, record)) = holder.value.present().and_then(|value| Some((value, value.struct_schema()?)))
        else {
            return;
        };
        let mut is_unfolded = true;
        let defaults = (record.default)();
        for (index, (field, part)) in record.fields.iter().zip(value.parts()).enumerate() {
            if let Some(section) = field.section.filter(|_| self.search.is_empty()) {
                is_unfolded = controls::folding_section(ui, section);
            }
            let is_changed = !field.required && defaults.part(index).is_some_and(|default| !default.equals(part));
            let is_in_heading = self.depth == 0 && field.name == "name";
            if HIDDEN_FIELDS.contains(&field.name) || is_in_heading || !(is_changed || (field.is_used)(value)) {
                continue;
            }
            let label = if field.name.is_empty() { (index + 1).to_string() } else { sentence_case(field.name) };
            let row = Row {
                path: holder.path.clone().join(walk::step_to(value, index)),
                name: format!("{} {label}", holder.name).trim().into(),
                label: if record.fields.len() == 1 && field.name.is_empty() { "Value".into() } else { label },
                doc: if field.doc.is_empty() { record.doc } else { field.doc },
                allowed: field.allowed_within(holder.allowed),
                asset: field.asset,
                value: part,
                is_changed,
                is_entry: false,
            };
            if is_unfolded && self.is_found(&row) {
                ui.push_id(field.name, |ui| ui.push_id(index, |ui| self.row(ui, row)));
            }
        }
    }

    fn is_found(&self, row: &Row) -> bool {
        fn has_field(value: &dyn Describe, search: &str) -> bool {
            let fields = value.struct_schema().map_or(&[][..], |record| record.fields);
            fields.iter().any(|field| field.name.replace('_', " ").contains(search))
                || value.parts().any(|part| has_field(part, search))
        }
        self.search.is_empty() || row.name.to_lowercase().contains(&self.search) || has_field(row.value, &self.search)
    }

    fn row(&mut self, ui: &mut Ui, row: Row) {
        // What is left out is shown by what it would hold.
        let mut blank = row.value.present().is_none().then(|| row.value.clone_boxed());
        let inner =
            blank.as_mut().map_or_else(|| row.value.present().unwrap_or(row.value), |blank| &*blank.filled_in());
        match (widgets::widget_for(inner), inner.value_schema()) {
            (Some(_), _) => self.leaf(ui, &row),
            (None, Schema::Choice(choice)) => self.choice(ui, &row, choice),
            (None, Schema::Struct(_)) => self.group(ui, &row, |_, _| {}, |inspector, ui| inspector.fields(ui, &row)),
            (None, _) => self.collection(ui, &row),
        }
        self.remark(ui, &row.path);
    }

    /// Says below a row why its last edit was refused, or why the file does not load with its value.
    fn remark(&self, ui: &mut Ui, path: &FieldPath) {
        let refusal = self.editor.refusal.as_ref();
        let refusal = refusal.filter(|refusal| {
            refusal.place.as_ref().is_some_and(|place| place.path == *path && place.document == self.document)
        });
        let fault =
            self.fault.as_ref().filter(|fault| fault.path == *path).map(|fault| format!("This {}.", fault.problem));
        if let Some(message) = refusal.map(|refusal| refusal.message.clone()).or(fault) {
            ui.label(RichText::new(message).small().color(theme::ERROR));
        }
    }

    fn apply(&mut self, edit: Edit) -> Option<FieldPath> {
        self.editor.apply(self.document, edit)
    }

    /// Whether the part at a path is on, if it can be switched. An emitter's modules can, and so can what is optional.
    fn switch_of(&self, row: &Row) -> Option<bool> {
        let in_emitter = walk::nearest::<Emitter>(self.description.root(), &row.path);
        let module = in_emitter.and_then(|(path, emitter)| Some((row.path.strip_prefix(&path)?, emitter)));
        let is_off = module.as_ref().is_some_and(|(module, emitter)| emitter.off.contains(module));
        let is_whole = matches!(row.value.value_schema(), Schema::Struct(_) | Schema::List(_));
        let is_module = is_whole && module.is_some_and(|(module, _)| matches!(module.steps(), [PathStep::Field(_)]));
        (row.value.is_optional() || is_module || is_off).then(|| row.value.present().is_some() && !is_off)
    }

    /// Where it is kept whether a group is unfolded.
    fn fold_id(&self, row: &Row) -> Id {
        Id::new(("unfolded", &row.name))
    }
}

/// `size_over_life` as "Size over life".
fn sentence_case(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
