//! How the app starts on a desktop.

use std::path::PathBuf;

use egui::Context;
use emberlay_headless::input::UnityOptions;

use crate::{
    system::{Surroundings, desktop::default_state_folder, source::Source},
    ui::{App, Destination, Page},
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

impl App {
    /// Gives the context the window's look too.
    pub fn new(ctx: &Context, options: ViewerOptions) -> Self {
        let ViewerOptions { start, edits, unity, on_load_error, state_folder, uses_system_dialogs } = options;
        let mut app = Self::with(ctx, Surroundings { state_folder, uses_system_dialogs }, unity, on_load_error);
        app.edits = edits;
        match start {
            Start::Empty if edits => app.go(ctx, Destination::Gallery),
            Start::Empty => app.page = Page::Welcome,
            Start::Demo => app.choose(ctx, Source::Demo),
            Start::Path(path) => app.open(ctx, vec![path]),
        }
        app
    }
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
            if !app.title().contains("(loading)") || start.elapsed() > Duration::from_secs(60) {
                return app.title().into();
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
