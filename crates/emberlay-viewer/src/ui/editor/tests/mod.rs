//! The editor, driven through egui_kittest as an artist would with a mouse and a keyboard.

mod files;
mod inspector;
mod outline;
mod stage;
mod timeline;

use std::{
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2};
use egui_kittest::{Harness, kittest::Queryable};
use emberlay::{Color, ColorSpace, describe::Describe};
use emberlay_edit::DocumentId;
use emberlay_scene::{NodeRef, Scene};
use tempfile::TempDir;

use super::panels::Panels;
use crate::{App, Start, ViewerOptions, ui::Page};

const FRAME: f32 = 1.0 / 60.0;
/// High enough for the whole of an inspector.
const WINDOW: [f32; 2] = [1360.0, 2000.0];

const EFFECT: &str = r##"// Sparks.
Effect(version: 1, emitters: [
    Emitter(name: "core", rate: 40.0, size: 12, noise: (frequency: 3)), // The bright one.
    Emitter(name: "halo", color: "#F80", shape: (kind: Circle, radius: 50)),
])
"##;

const SCENE: &str = r##"Scene(version: 1, size: (400, 300), background: "#000", children: [
    // The card.
    Node(name: "card", pos: (40, 40), size: (120, 100), fill: "#F00", children: [
        Node(name: "badge", pos: (10, 10), size: (20, 20), fill: "#0f0"),
    ]),
    Node(name: "wire", pos: (200, 200), line: (points: [(0, 0), (100, 0)], width: 6)),
    Node(name: "coin", pos: (300, 40), size: (40, 40), fill: "#00f"),
])
"##;

struct Artist {
    harness: Harness<'static, Option<App>>,
    folder: TempDir,
}

impl Artist {
    /// Edits a file with this text, named as an effect or a scene.
    fn editing(text: &str) -> Self {
        let name = if text.contains("Scene(") { "a.scene.ron" } else { "a.effect.ron" };
        Self::with_files(&[(name, text)])
    }

    /// Edits the first of some files.
    fn with_files(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let start = Start::Path(folder.path().join(files[0].0));
        let mut artist = Self::starting(folder, start);
        artist.wait_for_editor();
        artist
    }

    fn starting(folder: TempDir, start: Start) -> Self {
        let state_folder = Some(folder.path().join(".state"));
        let options =
            ViewerOptions { start, edits: true, state_folder, uses_system_dialogs: false, ..Default::default() };
        let show = move |ui: &mut egui::Ui, app: &mut Option<App>| {
            app.get_or_insert_with(|| App::new(ui.ctx(), options.clone())).show(ui)
        };
        Self { harness: Harness::builder().with_size(WINDOW).with_step_dt(FRAME).build_ui_state(show, None), folder }
    }

    fn wait_for_editor(&mut self) {
        self.wait_until(|artist| matches!(artist.app().page, Page::Editor(_)));
        self.frames(3);
    }

    #[track_caller]
    fn wait_until(&mut self, is_so: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_so(self) {
            assert!(
                start.elapsed() < Duration::from_secs(120),
                "it did not come about; the title is {}",
                self.app().title()
            );
            std::thread::sleep(Duration::from_millis(5));
            self.harness.step();
        }
    }

    fn frames(&mut self, count: usize) {
        self.harness.run_steps(count);
    }

    fn app(&self) -> &App {
        self.harness.state().as_ref().unwrap()
    }

    fn panels(&self) -> &Panels {
        let Page::Editor(page) = &self.app().page else { panic!("the editor is not open") };
        &page.panels
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The main file's text, as saving would write it.
    fn text(&self) -> &str {
        self.panels().editor.project.main().text()
    }

    #[track_caller]
    fn value<T: Describe + Clone>(&self, path: &str) -> T {
        self.panels().editor.project.description(DocumentId::MAIN).get::<T>(&path.into()).expect(path).clone()
    }

    fn scene(&self) -> &Scene {
        &self.panels().preview.session.as_ref().unwrap().scene
    }

    fn node(&self, name: &str) -> NodeRef<'_> {
        self.scene().node(self.scene().find(name).unwrap()).unwrap()
    }

    /// The colour of the picture at a point of the scene, while that is shown at its own size.
    fn color_at(&self, x: f32, y: f32) -> [u8; 3] {
        let list = &self.panels().preview.session.as_ref().unwrap().list;
        (list.color_at(glam::vec2(x, y) + 0.5, Color::BLACK, ColorSpace::Gamma).truncate() * 255.0)
            .round()
            .as_u8vec3()
            .into()
    }

    /// Where a point of the scene is in the window, while that is in the middle of the stage.
    fn on_stage(&self, x: f32, y: f32) -> Pos2 {
        let size = self.scene().viewport().size.as_vec2();
        (self.rect("Picture area").center() - Vec2::new(size.x, size.y) / 2.0).round() + Vec2::new(x, y)
    }

    fn sees(&self, label: &str) -> bool {
        self.harness.query_all_by_label_contains(label).next().is_some()
    }

    /// Of the last widget of that name, which is the one in a menu if any is.
    #[track_caller]
    fn rect(&self, label: &str) -> Rect {
        self.harness.query_all_by_label(label).last().unwrap_or_else(|| panic!("there is no {label:?}")).rect()
    }

    fn send(&mut self, event: Event) {
        self.harness.input_mut().events.push(event);
        self.harness.step();
    }

    fn press(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        let modifiers = self.harness.input().modifiers;
        self.send(Event::PointerButton { pos, button, pressed, modifiers });
    }

    fn click_with(&mut self, pos: Pos2, button: PointerButton, times: usize) {
        self.send(Event::PointerMoved(pos));
        for pressed in [true, false].repeat(times) {
            self.press(pos, button, pressed);
        }
        // The next click is not to count as the second of a double one.
        self.harness.input_mut().time = Some(self.harness.ctx.input(|input| input.time) + 1.0);
        self.frames(1);
        self.harness.input_mut().time = None;
        self.frames(2);
    }

    fn click_at(&mut self, pos: Pos2) {
        self.click_with(pos, PointerButton::Primary, 1);
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.click_at(self.rect(label).center());
    }

    /// Goes from one point to another with the button down, and keeps that down.
    fn hold(&mut self, from: Pos2, to: Pos2) {
        self.send(Event::PointerMoved(from));
        self.press(from, PointerButton::Primary, true);
        (1..=4).for_each(|step| self.send(Event::PointerMoved(from.lerp(to, step as f32 / 4.0))));
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.hold(from, to);
        self.press(to, PointerButton::Primary, false);
        self.frames(3);
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.frames(3);
    }

    fn type_text(&mut self, text: &str) {
        self.send(Event::Text(text.into()));
    }

    /// Types in place of what a field holds, and presses Enter.
    #[track_caller]
    fn enter(&mut self, label: &str, text: &str) {
        self.click(label);
        self.key(Modifiers::COMMAND, Key::A);
        self.type_text(text);
        self.key(Modifiers::NONE, Key::Enter);
    }

    fn undo(&mut self) {
        self.key(Modifiers::COMMAND, Key::Z);
    }

    fn drop_file(&mut self, path: PathBuf) {
        self.harness.input_mut().dropped_files.push(egui::DroppedFile { path: Some(path), ..Default::default() });
        self.frames(4);
    }
}
