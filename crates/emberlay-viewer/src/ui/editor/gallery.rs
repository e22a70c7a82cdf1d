//! The page to start from: blank files, recent ones and the ready pieces. And the offer of work that was never saved.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use egui::{Button, Context, Frame, Key, Modifiers, Panel, RichText, Ui, vec2};
use emberlay::effect::Preset;
use emberlay_edit::Project;
use emberlay_headless::{input::Opener, wording::count};
use emberlay_scene::ScenePreset;

use super::{
    Surroundings,
    prompts::{self, Choice, FileChoice},
};
use crate::{
    state::{
        appearance::Appearance,
        editor::new_items::{BLANK_EFFECT, BLANK_SCENE},
    },
    system::{
        editing::{
            dialog::Request,
            in_real_folder, opening, recent,
            recovery::{self, Orphan},
        },
        source::{Source, name_of},
    },
    ui::{controls, grid::GridPage, theme},
};

pub struct GalleryPage {
    grid: GridPage,
    recent: Vec<PathBuf>,
    surroundings: Surroundings,
    choice: Option<FileChoice>,
}

pub enum Pick {
    Source(Source),
    Blank(Box<Project>),
}

impl GalleryPage {
    pub fn new(ctx: &Context, opener: Opener, surroundings: Surroundings) -> Self {
        let names =
            Preset::ALL.iter().map(|preset| preset.name()).chain(ScenePreset::ALL.iter().map(|preset| preset.name()));
        let grid = GridPage::new(ctx, names.map(|name| format!("preset:{name}").into()).collect(), opener);
        let recent = recent::list(surroundings.state_folder.as_deref());
        Self { grid: grid.named("Ready pieces"), recent, surroundings, choice: None }
    }

    pub fn title(&self) -> String {
        self.grid.title()
    }

    pub fn show(&mut self, ui: &mut Ui, appearance: &mut Appearance) -> Option<Pick> {
        let frame = Frame::new().fill(theme::PANEL).inner_margin(16);
        let own =
            Panel::left("start").frame(frame).exact_size(240.0).resizable(false).show(ui, |ui| self.side(ui)).inner;
        let ready = self.grid.show(ui, appearance);
        let chosen = self.choice.as_mut().and_then(|choice| choice.show(ui.ctx()));
        self.choice.take_if(|_| chosen.is_some());
        let opened = if let Some(Choice::File(path)) = chosen { Some(Source::File(path)) } else { None };
        own.or(ready.or(opened).map(Pick::Source))
    }

    fn side(&mut self, ui: &mut Ui) -> Option<Pick> {
        ui.label(RichText::new("Emberlay").size(26.0).color(theme::BRIGHT));
        ui.weak("Start from nothing, or from a ready piece.");
        ui.add_space(10.0);
        let size = vec2(ui.available_width(), 32.0);
        let mut pick = None;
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
            let request =
                Request::to_open(self.recent.first().cloned().unwrap_or_else(|| in_real_folder(Path::new("any"))));
            self.choice = Some(FileChoice::new(ui.ctx(), request, self.surroundings.uses_system_dialogs));
        }
        if ui.add_sized(size, Button::new("The inventory demo")).clicked() {
            pick = Some(Pick::Source(Source::Demo));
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
                pick = Some(Pick::Source(Source::File(file.clone())));
            }
        }
        pick
    }
}

/// Work that a crash or a kill has left behind, to be offered one piece at a time.
#[derive(Default)]
pub struct Offers(Vec<Orphan>);

#[derive(Clone, Copy)]
enum Reply {
    Restore,
    Discard,
    Later,
}

impl Offers {
    /// All of it, or that on one file. A file with no place yet is known by its name.
    pub fn find(surroundings: &Surroundings, file: Option<&Path>) -> Self {
        let is_about_it = |orphan: &Orphan| {
            file.is_none_or(|file| {
                orphan.project.documents().any(|(_, document)| {
                    if orphan.project.is_placed() {
                        document.path() == file
                    } else {
                        Some(file.as_os_str()) == document.path().file_name()
                    }
                })
            })
        };
        Self(
            surroundings.state_folder.iter().flat_map(|folder| recovery::orphans(folder)).filter(is_about_it).collect(),
        )
    }

    /// Returns the work that the artist wants back.
    pub fn show(&mut self, ctx: &Context) -> Option<Orphan> {
        let Orphan { project, kept_at, .. } = self.0.first()?;
        let path = project.main().path();
        let name = if project.is_placed() { path.to_string_lossy().into() } else { name_of(path) };
        let text = format!("The editor ended {} with unsaved changes to {name}.", age(*kept_at));
        let replies = [("Restore", Reply::Restore), ("Discard", Reply::Discard), ("Later", Reply::Later)];
        let reply = prompts::ask(ctx, "Unsaved work was found", &text, &replies)?;
        let orphan = self.0.remove(0);
        ctx.request_repaint();
        match reply {
            Reply::Restore => {
                self.0.clear();
                return Some(orphan);
            }
            Reply::Discard => orphan.slot.discard(),
            Reply::Later => {}
        }
        None
    }
}

fn age(time: SystemTime) -> String {
    let seconds = time.elapsed().unwrap_or_default().as_secs();
    let (length, unit) =
        [(86_400, "day"), (3600, "hour")].into_iter().find(|(length, _)| seconds >= *length).unwrap_or((60, "minute"));
    format!("{} ago", count((seconds / length).max(1) as usize, unit))
}
