//! The three kinds of row: a value with its widget, a choice of variants, and a group that folds.

use egui::{Align, Button, Label, Layout, Popup, RichText, Sense, Ui, vec2};
use emberlay::{
    Ease,
    describe::{Allowed, ChoiceSchema, Describe, FieldPath, PathStep, Schema},
    motion::{PropertyKey, Timeline},
};
use emberlay_edit::{Edit, Place, keys, names, walk};
use emberlay_scene::desc::NodeDesc;

use super::{Inspector, Row};
use crate::{
    state::editor::Refusal,
    ui::{
        controls::{self, ICON},
        editor::widgets::{self, GAP, Hints, LINE, ease, sized},
        theme,
    },
};

/// The share of the panel that labels take, and how far each group moves them in, in points.
const LABEL_SHARE: f32 = 0.37;
const INDENT: f32 = 9.0;

impl Inspector<'_> {
    pub(super) fn leaf(&mut self, ui: &mut Ui, row: &Row) {
        self.line(ui, row, |inspector, ui, value| inspector.widget(ui, row, value));
    }

    pub(super) fn widget(&mut self, ui: &mut Ui, row: &Row, value: &dyn Describe) {
        let Some(show) = widgets::widget_for(value) else { return };
        let place = Place::new(self.document, row.path.clone());
        let mut library = self.assets.for_field(&self.editor.project, place.clone());
        let mut hints = Hints {
            name: row.name.clone(),
            allowed: row.allowed,
            asset: row.asset,
            choices: &|| names::choices(&self.description, &row.path),
            is_prose: row.path.steps().last() == Some(&PathStep::Field("content".into())),
            library: &mut library,
            refusal: None,
        };
        let mut edited = value.clone_boxed();
        show(ui, &mut *edited, &mut hints);
        let times = [value, &*edited].map(|key| key.downcast_ref::<PropertyKey>().map(|key| key.time));
        match (hints.refusal, times) {
            (Some(message), _) => self.editor.refusal = Some(Refusal { place: Some(place), message }),
            (None, [Some(old), Some(new)]) if old != new => {
                let moved = self.apply(Edit::MoveKey(row.path.clone(), new));
                self.editor
                    .detail
                    .iter_mut()
                    .filter(|detail| **detail == row.path)
                    .zip(moved)
                    .for_each(|(detail, moved)| *detail = moved);
            }
            // Not a number is unequal to itself, and would be set again in each frame.
            (None, _) if !edited.equals(value) && value.equals(value) => self.editor.change(place, edited),
            (None, _) => {}
        }
    }

    pub(super) fn choice(&mut self, ui: &mut Ui, row: &Row, choice: &'static ChoiceSchema) {
        self.line(ui, row, |inspector, ui, value| {
            let name = choice.variants[value.variant()].name;
            let button = Button::new(name).right_text("⏷").truncate().min_size(vec2(ui.available_width(), LINE));
            Popup::menu(&controls::named(ui.add(button), &row.name)).show(|ui| {
                let chosen = match value.downcast_ref::<Ease>() {
                    Some(&own) => ease::menu(ui, Some(own)).map(|ease| Box::new(ease) as Box<dyn Describe>),
                    None => variant_menu(ui, choice, Some(value.variant())),
                };
                if let Some(chosen) = chosen.filter(|chosen| chosen.variant() != value.variant()) {
                    inspector.editor.change(Place::new(inspector.document, row.path.clone()), chosen);
                }
            });
        });
        self.depth += 1;
        self.fields(ui, row);
        self.depth -= 1;
    }

    /// A label, a switch if the value may be left out, what `show` adds, and the row's buttons.
    fn line(&mut self, ui: &mut Ui, row: &Row, show: impl FnOnce(&mut Self, &mut Ui, &dyn Describe)) {
        let total = ui.available_width();
        let switch = self.switch_of(row);
        ui.horizontal_top(|ui| {
            sized(ui, total * LABEL_SHARE, |ui| ui.horizontal(|ui| self.label(ui, row, switch)));
            let width = ui.available_width() - self.buttons_width();
            sized(ui, width, |ui| match row.value.present().filter(|_| switch != Some(false)) {
                Some(value) => show(self, ui, value),
                None => self.absent(ui, row),
            });
            self.buttons(ui, row);
        });
    }

    /// Stands for a value that is left out. A click switches it on.
    fn absent(&mut self, ui: &mut Ui, row: &Row) {
        let button = Button::new(RichText::new("–").weak())
            .frame_when_inactive(false)
            .min_size(vec2(ui.available_width(), LINE));
        let button = ui.add(button);
        if button.contains_pointer() && matches!(row.value.value_schema().when_present(), Schema::Path) {
            self.assets.drop_target = Some(Place::new(self.document, row.path.clone()));
        }
        if button.clicked() {
            self.apply(Edit::Switch(row.path.clone(), true));
        }
    }

    fn label(&mut self, ui: &mut Ui, row: &Row, switch: Option<bool>) -> egui::Response {
        ui.add_space(self.depth as f32 * INDENT);
        if let Some(mut is_on) = switch
            && controls::switch(ui, &mut is_on, &format!("{} switch", row.name))
        {
            self.apply(Edit::Switch(row.path.clone(), is_on));
            ui.data_mut(|data| data.insert_temp(self.fold_id(row), is_on));
        }
        let holds_fault = self.fault.as_ref().is_some_and(|fault| fault.path.strip_prefix(&row.path).is_some());
        let color = match row.is_changed || row.is_entry {
            _ if holds_fault => theme::ERROR,
            true if switch != Some(false) => theme::BRIGHT,
            _ => theme::MUTED,
        };
        let label = ui.add(
            Label::new(RichText::new(&row.label).color(color))
                .truncate()
                .show_tooltip_when_elided(false)
                .sense(Sense::click()),
        );
        label.on_hover_ui(|ui| tooltip(ui, row))
    }

    /// A heading that folds what `body` adds. `actions` are buttons at its right.
    pub(super) fn group(
        &mut self,
        ui: &mut Ui,
        row: &Row,
        actions: impl FnOnce(&mut Self, &mut Ui),
        body: impl FnOnce(&mut Self, &mut Ui),
    ) {
        let switch = self.switch_of(row);
        let has_body = row.value.present().is_some_and(|value| value.part(0).is_some());
        let id = self.fold_id(row);
        let is_open =
            has_body && (!self.search.is_empty() || ui.data(|data| data.get_temp(id)).unwrap_or(self.starts_open(row)));
        let rect = egui::Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), LINE));
        let bar = controls::named(ui.interact(rect, ui.id().with("bar"), Sense::click()), &row.name);
        let fill = if bar.contains_pointer() {
            theme::CONTROL
        } else {
            theme::CONTROL.gamma_multiply(if has_body { 0.7 } else { 0.25 })
        };
        ui.painter().rect_filled(rect.with_min_x(rect.left() + self.depth as f32 * INDENT), 4, fill);
        let line = ui.horizontal(|ui| {
            let label = sized(ui, rect.width() - self.buttons_width() - 2.0 * (ICON + GAP), |ui| {
                ui.horizontal(|ui| {
                    ui.add_space(if switch.is_some() { 0.0 } else { 2.0 * GAP });
                    self.label(ui, row, switch)
                })
            });
            sized(ui, 2.0 * ICON + GAP, |ui| {
                ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                    let arrow = ui.allocate_space(vec2(ICON, LINE)).1;
                    if has_body {
                        controls::paint_arrow(ui.painter(), arrow.center(), is_open);
                    }
                    actions(self, ui);
                });
            });
            self.buttons(ui, row);
            label.inner
        });
        if bar.clicked() || line.inner.clicked() {
            ui.data_mut(|data| data.insert_temp(id, !is_open));
            if row.value.present().is_none() {
                self.apply(Edit::Switch(row.path.clone(), true));
            }
        }
        if is_open {
            self.depth += 1;
            ui.scope(|ui| {
                ui.multiply_opacity(if switch == Some(false) { 0.5 } else { 1.0 });
                body(self, ui);
            });
            self.depth -= 1;
            ui.add_space(GAP);
        }
    }

    /// What a node draws and its short lists are seen at once. An emitter has too many modules for that.
    fn starts_open(&self, row: &Row) -> bool {
        const FEW_ENTRIES: usize = 4;
        let is_short_list =
            row.value.struct_schema().is_none() && !row.value.is_optional() && row.value.part(FEW_ENTRIES).is_none();
        is_short_list || ["Fill", "Image", "Text", "Effect", "Line", "Model"].contains(&&*row.name)
    }

    fn buttons_width(&self) -> f32 {
        (ICON + GAP) * if self.has_key_buttons { 2.0 } else { 1.0 }
    }

    fn buttons(&mut self, ui: &mut Ui, row: &Row) {
        if self.has_key_buttons {
            sized(ui, ICON, |ui| self.key_button(ui, row));
        }
        let place = Place::new(self.document, row.path.clone());
        if row.is_entry || (row.value.present().is_some() && self.editor.project.can_copy(&place)) {
            Popup::menu(&controls::icon(ui, "☰", &format!("{} menu", row.name))).show(|ui| self.entry_menu(ui, row));
        } else if row.is_changed
            && controls::named(controls::icon(ui, "⟲", "Reset to the default"), &format!("Reset {}", row.name))
                .clicked()
        {
            self.apply(Edit::Reset(row.path.clone()));
        }
    }

    /// A diamond that is filled where the open timeline has a key at the playhead. A click sets or deletes that key.
    fn key_button(&mut self, ui: &mut Ui, row: &Row) -> Option<()> {
        let description = self.description.clone();
        let (node_path, node) = walk::nearest::<NodeDesc>(description.root(), &row.path)?;
        let is_shown_as_parts =
            row.value.present().is_none_or(|value| value.struct_schema().is_some() && value.part(0).is_some());
        let property = keys::property(node, &row.path.strip_prefix(&node_path)?).filter(|_| !is_shown_as_parts)?;
        let path =
            self.editor.timeline.clone().filter(|path| node_path.strip_prefix(&keys::owner_of(path)).is_some())?;
        let tracks = &description.get::<Timeline>(&path)?.tracks;
        let drives_it = |&index: &usize| {
            keys::property(node, &tracks[index].property).is_some_and(|driven| driven.overlaps(&property))
        };
        let track = keys::tracks_on(&description, &path, &node_path).into_iter().rfind(drives_it);
        let key_in = |track: usize| {
            Some(
                path.clone()
                    .join("tracks")
                    .join(track)
                    .join("keys")
                    .join(keys::key_at(&tracks[track], self.editor.time)?),
            )
        };
        let key: Option<FieldPath> = track.and_then(key_in);

        let button =
            controls::named(ui.allocate_response(vec2(ICON, LINE), Sense::click()), &format!("{} key", row.name));
        let outline = if track.is_some() || button.hovered() { theme::EMBER } else { theme::RAISED };
        controls::paint_diamond(ui.painter(), button.rect.center(), 5.5, outline);
        if key.is_none() {
            controls::paint_diamond(ui.painter(), button.rect.center(), 3.5, theme::PANEL);
        }
        if button
            .on_hover_text(if key.is_some() { "Delete the key at the playhead" } else { "Set a key at the playhead" })
            .clicked()
        {
            let edit = key.map(Edit::Remove).or(self.editor.pose(
                &Place::new(self.document, row.path.clone()),
                row.value,
                true,
            ))?;
            self.apply(edit);
        }
        Some(())
    }
}

/// Returns the default of the variant that was clicked.
pub(super) fn variant_menu(ui: &mut Ui, choice: &ChoiceSchema, chosen: Option<usize>) -> Option<Box<dyn Describe>> {
    let mut clicked = None;
    controls::scrolling_menu(ui, |ui| {
        for (index, variant) in choice.variants.iter().enumerate() {
            if controls::with_doc(ui.selectable_label(chosen == Some(index), variant.name), variant.doc).clicked() {
                clicked = Some((variant.default)());
            }
        }
    });
    clicked
}

fn tooltip(ui: &mut Ui, row: &Row) {
    ui.set_max_width(340.0);
    ui.label(controls::plain_doc(row.doc));
    let written = row.path.split_last().map(|(_, step)| FieldPath::from(step.clone()).to_string()).unwrap_or_default();
    let range = match row.allowed {
        Allowed::ANY => String::new(),
        Allowed { unit: Some(unit), .. } if Allowed { unit: None, ..row.allowed } == Allowed::ANY => {
            format!(": {unit}")
        }
        allowed => format!(": {allowed}"),
    };
    ui.label(RichText::new(written + &range).small().monospace().weak());
}
