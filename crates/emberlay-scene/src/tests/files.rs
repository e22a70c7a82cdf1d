use emberlay_assets::to_ron;

use super::*;
use crate::desc::SceneDesc;

/// Later releases must still open this.
const VERSION_1: &[u8] = include_bytes!("../../fixtures/version-1.scene.ron");

fn parse(bytes: &[u8]) -> SceneDesc {
    Document::new("test.scene.ron", bytes)
        .and_then(|document| document.parse())
        .unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn the_version_1_fixture_plays_and_lists_its_files() {
    let files = files()
        .with("version-1.scene.ron", VERSION_1)
        .with("hack.ttf", epaint_default_fonts::HACK_REGULAR)
        .with("shader.wgsl", b"fn material(surface: Surface) -> vec4f { return surface.color; }");
    let mut scene = Scene::load(Loader::new(files), "version-1.scene.ron").unwrap_or_else(|error| panic!("{error}"));
    assert!(scene.play(30).draws().len() > 10);
    assert_eq!(scene.loader().notes(), []);
    let read = ["hack.ttf", "shader.wgsl", "square.effect.ron", "steady.effect.ron", "version-1.scene.ron"];
    assert_eq!(scene.loader().files_read(), read.map(std::path::PathBuf::from));
}

#[test]
fn saving_and_loading_changes_nothing() {
    let desc = parse(VERSION_1);
    assert_eq!(parse(to_ron(&desc).unwrap().as_bytes()), desc);
}

#[test]
fn a_file_as_windows_saves_it_is_the_same_scene() {
    let saved =
        format!("\u{feff}{}", str::from_utf8(VERSION_1).unwrap().replace('\n', "\r\n").replace("#ffcc66", "#FC6"));
    assert_eq!(parse(saved.as_bytes()), parse(VERSION_1));
}

#[test]
fn the_scenes_first_font_is_its_default() {
    let widths = |fonts: &str| {
        let text = format!(
            r#"(version: 1, fonts: [{fonts}], children: [(name: "i", text: "iii"), (name: "m", text: "mmm")])"#
        );
        let files =
            MemoryFiles::new().with("a.ron", text.into_bytes()).with("mono.ttf", epaint_default_fonts::HACK_REGULAR);
        let mut scene = Scene::load(Loader::new(files), "a.ron").unwrap();
        ["i", "m"].map(|name| scene.place_of(name)[2])
    };
    let ([mono_i, mono_m], [i, m]) = (widths("\"mono.ttf\""), widths(""));
    assert!(mono_i == mono_m && 2.0 * i < m);
}
