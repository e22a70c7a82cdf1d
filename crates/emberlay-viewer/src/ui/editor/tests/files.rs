use std::fs;

use egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use emberlay_assets::{DiskFiles, Loader};
use emberlay_scene::Scene;

use super::{Artist, EFFECT, SCENE};
use crate::{
    Start,
    system::{Surroundings, recovery},
    ui::Page,
};

const FILE: &str = "a.effect.ron";

impl Artist {
    fn save(&mut self) {
        self.key(Modifiers::COMMAND, Key::S);
    }

    /// Asks the window to close. Returns whether the program has said no.
    fn refuses_to_close(&mut self) -> bool {
        self.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
        self.frames(1);
        let refuses =
            self.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose);
        self.frames(3);
        refuses && matches!(self.app().page, Page::Editor(_))
    }

    /// Ends the program with no warning, and starts it again.
    fn crash(self, start: Start) -> Self {
        drop(self.harness);
        Self::starting(self.folder, start)
    }
}

#[test]
fn saving_writes_the_edit_alone_and_an_untouched_file_not_at_all() {
    let as_saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let mut artist = Artist::editing(&as_saved(EFFECT));
    let modified = |artist: &Artist| artist.path(FILE).metadata().unwrap().modified().unwrap();
    let before = modified(&artist);
    artist.click("Lifetime");
    artist.save();
    assert_eq!((modified(&artist), artist.app().title()), (before, "a.effect.ron - Emberlay"));

    artist.enter("Size", "9");
    assert_eq!(artist.app().title(), "a.effect.ron* - Emberlay");
    // What is still being typed is saved too.
    artist.click("Rate");
    artist.type_text("7");
    artist.save();
    assert_eq!(artist.read(FILE), as_saved(&EFFECT.replace("40.0, size: 12", "7, size: 9")));
    assert_eq!(artist.app().title(), "a.effect.ron - Emberlay");
}

#[test]
fn closing_asks_about_unsaved_work() {
    assert!(!Artist::editing(EFFECT).refuses_to_close());
    for (reply, text) in [("Save", EFFECT.replace("40.0", "7")), ("Don't save", EFFECT.into())] {
        let mut artist = Artist::editing(EFFECT);
        artist.enter("Rate", "7");
        assert!(artist.refuses_to_close());
        artist.click("Cancel");
        assert!(artist.refuses_to_close());
        artist.click(reply);
        assert!(matches!(artist.app().page, Page::Empty) && artist.read(FILE) == text);
        assert!(!artist.crash(Start::Empty).sees("Unsaved work was found"));
    }
}

#[test]
fn work_is_offered_back_after_a_crash_until_it_is_discarded() {
    let mut artist = Artist::editing(EFFECT);
    artist.enter("Rate", "7");
    let start = Start::Path(artist.path(FILE));
    for reply in ["Later", "Restore"] {
        artist = artist.crash(start.clone());
        artist.wait_for_editor();
        artist.click(reply);
    }
    assert_eq!((artist.text(), &*artist.read(FILE)), (&*EFFECT.replace("40.0", "7"), EFFECT));

    artist = artist.crash(start.clone());
    artist.wait_for_editor();
    artist.click("Discard");
    assert!(!artist.crash(start).sees("Unsaved work was found"));
}

#[test]
fn another_window_s_work_is_not_offered() {
    let mut artist = Artist::editing(EFFECT);
    artist.enter("Rate", "7");
    let copies = |artist: &Artist| {
        fs::read_dir(artist.path(".state/unsaved")).into_iter().flatten().flatten().map(|entry| entry.path())
    };
    artist.wait_until(|artist| copies(artist).any(|path| path.extension() == Some("project".as_ref())));
    let surroundings = Surroundings { state_folder: Some(artist.path(".state")), uses_system_dialogs: false };
    assert!(recovery::orphans(&surroundings).is_empty());
}

