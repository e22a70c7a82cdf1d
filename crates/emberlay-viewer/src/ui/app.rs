//! The application: the page that is shown, and the ways from one page to another.

use std::path::{Path, PathBuf};

use egui::{
    Align2, CentralPanel, Color32, Context, FontId, Frame, Id, LayerId, Order, Panel, RichText, Stroke, StrokeKind, Ui,
    ViewportCommand,
};
use egui_emberlay::prelude::*;
use emberlay_headless::input::{Opener, UnityOptions};

use super::{
    controls,
    editor::{
        Destination, EditorPage,
        gallery::{GalleryPage, Pick},
        offers::Offers,
    },
    grid::GridPage,
    problem_card,
    scene::{Leave, ScenePage},
    theme,
};
use crate::{
    state::appearance::Appearance,
    system::{
        Dropped, IN_BROWSER, Surroundings, in_real_folder,
        opening::{Opened, Opening},
        recovery::{Orphan, Slot},
        source::{Source, name_of},
    },
};

/// The viewer and the editor, for any egui context on which `egui_emberlay` is installed.
pub struct App {
    unity: UnityOptions,
    on_load_error: fn(&anyhow::Error),
    /// Whether files open in the editor, and not in the viewer.
    pub(crate) edits: bool,
    surroundings: Surroundings,
    appearance: Appearance,
    pub(crate) page: Page,
    /// It stays while one of its cells is played, to go back to.
    grid: Option<GridPage>,
    offers: Offers,
    title: String,
}

pub(crate) enum Page {
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a page has only the editor"))]
    Welcome,
    Grid,
    Scene(Box<ScenePage>),
    Gallery(Box<GalleryPage>),
    Opening(Box<Opening>),
    Editor(Box<EditorPage>),
    Empty,
}

impl App {
    /// An app that shows nothing yet, and opens files in the editor. Gives the context the window's look too.
    pub(crate) fn with(
        ctx: &Context,
        surroundings: Surroundings,
        unity: UnityOptions,
        on_load_error: fn(&anyhow::Error),
    ) -> Self {
        theme::apply(ctx);
        Self {
            unity,
            on_load_error,
            edits: true,
            surroundings,
            appearance: Appearance::default(),
            page: Page::Empty,
            grid: None,
            offers: Offers::default(),
            title: String::new(),
        }
    }

    /// The window's title, which says what is shown and whether that is loading, broken or unsaved.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// One file is played or edited. Anything more is a grid.
    pub(crate) fn open(&mut self, ctx: &Context, paths: Vec<PathBuf>) {
        self.grid = None;
        match Source::single(&paths, &self.unity) {
            Some(source) => self.choose(ctx, source),
            None => {
                self.grid = Some(GridPage::new(ctx, paths, self.new_opener()));
                self.page = Page::Grid;
            }
        }
    }

    fn new_opener(&self) -> Opener {
        Opener::of(self.surroundings.files(), &self.unity)
    }

    fn opener(&self) -> Opener {
        self.grid.as_ref().map_or_else(|| self.new_opener(), |grid| grid.opener().clone())
    }

    pub(crate) fn choose(&mut self, ctx: &Context, source: Source) {
        self.page = match self.edits {
            true => {
                if let Some(file) = source.file() {
                    self.offers = Offers::find(&self.surroundings, Some(&in_real_folder(file)));
                }
                Page::Opening(Opening::new(ctx, source, self.opener()).into())
            }
            false => Page::Scene(ScenePage::new(ctx, source, self.opener(), self.on_load_error).into()),
        };
    }

    fn edit(&mut self, ctx: &Context, opened: Opened, slot: Option<Slot>) {
        self.page = Page::Editor(EditorPage::new(ctx, opened, slot, self.opener(), self.surroundings.clone()).into());
    }

    pub(crate) fn go(&mut self, ctx: &Context, destination: Destination) {
        // An editor removes its copy of discarded work as it goes, which must be before the next page looks for any.
        self.page = Page::Empty;
        self.offers = Offers::default();
        self.unity.entry = None;
        match destination {
            Destination::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            Destination::Gallery => {
                self.offers = Offers::find(&self.surroundings, None);
                self.page = Page::Gallery(GalleryPage::new(ctx, self.new_opener(), self.surroundings.clone()).into());
            }
            Destination::Edit(Source::File(path)) => self.open(ctx, vec![path]),
            Destination::Edit(source) => self.choose(ctx, source),
            Destination::Open(dropped) => {
                let paths = self.surroundings.take(dropped);
                self.open(ctx, paths);
            }
        }
    }

    /// Goes somewhere, but has the editor ask first if work would be lost.
    pub(crate) fn leave(&mut self, ctx: &Context, destination: Destination) {
        match &mut self.page {
            Page::Editor(editor) => editor.leave(destination),
            _ => self.go(ctx, destination),
        }
    }

    pub(crate) fn restore(&mut self, ctx: &Context, orphan: Orphan) {
        self.edit(ctx, Opened { project: orphan.project, notes: Vec::new() }, Some(orphan.slot));
    }

    pub(crate) fn take_dropped(&mut self, ctx: &Context, dropped: Dropped) {
        match &mut self.page {
            Page::Editor(editor) => editor.take_dropped(dropped),
            _ => self.go(ctx, Destination::Open(dropped)),
        }
    }

