//! The page that plays one scene, with the tools around it.

mod inspector;
mod pointer;
mod tree;

use egui::{
    Align, CentralPanel, Context, Frame, Key, Layout, Margin, Modifiers, Panel, RichText, ScrollArea, Sense, Ui, vec2,
};
use egui_emberlay::prelude::*;
use emberlay_headless::input::Opener;

use self::{pointer::Pointer, tree::TreeView};
use super::{controls, display, export_dialog::ExportDialog, motion, problem_card, stage::Stage, theme, transport};
use crate::{
    state::{appearance::Appearance, playback::Playback, problem::Problem, session::Session},
    system::{
        live_file::LiveFile,
        source::{Source, name_of},
        watch::Watch,
    },
};

pub struct ScenePage {
    file: LiveFile,
    opener: Opener,
    watch: Watch,
    on_load_error: fn(&anyhow::Error),
    /// The last scene that loaded.
    session: Option<Session>,
    just_reloaded: bool,
    /// Whether the load under way follows a save, and not F5.
    is_after_save: bool,
    playback: Playback,
    stage: Stage,
    pointer: Pointer,
    tree: TreeView,
    export: ExportDialog,
    shows_panels: bool,
}

/// Where the artist wishes to go.
pub enum Leave {
    ToGrid,
    ToEditor(Source),
}

impl ScenePage {
    pub fn new(ctx: &Context, source: Source, opener: Opener, on_load_error: fn(&anyhow::Error)) -> Self {
        let mut page = Self {
            export: ExportDialog::new(source.stem()),
            file: LiveFile::new(source),
            opener,
            watch: Watch::new(ctx),
            on_load_error,
            session: None,
            just_reloaded: false,
            is_after_save: false,
            playback: Playback::default(),
            stage: Stage::default(),
            pointer: Pointer::default(),
            tree: TreeView::default(),
            shows_panels: true,
        };
        page.load(ctx);
        page
    }

    fn name(&self) -> String {
        name_of(&self.file.source().path())
    }

    pub fn title(&self) -> String {
        let state = match self.file.problem() {
            _ if self.file.is_loading() => " (loading)",
            Some(_) => " (error)",
            None => "",
        };
        self.name() + state
    }

    /// Only the first load takes over the grid's index of Unity projects: later ones follow a change.
    fn load(&mut self, ctx: &Context) {
        let refreshed = self.opener.refreshed();
        self.file.load(ctx, &mut self.watch, std::mem::replace(&mut self.opener, refreshed), |_| {});
    }

    fn follow_files(&mut self, ctx: &Context) {
        let is_saved = !self.watch.changes(ctx, |path| self.file.uses(path)).is_empty();
        if is_saved | controls::pressed(ctx, Key::F5) {
            self.is_after_save = is_saved;
            self.load(ctx);
        }
        // A recording is of one scene from end to end.
        if self.export.is_recording() {
            return;
        }
        match self.file.finish(&mut self.watch) {
            Some(Ok(scene)) => {
                let mut new = Session::new(scene);
                let mut old = self.session.take();
                match &mut old {
                    Some(old) if self.is_after_save => self.playback.play_on(&mut new.scene, &mut old.scene),
                    old => self.playback.begin(&mut new.scene, old.as_ref().map(|old| &old.scene)),
                }
                old.iter().for_each(|old| new.restore_from(old));
                self.session = Some(new);
                self.just_reloaded = old.is_some();
            }
            Some(Err(error)) => (self.on_load_error)(&error),
            None => {}
        }
    }