#[test]
fn a_change_on_the_disk_is_loaded_or_asked_about() {
    let mut artist = Artist::editing(EFFECT);
    let [first, second, third] = ["1", "2", "3"].map(|radius| EFFECT.replace("50", radius));
    fs::write(artist.path(FILE), &first).unwrap();
    artist.wait_until(|artist| artist.text() == first);

    artist.enter("Rate", "7");
    fs::write(artist.path(FILE), &second).unwrap();
    artist.wait_until(|artist| artist.sees("you have unsaved edits"));
    artist.frames(2);
    artist.click("Reload");
    assert_eq!(artist.text(), second);
    artist.undo();

    fs::write(artist.path(FILE), &third).unwrap();
    artist.wait_until(|artist| artist.sees("you have unsaved edits"));
    artist.frames(2);
    artist.click("Keep my edits");
    artist.save();
    assert_eq!(artist.read(FILE), third);
    artist.click("Overwrite");
    assert_eq!(artist.read(FILE), first.replace("40.0", "7"));
}

#[test]
fn a_file_that_does_not_parse_waits_to_be_mended() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(FILE);
    fs::write(&path, EFFECT.replace("size", "sise")).unwrap();
    let mut artist = Artist::starting(folder, Start::Path(path.clone()));
    artist.wait_until(|artist| artist.sees("a.effect.ron:3:"));
    fs::write(&path, EFFECT).unwrap();
    artist.wait_for_editor();

    fs::write(&path, "Effect(").unwrap();
    artist.wait_until(|artist| artist.sees("Not reloaded"));
    // Each click takes a second.
    (0..10).for_each(|_| artist.click("Ruler"));
    assert!(artist.sees("Not reloaded") && artist.text() == EFFECT);
}

#[test]
fn a_failed_save_says_why_and_keeps_the_edits() {
    let mut artist = Artist::editing(EFFECT);
    artist.enter("Rate", "7");
    let mut permissions = artist.path(FILE).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(artist.path(FILE), permissions).unwrap();
    artist.save();
    assert!(artist.sees("the file is read-only") && artist.read(FILE) == EFFECT);

    artist.click("Save as…");
    artist.enter("Path", "a.effect.ron/b");
    assert!(artist.sees("Your edits are still here") && artist.app().title() == "a.effect.ron* - Emberlay");
    artist.click("Save as…");
    artist.enter("Path", "new/b");
    assert_eq!(
        (artist.read("new/b.effect.ron"), artist.app().title()),
        (EFFECT.replace("40.0", "7"), "b.effect.ron - Emberlay")
    );
}

#[cfg(unix)]
#[test]
fn saving_through_a_link_replaces_its_target() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("link.effect.ron");
    fs::write(folder.path().join(FILE), EFFECT).unwrap();
    std::os::unix::fs::symlink(FILE, &link).unwrap();
    let mut artist = Artist::starting(folder, Start::Path(link.clone()));
    artist.wait_for_editor();
    artist.enter("Rate", "7");
    artist.save();
    assert!(link.is_symlink() && artist.read(FILE).contains("rate: 7"));
}

#[test]
fn the_gallery_starts_a_copy_and_lists_recent_files() {
    let mut artist = Artist::editing(SCENE);
    artist.key(Modifiers::COMMAND, Key::N);
    assert!(artist.sees("a.scene.ron"));
    artist.wait_until(|artist| artist.sees("toast"));
    artist.click("toast");
    artist.wait_for_editor();
    artist.save();
    artist.enter("Path", &artist.path("mine").to_string_lossy());
    assert_eq!(artist.read("mine.scene.ron"), emberlay_scene::ScenePreset::Toast.text());
}

#[test]
fn the_demo_is_saved_with_all_its_files() {
    let mut artist = Artist::starting(tempfile::tempdir().unwrap(), Start::Demo);
    artist.wait_for_editor();
    artist.save();
    artist.enter("Path", &artist.path("shop").to_string_lossy());
    assert_eq!(artist.app().title(), "shop.scene.ron - Emberlay");
    assert!(artist.panels().preview.problem.is_none());
    Scene::load(Loader::new(DiskFiles), artist.path("shop.scene.ron")).unwrap();
}

