//! The application: the page that is shown, and the ways from one page to another.

use std::path::{Path, PathBuf};

use egui::{
    Align2, CentralPanel, Color32, Context, FontId, Frame, Id, LayerId, Order, RichText, Stroke, StrokeKind, Ui,
    ViewportCommand,
};
use egui_emberlay::prelude::*;
use emberlay_headless::input::{Opener, UnityOptions};

use super::{
    controls,
    editor::{
        Destination, EditorPage, Surroundings,
        gallery::{GalleryPage, Offers, Pick},
    },
    grid::GridPage,
    problem_card,
    scene::{Leave, ScenePage},
    theme,
};
use crate::{
    state::appearance::Appearance,
    system::{
        editing::{
            default_state_folder, in_real_folder,
            opening::{Opened, Opening},
            recovery::Slot,
        },
        source::{Source, name_of},
    },
};

/// What the window shows first.
#[derive(Clone, Debug, Default)]
pub enum Start {
    /// A page to drop files on, or for the editor the gallery.
    #[default]
    Empty,
    /// The built-in inventory scene.
    Demo,
    /// A file, or a folder or a Unity package as a grid.
    Path(PathBuf),
}

/// How the window starts.
#[derive(Clone, Debug)]
pub struct ViewerOptions {
    /// What is shown first.
    pub start: Start,
    /// Whether files open in the editor, and not in the viewer.
    pub edits: bool,
    /// How Unity's files are opened.
    pub unity: UnityOptions,
    /// Is told when the file that is playing fails to load. The window shows the error in any case.
    pub on_load_error: fn(&anyhow::Error),
    /// Where the editor keeps its recent files and its copies of unsaved work. The default is the user's own such folder.
    pub state_folder: Option<PathBuf>,
    /// Whether files are chosen in the system's dialogs. Without them, paths are typed.
    pub uses_system_dialogs: bool,
}

impl Default for ViewerOptions {
    fn default() -> Self {
        Self {
            start: Start::default(),
            edits: false,
            unity: UnityOptions::default(),
            on_load_error: |_| {},
            state_folder: default_state_folder(),
            uses_system_dialogs: true,
        }
    }
}

/// The viewer and the editor, for any egui context on which `egui_emberlay` is installed.
pub struct App {
    unity: UnityOptions,
    on_load_error: fn(&anyhow::Error),
    edits: bool,
    surroundings: Surroundings,
    appearance: Appearance,
    pub(super) page: Page,
    /// It stays while one of its cells is played, to go back to.
    grid: Option<GridPage>,
    offers: Offers,
    title: String,
}

pub(super) enum Page {
    Welcome,
    Grid,
    Scene(Box<ScenePage>),
    Gallery(Box<GalleryPage>),
    Opening(Box<Opening>),
    Editor(Box<EditorPage>),
    Closing,
}

impl App {
    /// Gives the context the window's look too.
    pub fn new(ctx: &Context, options: ViewerOptions) -> Self {
        theme::apply(ctx);
        let ViewerOptions { start, edits, unity, on_load_error, state_folder, uses_system_dialogs } = options;
        let mut app = Self {
            unity,
            on_load_error,
            edits,
            surroundings: Surroundings { state_folder, uses_system_dialogs },
            appearance: Appearance::default(),
            page: Page::Welcome,
            grid: None,
            offers: Offers::default(),
            title: String::new(),
        };
        match start {
            Start::Empty if edits => app.go(ctx, Destination::Gallery),
            Start::Empty => {}
            Start::Demo => app.choose(ctx, Source::Demo),
            Start::Path(path) => app.open(ctx, vec![path]),
        }
        app
    }

    /// The window's title, which says what is shown and whether that is loading, broken or unsaved.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// One file is played or edited. Anything more is a grid.
    fn open(&mut self, ctx: &Context, paths: Vec<PathBuf>) {
        self.grid = None;
        match Source::single(&paths, &self.unity) {
            Some(source) => self.choose(ctx, source),
            None => {
                self.grid = Some(GridPage::new(ctx, paths, Opener::new(&self.unity)));
                self.page = Page::Grid;
            }
        }
    }

    fn opener(&self) -> Opener {
        self.grid.as_ref().map_or_else(|| Opener::new(&self.unity), |grid| grid.opener().clone())
    }

