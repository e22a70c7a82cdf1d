//! The page to start from: blank files, recent ones and the ready pieces.

use std::path::PathBuf;

use egui::{Button, Context, Frame, Key, Modifiers, Panel, RichText, Ui, vec2};
use emberlay::effect::Preset;
use emberlay_edit::Project;
use emberlay_headless::input::Opener;
use emberlay_scene::ScenePreset;

use super::{Destination, platform::OpenDialog};
use crate::{
    state::{
        appearance::Appearance,
        editor::new_items::{BLANK_EFFECT, BLANK_SCENE},
    },
    system::{
        IN_BROWSER, Surroundings, opening,
        source::{Source, name_of},
    },
    ui::{controls, grid::GridPage, theme},
};

pub struct GalleryPage {
    grid: GridPage,
    recent: Vec<PathBuf>,
    surroundings: Surroundings,
    dialog: Option<OpenDialog>,
}

pub enum Pick {
    Elsewhere(Destination),
    Blank(Box<Project>),
}

impl From<Source> for Pick {
    fn from(source: Source) -> Self {
        Self::Elsewhere(Destination::Edit(source))
    }
}

impl GalleryPage {
    pub fn new(ctx: &Context, opener: Opener, surroundings: Surroundings) -> Self {
        let names =
            Preset::ALL.iter().map(|preset| preset.name()).chain(ScenePreset::ALL.iter().map(|preset| preset.name()));
        let grid = GridPage::new(ctx, names.map(|name| format!("preset:{name}").into()).collect(), opener);
        Self { grid: grid.named("Ready pieces"), recent: surroundings.recent(), surroundings, dialog: None }
    }

    pub fn title(&self) -> String {
        self.grid.title()
    }

    pub fn show(&mut self, ui: &mut Ui, appearance: &mut Appearance) -> Option<Pick> {
        let panel =
            if theme::is_narrow(ui.ctx()) { Panel::top("start above") } else { Panel::left("start").exact_size(240.0) };
        let frame = Frame::new().fill(theme::PANEL).inner_margin(16);
        let own = panel.frame(frame).resizable(false).show(ui, |ui| self.side(ui)).inner;
        let ready = self.grid.show(ui, appearance);
        let opened = OpenDialog::show(&mut self.dialog, ui.ctx()).map(Destination::Open);
        own.or(ready.map(Pick::from)).or(opened.map(Pick::Elsewhere))
    }

    fn side(&mut self, ui: &mut Ui) -> Option<Pick> {
        ui.label(RichText::new("Emberlay").size(26.0).color(theme::BRIGHT));
        ui.weak("Start from nothing, or from a ready piece.");
        ui.add_space(10.0);
        let columns = if theme::is_narrow(ui.ctx()) { 2.0 } else { 1.0 };
        let gap = ui.spacing().item_spacing.x;
        let size = vec2(((ui.available_width() + gap) / columns - gap).floor(), 32.0);
        let mut pick = None;
        ui.horizontal_wrapped(|ui| {
            for (label, name, text) in
                [("New effect", "untitled.effect.ron", BLANK_EFFECT), ("New scene", "untitled.scene.ron", BLANK_SCENE)]
            {
                if ui.add_sized(size, controls::primary(label)).clicked() {
                    pick = opening::of_text(name, text).ok().map(Box::new).map(Pick::Blank);
                }
            }
            if ui.add_sized(size, Button::new("Open…")).clicked()
                | ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::O))
            {
                self.dialog = Some(OpenDialog::new(ui.ctx(), &self.surroundings));
            }
            if ui.add_sized(size, Button::new("The inventory demo")).clicked() {
                pick = Some(Source::Demo.into());
            }
        });
        if IN_BROWSER {
            ui.add_space(10.0);
            ui.weak("Or drop an effect, a scene with its textures, a folder, a ZIP or a .unitypackage. Nothing leaves your browser.");
        }
        if !self.recent.is_empty() {
            controls::section(ui, "Recent");
        }
        for file in &self.recent {
            if ui
                .add(Button::new(name_of(file)).frame_when_inactive(false).truncate())
                .on_hover_text(file.to_string_lossy())
                .clicked()
            {
                pick = Some(Source::File(file.clone()).into());
            }
        }
        pick
    }
}
