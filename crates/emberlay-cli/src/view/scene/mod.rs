//! The page that plays one scene, with the tools around it.

mod diagnosis;
mod export;
mod inspector;
mod overlay;
mod playback;
mod screen;
mod session;
mod stage;
#[cfg(test)]
mod tests;
mod tree;

use eframe::egui::{
    Align, CentralPanel, Context, Frame, Key, Layout, Margin, Modifiers, Panel, RichText, ScrollArea, Ui, vec2,
};
use egui_emberlay::prelude::*;
use emberlay_scene::Scene;

use self::{export::Export, playback::Playback, session::Session, stage::Stage, tree::TreeView};
use super::{
    controls,
    job::Job,
    look::Look,
    problem::Problem,
    source::{Source, name_of},
    theme,
    watch::{Files, Watch},
};
use crate::{
    input::{self, Opener},
    messages,
};

pub struct ScenePage {
    source: Source,
    unity: input::Unity,
    watch: Watch,
    files: Files,
    loading: Option<Job<Scene>>,
    /// Why the last load failed.
    problem: Option<Problem>,
    /// The last scene that loaded.
    session: Option<Session>,
    just_reloaded: bool,
    playback: Playback,
    stage: Stage,
    tree: TreeView,
    export: Export,
    shows_panels: bool,
}

/// The wish to go back to the grid.
#[derive(PartialEq)]
pub struct Leave;

impl ScenePage {
    pub fn new(ctx: &Context, source: Source, opener: Opener, unity: input::Unity) -> Self {
        let mut watch = Watch::new(ctx);
        let mut page = Self {
            files: watch.add(source.file()),
            export: Export::new(source.stem()),
            source,
            unity,
            watch,
            loading: None,
            problem: None,
            session: None,
            just_reloaded: false,
            playback: Playback::default(),
            stage: Stage::default(),
            tree: TreeView::default(),
            shows_panels: true,
        };
        page.load(ctx, opener);
        page
    }

    pub fn title(&self) -> String {
        let state = match self.problem {
            _ if self.loading.is_some() => " (loading)",
            Some(_) => " (error)",
            None => "",
        };
        format!("{}{state}", name_of(&self.source.path()))
    }

    /// A load that is under way is out of date, and is left to end unheard.
    fn load(&mut self, ctx: &Context, opener: Opener) {
        let source = self.source.clone();
        self.loading = Some(Job::start(ctx, move || source.load(&opener)));
    }

    fn follow_files(&mut self, ctx: &Context) {
        let is_saved = !self.watch.changes(ctx, |path| self.files.includes(path)).is_empty();
        if is_saved | controls::pressed(ctx, Key::F5) {
            self.load(ctx, Opener::new(&self.unity));
        }
        // A recording is of one scene from end to end.
        match (!self.export.is_recording()).then(|| Job::finish(&mut self.loading)).flatten() {
            Some(Ok(scene)) => {
                self.files = self.watch.add(self.source.files_of(&scene));
                self.files.extend(self.watch.add(self.source.file()));
                let (mut new, old) = (Session::new(scene), self.session.take());
                self.playback.begin(&mut new.scene, old.as_ref().map(|old| &old.scene));
                old.iter().for_each(|old| new.carry_on_from(old));
                (self.session, self.problem, self.just_reloaded) = (Some(new), None, old.is_some());
            }
            Some(Err(error)) => {
                messages::error(&error);
                let problem = Problem::from(error);
                self.files.extend(self.watch.add(&problem.files));
                self.problem = Some(problem);
            }
            None => {}
        }
    }