    fn choose(&mut self, ctx: &Context, source: Source) {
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

    fn go(&mut self, ctx: &Context, destination: Destination) {
        // An editor removes its copy of discarded work as it goes, which must be before the next page looks for any.
        self.page = Page::Closing;
        self.offers = Offers::default();
        match destination {
            Destination::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            Destination::Gallery => {
                self.offers = Offers::find(&self.surroundings, None);
                self.page =
                    Page::Gallery(GalleryPage::new(ctx, Opener::new(&self.unity), self.surroundings.clone()).into());
            }
            Destination::Edit(Source::File(path)) => self.go(ctx, Destination::Open(vec![path])),
            Destination::Edit(source) => self.choose(ctx, source),
            Destination::Open(paths) => {
                self.unity.entry = None;
                self.open(ctx, paths);
            }
        }
    }

    fn take_dropped_files(&mut self, ctx: &Context) {
        let dropped: Vec<_> =
            ctx.input(|input| input.raw.dropped_files.iter().flat_map(|file| file.path.clone()).collect());
        match &mut self.page {
            _ if dropped.is_empty() => {}
            Page::Editor(editor) => editor.take_dropped(dropped),
            _ => self.go(ctx, Destination::Open(dropped)),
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
        if let Page::Editor(editor) = &mut self.page
            && ctx.input(|input| input.viewport().close_requested())
        {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            editor.leave(Destination::Quit);
        }
        let before = std::mem::discriminant(&self.page);
        self.show_page(ui);
        if let Some(orphan) = self.offers.show(ctx) {
            self.edit(ctx, Opened { project: orphan.project, notes: Vec::new() }, Some(orphan.slot));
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
            Page::Welcome | Page::Closing => None,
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
                Some(Pick::Source(source)) => self.go(ctx, Destination::Edit(source)),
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
            Page::Closing => {}
        }
    }
}

/// Shows that a file is being opened for the editor, or why it cannot be. Returns whether the gallery was asked for.
fn waiting(ui: &mut Ui, opening: &Opening) -> bool {
    let page = |ui: &mut Ui| {
        match &opening.problem {
            Some(problem) => {
                problem_card::show(ui, ui.max_rect(), problem, "It will open as soon as it is mended and saved.")
            }
            None => controls::loading(ui, ui.max_rect(), &name_of(&opening.source().path())),
        }
        ui.button("⏴ Start from something else").clicked()
    };
    CentralPanel::default().frame(Frame::new().fill(theme::STAGE).inner_margin(14)).show(ui, page).inner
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

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::*;

    /// Drops the files on the window, and gives its title once they have loaded.
    fn drop_on(app: &mut App, ctx: &Context, paths: &[PathBuf]) -> String {
        let file = |path: &PathBuf| egui::DroppedFile { path: Some(path.clone()), ..Default::default() };
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1360.0, 820.0)));
        let mut input =
            egui::RawInput { dropped_files: paths.iter().map(file).collect(), screen_rect, ..Default::default() };
        let start = Instant::now();
        loop {
            let _ = ctx.run_ui(input.take(), |ui| app.show(ui));
            if !app.title.contains("(loading)") || start.elapsed() > Duration::from_secs(60) {
                return app.title.clone();
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    #[test]
    fn whatever_is_dropped_opens() {
        let (ctx, folder) = (Context::default(), tempfile::tempdir().unwrap());
        let [good, broken, empty] =
            ["火花.effect.ron", "broken.scene.ron", "empty"].map(|name| folder.path().join(name));
        std::fs::write(&good, "Effect(version: 1, emitters: [Emitter()])").unwrap();
        std::fs::write(&broken, "Scene(version: 1, sise: (1, 1))").unwrap();
        std::fs::create_dir(&empty).unwrap();
        let mut app = App::new(&ctx, ViewerOptions::default());
        let mut title =
            |paths: &[&PathBuf]| drop_on(&mut app, &ctx, &paths.iter().copied().cloned().collect::<Vec<_>>());

        assert_eq!(title(&[]), "Emberlay");
        assert_eq!(title(&[&good]), "火花.effect.ron - Emberlay");
        assert_eq!(title(&[&broken]), "broken.scene.ron (error) - Emberlay");
        assert_eq!(title(&[&good, &broken]), "2 files - Emberlay");
        assert_eq!(title(&[&empty]), "empty (error) - Emberlay");
    }
}