    fn take_dropped_files(&mut self, ctx: &Context) {
        // A page reads what is dropped by itself, since eframe reads no folders.
        #[cfg(not(target_family = "wasm"))]
        if let Some(dropped) = crate::system::desktop::dropped_on(ctx) {
            self.take_dropped(ctx, dropped);
        }
        if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
            let painter = ctx.layer_painter(LayerId::new(Order::Tooltip, Id::new("drop")));
            let all = ctx.content_rect();
            painter.rect_filled(all, 0, Color32::from_black_alpha(190));
            painter.rect_stroke(all.shrink(20.0), 16, Stroke::new(2.0, theme::EMBER), StrokeKind::Inside);
            painter.text(
                all.center(),
                Align2::CENTER_CENTER,
                if matches!(self.page, Page::Editor(_)) { "Drop to use or open" } else { "Drop to open" },
                FontId::proportional(28.0),
                theme::BRIGHT,
            );
        }
    }

    /// Shows one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        self.take_dropped_files(ctx);
        if matches!(self.page, Page::Editor(_)) && ctx.input(|input| input.viewport().close_requested()) {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.leave(ctx, Destination::Quit);
        }
        let before = std::mem::discriminant(&self.page);
        self.show_page(ui);
        if let Some(orphan) = self.offers.show(ctx) {
            self.restore(ctx, orphan);
        }
        if before != std::mem::discriminant(&self.page) {
            ctx.request_repaint();
        }
        let title = self.subject().map_or("Emberlay".into(), |subject| format!("{subject} - Emberlay"));
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn subject(&self) -> Option<String> {
        match &self.page {
            Page::Welcome | Page::Empty => None,
            Page::Grid => self.grid.as_ref().map(GridPage::title),
            Page::Scene(page) => Some(page.title()),
            Page::Gallery(page) => Some(page.title()),
            Page::Editor(page) => Some(page.title()),
            Page::Opening(opening) => {
                let state = if opening.problem.is_some() { "error" } else { "loading" };
                Some(format!("{} ({state})", name_of(&opening.source().path())))
            }
        }
    }

    fn show_page(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        match &mut self.page {
            Page::Welcome => {
                if welcome(ui) {
                    self.choose(ctx, Source::Demo);
                }
            }
            Page::Grid => {
                if self.edits && Panel::bottom("way back").frame(theme::bar()).show(ui, start_again).inner {
                    return self.go(ctx, Destination::Gallery);
                }
                let chosen = self.grid.as_mut().and_then(|grid| grid.show(ui, &mut self.appearance));
                chosen.into_iter().for_each(|source| self.choose(ctx, source));
            }
            Page::Scene(page) => match page.show(ui, &mut self.appearance, self.grid.is_some()) {
                Some(Leave::ToGrid) => self.page = Page::Grid,
                Some(Leave::ToEditor(source)) => {
                    self.edits = true;
                    self.choose(ctx, source);
                }
                None => {}
            },
            Page::Gallery(page) => match page.show(ui, &mut self.appearance) {
                Some(Pick::Elsewhere(destination)) => self.go(ctx, destination),
                Some(Pick::Blank(project)) => self.edit(ctx, Opened { project: *project, notes: Vec::new() }, None),
                None => {}
            },
            Page::Opening(opening) => match opening.finish(ctx) {
                Some(opened) => {
                    if !opened.project.is_placed() {
                        let name = opened.project.main().path().file_name().map(Path::new);
                        self.offers = Offers::find(&self.surroundings, name);
                    }
                    self.edit(ctx, opened, None);
                }
                None if waiting(ui, opening) => self.go(ctx, Destination::Gallery),
                None => {}
            },
            Page::Editor(page) => {
                page.show(ui, &mut self.appearance).into_iter().for_each(|destination| self.go(ctx, destination))
            }
            Page::Empty => {}
        }
    }
}

/// Shows that a file is being opened for the editor, or why it cannot be. Returns whether the gallery was asked for.
fn waiting(ui: &mut Ui, opening: &Opening) -> bool {
    let page = |ui: &mut Ui| {
        match &opening.problem {
            Some(problem) => {
                let advice = if IN_BROWSER {
                    "Mend it, and drop it again."
                } else {
                    "It will open as soon as it is mended and saved."
                };
                problem_card::show(ui, ui.max_rect(), problem, advice)
            }
            None => controls::loading(ui, ui.max_rect(), &name_of(&opening.source().path())),
        }
        start_again(ui)
    };
    CentralPanel::default().frame(Frame::new().fill(theme::STAGE).inner_margin(14)).show(ui, page).inner
}

fn start_again(ui: &mut Ui) -> bool {
    ui.button("⏴ Start from something else").clicked()
}

/// Returns whether the demo was asked for.
fn welcome(ui: &mut Ui) -> bool {
    let page = |ui: &mut Ui| {
        ui.add_space((ui.available_height() / 2.0 - 110.0).max(0.0));
        let name = ui.label(RichText::new("Emberlay").size(54.0).color(theme::BRIGHT));
        EffectView::new(Preset::Sparkle).color(theme::EMBER).over(ui, &name);
        ui.add_space(12.0);
        ui.label(
            RichText::new("Drop a scene, an effect, a Unity prefab or package, or a folder here.").size(16.0).weak(),
        );
        ui.add_space(18.0);
        let demo = ui.add(controls::primary("Play the demo").min_size(egui::vec2(150.0, 34.0)));
        EffectView::new(Preset::BorderGlow).corner_radius(6).emitting(demo.hovered()).behind(ui, &demo);
        demo.clicked()
    };
    CentralPanel::default().frame(Frame::new().fill(theme::STAGE)).show(ui, |ui| ui.vertical_centered(page).inner).inner
}