    pub fn show(&mut self, ui: &mut Ui, appearance: &mut Appearance, has_grid: bool) -> Option<Leave> {
        self.follow_files(ui.ctx());
        let leave = Panel::top("scene bar").frame(theme::bar()).show(ui, |ui| self.bar(ui, appearance, has_grid)).inner;
        if let Some(session) = &mut self.session {
            Panel::bottom("transport")
                .frame(theme::bar())
                .show(ui, |ui| transport::show(ui, &mut self.playback, &mut session.scene));
            if self.shows_panels {
                let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(12, 2));
                if !session.is_bare_effect() {
                    let panel = Panel::left("tree").frame(frame).default_size(230.0).size_range(160.0..=480.0);
                    panel.show(ui, |ui| self.tree.show(ui, session));
                }
                Panel::right("inspector").frame(frame).default_size(280.0).size_range(240.0..=560.0).show(ui, |ui| {
                    ui.soft_scroll(ScrollArea::vertical().auto_shrink(false), 24.0, |ui| {
                        motion::show(ui, &mut self.playback, &mut session.scene);
                        inspector::show(ui, session);
                    });
                });
            }
        }
        CentralPanel::default().frame(Frame::new().fill(theme::STAGE)).show(ui, |ui| self.center(ui, *appearance));
        leave
    }

    fn center(&mut self, ui: &mut Ui, appearance: Appearance) {
        let area = ui.max_rect();
        if let Some(session) = &mut self.session {
            let picture = self.stage.show(ui, session, &mut self.playback, appearance, &mut self.export);
            self.pointer.show(ui, &picture, session);
            if let Some(error) = session.scene.check_budget().err().filter(|_| self.file.problem().is_none()) {
                problem_card::show(ui, area, &Problem::new(error), "What does not fit is left out.");
            }
        } else if self.file.problem().is_none() {
            controls::loading(ui, area, &self.name());
        }
        let advice = match self.session {
            Some(_) => "The last version that loaded plays on. Save again to replace it.",
            None => "It will play as soon as it is mended and saved.",
        };
        if let Some(problem) = self.file.problem() {
            problem_card::show(ui, area, problem, advice);
        }
    }

    fn bar(&mut self, ui: &mut Ui, appearance: &mut Appearance, has_grid: bool) -> Option<Leave> {
        let right_to_left = |ui: &mut Ui| {
            let panels = controls::symbol(ui, "☰", "Show or hide the panels (P)");
            self.shows_panels ^= panels.clicked() | controls::pressed(ui.ctx(), Key::P);
            let save = ui.add_enabled(self.session.is_some() && !self.export.is_busy(), controls::primary("Save…"));
            let by_key = save.enabled() && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S));
            if save.on_hover_text("Save this view as a PNG or a GIF (Ctrl+S)").clicked() || by_key {
                self.export.open();
            }
            let edit = ui.button("Edit").on_hover_text("Open it in the editor (E)");
            let edits = (edit.clicked() | controls::pressed(ui.ctx(), Key::E))
                .then(|| Leave::ToEditor(self.file.source().clone()));
            ui.add_space(6.0);
            display::appearance_controls(
                ui,
                appearance,
                self.session.as_ref().map(|session| session.scene.color_space()),
            );
            ui.add_space(6.0);
            display::screen_controls(ui, &mut self.stage.screen);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.heading(ui, has_grid)).inner.or(edits)
        };
        let size = vec2(ui.available_width(), theme::BAR_HEIGHT);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), right_to_left).inner
    }

    fn heading(&mut self, ui: &mut Ui, has_grid: bool) -> Option<Leave> {
        let leaves = has_grid
            && (controls::symbol(ui, "⏴", "Back to the grid (Esc)").clicked()
                | controls::pressed(ui.ctx(), Key::Escape));
        let (color, state) = match (self.file.problem(), &self.watch.failure) {
            _ if self.file.is_loading() => (theme::MUTED, "Loading".into()),
            (Some(_), _) => (theme::ERROR, "The last save did not load".into()),
            (None, Some(failure)) => (theme::WARNING, format!("Saves may go unnoticed, so reload with F5: {failure}")),
            (None, None) => (theme::GOOD, "Up to date. It reloads whenever it or a file that it uses is saved.".into()),
        };
        let light = ui.allocate_response(vec2(14.0, 14.0), Sense::hover()).on_hover_text(state);
        ui.painter().circle_filled(light.rect.center(), 4.0, color);
        let flash = EffectView::new(Preset::Tap).scale(0.45).color(theme::GOOD);
        flash.play_if(std::mem::take(&mut self.just_reloaded)).on_top(ui, &light);
        controls::one_line(ui, RichText::new(self.name()).heading().color(theme::BRIGHT));
        leaves.then_some(Leave::ToGrid)
    }
}
