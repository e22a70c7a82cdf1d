//! The application: a grid, a scene, or a scene that was opened from a grid.

use std::path::PathBuf;

use egui::{
    Align2, CentralPanel, Color32, Context, FontId, Frame, Id, LayerId, Order, RichText, Stroke, StrokeKind, Ui,
    ViewportCommand,
};
use egui_emberlay::prelude::*;
use emberlay_headless::input::{Opener, UnityOptions};

use super::{
    controls,
    grid::GridPage,
    scene::{Leave, ScenePage},
    theme,
};
use crate::{state::appearance::Appearance, system::source::Source};

/// What the viewer shows first.
#[derive(Clone, Debug, Default)]
pub enum Start {
    /// A page to drop files on.
    #[default]
    Empty,
    /// The built-in inventory scene.
    Demo,
    /// A file, or a folder or a Unity package as a grid.
    Path(PathBuf),
}

/// How the viewer starts.
#[derive(Clone, Debug)]
pub struct ViewerOptions {
    /// What is shown first.
    pub start: Start,
    /// How Unity's files are opened.
    pub unity: UnityOptions,
    /// Is told when the file that is playing fails to load. The window shows the error in any case.
    pub on_load_error: fn(&anyhow::Error),
}

impl Default for ViewerOptions {
    fn default() -> Self {
        Self { start: Start::default(), unity: UnityOptions::default(), on_load_error: |_| {} }
    }
}

pub struct App {
    unity: UnityOptions,
    on_load_error: fn(&anyhow::Error),
    appearance: Appearance,
    grid: Option<GridPage>,
    scene: Option<ScenePage>,
    title: String,
}

impl App {
    pub fn new(ctx: &Context, options: ViewerOptions) -> Self {
        let ViewerOptions { start, unity, on_load_error } = options;
        let mut app = Self {
            unity,
            on_load_error,
            appearance: Appearance::default(),
            grid: None,
            scene: None,
            title: String::new(),
        };
        match start {
            Start::Empty => {}
            Start::Demo => app.play(ctx, Source::Demo),
            Start::Path(path) => app.open(ctx, vec![path]),
        }
        app
    }

    /// One file is played. Anything more is a grid.
    fn open(&mut self, ctx: &Context, paths: Vec<PathBuf>) {
        self.grid = None;
        self.scene = None;
        match Source::single(&paths, &self.unity) {
            Some(source) => self.play(ctx, source),
            None => self.grid = Some(GridPage::new(ctx, paths, Opener::new(&self.unity))),
        }
    }

    fn play(&mut self, ctx: &Context, source: Source) {
        let opener = self.grid.as_ref().map_or_else(|| Opener::new(&self.unity), |grid| grid.opener().clone());
        self.scene = Some(ScenePage::new(ctx, source, opener, self.on_load_error));
    }

    fn take_dropped_files(&mut self, ctx: &Context) {
        let dropped: Vec<_> =
            ctx.input(|input| input.raw.dropped_files.iter().flat_map(|file| file.path.clone()).collect());
        if !dropped.is_empty() {
            self.unity.entry = None;
            self.open(ctx, dropped);
        }
        if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
            let painter = ctx.layer_painter(LayerId::new(Order::Tooltip, Id::new("drop")));
            let all = ctx.content_rect();
            painter.rect_filled(all, 0, Color32::from_black_alpha(190));
            painter.rect_stroke(all.shrink(20.0), 16, Stroke::new(2.0, theme::EMBER), StrokeKind::Inside);
            painter.text(
                all.center(),
                Align2::CENTER_CENTER,
                "Drop to open",
                FontId::proportional(28.0),
                theme::BRIGHT,
            );
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.take_dropped_files(ui.ctx());
        let title = match (&mut self.scene, &mut self.grid) {
            (Some(page), grid) => {
                let leave = page.show(ui, &mut self.appearance, grid.is_some());
                let title = page.title();
                if leave == Some(Leave) {
                    self.scene = None;
                    ui.ctx().request_repaint();
                }
                format!("{title} - Emberlay")
            }
            (None, Some(page)) => {
                let chosen = page.show(ui, &mut self.appearance);
                let title = page.title();
                chosen.into_iter().for_each(|source| self.play(ui.ctx(), source));
                format!("{title} - Emberlay")
            }
            (None, None) => {
                if welcome(ui) {
                    self.play(ui.ctx(), Source::Demo);
                }
                "Emberlay".into()
            }
        };
        if title != self.title {
            ui.ctx().send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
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