#[test]
fn a_unity_file_opens_as_an_import() {
    let prefab = "%YAML 1.1\n--- !u!1 &1\nGameObject:\n  m_Name: Puff\n  m_IsActive: 1\n  m_Component:\n  - component: {fileID: 2}\n  \
                  - component: {fileID: 3}\n  - component: {fileID: 4}\n--- !u!4 &2\nTransform:\n  m_GameObject: {fileID: 1}\n\
                  --- !u!198 &3\nParticleSystem:\n  m_GameObject: {fileID: 1}\n--- !u!199 &4\nParticleSystemRenderer:\n  m_GameObject: {fileID: 1}\n";
    let mut artist = Artist::with_files(&[("Puff.prefab", prefab)]);
    assert_eq!(artist.app().title(), "Puff.effect.ron* - Emberlay");
    artist.enter("Max particles", "77");
    artist.save();
    artist.enter("Path", &artist.path("Puff").to_string_lossy());
    assert!(artist.read("Puff.effect.ron").contains("max_particles: 77") && artist.read("Puff.prefab") == prefab);
}

const PLAYER: &str = r#"Scene(version: 1, children: [(name: "fire", effect: (path: "a.effect.ron"))])"#;

impl Artist {
    fn editing_a_scene_s_effect() -> Self {
        let mut artist = Self::with_files(&[("a.scene.ron", PLAYER), (FILE, EFFECT)]);
        artist.click("core");
        artist
    }

    fn effect_text(&self) -> &str {
        self.panels().editor.project.documents().nth(1).unwrap().1.text()
    }
}

#[test]
fn saving_a_scene_elsewhere_leaves_its_effects_as_they_were() {
    let mut artist = Artist::editing_a_scene_s_effect();
    artist.enter("Rate", "7");
    artist.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    artist.enter("Path", "b");
    assert_eq!((&*artist.read(FILE), &*artist.read("a.scene.ron")), (EFFECT, PLAYER));
    let copy = artist.read("b.scene.ron").split('"').nth(3).unwrap().to_owned();
    assert_eq!(artist.read(&copy), EFFECT.replace("40.0", "7"));
}

#[test]
fn a_file_that_goes_and_comes_back_is_read_again() {
    let mut artist = Artist::editing_a_scene_s_effect();
    [FILE, "a.scene.ron"].into_iter().for_each(|name| fs::remove_file(artist.path(name)).unwrap());
    artist.wait_until(|artist| artist.panels().editor.project.documents().all(|(_, document)| document.is_gone()));
    fs::write(artist.path(FILE), EFFECT.replace("50", "1")).unwrap();
    fs::write(artist.path("a.scene.ron"), PLAYER.replace("fire", "smoke")).unwrap();
    artist.wait_until(|artist| artist.app().title() == "a.scene.ron - Emberlay");
    assert!(artist.effect_text().contains("radius: 1") && artist.text().contains("smoke"));
}

#[test]
fn work_on_a_ready_piece_is_offered_when_that_is_opened_again() {
    let start = Start::Path("preset:sparkle".into());
    let mut artist = Artist::starting(tempfile::tempdir().unwrap(), start.clone());
    artist.wait_for_editor();
    artist.enter("Max particles", "2,000");
    artist = artist.crash(start);
    artist.wait_for_editor();
    artist.click("Restore");
    assert!(artist.text().contains("max_particles: 2000"));
}

#[test]
fn a_dropped_file_that_has_no_use_leaves_the_editor_open() {
    let mut artist = Artist::editing(EFFECT);
    artist.drop_file(artist.path("notes.txt"));
    assert!(artist.sees("has no use for notes.txt") && artist.text() == EFFECT);
}
