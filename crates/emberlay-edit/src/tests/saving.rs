use std::path::{Path, PathBuf};

use emberlay::particles::{Effect, Emitter, Value};
use emberlay_assets::MemoryFiles;

use super::{MAIN, open, step};
use crate::{Edit, Project};

const SCENE: &str = r#"Scene(version: 1, children: [(image: "./art/a.png"), (image: "builtin:star"), (effect: "fx.effect.ron")], motion: [
    (tracks: [(property: "image.path", keys: [(0, "art/b.png")])]),
])"#;
const EFFECT: &str = r#"Effect(version: 1, emitters: [(material: (texture: "textures/dot.png"))])"#;

fn unsaved_paths(project: &Project) -> Vec<PathBuf> {
    project.unsaved_files().into_iter().map(|file| file.path).collect()
}

#[test]
fn only_edited_files_are_written() {
    let mut project = open(SCENE);
    project.open_named_effects(&MemoryFiles::new().with("/game/ui/fx.effect.ron", EFFECT.as_bytes()));
    assert!(project.unsaved_files().is_empty() && !project.has_unsaved_work());

    let effect = project.named(&"fx.effect.ron".into()).unwrap();
    project.apply(effect, Edit::set("emitters[0].rate", Value::from(3))).unwrap();
    assert!(project.has_unsaved_work());
    project.commit().unwrap();
    let [file] = &project.unsaved_files()[..] else { panic!("one file was edited") };
    assert_eq!((&*file.path, file.replaces.as_deref()), (Path::new("/game/ui/fx.effect.ron"), Some(EFFECT.as_bytes())));

    project.note_saved(&file.path, Some(file.bytes.clone()));
    assert!(!project.has_unsaved_work());
    project.undo();
    assert!(project.has_unsaved_work());
}

#[test]
fn paths_stay_true_in_another_folder_and_back_through_the_history() {
    let mut project = open(SCENE);
    step(&mut project, Edit::set("size.x", 100_f32));
    let beside = project.moved_to(Path::new("/game/ui/b.scene.ron"), &MemoryFiles::new()).unwrap();
    assert_eq!(beside.main().text(), project.main().text());

    let mut moved = project.moved_to(Path::new("/game/menus/b.scene.ron"), &MemoryFiles::new()).unwrap();
    moved.undo();
    let expected = SCENE.replace("./art", "art").replace("art/", "../ui/art/").replace("fx.", "../ui/fx.");
    assert_eq!(moved.main().text(), expected);
}

#[test]
fn an_import_takes_its_files_along_and_replaces_none() {
    let files =
        [("a.scene.ron", SCENE), ("fx.effect.ron", EFFECT), ("textures/dot.png", "ours"), ("art/a.png", "same")];
    let files: MemoryFiles = files.into_iter().map(|(path, text)| (path, text.as_bytes())).collect();
    let project = Project::untitled(Path::new("/work"), Path::new("a.scene.ron"), &files).unwrap();
    assert!(project.is_modified() && !project.has_unsaved_work() && !project.is_placed());

    let there = MemoryFiles::new().with("/game/textures/dot.png", b"theirs").with("/game/art/a.png", b"same");
    let moved = project.moved_to(Path::new("/game/b.scene.ron"), &there).unwrap();
    let expected = ["/game/art/a.png", "/game/textures/dot-2.png", "/game/fx.effect.ron", "/game/b.scene.ron"];
    assert_eq!(unsaved_paths(&moved), expected.map(PathBuf::from));
    assert_eq!(&*moved.unsaved_files()[2].bytes, EFFECT.replace("dot", "dot-2").as_bytes());
}

#[test]
fn a_new_effect_is_saved_only_while_the_scene_names_it() {
    let (mut project, there) = (open(SCENE), MemoryFiles::new().with("/game/ui/my-fire.effect.ron", b""));
    project.give_new_effect(&"children[1]".into(), "my fire!", Effect::from(Emitter::new()), &there).unwrap();
    project.commit().unwrap();
    assert_eq!(unsaved_paths(&project), ["/game/ui/my-fire-2.effect.ron", "/game/ui/a.scene.ron"].map(PathBuf::from));
    project.undo();
    assert!(!project.is_modified());
}

#[test]
fn edits_outlive_a_reload_and_a_crash() {
    let mut project = open(SCENE);
    let edited = step(&mut project, Edit::set("size.x", 100_f32));
    let recovered = Project::from_bytes(&project.to_bytes().unwrap()).unwrap();
    assert!(recovered.has_unsaved_work() && recovered.main().was_saved_as(SCENE.as_bytes()));
    assert_eq!(recovered.main().text(), edited);
    assert!(Project::from_bytes(b"\x05other").is_err());

    assert!(project.reload(MAIN, b"Scene(version: 1, sise: 3)").is_err());
    project.reload(MAIN, b"Scene(version: 1)").unwrap();
    assert!(!project.is_modified());
    project.undo();
    assert_eq!(project.main().text(), edited);
}