    pub fn show(&mut self, ui: &mut Ui, look: &mut Look, has_grid: bool) -> Option<Leave> {
        self.follow_files(ui.ctx());
        let leave = Panel::top("scene bar").frame(theme::bar()).show(ui, |ui| self.bar(ui, look, has_grid)).inner;
        if let Some(session) = &mut self.session {
            Panel::bottom("transport")
                .frame(theme::bar())
                .show(ui, |ui| self.playback.controls(ui, &mut session.scene));
            if self.shows_panels {
                let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(12, 2));
                if !session.is_bare_effect() {
                    let panel = Panel::left("tree").frame(frame).default_size(230.0).size_range(160.0..=480.0);
                    panel.show(ui, |ui| self.tree.show(ui, session));
                }
                Panel::right("inspector").frame(frame).default_size(280.0).size_range(240.0..=560.0).show(ui, |ui| {
                    ui.soft_scroll(ScrollArea::vertical().auto_shrink(false), 24.0, |ui| inspector::show(ui, session));
                });
            }
        }
        CentralPanel::default().frame(Frame::new().fill(theme::STAGE)).show(ui, |ui| self.centre(ui, *look));
        leave
    }

    fn centre(&mut self, ui: &mut Ui, look: Look) {
        let area = ui.max_rect();
        if let Some(session) = &mut self.session {
            // The list holds the effects' geometry, whose memory they want to use again.
            session.list.clear();
            self.export.record(ui.ctx(), &mut session.scene);
            if !self.export.is_recording() {
                self.playback.advance(ui.ctx(), &mut session.scene);
            }
            self.stage.show(ui, session, look);
            self.export.show(ui, area, &session.scene, look, self.stage.screen);
            if let Some(error) = session.scene.check_budget().err().filter(|_| self.problem.is_none()) {
                Problem::from(anyhow::Error::from(error)).show_over(ui, area, "What does not fit is left out.");
            }
        } else if self.problem.is_none() {
            controls::loading(ui, area, &name_of(&self.source.path()));
        }
        let advice = match self.session {
            Some(_) => "The last version that loaded plays on. Save again to replace it.",
            None => "It will play as soon as it is mended and saved.",
        };
        self.problem.iter().for_each(|problem| problem.show_over(ui, area, advice));
    }

    fn bar(&mut self, ui: &mut Ui, look: &mut Look, has_grid: bool) -> Option<Leave> {
        let right_to_left = |ui: &mut Ui| {
            let panels = controls::symbol(ui, "☰", "Show or hide the panels (P)");
            self.shows_panels ^= panels.clicked() | controls::pressed(ui.ctx(), Key::P);
            let save = ui.add_enabled(self.session.is_some() && !self.export.is_busy(), controls::primary("Save…"));
            let by_key = save.enabled() && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S));
            if save.on_hover_text("Save this view as a PNG or a GIF (Ctrl+S)").clicked() || by_key {
                self.export.ask();
            }
            ui.add_space(6.0);
            look.controls(ui, self.session.as_ref().map(|session| session.scene.color_space()));
            ui.add_space(6.0);
            self.stage.screen.controls(ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.heading(ui, has_grid)).inner
        };
        let size = vec2(ui.available_width(), 28.0);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), right_to_left).inner
    }

    fn heading(&mut self, ui: &mut Ui, has_grid: bool) -> Option<Leave> {
        let leaves = has_grid
            && (controls::symbol(ui, "⏴", "Back to the grid (Esc)").clicked()
                | controls::pressed(ui.ctx(), Key::Escape));
        let (color, state) = match (&self.problem, &self.watch.failure) {
            _ if self.loading.is_some() => (theme::MUTED, "Loading".into()),
            (Some(_), _) => (theme::ERROR, "The last save did not load".into()),
            (None, Some(failure)) => (theme::WARNING, format!("Saves may go unnoticed, so reload with F5: {failure}")),
            (None, None) => (theme::GOOD, "Up to date. It reloads whenever it or a file that it uses is saved.".into()),
        };
        let light = ui.allocate_response(vec2(14.0, 14.0), eframe::egui::Sense::hover()).on_hover_text(state);
        ui.painter().circle_filled(light.rect.center(), 4.0, color);
        let flash = EffectView::new(Preset::Tap).scale(0.45).tint(theme::GOOD);
        flash.play_if(std::mem::take(&mut self.just_reloaded)).on_top(ui, &light);
        let path = self.source.path();
        controls::one_line(ui, RichText::new(name_of(&path)).heading().color(theme::BRIGHT));
        leaves.then_some(Leave)
    }
}
